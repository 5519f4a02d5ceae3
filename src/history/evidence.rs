//! All that shows what one file held, in the order of time. The disk comes last.

use std::fs::Metadata;
use std::path::Path;

use jiff::Timestamp;

use super::folders::Folders;
use super::limits::not_before;
use super::moves::Journey;
use super::state::{Bytes, Cause, Holds, Proof};
use crate::content::{Content, Contents, Digest, LOAD_LIMIT};
use crate::disk;
use crate::host::Host;
use crate::timeline::{
    CopyKind, Fact, Fidelity, InFile, Mode, Seen, StoreKind, Timeline, Trace, Version,
};

const SMALL_FILE: u64 = 1 << 20;

pub struct Evidence<'t> {
    pub at: Moment,
    pub holds: Holds,
    pub version: Option<&'t Version>,
    pub kind: Option<CopyKind>,
    pub proof: Proof,
    /// When the bytes were written. For a missing file, when its folder last changed.
    pub written: Option<Timestamp>,
    /// What led to it, if the evidence itself says so.
    pub cause: Option<Cause<'t>>,
    is_dated_by_git: bool,
}

/// A step and the copies from before and after it are often logged at the same time.
pub type Moment = (Timestamp, Turn);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    Before,
    Step,
    After,
}

impl<'t> Evidence<'t> {
    fn new(at: Moment, holds: Holds, proof: Proof) -> Self {
        let (version, kind, written, cause) = (None, None, None, None);
        Self { at, holds, version, kind, proof, written, cause, is_dated_by_git: false }
    }

    fn of_version(at: Moment, version: &'t Version) -> Self {
        let is_whole = version.fidelity != Fidelity::Partial;
        let holds = if is_whole { Holds::Bytes(Bytes::of(version)) } else { Holds::Unknown };
        Self { version: Some(version), ..Self::new(at, holds, Proof::Existed) }
    }

    fn of_sighting(timeline: &Timeline, version: &'t Version, seen: &Seen) -> Option<Self> {
        let (sighting, store) = (&seen.sighting, timeline.store(seen.store).kind);
        let is_saved = sighting.kind == CopyKind::OnDisk && store == StoreKind::History;
        let is_indexed = matches!(sighting.kind, CopyKind::Head | CopyKind::Staged);
        let (time, written) = match sighting.in_file {
            InFile::Then => (sighting.time, (is_saved || is_indexed).then_some(sighting.time)),
            InFile::Since(written) => (sighting.time, Some(written)),
            InFile::Later(time) => (time, Some(time)),
            InFile::Never => return None,
        };
        let turn = match sighting.kind {
            CopyKind::BeforeChange | CopyKind::Stashed | CopyKind::DroppedStash => Turn::Before,
            _ => Turn::After,
        };
        Some(Self {
            kind: Some(sighting.kind),
            written,
            cause: is_saved.then_some(Cause::Save(seen.store)),
            is_dated_by_git: store == StoreKind::Repository && sighting.kind != CopyKind::OnDisk,
            ..Self::of_version((time, turn), version)
        })
    }

    fn of_trace(Trace { time, fact, .. }: &Trace) -> Option<Self> {
        let (turn, holds, proof) = match fact {
            Fact::Listed => (Turn::After, Holds::Unknown, Proof::Listed),
            Fact::Existed => (Turn::Before, Holds::Unknown, Proof::Existed),
            Fact::Modified => (Turn::After, Holds::Unknown, Proof::Changed),
            Fact::Absent => (Turn::Before, Holds::Nothing, Proof::Existed),
            Fact::Retired => (Turn::After, Holds::Nothing, Proof::Existed),
            Fact::MovedTo(_) => return None,
        };
        let is_dated_by_git = *fact == Fact::Retired;
        let written = is_dated_by_git.then_some(*time);
        Some(Self { written, is_dated_by_git, ..Self::new((*time, turn), holds, proof) })
    }

    pub fn is_dropped_by_git(&self) -> bool {
        self.is_dated_by_git && self.kind == Some(CopyKind::BeforeChange)
    }

    fn is_save(&self) -> bool {
        matches!(self.cause, Some(Cause::Save(_)))
    }

    pub fn is_of_disk(&self) -> bool {
        self.at.0 == Timestamp::MAX
    }
}

