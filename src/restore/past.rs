//! What a file held at some moment, as far as sightings, traces, events and the disk tell.

use std::collections::HashMap;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use super::Caveat;
use crate::timeline::{
    Action, CopyKind, Event, Fact, Fidelity, GitMove, Sighting, Target, Timeline, Version,
};
use crate::{disk, shell};

/// Git counts in whole seconds, and file times lag behind the clock.
const SLACK: SignedDuration = SignedDuration::from_secs(1);

pub(super) enum Verdict<'t> {
    /// It did not exist then, or has not been written since.
    LeaveAlone,
    NoCopy,
    Held {
        version: &'t Version,
        seen: Timestamp,
        caveat: Option<Caveat>,
    },
}

pub(super) struct Past<'t> {
    timeline: &'t Timeline,
    at: Timestamp,
    /// The events that may have removed something, by the place that they aimed at.
    removals: HashMap<&'t Path, Vec<(&'t Target, &'t Event)>>,
    /// The work trees in which git has left commits behind since that moment.
    abandoned_since: Vec<&'t Target>,
}

/// One sighting of bytes in the file.
#[derive(Clone, Copy)]
struct Moment<'t> {
    version: &'t Version,
    time: Timestamp,
    kind: CopyKind,
}

impl<'t> Past<'t> {
    pub fn new(timeline: &'t Timeline, folder: &Path, at: Timestamp) -> Self {
        let mut removals: HashMap<_, Vec<_>> = HashMap::new();
        for event in &timeline.events {
            let removes = event.reach.iter().filter(|it| it.effect.may_remove());
            for target in removes.map(|it| &it.target) {
                if target.base().starts_with(folder) || folder.starts_with(target.base()) {
                    removals.entry(target.base()).or_default().push((target, &**event));
                }
            }
        }
        let abandons = |event: &Event| {
            event.time > at
                && matches!(
                    event.action,
                    Action::Git(GitMove::Reset | GitMove::Rebase | GitMove::Stash, _)
                )
        };
        let moves = timeline.events.iter().filter(|event| abandons(event));
        Self {
            timeline,
            at,
            removals,
            abandoned_since: moves.flat_map(|it| it.targets()).collect(),
        }
    }

    pub fn of(&self, path: &Path) -> Verdict<'t> {
        let moments = self.moments(path);
        let (before, after) = moments.split_at(moments.partition_point(|it| it.time <= self.at));
        let existed = self.traced(path, &Fact::Existed).filter(|&time| time <= self.at).max();
        let alive = before.last().map(|moment| moment.time).max(existed);
        if self.was_gone(path, alive) || self.is_unwritten_since(path, alive, after) {
            return Verdict::LeaveAlone;
        }
        // What is seen after the file was found missing is of another file with the same name.
        let reborn = self.traced(path, &Fact::Absent).find(|&time| time > self.at);
        if alive.is_none()
            && reborn.is_some_and(|it| after.first().is_none_or(|next| it <= next.time))
        {
            return Verdict::LeaveAlone;
        }
        let after = &after[..after.partition_point(|it| reborn.is_none_or(|time| it.time < time))];

