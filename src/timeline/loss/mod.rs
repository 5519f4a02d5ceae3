//! What was lost: the timeline held against the disk, with ordinary work left out.

mod cause;
mod damaged;
mod history;
mod missing;
mod nameless;
mod renames;
mod scratch;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use serde::Serialize;

use self::cause::Causes;
use self::history::History;
use self::renames::Renames;
use super::{Event, Timeline, Version};
use crate::disk;
use crate::host::Host;

/// How far two programs' times for one moment may differ. Git counts in whole seconds.
const SLACK: SignedDuration = SignedDuration::from_secs(2);

/// Losses with no known cause that follow each other this closely are taken for one incident.
const ONE_SWEEP: SignedDuration = SignedDuration::from_mins(2);

#[derive(Clone, Debug)]
pub struct Loss {
    /// A copy that its store kept without a whole name has none.
    pub path: Option<PathBuf>,
    pub state: LossState,
    /// When it happened, as closely as is known.
    pub time: Timestamp,
    pub cause: Option<Arc<Event>>,
    /// The last good version before the loss. A file can be known to have existed and have none.
    pub copy: Option<Version>,
    /// How many lines the damaged file has now.
    pub lines_now: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LossState {
    Missing,
    Emptied,
    /// Most of what it said is gone.
    Replaced,
    /// Thrown back to an older state.
    Reverted,
}

/// What a set of losses is listed under: the event that did it, or else where and when.
#[derive(Clone, Debug, PartialEq)]
pub enum Incident {
    Event(Arc<Event>),
    Unexplained(PathBuf, Timestamp),
}

impl Loss {
    /// The path, or else the likeliest guess.
    pub fn place(&self) -> Option<&Path> {
        self.path.as_deref().or_else(|| self.copy.as_ref()?.likely_paths().next())
    }

    pub fn has_complete_copy(&self) -> bool {
        self.copy.as_ref().is_some_and(|copy| copy.fidelity != super::Fidelity::Partial)
    }
}

/// Every loss: those in the current folder first, then newest first.
pub fn losses(timeline: &Timeline, host: &Host) -> Vec<Loss> {
    let (causes, renames) = (Causes::new(timeline), Renames::new(host));
    let loss_at = |path: &Path| {
        let history = History::of(timeline, path, &causes);
        if history.is_build_output(&host.home) {
            return None;
        }
        match std::fs::symlink_metadata(path) {
            Ok(now) if now.is_file() && host.may_read(path) => {
                damaged::loss(&history, &now, &causes)
            }
            Err(error) if disk::is_absent(&error) => missing::loss(&history, &causes, &renames),
            _ => None,
        }
    };
    let paths: Vec<_> = timeline.paths().filter(|path| path.is_absolute()).collect();
    let mut losses: Vec<_> = paths.into_par_iter().filter_map(loss_at).collect();
    losses.extend(nameless::reset_away(timeline));
    losses.extend(nameless::backed_up(timeline, &causes, &renames));
    let elsewhere = |loss: &Loss| loss.place().is_some_and(|place| !place.starts_with(&host.cwd));
    losses.sort_by_cached_key(|loss| (elsewhere(loss), Reverse(loss.time)));
    losses
}

/// Losses under their incidents, which keep the order of their first losses.
pub fn incidents<'l>(losses: impl IntoIterator<Item = &'l Loss>) -> Vec<(Incident, Vec<&'l Loss>)> {
    let mut incidents: Vec<(Incident, Vec<&Loss>)> = Vec::new();
    #[derive(PartialEq, Eq, Hash)]
    enum Key<'l> {
        Event(*const Event),
        Folder(&'l Path, Timestamp),
    }
    let (mut places, mut latest_in) = (HashMap::new(), HashMap::new());
    let mut projects = HashMap::new();
    for loss in losses {
        let folder = loss.place().and_then(Path::parent).unwrap_or(Path::new(""));
        let (key, incident) = match &loss.cause {
            Some(event) => (Key::Event(Arc::as_ptr(event)), Incident::Event(event.clone())),
            None => {
                let project = *projects.entry(folder).or_insert_with(|| project_of(folder));
                let latest = latest_in.entry(project).or_insert((loss.time, loss.time));
                // A pause between losses in one folder starts another incident.
                if latest.1.duration_since(loss.time).abs() > ONE_SWEEP {
                    latest.0 = loss.time;
                }
                latest.1 = loss.time;
                (
                    Key::Folder(project, latest.0),
                    Incident::Unexplained(project.to_owned(), latest.0),
                )
            }
        };
        let place = *places.entry(key).or_insert(incidents.len());
        if place == incidents.len() {
            incidents.push((incident, Vec::new()));
        }
        incidents[place].1.push(loss);
    }
    incidents
}

/// The folder's repository; outside one, the highest folder that went with it, or else itself.
fn project_of(folder: &Path) -> &Path {
    let is_gone = |folder: &&Path| folder.parent().is_some() && !folder.exists();
    disk::work_tree_around(folder)
        .or_else(|| folder.ancestors().take_while(is_gone).last())
        .unwrap_or(folder)
}

/// Whether `time` is `moment` or later, allowing for clocks that disagree a little.
fn not_before(time: Timestamp, moment: Timestamp) -> bool {
    moment.duration_since(time) <= SLACK
}

fn coincide(one: Timestamp, other: Timestamp) -> bool {
    not_before(one, other) && not_before(other, one)
}
