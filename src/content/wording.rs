//! How much of one text survives in another.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::handle::Content;
use crate::text;

/// A text as its pairs of neighbouring words, which reformatting and reordering leave alone.
pub struct Wording(Vec<u64>);

impl Wording {
    pub fn of(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let mut pairs: Vec<_> = words
            .scan(0, |previous, word| {
                let pair = xxh3_64_with_seed(word.as_bytes(), *previous);
                *previous = xxh3_64_with_seed(word.as_bytes(), 0);
                Some(pair)
            })
            .collect();
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    pub fn of_content(content: &Content) -> Option<Self> {
        Some(Self::of(&text::decode(&content.load().ok()?)?))
    }

    pub fn amount(&self) -> usize {
        self.0.len()
    }

    /// How much of this text `other` lacks.
    pub fn lost_in(&self, other: &Self) -> usize {
        self.0.iter().filter(|pair| other.0.binary_search(pair).is_err()).count()
    }

    /// Whether `now` lacks at least half of what `next` lacked of this text.
    pub fn is_still_missed(&self, next: &Self, now: &Self) -> bool {
        self.lost_in(now) * 2 >= self.lost_in(next)
    }

    pub fn is_mostly_lost_in(&self, other: &Self) -> bool {
        self.lost_in(other) * 3 > self.amount() * 2
    }
}
