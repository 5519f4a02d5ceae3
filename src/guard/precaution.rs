//! Before a command that cannot be read: a copy of the work that nothing else holds.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::blast::{Fate, Victim, WorkTree};
use super::copies::Budget;
use super::notes::Key;
use super::{Guard, Task};
use crate::content::Digest;
use crate::disk;
use crate::shell::Script;
use crate::vault::{Record, Why};

/// Such commands are common and nearly all harmless, so they get less than a delete does.
const BUDGET: Budget = Budget { time: Duration::from_secs(2), bytes: 100_000_000 };
/// An empty file has nothing to lose, and one of the system's that only seems so may never end.
const SIZES: RangeInclusive<u64> = 1..=20_000_000;
const MAX_ENTRIES_OUTSIDE_GIT: usize = 3_000;
const MAX_FOLDERS: usize = 4;
/// An unchanged file is recorded again after this long, so that its copy does not expire.
const REFRESH: SignedDuration = SignedDuration::from_hours(12);
const KIND: &str = "folders";

/// A file as it was when it was last kept.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Kept {
    size: u64,
    modified: Timestamp,
    time: Timestamp,
    digest: Digest,
}

impl Guard<'_> {
    /// Gives the files that were kept for the first time in their present state.
    pub(super) fn take_precautions(&self, script: &Script) -> Vec<PathBuf> {
        let busy = script.commands.iter().filter(|command| !command.harms().is_empty());
        let mut folders: BTreeSet<_> =
            busy.filter_map(|command| command.cwd.path()).take(MAX_FOLDERS).collect();
        if folders.is_empty() {
            folders.insert(&self.request.cwd);
        }
        folders.into_iter().flat_map(|folder| self.keep_work_around(&disk::real(folder))).collect()
    }

    fn keep_work_around(&self, folder: &Path) -> Vec<PathBuf> {
        let tree = WorkTree::around(folder).ok().flatten();
        let uncommitted =
            tree.as_ref().and_then(|tree| Some((tree.root(), tree.uncommitted().ok()?)));
        let home = disk::real(&self.host.home);
        let (root, mut files) =
            uncommitted.unwrap_or_else(|| (folder, nearest_files(folder, &home)));
        files.retain(|file| {
            !may_hold_keys(file, root, &home) || tree.as_ref().is_some_and(|it| it.tracks(file))
        });

        let before: Vec<(Key, Kept)> = self.notes.load(KIND, root).unwrap_or_default();
        let before: HashMap<_, _> = before.into_iter().collect();
        let (mut kept, mut changed) = (Vec::new(), Vec::new());
        for path in files.into_iter().filter(|path| !self.is_ours(path)) {
            let Some(file) =
                path.symlink_metadata().ok().filter(|it| it.is_file() && SIZES.contains(&it.len()))
            else {
                continue;
            };
            let key = Key::of(&path);
            match before.get(&key).filter(|kept| self.is_current(kept, &file)) {
                Some(current) => kept.push((key, *current)),
                None => changed.push(Victim::new(path, &file, Fate::Changed)),
            }
        }
        if changed.is_empty() {
            return Vec::new();
        }
        changed.sort_by_key(|victim| victim.size);
        let usual = self.budget();
        let budget =
            Budget { time: BUDGET.time.min(usual.time), bytes: BUDGET.bytes.min(usual.bytes) };
        let copies = self.copy(&Vec::from_iter(&changed), self.occasion(Why::Precaution), budget);
        kept.extend(copies.into_iter().flatten().filter_map(
            |Record { path, size, modified, time, digest, .. }| {
                Some((Key::of(path?), Kept { size, modified: modified?, time, digest }))
            },
        ));
        self.failures.check(Task::Notes, self.notes.save(KIND, root, &kept));
        changed.into_iter().map(|victim| victim.path).filter(|path| !self.has_made(path)).collect()
    }

    fn is_current(&self, kept: &Kept, file: &std::fs::Metadata) -> bool {
        (kept.size, kept.modified) == (file.len(), disk::modified(file))
            && self.host.now().duration_since(kept.time) < REFRESH
            && self.vault.object(kept.digest).exists()
    }
}

/// The files in and below a folder, the shallowest first. The top of a disk is nobody's project.
fn nearest_files(root: &Path, home: &Path) -> Vec<PathBuf> {
    let mut queue = VecDeque::from_iter(root.parent().map(|_| root.to_owned()));
    let (mut files, mut left) = (Vec::new(), MAX_ENTRIES_OUTSIDE_GIT);
    while let Some(folder) = queue.pop_front().filter(|_| left > 0) {
        for entry in disk::entries(&folder).take(left) {
            left -= 1;
            let (name, path) = (entry.file_name(), entry.path());
            match entry.file_type() {
                _ if may_hold_keys(&path, root, home) => {}
                Ok(kind) if kind.is_file() => files.push(path),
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
