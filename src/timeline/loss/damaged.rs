//! A file that is still there: emptied, replaced, thrown back, or just edited?
//!
//! The newest copy is often the damage itself, and work may have gone on since. So this walks back
//! through the file's states, over ordinary edits, to the step at which something was destroyed.

use std::cell::OnceCell;
use std::fs::Metadata;

use jiff::{SignedDuration, Timestamp};

use super::cause::Causes;
use super::history::{History, Moment};
use super::{Loss, LossState, coincide, not_before};
use crate::content::Wording;
use crate::content::{Content, LOAD_LIMIT, Tolerance};
use crate::timeline::{Action, CopyKind, Fidelity, Mode, StoreKind, Version};
use crate::{disk, text};

/// Damage that has been built upon for this long, or this many times, was meant.
const ACCEPTED_AFTER: SignedDuration = SignedDuration::from_hours(24);
const MAX_STEPS: usize = 30;
/// Blows this close together are one accident, and the copy from before the worst is the good one.
const ONE_ACCIDENT: SignedDuration = SignedDuration::from_mins(30);
/// Below this many words, changing nearly all of them is an ordinary edit.
const SUBSTANTIAL: usize = 12;

/// A stretch of time for which the file held the same bytes.
struct State<'t> {
    content: Content,
    /// What is on disk now may be in no store.
    version: Option<&'t Version>,
    from: Timestamp,
    until: Timestamp,
    /// The store that saw the bytes being written, if one did.
    written_in: Option<StoreKind>,
    wording: OnceCell<Option<Wording>>,
}

pub fn loss(history: &History, metadata: &Metadata, causes: &Causes) -> Option<Loss> {
    if is_untouched(history, metadata) {
        return None;
    }
    let now = Content::from_bytes(disk::read(history.path, LOAD_LIMIT).ok()?);
    let states = states(history, now, disk::modified(metadata));
    let now = states.last()?;
    let mut worst: Option<(usize, Loss)> = None;
    for [good, next] in states.array_windows().rev().take(MAX_STEPS) {
        let too_long_ago = now.from.duration_since(next.from) > ACCEPTED_AFTER
            || worst
                .as_ref()
                .is_some_and(|(_, loss)| loss.time.duration_since(next.from) > ONE_ACCIDENT);
        if too_long_ago || good.content == now.content || next.written_in == Some(StoreKind::Vault)
        {
            break;
        }
        let cause = causes.of_change(history.path, good.until, next.from);
        if let Some(state) = harm(good, next, now, cause.as_ref().map(|cause| &cause.action)) {
            let lost = good.wording().zip(now.wording()).map_or(0, |(good, now)| good.lost_in(now));
            let time = cause.as_ref().map_or(next.from, |cause| cause.time);
            let (path, copy) = (Some(history.path.to_owned()), good.version.cloned());
            if worst.as_ref().is_none_or(|(most, _)| lost > *most) {
                worst = Some((
                    lost,
                    Loss { path, state, time, cause, copy, lines_now: now.content.lines() },
                ));
            }
        }
        if good.is_committed() || next.is_committed() {
            break;
        }
    }
    worst.map(|(_, loss)| loss)
}

/// Spares reading the thousands of files that only git knows and that nothing has written since.
fn is_untouched(history: &History, metadata: &Metadata) -> bool {
    let mut states = history.moments.iter().filter(|moment| is_state(moment));
    states.all(|moment| {
        moment.kind == CopyKind::Head
            && moment.version.content.size() == metadata.len()
            && not_before(moment.time, disk::modified(metadata))
    })
}

fn is_state(moment: &Moment) -> bool {
    let Moment { version, kind, .. } = moment;
    !matches!(kind, CopyKind::Committed | CopyKind::Abandoned | CopyKind::Unsaved)
        && version.fidelity != Fidelity::Partial
        && version.mode() != Some(Mode::Symlink)
}

