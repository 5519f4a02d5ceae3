//! One file's loss: each damage in its history, followed to the present.

use std::sync::Arc;

use jiff::Timestamp;

use super::rank::Ranker;
use super::record::{Loss, LossState, Reason};
use super::scratch;
use super::shape::{Shape, Taken};
use super::transition::{Transition, states_that_count, transitions};
use crate::history::limits::{LONG_BEFORE, is_comparable, is_most, is_nearly_all};
use crate::history::lines::Lines;
use crate::history::state::{Cause, Change, FileHistory, Holds};
use crate::timeline::{CopyKind, Effect, Event};

/// How many of the states right after a damage are searched for its repair.
const SOON_AFTER: usize = 8;

/// A loss, with what it takes to weigh it against the others in its project.
pub struct Found {
    pub loss: Loss,
    /// When something other than the disk showed the file to be gone.
    pub found_gone: Option<Timestamp>,
    pub last_seen: Timestamp,
    pub is_tracked: bool,
    pub is_output_of_a_program: bool,
}

/// A step that took something, and those that followed from it.
struct Damage<'f, 't> {
    step: Transition<'f, 't>,
    taken: Taken,
    reason: Reason,
    /// The last step that is part of it, such as an attempt to type the file again.
    last: Transition<'f, 't>,
    /// Whether the next step could still be.
    is_open: bool,
    removal: Option<Transition<'f, 't>>,
}

pub fn loss_of<'t>(ranker: &Ranker<'_, 't>, file: &FileHistory<'t>) -> Option<Found> {
    let states = states_that_count(file, &ranker.lines);
    let mut all: Vec<Damage> = Vec::new();
    for step in transitions(file, &states) {
        if all.last_mut().is_some_and(|damage| damage.takes_in(step, ranker))
            || ranker.is_ordinary(&step)
        {
            continue;
        }
        let Some(taken) = Taken::by(&step, &ranker.lines) else { continue };
        let Some(reason) = ranker.rank(&step, &taken) else { continue };
        let is_removal = taken.shape == Shape::Removed;
        let is_open = is_removal || (taken.shape.leaves_little() && reason.is_sure());
        all.push(Damage {
            step,
            taken,
            reason,
            last: step,
            is_open,
            removal: is_removal.then_some(step),
        });
    }
    all.retain_mut(|damage| damage.is_unrepaired(ranker));

    // A file that was taken away on purpose needs none of its older damage mended.
    let is_missing = *file.now() == Holds::Nothing;
    let newest = all.pop().filter(|newest| !is_missing || newest.last.later().is_empty())?;
    // What nothing explains, and was worked on until the next damage, was most likely meant.
    all.retain(|older| {
        older.reason.is_sure() && (older.step.cause().event().is_some() || !newest.reason.is_sure())
    });
    if is_missing && !newest.reason.is_sure() {
        all.clear();
    }
    if newest.reason.is_sure() || all.is_empty() {
        all.push(newest);
    }
    describe(&all, file, ranker)
}

impl<'f, 't> Damage<'f, 't> {
    /// A stub typed from memory is part of the damage, and so is removing that stub again.
    /// A repair that follows at once takes nothing away.
    fn takes_in(&mut self, step: Transition<'f, 't>, ranker: &Ranker) -> bool {
        let (before, after) = (&step.before().holds, &step.after().holds);
        let text = |holds: &Holds| ranker.lines.of(&holds.bytes()?.content);
        let starts_afresh = || match (text(before), text(after)) {
            (Some(old), Some(new)) => {
                old.length() == 0 || is_most(old.length_of(&old.missing_in(&new)), old.length())
            }
            _ => true,
        };
        let is_whole_write =
            matches!(step.cause().effect(), Some(Effect::Replaces | Effect::Discards));
        let has_the_lines = |holds| {
            let missing = self.share_missing_in(holds, ranker);
            missing.is_some_and(|(gone, all)| is_nearly_all(all - gone, all))
        };
        let is_repair = || {
            let is_next = std::ptr::eq(step.before(), self.last.after());
            let is_stub = self.reason == Reason::InGit && self.taken.shape == Shape::Gutted;
            is_next
                && (self.reason.is_sure() || is_stub)
                && has_the_lines(after)
                && !has_the_lines(before)
        };
        self.is_open = (self.is_open && (is_whole_write || starts_afresh())) || is_repair();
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
        if self.reason.is_sure() && !is_older_state && (is_rewrite || is_much_later) {
            self.reason = Reason::Rewritten;
        }
        let is_back =
            self.share_missing_in(after, ranker).is_some_and(|(gone, all)| !is_most(gone, all));
        self.is_open = self.reason.is_sure() && !is_older_state && !is_back;
        true
    }

