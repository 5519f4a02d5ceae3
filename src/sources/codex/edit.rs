//! What Codex does to a file, and the language in which its model asks for that.
//!
//! Seen against the `apply_patch` requests of 0.177.3, in the sample `codex`.

use std::ops::RangeInclusive;

use crate::sources::patch::{Patch, Side};

pub struct FileChange {
    /// As recorded.
    pub path: String,
    pub change: Change,
    pub moved_to: Option<String>,
}

pub enum Change {
    /// The whole new text. There may have been a file before it.
    Wrote(String),
    /// With the whole old text, if that was logged.
    Deleted(Option<String>),
    Edited(Edit),
}

pub enum Edit {
    Numbered(Patch),
    /// The hunks of a request, which have no line numbers.
    Requested(Vec<Hunk>),
}

#[derive(Default, PartialEq)]
pub struct Hunk {
    old: String,
    new: String,
}

impl Edit {
    /// The other side's text, if this side fits.
    pub fn turn(&self, from: Side, text: &str) -> Option<String> {
        match (self, from) {
            (Self::Numbered(patch), Side::Old) => patch.apply(text),
            (Self::Numbered(patch), Side::New) => patch.reverse(text),
            (Self::Requested(hunks), _) => {
                hunks.iter().try_fold(text.to_owned(), |text, it| it.turn(from, text))
            }
        }
    }

    /// All that the edit shows of one side, and the numbers of those lines if it has them.
    pub fn excerpt(&self, side: Side) -> (String, Option<Vec<RangeInclusive<usize>>>) {
        match self {
            Self::Numbered(patch) => {
                let (text, lines) = patch.excerpt(side);
                (text, Some(lines))
            }
            Self::Requested(hunks) => (hunks.iter().map(|hunk| hunk.sides(side).0).collect(), None),
        }
    }
}

impl Hunk {
    fn sides(&self, first: Side) -> (&str, &str) {
        match first {
            Side::Old => (&self.old, &self.new),
            Side::New => (&self.new, &self.old),
        }
    }

    /// With no line number to go by, a hunk must fit in exactly one place.
    fn turn(&self, from: Side, mut text: String) -> Option<String> {
        let (wanted, replacement) = self.sides(from);
        let start = text.find(wanted).filter(|&start| text.rfind(wanted) == Some(start))?;
        (start == 0 || text[..start].ends_with('\n')).then_some(())?;
        text.replace_range(start..start + wanted.len(), replacement);
        Some(text)
    }

    fn push(&mut self, line: &str) {
        let (sign, text) = line.split_at_checked(1).unwrap_or((" ", ""));
        if matches!(sign, " " | "-") {
            self.old.extend([text, "\n"]);
        }
        if matches!(sign, " " | "+") {
            self.new.extend([text, "\n"]);
        }
    }
}

/// The changes in a request, which runs from `*** Begin Patch` to `*** End Patch`.
pub fn requested(request: &str) -> Vec<FileChange> {
    let mut files: Vec<FileChange> = Vec::new();
    for line in request.lines().take_while(|line| line.trim_end() != "*** End Patch") {
        let Some((heading, path)) = line.strip_prefix("*** ").and_then(|it| it.split_once(": "))
        else {
            files.last_mut().into_iter().for_each(|file| file.change.push(line));
            continue;
        };
        let path = path.trim().to_owned();
        let change = match (heading, files.last_mut()) {
            ("Add File", _) => Change::Wrote(String::new()),
            ("Delete File", _) => Change::Deleted(None),
            ("Update File", _) => Change::Edited(Edit::Requested(Vec::new())),
            ("Move to", Some(file)) => {
                file.moved_to = Some(path);
                continue;
            }
            _ => continue,
        };
        files.push(FileChange { path, change, moved_to: None });
    }
    files
}

impl Change {
    fn push(&mut self, line: &str) {
        match (self, line.strip_prefix('+')) {
            (Self::Wrote(text), Some(added)) => text.extend([added, "\n"]),
            (Self::Edited(Edit::Requested(hunks)), _) => {
                let starts_anew = |last: &Hunk| line.starts_with("@@") && *last != Hunk::default();
                if hunks.last().is_none_or(starts_anew) {
                    hunks.push(Hunk::default());
                }
                hunks.last_mut().into_iter().for_each(|hunk| hunk.push(line));
            }
            _ => {}
        }
    }
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    for file in requested(&String::from_utf8_lossy(bytes)) {
        if let Change::Edited(edit) = file.change {
            edit.turn(Side::Old, &edit.excerpt(Side::Old).0);
        }
    }
}
