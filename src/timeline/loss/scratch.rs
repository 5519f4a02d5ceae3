//! Files that an agent made for a moment's use and then cleared away.

use std::ffi::OsStr;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use super::cause::Causes;
use super::history::History;
use crate::timeline::{Action, CopyKind, Event, Fact, StoreKind, Target};

const LIFETIME: SignedDuration = SignedDuration::from_mins(30);
const TEMPORARY_FOLDERS: [&str; 3] = ["tmp", "temp", "scratch"];
const TEMPORARY_WORDS: [&str; 8] =
    ["tmp", "temp", "scratch", "debug", "test", "repro", "log", "bak"];

/// An agent also removes what it wrote for the user, so it takes every one of these signs.
pub fn is_scratch(history: &History, removal: &Event, causes: &Causes) -> bool {
    let path = history.path;
    let is_the_agents_alone = history.moments.iter().all(|moment| {
        matches!(moment.store, StoreKind::Conversation | StoreKind::Snapshots | StoreKind::Vault)
    });
    removal.session.is_some()
        && removal.removed().any(|target| matches!(target, Target::Path(it) if it == path))
        && is_the_agents_alone
        && (has_temporary_name(path) || is_used_by(removal, path))
        && made_at(history, causes).is_some_and(|it| removal.time.duration_since(it) < LIFETIME)
}

/// When an agent last made the file, if it was not there before the agent first wrote it.
fn made_at(history: &History, causes: &Causes) -> Option<Timestamp> {
    let first = history.moments.first().filter(|first| first.kind == CopyKind::OnDisk)?;
    let traces = history.timeline.traces_of(history.path);
    let absences = traces.filter(|trace| trace.fact == Fact::Absent).map(|trace| trace.time);
    let last = history.moments.last()?.time;
    let times: Vec<_> =
        absences.chain(causes.shell_writes(history.path)).filter(|&time| time <= last).collect();
    times.iter().max().copied().filter(|_| times.iter().any(|&time| time <= first.time))
}

fn has_temporary_name(path: &Path) -> bool {
    let lower = |name: Option<&OsStr>| name.unwrap_or_default().to_string_lossy().to_lowercase();
    let (name, folder) = (lower(path.file_name()), lower(path.parent().and_then(Path::file_name)));
    TEMPORARY_FOLDERS.contains(&&*folder)
        || name.split(|c: char| !c.is_alphabetic()).any(|word| TEMPORARY_WORDS.contains(&word))
}

/// As in `python check.py && rm check.py`.
fn is_used_by(removal: &Event, path: &Path) -> bool {
    let Action::Ran(command) = &removal.action else { return false };
    let words = command.split(|c: char| c.is_whitespace() || ";&|<>()'\"".contains(c));
    words.filter(|word| Path::new(word).file_name() == path.file_name()).count() > 1
}
