//! Following files from name to name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use walkdir::WalkDir;

use super::evidence;
use super::limits::{CLOCK_TICK, shifted};
use super::state::{Bytes, Holds, Rename};
use super::suspects::Suspects;
use crate::disk;
use crate::host::Host;
use crate::timeline::{
    Action, CopyKind, Effect, Event, Fidelity, InFile, Moment, Move, Outcome, Says, Side, Timeline,
    Version,
};

/// The moves that bear on the file which last had some name.
#[derive(Clone, Default)]
pub struct Renames<'t> {
    /// Its earlier names, oldest first, each with when another file had left that name.
    pub earlier: Vec<(Rename<'t>, Option<Moment>)>,
    /// When another file left this name. Older facts under the name are about that one.
    pub vacated: Option<Moment>,
    /// When other files were moved onto it.
    pub arrivals: Vec<Collision<'t>>,
    /// When it was moved onto another, whose history goes on under that name.
    pub departures: Vec<Collision<'t>>,
}

/// A move onto a name that another file had, as one of the two files met it.
#[derive(Clone)]
pub struct Collision<'t> {
    pub at: Moment,
    pub event: &'t Arc<Event>,
    pub effect: Effect,
    /// What the moved file held, if that is known.
    pub holds: Holds,
    pub version: Option<&'t Version>,
}

/// One of a file's names, and when it had it.
pub struct Name<'r> {
    pub path: &'r Path,
    pub vacated: Option<Moment>,
    pub since: Option<Moment>,
    pub until: Moment,
}

impl Renames<'_> {
    /// Oldest first.
    pub fn names<'r>(&'r self, last: &'r Path) -> impl Iterator<Item = Name<'r>> {
        let earlier = self.earlier.iter().map(|(it, vacated)| (&*it.from, *vacated, it.at));
        let all = earlier.chain([(last, self.vacated, Moment::LAST)]);
        all.scan(None, |arrived, (path, vacated, until)| {
            Some(Name { path, vacated, since: arrived.replace(until).max(vacated), until })
        })
    }
}

impl Name<'_> {
    pub fn spans(&self, at: Moment) -> bool {
        self.since < Some(at) && at <= self.until
    }
}

/// By last name, for the files that some move bears on.
pub fn follow<'t>(
    timeline: &'t Timeline,
    suspects: &Suspects<'t>,
    host: &Host,
) -> BTreeMap<PathBuf, Renames<'t>> {
    let mut to_come: BTreeMap<&Path, Vec<&Move>> = BTreeMap::new();
    timeline.moves.iter().for_each(|it| to_come.entry(&it.from).or_default().push(it));
    let mut follower = Follower { timeline, suspects, host, to_come, files: BTreeMap::new() };
    for moved in &timeline.moves {
        let mut files = follower.known_under(&moved.from, moved.at);
        // What git or an editor tells of a move, it tells for each file.
        if moved.event.is_some() {
            files.extend(follower.known_from_afterwards(moved));
            if files.is_empty() {
                follower.send_back_if_overrun(&moved.to, moved.at);
            }
        }
        for from in files {
            let Some(to) = moved.landing_of(&from) else { continue };
            follower.follow(to, Rename { from, at: moved.at, event: moved.event.as_ref() });
        }
    }
    follower.files
}

struct Follower<'a, 't> {
    timeline: &'t Timeline,
    suspects: &'a Suspects<'t>,
    host: &'a Host,
    /// All the moves, by their source.
    to_come: BTreeMap<&'t Path, Vec<&'t Move>>,
    files: BTreeMap<PathBuf, Renames<'t>>,
}

