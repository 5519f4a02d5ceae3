//! What one text lacks of another: the one measure of "gone".
//!
//! Lines are matched one for one, so rows that resemble each other are still so many rows. A line
//! with no match is gone, unless the other text's new lines hold most of its words.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use hashbrown::HashMap;
use parking_lot::Mutex;
use similar::{Algorithm, DiffOp};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Content, Digest};
use crate::text;

const TIME_LIMIT: Duration = Duration::from_secs(1);
const PAGE_WIDTH: usize = 120;
const BLANK: u64 = 0;

/// How much of a text is gone, in lines on a page. Blank lines do not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gone {
    pub lines: usize,
    pub of: usize,
}

impl Gone {
    pub fn between(old: &str, new: &str) -> Self {
        let (old, new) = (Lines::of(old.into()), Lines::of(new.into()));
        old.share(&old.vanished_in(&old.missing_in(&new), &new))
    }

    /// Thirty lines, or a tenth of the text and at least five.
    pub fn is_large(self) -> bool {
        self.lines >= 30 || (self.lines >= 5 && self.lines * 10 >= self.of)
    }

    pub fn is_half(self) -> bool {
        self.lines > 0 && self.lines * 2 >= self.of
    }

    pub fn is_most(self) -> bool {
        self.lines * 3 > self.of * 2
    }
}

/// A text as its lines, each known by its words alone, so that indenting it changes nothing.
///
/// A *place* is the index of a line. Lists of places are in order.
pub struct Lines {
    text: String,
    hashes: Vec<u64>,
    lengths: Vec<u16>,
    counts: OnceLock<Counts>,
}

#[derive(Clone, Default)]
struct Counts(HashMap<u64, u32>);

impl Lines {
    pub fn of(text: String) -> Self {
        let count = text::count_lines(text.as_bytes());
        let (mut hashes, mut lengths) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for line in text.as_bytes().lines_with_terminator().map(<[u8]>::trim_ascii) {
            hashes.push(hash_of_words(line));
            lengths.push(line.len().div_ceil(PAGE_WIDTH).try_into().unwrap_or(u16::MAX));
        }
        Self { text, hashes, lengths, counts: OnceLock::new() }
    }

    pub fn of_content(content: &Content) -> Option<Self> {
        content.load_text().map(Self::of)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.text.lines()
    }

    pub fn texts_at(&self, places: &[usize]) -> impl Iterator<Item = &str> {
        let mut places = places.iter().peekable();
        self.texts()
            .enumerate()
            .filter_map(move |(at, text)| places.next_if_eq(&&at).and(Some(text)))
    }

    pub fn hash(&self, place: usize) -> u64 {
        self.hashes[place]
    }

    pub fn changes_to(&self, next: &Self) -> Vec<DiffOp> {
        let (old, new, deadline) = (&self.hashes, &next.hashes, Instant::now() + TIME_LIMIT);
        text::diff(Algorithm::Patience, old, new, Some(deadline))
    }

    /// How many lines these would be on a page, where a paragraph takes several.
    pub fn length_of(&self, places: &[usize]) -> usize {
        places.iter().map(|&place| usize::from(self.lengths[place])).sum()
    }

    /// Like [`Self::length_of`] for all the lines. Blank ones do not count.
    pub fn length(&self) -> usize {
        self.lengths.iter().copied().map(usize::from).sum()
    }

    pub fn share(&self, places: &[usize]) -> Gone {
        Gone { lines: self.length_of(places), of: self.length() }
    }

    /// The places of the lines that are not blank.
    pub fn filled(&self) -> Vec<usize> {
        (0..self.hashes.len()).filter(|&place| self.hashes[place] != BLANK).collect()
    }

    pub fn blank_count(&self) -> usize {
        self.hashes.iter().filter(|&&hash| hash == BLANK).count()
    }

    /// The places of the lines that `other` has fewer of, blank ones aside.
    pub fn missing_in(&self, other: &Self) -> Vec<usize> {
        let mut unmatched = other.counts().clone();
        let mut places = self.filled();
        places.retain(|&place| !unmatched.take(self.hashes[place]));
        places
    }

    /// Those of these missing lines that `other` has not merely wrapped, punctuated or touched up.
    pub fn vanished_in(&self, places: &[usize], other: &Self) -> Vec<usize> {
        self.unmatched_by(places, other.texts_at(&other.missing_in(self)))
    }

