//! Many versions of a file are mostly the same lines, so each distinct line is held once.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use xxhash_rust::xxh3::xxh3_64;

/// A line's place in a pool. Numbers count up from zero in order of first appearance.
pub type LineNumber = u32;

#[derive(Default)]
pub struct LinePool {
    bytes: Vec<u8>,
    ends: Vec<usize>,
    numbers: HashTable<LineNumber>,
}

impl LinePool {
    /// Takes in the lines of `bytes`, line ends included, so that they join up to the same bytes.
    pub fn add(&mut self, bytes: &[u8]) -> Box<[LineNumber]> {
        let mut numbers: Vec<LineNumber> = Vec::new();
        let mut rest = bytes;
        while !rest.is_empty() {
            // A line is usually followed by the one that followed it the first time.
            let successor = numbers.last().map(|last| last + 1).filter(|&next| {
                (next as usize) < self.len()
                    && self.line(next).ends_with(b"\n")
                    && rest.starts_with(self.line(next))
            });
            let number = successor.unwrap_or_else(|| {
                let end = memchr::memchr(b'\n', rest).map_or(rest.len(), |newline| newline + 1);
                self.number_of(&rest[..end])
            });
            rest = &rest[self.line(number).len()..];
            numbers.push(number);
        }
        numbers.into()
    }

    pub fn line(&self, number: LineNumber) -> &[u8] {
        line(&self.bytes, &self.ends, number)
    }

    pub fn join(&self, numbers: &[LineNumber]) -> Vec<u8> {
        numbers.iter().map(|&number| self.line(number)).collect::<Vec<_>>().concat()
    }

    /// How many distinct lines there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn number_of(&mut self, wanted: &[u8]) -> LineNumber {
        let Self { bytes, ends, numbers } = self;
        let entry = numbers.entry(
            xxh3_64(wanted),
            |&number| line(bytes, ends, number) == wanted,
            |&number| xxh3_64(line(bytes, ends, number)),
        );
        match entry {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(free) => {
                bytes.extend_from_slice(wanted);
                ends.push(bytes.len());
                *free.insert((ends.len() - 1) as LineNumber).get()
            }
        }
    }
}

fn line<'a>(bytes: &'a [u8], ends: &[usize], number: LineNumber) -> &'a [u8] {
    let number = number as usize;
    let start = number.checked_sub(1).map_or(0, |previous| ends[previous]);
    &bytes[start..ends[number]]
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
            let pooled: Vec<_> = files.iter().map(|file| pool.add(file.as_bytes())).collect();
            for (file, numbers) in files.iter().zip(pooled) {
                prop_assert_eq!(pool.join(&numbers), file.as_bytes());
            }
        }
    }
}
