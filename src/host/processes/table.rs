//! What every system tells of its processes.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::host::{Host, Reach};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    pub pid: u32,
    pub parent: Option<u32>,
    /// The name that the system lists it under.
    pub name: String,
    /// The command line, the program first.
    pub args: Vec<OsString>,
    pub executable: Option<PathBuf>,
    /// The working folder, by the name it had if it has been deleted.
    pub cwd: Option<PathBuf>,
    pub started: Timestamp,
    /// Clock ticks from boot to its start, where the system tells. Unlike `started`, this does not
    /// move when the clock is set.
    pub start_ticks: Option<u64>,
}

impl Process {
    /// Whether both are one process, and not two that were given the same pid in turn.
    pub fn is(&self, other: &Self) -> bool {
        let same_start = match self.start_ticks {
            Some(_) => self.start_ticks == other.start_ticks,
            None => self.started == other.started,
        };
        self.pid == other.pid && same_start
    }
}

/// A process that has one of some files open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hold {
    /// Windows can prove that a file is being written, and yet not say by whom.
    pub pid: Option<u32>,
    pub path: PathBuf,
    pub writes: bool,
}

/// The processes that were alive at one moment.
#[derive(Clone, Debug, Default)]
pub struct Processes(pub(super) BTreeMap<u32, Process>);

impl Processes {
    pub fn get(&self, pid: u32) -> Option<&Process> {
        self.0.get(&pid)
    }

    /// All but this very process.
    pub fn others(&self) -> impl Iterator<Item = &Process> {
        self.0.values().filter(|process| process.pid != std::process::id())
    }

    pub fn parent(&self, child: &Process) -> Option<&Process> {
        // Windows goes on naming a dead parent, whose pid a newer process may have by now.
        self.get(child.parent?).filter(|parent| parent.started <= child.started)
    }

    pub fn children(&self, pid: u32) -> impl Iterator<Item = &Process> {
        self.others().filter(move |child| self.parent(child).is_some_and(|up| up.pid == pid))
    }

    /// The parent of a process, its parent, and so on.
    pub fn ancestors(&self, pid: u32) -> impl Iterator<Item = &Process> {
        let line = std::iter::successors(self.get(pid), |process| self.parent(process));
        // The table is not read in an instant, so it could hold a circle.
        line.take(self.0.len()).skip(1)
    }
}

/// Which processes exist for a run.
#[derive(Clone, Copy)]
pub(super) struct Boundary<'a>(Option<&'a Path>);

impl<'a> Boundary<'a> {
    pub fn of(host: &'a Host) -> Self {
        Self((host.reach == Reach::Confined).then_some(&host.home))
    }

    pub fn admits(self, cwd: Option<&Path>) -> bool {
        self.0.is_none_or(|home| home.is_absolute() && cwd.is_some_and(|cwd| cwd.starts_with(home)))
    }
}

/// The files that exist among these, by device and inode.
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub(super) fn by_inode(files: &[PathBuf]) -> std::collections::HashMap<(u64, u64), &PathBuf> {
    use std::os::unix::fs::MetadataExt;
    let inode = |file: &Path| {
        let metadata = file.metadata().ok().filter(std::fs::Metadata::is_file)?;
        Some((metadata.dev(), metadata.ino()))
    };
    files.iter().filter_map(|file| Some((inode(file)?, file))).collect()
}