    /// Those of these lines of which the `new` ones do not hold most of the words.
    pub fn unmatched_by<'a>(
        &self,
        places: &[usize],
        new: impl Iterator<Item = &'a str>,
    ) -> Vec<usize> {
        let new: Vec<_> = new.flat_map(words).collect();
        let mut unmatched: Counts = pairs(&new).chain(new.iter().copied()).collect();
        let mut is_gone = true;
        let lines = places.iter().zip(self.texts_at(places)).filter(|(_, text)| {
            let words: Vec<_> = words(text).collect();
            is_gone = match words[..] {
                // A closing bracket goes or stays with the line before it.
                [] => is_gone,
                [word] => !unmatched.take(word),
                _ => !unmatched.take_most(&Vec::from_iter(pairs(&words))),
            };
            is_gone
        });
        lines.map(|(&place, _)| place).collect()
    }

    /// Those of these lines that `other` does not have at all.
    pub fn absent_from(&self, places: &[usize], other: &Self) -> Vec<usize> {
        places.iter().copied().filter(|&place| !other.counts().has(self.hashes[place])).collect()
    }

    fn counts(&self) -> &Counts {
        self.counts.get_or_init(|| self.hashes.iter().copied().collect())
    }
}

/// How many bytes of text are kept at hand. A text is mostly asked for again at once, or never.
const CACHE_SIZE: u64 = 2 << 20;

#[derive(Default)]
pub struct LineCache(Mutex<(HashMap<Digest, Arc<Lines>>, u64)>);

impl LineCache {
    /// Binary bytes have no lines.
    pub fn of(&self, content: &Content) -> Option<Arc<Lines>> {
        if let Some(lines) = self.0.lock().0.get(&content.digest()) {
            return Some(lines.clone());
        }
        let lines = Arc::new(Lines::of_content(content)?);
        let (known, size) = &mut *self.0.lock();
        if *size > CACHE_SIZE {
            (*known, *size) = Default::default();
        }
        *size += content.size();
        known.insert(content.digest(), lines.clone());
        Some(lines)
    }
}

impl Counts {
    fn has(&self, hash: u64) -> bool {
        self.0.get(&hash).is_some_and(|&count| count > 0)
    }

    /// Uses one up, if one is left.
    fn take(&mut self, hash: u64) -> bool {
        self.0.get_mut(&hash).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }

    /// Uses these up, if most of them are left.
    fn take_most(&mut self, hashes: &[u64]) -> bool {
        let taken: Vec<_> = hashes.iter().copied().filter(|&hash| self.take(hash)).collect();
        let is_most = taken.len() * 2 > hashes.len();
        if !is_most {
            taken.into_iter().for_each(|hash| *self.0.entry(hash).or_default() += 1);
        }
        is_most
    }
}

impl FromIterator<u64> for Counts {
    fn from_iter<I: IntoIterator<Item = u64>>(hashes: I) -> Self {
        let hashes = hashes.into_iter();
        let mut counts = HashMap::with_capacity(hashes.size_hint().0);
        hashes.for_each(|hash| *counts.entry(hash).or_default() += 1);
        Self(counts)
    }
}

fn words(line: &str) -> impl Iterator<Item = u64> {
    let words =
        line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.map(|word| xxh3_64(word.as_bytes()))
}

fn pairs(words: &[u64]) -> impl Iterator<Item = u64> {
    words.array_windows().map(|[first, second]| xxh3_64_with_seed(&second.to_le_bytes(), *first))
}

/// Of a trimmed line. Most have single spaces between their words already, and are not taken apart.
fn hash_of_words(line: &[u8]) -> u64 {
    let is_odd = |[a, b]: &[u8; 2]| (*a < b' ') | ((*a == b' ') & (*b == b' '));
    match line {
        [] => BLANK,
        _ if line.array_windows().fold(false, |any, pair| any | is_odd(pair)) => {
            let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            xxh3_64(&bstr::join(" ", words))
        }
        _ => xxh3_64(line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_count_one_by_one_and_reformatting_takes_none() {
        let rows = |count| (0..count).map(|n| format!("north,pears,{}\n", n % 3)).collect();
        let cases: [(&str, String, String, usize); 7] = [
            ("repeated rows", rows(500), rows(20), 480),
            ("one new row stands for one", rows(50), "north pears 0 again\n".into(), 49),
            ("indented", "a b\nc d\n".into(), "  a  b\r\n\tc d\r\n".into(), 0),
            ("reordered", "a b\nc d\n".into(), "c d\na b\n".into(), 0),
            ("wrapped", "f(a, b, c)\n".into(), "f(\n a,\n b,\n c,\n)\n".into(), 0),
            ("joined", "f(\n a,\n b,\n)\n".into(), "f(a, b)\n".into(), 0),
            ("values removed", "DB_USER=otter\n".into(), "DB_USER=\n".into(), 1),
        ];
        for (name, old, new, lines) in cases {
            assert_eq!(Gone::between(&old, &new).lines, lines, "{name}");
        }
    }
}
