//! A step that took something from a file, with the steps that followed from it.

use super::find::Finder;
use super::limits::{
    FEW_LINES, LONG_BEFORE, SETTLED_AFTER, STATES_AFTER, is_comparable, is_nearly_all,
};
use super::record::{DamageKind, Repair};
use super::signals::Signals;
use super::taken::{Shape, Taken, still_gone, unseen_discard};
use super::transition::Transition;
use crate::content::{Gone, LineCache};
use crate::history::state::{Cause, Change, Holds, State};
use crate::shell::Harm;
use crate::timeline::{Action, Effect};

pub struct Damage<'f, 't> {
    pub step: Transition<'f, 't>,
    pub taken: Taken<'t>,
    pub signals: Signals,
    /// The last step that is part of it, such as an attempt to type the file again.
    pub last: Transition<'f, 't>,
    /// Whether the next step could still be part of it.
    is_open: bool,
    pub removal: Option<Transition<'f, 't>>,
}

/// Reads a file's steps from the newest back. Judging one means loading its texts, so those that
/// are not asked about are passed over.
pub struct Backwards<'a, 'f, 'h, 't> {
    steps: &'a [Transition<'f, 't>],
    found: Vec<Damage<'f, 't>>,
    finder: &'a Finder<'h, 't>,
}

impl<'a, 'f, 'h, 't> Backwards<'a, 'f, 'h, 't> {
    pub fn new(steps: &'a [Transition<'f, 't>], finder: &'a Finder<'h, 't>) -> Self {
        Self { steps, found: Vec::new(), finder }
    }

    /// The next older damage that is unrepaired, and that began with a step that `counts`.
    pub fn next(&mut self, counts: impl Fn(&Transition<'f, 't>) -> bool) -> Option<Damage<'f, 't>> {
        let finder = self.finder;
        loop {
            match self.found.pop() {
                Some(damage) if counts(&damage.step) => return Some(damage),
                Some(_) => continue,
                None => {}
            }
            let last = self.steps.iter().rposition(|it| counts(it) && !is_ordinary(it, finder))?;
            // A step may be part of the damage before it, so go back to one that cannot be.
            let before_first = self.steps[..=last].array_windows().rposition(|[previous, step]| {
                let may_be_repair =
                    step.after().holds != Holds::Nothing && !is_ordinary(previous, finder);
                !may_be_repair && !starts_afresh(previous, &finder.lines)
            });
            let (earlier, stretch) = self.steps.split_at(before_first.map_or(0, |it| it + 1));
            self.found = self.unrepaired(stretch, last - earlier.len());
            self.steps = earlier;
        }
    }

    /// The damage that the steps up to `last` did, oldest first.
    fn unrepaired(&self, steps: &[Transition<'f, 't>], last: usize) -> Vec<Damage<'f, 't>> {
        let mut all: Vec<Damage> = Vec::new();
        for (place, &step) in steps.iter().enumerate() {
            if all.last_mut().is_some_and(|damage| damage.takes_in(step, self.finder)) {
                continue;
            }
            if place > last {
                break;
            }
            all.extend(Damage::by(step, self.finder));
        }
        all.retain_mut(|damage| damage.is_unrepaired(self.finder));
        all
    }
}

/// Whether the step is plainly no loss, which spares reading the many that are not.
fn is_ordinary<'t>(step: &Transition<'_, 't>, finder: &Finder<'_, 't>) -> bool {
    let (before, after, cause) = (step.before(), step.after(), step.cause());
    let size = |holds: &Holds| holds.bytes().map_or(0, |bytes| bytes.content.size());
    let lines = |holds: &Holds| holds.bytes().map_or(Some(0), |bytes| bytes.content.lines());
    let is_halved = !is_comparable(size(&after.holds), size(&before.holds));
    let is_shorter = lines(&before.holds) >= lines(&after.holds).map(|it| it + FEW_LINES);
    let is_recent = finder.inputs.host.now().duration_since(after.since) < SETTLED_AFTER;
    let is_by_commit =
        after.is_committed() || (after.holds == Holds::Nothing && !step.file.is_tracked);
    match cause {
        _ if before.holds == Holds::Nothing || before.holds.is_same_as(&after.holds) => true,
        _ if cause.is_ours() || cause.effect() == Some(Effect::Moves) => true,
        _ if cause.is_deliberate() => {
            !is_halved && !is_shorter && unseen_discard(step, finder).is_none()
        }
        _ if before.is_dropped_by_git => false,
        Cause::Event(_, Effect::Switches) => before.is_committed(),
        Cause::Event(..) => false,
        _ => before.is_committed() && is_by_commit && !(is_recent && is_halved),
    }
}

