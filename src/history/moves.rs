//! Following files from name to name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use walkdir::WalkDir;

use super::limits::{not_before, shifted};
use super::state::Rename;
use super::suspects::Suspects;
use crate::disk;
use crate::host::Host;
use crate::timeline::{Action, CopyKind, Effect, Event, Fact, Fidelity, InFile, Timeline, Version};

/// The moves of one command are dated within this of its end.
const ONE_COMMAND: SignedDuration = SignedDuration::from_micros(1);
const MAX_FOLDER_ENTRIES: usize = 5_000;

/// The moves that bear on the file which last had some name.
#[derive(Clone, Default)]
pub struct Journey<'t> {
    /// Its earlier names, oldest first, each with when its facts begin.
    pub earlier: Vec<(Rename<'t>, Option<Timestamp>)>,
    /// When another file left this name. Older facts under the name are about that one.
    pub vacated: Option<Timestamp>,
    /// Other files that were moved onto it.
    pub arrivals: Vec<(Timestamp, &'t Version)>,
    /// When it was moved onto another file, and with what effect on itself.
    pub departures: Vec<(Timestamp, &'t Arc<Event>, Effect)>,
}

/// By last name, for the files that some move bears on.
pub type Journeys<'t> = BTreeMap<PathBuf, Journey<'t>>;

struct Follower<'t> {
    timeline: &'t Timeline,
    journeys: Journeys<'t>,
}

impl<'t> Journey<'t> {
    /// Each name that the file has had, with the stretch of time whose facts are its own.
    pub fn names<'j>(&'j self, last: &'j Path) -> impl Iterator<Item = Name<'j>> {
        let earlier = self.earlier.iter();
        let earlier =
            earlier.map(|(it, after)| Name { path: &it.from, after: *after, until: it.time });
        earlier.chain([Name { path: last, after: self.vacated, until: Timestamp::MAX }])
    }
}

pub struct Name<'j> {
    pub path: &'j Path,
    after: Option<Timestamp>,
    pub until: Timestamp,
}

impl Name<'_> {
    pub fn spans(&self, time: Timestamp) -> bool {
        self.after < Some(time) && time <= self.until
    }
}

pub fn journeys<'t>(timeline: &'t Timeline, suspects: &Suspects<'t>, host: &Host) -> Journeys<'t> {
    let traces = timeline.paths().flat_map(|path| timeline.traces_of(path));
    let moves = traces.filter_map(|trace| match &trace.fact {
        Fact::MovedTo(to) => Some((trace.time, &trace.path, to)),
        _ => None,
    });
    let mut moves: Vec<_> = moves.collect();
    moves.sort();
    let mut follower = Follower { timeline, journeys: Journeys::new() };
    for (time, from, to) in moves {
        let by_then = suspects.between(from, shifted(time, -ONE_COMMAND), time);
        let did = |effect| by_then.iter().rfind(|it| it.is_aimed && it.reach.effect == effect);
        let event = did(Effect::Moves).map(|suspect| suspect.event);
        let mut files = follower.known_under(from, time);
        // A file that the same command wrote was only a way to fill the other.
        if event.is_some() && did(Effect::Replaces).is_none() && host.reaches(to) {
            files.extend(still_there(to, time).map(|below| joined(from, &below)));
        }
        files.sort();
        files.dedup();
        if files.is_empty() {
            follower.send_back_if_overrun(to, time);
        }
        for file in files {
            let Ok(below) = file.strip_prefix(from) else { continue };
            follower.follow(joined(to, below), Rename { from: file, time, event });
        }
    }
    follower.journeys
}

impl<'t> Follower<'t> {
    fn follow(&mut self, to: PathBuf, rename: Rename<'t>) {
        let (from, time) = (&rename.from, rename.time);
        let has_arrived = disk::may_exist(&to) || self.timeline.versions_of(&to).next().is_some();
        let is_unmoved = |now| not_before(time, disk::modified(&now));
        if *from == to || (!has_arrived && from.symlink_metadata().is_ok_and(is_unmoved)) {
            return;
        }
        self.send_back_if_overrun(&to, time);
        match rename.event {
            Some(event) if self.has_own_past(&to, time) => {
                let last =
                    self.copies(from, time).filter(|(_, it)| it.fidelity != Fidelity::Partial);
                let Some((_, version)) = last.max_by_key(|(seen, it)| (*seen, it.id)) else {
                    return;
                };
                self.journey(from).departures.push((time, event, Effect::Moves));
                // A patch changes the file on the way, so its old text never arrives.
                if event.action != Action::Edited {
                    self.journey(&to).arrivals.push((time, version));
                }
            }
            _ => {
                let left = Journey { vacated: Some(time), ..Journey::default() };
                let mut journey = std::mem::replace(self.journey(from), left);
                journey.earlier.push((rename, journey.vacated));
                journey.vacated = self.journey(&to).vacated;
                *self.journey(&to) = journey;
            }
        }
    }