/// `nameless` are further copies, which a guess puts at this path.
pub fn gather<'t>(
    timeline: &'t Timeline,
    path: &Path,
    journey: &Journey<'t>,
    nameless: &[&'t Version],
) -> Vec<Evidence<'t>> {
    let mut all = Vec::new();
    for name in journey.names(path) {
        for version in timeline.versions_of(name.path).chain(nameless.iter().copied()) {
            let seen = version.seen().filter(|seen| name.spans(seen.sighting.time));
            all.extend(seen.filter_map(|seen| Evidence::of_sighting(timeline, version, seen)));
        }
        let traces = timeline.traces_of(name.path).filter(|trace| name.spans(trace.time));
        // Git tells of a rename as of a removal too.
        let stays = |trace: &&Trace| name.path == path || trace.fact != Fact::Retired;
        all.extend(traces.filter(stays).filter_map(Evidence::of_trace));
    }
    let gone = |time| Evidence::new((time, Turn::After), Holds::Nothing, Proof::Existed);
    all.extend(journey.vacated.filter(|_| journey.earlier.is_empty()).map(gone));
    all.extend(
        journey.arrivals.iter().map(|&(at, it)| Evidence::of_version((at, Turn::After), it)),
    );
    for &(time, event, effect) in &journey.departures {
        all.push(Evidence { cause: Some(Cause::Event(event, effect)), ..gone(time) });
    }
    // What was never saved counts only for a file of which there is nothing else.
    let is_unsaved = |it: &Evidence| it.kind == Some(CopyKind::Unsaved);
    let is_saved_copy = |it: &Evidence| it.version.is_some() && !is_unsaved(it);
    if all.iter().any(is_unsaved) && (all.iter().any(is_saved_copy) || disk::may_exist(path)) {
        all.retain(|it| !is_unsaved(it));
    }
    sort(&mut all);
    align_gits_times(&mut all);
    all
}

fn sort(all: &mut [Evidence]) {
    all.sort_by_key(|it| {
        let made = it.version.map(|version| (version.time(), version.id));
        (it.at, it.holds == Holds::Nothing, it.kind, made, it.proof, it.written)
    });
}

/// Git counts in seconds, or dates a file by the write itself, which an agent logs a little later.
/// Taken as they stand, its times would show the file flickering between two states.
fn align_gits_times(all: &mut [Evidence]) {
    for place in (0..all.len()).rev() {
        let (evidence, later) = (&all[place], &all[place + 1..]);
        let mut soon_after = later.iter().take_while(|it| not_before(evidence.at.0, it.at.0));
        let is_same = |it: &&Evidence| it.holds.is_same_as(&evidence.holds);
        if evidence.is_dated_by_git
            && let Some(at) = soon_after.find(is_same).map(|same| same.at)
        {
            all[place].at = at;
        }
    }
    all.sort_by_key(|it| (it.at, it.is_dated_by_git && it.written.is_none(), !it.is_save()));
}

/// What is there now, unless that is a folder or cannot be told.
pub fn on_disk<'t>(
    path: &Path,
    earlier: &[Evidence<'t>],
    host: &Host,
    folders: &Folders,
) -> Option<Evidence<'t>> {
    let last = |holds| Evidence::new((Timestamp::MAX, Turn::After), holds, Proof::Existed);
    let now = match path.symlink_metadata() {
        Err(error) if disk::is_absent(&error) => {
            return Some(Evidence {
                written: folders.last_change_above(path),
                ..last(Holds::Nothing)
            });
        }
        now => now.ok()?,
    };
    let (written, versions) =
        (disk::modified(&now), || earlier.iter().rev().filter_map(|it| it.version));
    let seen_last = earlier.last().map(|it| it.at.0);
    let bytes = match indexed(&now, versions()) {
        Some(version) => Bytes::of(version),
        // Most stores copy what a link leads to, so only a link that took a file's place is news.
        None if now.is_symlink() && seen_last.is_some_and(|seen| written > seen) => {
            Bytes::on_disk(Content::from_bytes(disk::read_link(path).ok()?), Some(Mode::Symlink))
        }
        None if now.is_file() && host.may_read(path) && now.len() <= LOAD_LIMIT => {
            // Without a copy, a large file is not worth reading.
            if versions().next().is_none() && now.len() > SMALL_FILE {
                return Some(Evidence { written: Some(written), ..last(Holds::Unknown) });
            }
            let bytes = disk::read(path, LOAD_LIMIT).ok()?;
            let digest = Digest::of(&bytes);
            versions().find(|version| version.content.digest() == digest).map_or_else(
                || Bytes::on_disk(Contents::default().in_file(&bytes, path), None),
                Bytes::of,
            )
        }
        None => return None,
    };
    let holds = Holds::Bytes(bytes);
    let mut same = earlier.iter().rev().filter(|it| it.holds.is_same_as(&holds));
    let version = same.find_map(|it| it.version);
    let holds = version.map_or(holds, |version| Holds::Bytes(Bytes::of(version)));
    Some(Evidence { version, written: Some(written), ..last(holds) })
}

/// Spares reading the thousands of files that nothing has written since git looked at them.
fn indexed<'t>(
    now: &Metadata,
    mut versions: impl Iterator<Item = &'t Version>,
) -> Option<&'t Version> {
    let written = disk::modified(now);
    let is_then = |time: Timestamp| {
        let is_coarse = time.subsec_nanosecond() == 0 || written.subsec_nanosecond() == 0;
        time == written || (is_coarse && time.as_second() == written.as_second())
    };
    versions.find(|version| {
        version.content.size() == now.len()
            && version.fidelity != Fidelity::Partial
            && version.sightings().any(|it| it.kind == CopyKind::Head && is_then(it.time))
    })
}
