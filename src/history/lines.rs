//! Following lines from one text to another.

use std::cell::OnceCell;
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use hashbrown::HashMap;
use parking_lot::Mutex;
use regex::Regex;
use similar::{Algorithm, DiffOp, DiffTag};
use xxhash_rust::xxh3::xxh3_64;

use crate::content::{Content, Digest, Wording};
use crate::text;

/// How many bytes of text are kept at hand. A text is mostly asked for again at once, or never.
const CACHE_SIZE: usize = 2 << 20;
const TIME_LIMIT: Duration = Duration::from_secs(1);
const PAGE_WIDTH: usize = 120;
const BLANK: u64 = 0;

/// What an agent writes in place of lines that it did not care to repeat.
static PLACEHOLDER: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let left_out = "rest|remain|existing|unchanged|same as|omitted|truncated|previous|resto|igual|생략|나머지|동일";
    let pattern = format!(
        r"(?i)(\.\.\.|…).*({left_out})|({left_out}).*(\.\.\.|…)|\b(rest|remainder)\b.*\b(unchanged|same)\b"
    );
    Regex::new(&pattern).ok()
});

/// A text as its lines, each known by its words alone, so that indenting it changes nothing.
pub struct Lines {
    text: String,
    hashes: Vec<u64>,
    lengths: Vec<u16>,
    counts: OnceLock<HashMap<u64, u32>>,
    wording: OnceLock<Wording>,
}

/// Which lines a text has, and no more. This is small enough to keep for thousands of texts.
pub struct LineHashes(Box<[u64]>);

impl LineHashes {
    pub fn of(text: &str) -> Self {
        Self(trimmed_lines(text).filter(|line| !line.is_empty()).map(hash_of_words).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = u64> {
        self.0.iter().copied()
    }
}

#[derive(Default)]
pub struct LineCache(Mutex<(HashMap<Digest, Arc<Lines>>, usize)>);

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
        *size += lines.text.len();
        known.insert(content.digest(), lines.clone());
        Some(lines)
    }
}

impl Lines {
    pub fn of(text: String) -> Self {
        let count = text::count_lines(text.as_bytes());
        let (mut hashes, mut lengths) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for line in trimmed_lines(&text) {
            hashes.push(hash_of_words(line));
            lengths.push(line.len().div_ceil(PAGE_WIDTH).try_into().unwrap_or(u16::MAX));
        }
        Self { text, hashes, lengths, counts: OnceLock::new(), wording: OnceLock::new() }
    }

    pub fn of_content(content: &Content) -> Option<Self> {
        content.load_text().map(Self::of)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.text.lines()
    }

    pub fn hash(&self, place: usize) -> u64 {
        self.hashes[place]
    }

    pub fn changes_to(&self, next: &Self) -> Vec<DiffOp> {
        let (old, new, deadline) = (&self.hashes, &next.hashes, Instant::now() + TIME_LIMIT);
        similar::capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(deadline))
    }

    /// How many lines these would be on a page, where a paragraph takes several.
    pub fn length_of(&self, places: &[usize]) -> usize {
        places.iter().map(|&place| usize::from(self.lengths[place])).sum()
    }

    /// Like [`Self::length_of`] for all the lines. Blank ones do not count.
    pub fn length(&self) -> usize {
        self.lengths.iter().copied().map(usize::from).sum()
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
        places.retain(|&place| match unmatched.get_mut(&self.hashes[place]) {
            None | Some(0) => true,
            Some(left) => {
                *left -= 1;
                false
            }
        });
        places
    }

    /// Those of these lines of which `other` does not even have most of the words, however it
    /// wraps or punctuates them.
    pub fn vanished_in(&self, places: &[usize], other: &Self) -> Vec<usize> {
        let texts = OnceCell::new();
        let has_vanished = |place: &usize| {
            let text = texts.get_or_init(|| self.texts().collect::<Vec<_>>())[*place];
            !other.wording.get_or_init(|| Wording::of(&other.text)).holds_most_of(text)
        };
        places.iter().copied().filter(has_vanished).collect()
    }

    /// Those of these lines that `other` does not have at all.
    pub fn absent_from(&self, places: &[usize], other: &Self) -> Vec<usize> {
        places.iter().copied().filter(|&place| !other.has(self.hashes[place])).collect()
    }

    /// The most of these lines that went from one spot with next to nothing in their place.
    pub fn largest_hole(&self, places: &[usize], next: &Self) -> usize {
        let changes = self.changes_to(next);
        let holes =
            changes.iter().map(|change| change.as_tag_tuple()).filter_map(|(tag, old, new)| {
                let from = |start| places.partition_point(|&place| place < start);
                let gone = self.length_of(&places[from(old.start)..from(old.end)]);
                let came = next.length_of(&Vec::from_iter(new));
                (tag != DiffTag::Equal && came * 4 <= gone).then_some(gone)
            });
        holes.max().unwrap_or(0)
    }

    /// Whether a line that `before` lacks says something like "the rest is unchanged".
    pub fn has_new_placeholder(&self, before: &Self) -> bool {
        let mut new = self.texts().zip(&self.hashes).filter(|(_, hash)| !before.has(**hash));
        new.any(|(text, _)| PLACEHOLDER.as_ref().is_some_and(|it| it.is_match(text)))
    }

    fn has(&self, hash: u64) -> bool {
        self.counts().contains_key(&hash)
    }

    fn counts(&self) -> &HashMap<u64, u32> {
        self.counts.get_or_init(|| {
            let mut counts = HashMap::with_capacity(self.hashes.len());
            self.hashes.iter().for_each(|&hash| *counts.entry(hash).or_default() += 1);
            counts
        })
    }
}

fn trimmed_lines(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().lines_with_terminator().map(<[u8]>::trim_ascii)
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
