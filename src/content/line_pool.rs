//! Many texts in little memory. Each distinct line is kept once, and so is each distinct passage,
//! as the numbers of its lines. A text is the numbers of its passages.

use bstr::ByteSlice;
use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_128;

/// About one line in this many ends a passage.
const PASSAGE_LENGTH: u32 = 16;

/// A line's place in a pool. Numbers count up from zero in order of first appearance.
pub type LineNumber = u32;

pub struct PooledText(Box<[u32]>);

/// A text cut into passages of whole lines. This half of the work needs no lock on the pool.
pub struct Passages<'a>(Vec<(Key, &'a [u8])>);

#[derive(Default)]
pub struct LinePool {
    lines: Distinct<u8>,
    passages: Distinct<LineNumber>,
}

/// Sequences, each kept once and known by its number.
#[derive(Default)]
struct Distinct<T> {
    items: Vec<T>,
    ends: Vec<usize>,
    numbers: HashTable<(Key, u32)>,
}

/// Bytes are told apart by 96 bits of hash, as comparing them would wait on memory for each of
/// millions. Whatever must be exact is checked against its digest when it is joined up again.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Key(u32, u32, u32);

impl<'a> Passages<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        let (mut passages, mut start, mut end) = (Vec::new(), 0, 0);
        for line in bytes.lines_with_terminator() {
            end += line.len();
            if end == bytes.len() || ends_a_passage(line) {
                let passage = &bytes[std::mem::replace(&mut start, end)..end];
                passages.push((Key::of(passage), passage));
            }
        }
        Self(passages)
    }
}

/// It goes by the line alone, so that an edit leaves the other passages as they were.
fn ends_a_passage(line: &[u8]) -> bool {
    let sample = (line.len() as u32) << 8 | u32::from(line[line.len() / 2]);
    sample.wrapping_mul(0x9e37_79b9) < u32::MAX / PASSAGE_LENGTH
}

impl LinePool {
    pub fn add(&mut self, Passages(passages): Passages) -> PooledText {
        let numbers = passages.iter().map(|&(key, passage)| {
            self.passages.number(key, |numbers| {
                numbers.extend(passage.lines_with_terminator().map(|line| {
                    self.lines.number(Key::of(line), |bytes| bytes.extend_from_slice(line))
                }));
            })
        });
        PooledText(numbers.collect())
    }

    pub fn line(&self, number: LineNumber) -> &[u8] {
        self.lines.get(number)
    }

    pub fn lines(&self, text: &PooledText) -> impl Iterator<Item = LineNumber> + Clone {
        text.0.iter().flat_map(|&passage| self.passages.get(passage)).copied()
    }

    pub fn join(&self, text: &PooledText) -> Vec<u8> {
        Vec::from_iter(self.lines(text).map(|number| self.line(number))).concat()
    }

    /// How many distinct lines there are.
    pub fn len(&self) -> usize {
        self.lines.ends.len()
    }

    /// The bytes that it takes.
    pub fn size(&self) -> usize {
        self.lines.size() + self.passages.size()
    }
}

impl PooledText {
    /// The bytes that it takes, apart from the pool.
    pub fn size(&self) -> usize {
        size_of_val(&*self.0)
    }
}

impl<T> Distinct<T> {
    /// `append` is asked for the sequence only if it is new.
    fn number(&mut self, key: Key, append: impl FnOnce(&mut Vec<T>)) -> u32 {
        if let Some(&(_, number)) = self.numbers.find(key.hash(), |(known, _)| *known == key) {
            return number;
        }
        let number = self.ends.len() as u32;
        append(&mut self.items);
        self.ends.push(self.items.len());
        self.numbers.insert_unique(key.hash(), (key, number), |(key, _)| key.hash());
        number
    }

    fn get(&self, number: u32) -> &[T] {
        let number = number as usize;
        let start = number.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.items[start..self.ends[number]]
    }

    fn size(&self) -> usize {
        size_of_val(&*self.items) + size_of_val(&*self.ends) + self.numbers.allocation_size()
    }
}

impl Key {
    fn of(bytes: &[u8]) -> Self {
        let hash = xxh3_128(bytes);
        Self(hash as u32, (hash >> 32) as u32, (hash >> 64) as u32)
    }

    fn hash(self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn an_edit_adds_only_the_lines_around_it() {
        let text: String =
            (0..2000).map(|it| format!("{} is {it}\n", "x".repeat(it % 50))).collect();
        let mut pool = LinePool::default();
        pool.add(Passages::of(text.as_bytes()));
        pool.add(Passages::of(text.replace("is 1000\n", "is 1000\nand more\n").as_bytes()));
        assert_eq!(pool.len(), 2001);
        assert!(pool.passages.items.len() < 2100, "{}", pool.passages.items.len());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn pooled_files_come_back_unchanged(files in prop::collection::vec("[a-e\r\n]{0,200}", 1..12)) {
            let mut pool = LinePool::default();
            let pooled: Vec<_> = files.iter().map(|file| pool.add(Passages::of(file.as_bytes()))).collect();
            for (file, text) in files.iter().zip(pooled) {
                prop_assert_eq!(pool.join(&text), file.as_bytes());
            }
        }
    }
}
