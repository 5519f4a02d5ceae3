//! The append-only log in which IDEs from 2024.1 keep contents, and names.
//!
//! Seen against log version 2, in the generated samples `jetbrains-2025` and `jetbrains-2026-running`.

use std::io;

use crate::sources::binary::{ReadAt, field};
use crate::timeline::Trouble;

const HEADER_SIZE: u64 = 64;
/// Records start at multiples of this, and begin with one word of flags and length.
const WORD: u32 = 4;
/// The top two bits of a record that is finished and is not padding.
const FINISHED: u32 = 0b01;

pub struct Log {
    file: Box<dyn ReadAt>,
    /// What the records hold, in the owner's own numbering.
    pub data_format: u32,
    /// How much of the file was in use when it was opened.
    pub end: u64,
}

/// What the first word of a record says.
pub struct Frame {
    /// Not padding, and not still being written.
    pub is_finished: bool,
    /// With that word.
    length: u32,
}

impl Log {
    pub fn open(file: Box<dyn ReadAt>) -> Result<Self, Trouble> {
        let header: [u8; HEADER_SIZE as usize] = file.array_at(0)?;
        let word = |offset| field(&header, offset).map_or(0, u32::from_le_bytes);
        match (header.starts_with(b"MLOA"), word(4)) {
            (true, 2) => {
                let end = field(&header, 16).map_or(0, u64::from_le_bytes);
                Ok(Self { file, data_format: word(8), end })
            }
            (true, version) => Err(Trouble::UnknownFormat(version.to_string())),
            (false, _) => Err(Trouble::Damaged(1)),
        }
    }

    /// What a finished record of at most `limit` bytes holds.
    pub fn record(&self, id: u32, limit: usize) -> io::Result<Vec<u8>> {
        let frame = self.frame(id).filter(|frame| frame.is_finished);
        let length = frame.map(|frame| (frame.length - WORD) as usize).filter(|&it| it <= limit);
        let length = length.ok_or(io::ErrorKind::InvalidData)?;
        self.file.vec_at(offset(id) + u64::from(WORD), length)
    }

    pub fn frame(&self, id: u32) -> Option<Frame> {
        let word = u32::from_le_bytes(self.file.array_at(offset(id)).ok()?);
        let frame = Frame { is_finished: word >> 30 == FINISHED, length: word << 2 >> 2 };
        (id > 0 && frame.length >= WORD).then_some(frame)
    }
}

impl Frame {
    /// How far the next record's id is from this one's.
    pub fn stride(&self) -> u32 {
        self.length.div_ceil(WORD)
    }
}

fn offset(id: u32) -> u64 {
    HEADER_SIZE + u64::from(id.saturating_sub(1)) * u64::from(WORD)
}
