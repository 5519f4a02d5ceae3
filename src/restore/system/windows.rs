#![allow(unsafe_code, reason = "std has no rename that spares or keeps what is at the target")]

use std::fs::{self, File, Metadata};
use std::os::windows::ffi::OsStrExt;

use std::path::Path;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED};
use windows_sys::Win32::Storage::FileSystem::{
    MOVEFILE_WRITE_THROUGH, MoveFileExW, REPLACEFILE_IGNORE_MERGE_ERRORS, ReplaceFileW,
};



/// A directory entry does not tell.
pub fn has_other_names(_: &Metadata) -> bool {
    false
}

/// Renames unless `to` exists. `Unsupported` means that nothing was done.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    let (from, to) = (wide(from)?, wide(to)?);
    // SAFETY: both strings end in NUL and outlive the call.
    outcome(unsafe { MoveFileExW(from.as_ptr(), to.as_ptr(), MOVEFILE_WRITE_THROUGH) })
}

/// Puts `from` at `target`, and returns where the file that was there lies now.
///
/// The system carries over the access list and alternate streams.
pub fn exchange<'a>(from: &'a Path, target: &Path, spare: &'a Path) -> io::Result<&'a Path> {
    if from.is_symlink() || target.is_symlink() {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let (new, old, backup) = (wide(from)?, wide(target)?, wide(spare)?);
    let (flags, none) = (REPLACEFILE_IGNORE_MERGE_ERRORS, ptr::null());
    // SAFETY: the strings end in NUL and outlive the call, and the reserved pointers are null.
    let done = unsafe { ReplaceFileW(old.as_ptr(), new.as_ptr(), backup.as_ptr(), flags, none, none) };
    // It can fail after the old file has moved.
    outcome(done).map(|()| spare).inspect_err(|_| drop(rename_new(spare, target)))
}

pub fn create_new(path: &Path, _bits: Option<u32>) -> io::Result<File> {
    File::create_new(path)
}

pub fn create_link(leads_to: &[u8], link: &Path) -> io::Result<()> {
    let leads_to = str::from_utf8(leads_to).map_err(io::Error::other)?;
    if link.with_file_name(leads_to).is_dir() {
        std::os::windows::fs::symlink_dir(leads_to, link)
    } else {
        std::os::windows::fs::symlink_file(leads_to, link)
    }
}

/// There are no permission bits, and [`exchange`] sees to the rest.
pub fn dress(_file: &File, _bits: Option<u32>, _replaces: Option<&Path>) {}

/// The verbatim form, which has no limit on length.
fn wide(path: &Path) -> io::Result<Vec<u16>> {
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
    Ok(fs::canonicalize(folder)?.join(name).as_os_str().encode_wide().chain([0]).collect())
}

fn outcome(succeeded: i32) -> io::Result<()> {
    if succeeded != 0 {
        return Ok(());
    }
    let error = io::Error::last_os_error();
    match error.raw_os_error().map(i32::cast_unsigned) {
        Some(ERROR_INVALID_FUNCTION | ERROR_NOT_SUPPORTED) => Err(io::ErrorKind::Unsupported.into()),
        _ => Err(error),
    }
}
