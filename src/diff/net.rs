//! What several steps came to, file by file.

use std::iter::Sum;
use std::path::PathBuf;

use super::{Diff, Side};
use crate::history::{Change, ChangeKind, FileChange, FileWork, Holds, Work};

#[derive(Clone, Debug)]
pub struct NetChange {
    /// The file's name after the last of the steps.
    pub path: PathBuf,
    pub moved_from: Option<PathBuf>,
    /// One, unless others changed the file in between: their changes are no part of it.
    pub changes: Vec<Change>,
    pub is_suspected: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineStat {
    pub added: usize,
    pub removed: usize,
}

impl NetChange {
    /// In the order of their paths, and without the files that ended as they began.
    pub fn of(work: &Work) -> Vec<Self> {
        work.by_file().iter().filter_map(Self::of_file).collect()
    }

    fn of_file(&FileWork { changes: ref steps, is_suspected }: &FileWork) -> Option<Self> {
        let follows = |a: &&FileChange, b: &&FileChange| {
            a.change.after.is_same_as(&b.change.before) || a.order.1 + 1 >= b.order.1
        };
        let runs = steps.chunk_by(follows).filter_map(|run| {
            let (before, after) = (&run.first()?.change.before, &run.last()?.change.after);
            let mode = |holds: &Holds| holds.bytes().and_then(|bytes| bytes.mode);
            let is_same_mode = mode(before).zip(mode(after)).is_none_or(|(a, b)| a == b);
            let is_only_moved = run.iter().all(|it| it.moved_from.is_some() && before == after);
            let is_same = is_only_moved || (before.is_same_as(after) && is_same_mode);
            (!is_same).then(|| Change { before: before.clone(), after: after.clone() })
        });
        let (path, changes) = (steps.last()?.path.clone(), runs.collect::<Vec<_>>());
        let was_there = steps.first()?.change.before != Holds::Nothing;
        let moved_from = steps.iter().find_map(|it| it.moved_from.clone());
        let moved_from = moved_from.filter(|from| was_there && *from != path);
        (!changes.is_empty() || moved_from.is_some()).then_some(Self {
            path,
            moved_from,
            changes,
            is_suspected,
        })
    }

    pub fn kind(&self) -> ChangeKind {
        match (self.changes.first(), self.changes.last()) {
            (_, Some(Change { after: Holds::Nothing, .. })) => ChangeKind::Deleted,
            _ if self.moved_from.is_some() => ChangeKind::Moved,
            (Some(Change { before: Holds::Nothing, .. }), _) => ChangeKind::Created,
            _ => ChangeKind::Modified,
        }
    }

    /// Nothing, unless every side is text of which there is a copy. This loads them.
    pub fn lines(&self) -> Option<LineStat> {
        let side = |holds| Side::of_state(holds).ok()?.filter(|side| side.text().is_some());
        let lines = self.changes.iter().map(|change| {
            let diff = Diff::new(side(&change.before)?, side(&change.after)?);
            Some(LineStat { added: diff.lines_coming(), removed: diff.lines_going() })
        });
        lines.sum()
    }
}

impl Sum for LineStat {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            added: a.added + b.added,
            removed: a.removed + b.removed,
        })
    }
}
