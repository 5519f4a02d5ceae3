//! The plan that undoes a step, a prompt or a session.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::bounds::{Bounds, Obstacle};
use super::credit::undone;
use super::permissions;
use super::plan::{Plan, Purpose};
use super::request::Caveat;
use super::row::Row;
use crate::history::{FileChange, FileWork, Holds, SessionPlaces, Work, time_on_disk};
use crate::host::Host;
use crate::timeline::Timeline;

type Outcome = (PathBuf, Result<Option<Row>, Obstacle>);

impl Plan {
    pub fn undoing(work: &Work, timeline: &Timeline, host: &Host) -> Self {
        let (bounds, files) = (Bounds::new(None, timeline, host), work.by_file());
        let clears =
            |it: &&FileChange| it.moved_from.is_some() || it.change.before == Holds::Nothing;
        let cleared = files.iter().filter_map(|file| file.changes.iter().copied().find(clears));
        let cleared = cleared.map(|it| it.last_name.as_path()).collect();
        let undo = Undo { bounds, cleared };
        let outcomes: Vec<_> = files.par_iter().map(|file| undo.file(file)).collect();

        let lacking = files.iter().zip(&outcomes).filter(|(_, outcome)| outcome.is_none());
        let no_copy = lacking.map(|(file, _)| file.changes[0].last_name.clone()).collect();
        let mut outcomes: Vec<_> = outcomes.into_iter().flatten().flatten().collect();
        // Of two rows for one path, the one that writes there stands.
        let is_written = |(_, row): &Outcome| matches!(row, Ok(Some(Row { new: Some(_), .. })));
        outcomes.sort_by_cached_key(|outcome| (outcome.0.clone(), !is_written(outcome)));
        outcomes.dedup_by(|later, first| later.0 == first.0);
        let plan = Self::of_rows(Purpose::Restore, outcomes);
        let (out_of_reach, sessions) =
            (work.outside_effects(), SessionPlaces::new(timeline).into());
        let (steps, since) = (work.steps.len(), work.start().map(|it| time_on_disk(it, timeline)));
        Self { no_copy, steps, since, out_of_reach, sessions, ..plan }.keep_private(timeline, host)
    }
}

struct Undo<'a> {
    bounds: Bounds,
    /// The names that the plan frees.
    cleared: HashSet<&'a Path>,
}

impl Undo<'_> {
    /// Nothing, for a file that has no copy to go back to.
    fn file(&self, FileWork { changes, is_suspected }: &FileWork) -> Option<Vec<Outcome>> {
        let path = &changes.first()?.last_name;
        let row = match self.survey(path) {
            Ok(row) => row,
            Err(obstacle) => return Some(vec![(path.clone(), Err(obstacle))]),
        };
        let (reversal, in_file) = undone(changes, row.now.as_ref());
        if reversal.holds == Holds::Unknown {
            return None;
        }
        let all: Vec<_> = changes.iter().map(|it| &it.change).collect();
        let bits = permissions::before(&all, row.now.as_ref());
        let with_bits = |row, path| permissions::set(row, bits, path, &self.bounds);
        let former = changes.iter().find_map(|it| it.moved_from.as_ref()).filter(|it| *it != path);
        let outcomes = match former.filter(|_| reversal.holds != Holds::Nothing) {
            None => vec![(path.clone(), with_bits(row.reversed(reversal, &in_file), path))],
            Some(former) => match self.survey(former) {
                Err(obstacle) => vec![(former.clone(), Err(obstacle))],
                Ok(there) if there.now.is_some() && !self.cleared.contains(former.as_path()) => {
                    vec![(former.clone(), Err(Obstacle::NameTaken))]
                }
                Ok(there) => {
                    let moved = there.reversed(reversal, &in_file);
                    let moved_from = row.now.is_some().then(|| path.clone());
                    let moved = moved.map(|moved| Row { moved_from, ..moved });
                    let included = moved.as_ref().is_none_or(|it| it.included);
                    let left = row.now.is_some().then(|| Row { included, ..row });
                    vec![(former.clone(), with_bits(moved, former)), (path.clone(), Ok(left))]
                }
            },
        };
        let suspected = is_suspected.then_some(Caveat::StepIsSuspected);
        let doubt = |(path, row): Outcome| {
            (path, row.map(|row| Some(suspected.iter().cloned().fold(row?, Row::with))))
        };
        Some(outcomes.into_iter().map(doubt).collect())
    }

    fn survey(&self, path: &Path) -> Result<Row, Obstacle> {
        Row::survey(path.to_owned(), self.bounds.admit(path)?)
    }
}
