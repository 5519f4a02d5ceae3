//! Where moved and copied files landed.
//!
//! `mv a b` does not say whether `b` was a folder, nor `mv *.md b` which files there were. That is
//! settled here, once, by what all the stores and the disk know.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashSet;
use jiff::Timestamp;
use rayon::prelude::*;

use super::{Among, Effect, Event, Moment, Reach, SLACK, Says, Side, Target, Timeline, Version};
use crate::disk;
use crate::shell::Placement;

/// How many events before a move a `mkdir` of its destination is looked for.
const RECENT_EVENTS: usize = 100;

/// What a reach brings to its target, as the command spelled it.
#[derive(Clone, Debug, PartialEq)]
pub struct Transfer {
    pub from: Target,
    pub placement: Placement,
    /// Whether the destination was spelled as a folder, which only a folder can be renamed to.
    pub has_slash: bool,
    pub is_move: bool,
    /// Files at the destination are replaced. `mv -n` spares them.
    pub replaces: bool,
    /// Files at the destination that the source lacks are removed.
    pub mirrors: bool,
}

/// A file or a folder got another name.
#[derive(Clone, Debug)]
pub struct Move {
    pub at: Moment,
    pub from: PathBuf,
    pub to: PathBuf,
    pub event: Option<Arc<Event>>,
}

impl Transfer {
    pub fn to(self, destination: PathBuf) -> Reach {
        Reach { transfer: Some(Box::new(self)), ..Effect::Replaces.on(destination) }
    }
}

impl Reach {
    /// A tool gives a file this very name.
    pub fn moving(from: PathBuf, to: PathBuf) -> Self {
        let (from, placement) = (from.into(), Placement::Onto);
        Transfer {
            from,
            placement,
            has_slash: false,
            is_move: true,
            replaces: true,
            mirrors: false,
        }
        .to(to)
    }
}

impl Move {
    /// Where it took a path at or below its source.
    pub fn landing_of(&self, path: &Path) -> Option<PathBuf> {
        disk::rebase(path, &self.from, &self.to)
    }
}

impl Timeline {
    /// Replaces each transfer by its effects on the very paths, and lists the moves.
    pub(super) fn settle_transfers(&mut self) {
        let has_transfer = |event: &Event| event.reach.iter().any(|it| it.transfer.is_some());
        let places = (0..self.events.len()).into_par_iter();
        let places: Vec<_> = places.filter(|&place| has_transfer(&self.events[place])).collect();
        let events = self.events.iter().take_while(|_| !places.is_empty());
        let named: HashSet<_> =
            events.flat_map(|it| it.named_paths()).map(Path::as_os_str).collect();
        let mut named: Vec<_> = named.into_iter().map(Path::new).collect();
        named.sort_unstable();
        let settle = |&place: &usize| {
            let (event, earlier) = (&self.events[place], &self.events[place + 1..]);
            Settler { timeline: self, named: &named, event, earlier }.settled()
        };
        let settled: Vec<_> = places.iter().map(settle).collect();
        for (place, (event, moves)) in places.into_iter().zip(settled) {
            self.events[place] = event;
            self.moves.extend(moves);
        }
        self.moves.extend(self.seen_moves());
        self.moves.sort_by_key(|it| it.at);
    }

    /// The moves that git, an editor or the guard saw, and that no command or other store tells already.
    fn seen_moves(&self) -> Vec<Move> {
        let is_same = |told: &Move, seen: &Move| {
            let began = told.event.as_ref().map_or(told.at.time, |event| event.began);
            // A store may notice long afterwards, but no file leaves twice without coming back.
            let came_back = || {
                let mut sightings = self.versions_of(&seen.from).flat_map(Version::sightings);
                sightings.any(|it| (told.at..seen.at).contains(&self.moment_of_sighting(it).0))
            };
            let is_soon = seen.at.time.duration_since(told.at.time) <= SLACK;
            began.duration_since(seen.at.time) <= SLACK
                && told.landing_of(&seen.from).as_ref() == Some(&seen.to)
                && (is_soon || seen.event.is_none())
                && !came_back()
        };
        let seen = self.files.values().flat_map(|file| &file.facts).filter_map(|fact| {
            let Says::MovedTo(to) = &fact.says else { return None };
            let (at, event) = self.moment(fact.time, fact.order, fact.call, Side::After);
            let at = if event.is_some() { at.in_part(u32::MAX).of_move() } else { at };
            Some(Move { at, from: fact.path.clone(), to: to.clone(), event: event.cloned() })
        });
        let mut seen: Vec<_> = seen.collect();
        seen.sort_by_key(|it| (it.event.is_none(), it.at));
        let mut told: hashbrown::HashMap<&Path, Vec<&Move>> = hashbrown::HashMap::new();
        self.moves.iter().for_each(|it| told.entry(&it.from).or_default().push(it));
        let mut new = Vec::new();
        for it in &seen {
            let mut near = it.from.ancestors().filter_map(|from| told.get(from)).flatten();
            if !near.any(|told| is_same(told, it)) {
                told.entry(&it.from).or_default().push(it);
                new.push(it.clone());
            }
        }
        new
    }
}

struct Settler<'t> {
    timeline: &'t Timeline,
    /// The paths that any event names, in order.
    named: &'t [&'t Path],
    event: &'t Event,
    /// Newest first.
    earlier: &'t [Arc<Event>],
}

