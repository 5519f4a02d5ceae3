//! Finding the files that no commit holds, quickly enough to do so before every script.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::at_risk::WorkTree;
use super::failures::Task;
use super::hook::Guard;
use super::{append_only, deadline};
use crate::disk;

const LOOKING_TIME: Duration = Duration::from_secs(1);
/// Looking at every file of a larger repository takes too long to do it each time.
const LARGE_REPOSITORY: usize = 10_000;
/// How long the list for such a repository is used again.
const LIST_LIFETIME: SignedDuration = SignedDuration::from_mins(1);
const MAX_ENTRIES_OUTSIDE_GIT: usize = 3_000;
const LISTS: &str = "uncommitted";
/// The files that tool calls have written since a list was made.
const ADDITIONS: &str = "written";

#[derive(Serialize, Deserialize)]
struct List {
    time: Timestamp,
    files: Vec<String>,
}

impl Guard<'_> {
    /// The top of the project around a folder, and its files that may exist nowhere else.
    pub(super) fn uncommitted_around(&self, folder: &Path) -> (PathBuf, BTreeSet<PathBuf>) {
        let home = disk::real(&self.host.home);
        let Some(root) = disk::work_tree_around(folder) else {
            return (folder.to_owned(), nearest_files(folder, &home));
        };
        let additions = self.notes.file(ADDITIONS, root);
        let earlier = self.notes.load::<List>(LISTS, root);
        let known = |list: &List| {
            let mut written: Vec<PathBuf> = append_only::read_lines(&additions);
            written.retain(|file| !may_hold_keys(file, root, &home));
            list.files.iter().map(PathBuf::from).chain(written).collect::<BTreeSet<_>>()
        };
        let is_fresh = |it: &&List| self.host.now().duration_since(it.time).abs() < LIST_LIFETIME;
        if let Some(list) = earlier.as_ref().filter(is_fresh) {
            return (root.to_owned(), known(list));
        }
        let (top, own) = (root.to_owned(), home.clone());
        let (files, is_slow) = match deadline::until(Instant::now() + LOOKING_TIME, move || {
            ask_git(&top, &own)
        }) {
            Some(Some(found)) => found,
            Some(None) => (nearest_files(folder, &home), false),
            None => {
                (earlier.iter().flat_map(known).chain(nearest_files(folder, &home)).collect(), true)
            }
        };
        if is_slow {
            let names = files.iter().filter_map(|file| Some(file.to_str()?.to_owned()));
            let list = List { time: self.host.now(), files: names.collect() };
            self.failures.check(Task::Notes, self.notes.save(LISTS, root, &list));
            let _ = std::fs::remove_file(&additions);
        }
        (root.to_owned(), files)
    }

    /// Adds a file that a tool call writes to its repository's list, if there is one.
    pub(super) fn note_changed(&self, file: &Path) {
        let root = disk::work_tree_around(file).filter(|it| self.notes.file(LISTS, it).exists());
        if let Some((root, name)) = root.zip(file.to_str()) {
            let list = append_only::open_to_append(&self.notes.file(ADDITIONS, root));
            self.failures
                .check(Task::Notes, list.and_then(|mut it| append_only::append(&mut it, &name)));
        }
    }
}

/// The modified and untracked files, and whether the repository is a large one.
fn ask_git(root: &Path, home: &Path) -> Option<(BTreeSet<PathBuf>, bool)> {
    let tree = WorkTree::around(root).ok()??;
    let files = tree.uncommitted().ok()?.into_iter();
    let files = files.filter(|file| !may_hold_keys(file, root, home) || tree.tracks(file));
    Some((files.collect(), tree.size() > LARGE_REPOSITORY))
}

/// The files in and below a folder, the shallowest first. The top of a disk is nobody's project.
fn nearest_files(root: &Path, home: &Path) -> BTreeSet<PathBuf> {
    let mut queue = VecDeque::from_iter(root.parent().map(|_| root.to_owned()));
    let (mut files, mut left) = (BTreeSet::new(), MAX_ENTRIES_OUTSIDE_GIT);
    while let Some(folder) = queue.pop_front().filter(|_| left > 0) {
        for entry in disk::entries(&folder).take(left) {
            left -= 1;
            let (name, path) = (entry.file_name(), entry.path());
            match entry.file_type() {
                _ if may_hold_keys(&path, root, home) => {}
                Ok(kind) if kind.is_file() => drop(files.insert(path)),
                Ok(kind)
                    if kind.is_dir() && !disk::is_hidden(&name) && !disk::is_rebuildable(&name) =>
                {
                    queue.push_back(path);
                }
                _ => {}
            }
        }
    }
    files
}

/// Whether a place is in the part of the home where programs keep their own data. A project at
/// `root` may lie deeper in there, as iCloud's folders and agents' work trees do.
fn may_hold_keys(place: &Path, root: &Path, home: &Path) -> bool {
    let top = place.strip_prefix(home).ok().and_then(|below| below.iter().next());
    top.is_some_and(|top| {
        (disk::is_hidden(top) || top == "Library" || top == "AppData")
            && !root.parent().is_some_and(|above| above.starts_with(home.join(top)))
    })
}
