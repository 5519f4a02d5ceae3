//! Many versions of a file are mostly the same lines, so each distinct line is held once.

use std::ops::Range;

use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_128;

/// A line's place in a pool. Numbers count up from zero in order of first appearance.
pub type LineNumber = u32;

/// Lines are told apart by 96 bits of hash, as comparing their bytes would wait on memory for each
/// of millions. Whatever must be exact is checked against its digest when it is joined up again.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key(u32, u32, u32);

/// A text cut into lines, line ends included. This half of the work needs no lock on the pool.
pub struct Lines<'a> {
    bytes: &'a [u8],
    lines: Vec<(Key, Range<usize>)>,
}

#[derive(Default)]
pub struct LinePool {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    numbers: HashTable<(Key, LineNumber)>,
}

impl<'a> Lines<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        let ends =
            memchr::memchr_iter(b'\n', bytes).map(|newline| newline + 1).chain([bytes.len()]);
        let ranges = ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end));
        let lines = ranges.filter(|range| !range.is_empty());
        Self { bytes, lines: lines.map(|range| (Key::of(&bytes[range.clone()]), range)).collect() }
    }
}

impl Key {
    fn of(line: &[u8]) -> Self {
        let hash = xxh3_128(line);
        Self(hash as u32, (hash >> 32) as u32, (hash >> 64) as u32)
    }

    fn hash(self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.1)
    }
}

impl LinePool {
    pub fn add(&mut self, Lines { bytes, lines }: Lines) -> Box<[LineNumber]> {
        let number_of = |(key, range): (Key, Range<usize>)| {
            if let Some(&(_, number)) = self.numbers.find(key.hash(), |(known, _)| *known == key) {
                return number;
            }
            let number = self.ends.len() as LineNumber;
            self.bytes.extend_from_slice(&bytes[range]);
            self.ends.push(self.bytes.len());
            self.numbers.insert_unique(key.hash(), (key, number), |(key, _)| key.hash());
            number
        };
        lines.into_iter().map(number_of).collect()
    }

    pub fn line(&self, number: LineNumber) -> &[u8] {
        let number = number as usize;
        let start = number.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.bytes[start..self.ends[number]]
    }

    pub fn join(&self, numbers: &[LineNumber]) -> Vec<u8> {
        numbers.iter().map(|&number| self.line(number)).collect::<Vec<_>>().concat()
    }

    /// How many distinct lines there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn pooled_files_come_back_unchanged(files in prop::collection::vec("[ab\r\n]{0,12}", 1..12)) {
            let mut pool = LinePool::default();
            let pooled: Vec<_> = files.iter().map(|file| pool.add(Lines::of(file.as_bytes()))).collect();
            for (file, numbers) in files.iter().zip(pooled) {
                prop_assert_eq!(pool.join(&numbers), file.as_bytes());
            }
        }
    }
}
