//! Versions, and the differences between them.

use super::{Words, say};
use crate::content::LoadError;
use crate::diff::{Aside, Diff, LineEnds, Side};
use crate::document::{NoText, UNPACKED_LIMIT};
use crate::timeline::{CopyKind, Mode, Timeline, Version};

impl Words {
    /// The path, or what is known in its place.
    pub fn version_name(&self, version: &Version) -> String {
        match (&version.path, &version.guessed_paths[..], &version.label) {
            (Some(path), ..) => self.path(path),
            (None, [guess], _) => say!(self, "name-guessed", path = self.path(guess)),
            (None, [guess, others @ ..], _) => {
                say!(self, "name-guessed-among", path = self.path(guess), others = others.len())
            }
            (None, [], Some(label)) => say!(self, "name-labelled", label = label),
            (None, [], None) => say!(self, "name-unknown"),
        }
    }

    pub fn stores_of(&self, timeline: &Timeline, version: &Version) -> String {
        let mut labels: Vec<_> =
            version.stores().into_iter().map(|store| self.store(timeline.store(store))).collect();
        labels.sort();
        labels.dedup();
        labels.join(", ")
    }

    /// How good the copy is, with the lines that a partial one holds.
    pub fn quality(&self, version: &Version) -> String {
        if version.sightings().all(|sighting| sighting.kind == CopyKind::Unsaved) {
            return say!(
                self,
                "quality-unsaved",
                quality = self.fidelity_explained(version.fidelity)
            );
        }
        let Some(excerpt) = version.excerpt() else {
            return self.fidelity_explained(version.fidelity);
        };
        let mut ranges: Vec<_> = excerpt
            .lines
            .iter()
            .take(4)
            .map(|lines| match (lines.start(), lines.end()) {
                (start, end) if start == end => start.to_string(),
                (start, end) => format!("{start}–{end}"),
            })
            .collect();
        ranges.extend((excerpt.lines.len() > ranges.len()).then(|| "…".into()));
        match excerpt.total_lines {
            Some(total) => say!(self, "quality-lines-of", lines = ranges.join(", "), total = total),
            None => say!(self, "quality-lines", lines = ranges.join(", ")),
        }
    }

    /// Lines for a text, and bytes for anything else.
    pub fn extent(&self, version: &Version) -> String {
        match version.content.lines() {
            Some(lines) => say!(self, "extent-lines", count = lines, lines = self.count(lines)),
            None => self.size(version.content.size()),
        }
    }

    pub fn load_error(&self, error: &LoadError) -> String {
        match error {
            LoadError::Changed => say!(self, "copy-changed"),
            LoadError::TooLarge => say!(self, "copy-too-large"),
            LoadError::Io(error) => say!(self, "copy-unreadable", reason = self.io_reason(error)),
        }
    }

    pub fn diff_summary(&self, diff: &Diff) -> String {
        let (old_size, new_size) = (self.size(diff.old.size), self.size(diff.new.size));
        let (coming, going) = (diff.lines_coming(), diff.lines_going());
        match (diff.old.exists, diff.new.text()) {
            _ if diff.identical => say!(self, "diff-identical"),
            (false, None) => say!(self, "diff-binary-returns", size = new_size),
            (true, None) => say!(self, "diff-binary", old = old_size, new = new_size),
            (false, Some(_)) => say!(self, "diff-returns", lines = coming),
            (true, Some(_)) if diff.old.text().is_none() => {
                say!(self, "diff-replaces-binary", lines = coming, old = old_size)
            }
            (true, Some(_)) if diff.hunks.is_empty() => say!(self, "diff-same-lines"),
            (true, Some(_)) => say!(self, "diff-lines", coming = coming, going = going),
        }
    }

    /// What to say beside a document: that its text is extracted, or why there is none.
    pub fn extraction(&self, side: &Side) -> Option<String> {
        Some(match side.extraction? {
            Ok(()) => say!(self, "document-extracted"),
            Err(NoText::Encrypted) => say!(self, "document-encrypted"),
            Err(NoText::Damaged) => say!(self, "document-damaged"),
            Err(NoText::TooLarge) => {
                say!(self, "document-too-large", limit = self.size(UNPACKED_LIMIT))
            }
        })
    }

    pub fn aside(&self, aside: &Aside) -> String {
        let ends = |ends| match ends {
            LineEnds::Unix => "LF".to_owned(),
            LineEnds::Windows => "CRLF".to_owned(),
            LineEnds::Mixed => say!(self, "line-ends-mixed"),
        };
        let mode = |mode| match mode {
            Mode::File(bits) => format!("{bits:03o}"),
            Mode::Symlink => say!(self, "mode-link"),
        };
        match *aside {
            Aside::LineEnds(old, new) => {
                say!(self, "aside-line-ends", old = ends(old), new = ends(new))
            }
            Aside::Encoding(old, new) => say!(self, "aside-encoding", old = old, new = new),
            Aside::ByteOrderMark(true) => say!(self, "aside-mark-added"),
            Aside::ByteOrderMark(false) => say!(self, "aside-mark-removed"),
            Aside::FinalNewline(true) => say!(self, "aside-newline-added"),
            Aside::FinalNewline(false) => say!(self, "aside-newline-removed"),
            Aside::Mode(old, new) => say!(self, "aside-mode", old = mode(old), new = mode(new)),
        }
    }
}
