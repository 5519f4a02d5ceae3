//! The swap file of Vim and Neovim: a header, then a tree of blocks whose leaves hold the lines.
//!
//! Seen against Vim 9.0 and Neovim 0.7 (the sample `vim`) and Neovim 0.12 (`testdata/neovim-0.12.swp`).

use std::ops::Range;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};

use crate::sources::binary::field;
use crate::timeline::Trouble;

/// The name of the file and, at its end, the name of its encoding and two bytes of flags.
const NAME: Range<usize> = 108..1008;
const MODIFIED: u8 = b'U';
const LINE_END: u8 = 0b11;
const BESIDE_THE_FILE: u8 = 0b100;
const HAS_ENCODING: u8 = 0b1000;
/// Constants that show the byte order, and whether C's `long` has eight bytes or four.
const WIDE_MAGIC: &[u8] = b"3210\0\0\0\0#\"! ";
const NARROW_MAGIC: &[u8] = b"3210#\"! ";
const POINTERS_START: usize = 8;

pub struct Swap<'a> {
    /// Empty for a buffer with no name. The home folder is written as `~user`.
    pub path: &'a [u8],
    pub is_beside_the_file: bool,
    /// When the file had last been written as the editor read or saved it, in seconds.
    pub file_time: u32,
    pub is_modified: bool,
    pub line_end: &'static [u8],
    /// That of the file. The lines here are in UTF-8.
    pub encoding: &'static Encoding,
    pub stretches: Vec<Stretch<'a>>,
}

/// Consecutive lines of the buffer.
pub enum Stretch<'a> {
    Held(Vec<&'a [u8]>),
    /// Unchanged lines that were left in the file, by their places in it from 0.
    InTheFile(Range<usize>),
    /// This many lines whose block is damaged, or had not been written yet.
    Lost(usize),
}

/// Whether a file that starts like this is Vim's. Other programs name their files `.swp` too.
pub fn is_swap(start: &[u8]) -> bool {
    matches!(start, [b'b', _, b'V', b'I', b'M', ..])
}

impl<'a> Swap<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Trouble> {
        let Some([name @ .., flags, dirty]) = bytes.get(NAME) else {
            return Err(Trouble::Damaged(1));
        };
        let magic = &bytes[NAME.end..];
        // Anything else is encrypted, or from a big-endian machine.
        let long = match bytes[1] {
            b'0' if magic.starts_with(WIDE_MAGIC) => 8,
            b'0' if magic.starts_with(NARROW_MAGIC) => 4,
            _ => return Err(Trouble::UnknownFormat(until_nul(&bytes[..12]).to_str_lossy().into())),
        };
        let word = |offset| field(bytes, offset).map_or(0, u32::from_le_bytes);
        let tree = Tree { bytes, page: word(12) as usize, long, unread: bytes.len() };
        let encoding = name.rsplit(|&byte| byte == 0).next().filter(|_| flags & HAS_ENCODING != 0);
        Ok(Self {
            path: until_nul(name),
            is_beside_the_file: flags & BESIDE_THE_FILE != 0,
            file_time: word(16),
            is_modified: *dirty == MODIFIED,
            line_end: match flags & LINE_END {
                2 => b"\r\n",
                3 => b"\r",
                _ => b"\n",
            },
            encoding: encoding.and_then(Encoding::for_label).unwrap_or(UTF_8),
            stretches: tree.stretches().ok_or(Trouble::Damaged(1))?,
        })
    }
}

struct Tree<'a> {
    bytes: &'a [u8],
    page: usize,
    long: usize,
    /// Blocks do not overlap, so a tree that covers more than the file has a loop in it.
    unread: usize,
}

struct Pointer {
    /// Negative for a block that has no place in the swap file.
    block: i64,
    lines: usize,
    first_line_in_file: usize,
    pages: usize,
}

impl<'a> Tree<'a> {
    fn stretches(mut self) -> Option<Vec<Stretch<'a>>> {
        // Until the first change, only the header may have been written.
        if self.bytes.len() <= self.page {
            return Some(Vec::new());
        }
        let root = self.block(1, 1)?;
        let (mut waiting, mut stretches) = (self.pointers(root)?, Vec::new());
        while let Some(Pointer { block, lines, first_line_in_file, pages }) = waiting.pop() {
            let bytes = self.block(block, pages).unwrap_or_default();
            if let Some(children) = self.pointers(bytes) {
                waiting.extend(children);
                continue;
            }
            let first = first_line_in_file.checked_sub(1).filter(|_| block < 0);
            match (self.lines(bytes), first) {
                (Some(held), _) if held.len() == lines => stretches.push(Stretch::Held(held)),
                // The block and its pointer were written at different times.
                (Some(held), _) => stretches.extend([Stretch::Held(held), Stretch::Lost(0)]),
                (None, Some(first)) => stretches.push(Stretch::InTheFile(first..first + lines)),
                (None, None) => stretches.push(Stretch::Lost(lines)),
            }
        }
        Some(stretches)
    }

    fn block(&mut self, number: i64, pages: usize) -> Option<&'a [u8]> {
        let start = usize::try_from(number).ok()?.checked_mul(self.page)?;
        let block = self.bytes.get(start..)?.get(..pages.checked_mul(self.page)?)?;
        self.unread = self.unread.checked_sub(block.len())?;
        Some(block)
    }

    /// The pointers of a branch, the last first.
    fn pointers(&self, block: &[u8]) -> Option<Vec<Pointer>> {
        let count = u16::from_le_bytes(field(block.strip_prefix(b"tp")?, 0)?).into();
        let capacity = u16::from_le_bytes(field(block, 4)?).into();
        // Builds differ in the widths of block and line numbers, which shows in how many fit a page.
        let room = self.page.checked_sub(POINTERS_START)?;
        let layouts: [(usize, usize, usize); 3] = [(32, 8, 8), (24, 8, 4), (16, 4, 4)];
        let (size, block_width, line_width) =
            layouts.into_iter().find(|it| room / it.0 == capacity)?;
        let entries = block.get(POINTERS_START..)?.get(..size * usize::min(count, capacity))?;
        let pointers = entries.rchunks(size).map(|entry| {
            let number = |place: usize| small(entry, block_width + place * line_width);
            Some(Pointer {
                block: i32::from_le_bytes(field(entry, 0)?).into(),
                lines: number(0)?,
                first_line_in_file: number(1)?,
                pages: number(2)?,
            })
        });
        pointers.collect()
    }

    /// The lines of a leaf. They fill it from its end, each one ending where the one before starts.
    fn lines(&self, block: &'a [u8]) -> Option<Vec<&'a [u8]>> {
        const MARKED: u32 = 1 << 31;
        let count = small(block, 16).filter(|_| block.starts_with(b"ad"))?;
        let mut end = block.len();
        let lines = (0..count).map(|line| {
            let start = u32::from_le_bytes(field(block, 16 + self.long + line * 4)?) & !MARKED;
            let text = block.get(start as usize..end).filter(|text| text.contains(&0))?;
            end = start as usize;
            Some(until_nul(text))
        });
        lines.collect()
    }
}

/// A count, of which only the low four bytes are ever used.
fn small(bytes: &[u8], offset: usize) -> Option<usize> {
    i32::from_le_bytes(field(bytes, offset)?).try_into().ok()
}

fn until_nul(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.find_byte(0).unwrap_or(bytes.len())]
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    if let Ok(swap) = Swap::parse(bytes) {
        super::vim::Buffer::assemble(&swap, Some(&"a line\n".repeat(3_000)));
    }
}
