//! A file that is gone: lost, or removed in the course of ordinary work?

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::cause::Causes;
use super::history::{History, Moment};
use super::renames::Renames;
use super::{Loss, LossState, not_before, scratch};
use crate::disk;
use crate::timeline::{CopyKind, Fact, Fidelity, Timeline, Version};

/// A folder's last change dates a disappearance only if the file was seen about as recently.
const RECENT: SignedDuration = SignedDuration::from_hours(24);
/// A file is followed through this many renames.
const MAX_MOVES: usize = 6;

pub fn loss(history: &History, causes: &Causes, renames: &Renames) -> Option<Loss> {
    let was_there =
        |moment: &&Moment| !matches!(moment.kind, CopyKind::Committed | CopyKind::Unsaved);
    let last = history.moments.iter().rfind(was_there);
    let last =
        last.or_else(|| history.moments.iter().rfind(|moment| moment.kind == CopyKind::Unsaved));
    let seen = last.map(|moment| moment.time).max(history.last_trace(&Fact::Existed))?;
    let retired = history.last_trace(&Fact::Retired).is_some_and(|time| not_before(time, seen));
    if (retired && !history.is_tracked())
        || was_moved(history.timeline, history.path, seen, MAX_MOVES)
    {
        return None;
    }

    let folder_changed = last_change_around(history.path).max(seen);
    let absent = history
        .timeline
        .traces_of(history.path)
        .find(|trace| trace.fact == Fact::Absent && trace.time > seen);
    let gone = absent.map_or(folder_changed, |trace| trace.time.min(folder_changed));
    let cause = causes.of_removal(history, seen, gone);
    if cause.as_ref().is_some_and(|removal| scratch::is_scratch(history, removal, causes)) {
        return None;
    }
    let copy = best_copy(history);
    if let (None, Some(copy)) = (&cause, copy) {
        let left_behind_in_git = copy.is_committed() && !history.is_tracked();
        if left_behind_in_git || renames.finds_twin(history.path, &copy.content, seen) {
            return None;
        }
    }

    let dated_by_folder = history.is_tracked() || gone.duration_since(seen) < RECENT;
    Some(Loss {
        path: Some(history.path.to_owned()),
        state: LossState::Missing,
        time: cause.as_ref().map_or(if dated_by_folder { gone } else { seen }, |cause| cause.time),
        cause,
        copy: copy.cloned(),
        lines_now: None,
    })
}

/// The latest copy that is whole and has something in it, as the very latest may be the damage.
fn best_copy<'t>(history: &History<'t>) -> Option<&'t Version> {
    let merit = |moment: &&Moment| {
        let Moment { version, kind, .. } = moment;
        let was_in_the_folder = !matches!(kind, CopyKind::Committed | CopyKind::Unsaved);
        (version.fidelity != Fidelity::Partial, version.content.size() > 0, was_in_the_folder)
    };
    history.moments.iter().max_by_key(merit).map(|moment| moment.version)
}

/// Whether a store saw the file, or a folder above it, move to a place that answers for it now.
fn was_moved(timeline: &Timeline, path: &Path, since: Timestamp, moves: usize) -> bool {
    path.ancestors().take_while(|_| moves > 0).any(|moved| {
        timeline.traces_of(moved).filter(|trace| not_before(trace.time, since)).any(|trace| {
            let (Fact::MovedTo(place), Ok(rest)) = (&trace.fact, path.strip_prefix(moved)) else {
                return false;
            };
            let now: PathBuf = place.components().chain(rest.components()).collect();
            now.symlink_metadata().is_ok()
                || timeline.versions_of(&now).next().is_some()
                || was_moved(timeline, &now, trace.time, moves - 1)
        })
    })
}

/// When the nearest folder that still exists last gained or lost an entry.
fn last_change_around(path: &Path) -> Timestamp {
    path.ancestors()
        .skip(1)
        .find_map(|folder| folder.metadata().ok())
        .map(|it| disk::modified(&it))
        .unwrap_or_default()
}
