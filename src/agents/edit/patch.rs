//! Patches as agents log them: a unified diff, or its hunks as JSON.
//!
//! Logs drop carriage returns and may turn a tab that indents into two spaces, so lines are compared
//! without regard to either. Nothing else is forgiven: a hunk fits at its own line or not at all.

use std::ops::RangeInclusive;

use serde::Deserialize;

use crate::timeline::Side;

/// How many unchanged lines a diff shows around a change.
const USUAL_CONTEXT: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Patch(Vec<Hunk>);

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Hunk {
    old_start: usize,
    old_lines: usize,
    new_start: usize,
    new_lines: usize,
    /// Each starts with a space, `-` or `+`, or with `\` to say that the last had no line end.
    lines: Vec<String>,
}

struct Line<'a> {
    /// The only side that has it, if both do not.
    only: Option<Side>,
    text: &'a str,
    ends: bool,
}

impl Patch {
    /// Reads the hunks of a unified diff of one file. Headers before them are skipped.
    pub fn from_unified(diff: &str) -> Option<Self> {
        let mut hunks: Vec<Hunk> = Vec::new();
        for line in diff.split_terminator('\n') {
            match (line.strip_prefix("@@ -"), hunks.last_mut()) {
                (Some(header), _) => hunks.push(Hunk::from_header(header)?),
                (None, Some(hunk)) => hunk.lines.push(line.to_owned()),
                (None, None) => {}
            }
        }
        Some(Self(hunks))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `text` has the lines that the patch shows of that side, each in its place.
    pub fn fits(&self, side: Side, text: &str) -> bool {
        self.walk(text, side, |_| {}).is_some()
    }

    /// Whether the patch leads from one text to the other.
    pub fn leads(&self, old: &str, new: &str) -> bool {
        self.turn(old, Side::Before).is_some_and(|patched| {
            let mut lines = new.split_inclusive('\n');
            patched.split_inclusive('\n').all(|line| lines.next().is_some_and(|it| alike(line, it)))
                && lines.next().is_none()
        })
    }

    /// Whether the patch shows every line of the file, given that it was made with the usual context.
    pub fn spans_the_file(&self) -> bool {
        let [hunk] = &self.0[..] else { return false };
        let lines_after =
            hunk.lines().fold(0, |run, it| if it.only.is_none() { run + 1 } else { 0 });
        hunk.old_start <= 1 && lines_after < USUAL_CONTEXT
    }

    /// All that the patch shows of one side, and the numbers of those lines.
    pub fn excerpt(&self, side: Side) -> (String, Vec<RangeInclusive<usize>>) {
        let (mut text, mut numbers) = (String::new(), Vec::new());
        for hunk in &self.0 {
            let mut count = 0;
            for line in hunk.lines().filter(|line| line.is_on(side)) {
                text.extend([line.text, if line.ends { "\n" } else { "" }]);
                count += 1;
            }
            let first = hunk.place(side).0.max(1);
            numbers.extend((count > 0).then(|| first..=first.saturating_add(count - 1)));
        }
        (text, numbers)
    }

    /// The text of the other side, if `text` fits this one. Unchanged lines keep their own spelling.
    pub fn turn(&self, text: &str, from: Side) -> Option<String> {
        let mut turned = String::with_capacity(text.len());
        self.walk(text, from, |piece| turned.push_str(piece))?;
        Some(turned)
    }

    /// Checks `text` against one side, and gives out the pieces that make up the other.
    fn walk(&self, text: &str, from: Side, mut emit: impl FnMut(&str)) -> Option<()> {
        let first_line = &text[..line_length(text)];
        let line_end = if first_line.ends_with("\r\n") { "\r\n" } else { "\n" };
        let (mut rest, mut number) = (text, 1);
        for hunk in &self.0 {
            let (start, count) = hunk.place(from);
            let skipped = start.max(1).checked_sub(number)?;
            let (untouched, after) = rest.split_at(length_of_lines(rest, skipped)?);
            emit(untouched);
            rest = after;
            for line in hunk.lines() {
                if !line.is_on(from) {
                    emit(line.text);
                    if line.ends {
                        emit(if line.text.ends_with('\r') { "\n" } else { line_end });
                    }
                    continue;
                }
                let (own, after) = rest.split_at(line_length(rest));
                if own.is_empty() || !alike(own, line.text) {
                    return None;
                }
                if line.only.is_none() {
                    emit(own);
                }
                rest = after;
            }
            number = hunk.is_whole().then_some(number + skipped + count)?;
        }
        emit(rest);
        Some(())
    }
}

impl Hunk {
    /// Reads what follows `@@ -`.
    fn from_header(header: &str) -> Option<Self> {
        let place = |range: &str| {
            let (start, count) = range.split_once(',').unwrap_or((range, "1"));
            let (start, count): (usize, usize) = (start.parse().ok()?, count.parse().ok()?);
            // An empty range names the line before it.
            Some((start.checked_add(usize::from(count == 0))?, count))
        };
        let (old, new) = header.split_once(" @@")?.0.split_once(" +")?;
        let ((old_start, old_lines), (new_start, new_lines)) = (place(old)?, place(new)?);
        Some(Self { old_start, old_lines, new_start, new_lines, lines: Vec::new() })
    }

