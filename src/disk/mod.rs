//! Looking at files that may be anything: gone, huge, a pipe, a loop of links.

mod cloud;
mod names;
mod paths;

cfg_select! {
    unix => {
        mod unix;
        use unix as system;
    }
    windows => {
        mod windows;
        use windows as system;
    }
}

use std::fs::{self, DirEntry, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

pub use cloud::{InCloud, is_in_cloud};
#[cfg(target_os = "linux")]
pub use names::build_folder;
pub use names::{
    is_build_output, is_hidden, is_marked_as_rebuildable, is_rebuildable, is_transient,
};
pub use paths::{name, normalise, real, rebase, work_tree_around};
pub use system::{
    Stamp, belongs_to_system, free_space, is_allowed_name, is_unsupported, owner, permissions,
    read_exact_at, status_changed,
};

use crate::text;

/// Opens a regular file for reading. A pipe or a device is an error, never a wait, and a
/// placeholder is an error, never a download.
pub fn open(path: &Path) -> io::Result<(File, Metadata)> {
    let file = system::open_at_once(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
    }
    cloud::refuse_placeholder(&metadata)?;
    Ok((file, metadata))
}

/// Reads a regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, metadata) = open(path)?;
    read_open(&file, metadata.len(), limit)
}

/// The text of a regular file of at most `limit` bytes, if there is one.
pub fn read_text(path: &Path, limit: u64) -> Option<String> {
    Some(text::decode(&read(path, limit).ok()?)?.into_owned())
}

/// Reads the rest of a file that was `size` bytes long a moment ago.
pub fn read_open(file: &File, size: u64, limit: u64) -> io::Result<Vec<u8>> {
    if size > limit {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if file.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}

/// Where a symbolic link leads, as the bytes that stand for it.
pub fn read_link(link: &Path) -> io::Result<Vec<u8>> {
    Ok(fs::read_link(link)?.into_os_string().into_encoded_bytes())
}

/// As much of a folder as can be listed, in no order.
pub fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// The paths of the [`entries`].
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(folder).map(|entry| entry.path())
}

/// Puts an open file on the disk, as far as its file system can.
///
/// On macOS `sync_all` asks the drive to empty its cache (`F_FULLFSYNC`), which shares refuse.
pub fn sync(file: &File) -> io::Result<()> {
    first_supported([&|| file.sync_all(), &|| system::sync_without_drive(file)])
}

/// The outcome of the first way that the file system has. Having none is no failure.
fn first_supported(ways: [&dyn Fn() -> io::Result<()>; 2]) -> io::Result<()> {
    let mut outcomes = ways.into_iter().map(|way| way());
    outcomes.find(|it| !it.as_ref().is_err_and(system::is_unsupported)).unwrap_or(Ok(()))
}

/// When the file was made, where the file system records that.
pub fn created(metadata: &Metadata) -> Option<Timestamp> {
    metadata.created().ok()?.try_into().ok()
}

pub fn modified(metadata: &Metadata) -> Timestamp {
    metadata.modified().ok().and_then(|time| time.try_into().ok()).unwrap_or_default()
}

/// A place that we may not look at counts, so that the user hears why it was not read.
pub fn may_exist(path: &Path) -> bool {
    !path.symlink_metadata().is_err_and(|error| is_absent(&error))
}

/// Whether the error says that nothing is at the path.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn a_pipe_is_an_error_and_not_a_wait() {
        let home = crate::testing::TestHome::new();
        home.sh("mkfifo pipe");
        assert_eq!(read(&home.path("pipe"), 10).unwrap_err().kind(), io::ErrorKind::InvalidInput);
    }

    #[test]
    fn a_share_that_refuses_a_full_sync_gets_a_plain_one_and_only_real_failures_count() {
        use rustix::io::Errno;
        let fails = |errno: Errno| move || Err(errno.into());
        for refusal in [Errno::NOTSUP, Errno::NOTTY, Errno::INVAL].map(fails) {
            assert!(first_supported([&refusal, &|| Ok(())]).is_ok());
            assert!(first_supported([&refusal, &refusal]).is_ok());
            assert!(first_supported([&refusal, &fails(Errno::IO)]).is_err());
        }
        assert!(first_supported([&fails(Errno::NOSPC), &|| Ok(())]).is_err());
    }
}