        let is_whole = |moment: &&Moment| moment.version.fidelity != Fidelity::Partial;
        let (last, next) = (before.iter().rfind(is_whole), after.iter().find(is_whole));
        let (last, next) =
            if last.or(next).is_some() { (last, next) } else { (before.last(), after.first()) };
        let held = |moment: &Moment<'t>, caveat| Verdict::Held {
            version: moment.version,
            seen: moment.time,
            caveat,
        };
        let is_missing = path.symlink_metadata().is_err();
        match (last, next) {
            (Some(last), Some(next)) if self.is_likelier(next, last) => {
                held(next, Some(Caveat::CopyIsLater))
            }
            (Some(last), _) => held(last, None),
            (None, Some(next)) if alive.is_some() || next.is_parting() => {
                held(next, Some(Caveat::CopyIsLater))
            }
            (None, Some(next)) if is_missing => held(next, Some(Caveat::MayBeNewer)),
            (None, None) if is_missing && self.traced(path, &Fact::Existed).next().is_some() => {
                Verdict::NoCopy
            }
            (None, _) => Verdict::LeaveAlone,
        }
    }

    /// The sightings of what was in the folder itself, oldest first.
    fn moments(&self, path: &Path) -> Vec<Moment<'t>> {
        let was_in_folder = |sighting: &&Sighting| match sighting.kind {
            CopyKind::Committed => !sighting.on_other_branch,
            CopyKind::Abandoned => self.abandoned_since.iter().any(|target| target.covers(path)),
            CopyKind::Unsaved => false,
            _ => true,
        };
        let of_version = |version: &'t Version| {
            let sightings = version.sightings().filter(was_in_folder);
            sightings.map(move |it| Moment { version, time: it.time, kind: it.kind })
        };
        let mut moments: Vec<_> = self.timeline.versions_of(path).flat_map(of_version).collect();
        moments.sort_by_key(|moment| (moment.time, moment.kind));
        moments
    }

    /// Whether a copy taken as the file was about to change tells more than the one from before.
    fn is_likelier(&self, next: &Moment, last: &Moment) -> bool {
        let is_nearer = next.time.duration_since(self.at) < self.at.duration_since(last.time);
        next.is_parting() && next.version.id != last.version.id && (last.is_parting() || is_nearer)
    }

    /// Whether the file had been removed since it was last known to be `alive`.
    fn was_gone(&self, path: &Path, alive: Option<Timestamp>) -> bool {
        let is_between = |time: Timestamp| alive.is_some_and(|it| it <= time) && time <= self.at;
        let moved = path.ancestors().flat_map(|part| self.timeline.traces_of(part));
        let mut moved = moved.filter(|trace| matches!(trace.fact, Fact::MovedTo(_)));
        // A file is often found missing in the very instant in which it is then written.
        let mut absent = self.traced(path, &Fact::Absent).filter(|&time| Some(time) != alive);
        if moved.any(|trace| is_between(trace.time))
            || absent.any(is_between)
            || self.traced(path, &Fact::Retired).any(is_between)
        {
            return true;
        }

        let is_missing = path.symlink_metadata().is_err();
        let near = path.ancestors().filter_map(|place| self.removals.get(place)).flatten();
        let removals: Vec<_> = near.filter(|(target, _)| target.covers(path)).collect();
        let nothing_else_did_it = is_missing && removals.iter().all(|(_, it)| it.time <= self.at);
        let removed = removals.iter().any(|(target, event)| {
            is_between(event.time) && (nothing_else_did_it || !is_broad(target, event, path))
        });
        removed || (nothing_else_did_it && self.is_folder_unchanged(path))
    }

    /// Removing a file changes the time of the folder that held it.
    fn is_folder_unchanged(&self, path: &Path) -> bool {
        let folder = path.ancestors().skip(1).find_map(|folder| folder.metadata().ok());
        folder.is_some_and(|folder| self.at.duration_since(disk::modified(&folder)) > SLACK)
    }

    /// Whether the file on disk is itself the best witness of that moment.
    fn is_unwritten_since(&self, path: &Path, alive: Option<Timestamp>, after: &[Moment]) -> bool {
        path.symlink_metadata().is_ok_and(|now| {
            let written = disk::modified(&now);
            // Moving an old file into its place leaves an old time, which sightings give away.
            let differs = |it: &Moment| {
                it.version.fidelity == Fidelity::Exact && it.version.content.size() != now.len()
            };
            now.is_dir()
                || (written <= self.at
                    && alive.is_none_or(|alive| alive.duration_since(written) <= SLACK)
                    && !after.iter().any(differs))
        })
    }

    fn traced(&self, path: &Path, fact: &Fact) -> impl Iterator<Item = Timestamp> {
        self.timeline.traces_of(path).filter(move |trace| trace.fact == *fact).map(|it| it.time)
    }
}

impl Moment<'_> {
    /// Whether the bytes had been in the file for a while, and left it just then.
    fn is_parting(&self) -> bool {
        matches!(self.kind, CopyKind::BeforeChange | CopyKind::Stashed)
    }
}

/// Git's commands aim at a whole work tree, and spare most of it.
fn is_broad(target: &Target, event: &Event, path: &Path) -> bool {
    match &event.action {
        Action::Git(..) => true,
        Action::Ran(command) => target.base() != path && shell::mentions(command, &["git", "find"]),
        _ => false,
    }
}
