//! What one of an agent's tools did to a file, as far as its log tells.

use std::ops::RangeInclusive;

use jiff::{SignedDuration, Timestamp};

use crate::sources::patch::{Patch, Side};

/// When a tool call ran. It always begins before it ends, which puts a file's states in order.
#[derive(Clone, Copy)]
pub struct Span {
    pub began: Timestamp,
    pub ended: Timestamp,
}

pub struct FileChange {
    /// As recorded.
    pub path: String,
    pub change: Change,
    pub moved_to: Option<String>,
}

pub enum Change {
    /// With the whole new text.
    Wrote(Before, String),
    /// With the whole old text, if that was logged.
    Deleted(Option<String>),
    Edited(Edit),
}

/// What was at a path before a tool wrote a whole file there.
pub enum Before {
    Nothing,
    /// A file, with its whole text if that was logged.
    File(Option<String>),
    Unknown,
}

pub enum Edit {
    /// The whole file, before and after.
    Whole(Replacement),
    Patch(Patch),
    /// Runs of whole lines, which have no line numbers.
    Lines(Vec<Replacement>),
    /// Passages that may start and end within a line.
    Passages(Vec<Replacement>),
    /// The log does not say what changed.
    Unknown,
}

#[derive(Default, PartialEq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
}

impl Span {
    pub fn new(began: Timestamp, ended: Timestamp) -> Self {
        let just_before = ended.checked_sub(SignedDuration::from_micros(1)).unwrap_or(ended);
        Self { began: began.min(just_before), ended }
    }
}

impl Change {
    pub fn to(self, path: impl Into<String>) -> FileChange {
        FileChange { path: path.into(), change: self, moved_to: None }
    }
}

impl Edit {
    pub fn whole(old: impl Into<String>, new: impl Into<String>) -> Self {
        Self::Whole(Replacement { old: old.into(), new: new.into() })
    }

    pub fn passage(old: impl Into<String>, new: impl Into<String>) -> Self {
        Self::Passages(vec![Replacement { old: old.into(), new: new.into() }])
    }

    /// The other side's text, if `text` fits this side.
    pub fn apply(&self, from: Side, text: &str) -> Option<String> {
        match (self, from) {
            (Self::Patch(patch), Side::Old) => patch.apply(text),
            (Self::Patch(patch), Side::New) => patch.reverse(text),
            (Self::Whole(it), _) => it.apply(from, text, |_| true),
            (Self::Passages(passages), _) => passages
                .iter()
                .try_fold(text.to_owned(), |text, it| it.apply(from, &text, |_| true)),
            (Self::Lines(runs), _) => runs.iter().try_fold(text.to_owned(), |text, run| {
                run.apply(from, &text, |ahead| ahead.is_empty() || ahead.ends_with('\n'))
            }),
            (Self::Unknown, _) => None,
        }
    }

    /// All that the edit shows of one side, and the numbers of those lines if it has them.
    pub fn excerpt(&self, side: Side) -> (String, Option<Vec<RangeInclusive<usize>>>) {
        match self {
            Self::Patch(patch) => {
                let (text, lines) = patch.excerpt(side);
                (text, Some(lines))
            }
            Self::Whole(it) => (it.sides(side).0.to_owned(), None),
            Self::Passages(passages) => {
                (Vec::from_iter(passages.iter().map(|it| it.sides(side).0)).join("\n"), None)
            }
            Self::Lines(runs) => (runs.iter().map(|run| run.sides(side).0).collect(), None),
            Self::Unknown => (String::new(), None),
        }
    }
}

impl Replacement {
    fn sides(&self, first: Side) -> (&str, &str) {
        match first {
            Side::Old => (&self.old, &self.new),
            Side::New => (&self.new, &self.old),
        }
    }

    /// With no line number to go by, it must fit in exactly one place. Tools give what they write
    /// the line ends of the file.
    fn apply(&self, from: Side, text: &str, may_follow: fn(&str) -> bool) -> Option<String> {
        let is_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let spelled = |side: &str| match is_crlf {
            true => side.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => side.to_owned(),
        };
        let (wanted, replacement) = self.sides(from);
        let wanted = spelled(wanted);
        let start = text.find(&wanted).filter(|&start| text.rfind(&wanted) == Some(start))?;
        let (ahead, behind) = (&text[..start], &text[start + wanted.len()..]);
        may_follow(ahead).then(|| [ahead, &spelled(replacement), behind].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_fits_in_one_place_only_and_takes_the_files_line_ends() {
        let edit = Edit::passage("b\nc", "B\nC");
        assert_eq!(edit.apply(Side::Old, "ab\r\ncd\r\n").unwrap(), "aB\r\nCd\r\n");
        assert_eq!(edit.apply(Side::New, "aB\nCd").unwrap(), "ab\ncd");
        assert_eq!(edit.apply(Side::Old, "b\nc b\nc"), None);
        assert_eq!(Edit::passage("gone", "").apply(Side::New, "what is left"), None);
    }
}
