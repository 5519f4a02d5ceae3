//! Watching the disk, for writers that the process table does not give away.
//!
//! This polls, because change notices do not cross network mounts or the border of WSL, which is
//! where the watch matters most.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Blocker, Targets};
use crate::disk::{self, Stamp};

const TICK: Duration = Duration::from_millis(50);

pub fn watch(targets: &Targets, duration: Duration) -> Vec<Blocker> {
    if duration.is_zero() {
        return Vec::new();
    }
    let mut watch = Watch::start(targets);
    let end = Instant::now() + duration;
    while let Some(left) = end.checked_duration_since(Instant::now()) {
        std::thread::sleep(left.min(TICK));
        watch.look();
    }
    watch.blockers()
}

pub(super) struct Watch<'a> {
    first_looks: Vec<(&'a Path, Option<Look>)>,
    changed: BTreeSet<&'a Path>,
    folders: Vec<Neighbours<'a>>,
}

impl<'a> Watch<'a> {
    pub fn start(targets: &'a Targets) -> Self {
        Self {
            first_looks: targets.paths().iter().map(|path| (&**path, Look::at(path))).collect(),
            changed: BTreeSet::new(),
            folders: targets.folders().into_iter().map(Neighbours::of).collect(),
        }
    }

    pub fn look(&mut self) {
        let changed = self.first_looks.iter().filter(|(path, first)| Look::at(path) != *first);
        self.changed.extend(changed.map(|(path, _)| path));
        self.folders.iter_mut().for_each(Neighbours::look);
    }

    pub fn blockers(self) -> Vec<Blocker> {
        let gone = self.folders.iter().flat_map(Neighbours::gone);
        let gone: BTreeSet<_> = gone.filter(|path| !self.changed.contains(&**path)).collect();
        let changing = self
            .changed
            .first()
            .map(|&path| Blocker::Changing { path: path.into(), others: self.changed.len() - 1 });
        let vanishing = gone
            .first()
            .map(|path| Blocker::Vanishing { path: path.into(), others: gone.len() - 1 });
        changing.into_iter().chain(vanishing).collect()
    }
}

/// What is at a target. Files come and go in a folder without changing it.
#[derive(PartialEq, Eq)]
enum Look {
    Folder,
    File(Stamp),
}

impl Look {
    fn at(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        Some(if file.is_dir() { Self::Folder } else { Self::File(Stamp::of(&file)) })
    }
}

/// The names that were in a folder when the watch began.
struct Neighbours<'a> {
    folder: &'a Path,
    /// Never yet seen missing.
    present: HashSet<OsString>,
    /// Missing ever since they first were. A name that comes back is in neither set.
    missing: HashSet<OsString>,
}

impl<'a> Neighbours<'a> {
    fn of(folder: &'a Path) -> Self {
        let mut present = names(folder).unwrap_or_default();
        present.retain(|name| !disk::is_transient(name) && !disk::is_rebuildable(name));
        Self { folder, present, missing: HashSet::new() }
    }

    fn look(&mut self) {
        let Some(now) = names(self.folder) else { return };
        self.missing.retain(|name| !now.contains(name));
        self.missing.extend(self.present.extract_if(|name| !now.contains(name)));
    }

    fn gone(&self) -> impl Iterator<Item = PathBuf> {
        self.missing.iter().map(|name| self.folder.join(name))
    }
}

/// A folder that is gone has no names; one that cannot be listed gives no answer.
fn names(folder: &Path) -> Option<HashSet<OsString>> {
    match folder.read_dir() {
        Ok(entries) => entries.map(|entry| Some(entry.ok()?.file_name())).collect(),
        Err(error) => disk::is_absent(&error).then(HashSet::new),
    }
}
