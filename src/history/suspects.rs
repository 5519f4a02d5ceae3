//! The events, looked up by the files that they could reach and by when they could act.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use hashbrown::HashMap;
use jiff::{SignedDuration, Timestamp};
use memchr::memmem;
use parking_lot::RwLock;

use super::limits::{CLOCK_TICK, REWIND_MENU, SLACK, shifted};
use crate::shell::Dialect;
use crate::timeline::{Action, Among, Effect, Event, Moment, Reach, Target, Timeline};

/// Of a long run of like events, only this many at each end can matter to one change.
const AT_EACH_END: usize = 32;

pub struct Suspects<'t> {
    by_base: HashMap<&'t OsStr, Vec<Alike<'t>>>,
    /// The answers of [`Self::is_script`] so far.
    scripts: RwLock<HashMap<(&'t str, Dialect), bool>>,
}

/// Events that have the same reach, such as each run of one command.
pub struct Alike<'t> {
    reach: &'t Reach,
    /// By when they had ended.
    events: Vec<Timed<'t>>,
}

/// An event with its [`span`] at hand, which spares a trip to memory for each that is looked at.
struct Timed<'t> {
    event: &'t Arc<Event>,
    at: Moment,
    is_watched: bool,
    start: Timestamp,
    end: Timestamp,
    /// The earliest that it or a later one began.
    earliest_start: Timestamp,
}

#[derive(Clone, Copy)]
pub struct Suspect<'t> {
    pub event: &'t Arc<Event>,
    pub reach: &'t Reach,
    pub at: Moment,
    /// From when to when it can have acted.
    pub span: (Timestamp, Timestamp),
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
            let (start, end) = span(event);
            for reach in &event.reach {
                let key = (reach.target.spelling(), reach.effect, reach.among);
                let alike = alike.entry(key).or_insert_with(|| Alike { reach, events: Vec::new() });
                alike.events.push(Timed {
                    event,
                    at: event.moment().in_part(reach.part),
                    is_watched: event.watch.is_some(),
                    start,
                    end,
                    earliest_start: start,
                });
            }
        }
        let mut by_base: HashMap<_, Vec<_>> = HashMap::new();
        for mut alike in alike.into_values() {
            alike.events.sort_by_key(|it| it.end);
            let mut earliest = Timestamp::MAX;
            for timed in alike.events.iter_mut().rev() {
                earliest = earliest.min(timed.start);
                timed.earliest_start = earliest;
            }
            by_base.entry(alike.reach.target.base().as_os_str()).or_default().push(alike);
        }
        for all in by_base.values_mut() {
            all.sort_by_key(|it| {
                (it.reach.effect, it.reach.target.spelling(), it.reach.among as u8)
            });
        }
        Self { by_base, scripts: RwLock::default() }
    }

    /// What any event could reach, each once.
    pub fn reaches(&self) -> impl Iterator<Item = &'t Reach> {
        self.by_base.values().flatten().map(|alike| alike.reach)
    }

    /// As opposed to a build or a test, which by custom leaves people's files alone.
    pub fn is_script(&self, event: &'t Event) -> bool {
        let Some(command) = event.command() else { return false };
        let known = self.scripts.read().get(&(command, event.dialect)).copied();
        known.unwrap_or_else(|| {
            let is_script = event.script().is_some_and(|it| !it.harms().is_empty());
            self.scripts.write().insert((command, event.dialect), is_script);
            is_script
        })
    }

    /// The events that could reach a file at some time in this stretch.
    pub fn between(&self, path: &Path, start: Timestamp, end: Timestamp) -> Vec<Suspect<'t>> {
        let near =
            path.ancestors().filter_map(|place| self.by_base.get(place.as_os_str())).flatten();
        let mut suspects = Vec::new();
        for Alike { reach, events } in near {
            let first = events.partition_point(|it| it.end < start);
            let last = events.partition_point(|it| it.earliest_start <= end);
            if first >= last || !reach.target.covers(path) {
                continue;
            }
            let is_aimed = matches!(&reach.target, Target::Path(target) if target == path);
            let is_named = is_aimed || matches!(reach.target, Target::Glob(_));
            let is_certain =
                reach.among == Among::All && (is_named || reach.effect == Effect::Removes);
            let middle = first + AT_EACH_END..last.saturating_sub(AT_EACH_END);
            let places = (first..middle.start.min(last)).chain(middle.end.max(middle.start)..last);
            let in_time = places.map(|place| &events[place]).filter(|it| it.start <= end);
            for &Timed { event, at, is_watched, start, end, .. } in in_time {
                // The guard does not look at what programs can make again, which may yet be removed.
                let was_watched = is_watched && event.was_watched_at(path);
                if !was_watched || reach.effect == Effect::Removes {
                    let (span, is_certain) = ((start, end), is_certain && !was_watched);
                    suspects.push(Suspect { event, reach, at, span, is_aimed, is_certain });
                }
            }
        }
        suspects.sort_by_key(|suspect| suspect.at);
        suspects
    }
}

/// From when to when an event can have acted.
fn span(event: &Event) -> (Timestamp, Timestamp) {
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
        let (start, end) = self.span;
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
    pub fn names(&self, name: &str) -> bool {
        // The name can only be in the third word or a later one.
        let is_long = |it: &&str| it.len() >= name.len() + "a b ".len();
        let has_it = |it: &&str| memmem::find(it.as_bytes(), name.as_bytes()).is_some();
        let Some(command) = self.event.command().filter(is_long).filter(has_it) else {
            return false;
        };
        let is_it = |word: &&str| word.rsplit(['/', '\\']).next() == Some(name);
        let words = command.split(|c: char| c.is_whitespace() || "'\"(),=".contains(c));
        let arguments = words.filter(|word| !word.is_empty() && !word.starts_with('-')).skip(2);
        arguments.into_iter().any(|word| is_it(&word))
    }
}
