//! From one file's evidence to its states.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use super::cause::Case;
use super::evidence::{self, Evidence, Moment, Turn};
use super::folders::Folders;
use super::limits::{SLACK, not_before, shifted};
use super::moves::Journey;
use super::state::{Cause, FileHistory, Holds, Proof, State};
use super::suspects::{Fit, Suspect, Suspects, span};
use crate::disk;
use crate::host::Host;
use crate::timeline::{Action, Among, CopyKind, Effect, Fact, Sighting, Timeline, Version};

/// What every file's history is built from.
pub struct Facts<'t> {
    pub timeline: &'t Timeline,
    pub host: &'t Host,
    pub suspects: Suspects<'t>,
    pub folders: Folders,
}

struct Builder<'a, 't> {
    facts: &'a Facts<'t>,
    path: &'a Path,
    journey: &'a Journey<'t>,
    /// When git first had the file, if it ever did.
    in_git_since: Option<Timestamp>,
    is_tracked: bool,
    earlier: Vec<State<'t>>,
    current: State<'t>,
    /// When the current state was last seen, and when the file last was in any state.
    seen: Moment,
    alive: Moment,
}

impl<'t> Facts<'t> {
    /// `nameless` are further copies, which a guess puts at this path.
    pub fn history(
        &self,
        path: &Path,
        journey: &Journey<'t>,
        nameless: &[&'t Version],
    ) -> FileHistory<'t> {
        let mut all = evidence::gather(self.timeline, path, journey, nameless);
        let now = evidence::on_disk(path, &all, self.host, &self.folders);
        if let Some(now) = now.as_ref().filter(|now| now.holds != Holds::Nothing) {
            // A commit may hold only part of a file's changes, and removing it from git spares it.
            let is_of_git_alone = |it: &Evidence| match it.kind {
                Some(kind) => matches!(kind, CopyKind::Committed | CopyKind::Abandoned),
                None => it.holds == Holds::Nothing && it.written.is_some(),
            };
            let is_in_time = |it: &Evidence| now.written.is_none_or(|at| not_before(at, it.at.0));
            all.retain(|it| {
                !is_of_git_alone(it) || is_in_time(it) || it.holds.is_same_as(&now.holds)
            });
        }
        let sightings = || self.timeline.versions_of(path).flat_map(Version::sightings);
        let is_tracked = sightings().any(|it| matches!(it.kind, CopyKind::Head | CopyKind::Staged));
        let versions = journey.names(path).flat_map(|name| self.timeline.versions_of(name.path));
        let in_git = versions.flat_map(Version::sightings).filter(|it| is_in_git(it));
        let start = (Timestamp::MIN, Turn::Before);
        let mut builder = Builder {
            facts: self,
            path,
            journey,
            in_git_since: in_git.map(|it| it.time).min(),
            is_tracked,
            earlier: Vec::new(),
            current: State::new(Holds::Unknown, Cause::Unknown(None), Timestamp::MIN),
            seen: start,
            alive: start,
        };
        let is_readable = now.is_some();
        all.iter().chain(&now).for_each(|evidence| builder.add(evidence));
        if !is_readable {
            builder.begin(State::new(Holds::Unknown, Cause::Unknown(None), Timestamp::MAX));
        }
        builder.earlier.push(builder.current);
        builder.earlier.shrink_to_fit();
        let mut traces = self.timeline.traces_of(path);
        FileHistory {
            path: path.to_owned(),
            states: builder.earlier,
            renames: journey.earlier.iter().map(|(rename, _)| rename.clone()).collect(),
            is_tracked,
            retired: traces.rfind(|trace| trace.fact == Fact::Retired).map(|trace| trace.time),
        }
    }
}