    /// The first line's number, and how many lines there are.
    fn place(&self, side: Side) -> (usize, usize) {
        match side {
            Side::Before => (self.old_start, self.old_lines),
            _ => (self.new_start, self.new_lines),
        }
    }

    /// Whether it has as many lines as it says. Logs cut long hunks short.
    fn is_whole(&self) -> bool {
        let count = |side| self.lines().filter(|line| line.is_on(side)).count();
        (count(Side::Before), count(Side::After)) == (self.old_lines, self.new_lines)
    }

    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines.iter().enumerate().filter_map(|(place, line)| {
            let only = match line.as_bytes().first() {
                Some(b'-') => Some(Side::Before),
                Some(b'+') => Some(Side::After),
                Some(b' ') | None => None,
                Some(_) => return None,
            };
            let ends = !self.lines.get(place + 1).is_some_and(|next| next.starts_with('\\'));
            Some(Line { only, text: line.get(1..).unwrap_or_default(), ends })
        })
    }
}

impl Line<'_> {
    fn is_on(&self, side: Side) -> bool {
        self.only.is_none_or(|only| only == side)
    }
}

fn line_length(text: &str) -> usize {
    memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |newline| newline + 1)
}

fn length_of_lines(text: &str, count: usize) -> Option<usize> {
    let Some(last) = count.checked_sub(1) else { return Some(0) };
    Some(memchr::memchr_iter(b'\n', text.as_bytes()).nth(last)? + 1)
}

/// Whether two lines could be the same line, one of them seen through a log.
pub fn alike(a: &str, b: &str) -> bool {
    fn shape(line: &str) -> (usize, &str) {
        let line = line.trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']);
        let body = line.trim_start_matches([' ', '\t']);
        let indent = line[..line.len() - body.len()].bytes();
        (indent.map(|space| if space == b'\t' { 2 } else { 1 }).sum(), body)
    }
    a.strip_suffix('\n').unwrap_or(a) == b || shape(a) == shape(b)
}

/// Runs a diff against itself, both ways.
#[cfg(any(test, fuzzing))]
pub fn fuzz_patch(bytes: &[u8]) {
    let diff = String::from_utf8_lossy(bytes);
    let Some(patch) = Patch::from_unified(&diff) else { return };
    patch.turn(&patch.excerpt(Side::Before).0, Side::Before);
    patch.turn(&patch.excerpt(Side::After).0, Side::After);
    patch.leads(&diff, &diff);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn diff(old: &str, new: &str, context: usize) -> String {
        similar::TextDiff::from_lines(old, new).unified_diff().context_radius(context).to_string()
    }

    #[test]
    fn a_logged_patch_keeps_the_files_own_tabs_and_line_ends() {
        let patch = Patch::from_unified("--- a\n+++ b\n@@ -2,2 +2,2 @@\n   cc\n-old\n+new\n");
        let patched = patch.unwrap().turn("all:\r\n\tcc\r\nold\r\n", Side::Before);
        assert_eq!(patched.unwrap(), "all:\r\n\tcc\r\nnew\r\n");
    }

    #[test]
    fn a_patch_fits_only_at_its_own_line_and_only_when_whole() {
        let patch = Patch::from_unified("@@ -2 +2 @@\n-b\n+c\n").unwrap();
        assert!(patch.leads("a\nb\n", "a\nc\n") && !patch.leads("a\nb\n", "a\nc\nd\n"));
        assert!(patch.fits(Side::After, "a\nc\n") && !patch.fits(Side::Before, "a\na\nb\n"));
        assert_eq!(patch.excerpt(Side::Before), ("b\n".into(), vec![2..=2]));
        let cut_short = Patch::from_unified("@@ -1 +1,9 @@\n-a\n+b\n").unwrap();
        assert_eq!(cut_short.turn("a\n", Side::Before), None);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_patch_leads_both_ways(old in "[ab\n]{0,30}", new in "[ab\n]{0,30}", context in 1..4usize) {
            let patch = Patch::from_unified(&diff(&old, &new, context)).unwrap();
            prop_assert_eq!(patch.turn(&old, Side::Before).unwrap(), &*new);
            prop_assert_eq!(patch.turn(&new, Side::After).unwrap(), old);
        }

        #[test]
        fn an_altered_patch_never_panics(old in "[aé\n]{0,30}", at: prop::sample::Index, byte: u8) {
            let mut altered = diff(&old, "a\né\n\n", 1).into_bytes();
            let at = at.index(altered.len() + 1);
            fuzz_patch(&altered[..at]);
            altered.insert(at, byte);
            fuzz_patch(&altered);
        }
    }
}