/// Whether a command put another file in this one's place. None of that file is later work.
fn is_copied_over(state: &State) -> bool {
    let Cause::Event(event, Effect::Replaces) = state.cause else { return false };
    let harms = event.script().map(|it| it.harms());
    harms.iter().flatten().any(|harm| matches!(harm, Harm::Copies(_) | Harm::Moves(_)))
}

/// Whether the step kept little or nothing of what was there.
fn starts_afresh(step: &Transition, cache: &LineCache) -> bool {
    let is_whole_write = matches!(step.cause().effect(), Some(Effect::Replaces | Effect::Discards));
    let [before, after] = [step.before(), step.after()].map(|it| it.holds.bytes());
    let Some((before, after)) = before.zip(after).filter(|_| !is_whole_write) else { return true };
    let (before, after) = (&before.content, &after.content);
    let edges = before.edge_lines().zip(after.edge_lines());
    let is_same_outline = is_comparable(after.size(), before.size())
        && edges.is_some_and(|(old, new)| old.are_shared_with(new));
    !is_same_outline
        && (cache.of(before).zip(cache.of(after))).is_none_or(|(old, new)| {
            old.length() == 0 || old.share(&old.missing_in(&new)).is_most()
        })
}

/// Whether a file that vanished with no known cause is still there under another name.
fn was_renamed(step: &Transition, finder: &Finder) -> bool {
    let (path, before) = (&step.file.path, step.before());
    let is_unexplained = match step.cause() {
        Cause::Event(event, effect) => {
            event.action == Action::SawDeletion || effect == Effect::Unknown
        }
        _ => true,
    };
    let root = finder.projects.root(path);
    is_unexplained
        && before
            .copy()
            .is_some_and(|it| finder.elsewhere.has_twin(path, root, &it.content, before.until))
}

impl<'f, 't> Damage<'f, 't> {
    fn by(step: Transition<'f, 't>, finder: &Finder<'_, 't>) -> Option<Self> {
        if is_ordinary(&step, finder) {
            return None;
        }
        let taken = Taken::by(&step, finder)?;
        let removal = (taken.shape == Shape::Removed).then_some(step);
        if removal.is_some() && was_renamed(&step, finder) {
            return None;
        }
        let signals = Signals::of(&step, &taken, finder);
        let is_open = removal.is_some() || (taken.shape.leaves_little() && signals.is_sure());
        Some(Self { step, taken, signals, last: step, is_open, removal })
    }

    /// A stub typed from memory is part of the damage, and so is removing that stub again.
    /// A repair that follows at once takes nothing away.
    fn takes_in(&mut self, step: Transition<'f, 't>, finder: &Finder) -> bool {
        let (before, after) = (&step.before().holds, &step.after().holds);
        let has_the_lines = |holds| {
            self.missing_in(holds, finder).is_some_and(|it| is_nearly_all(it.of - it.lines, it.of))
        };
        let is_repair = || {
            let is_next = std::ptr::eq(step.before(), self.last.after());
            let was_meant = self.step.cause().is_deliberate()
                || matches!(self.taken.shape, Shape::Reworked | Shape::Touched);
            is_next && !was_meant && has_the_lines(after) && !has_the_lines(before)
        };
        self.is_open = (self.is_open && starts_afresh(&step, &finder.lines)) || is_repair();
        if !self.is_open {
            return false;
        }
        self.last = step;
        let Holds::Bytes(bytes) = after else {
            self.removal.get_or_insert(step);
            return true;
        };
        let prompt =
            |step: &Transition<'_, 't>| step.cause().event().and_then(|it| it.prompt.as_ref());
        let former_size = self.step.before().holds.bytes().map_or(0, |it| it.content.size());
        let is_rewrite = self.taken.shape == Shape::Removed
            && prompt(&step).is_some()
            && prompt(&step) == prompt(&self.step)
            && is_comparable(bytes.content.size(), former_size);
        let is_much_later =
            step.after().since.duration_since(self.step.damaged().since) > LONG_BEFORE;
        let is_older_state = step.earlier().iter().any(|state| state.holds.is_same_as(after));
        self.signals.was_rewritten_since |= !is_older_state && (is_rewrite || is_much_later);
        let is_back = self.missing_in(after, finder).is_some_and(|it| !it.is_most());
        self.is_open = self.signals.is_sure() && !is_older_state && !is_back;
        true
    }

