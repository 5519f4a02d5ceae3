//! The passages that a file once had and no longer has.

use std::collections::HashSet;
use std::path::Path;

use jiff::Timestamp;

use super::files::History;
use super::lines::Lines;
use super::state::{Bytes, State};

/// How many of a file's latest states are searched.
const MAX_STATES: usize = 200;

#[derive(Clone, Debug)]
pub struct Passage {
    pub lines: Vec<String>,
    /// How many lines of today's file it belongs after.
    pub place: usize,
    /// The file as it is today.
    pub today: Bytes,
    /// The last copy that has it.
    pub copy: Bytes,
    /// When it went, as closely as is known.
    pub gone: Timestamp,
}

impl History<'_> {
    /// Those that went last come first. A line that was only reworded is no passage.
    pub fn passages(&self, path: &Path) -> Vec<Passage> {
        let Some(file) = self.files.iter().find(|file| file.path == path) else {
            return Vec::new();
        };
        let text = |bytes: &Bytes| Lines::of_content(&bytes.content);
        let Some((today, now)) = file.now().bytes().and_then(|it| Some((it, text(it)?))) else {
            return Vec::new();
        };
        let (mut passages, mut told) = (Vec::new(), HashSet::new());
        for [state, State { since: gone, .. }] in file.states.array_windows().rev().take(MAX_STATES)
        {
            let Some((copy, old)) = state.holds.bytes().and_then(|it| Some((it, text(it)?))) else {
                continue;
            };
            let vanished = old.vanished_in(&old.missing_in(&now), &now);
            let texts: Vec<_> = old.texts().collect();
            for (_, lines, today_lines) in old.changes_to(&now).iter().map(|it| it.as_tag_tuple()) {
                let is_new = |place: &usize| {
                    vanished.binary_search(place).is_ok() && !told.contains(&old.hash(*place))
                };
                if !lines.clone().any(|place| is_new(&place)) {
                    continue;
                }
                // What a later passage has told of already is left out at either end.
                let is_told = |place: &usize| told.contains(&old.hash(*place));
                let start = lines.clone().find(|place| !is_told(place)).unwrap_or(lines.start);
                let end =
                    lines.clone().rfind(|place| !is_told(place)).map_or(lines.end, |last| last + 1);
                told.extend(
                    (start..end).filter(|&it| !texts[it].trim().is_empty()).map(|it| old.hash(it)),
                );
                passages.push(Passage {
                    lines: texts[start..end].iter().map(|&line| line.to_owned()).collect(),
                    place: today_lines.start,
                    today: today.clone(),
                    copy: copy.clone(),
                    gone: *gone,
                });
            }
        }
        passages
    }
}