    /// A file that the next move buried before anything saw it there belongs where it came from.
    fn send_back_if_overrun(&mut self, path: &Path, time: Timestamp) {
        let Some((rename, after)) = self.journeys.get(path).and_then(|it| it.earlier.last()) else {
            return;
        };
        let (Rename { from, time: moved, event }, after) = (rename.clone(), *after);
        let is_seen_there = self.copies(path, time).any(|(seen, _)| seen > moved);
        let is_free = self.journeys.get(&from).is_some_and(|it| it.earlier.is_empty());
        let Some(event) = event.filter(|_| is_free && !is_seen_there) else { return };
        let mut journey = std::mem::take(self.journey(path));
        self.journey(path).vacated = std::mem::replace(&mut journey.vacated, after);
        journey.earlier.pop();
        journey.departures.push((moved, event, Effect::Removes));
        *self.journey(&from) = journey;
    }

    fn journey(&mut self, path: &Path) -> &mut Journey<'t> {
        self.journeys.entry(path.to_owned()).or_default()
    }

    /// The files at or below a place that are known to have been there by this time.
    fn known_under(&self, place: &Path, time: Timestamp) -> Vec<PathBuf> {
        let moved = self.journeys.range(place.to_owned()..);
        let moved = moved.take_while(|(path, _)| path.starts_with(place));
        let moved = moved.filter(|(_, it)| !it.earlier.is_empty()).map(|(path, _)| path.as_path());
        let existed = |path: &&Path| {
            let vacated = self.journeys.get(*path).and_then(|journey| journey.vacated);
            let traces = self.timeline.traces_of(path).filter(|it| vacated < Some(it.time));
            self.copies(path, time).next().is_some()
                || traces.into_iter().any(|it| it.time <= time && it.fact.shows_a_file())
        };
        self.timeline.paths_under(place).filter(existed).chain(moved).map(Path::to_owned).collect()
    }

    /// Git dates what it tracks by the last write, which for a moved file lies before the move.
    fn has_own_past(&self, path: &Path, time: Timestamp) -> bool {
        let journey = self.journeys.get(path);
        let vacated = journey.and_then(|journey| journey.vacated);
        let mut sightings = self.timeline.versions_of(path).flat_map(Version::sightings);
        journey.is_some_and(|journey| !journey.earlier.is_empty())
            || sightings.any(|it| {
                !matches!(it.kind, CopyKind::Head | CopyKind::Staged)
                    && it.in_file != InFile::Never
                    && vacated < Some(it.time)
                    && (it.time < time || it.kind == CopyKind::BeforeChange && it.time == time)
                    && !(it.kind == CopyKind::Committed && not_before(it.time, time))
            })
    }

    /// The copies of the file that has this name, up to a time.
    fn copies(
        &self,
        path: &Path,
        until: Timestamp,
    ) -> impl Iterator<Item = (Timestamp, &'t Version)> {
        let unmoved = Journey::default();
        let mut copies = Vec::new();
        for name in self.journeys.get(path).unwrap_or(&unmoved).names(path) {
            for version in self.timeline.versions_of(name.path) {
                let in_file = version.sightings().filter(|it| it.in_file != InFile::Never);
                let times = in_file.map(|it| it.time).filter(|&it| name.spans(it) && it <= until);
                copies.extend(times.map(|time| (time, version)));
            }
        }
        copies.into_iter()
    }
}

/// The files at or below a place that have not been written since this time, from that place.
fn still_there(place: &Path, time: Timestamp) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(place).max_open(16).same_file_system(true).into_iter();
    entries.take(MAX_FOLDER_ENTRIES).flatten().filter_map(move |entry| {
        let now = entry.path().symlink_metadata().ok()?;
        let below = entry.path().strip_prefix(place).ok()?;
        let is_the_place = below.as_os_str().is_empty();
        (now.is_file() && (is_the_place || disk::modified(&now) <= time)).then(|| below.to_owned())
    })
}

/// Unlike `join`, this adds no separator for an empty rest.
fn joined(place: &Path, below: &Path) -> PathBuf {
    place.components().chain(below.components()).collect()
}
