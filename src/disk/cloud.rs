//! Placeholders: files and folders that OneDrive, iCloud and the like fetch as soon as they are read.

use std::fs::Metadata;
use std::io;
use std::path::Path;

use super::system;

/// The error for a placeholder, which we leave alone so as to stay off the network.
#[derive(Debug, thiserror::Error)]
#[error("it is in the cloud, and not on this computer")]
pub struct InCloud;

impl InCloud {
    pub fn caused(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

impl From<InCloud> for io::Error {
    fn from(cause: InCloud) -> Self {
        Self::other(cause)
    }
}

/// Asking fetches nothing.
pub fn is_in_cloud(path: &Path) -> bool {
    cfg!(any(windows, target_os = "macos"))
        && path.metadata().as_ref().is_ok_and(system::is_placeholder)
}

pub(super) fn refuse_placeholder(metadata: &Metadata) -> Result<(), InCloud> {
    if system::is_placeholder(metadata) { Err(InCloud) } else { Ok(()) }
}
