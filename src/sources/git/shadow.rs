//! Shadow repositories: git directories in which a tool keeps snapshots of a project elsewhere.
//!
//! Their refs say little. Some tools write trees and no commits, others commits with no parent
//! and a made-up date. So every object is listed, and the snapshots are put in order by time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use git2::Oid;
use hashbrown::{HashMap, HashSet};
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;

use super::attributes::Attributes;
use super::blobs::{Blobs, Wanted};
use super::commit::Commit;
use super::config::Config;
use super::index::Index;
use super::inventory::{self, Dated, Strays};
use super::objects::{self, Objects};
use super::places::{self, Root};
use super::tree::{Blob, Diff, Listing};
use crate::disk;
use crate::sources::{Collector, Reporter};
use crate::timeline::{Name, Says, Sighting};

/// No true commit is older than git itself, which dates from April 2005.
const BIRTH_OF_GIT: i64 = 1_112_000_000;
/// A store with more objects than this waits for the deep pass.
const SMALL_STORE: usize = 5_000;

/// A tree's id in hexadecimal, and a time at which it was the whole project.
pub type DatedTree = (String, Timestamp);

struct Snapshot {
    tree: Oid,
    time: Timestamp,
    occasion: Option<Arc<str>>,
}

struct Shadow {
    git_dir: PathBuf,
    root: Root,
    objects: Arc<Objects>,
    index: Option<Index>,
}

pub fn is_git_dir(folder: &Path) -> bool {
    folder.join("objects").is_dir()
}

/// Reports every snapshot's files as they were on disk, in the tool's project if that is known, and
/// otherwise in the one that the repository points to. With neither they have no paths.
pub fn read_shadow(store: Reporter, git_dir: &Path, project: Option<PathBuf>) {
    read_dated_shadow(store, git_dir, project, |_, _| Vec::new());
}

/// Like [`read_shadow`], for a tool whose log says when it took each snapshot of a project.
pub fn read_dated_shadow(
    store: Reporter,
    git_dir: &Path,
    project: Option<PathBuf>,
    dates: impl FnOnce(&Collector, &Path) -> Vec<DatedTree> + Send + 'static,
) {
    let objects = Objects::open(store, git_dir);
    let count = objects.loose_count() + objects.packs.iter().map(|it| it.count).sum::<usize>();
    let has_index = disk::may_exist(&git_dir.join("index"));
    let index = has_index.then(|| Index::read(store, git_dir, objects.format)).flatten();
    let project = project.or_else(|| work_tree(store, git_dir, index.as_ref()));
    let work_tree = project.as_deref();
    let shadow = Shadow { git_dir: git_dir.into(), root: Root::new(work_tree), objects, index };
    let is_near = work_tree.is_some_and(|folder| store.collector.host.cwd.starts_with(folder));
    let read = move |store: Reporter| {
        shadow.read(store, project.map(|it| dates(store.collector, &it)).unwrap_or_default());
    };
    if is_near || count <= SMALL_STORE { read(store) } else { store.later(read) }
}

/// A repository's `core.worktree`, the folder that its index was made for, or else the project whose
/// objects it borrows. All the work trees of a project lend the same ones, so there must be only one.
fn work_tree(store: Reporter, git_dir: &Path, index: Option<&Index>) -> Option<PathBuf> {
    let host = &store.collector.host;
    let indexed = || places::resolve(host, git_dir, index?.work_tree.as_ref()?);
    Config::local(store, git_dir).work_tree(host, git_dir).or_else(indexed).or_else(|| {
        let lenders = objects::alternates(store, &git_dir.join("objects"));
        let lender = lenders.iter().find(|lender| lender.ends_with(".git/objects"))?.parent()?;
        let is_alone = disk::entries(&lender.join("worktrees")).next().is_none();
        lender.parent().filter(|_| is_alone).map(Path::to_owned)
    })
}

