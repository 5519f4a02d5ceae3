//! Which event did it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use super::history::History;
use super::{coincide, not_before};
use crate::timeline::{Action, Effect, Event, GitMove, Reach, Target, Timeline};

/// The events, looked up by the place that they touched.
pub struct Causes<'t> {
    removals: Suspects<'t>,
    changes: Suspects<'t>,
}

type Suspects<'t> = HashMap<&'t Path, Vec<(&'t Target, &'t Arc<Event>)>>;

impl<'t> Causes<'t> {
    pub fn new(timeline: &'t Timeline) -> Self {
        let suspects = |does: fn(Effect) -> bool| {
            let mut suspects = Suspects::new();
            for event in &timeline.events {
                for Reach { target, .. } in event.reach.iter().filter(|it| does(it.effect)) {
                    suspects.entry(target.base()).or_default().push((target, event));
                }
            }
            suspects
        };
        Self {
            removals: suspects(|it| matches!(it, Effect::Removes | Effect::Discards)),
            changes: suspects(Effect::may_write),
        }
    }

    /// What removed a file that was last seen at `seen`, and was gone by `gone`.
    pub fn of_removal(
        &self,
        history: &History,
        seen: Timestamp,
        gone: Timestamp,
    ) -> Option<Arc<Event>> {
        let fits = |event: &Event| match event.action {
            // An editor may notice long after.
            Action::SawDeletion => not_before(event.time, seen),
            // Git leaves in place what it still expects.
            Action::Git(..) if history.is_tracked() => false,
            _ => lies_between(event, seen, gone),
        };
        let suspects = covering(&self.removals, history.path).filter(|(_, event)| fits(event));
        let likeliest = suspects.min_by_key(|&(depth, event)| {
            (event.session.is_none(), event.time < seen, Reverse(depth), event.time)
        });
        likeliest.map(|(_, event)| event.clone())
    }

    /// When each command began that wrote to this very file.
    pub fn shell_writes(&self, path: &Path) -> impl Iterator<Item = Timestamp> {
        let events = self.changes.get(path).into_iter().flatten().map(|(_, event)| event);
        events.filter(|event| matches!(event.action, Action::Ran(_))).map(|event| event.began)
    }

    pub fn was_stashed(&self, path: &Path, time: Timestamp) -> bool {
        covering(&self.changes, path).any(|(_, event)| {
            matches!(event.action, Action::Git(GitMove::Stash, _)) && coincide(event.time, time)
        })
    }

    /// What changed a file between its good state, last seen at `good`, and the next one.
    pub fn of_change(
        &self,
        path: &Path,
        good: Timestamp,
        damaged: Timestamp,
    ) -> Option<Arc<Event>> {
        let suspects = covering(&self.changes, path).map(|(_, event)| event);
        let suspects = suspects.filter(|event| lies_between(event, good, damaged));
        // Slack is for other programs' clocks: an agent's own records are in exact order.
        let suspects = suspects
            .filter(|event| !matches!(event.action, Action::Overwrote(_)) || event.time >= good);
        let likeliest = suspects.max_by_key(|event| {
            (event.session.is_some(), event.time >= good && event.began <= damaged, event.time)
        });
        likeliest.cloned()
    }
}

fn lies_between(event: &Event, start: Timestamp, end: Timestamp) -> bool {
    match event.action {
        // Git's events cover a whole work tree, so only their timing ties them to one file.
        Action::Git(..) => coincide(event.time, start) || coincide(event.time, end),
        _ => not_before(event.time, start) && not_before(end, event.began),
    }
}

/// The events that cover a path, each with how closely it aimed at it.
fn covering<'s, 't>(
    suspects: &'s Suspects<'t>,
    path: &'s Path,
) -> impl Iterator<Item = (usize, &'t Arc<Event>)> {
    let near = path.ancestors().filter_map(|place| suspects.get(place)).flatten();
    near.filter(|(target, _)| target.covers(path))
        .map(|&(target, event)| (target.base().as_os_str().len(), event))
}
