//! Some of a file's lines, known by their numbers.

use std::collections::BTreeMap;
use std::mem;
use std::ops::RangeInclusive;

use super::edit::{Patch, alike};
use crate::timeline::{Excerpt, Side};

#[derive(Clone, Debug, Default)]
pub struct NumberedLines {
    /// Without their line ends.
    by_number: BTreeMap<usize, String>,
    /// A final newline is followed by one more line, which is empty.
    total: Option<usize>,
}

impl NumberedLines {
    /// Consecutive lines, the first of which has this number.
    pub fn starting_at(first: usize, text: &str, total: Option<usize>) -> Self {
        let numbers = first.max(1)..=total.unwrap_or(usize::MAX);
        Self { total, ..numbers.zip(text.split('\n')).collect() }
    }

    /// The lines that are shown after a number and an arrow or a tab. The others are skipped.
    pub fn numbered(text: &str) -> Self {
        text.split('\n').filter_map(|line| split_number(line, &['→', '\t'])).collect()
    }

    pub fn of_patch(patch: &Patch, side: Side) -> Self {
        let (text, numbers) = patch.excerpt(side);
        numbers.into_iter().flatten().zip(text.split('\n')).collect()
    }

    /// Takes the last of these lines for the last of the file.
    pub fn ending_the_file(self) -> Self {
        Self { total: self.by_number.keys().next_back().copied(), ..self }
    }

    /// Like [`Self::ending_the_file`], where the empty line after the final newline is not shown.
    pub fn ending_in_a_newline(mut self) -> Self {
        let after_last = self.by_number.keys().next_back().and_then(|last| last.checked_add(1));
        self.by_number.extend(after_last.map(|number| (number, String::new())));
        self.ending_the_file()
    }

    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.by_number.keys().copied()
    }

    pub fn total(&self) -> Option<usize> {
        self.total
    }

    pub fn len(&self) -> usize {
        self.by_number.len()
    }

    pub fn is_empty(&self) -> bool {
        self.by_number.is_empty()
    }

    /// Whether these could be lines of that text.
    pub fn fit(&self, text: &str) -> bool {
        let total = || memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        let lines = ends.scan(0, |start, end| Some(&text[mem::replace(start, end + 1)..end]));
        let mut theirs = (1..).zip(lines);
        self.total.is_none_or(|own| own == total())
            && self.by_number.iter().all(|(number, own)| {
                theirs.find(|(at, _)| at == number).is_some_and(|(_, line)| alike(own, line))
            })
    }

    /// Whether both could be lines of one text.
    pub fn agree_with(&self, other: &Self) -> bool {
        self.total.zip(other.total).is_none_or(|(own, theirs)| own == theirs)
            && other
                .by_number
                .iter()
                .all(|(number, line)| self.by_number.get(number).is_none_or(|own| alike(own, line)))
    }

    /// Of two spellings of a line, one with tabs is the true one.
    pub fn add(&mut self, other: Self) {
        self.total = self.total.or(other.total);
        if self.is_empty() {
            self.by_number = other.by_number;
            return;
        }
        for (number, line) in other.by_number {
            let own = self.by_number.entry(number).or_default();
            if !own.contains('\t') {
                *own = line;
            }
        }
    }

    /// The file's text, if no line is missing.
    pub fn whole(&self) -> Option<String> {
        let last = *self.by_number.keys().next_back()?;
        (self.total == Some(last) && self.len() == last)
            .then(|| self.by_number.values().map(String::as_str).collect::<Vec<_>>().join("\n"))
    }

    /// Just these lines, and where they belong.
    pub fn into_excerpt(mut self) -> (String, Excerpt) {
        let ends_in_newline =
            |total: &usize| self.by_number.get(total).is_none_or(String::is_empty);
        let total_lines = match self.total.filter(ends_in_newline) {
            Some(total) => {
                self.by_number.remove(&total);
                total.checked_sub(1)
            }
            None => self.total,
        };
        let (mut text, mut lines) = (String::new(), Vec::<RangeInclusive<usize>>::new());
        for (number, line) in self.by_number {
            text.extend([&line, "\n"]);
            match lines.last_mut() {
                Some(run) if run.end() + 1 == number => *run = *run.start()..=number,
                _ => lines.push(number..=number),
            }
        }
        (text, Excerpt { lines, total_lines })
    }
}

impl<'a> FromIterator<(usize, &'a str)> for NumberedLines {
    fn from_iter<I: IntoIterator<Item = (usize, &'a str)>>(lines: I) -> Self {
        let plain = |line: &str| line.strip_suffix('\r').unwrap_or(line).to_owned();
        let by_number = lines.into_iter().map(|(number, line)| (number, plain(line))).collect();
        Self { by_number, total: None }
    }
}

/// Splits `12:text` at the mark that follows the line's number.
pub fn split_number<'a>(line: &'a str, marks: &[char]) -> Option<(usize, &'a str)> {
    let line = line.trim_start_matches(' ');
    let (digits, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit())?);
    Some((digits.parse().ok().filter(|&number| number > 0)?, rest.strip_prefix(marks)?))
}
