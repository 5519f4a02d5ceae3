//! What a step did to its files, ready to be drawn.

use crate::diff::{Diff, Line, Row, Side};
use crate::history::FileChange;

/// Of a larger step, the plan to undo it shows the rest.
const MAX_FILES: usize = 300;
const MAX_ROWS: usize = 1500;

pub struct StepDiff {
    pub step: String,
    /// In the order of the step's files, or only the one that was asked for.
    pub files: Vec<FileDiff>,
}

pub struct FileDiff {
    pub place: usize,
    /// Lines added and removed, if both ends are known texts.
    pub counts: Option<(usize, usize)>,
    /// Each with its sign, which is `…` where lines are left out.
    pub rows: Vec<(char, String)>,
}

impl StepDiff {
    pub fn of<'f>(step: &str, files: impl Iterator<Item = (usize, &'f FileChange)>) -> Self {
        let mut room = MAX_ROWS;
        let files = files.take(MAX_FILES).map(|(place, file)| {
            let side = |holds| Side::of_state(holds).ok()?.filter(|side| side.text().is_some());
            let sides = side(&file.change.before).zip(side(&file.change.after));
            let Some(diff) = sides.map(|(old, new)| Diff::new(old, new)) else {
                return FileDiff { place, counts: None, rows: Vec::new() };
            };
            let all = if diff.hunks.is_empty() { Vec::new() } else { diff.rows(None) };
            let mut rows: Vec<_> = all.iter().take(room).map(|row| signed(&diff, *row)).collect();
            room -= rows.len();
            rows.extend((rows.len() < all.len()).then(|| ('…', String::new())));
            FileDiff { place, counts: Some((diff.lines_coming(), diff.lines_going())), rows }
        });
        Self { step: step.to_owned(), files: files.collect() }
    }
}

fn signed(diff: &Diff, row: Row) -> (char, String) {
    let sign = match row {
        Row::Changed { line: Line::Old(_), .. } => '-',
        Row::Changed { line: Line::New(_), .. } => '+',
        Row::Same { .. } => ' ',
        Row::Skipped(_) => '…',
    };
    (sign, row.line().map_or("", |line| diff.text(line)).to_owned())
}