impl<'t> Builder<'_, 't> {
    fn add(&mut self, evidence: &Evidence<'t>) {
        if evidence.holds == Holds::Unknown && self.is_still_there(evidence) {
            self.alive = evidence.at;
            if self.current.holds != Holds::Unknown {
                return;
            }
        } else if !self.current.holds.is_same_as(&evidence.holds) {
            self.change_to(evidence);
        }
        let state = &mut self.current;
        state.proof = state.proof.max(evidence.proof);
        state.is_dropped_by_git |= evidence.is_dropped_by_git();
        state.version = match state.holds {
            Holds::Unknown => evidence.version.or(state.version),
            _ => state.version.or(evidence.version),
        };
        if let Some(kind) = evidence.kind {
            state.kinds = Some((state.kinds.map_or(kind, |(first, _)| first), kind));
        }
        if !evidence.is_of_disk() {
            (state.until, state.is_recorded) = (evidence.at.0, true);
            (self.seen, self.alive) = (evidence.at, evidence.at);
        }
    }

    /// Whether evidence of some file or other is best taken for more of the current state.
    fn is_still_there(&self, evidence: &Evidence) -> bool {
        let is_news = evidence.proof == Proof::Changed && self.current.is_committed();
        (self.current.holds != Holds::Nothing && self.current.proof != Proof::None && !is_news)
            && !self.suspects_until(evidence, None).iter().any(|suspect| suspect.is_certain)
    }

    fn change_to(&mut self, evidence: &Evidence<'t>) {
        let is_removal = evidence.holds == Holds::Nothing;
        let last_seen = if is_removal { self.alive.0 } else { self.current.until };
        // A file that is moved keeps its time of writing.
        let is_older_file = evidence.written.is_some_and(|written| !not_before(written, last_seen));
        let written = evidence.written.filter(|_| !is_older_file);
        let suspects = self.suspects_until(evidence, written);
        let is_older_state = self.is_older_state(evidence);
        let name = disk::name(self.path);
        let case = Case { name, suspects: &suspects, written, is_older_state };
        let culprit = match evidence.cause {
            Some(Cause::Event(..)) => None,
            _ if is_removal => case.of_removal(last_seen),
            Some(_) => case.of_write().filter(|it| it.fit(evidence.at.0) == Fit::Exact),
            None => case.of_write(),
        };
        let is_earlier = |it: &&Suspect| match (culprit, written) {
            (Some(culprit), _) => it.event.time < culprit.event.time,
            (None, _) => {
                evidence.cause.and_then(Cause::event).is_none_or(|by| !Arc::ptr_eq(by, it.event))
            }
        };
        let earlier: Vec<_> = suspects.iter().filter(is_earlier).collect();
        self.pass_through(&earlier);

        let is_rewritten = written.is_some_and(|it| !not_before(self.current.until, it));
        let is_revealed = self.current.holds == Holds::Unknown
            && (culprit.is_none() && evidence.cause.is_none())
            && (self.current.since == Timestamp::MIN || !(is_removal || is_rewritten))
            && !(is_removal && self.current.proof != Proof::None);
        let bound = written.unwrap_or(evidence.at.0.min(self.facts.host.now())).max(last_seen);
        if is_revealed || self.current.holds.is_same_as(&evidence.holds) {
            if self.current.since == Timestamp::MIN {
                (self.current.since, self.current.is_dated) =
                    (bound, written.is_some() && !is_removal);
            }
            return (self.current.holds, self.current.version) = (evidence.holds.clone(), None);
        }
        if self.current.since == Timestamp::MIN && culprit.is_some_and(|it| self.was_made_by(&it)) {
            self.current.holds = Holds::Nothing;
        }
        let cause = match (culprit, evidence.cause) {
            (Some(culprit), _) => Cause::Event(culprit.event, culprit.reach.effect),
            (None, Some(cause)) => cause,
            (None, None) if is_older_file && !is_removal => Cause::OlderFile,
            (None, None) => case.unsolved(is_removal, &self.facts.suspects),
        };
        let is_script = |it: &&&Suspect| it.reach.effect == Effect::Unknown && it.names(name);
        self.begin(State {
            is_dated: cause.event().is_some() || (written.is_some() && !is_removal),
            scripts_before: earlier.iter().filter(is_script).count(),
            ..State::new(evidence.holds.clone(), cause, cause.event().map_or(bound, |it| it.time))
        });
    }

    /// Writing over a file keeps its time of creation, and moving one onto it does not.
    fn was_made_by(&self, suspect: &Suspect) -> bool {
        let is_move = suspect.event.reach.iter().any(|reach| reach.effect == Effect::Moves);
        let created = || disk::created(&self.path.symlink_metadata().ok()?);
        (suspect.is_aimed && suspect.reach.effect == Effect::Replaces && !is_move)
            && matches!(suspect.event.action, Action::Ran(_) | Action::Created)
            && created().is_some_and(|created| suspect.fit(created) == Fit::Exact)
    }

    /// Events that must have changed the file led to states that nothing saw.
    fn pass_through(&mut self, suspects: &[&Suspect<'t>]) {
        for same_event in suspects.chunk_by(|a, b| Arc::ptr_eq(a.event, b.event)) {
            let is_known = self.current.proof != Proof::None || self.current.is_dated;
            let certain = same_event.iter().filter(|it| it.is_certain && (is_known || it.is_aimed));
            let Some(Suspect { event, reach, .. }) = certain.max_by_key(|it| it.reach.effect)
            else {
                continue;
            };
            let (holds, proof) = match reach.effect {
                Effect::Removes if self.current.holds != Holds::Nothing => {
                    (Holds::Nothing, Proof::Existed)
                }
                Effect::Replaces | Effect::Edits => (Holds::Unknown, Proof::None),
                _ => continue,
            };
            let state = State::new(holds, Cause::Event(event, reach.effect), event.time);
            self.begin(State { is_dated: true, proof, ..state });
        }
    }

    fn begin(&mut self, state: State<'t>) {
        self.earlier.push(std::mem::replace(&mut self.current, state));
    }

    /// The events that could have changed the current state by the time of this evidence.
    fn suspects_until(&self, evidence: &Evidence, written: Option<Timestamp>) -> Vec<Suspect<'t>> {
        let is_removal = evidence.holds == Holds::Nothing;
        let end = written.map_or(evidence.at.0, |written| shifted(written, SLACK));
        let is_in_time = |it: &Suspect| {
            let start =
                if is_removal && it.reach.effect.may_remove() { self.alive } else { self.seen };
            let had_begun = (it.event.time, Turn::Step) < evidence.at
                || span(it.event).0 == Timestamp::MIN
                || written.is_some_and(|written| it.fit(written) == Fit::Exact);
            match self.current.cause {
                Cause::Event(event, effect) if Arc::ptr_eq(event, it.event) => {
                    self.acts_again(it, effect)
                }
                _ => (span(it.event).1, Turn::Step) > start && had_begun,
            }
        };
        let (mut suspects, mut moved_in) = (Vec::new(), None);
        let renames = self.journey.earlier.iter().map(|(rename, _)| Some(rename)).chain([None]);
        for (name, moved_out) in self.journey.names(self.path).zip(renames) {
            let start = shifted(self.seen.0, -SLACK);
            let all = self.facts.suspects.between(name.path, start, end.min(name.until));
            suspects.extend(all.into_iter().filter(|it| {
                let had_the_name = moved_in.is_none_or(
                    |(time, event): (Timestamp, Option<&Arc<_>>)| match event {
                        Some(event) if Arc::ptr_eq(event, it.event) => {
                            it.reach.effect != Effect::Replaces
                        }
                        _ => it.event.time > time,
                    },
                );
                had_the_name && is_in_time(it) && self.is_within_reach(it, evidence)
            }));
            moved_in = moved_out.map(|rename| (rename.time, rename.event));
        }
        suspects
    }

    /// Whether a command that has had one effect on the file goes on to have the suspect's.
    fn acts_again(&self, suspect: &Suspect, first: Effect) -> bool {
        let on_file = suspect.event.reach.iter().filter(|reach| reach.target.covers(self.path));
        let mut later =
            on_file.map(|reach| reach.effect).skip_while(|effect| *effect != first).skip(1);
        suspect.is_certain
            && suspect.reach.effect.may_remove() != first.may_remove()
            && later.any(|effect| effect == suspect.reach.effect)
    }

    fn is_within_reach(&self, Suspect { event, reach, .. }: &Suspect, evidence: &Evidence) -> bool {
        let was_in_git = self.in_git_since.is_some_and(|since| not_before(span(event).1, since));
        // Git leaves in place what it still expects.
        let is_missed =
            self.is_tracked && evidence.is_of_disk() && evidence.holds == Holds::Nothing;
        match (reach.among, reach.effect) {
            (Among::Tracked, _) | (_, Effect::Switches) => {
                (was_in_git || self.is_tracked) && !is_missed
            }
            (Among::Untracked, _) => !(was_in_git && self.is_tracked),
            _ => true,
        }
    }

    fn is_older_state(&self, evidence: &Evidence) -> bool {
        evidence.version.is_some_and(|version| version.sightings().any(is_in_git))
            || self.earlier.iter().any(|state| state.holds.is_same_as(&evidence.holds))
    }
}

fn is_in_git(sighting: &Sighting) -> bool {
    !matches!(sighting.kind, CopyKind::BeforeChange | CopyKind::OnDisk | CopyKind::Unsaved)
}