impl Shadow {
    fn read(&self, store: Reporter, logged: Vec<DatedTree>) {
        let objects = &self.objects;
        let packed =
            objects.packs.iter().flat_map(|it| it.objects(store, objects.format, |_| true));
        let strays = Strays::sort(store, objects, packed.chain(objects.loose(|_| true)).collect());
        let snapshots = self.snapshots(store, &strays, logged);
        let all_files = |tree| Diff::between(store, objects, &[], tree);
        let latest = snapshots.last().map(|snapshot| all_files(snapshot.tree)).unwrap_or_default();
        let config = Config::local(store, &self.git_dir);
        let attributes = Attributes::read(
            store,
            objects,
            (&self.git_dir, &self.root),
            &config,
            latest.written(),
        );

        let mut wanted = Vec::new();
        if let Some(last) = snapshots.last() {
            wanted.extend(latest.written().map(|file| self.want(&attributes, file, last)));
        }
        wanted.par_extend(
            snapshots
                .par_windows(2)
                .rev()
                .flat_map_iter(|pair| self.compare(store, &attributes, &pair[0], &pair[1])),
        );
        if store.is_out_of_time(&objects.folder) {
            return;
        }
        wanted.extend(self.leftovers(&attributes, &strays.blobs, &wanted));

        // What is borrowed from the project's own repository is seldom the only copy.
        let own: HashSet<_> = strays.blobs.iter().map(|blob| blob.id).collect();
        let (own, borrowed): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|wanted| own.contains(&wanted.id));
        let blobs = Blobs::new(objects.clone(), &self.git_dir);
        blobs.report(store, own);
        store.later(move |store| {
            blobs.report(store, borrowed);
            blobs.finish(store);
        });
    }

    /// Oldest first.
    fn snapshots(&self, store: Reporter, strays: &Strays, logged: Vec<DatedTree>) -> Vec<Snapshot> {
        let of_commit = |written: &Dated| {
            let commit = Commit::read(store, &self.objects, written.id)?;
            let time = true_time(commit.time, written.time);
            Some(Snapshot { tree: commit.tree, time, occasion: commit.subject })
        };
        let mut snapshots: Vec<_> = strays.commits.iter().filter_map(of_commit).collect();
        // Claude Code starts from the project's last commit, which is not what was on disk.
        snapshots.sort_by_key(|snapshot| snapshot.time);
        let is_borrowed = |it: &Snapshot| !strays.trees.iter().any(|own| own.id == it.tree);
        if snapshots.len() > 1 && is_borrowed(&snapshots[0]) && !strays.has_gaps {
            snapshots.remove(0);
        }
        let of_log = |(digits, time): DatedTree| {
            let tree = objects::parse_id(digits.as_bytes())?;
            // The tool prunes its snapshots and keeps its log.
            self.objects.kind(store, tree).map(|_| Snapshot { tree, time, occasion: None })
        };
        snapshots.extend(logged.into_iter().filter_map(of_log));
        let dated: HashSet<_> = snapshots.iter().map(|snapshot| snapshot.tree).collect();
        let mut bare = inventory::outermost(store, &self.objects, &strays.trees);
        bare.retain(|tree| !dated.contains(&tree.id));
        if strays.has_gaps {
            // The folders of a snapshot whose top is lost must not pass for whole snapshots.
            let top = self.top_of_index();
            let listing = |tree: &Dated| Listing::read(store, &self.objects, tree.id);
            bare.retain(|tree| listing(tree).is_some_and(|listing| listing.resembles(&top)));
        }
        let of_tree = |tree: Dated| Snapshot { tree: tree.id, time: tree.time, occasion: None };
        snapshots.extend(bare.into_iter().map(of_tree));
        snapshots.sort_by_key(|snapshot| snapshot.time);
        snapshots
    }

    fn top_of_index(&self) -> Listing {
        let paths = self.index.iter().flat_map(|index| &index.entries).map(|entry| &entry.path);
        let tops = paths.filter_map(|path| path.split(|&byte| byte == b'/').next());
        let mut names: Vec<_> = tops.map(<[u8]>::to_vec).collect();
        names.dedup();
        Listing { names, folders: Vec::new() }
    }

    /// Each changed file as it last was in `before`, and as it first was in `after`.
    fn compare(
        &self,
        store: Reporter,
        attributes: &Attributes,
        before: &Snapshot,
        after: &Snapshot,
    ) -> Vec<Wanted> {
        if store.is_out_of_time(&self.objects.folder) {
            return Vec::new();
        }
        let [back, forth] = [(after, before), (before, after)]
            .map(|(from, to)| Diff::between(store, &self.objects, &[from.tree], to.tree));
        // A file also drops out of the snapshots when it is ignored or grows too large.
        for place in forth.removed().filter_map(|(path, _)| self.root.join(path)) {
            if !disk::may_exist(&place) {
                store.knows(place, after.time, Says::Absent);
            }
        }
        let outgoing = back.written().map(|file| self.want(attributes, file, before));
        outgoing.chain(forth.written().map(|file| self.want(attributes, file, after))).collect()
    }

    /// Blobs that are in no snapshot, as when the tool was stopped while it took one.
    fn leftovers(
        &self,
        attributes: &Attributes,
        blobs: &[Dated],
        placed: &[Wanted],
    ) -> Vec<Wanted> {
        let placed: HashSet<_> = placed.iter().map(|wanted| wanted.id).collect();
        let files = self.index.iter().flat_map(Index::files);
        let staged: HashMap<_, _> = files.map(|file @ (_, blob)| (blob.id, file)).collect();
        let want = |&Dated { id, time }: &Dated| match staged.get(&id) {
            Some(&file) => {
                self.want(attributes, file, &Snapshot { tree: id, time, occasion: None })
            }
            None => Wanted {
                id,
                sighting: Sighting::new(Name::Unknown, time),
                conversion: attributes.of_any_file(),
                size_on_disk: None,
            },
        };
        blobs.iter().filter(|blob| !placed.contains(&blob.id)).map(want).collect()
    }

    fn want(&self, attributes: &Attributes, (path, blob): (&[u8], Blob), of: &Snapshot) -> Wanted {
        let entry = self.index.as_ref().and_then(|index| index.get(path));
        Wanted {
            id: blob.id,
            sighting: Sighting {
                mode: Some(blob.mode),
                occasion: of.occasion.clone(),
                ..Sighting::new(self.root.name(path), of.time)
            },
            conversion: attributes.conversion(path),
            size_on_disk: entry.filter(|entry| entry.blob == Some(blob)).and_then(|it| it.size),
        }
    }
}

/// A commit's own date survives packing and copying. Its file's is finer, and never made up.
fn true_time(committed: Timestamp, written: Timestamp) -> Timestamp {
    let agree = written.duration_since(committed).abs() < SignedDuration::from_secs(2);
    if agree || committed.as_second() < BIRTH_OF_GIT { written } else { committed }
}
