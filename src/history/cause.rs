//! Which of the events between two states led from one to the other.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::state::Cause;
use super::suspects::{Fit, Suspect, Suspects};
use crate::timeline::{Action, Effect};

/// What is known of a change whose cause is sought.
pub struct Case<'a, 't> {
    /// The last part of the file's path.
    pub name: &'a str,
    /// The events that could reach the file between the two states, oldest first.
    pub suspects: &'a [Suspect<'t>],
    /// When the file was written. For a removal, when its folder last changed.
    pub written: Option<Timestamp>,
    /// Whether the new state is one that git, or the file's own past, had to offer.
    pub is_older_state: bool,
}

impl<'t> Case<'_, 't> {
    pub fn of_write(&self) -> Option<Suspect<'t>> {
        let could = |suspect: &&Suspect| match (suspect.reach.effect, self.fit(suspect)) {
            (effect, fit) if !effect.may_write() || fit == Some(Fit::None) => false,
            (Effect::Unknown, None) => suspect.names(self.name),
            (Effect::Unknown, Some(fit)) => fit == Fit::Exact || suspect.names(self.name),
            (Effect::Discards | Effect::Switches, fit) => {
                self.is_older_state
                    || (fit == Some(Fit::Exact) && suspect.event.command().is_some())
            }
            _ => true,
        };
        self.suspects.iter().filter(could).copied().max_by_key(|it| {
            let (is_agents, effect) = (it.event.session.is_some(), it.reach.effect);
            (self.fit(it), is_agents, effect != Effect::Unknown, it.event.time, Reverse(effect))
        })
    }

    /// `last_seen` is when the file was last known to be there.
    pub fn of_removal(&self, last_seen: Timestamp) -> Option<Suspect<'t>> {
        let is_write = |it: &Suspect| it.is_certain && !it.reach.effect.may_remove();
        let last_write = self.suspects.iter().rfind(|it| is_write(it)).map(|it| it.event.time);
        let could = |suspect: &&Suspect| match (&suspect.event.action, suspect.reach.effect) {
            (_, effect) if !effect.may_remove() || Some(suspect.event.time) < last_write => false,
            (_, Effect::Unknown) => {
                self.fit(suspect) == Some(Fit::Exact) || suspect.names(self.name)
            }
            // These cover a whole work tree, so only their time ties them to one file.
            (Action::Git(..), _) => {
                self.fit(suspect).max(Some(suspect.fit(last_seen))) > Some(Fit::None)
            }
            (Action::Rewound, _) => self.is_older_state,
            _ => true,
        };
        self.suspects.iter().filter(could).copied().min_by_key(|it| {
            let is_vague = it.reach.effect == Effect::Unknown;
            let is_likely = it.is_certain || it.is_aimed || self.fit(it) == Some(Fit::Exact);
            (it.event.session.is_none(), is_vague, !is_likely, it.event.time, it.reach.effect)
        })
    }

    /// No event is known to have done it. One that throws work away, or a lone script, may have.
    pub fn unsolved(&self, is_removal: bool, all: &Suspects<'t>) -> Cause<'t> {
        let with = |effect| self.suspects.iter().filter(move |it| it.reach.effect == effect);
        let discard = with(Effect::Discards).next_back().filter(|_| !is_removal);
        let lone_script = || {
            // The time of a write rules out the scripts that it does not fit.
            let is_open = is_removal || self.written.is_none();
            let mut scripts =
                with(Effect::Unknown).take_while(|_| is_open).filter(|it| all.is_script(it.event));
            scripts.next().filter(|_| scripts.next().is_none())
        };
        Cause::Unknown(discard.or_else(lone_script).map(|it| (it.event, it.reach.effect)))
    }

    fn fit(&self, suspect: &Suspect) -> Option<Fit> {
        self.written.map(|written| suspect.fit(written))
    }
}
