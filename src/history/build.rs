//! From one file's evidence to its states.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use super::cause::Case;
use super::evidence::{self, Evidence};
use super::folders::Folders;
use super::limits::{SLACK, not_before, shifted};
use super::moves::{Name, Renames};
use super::state::{Cause, FileHistory, Holds, Proof, State};
use super::suspects::{Fit, Suspect, Suspects};
use crate::disk;
use crate::host::Host;
use crate::timeline::{
    Action, Among, CopyKind, Effect, Event, Mode, Moment, Says, Side, Sighting, Timeline, Version,
};

/// What every file's history is built from.
pub struct HistoryInputs<'t> {
    pub timeline: &'t Timeline,
    pub host: &'t Host,
    pub suspects: Suspects<'t>,
    pub folders: Folders,
}

struct Builder<'a, 't> {
    inputs: &'a HistoryInputs<'t>,
    path: &'a Path,
    renames: &'a Renames<'t>,
    /// When git first had the file, if it ever did.
    in_git_since: Option<Timestamp>,
    is_tracked: bool,
    earlier: Vec<State<'t>>,
    current: State<'t>,
    /// When the current state was last seen, and when the file last was in any state.
    seen: Moment,
    alive: Moment,
    /// The call that last saw the current state, and whether it saw all of it.
    seen_by: Option<(&'t Arc<Event>, bool)>,
    /// The permissions that the guard saw in the current state.
    mode: Option<Mode>,
}

impl<'t> HistoryInputs<'t> {
    /// `nameless` are further copies, which a guess puts at this path.
    pub fn history(
        &self,
        path: &Path,
        renames: &Renames<'t>,
        nameless: &[&'t Version],
    ) -> FileHistory<'t> {
        let mut all = evidence::gather(self.timeline, path, renames, nameless);
        let is_only_moved = all.is_empty() && !renames.earlier.is_empty();
        let now = evidence::on_disk(path, &all, is_only_moved, self.host, &self.folders);
        if let Some(now) = now.as_ref().filter(|now| now.holds != Holds::Nothing) {
            // A commit may hold only part of a file's changes, and removing it from git spares it.
            let is_of_git_alone = |it: &Evidence| match it.kind {
                Some(kind) => matches!(kind, CopyKind::Committed | CopyKind::Abandoned),
                None => it.holds == Holds::Nothing && it.written.is_some(),
            };
            let is_in_time =
                |it: &Evidence| now.written.is_none_or(|at| not_before(at, it.at.time));
            all.retain(|it| {
                !is_of_git_alone(it) || is_in_time(it) || it.holds.is_same_as(&now.holds)
            });
        }
        let sightings = || self.timeline.versions_of(path).flat_map(Version::sightings);
        let is_tracked = sightings().any(|it| matches!(it.kind, CopyKind::Head | CopyKind::Staged));
        let versions = renames.names(path).flat_map(|name| self.timeline.versions_of(name.path));
        let in_git = versions.flat_map(Version::sightings).filter(|it| is_in_git(it));
        let mut builder = Builder {
            inputs: self,
            path,
            renames,
            in_git_since: in_git.map(|it| it.time).min(),
            is_tracked,
            earlier: Vec::new(),
            current: State::new(Holds::Unknown, Cause::Unknown(None), Moment::FIRST),
            seen: Moment::FIRST,
            alive: Moment::FIRST,
            seen_by: None,
            mode: None,
        };
        let is_readable = now.is_some();
        all.iter().chain(&now).for_each(|evidence| builder.add(evidence));
        if !is_readable {
            builder.begin(State::new(Holds::Unknown, Cause::Unknown(None), Moment::LAST));
        }
        builder.earlier.push(builder.current);
        builder.earlier.shrink_to_fit();
        let mut facts = self.timeline.facts_of(path);
        FileHistory {
            path: path.to_owned(),
            states: builder.earlier,
            renames: renames.earlier.iter().map(|(rename, _)| rename.clone()).collect(),
            is_tracked,
            retired: facts.rfind(|fact| fact.says == Says::Retired).map(|fact| fact.time),
        }
    }
}

impl<'t> Builder<'_, 't> {
    fn add(&mut self, evidence: &Evidence<'t>) {
        let call = self.call_that_led_to(evidence);
        let is_same = self.current.holds.is_same_as(&evidence.holds);
        let is_chmod = is_same && evidence.mode.zip(self.mode).is_some_and(|(new, old)| new != old);
        if evidence.holds == Holds::Unknown && call.is_none() && self.is_still_there(evidence) {
            self.alive = evidence.at;
            if self.current.holds != Holds::Unknown {
                return self.note_call(evidence);
            }
        } else if is_chmod || !is_same {
            match call {
                Some(call) => self.change_by(call, evidence),
                None if is_chmod => {
                    self.begin(State::new(
                        evidence.holds.clone(),
                        Cause::Unknown(None),
                        evidence.at,
                    ));
                }
                None => self.change_to(evidence),
            }
        }
        self.note_call(evidence);
        let state = &mut self.current;
        if let (Holds::Bytes(bytes), Some(mode)) = (&mut state.holds, evidence.mode) {
            (bytes.mode, self.mode) = (Some(mode), Some(mode));
        }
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
            (state.until, state.is_recorded) = (evidence.at.time, true);
            (self.seen, self.alive) = (evidence.at, evidence.at);
        }
    }

    /// The call that saw the file both before and now. Nothing else can have come between.
    fn call_that_led_to(&self, evidence: &Evidence<'t>) -> Option<&'t Arc<Event>> {
        let call = evidence.call.filter(|_| evidence.at.side() != Side::Before)?;
        // Without a copy, only the guard can tell that a file changed.
        let tells = evidence.holds != Holds::Unknown
            || (call.watch.is_some()
                && evidence.proof > Proof::Listed
                && evidence.version.is_none());
        self.seen_by.filter(|(last, _)| tells && Arc::ptr_eq(last, call)).map(|_| call)
    }

    fn note_call(&mut self, evidence: &Evidence<'t>) {
        let Some(call) = evidence.call else { return };
        let had_seen_all = self.seen_by.is_some_and(|(last, all)| all && Arc::ptr_eq(last, call));
        self.seen_by = Some((call, had_seen_all || evidence.holds != Holds::Unknown));
    }

    fn change_by(&mut self, call: &'t Arc<Event>, evidence: &Evidence<'t>) {
        let could = |effect: &Effect| match evidence.holds {
            Holds::Nothing => effect.may_remove(),
            _ => effect.may_write(),
        };
        // A move is no change of contents, though it replaces whatever had the new name.
        let name = self.renames.names(self.path).find(|it| evidence.at <= it.until);
        let on_file = call.reach.iter().filter(|reach| {
            let is_later = |name: &Name| name.since < Some(call.moment().in_part(reach.part));
            name.as_ref().is_some_and(|it| reach.target.covers(it.path) && is_later(it))
        });
        let effect = on_file.map(|reach| reach.effect).filter(could).min();
        let cause = Cause::Event(call, effect.unwrap_or(Effect::Unknown));
        let is_exact = self.seen_by.is_some_and(|(_, saw_all)| saw_all);
        let state = State::new(evidence.holds.clone(), cause, evidence.at);
        self.begin(State { is_dated: true, is_exact, ..state });
    }

    /// Whether evidence of some file or other is best taken for more of the current state.
    fn is_still_there(&self, evidence: &Evidence) -> bool {
        let is_news = evidence.proof == Proof::Changed && self.current.is_committed();
        (self.current.holds != Holds::Nothing && self.current.proof != Proof::None && !is_news)
            && !self.suspects_until(evidence, None).iter().any(|suspect| suspect.is_certain)
    }

    fn change_to(&mut self, evidence: &Evidence<'t>) {
        let is_removal = evidence.holds == Holds::Nothing;
        let last_seen = if is_removal { self.alive.time } else { self.current.until };
        // A file that is moved keeps its time of writing.
        let is_older_file = evidence.written.is_some_and(|written| !not_before(written, last_seen));
        let written = evidence.written.filter(|_| !is_older_file);
        let suspects = self.suspects_until(evidence, written);
        let is_older_state = self.is_older_state(evidence);
        let name = disk::name(self.path);
        let before = self.current.holds.clone();
        let ends = [&before, &evidence.holds];
        let case = Case { name, suspects: &suspects, written, is_older_state, ends };
        let culprit = match evidence.cause {
            Some(Cause::Event(..)) => None,
            _ if is_removal => case.of_removal(last_seen),
            Some(_) => case.of_write().filter(|it| it.fit(evidence.at.time) == Fit::Exact),
            None => case.of_write(),
        };
        let is_earlier = |it: &&Suspect| match (culprit, written) {
            (Some(culprit), _) => it.at < culprit.event.moment(),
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
        let bound = written.unwrap_or(evidence.at.time.min(self.inputs.host.now())).max(last_seen);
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
            (None, None) => case.unsolved(is_removal, &self.inputs.suspects),
        };
        let at = match (culprit, cause.event()) {
            (Some(culprit), _) => culprit.at,
            (None, None) if bound != evidence.at.time => Moment::end_of(bound),
            (None, _) => evidence.at,
        };
        let is_script = |it: &&&Suspect| it.reach.effect == Effect::Unknown && it.names(name);
        self.begin(State {
            is_dated: cause.event().is_some() || (written.is_some() && !is_removal),
            scripts_before: earlier.iter().filter(is_script).count(),
            ..State::new(evidence.holds.clone(), cause, at)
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
            let Some(Suspect { event, reach, at, .. }) =
                certain.max_by_key(|it| (it.at, it.reach.effect))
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
            let state = State::new(holds, Cause::Event(event, reach.effect), *at);
            self.begin(State { is_dated: true, proof, ..state });
        }
    }

    fn begin(&mut self, state: State<'t>) {
        self.earlier.push(std::mem::replace(&mut self.current, state));
        (self.seen_by, self.mode) = (None, None);
    }

    /// The events that could have changed the current state by the time of this evidence.
    fn suspects_until(&self, evidence: &Evidence, written: Option<Timestamp>) -> Vec<Suspect<'t>> {
        let is_removal = evidence.holds == Holds::Nothing;
        let end = written.map_or(evidence.at.time, |written| shifted(written, SLACK));
        let is_in_time = |it: &Suspect| {
            let start =
                if is_removal && it.reach.effect.may_remove() { self.alive } else { self.seen };
            let had_begun = it.at < evidence.at
                || it.span.0 == Timestamp::MIN
                || written.is_some_and(|written| it.fit(written) == Fit::Exact);
            match self.current.cause {
                // A command that has removed a file may go on to write it, or the reverse.
                Cause::Event(event, effect) if Arc::ptr_eq(event, it.event) => {
                    (it.is_certain && it.reach.effect.may_remove() != effect.may_remove())
                        && it.at > self.current.at
                        && (it.at > start || self.seen_by.is_none())
                }
                _ => it.at.at(it.span.1) > start && had_begun,
            }
        };
        let mut suspects = Vec::new();
        for name in self.renames.names(self.path) {
            let start = shifted(self.seen.time, -SLACK);
            let all = self.inputs.suspects.between(name.path, start, end.min(name.until.time));
            suspects.extend(all.into_iter().filter(|it| {
                name.spans(it.at) && is_in_time(it) && self.is_within_reach(it, evidence)
            }));
        }
        suspects
    }

    fn is_within_reach(&self, Suspect { reach, span, .. }: &Suspect, evidence: &Evidence) -> bool {
        let was_in_git = self.in_git_since.is_some_and(|since| not_before(span.1, since));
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
