//! The Edit tool, done again.

use memchr::memmem;

use super::file_text::FileText;
use crate::content::Tolerance;
use crate::sources::patch::Patch;
use crate::timeline::Fidelity;

const SHORT_TEXT: usize = 32;

/// What the tool was asked for, and what it says came of that. A transcript may lack either.
#[derive(Clone)]
pub struct Edit {
    pub replacement: Option<Replacement>,
    pub patch: Patch,
}

#[derive(Clone)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub all: bool,
}

impl Edit {
    /// The state after the edit, unless the edit cannot have been made to `base`.
    ///
    /// The replacement keeps tabs, which the patch does not. The patch shows what the client did
    /// unasked, such as curling quotes, and proves that `base` is what the file held.
    pub fn replay(&self, base: &str, base_tolerance: Tolerance) -> Option<FileText> {
        let rebuilt = |text, tolerance| FileText { text, fidelity: Fidelity::Rebuilt, tolerance };
        let mut attempts = self.replacement.iter().flat_map(|it| it.attempts(base)).peekable();
        if self.patch.is_empty() {
            return Some(rebuilt(attempts.next()?, base_tolerance));
        }
        let patched = self.patch.apply(base)?;
        if attempts.peek() == Some(&patched) {
            return Some(rebuilt(patched, base_tolerance));
        }
        let attempts: Vec<_> = attempts.collect();
        Some(match attempts.iter().find(|attempt| self.patch.leads(base, attempt)) {
            Some(confirmed) => rebuilt(confirmed.clone(), base_tolerance),
            None => match attempts.first() {
                Some(near) => rebuilt(indented_like(near, &patched), Tolerance::WhiteSpace),
                None => rebuilt(patched, Tolerance::WhiteSpace),
            },
        })
    }

    /// The state before the edit, unless the edit cannot have led to `result`.
    pub fn reverse(&self, result: &str) -> Option<FileText> {
        let patched = self.patch.reverse(result)?;
        // The Edit tool's patch has lost its tabs. That of a command has not.
        let Some(Replacement { old, new, all }) = self.replacement.clone() else {
            return Some(FileText::rebuilt(patched, Tolerance::LineEnds));
        };
        let undone = Replacement { old: new, new: old, all };
        Some(match undone.attempts(result).find(|base| self.patch.leads(base, result)) {
            Some(confirmed) => FileText::rebuilt(confirmed, Tolerance::LineEnds),
            None => FileText::rebuilt(patched, Tolerance::WhiteSpace),
        })
    }
}

impl Replacement {
    /// What the client may have made of `base`, likeliest first.
    fn attempts(&self, base: &str) -> impl Iterator<Item = String> {
        // Deleting the text of a line takes its line end too.
        let with_line_end = (self.new.is_empty() && !self.old.ends_with('\n'))
            .then(|| self.replace(&format!("{}\n", self.old), base));
        with_line_end.flatten().into_iter().chain(self.replace(&self.old, base))
    }

    fn replace(&self, old: &str, base: &str) -> Option<String> {
        if old.is_empty() {
            return base.trim().is_empty().then(|| self.new.clone());
        }
        // Preparing to search for a long text takes longer than the search, so its start is tried first.
        let (bytes, old_bytes) = (base.as_bytes(), old.as_bytes());
        let from = memmem::find(bytes, &old_bytes[..old.len().min(SHORT_TEXT)])?;
        let is_there = bytes[from..].starts_with(old_bytes);
        let at = if is_there { from } else { from + memmem::find(&bytes[from..], old_bytes)? };
        Some(if self.all {
            base.replace(old, &self.new)
        } else {
            [&base[..at], &self.new, &base[at + old.len()..]].concat()
        })
    }
}

/// Gives the lines of `text` the tabs of their counterparts in `model`, where the widths agree.
fn indented_like(model: &str, text: &str) -> String {
    let mut models = model.split_inclusive('\n');
    let indented = text.split_inclusive('\n').map(|line| {
        let model = models.next().unwrap_or_default();
        let tabs = &model[..model.len() - model.trim_start_matches('\t').len()];
        line.strip_prefix(&"  ".repeat(tabs.len())).map_or(["", line], |body| [tabs, body])
    });
    indented.flatten().collect()
}
