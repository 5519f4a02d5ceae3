//! Systems on which we can list processes, and no more.

use std::io;
use std::path::{Path, PathBuf};

pub(super) use super::portable::{list, terminate};
use super::{Hold, Processes};

pub(super) fn holding(_: &Processes, _: &[PathBuf]) -> io::Result<Vec<Hold>> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn is_remote(_: &Path) -> bool {
    false
}