    /// Once the lines are back, by whatever means, the loss is over. Nearly back, it ranks lower.
    fn is_unrepaired(&mut self, ranker: &Ranker) -> bool {
        let later = self.step.later();
        for state in later.iter().take(SOON_AFTER).chain(later.iter().skip(SOON_AFTER).last()) {
            let Some((gone, all)) = self.share_missing_in(&state.holds, ranker) else { continue };
            let is_older_state =
                self.step.earlier().iter().any(|it| it.holds.is_same_as(&state.holds));
            let is_mostly_back =
                is_nearly_all(all - gone, all) && self.taken.shape != Shape::Reverted;
            match gone {
                0 => return false,
                _ if is_older_state || !self.reason.is_sure() => {}
                _ if is_mostly_back || (state.cause.is_ours() && gone < all) => {
                    self.reason = Reason::MostlyBack
                }
                _ => {}
            }
        }
        // Without a copy there is no telling what is back.
        let is_replaced =
            self.step.before().holds == Holds::Unknown && self.taken.shape == Shape::Removed;
        if is_replaced && self.reason.is_sure() && *self.step.file.now() != Holds::Nothing {
            self.reason = Reason::Rewritten;
        }
        !later.iter().any(|state| state.holds.is_same_as(&self.step.before().holds))
    }

    /// How many of the lines that were taken a later state lacks, and how many were taken.
    fn share_missing_in(&self, later: &Holds, ranker: &Ranker) -> Option<(usize, usize)> {
        let later = ranker.lines.of(&later.bytes()?.content)?;
        let (lines, taken) = self.taken.lines_of(&self.step, &ranker.lines)?;
        Some((still_missing(&lines, &taken, &later), taken.len()))
    }

    fn change(&self) -> Change {
        let is_extended = !std::ptr::eq(self.last.after(), self.step.after());
        let after = if is_extended { &self.last.after().holds } else { &self.taken.left };
        Change { before: self.step.before().holds.clone(), after: after.clone() }
    }
}

fn still_missing(lines: &Lines, taken: &[usize], later: &Lines) -> usize {
    let missing = lines.missing_in(later);
    taken.iter().filter(|place| missing.binary_search(place).is_ok()).count()
}

fn describe<'t>(
    all: &[Damage<'_, 't>],
    file: &FileHistory<'t>,
    ranker: &Ranker<'_, 't>,
) -> Option<Found> {
    let has_copy = |damage: &&Damage| damage.step.before().copy().is_some();
    let first = all.iter().find(has_copy).or(all.first())?;
    let now = file.now();
    let removal =
        all.iter().rev().find_map(|damage| damage.removal).filter(|_| *now == Holds::Nothing);
    let blamed = removal.unwrap_or(first.step);
    let is_blank = || {
        now.bytes().and_then(|it| ranker.lines.of(&it.content)).is_some_and(|it| it.length() == 0)
    };
    let state = match first.taken.shape {
        _ if *now == Holds::Nothing => LossState::Missing,
        _ if is_blank() => LossState::Emptied,
        Shape::Reverted => LossState::Reverted,
        _ => LossState::Replaced,
    };
    let lines_lost = match now {
        Holds::Nothing => first.step.before().holds.bytes().and_then(|it| it.content.lines()),
        now => {
            all.iter().filter(has_copy).map(|it| Some(it.share_missing_in(now, ranker)?.0)).sum()
        }
    };
    let (cause, is_cause_suspected) = match blamed.cause() {
        Cause::Event(event, _) => (Some(dropped_by(&blamed, ranker).unwrap_or(event)), false),
        Cause::Unknown(Some((event, _))) => (Some(event), true),
        _ => (None, false),
    };
    let loss = Loss {
        path: Some(file.path.clone()),
        cause: cause.cloned(),
        is_cause_suspected,
        copy: first.step.before().version.cloned(),
        later_changes: first.step.unseen_changes(),
        lines_lost: lines_lost.filter(|_| has_copy(&first)),
        damage: all.iter().filter(has_copy).map(Damage::change).collect(),
        project: Some(ranker.projects.root(&file.path).to_owned()),
        ..Loss::new(
            state,
            time_of(&blamed, cause.filter(|_| !is_cause_suspected), &first.reason),
            first.reason.clone(),
        )
    };
    Some(Found {
        loss,
        found_gone: removal
            .map(|it| it.after())
            .filter(|gone| gone.is_recorded)
            .map(|gone| gone.since),
        last_seen: blamed.before().until,
        is_tracked: file.is_tracked,
        is_output_of_a_program: scratch::is_output_of_a_program(&blamed),
    })
}

/// Stashing loses nothing until the stash is dropped.
fn dropped_by<'t>(step: &Transition<'_, 't>, ranker: &Ranker<'_, 't>) -> Option<&'t Arc<Event>> {
    step.before().kinds.filter(|(_, last)| *last == CopyKind::DroppedStash)?;
    let since = step.before().until;
    let later = ranker.history.facts.suspects.between(&step.file.path, since, Timestamp::MAX);
    later.iter().find(|it| it.reach.effect == Effect::DropsStash).map(|it| it.event)
}

/// A folder's last change does not date the removal of a file that nothing links to it.
fn time_of(step: &Transition, cause: Option<&Arc<Event>>, reason: &Reason) -> Timestamp {
    match cause {
        Some(event) => event.time,
        None if *reason == Reason::SeenLongBefore && !step.damaged().is_dated => {
            step.before().until
        }
        None => step.damaged().since,
    }
}