/// The file's states, oldest first, ending in what is on disk.
fn states<'t>(history: &History<'t>, now: Content, modified: Timestamp) -> Vec<State<'t>> {
    let is_now = |version: &Version| {
        version.content == now
            || (version.fidelity != Fidelity::Exact
                && Tolerance::WhiteSpace.matches(&now, &version.content))
    };
    let mut states: Vec<State> = Vec::new();
    for moment in history.moments.iter().filter(|moment| is_state(moment)) {
        let content = if is_now(moment.version) { &now } else { &moment.version.content };
        if states.last().is_none_or(|state| state.content != *content) {
            states.push(State::new(content.clone(), Some(moment.version), moment.time));
        }
        if let Some(state) = states.last_mut() {
            state.until = moment.time;
        }
    }
    let previous = states.iter().rfind(|state| state.content != now).map(|state| state.until);
    let earliest = previous.map_or(modified, |previous| previous.max(modified));
    match states.last_mut() {
        Some(last) if last.content == now => last.from = last.from.min(earliest),
        _ => {
            let version =
                history.timeline.versions_of(history.path).find(|version| is_now(version));
            states.push(State::new(now.clone(), version, earliest));
        }
    }
    for state in &mut states {
        let saves = history.moments.iter().filter(|moment| {
            moment.kind == CopyKind::OnDisk
                && moment.store != StoreKind::Cache
                && state.version.is_some_and(|version| version.id == moment.version.id)
                && coincide(moment.time, state.from)
        });
        state.written_in =
            saves.map(|moment| moment.store).max_by_key(|&store| store == StoreKind::Vault);
    }
    without_restores(states)
}

/// A restore, or its undoing, takes the file back to an earlier state as if nothing had come between.
fn without_restores(mut states: Vec<State>) -> Vec<State> {
    let mut kept = Vec::new();
    while let Some(state) = states.pop() {
        let earlier = states.iter().rposition(|earlier| earlier.content == state.content);
        match earlier {
            Some(earlier) if state.written_in == Some(StoreKind::Vault) => {
                states.truncate(earlier + 1)
            }
            _ => kept.push(state),
        }
    }
    kept.reverse();
    kept
}

/// What the step from `good` to `next` did, if it destroyed something that the file still lacks.
fn harm(good: &State, next: &State, now: &State, cause: Option<&Action>) -> Option<LossState> {
    if good.is_blank() || (good.is_committed() && next.is_committed()) {
        return None;
    }
    let goes_back = next.was_known_before(good);
    let deliberate = cause.is_none() && next.written_in.is_some();
    if goes_back && !deliberate && !good.is_committed() && (next.is_committed() || cause.is_some())
    {
        return good.is_still_missed(next, now).then_some(LossState::Reverted);
    }
    if next.is_blank() && now.is_blank() {
        return Some(LossState::Emptied);
    }
    let is_in_git = good.is_committed();
    let replaced = match (good.wording(), next.wording(), now.wording()) {
        (Some(good), Some(next), Some(now)) => {
            // A version number or a one-line setting is changed by writing it anew.
            let is_updated = is_in_git && next.amount().abs_diff(good.amount()) * 2 < good.amount();
            (good.amount() >= SUBSTANTIAL || (cause.is_some() && !is_updated))
                && good.is_mostly_lost_in(next)
                && good.is_mostly_lost_in(now)
        }
        (Some(_), ..) => true,
        (None, ..) => cause.is_some(),
    };
    let accepted = cause.is_none() && (goes_back || next.is_committed());
    (replaced && !accepted).then_some(LossState::Replaced)
}

impl<'t> State<'t> {
    fn new(content: Content, version: Option<&'t Version>, time: Timestamp) -> Self {
        Self {
            content,
            version,
            from: time,
            until: time,
            written_in: None,
            wording: OnceCell::new(),
        }
    }

    fn wording(&self) -> Option<&Wording> {
        self.wording.get_or_init(|| Wording::of_content(&self.content)).as_ref()
    }

    /// Empty, or no more than the line end that `echo > file` leaves.
    fn is_blank(&self) -> bool {
        self.content.size() <= 3
            && self
                .content
                .load()
                .is_ok_and(|bytes| text::decode(&bytes).is_some_and(|text| text.trim().is_empty()))
    }

    fn is_committed(&self) -> bool {
        self.version.is_some_and(Version::is_committed)
    }

    fn was_known_before(&self, other: &Self) -> bool {
        // A rebase or an amend leaves old commits behind, which the file never went back to.
        self.version.is_some_and(|version| {
            version.sightings().any(|sighting| {
                sighting.kind != CopyKind::Abandoned
                    && version.time_in_order(sighting) < other.until
            })
        })
    }

    /// Whether what was thrown away in the step to `next` has not been put back since.
    fn is_still_missed(&self, next: &Self, now: &Self) -> bool {
        match (self.wording(), next.wording(), now.wording()) {
            (Some(good), Some(next), Some(now)) => good.is_still_missed(next, now),
            _ => true,
        }
    }
}
