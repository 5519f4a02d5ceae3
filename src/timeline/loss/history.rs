//! One file's past, in order.

use std::path::Path;

use jiff::Timestamp;

use super::cause::Causes;
use crate::disk;
use crate::timeline::{Fact, Standing, StoreKind, Timeline, Version};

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
    pub standing: Standing,
    pub store: StoreKind,
}

impl<'t> History<'t> {
    pub fn of(timeline: &'t Timeline, path: &'t Path, causes: &Causes) -> Self {
        let moments_of = |version: &'t Version| {
            version.seen.iter().map(move |seen| Moment {
                version,
                time: seen.sighting.time,
                standing: seen.sighting.standing,
                store: timeline.store(seen.store).kind,
            })
        };
        let mut moments: Vec<_> = timeline.versions_of(path).flat_map(moments_of).collect();
        // A stash that was dropped later still took its bytes from the folder.
        for moment in moments.iter_mut().filter(|moment| moment.standing == Standing::Abandoned) {
            if causes.was_stashed(path, moment.time) {
                moment.standing = Standing::Stashed;
            }
        }
        moments.sort_by_key(|moment| (moment.time, moment.standing));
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
        self.moments
            .iter()
            .any(|moment| matches!(moment.standing, Standing::Head | Standing::Staged))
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
    pub(super) fn stands(&self, standing: Standing) -> bool {
        self.sightings().any(|sighting| sighting.standing == standing)
    }

    /// Whether a commit that git will keep holds these bytes.
    pub(super) fn is_committed(&self) -> bool {
        self.stands(Standing::Committed) || self.stands(Standing::Head)
    }
}
