//! Taking changes back out of today's file, and keeping the work that came after them.

use std::path::Path;

use super::file_data::FileData;
use super::lines::{LineCounts, TextFile};
use crate::content::Content;
use crate::history::{Bytes, Change, Holds, Passage};
use crate::timeline::{Fidelity, Mode};

/// What a file becomes.
#[derive(Clone, Debug, PartialEq)]
pub struct Reversal {
    /// Unknown if there is no copy to go back to.
    pub holds: Holds,
    /// It is no copy that any store holds, but today's file with lines put back.
    pub is_merged: bool,
    /// The same lines were worked on since. `holds` has the older ones.
    pub has_conflict: bool,
    /// A missing file comes back, but with an earlier change that could not be taken out.
    pub keeps_earlier_change: bool,
}

/// Reverses changes, which are oldest first, in a file that holds `now`.
pub fn reverse(changes: &[Change], now: Option<&FileData>) -> Reversal {
    let held = now.map(|now| Bytes::on_disk(now.content.clone(), now.mode));
    let mut reversal = Reversal::to(held.map_or(Holds::Nothing, Holds::Bytes));
    for run in changes.chunk_by(|a, b| a.after.is_same_as(&b.before)).rev() {
        let (Some(first), Some(last)) = (run.first(), run.last()) else { continue };
        let next = reverse_one(&first.before, &last.after, &reversal.holds);
        let is_back = now.is_none() && reversal.holds.bytes().is_some();
        if is_back && (next.has_conflict || next.holds == Holds::Unknown) {
            reversal.keeps_earlier_change = true;
        } else if next.holds == Holds::Unknown {
            return next;
        } else if next.holds != reversal.holds {
            reversal =
                Reversal { has_conflict: reversal.has_conflict || next.has_conflict, ..next };
        }
    }
    reversal
}

fn reverse_one(before: &Holds, after: &Holds, now: &Holds) -> Reversal {
    let clash = || Reversal { has_conflict: true, ..Reversal::to(before.clone()) };
    match (before, after, now) {
        _ if now.is_same_as(before) => Reversal::to(now.clone()),
        (Holds::Unknown, ..) => Reversal::to(Holds::Unknown),
        _ if now.is_same_as(after) => Reversal::to(before.clone()),
        (Holds::Bytes(good), Holds::Bytes(_) | Holds::Unknown, Holds::Bytes(now)) => {
            merge(good, after.bytes(), now).unwrap_or_else(clash)
        }
        _ => clash(),
    }
}

fn merge(good: &Bytes, base: Option<&Bytes>, now: &Bytes) -> Option<Reversal> {
    let text =
        |bytes: &Bytes| TextFile::of(&bytes.content).filter(|_| bytes.mode != Some(Mode::Symlink));
    let is_exact =
        good.fidelity == Fidelity::Exact && base.is_some_and(|it| it.fidelity == Fidelity::Exact);
    let base = match base {
        Some(base) => Some(text(base)?),
        None => None,
    };
    let merged = text(now)?.merged(base.as_ref(), &text(good)?, is_exact)?;
    let (content, has_conflict) = (Content::from_bytes(merged.bytes), merged.has_conflict);
    let is_merged = content != good.content;
    let fidelity = good.fidelity.max(now.fidelity);
    let bytes = if is_merged {
        Bytes { content, id: None, fidelity, mode: now.mode }
    } else {
        good.clone()
    };
    Some(Reversal { is_merged, has_conflict, ..Reversal::to(Holds::Bytes(bytes)) })
}

impl Reversal {
    fn to(holds: Holds) -> Self {
        Self { holds, is_merged: false, has_conflict: false, keeps_earlier_change: false }
    }
}

impl LineCounts {
    /// `good` is the copy from before the damage, if `new` was merged from it.
    pub fn between(now: &Content, new: &Content, good: Option<&Content>) -> Option<Self> {
        now.lines().and(new.lines())?;
        let (now, new) = (TextFile::of(now)?, TextFile::of(new)?);
        let kept = good.and_then(TextFile::of).map_or(0, |good| new.count_missing_in(&good));
        Some(Self { coming: new.count_missing_in(&now), going: now.count_missing_in(&new), kept })
    }
}

/// Today's file with the passage back in it, unless its encoding cannot spell that.
pub fn with_passage(passage: &Passage) -> Option<Content> {
    let bytes = TextFile::of(&passage.today.content)?.with_lines(passage.place, &passage.lines)?;
    Some(Content::from_bytes(bytes))
}

/// What reversing the changes would put at `path`, how its lines would change, and whether there
/// is a conflict. Nothing, if it would simply get the good copy.
pub fn preview(path: &Path, changes: &[Change]) -> Option<(Content, Option<LineCounts>, bool)> {
    let good = changes.first()?.before.bytes()?;
    let now = FileData::at(path).ok()?;
    let Reversal { holds, is_merged, has_conflict, .. } = reverse(changes, now.as_ref());
    let new = holds.bytes().filter(|new| has_conflict || new.content != good.content)?;
    let good = is_merged.then_some(&good.content);
    let counts = now.and_then(|now| LineCounts::between(&now.content, &new.content, good));
    Some((new.content.clone(), counts, has_conflict))
}
