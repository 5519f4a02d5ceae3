//! Reading binary formats whose every length and offset may be a lie.

use std::fs::File;
use std::io;

/// The `N` bytes at an offset.
pub fn field<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

/// The bytes that have yet to be parsed.
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        field(self.take(N)?, 0)
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// The bytes before `end`, which is passed over.
    pub fn until(&mut self, end: u8) -> Option<&'a [u8]> {
        let bytes = self.take(memchr::memchr(end, self.0)?)?;
        self.take(1)?;
        Some(bytes)
    }

    /// A big-endian number of `length` bytes.
    pub fn number(&mut self, length: usize) -> Option<u64> {
        Some(self.take(length)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_be_bytes)
    }

    /// A big-endian 32-bit length or count.
    pub fn length(&mut self) -> Option<usize> {
        self.u32()?.try_into().ok()
    }

    /// Big-endian UTF-16, after the number of its units.
    pub fn utf16(&mut self) -> Option<String> {
        let length = self.length()?.checked_mul(2)?;
        Some(encoding_rs::UTF_16BE.decode_without_bom_handling(self.take(length)?).0.into_owned())
    }
}

const SMALL_RECORD: usize = 64 << 10;

/// A file that is read piece by piece, from any thread.
///
/// It is never mapped: its owner may be running, and would crash us by truncating it.
pub trait ReadAt: Send + Sync {
    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()>;
}

impl dyn ReadAt {
    pub fn array_at<const N: usize>(&self, offset: u64) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.fill(&mut bytes, offset).map(|()| bytes)
    }

    /// The caller has checked `length` against its own limit.
    pub fn vec_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        // A damaged index can claim thousands of huge records, so the end is tried first.
        if length > SMALL_RECORD {
            self.array_at::<1>(offset.saturating_add(length as u64 - 1))?;
        }
        let mut bytes = vec![0; length];
        self.fill(&mut bytes, offset).map(|()| bytes)
    }
}

impl ReadAt for File {
    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        crate::disk::read_exact_at(self, buffer, offset)
    }
}

#[cfg(any(test, fuzzing))]
impl ReadAt for Vec<u8> {
    fn fill(&self, buffer: &mut [u8], offset: u64) -> io::Result<()> {
        let rest = usize::try_from(offset).ok().and_then(|offset| self.get(offset..));
        io::Read::read_exact(&mut rest.unwrap_or_default(), buffer)
    }
}
