//! Everything that the stores hold, as one history.

mod event;
mod filter;
mod loss;
mod merge;
mod naming;
mod sighting;
mod store;
mod version;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use event::{Action, Event, GitMove, Target};
pub use filter::Filter;
pub use loss::{Incident, Loss, LossState, incidents, losses};
pub use naming::{Clue, KnownPaths, Lead};
pub use sighting::{Excerpt, Fact, Fidelity, Mode, Name, Sighting, Standing, Trace};
pub use store::{Problem, Store, StoreId, StoreKind, Trouble, Visit};
pub use version::{Id, Version};

use crate::content::Content;
use crate::host::PathMap;

/// What the sources have reported so far.
#[derive(Clone, Default)]
pub struct Findings {
    pub visits: Vec<Visit>,
    pub seen: Vec<Arc<Seen>>,
    pub traces: Vec<Arc<Trace>>,
    pub events: Vec<Arc<Event>>,
    /// How the recorded paths became local ones.
    pub map: PathMap,
}

/// A sighting, with the bytes that it is of and the store that it came from.
#[derive(Debug)]
pub struct Seen {
    pub store: StoreId,
    pub content: Content,
    pub sighting: Sighting,
}

#[derive(Default)]
pub struct Timeline {
    /// Newest first.
    pub versions: Vec<Version>,
    /// Newest first.
    pub events: Vec<Arc<Event>>,
    pub visits: Vec<Visit>,
    files: BTreeMap<PathBuf, Record>,
}

/// All that is known of one path.
#[derive(Default)]
struct Record {
    /// Places in `versions`, so newest first.
    versions: Vec<usize>,
    /// Oldest first.
    traces: Vec<Arc<Trace>>,
}

/// Why an id does not stand for one version.
#[derive(Debug, PartialEq, Eq)]
pub enum IdError {
    Unknown,
    Ambiguous(Vec<Id>),
}

impl Timeline {
    pub fn new(mut findings: Findings) -> Self {
        let versions = merge::versions(&findings);
        let mut files: BTreeMap<PathBuf, Record> = BTreeMap::new();
        for (place, version) in versions.iter().enumerate() {
            if let Some(path) = &version.path {
                files.entry(path.clone()).or_default().versions.push(place);
            }
        }
        findings.traces.sort_by_key(|trace| trace.time);
        for trace in findings.traces {
            files.entry(trace.path.clone()).or_default().traces.push(trace);
        }
        findings.events.sort_by_key(|event| std::cmp::Reverse(event.time));
        findings.events.dedup();
        Self { versions, events: findings.events, visits: findings.visits, files }
    }

    pub fn store(&self, id: StoreId) -> &Store {
        &self.visits[id.0].store
    }

    /// Each store with how many versions it holds: the fullest first, the absent last.
    pub fn tally(&self) -> Vec<(&Visit, usize)> {
        let mut tally: Vec<_> = self.visits.iter().map(|visit| (visit, 0)).collect();
        for store in self.versions.iter().flat_map(Version::stores) {
            tally[store.0].1 += 1;
        }
        tally.sort_by_key(|&(Visit { found, store, .. }, versions)| {
            (!found, std::cmp::Reverse(versions), store.source, &store.place)
        });
        tally
    }

    /// Every path that has a version or a trace, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Oldest first.
    pub fn traces_of(&self, path: &Path) -> impl DoubleEndedIterator<Item = &Trace> + use<'_> {
        self.files.get(path).into_iter().flat_map(|file| &file.traces).map(|trace| &**trace)
    }

    /// The versions of one file, newest first.
    pub fn versions_of(&self, path: &Path) -> impl Iterator<Item = &Version> {
        self.files
            .get(path)
            .into_iter()
            .flat_map(|file| &file.versions)
            .map(|&place| &self.versions[place])
    }

    /// The version whose id starts with this text.
    pub fn find(&self, prefix: &str) -> Result<&Version, IdError> {
        let prefix = prefix.trim().to_ascii_lowercase();
        let fits =
            |version: &&Version| !prefix.is_empty() && version.id.as_str().starts_with(&prefix);
        let fitting: Vec<_> = self.versions.iter().filter(fits).collect();
        match fitting[..] {
            [] => Err(IdError::Unknown),
            [version] => Ok(version),
            _ => fitting.iter().copied().find(|version| version.id.as_str() == prefix).ok_or_else(
                || IdError::Ambiguous(fitting.iter().map(|version| version.id).collect()),
            ),
        }
    }
}
