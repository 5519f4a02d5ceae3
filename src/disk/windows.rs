//! What Windows tells of a file. Each item is described beside its twin in `unix.rs`.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::{FileExt, MetadataExt};
use std::path::Path;

use jiff::Timestamp;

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
    File::open(path)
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

pub fn free_space(_: &Path) -> Option<u64> {
    None
}