impl<'t> Follower<'_, 't> {
    fn follow(&mut self, to: PathBuf, rename: Rename<'t>) {
        let (from, at) = (&rename.from, rename.at);
        if *from == to || self.has_failed(&rename, &to) {
            return;
        }
        self.send_back_if_overrun(&to, at);
        let Some(event) = rename.event.filter(|_| self.has_own_past(&to, at)) else {
            let left = Renames { vacated: Some(at), ..Renames::default() };
            let mut renames = std::mem::replace(self.file(from), left);
            renames.earlier.push((rename, renames.vacated));
            renames.vacated = self.file(&to).vacated;
            *self.file(&to) = renames;
            return;
        };
        let whole = self.copies(from, at).filter(|(_, it)| it.fidelity != Fidelity::Partial);
        let last = whole.max_by_key(|(seen, version)| (*seen, version.id));
        let last = last.filter(|&(seen, _)| !self.was_written(from, seen, at));
        // A patch changes the file on the way, so its old text never arrives.
        let is_whole = event.action != Action::Edited;
        let version = last.map(|(_, version)| version);
        let bytes = version.map(Bytes::of).or_else(|| {
            let is_still_there = is_whole && self.where_now(&to, at) == to;
            is_still_there.then(|| evidence::unwritten_since(&to, at.time, self.host))?
        });
        let holds = bytes.map_or(Holds::Unknown, Holds::Bytes);
        let departure = Collision { at, event, effect: Effect::Moves, holds, version };
        let arrival = Collision { effect: Effect::Replaces, ..departure.clone() };
        self.file(from).departures.push(departure);
        self.file(&to).arrivals.extend(is_whole.then_some(arrival));
    }

    /// A log tells what was tried. The file may never have left.
    fn has_failed(&self, Rename { from, at, event }: &Rename, to: &Path) -> bool {
        let has_arrived = || {
            let now = self.where_now(to, *at);
            disk::may_exist(&now) || self.timeline.versions_of(to).next().is_some()
        };
        let began = event.map_or(at.time, |event| event.began);
        let has_stayed = from.symlink_metadata().is_ok_and(|it| disk::modified(&it) < began);
        let is_refilled =
            || self.timeline.moves.iter().any(|it| it.at > *at && from.starts_with(&it.to));
        match event.and_then(|event| event.outcome) {
            Some(Outcome::Failed) => !has_arrived() || (has_stayed && !is_refilled()),
            _ => has_stayed && !has_arrived() && !is_refilled(),
        }
    }

    /// A file that the next move buried before anything saw it there belongs where it came from.
    fn send_back_if_overrun(&mut self, path: &Path, at: Moment) {
        let Some((rename, vacated)) = self.files.get(path).and_then(|it| it.earlier.last()) else {
            return;
        };
        let (Rename { from, at: moved, event }, vacated) = (rename.clone(), *vacated);
        let is_seen_there = self.copies(path, at).any(|(seen, _)| seen > moved);
        let is_free = self.files.get(&from).is_some_and(|it| it.earlier.is_empty());
        let Some(event) = event.filter(|_| is_free && !is_seen_there) else { return };
        let mut renames = std::mem::take(self.file(path));
        self.file(path).vacated = std::mem::replace(&mut renames.vacated, vacated);
        renames.earlier.pop();
        let (effect, holds) = (Effect::Removes, Holds::Unknown);
        renames.departures.push(Collision { at: moved, event, effect, holds, version: None });
        *self.file(&from) = renames;
    }

    fn file(&mut self, path: &Path) -> &mut Renames<'t> {
        self.files.entry(path.to_owned()).or_default()
    }

    /// The files at or below a place that are known to have been there by then.
    fn known_under(&self, place: &Path, at: Moment) -> BTreeSet<PathBuf> {
        let moved = self.files.range(place.to_owned()..);
        let moved = moved.take_while(|(path, _)| path.starts_with(place));
        let moved = moved.filter(|(_, it)| !it.earlier.is_empty()).map(|(path, _)| path.as_path());
        let is_file = |path: &Path| self.timeline.paths_under(path).nth(1).is_none();
        let existed = |path: &&Path| {
            let seen = self.copies(path, at).map(|(seen, _)| seen).max();
            let seen = seen.max(self.last_named(path, at).filter(|_| is_file(path)));
            seen.is_some_and(|seen| !self.was_removed(path, seen, at))
        };
        self.timeline.paths_under(place).filter(existed).chain(moved).map(Path::to_owned).collect()
    }

    /// The files that a move must have taken, as they turn up where it led.
    fn known_from_afterwards(&self, moved: &Move) -> Vec<PathBuf> {
        let Move { at, from, to, .. } = moved;
        let now = self.where_now(to, *at);
        let on_disk = self.host.reaches(&now).then(|| there_since(&now, at.time));
        let mut below: BTreeSet<_> = on_disk.into_iter().flatten().collect();
        let logged = self.timeline.paths_under(to).filter(|path| self.was_found(path, *at));
        below.extend(logged.filter_map(|path| Some(path.strip_prefix(to).ok()?.to_owned())));
        // With the same name before the move, it is a file of the folder that this one joined.
        let is_new = |below: &PathBuf| {
            below.as_os_str().is_empty() || !self.has_own_past(&to.join(below), *at)
        };
        let source = |below: PathBuf| disk::rebase(&below, Path::new(""), from);
        let files = below.into_iter().filter(is_new).filter_map(source);
        // A file that the same command wrote was only a way to fill the other.
        let start = at.on(Side::Before);
        files.filter(|it: &PathBuf| it != from || !self.was_made(from, start, *at)).collect()
    }

    /// Where the moves after a moment have taken a place.
    fn where_now(&self, place: &Path, mut at: Moment) -> PathBuf {
        let mut place = place.to_owned();
        loop {
            let moves = place.ancestors().filter_map(|it| self.to_come.get(it)).flatten();
            let next = moves.filter(|it| it.at > at).min_by_key(|it| it.at);
            match next.and_then(|it| Some((it.landing_of(&place)?, it.at))) {
                Some(landed) => (place, at) = landed,
                None => return place,
            }
        }
    }

    /// Whether the first that is known of a path after a moment is a file which was there already.
    fn was_found(&self, path: &Path, after: Moment) -> bool {
        let timeline = self.timeline;
        let sightings = timeline.versions_of(path).flat_map(Version::sightings);
        let sightings = sightings
            .map(|it| (timeline.moment_of_sighting(it).0, it.kind == CopyKind::BeforeChange));
        let facts = timeline.facts_of(path).filter(|it| it.says != Says::Listed);
        let facts = facts.map(|it| (timeline.moment_of_fact(it).0, it.says.shows_a_file()));
        let first = sightings.chain(facts).filter(|(at, _)| *at > after).min();
        first.is_some_and(|(at, was_there)| was_there && !self.was_made(path, after, at))
    }

    fn has_own_past(&self, path: &Path, at: Moment) -> bool {
        let renames = self.files.get(path);
        let vacated = renames.and_then(|it| it.vacated);
        let mut sightings = self.timeline.versions_of(path).flat_map(Version::sightings);
        renames.is_some_and(|it| !it.earlier.is_empty())
            || self.last_named(path, at).is_some()
            || sightings.any(|it| {
                let (seen, _) = self.timeline.moment_of_sighting(it);
                it.had_its_name_before(at.time) && vacated < Some(seen) && seen < at
            })
    }

    /// When something without a copy last showed a file at this path, up to a moment.
    fn last_named(&self, path: &Path, until: Moment) -> Option<Moment> {
        let vacated = self.files.get(path).and_then(|it| it.vacated);
        let facts = self.timeline.facts_of(path).filter(|it| it.says.shows_a_file());
        let seen = facts.map(|it| self.timeline.moment_of_fact(it).0);
        seen.filter(|&seen| vacated < Some(seen) && seen <= until).max()
    }

    /// The copies of the file that has this name, up to a moment.
    fn copies(&self, path: &Path, until: Moment) -> impl Iterator<Item = (Moment, &'t Version)> {
        let (unmoved, mut copies) = (Renames::default(), Vec::new());
        for name in self.files.get(path).unwrap_or(&unmoved).names(path) {
            for version in self.timeline.versions_of(name.path) {
                let in_file = version.sightings().filter(|it| it.in_file != InFile::Never);
                let seen = in_file.map(|it| self.timeline.moment_of_sighting(it).0);
                let seen = seen.filter(|&it| name.spans(it) && it <= until);
                copies.extend(seen.map(|seen| (seen, version)));
            }
        }
        copies.into_iter()
    }

    fn was_written(&self, path: &Path, after: Moment, before: Moment) -> bool {
        self.sure_effects(path, after, before).any(Effect::may_write)
    }

    fn was_made(&self, path: &Path, after: Moment, before: Moment) -> bool {
        self.sure_effects(path, after, before).any(|it| it == Effect::Replaces)
    }

    fn was_removed(&self, path: &Path, after: Moment, before: Moment) -> bool {
        self.sure_effects(path, after, before).last() == Some(Effect::Removes)
    }

    /// What must have happened to a file between two moments, in order.
    fn sure_effects(
        &self,
        path: &Path,
        after: Moment,
        before: Moment,
    ) -> impl Iterator<Item = Effect> {
        let suspects = self.suspects.between(path, after.time, before.time).into_iter();
        let sure = suspects.filter(move |it| it.is_certain && after < it.at && it.at < before);
        sure.map(|it| it.reach.effect)
    }
}

/// The files and links at or below a place that were there by this time, from that place.
fn there_since(place: &Path, time: Timestamp) -> impl Iterator<Item = PathBuf> {
    let is_folder = place.symlink_metadata().is_ok_and(|it| it.is_dir());
    let itself = (!is_folder && place.symlink_metadata().is_ok()).then(PathBuf::new);
    let walk = is_folder.then(|| WalkDir::new(place).max_open(16).same_file_system(true));
    let inside = walk.into_iter().flatten().flatten().filter_map(move |entry| {
        let now = entry.path().symlink_metadata().ok()?;
        let made = disk::created(&now).unwrap_or(Timestamp::MAX).min(disk::modified(&now));
        let was_there = (now.is_file() || now.is_symlink()) && made <= shifted(time, CLOCK_TICK);
        was_there.then_some(entry.path().strip_prefix(place).ok()?.to_owned())
    });
    itself.into_iter().chain(inside)
}
