//! What the user is looking for, and the literal test for it.

use std::ops::Range;
use std::path::Path;

use memchr::memmem;
use regex::Regex;

use super::fold::{fold, fold_onto, fold_path, intricate_words, locate};
use super::near::Near;
use crate::host::Host;

#[derive(Clone, Debug)]
pub struct Query {
    pub(super) folded: String,
    /// The text read as a path, if it starts with `~` or is spelled for another system.
    as_path: Option<String>,
    /// Its longest word. Most texts lack it, which is quicker to see than to fold them.
    word: Option<Regex>,
}

impl Query {
    pub fn new(text: &str, host: &Host) -> Self {
        let folded = fold(text);
        let text = text.trim();
        let below_home = text.starts_with("~/").then(|| host.absolute(Path::new(text)));
        let as_path = host.map.foreign(text).or(below_home).map(|path| fold_path(&path));
        let longest = folded.split(|c: char| !c.is_alphanumeric()).max_by_key(|word| word.len());
        let word = longest.and_then(|word| Regex::new(&format!("(?i){word}")).ok());
        Self { word, folded, as_path }
    }

    pub fn is_empty(&self) -> bool {
        self.folded.is_empty()
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.may_be_in(text) && fold(text).contains(&self.folded)
    }

    /// The numbers, from 0, of the lines on which a match starts. A match may run over line ends.
    pub fn lines_in(&self, text: &str) -> Vec<usize> {
        if !self.may_be_in(text) {
            return Vec::new();
        }
        let mut folded = String::with_capacity(text.len());
        let mut ends = Vec::new();
        for line in text.lines() {
            let before = folded.len();
            fold_onto(&mut folded, line);
            if folded.len() > before {
                folded.push(' ');
            }
            ends.push(folded.len());
        }
        let starts = memmem::find_iter(folded.as_bytes(), &self.folded);
        let mut lines: Vec<_> =
            starts.map(|start| ends.partition_point(|&end| end <= start)).collect();
        lines.dedup();
        lines
    }

    /// The parts of a line to emphasise: the whole query, or else what there is of its words.
    pub fn locate(&self, line: &str) -> Vec<Range<usize>> {
        let whole = locate(line, &self.folded);
        if !whole.is_empty() {
            return whole;
        }
        let mut words: Vec<_> = Near::new(&self.folded)
            .words_in(line)
            .iter()
            .flat_map(|word| locate(line, word))
            .collect();
        words.sort_by_key(|range| range.start);
        words
    }

    pub fn is_in_path(&self, path: &Path) -> bool {
        let path = fold_path(path);
        path.contains(&self.folded.replace('\\', "/"))
            || self.as_path.as_ref().is_some_and(|it| path.contains(it))
    }

    fn may_be_in(&self, text: &str) -> bool {
        self.word.as_ref().is_none_or(|word| {
            word.is_match(text) || intricate_words(text).any(|it| word.is_match(&fold(it)))
        })
    }
}
