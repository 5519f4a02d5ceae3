//! The process table as a value.
//!
//! A confined run knows only the processes that work inside its home. That is decided from the
//! working folder before anything else of a process is read, so the rest are not in the table at
//! all: they have no open files, are nobody's ancestors, and cannot be signalled.

#[cfg(any(target_os = "macos", test, fuzzing))]
mod lsof;
#[cfg(not(target_os = "linux"))]
mod portable;
mod table;

cfg_select! {
    target_os = "linux" => { mod linux; use linux as system; }
    target_os = "macos" => { mod macos; use macos as system; }
    windows => { mod windows; use windows as system; }
    _ => { mod other; use other as system; }
}

use std::io;
use std::path::PathBuf;

#[cfg(target_os = "linux")]
pub use linux::{DeletedFile, deleted_files};
#[cfg(any(test, fuzzing))]
pub use lsof::fuzz;
pub use system::is_remote;
use table::Boundary;
pub use table::{Hold, Process, Processes};

use super::Host;

impl Process {
    /// Asks it to exit. If it has done so already, a later holder of its pid is left alone.
    pub fn terminate(&self, host: &Host) -> io::Result<()> {
        system::terminate(self, Boundary::of(host))
    }
}

impl Processes {
    pub fn read(host: &Host) -> io::Result<Self> {
        let listed = system::list(Boundary::of(host))?;
        Ok(Self(listed.into_iter().map(|process| (process.pid, process)).collect()))
    }

    /// Which other processes have these files open, under whatever name.
    pub fn holding(&self, files: &[PathBuf]) -> io::Result<Vec<Hold>> {
        system::holding(self, files)
    }
}
