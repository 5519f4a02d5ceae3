//! Looking at files that may be anything: gone, huge, a pipe, a loop of links.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use jiff::Timestamp;

/// Folders that a build or a package manager can make again.
const REBUILDABLE: &[&str] = &[
    "node_modules",
    "target",
    "dist",
    "build",
    "coverage",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".tox",
    ".venv",
    "venv",
    ".next",
    ".nuxt",
    ".turbo",
    ".gradle",
    ".parcel-cache",
];

/// How the names of journals, locks, swap files, half-written files and compiler output look.
const TRANSIENT_PREFIXES: &[&str] = &[".#", "~$", ".~lock.", ".tmp", ".goutputstream", ".nfs"];
const TRANSIENT_SUFFIXES: &[&str] = &[
    "-journal",
    "-wal",
    "-shm",
    ".lock",
    ".lck",
    ".pid",
    ".sock",
    ".tmp",
    ".temp",
    ".swp",
    ".swx",
    ".part",
    ".crdownload",
    "~",
    "#",
    ".o",
    ".obj",
    ".pyc",
    ".class",
    ".aux",
    ".synctex(busy)",
];

/// Opens a regular file for reading. A pipe or a device is an error, never a wait.
pub fn open(path: &Path) -> io::Result<(File, Metadata)> {
    let mut options = File::options();
    options.read(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        (rustix::fs::OFlags::NONBLOCK | rustix::fs::OFlags::NOCTTY).bits().cast_signed(),
    );
    let file = options.open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a regular file"));
    }
    Ok((file, metadata))
}

/// Reads a regular file of at most `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, metadata) = open(path)?;
    read_open(&file, metadata.len(), limit)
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

/// Fills `buffer` from an offset. Many threads may do this to one file at once.
pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    cfg_select! {
        unix => std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset),
        _ => match std::os::windows::fs::FileExt::seek_read(file, buffer, offset)? {
            read if read == buffer.len() => Ok(()),
            _ => Err(io::ErrorKind::UnexpectedEof.into()),
        },
    }
}

pub fn modified(metadata: &Metadata) -> Timestamp {
    metadata.modified().ok().and_then(|time| time.try_into().ok()).unwrap_or_default()
}

/// When the file was last written, renamed or given a new mode, where the platform records that.
pub fn status_changed(metadata: &Metadata) -> Option<Timestamp> {
    cfg_select! {
        unix => Timestamp::from_second(std::os::unix::fs::MetadataExt::ctime(metadata)).ok(),
        _ => { let _ = metadata; None }
    }
}

/// The read, write and execute bits, where the platform has them.
pub fn permissions(metadata: &Metadata) -> Option<u32> {
    cfg_select! {
        unix => Some(std::os::unix::fs::MetadataExt::mode(metadata) & 0o777),
        _ => { let _ = metadata; None }
    }
}

/// The number of the user who owns a file, where the platform has one.
pub fn owner(path: &Path) -> Option<u32> {
    cfg_select! {
        unix => path.metadata().ok().as_ref().map(std::os::unix::fs::MetadataExt::uid),
        _ => { let _ = path; None }
    }
}

/// The room left on the disk that holds `place`, where the platform tells.
pub fn free_space(place: &Path) -> Option<u64> {
    cfg_select! {
        unix => rustix::fs::statvfs(place).ok().map(|it| it.f_bavail.saturating_mul(it.f_frsize)),
        _ => { let _ = place; None }
    }
}

/// Whether the error says that nothing is at the path.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// Resolves `.` and `..` without asking the disk, as the path may no longer exist.
pub fn normalise(path: &Path) -> PathBuf {
    let mut clean = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() => drop(clean.pop()),
            Component::ParentDir if clean.has_root() => {}
            _ => clean.push(part),
        }
    }
    clean
}

/// Whether a folder of this name holds output that can be made again.
pub fn is_rebuildable(name: &std::ffi::OsStr) -> bool {
    name.to_str().is_some_and(|name| REBUILDABLE.contains(&name))
}

/// Whether a file of this name is one that programs make and remove in their ordinary work.
pub fn is_transient(name: &std::ffi::OsStr) -> bool {
    let name = name.to_string_lossy();
    name.contains(".tmp.")
        || TRANSIENT_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || TRANSIENT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_resolved_and_never_climb_above_the_root() {
        assert_eq!(normalise(Path::new("/a/./b/../c/")), Path::new("/a/c"));
        assert_eq!(normalise(Path::new("/../../a")), Path::new("/a"));
        assert_eq!(normalise(Path::new("../../a")), Path::new("../../a"));
    }

    #[cfg(unix)]
    #[test]
    fn a_pipe_is_an_error_and_not_a_wait() {
        let home = crate::testing::TestHome::new();
        home.sh("mkfifo pipe");
        assert_eq!(read(&home.path("pipe"), 10).unwrap_err().kind(), io::ErrorKind::InvalidInput);
    }
}
