//! How much of one text survives in another.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A text as its pairs of neighbouring words, which reformatting and reordering leave alone.
pub struct Wording(Vec<u64>);

impl Wording {
    pub fn of(text: &str) -> Self {
        let mut pairs: Vec<_> = pairs(text).collect();
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    /// Whether most of a line's words follow each other in this text too.
    pub fn holds_most_of(&self, line: &str) -> bool {
        let held = pairs(line).skip(1).map(|pair| self.0.binary_search(&pair).is_ok());
        let (all, held) = held.fold((0, 0), |(all, held), it| (all + 1, held + usize::from(it)));
        held * 2 > all
    }

    pub fn amount(&self) -> usize {
        self.0.len()
    }

    /// How much of this text `other` lacks.
    pub fn lost_in(&self, other: &Self) -> usize {
        self.0.iter().filter(|pair| other.0.binary_search(pair).is_err()).count()
    }

    pub fn is_mostly_lost_in(&self, other: &Self) -> bool {
        self.lost_in(other) * 3 > self.amount() * 2
    }
}

/// Each word with the one before it. The first has none before it.
fn pairs(text: &str) -> impl Iterator<Item = u64> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.scan(0, |previous, word| {
        let pair = xxh3_64_with_seed(word.as_bytes(), *previous);
        *previous = xxh3_64_with_seed(word.as_bytes(), 0);
        Some(pair)
    })
}
