//! What Windows tells of a file. Each item is described beside its twin in `unix.rs`.

use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::ptr;

use jiff::Timestamp;
use windows_sys::Win32::Foundation::{ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ATTRIBUTE_HIDDEN, FILE_ATTRIBUTE_OFFLINE, FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS,
    FILE_ATTRIBUTE_SYSTEM, FILE_FLAG_OPEN_NO_RECALL, GetDiskFreeSpaceExW,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    created: u64,
    written: u64,
    size: u64,
}

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        Self { created: file.creation_time(), written: file.last_write_time(), size: file.len() }
    }
}

pub fn open_at_once(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(FILE_FLAG_OPEN_NO_RECALL).open(path)
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    match file.seek_read(buffer, offset)? {
        read if read == buffer.len() => Ok(()),
        _ => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

pub fn status_changed(_: &Metadata) -> Option<Timestamp> {
    None
}

pub fn permissions(_: &Metadata) -> Option<u32> {
    None
}

pub fn owner(_: &Path) -> Option<u32> {
    None
}

#[allow(unsafe_code, reason = "std does not tell")]
pub fn free_space(place: &Path) -> Option<u64> {
    // A share is only recognised with a backslash at its end.
    let folder: Vec<u16> = place.join("").as_os_str().encode_wide().chain([0]).collect();
    let (mut free, unwanted) = (0, ptr::null_mut());
    // SAFETY: the string ends in NUL and outlives the call, and the last two pointers may be null.
    let told = unsafe { GetDiskFreeSpaceExW(folder.as_ptr(), &raw mut free, unwanted, unwanted) };
    (told != 0).then_some(free)
}

pub fn is_placeholder(metadata: &Metadata) -> bool {
    metadata.file_attributes() & (FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS | FILE_ATTRIBUTE_OFFLINE)
        != 0
}

pub fn belongs_to_system(folder: &Path) -> bool {
    const BOTH: u32 = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;
    folder.symlink_metadata().is_ok_and(|entry| entry.file_attributes() & BOTH == BOTH)
}

/// Windows takes `nul` for a device, `notes.` for `notes`, and `a:b` for a hidden part of `a`.
/// Which names are devices differs between its releases, so it is asked how it reads this one.
pub fn is_allowed_name(name: &OsStr) -> bool {
    let is_forbidden = |byte: &u8| *byte < b' ' || br#"<>:"|?*"#.contains(byte);
    let path = Path::new(r"C:\").join(name);
    !name.as_encoded_bytes().iter().any(is_forbidden)
        && std::path::absolute(&path).is_ok_and(|read| read.as_os_str() == path)
}

pub fn sync_without_drive(_: &File) -> io::Result<()> {
    Ok(())
}

pub fn is_unsupported(error: &io::Error) -> bool {
    let code = error.raw_os_error().map(i32::cast_unsigned);
    matches!(code, Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED))
}
