//! Following lines from one text to another.

use std::cell::OnceCell;
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Duration, Instant};

use hashbrown::HashMap;
use parking_lot::Mutex;
use regex::Regex;
use similar::{Algorithm, DiffOp, DiffTag};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::content::{Content, Digest, Wording};
use crate::text;

/// How many bytes of text are kept at hand.
const CACHE_SIZE: usize = 16 << 20;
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
    sorted: Vec<u64>,
    lengths: Vec<u16>,
    wording: OnceLock<Wording>,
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
        let add = |hash, word: &str| xxh3_64_with_seed(word.as_bytes(), hash);
        let hashes: Vec<_> =
            text.lines().map(|it| it.split_whitespace().fold(BLANK, add)).collect();
        let mut sorted = hashes.clone();
        sorted.sort_unstable();
        let length =
            |line: &str| line.trim().len().div_ceil(PAGE_WIDTH).try_into().unwrap_or(u16::MAX);
        let lengths = text.lines().map(length).collect();
        Self { text, hashes, sorted, lengths, wording: Default::default() }
    }

    pub fn of_content(content: &Content) -> Option<Self> {
        content.lines()?;
        Some(Self::of(text::decode(&content.load().ok()?)?.into_owned()))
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

    /// The places of the lines that `other` has fewer of, blank ones aside.
    pub fn missing_in(&self, other: &Self) -> Vec<usize> {
        let mut met: HashMap<u64, usize> = HashMap::new();
        let places = self.hashes.iter().enumerate().filter(|&(_, &hash)| {
            let times = met.entry(hash).or_default();
            *times += 1;
            hash != BLANK && *times > other.times(hash)
        });
        places.map(|(place, _)| place).collect()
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
        places.iter().copied().filter(|&place| other.times(self.hashes[place]) == 0).collect()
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
        let mut new = self.texts().zip(&self.hashes).filter(|(_, hash)| before.times(**hash) == 0);
        new.any(|(text, _)| PLACEHOLDER.as_ref().is_some_and(|it| it.is_match(text)))
    }

    fn times(&self, hash: u64) -> usize {
        self.sorted.partition_point(|&it| it <= hash) - self.sorted.partition_point(|&it| it < hash)
    }
}
