//! What the user is looking for, and the literal test for it.

use std::ops::Range;
use std::path::Path;

use memchr::memmem;

use super::fold::{fold, fold_onto, fold_path, locate};
use super::near::Near;
use crate::host::Host;

#[derive(Clone, Debug)]
pub struct Query {
    pub(super) folded: String,
    /// The text read as a path, if it starts with `~` or is spelled for another system.
    as_path: Option<String>,
    /// The longest word. Most texts lack it, which is quicker to see than to fold them.
    longest_word: Option<(String, regex::bytes::Regex)>,
}

impl Query {
    pub fn new(text: &str, host: &Host) -> Self {
        let folded = fold(text);
        let text = text.trim();
        let below_home = text.starts_with("~/").then(|| host.absolute(Path::new(text)));
        let as_path = host.map.foreign(text).or(below_home).map(|path| fold_path(&path));
        let longest_word = folded.split(' ').max_by_key(|word| word.len()).and_then(|word| {
            let finder = regex::bytes::RegexBuilder::new(&regex::escape(word))
                .case_insensitive(true)
                .unicode(false)
                .build();
            Some((word.to_owned(), finder.ok()?))
        });
        Self { folded, as_path, longest_word }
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
        let Some((word, finder)) = &self.longest_word else { return true };
        finder.is_match(text.as_bytes())
            || words_beyond_ascii(text).any(|other| fold(other).contains(word))
    }
}

/// The only words that folding can turn into something other than their lower case.
fn words_beyond_ascii(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let at = encoding_rs::Encoding::ascii_valid_up_to(text.as_bytes());
        let (before, after) = text.as_bytes().split_at(at);
        let start = memchr::memrchr2(b' ', b'\n', before).map_or(0, |space| space + 1);
        let end = at + memchr::memchr2(b' ', b'\n', after).unwrap_or(after.len());
        let word = (!after.is_empty()).then(|| &text[start..end]);
        text = &text[end..];
        word
    })
}