    /// Once the lines are back, by whatever means, the loss is over. Nearly back, it ranks lower.
    fn is_unrepaired(&mut self, finder: &Finder) -> bool {
        let (later, before) = (self.step.later(), &self.step.before().holds);
        // What an older state lacks is uncommitted work, however small a share of the file.
        let mut has_gone_back = self.taken.shape == Shape::Reverted;
        for state in later.iter().take(STATES_AFTER).chain(later.iter().skip(STATES_AFTER).last()) {
            let Some(Gone { lines, of }) = self.missing_in(&state.holds, finder) else { continue };
            if lines == 0
                && (of > 0 || state.cause.is_ours() || self.is_removed_again(&state.holds, finder))
            {
                return false;
            }
            let is_older_state =
                self.step.earlier().iter().any(|it| it.holds.is_same_as(&state.holds));
            has_gone_back |= is_older_state;
            self.signals.is_mostly_back |= !is_older_state
                && match () {
                    () if state.cause.is_ours() && lines < of => true,
                    () if has_gone_back => self.is_back_in_other_words(&state.holds, finder),
                    () => is_nearly_all(of - lines, of),
                };
        }
        // Without a copy there is no telling what is back.
        self.signals.was_rewritten_since |= *before == Holds::Unknown
            && self.taken.shape == Shape::Removed
            && *self.step.file.now() != Holds::Nothing;
        !later.iter().any(|state| state.holds.is_same_as(before))
    }

    fn is_back_in_other_words(&self, later: &Holds, finder: &Finder) -> bool {
        let lines = |holds: &Holds| finder.lines.of(&holds.bytes()?.content);
        let texts = self
            .taken
            .lines_of(&self.step, &finder.lines)
            .zip(lines(later).zip(lines(&self.taken.left)));
        texts.is_some_and(|((old, taken), (later, left))| {
            !taken.is_empty() && still_gone(&old, &taken, &later, Some(&left)).is_empty()
        })
    }

    /// For work that only removed lines: whether a later state lacks them too.
    fn is_removed_again(&self, later: &Holds, finder: &Finder) -> bool {
        let texts = [&self.step.before().holds, &self.taken.left, later]
            .map(|it| finder.lines.of(&it.bytes()?.content));
        let [Some(old), Some(left), Some(later)] = texts else { return false };
        let (returned, missing) = (left.missing_in(&old), left.missing_in(&later));
        old.length() == 0
            || (!returned.is_empty() && returned.iter().all(|it| missing.binary_search(it).is_ok()))
    }

    /// How many of the lines that were taken a later state lacks.
    fn missing_in(&self, later: &Holds, finder: &Finder) -> Option<Gone> {
        let later = finder.lines.of(&later.bytes()?.content)?;
        let (old, taken) = self.taken.lines_of(&self.step, &finder.lines)?;
        let missing = old.missing_in(&later);
        let lines = taken.iter().filter(|place| missing.binary_search(place).is_ok()).count();
        Some(Gone { lines, of: taken.len() })
    }

    /// Like [`Self::missing_in`] with the blank lines, as a diff counts them.
    pub fn lines_missing_in(&self, later: &Holds, finder: &Finder) -> Option<usize> {
        let blank = |holds: &Holds| Some(finder.lines.of(&holds.bytes()?.content)?.blank_count());
        let (had, kept) = (blank(&self.step.before().holds)?, blank(&self.last.after().holds));
        Some(self.missing_in(later, finder)?.lines + had.saturating_sub(kept.unwrap_or(0)))
    }

    /// `next` is the damage that followed this one.
    pub fn repair(&self, next: Option<&Self>) -> Repair {
        let is_extended = !std::ptr::eq(self.last.after(), self.step.after());
        let after = if is_extended { &self.last.after().holds } else { &self.taken.left };
        let change = Change { before: self.step.before().holds.clone(), after: after.clone() };
        let kind = match self.taken.shape {
            _ if is_copied_over(self.step.after()) => DamageKind::Most,
            Shape::Cut if !is_extended => DamageKind::Passages,
            shape if shape.leaves_little() => DamageKind::Most,
            _ => DamageKind::Other,
        };
        // What a command did to part of a file may hide what a person typed before it.
        let is_agents = |state: &State| {
            let is_told =
                state.cause.is_deliberate() || state.cause.effect() == Some(Effect::Replaces);
            is_told && state.cause.event().is_some_and(|event| event.session.is_some())
        };
        let may_be_attempt = |state: &&&State| {
            is_agents(state)
                && state.since.duration_since(self.step.damaged().since) <= LONG_BEFORE
                && next.is_none_or(|next| state.since <= next.step.before().since)
        };
        let attempts: Vec<_> = self.last.later().iter().take_while(may_be_attempt).collect();
        // Other text that a command put in the file's place, such as an old backup, is more damage.
        let is_put_over = |state: &State| {
            let is_command = state.cause.event().is_some_and(|it| it.command().is_some());
            (is_command && kind == DamageKind::Most) || is_copied_over(state)
        };
        let put_over = attempts.iter().rfind(|it| is_put_over(it) && it.holds.bytes().is_some());
        let (change, kind) = match put_over {
            Some(state) => (Change { after: state.holds.clone(), ..change }, DamageKind::Most),
            None => (change, kind),
        };
        let attempts = attempts.iter().rev().find_map(|it| it.holds.bytes()).cloned();
        Repair { change, kind, attempts }
    }
}
