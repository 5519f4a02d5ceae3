//! The events, looked up by the files that they could reach and by when they could act.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use hashbrown::HashMap;
use jiff::{SignedDuration, Timestamp};

use super::limits::{CLOCK_TICK, REWIND_MENU, SLACK, shifted};
use crate::timeline::{Action, Among, Effect, Event, Reach, Target, Timeline};

/// Of a long run of like events, only this many at each end can matter to one change.
const AT_EACH_END: usize = 32;

pub struct Suspects<'t>(HashMap<&'t OsStr, Vec<Alike<'t>>>);

/// Events that have the same reach, such as each run of one command.
pub struct Alike<'t> {
    reach: &'t Reach,
    /// By when they had ended.
    events: Vec<&'t Arc<Event>>,
    /// For each event, the earliest that it or a later one began.
    earliest_starts: Vec<Timestamp>,
}

#[derive(Clone, Copy)]
pub struct Suspect<'t> {
    pub event: &'t Arc<Event>,
    pub reach: &'t Reach,
    /// Whether it is aimed at this very file and no other.
    pub is_aimed: bool,
    /// Whether it must have affected the file, if the file was there.
    pub is_certain: bool,
}

/// How well an event's time fits that of a write. Better is later.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    None,
    Near,
    Exact,
}

impl<'t> Suspects<'t> {
    pub fn new(timeline: &'t Timeline) -> Self {
        let mut alike: HashMap<_, Alike> = HashMap::new();
        for event in timeline.events.iter().rev() {
            for reach in &event.reach {
                let new = || Alike { reach, events: Vec::new(), earliest_starts: Vec::new() };
                let key = (reach.target.spelling(), reach.effect, reach.among);
                alike.entry(key).or_insert_with(new).events.push(event);
            }
        }
        let mut by_base: HashMap<_, Vec<_>> = HashMap::new();
        for mut alike in alike.into_values() {
            alike.events.sort_by_key(|event| span(event).1);
            let starts = alike.events.iter().rev().scan(Timestamp::MAX, |earliest, event| {
                *earliest = span(event).0.min(*earliest);
                Some(*earliest)
            });
            alike.earliest_starts = starts.collect();
            alike.earliest_starts.reverse();
            by_base.entry(alike.reach.target.base().as_os_str()).or_default().push(alike);
        }
        for all in by_base.values_mut() {
            all.sort_by_key(|it| {
                (it.reach.effect, it.reach.target.spelling(), it.reach.among as u8)
            });
        }
        Self(by_base)
    }

    /// The events that could reach a file at some time in this stretch.
    pub fn between(&self, path: &Path, start: Timestamp, end: Timestamp) -> Vec<Suspect<'t>> {
        let near = path.ancestors().filter_map(|place| self.0.get(place.as_os_str())).flatten();
        let mut suspects = Vec::new();
        for Alike { reach, events, earliest_starts } in near {
            let first = events.partition_point(|event| span(event).1 < start);
            let last = earliest_starts.partition_point(|&time| time <= end);
            if first >= last || !reach.target.covers(path) {
                continue;
            }
            let is_aimed = matches!(&reach.target, Target::Path(target) if target == path);
            let is_named = is_aimed || matches!(reach.target, Target::Glob(_));
            let is_certain =
                reach.among == Among::All && (is_named || reach.effect == Effect::Removes);
            let middle = first + AT_EACH_END..last.saturating_sub(AT_EACH_END);
            let places = (first..middle.start.min(last)).chain(middle.end.max(middle.start)..last);
            let in_time = places.map(|place| events[place]).filter(|event| span(event).0 <= end);
            suspects.extend(in_time.map(|event| Suspect { event, reach, is_aimed, is_certain }));
        }
        suspects.sort_by_key(|suspect| suspect.event.time);
        suspects
    }
}

/// From when to when an event can have acted.
pub fn span(event: &Event) -> (Timestamp, Timestamp) {
    match event.action {
        // An editor may notice long after.
        Action::SawDeletion => (Timestamp::MIN, event.time),
        Action::Rewound => (event.time, shifted(event.time, REWIND_MENU)),
        Action::Git(..) => (event.time, shifted(event.time, SignedDuration::from_secs(1))),
        _ => (event.began, event.time),
    }
}

impl Suspect<'_> {
    pub fn fit(&self, written: Timestamp) -> Fit {
        let (start, end) = span(self.event);
        // A tool's event has only the time of its result.
        let lead = if start == end { SLACK } else { CLOCK_TICK };
        let is_within = |lead: SignedDuration, lag| {
            shifted(start, -lead) <= written && written <= shifted(end, lag)
        };
        match () {
            () if is_within(lead, CLOCK_TICK) => Fit::Exact,
            () if is_within(SLACK, SLACK) => Fit::Near,
            () => Fit::None,
        }
    }

    /// Whether the command has the file's name in it, other than as the script that it runs.
    pub fn names(&self, path: &Path) -> bool {
        let Some((command, name)) = self.event.command().zip(path.file_name()) else {
            return false;
        };
        let Some(name) = name.to_str().filter(|name| command.contains(name)) else { return false };
        let is_it = |word: &&str| word.rsplit(['/', '\\']).next() == Some(name);
        let words = command.split(|c: char| c.is_whitespace() || "'\"(),=".contains(c));
        let arguments = words.filter(|word| !word.is_empty() && !word.starts_with('-')).skip(2);
        arguments.into_iter().any(|word| is_it(&word))
    }
}
