//! Where each agent session has acted, by the same events that explain the histories.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::timeline::Timeline;

/// Gemini names a log after only this much of its session's id.
const ID_START: usize = 8;

/// The files and folders that the steps of each session could reach.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct SessionPlaces(BTreeMap<String, BTreeSet<PathBuf>>);

impl SessionPlaces {
    pub fn new(timeline: &Timeline) -> Self {
        let mut all: BTreeMap<String, BTreeSet<_>> = BTreeMap::new();
        for event in &timeline.events {
            if let Some(id) = event.session.as_deref() {
                let places = all.entry(id.get(..ID_START).unwrap_or(id).into()).or_default();
                places.extend(event.targets().map(|target| target.base().to_owned()));
            }
        }
        Self(all)
    }

    /// Those of the session that writes this log. Agents name the log, or its folder, after it.
    pub fn of_log(&self, log: &Path) -> impl Iterator<Item = PathBuf> {
        let names = log.iter().rev().take(2).map(|name| name.to_string_lossy());
        let names: Vec<_> = names.collect();
        let own = self.0.iter().filter(move |(id, _)| names.iter().any(|it| it.contains(*id)));
        own.flat_map(|(_, places)| places).cloned()
    }
}
