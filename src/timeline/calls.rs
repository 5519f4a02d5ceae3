//! Each call once, though a log, its forks and the guard all tell of it.

use std::mem::discriminant;
use std::sync::Arc;

use hashbrown::{HashSet, HashTable};
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;

use super::{Action, CallId, Effect, Event, Reach, Target};

/// How long a logged tool call may wait for its turn, and so for its hook.
const HOOK_DELAY: SignedDuration = SignedDuration::from_mins(15);
/// How soon after its hook a call begins, if nobody is asked.
const HOOK_TO_CALL: SignedDuration = SignedDuration::from_secs(2);

/// The places of the events that each id stands for. Some agents count their calls anew in each log.
#[derive(Default)]
pub(super) struct Calls(HashTable<(CallId, usize)>);

impl Calls {
    fn of(events: &[Arc<Event>]) -> Self {
        let ids: Vec<_> = events.par_iter().map(|event| event.call).collect();
        let mut calls = Self(HashTable::with_capacity(ids.len()));
        for (place, id) in ids.into_iter().enumerate() {
            id.into_iter().for_each(|id| calls.add(id, place));
        }
        calls
    }

    fn add(&mut self, id: CallId, place: usize) {
        self.0.insert_unique(id.number(), (id, place), |(id, _)| id.number());
    }

    fn places(&self, id: CallId) -> impl Iterator<Item = usize> {
        self.0.iter_hash(id.number()).filter(move |it| it.0 == id).map(|it| it.1)
    }

    /// The place of the call with this id that was going on nearest to a time.
    pub fn find(&self, id: CallId, time: Timestamp, events: &[Arc<Event>]) -> Option<usize> {
        let distance =
            |event: &Event| event.began.duration_since(time).max(time.duration_since(event.time));
        self.places(id)
            .min_by_key(|&it| (distance(&events[it]), it))
            .filter(|&it| distance(&events[it]) < HOOK_DELAY)
    }
}

/// All the events, each once and the newest first. `echoes` are the guard's records of calls.
pub(super) fn joined(events: Vec<Arc<Event>>, echoes: Vec<Arc<Event>>) -> (Vec<Arc<Event>>, Calls) {
    let (mut events, mut other_ids) = (sorted(events), Vec::new());
    if !echoes.is_empty() {
        other_ids = add_echoes(&mut events, sorted(echoes));
        events = sorted(events);
    }
    events.reverse();
    let mut calls = Calls::of(&events);
    for (hooks, logs) in other_ids {
        Vec::from_iter(calls.places(logs)).into_iter().for_each(|place| calls.add(hooks, place));
    }
    (events, calls)
}

/// Returns the ids that hooks were told, each with the one that the log has for the same call.
fn add_echoes(events: &mut Vec<Arc<Event>>, mut echoes: Vec<Arc<Event>>) -> Vec<(CallId, CallId)> {
    let calls = Calls::of(events);
    echoes.retain(|echo| {
        let same = echo.call.and_then(|id| calls.find(id, echo.time, events));
        same.map(|place| absorb(&mut events[place], echo)).is_none()
    });
    // Some agents tell their hooks no id, and early vaults kept none.
    let (times, mut other_ids): (Vec<_>, _) =
        (events.iter().map(|it| it.time).collect(), Vec::new());
    for echo in echoes {
        let first = times.partition_point(|&time| echo.time.duration_since(time) >= HOOK_DELAY);
        let end = times.partition_point(|&time| time.duration_since(echo.time) < HOOK_DELAY);
        let same = events[first..end].iter_mut().filter(|it| is_alike(it, &echo));
        let Some(event) = same.min_by_key(|it| it.time.duration_since(echo.time).abs()) else {
            events.push(echo);
            continue;
        };
        absorb(event, &echo);
        let event = Arc::make_mut(event);
        match echo.call {
            Some(id) => other_ids.push((id, *event.call.get_or_insert(id))),
            // Its copies name no call, so only their time shows that they precede it.
            None => event.time = event.time.max(echo.time),
        }
    }
    other_ids
}

/// Each once, oldest first, and then by what does not depend on which store was read first.
fn sorted(events: Vec<Arc<Event>>) -> Vec<Arc<Event>> {
    fn rest(it: &Event) -> impl Ord {
        let target = it.targets().next().map(Target::base);
        (it.moment(), it.began, &it.actor, &it.action, target, &it.session)
    }
    // With the times at hand, few comparisons have to wait for memory.
    let mut timed: Vec<_> = events.into_iter().map(|it| (it.time, it)).collect();
    timed.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| rest(&a.1).cmp(&rest(&b.1))));
    let mut distinct = Vec::with_capacity(timed.len());
    for together in timed.chunk_by(|a, b| a.0 == b.0) {
        let (start, mut met) = (distinct.len(), HashSet::new());
        for (_, event) in together {
            let is_repeat = together.len() > 1
                && (distinct[start..].last() == Some(event)
                    || event.call.is_some_and(|id| !met.insert((id, event.began))));
            distinct.extend((!is_repeat).then(|| event.clone()));
        }
    }
    distinct
}

/// Adds what the guard knows of a call: it saw the disk and the variables.
fn absorb(event: &mut Arc<Event>, echo: &Event) {
    let event = Arc::make_mut(event);
    if hides_an_overwrite(event, echo) {
        event.action = echo.action.clone();
    }
    event.watch = event.watch.take().or_else(|| echo.watch.clone());
    let known = || event.reach.iter().filter(|old| old.effect != Effect::Unknown);
    let is_new = |new: &&Reach| {
        let sources = known().filter_map(|it| Some(&it.transfer.as_ref()?.from));
        !known().map(|it| &it.target).chain(sources).any(|old| old.covers(new.target.base()))
    };
    let new: Vec<_> = echo.reach.iter().filter(is_new).cloned().collect();
    event.reach.extend(new);
}

fn is_alike(event: &Event, echo: &Event) -> bool {
    let is_reached = |target| event.targets().any(|own| own == target);
    let is_same_kind = discriminant(&event.action) == discriminant(&echo.action)
        || (hides_an_overwrite(event, echo)
            && event.began.duration_since(echo.time) < HOOK_TO_CALL);
    (event.session == echo.session && is_same_kind && event.command() == echo.command())
        && (event.watch.is_none() || echo.watch.is_none())
        && (event.command().is_some() || echo.targets().all(is_reached))
}

/// Whether the log calls it a new file where the guard had just found an old one, as Codex's does.
fn hides_an_overwrite(event: &Event, echo: &Event) -> bool {
    matches!((&event.action, &echo.action), (Action::Created, Action::Overwrote(_)))
        && echo.began <= event.time
}
