//! One file's past, in order.

use std::path::Path;

use jiff::Timestamp;

use super::cause::Causes;
use super::coincide;
use crate::disk;
use crate::timeline::{CopyKind, Fact, Sighting, StoreKind, Timeline, Version};

pub struct History<'t> {
    pub timeline: &'t Timeline,
    pub path: &'t Path,
    /// Oldest first.
    pub moments: Vec<Moment<'t>>,
}

/// One sighting of the file.
#[derive(Clone, Copy)]
pub struct Moment<'t> {
    pub version: &'t Version,
    pub time: Timestamp,
    pub kind: CopyKind,
    pub store: StoreKind,
}

impl<'t> History<'t> {
    pub fn of(timeline: &'t Timeline, path: &'t Path, causes: &Causes) -> Self {
        Self::from_versions(timeline, path, timeline.versions_of(path), causes)
    }

    pub fn from_versions(
        timeline: &'t Timeline,
        path: &'t Path,
        versions: impl Iterator<Item = &'t Version>,
        causes: &Causes,
    ) -> Self {
        let moments_of = |version: &'t Version| {
            version.seen.iter().map(move |seen| Moment {
                version,
                time: version.time_in_order(&seen.sighting),
                kind: seen.sighting.kind,
                store: timeline.store(seen.store).kind,
            })
        };
        let mut moments: Vec<_> = versions.flat_map(moments_of).collect();
        // A stash that was dropped later still took its bytes from the folder.
        for moment in moments.iter_mut().filter(|moment| moment.kind == CopyKind::Abandoned) {
            if causes.was_stashed(path, moment.time) {
                moment.kind = CopyKind::Stashed;
            }
        }
        moments.sort_by_key(|moment| (moment.time, moment.kind));
        Self { timeline, path, moments }
    }

    /// The latest time at which a trace states this fact.
    pub fn last_trace(&self, fact: &Fact) -> Option<Timestamp> {
        self.timeline
            .traces_of(self.path)
            .rev()
            .find(|trace| trace.fact == *fact)
            .map(|trace| trace.time)
    }

    /// Whether git expects the file to be there now.
    pub fn is_tracked(&self) -> bool {
        self.moments.iter().any(|moment| matches!(moment.kind, CopyKind::Head | CopyKind::Staged))
    }

    /// People do keep projects in `~/build`, so a folder directly in the home is never output.
    pub fn is_build_output(&self, home: &Path) -> bool {
        let folders = self.path.ancestors().skip(1).take_while(|folder| !home.starts_with(folder));
        let mut names =
            folders.filter(|folder| folder.parent() != Some(home)).filter_map(Path::file_name);
        names.any(disk::is_rebuildable) && !self.is_tracked()
    }
}

impl Version {
    /// Git dates what it tracks by the write itself, which an agent logs a little later, together
    /// with the bytes from before. Taken as they stand, the two would show the file flickering.
    pub(super) fn time_in_order(&self, sighting: &Sighting) -> Timestamp {
        let is_the_same_write = |logged: &&Sighting| {
            matches!(sighting.kind, CopyKind::Head | CopyKind::Staged)
                && logged.kind == CopyKind::OnDisk
                && logged.time > sighting.time
                && coincide(logged.time, sighting.time)
        };
        self.sightings().find(is_the_same_write).unwrap_or(sighting).time
    }

    pub(super) fn stands(&self, kind: CopyKind) -> bool {
        self.sightings().any(|sighting| sighting.kind == kind)
    }

    /// Whether a commit that git will keep holds these bytes.
    pub(super) fn is_committed(&self) -> bool {
        self.stands(CopyKind::Committed) || self.stands(CopyKind::Head)
    }
}