impl Settler<'_> {
    fn settled(&self) -> (Arc<Event>, Vec<Move>) {
        let (mut reach, mut moves) = (Vec::new(), Vec::new());
        for spelled in &self.event.reach {
            let Some(transfer) = &spelled.transfer else {
                reach.push(spelled.clone());
                continue;
            };
            let mut add = |effect: Effect, path: &PathBuf, among| {
                reach.push(Reach { part: spelled.part, among, ..effect.on(path.clone()) });
            };
            for (from, to) in self.landings(transfer, spelled.target.base()) {
                if transfer.is_move {
                    add(Effect::Moves, &from, spelled.among);
                }
                if transfer.mirrors {
                    add(Effect::Removes, &to, Among::Some);
                }
                if transfer.replaces {
                    add(Effect::Replaces, &to, spelled.among);
                }
                if transfer.is_move && (transfer.replaces || !self.was_there(&to)) {
                    moves.push((self.event.moment().in_part(spelled.part).of_move(), from, to));
                }
            }
        }
        let event = Arc::new(Event { reach, ..self.event.clone() });
        let moves = moves.into_iter();
        let moves = moves.map(|(at, from, to)| Move { at, from, to, event: Some(event.clone()) });
        let moves = moves.collect();
        (event, moves)
    }

    /// Each source, with where it went.
    fn landings(&self, transfer: &Transfer, to: &Path) -> Vec<(PathBuf, PathBuf)> {
        let sources = match &transfer.from {
            Target::Path(from) => vec![from.clone()],
            pattern => self.matches(pattern, to),
        };
        let are_many = sources.len() > 1;
        let landing = |from: PathBuf| {
            let is_inside = match transfer.placement {
                Placement::Inside => true,
                Placement::Onto => false,
                Placement::Either => are_many || self.went_inside(&from, to, transfer.has_slash),
            };
            let landed = if is_inside { to.join(from.file_name()?) } else { to.to_owned() };
            (landed != from).then_some((from, landed))
        };
        sources.into_iter().filter_map(landing).collect()
    }

    /// Whether `to` was a folder already. The first sign that applies decides.
    fn went_inside(&self, from: &Path, to: &Path, has_slash: bool) -> bool {
        let Some(name) = from.file_name() else { return false };
        let is_file = |path| self.timeline.versions_of(path).next().is_some();
        let is_folder_now = to.is_dir() || self.below(to).next().is_some();
        let holds_its_name = self.is_known(&from.join(name));
        let was_filled = || self.timeline.paths_under(to).any(|it| it != to && self.was_there(it));
        let is_untouched = || to.metadata().is_ok_and(|it| self.is_before(disk::modified(&it)));
        match () {
            () if is_file(to) && !is_folder_now => false,
            () if is_file(from) => has_slash || is_folder_now || self.was_made(to),
            () if self.is_known(&to.join(name)) && !holds_its_name => true,
            () if is_untouched() => false,
            () if was_filled() || self.was_made(to) => true,
            () if self.below(from).next().is_some() => false,
            () => from.extension().is_some() && (has_slash || is_folder_now),
        }
    }

    /// What a pattern matched: what is known to have been there, and what has arrived in `to`.
    fn matches(&self, pattern: &Target, to: &Path) -> Vec<PathBuf> {
        let folder = pattern.base();
        let known = self.timeline.paths_under(folder).filter(|it| self.was_there(it));
        let known = known.filter_map(|it| pattern.matched_part(it)).map(Path::to_owned);
        let is_new = |entry: &std::fs::DirEntry| {
            let changed = entry.metadata().ok().and_then(|it| disk::status_changed(&it));
            !changed.is_some_and(|it| self.is_before(it)) && !self.was_there(&entry.path())
        };
        let arrived = disk::entries(to).filter(is_new).map(|it| folder.join(it.file_name()));
        let mut all: Vec<_> = arrived.filter(|it| pattern.covers(it)).chain(known).collect();
        all.retain(|it| !to.starts_with(it));
        all.sort();
        all.dedup();
        all
    }

    /// Whether some store saw a file at this path before the event.
    fn was_there(&self, path: &Path) -> bool {
        let (timeline, start) = (self.timeline, self.event.moment());
        let sightings = timeline.versions_of(path).flat_map(Version::sightings);
        let mut sightings = sightings.filter(|it| it.had_its_name_before(start.time));
        let mut facts = timeline.facts_of(path).filter(|it| it.says.shows_a_file());
        sightings.any(|it| timeline.moment_of_sighting(it).0 < start)
            || facts.any(|it| timeline.moment_of_fact(it).0 < start)
    }

    fn was_made(&self, folder: &Path) -> bool {
        let is_it =
            |word: &str| Path::new(word.trim_matches(['"', '\''])).ends_with(disk::name(folder));
        let commands = self.earlier.iter().take(RECENT_EVENTS).filter_map(|it| it.command());
        let mut parts = commands.flat_map(|it| it.split(['&', ';', '\n']));
        parts.any(|it| it.trim_start().starts_with("mkdir ") && it.split_whitespace().any(is_it))
    }

    fn is_before(&self, time: Timestamp) -> bool {
        self.event.began.duration_since(time) > SLACK
    }

    fn is_known(&self, path: &Path) -> bool {
        disk::may_exist(path) || self.at_or_below(path).next().is_some()
    }

    fn below<'p>(&'p self, folder: &'p Path) -> impl Iterator<Item = &'p Path> {
        self.at_or_below(folder).filter(move |path| *path != folder)
    }

    fn at_or_below<'p>(&'p self, place: &'p Path) -> impl Iterator<Item = &'p Path> {
        let named = self.named[self.named.partition_point(|it| *it < place)..].iter().copied();
        self.timeline.paths_under(place).chain(named.take_while(move |it| it.starts_with(place)))
    }
}
