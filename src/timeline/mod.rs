//! Everything that the stores hold, as one history.

mod event;
mod filter;
mod findings;
mod merge;
mod modes;
mod naming;
mod reach;
mod sighting;
mod store;
mod version;

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::mem;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use event::{Action, Event, GitMove, HadRead, Prompt};
pub use filter::Filter;
pub use findings::{Findings, Seen};
pub use naming::{Clue, KnownPaths, Label, Lead};
pub use reach::{Among, Effect, Reach, Target};
pub use sighting::{CopyKind, Excerpt, Fact, Fidelity, InFile, Mode, Name, Sighting, Trace};
pub use store::{Problem, Store, StoreId, StoreKind, Trouble, Visit};
pub use version::{Id, Version};

#[derive(Default)]
pub struct Timeline {
    /// Newest first.
    pub versions: Vec<Version>,
    /// Newest first.
    pub events: Vec<Arc<Event>>,
    pub visits: Vec<Visit>,
    /// The folders that agents were started in.
    pub projects: HashSet<PathBuf>,
    files: BTreeMap<PathBuf, Record>,
    /// Bytes that several files share, each once and without a path. Only ids lead here.
    shared: OnceLock<Vec<Version>>,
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
        let paths = naming::unify_paths(&mut findings);
        let (events, echoes) = (mem::take(&mut findings.events), mem::take(&mut findings.echoes));
        let (versions, events) =
            rayon::join(|| merge::versions(&findings, &paths), || event::joined(events, echoes));
        findings.traces.sort_by(|a, b| (a.time, &a.fact).cmp(&(b.time, &b.fact)));
        // Paths are slow to compare, so each is sorted into place only once.
        let mut files: hashbrown::HashMap<&OsStr, Record> = hashbrown::HashMap::new();
        for (place, version) in versions.iter().enumerate() {
            if let Some(path) = &version.path {
                files.entry(path.as_os_str()).or_default().versions.push(place);
            }
        }
        for trace in &findings.traces {
            files.entry(trace.path.as_os_str()).or_default().traces.push(trace.clone());
        }
        let files = files.into_iter().map(|(path, record)| (path.into(), record)).collect();
        Self {
            versions,
            events,
            visits: findings.visits,
            projects: findings.projects,
            files,
            ..Self::default()
        }
    }

    pub fn visit(&self, id: StoreId) -> &Visit {
        &self.visits[id.0]
    }

    pub fn store(&self, id: StoreId) -> &Store {
        &self.visit(id).store
    }

    /// Each store with how many versions it holds: the fullest first, the absent last.
    pub fn tally(&self) -> Vec<(StoreId, usize)> {
        let mut tally: Vec<_> = (0..self.visits.len()).map(|store| (StoreId(store), 0)).collect();
        for store in self.versions.iter().flat_map(Version::stores) {
            tally[store.0].1 += 1;
        }
        tally.sort_by_key(|&(id, versions)| {
            let Visit { found, store, .. } = self.visit(id);
            (!found, std::cmp::Reverse(versions), store.source, &store.place)
        });
        tally
    }

    /// Every path that has a version or a trace, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Those of the paths that are this one, or inside it.
    pub fn paths_under(&self, place: &Path) -> impl Iterator<Item = &Path> {
        let from_there = self.files.range::<Path, _>((Bound::Included(place), Bound::Unbounded));
        from_there.map(|(path, _)| path.as_path()).take_while(move |path| path.starts_with(place))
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
    ///
    /// An id outlives what is learnt later. That of nameless bytes still leads to them once they
    /// have a path, or several, and that of logged text leads to the raw copy that it has joined.
    pub fn find(&self, prefix: &str) -> Result<&Version, IdError> {
        let prefix = prefix.trim().to_ascii_lowercase();
        let fits = |id: Id| !prefix.is_empty() && id.as_str().starts_with(&prefix);
        let mut fitting: Vec<_> = self.versions.iter().filter(|it| fits(it.id)).collect();
        if fitting.is_empty() {
            fitting.extend(self.versions.iter().filter(|it| it.former_ids().any(fits)));
        }
        match fitting[..] {
            [] => Err(IdError::Unknown),
            [version] => Ok(version),
            _ => (self.without_path(&fitting).filter(|version| fits(version.id)))
                .ok_or_else(|| IdError::Ambiguous(fitting.iter().map(|it| it.id).collect())),
        }
    }

    /// The nameless version of the bytes that these all hold, if they do.
    fn without_path<'a>(&'a self, versions: &[&'a Version]) -> Option<&'a Version> {
        let content = &versions.first()?.content;
        if versions.iter().any(|version| version.content != *content) {
            return None;
        }
        versions.iter().copied().find(|version| version.path.is_none()).or_else(|| {
            let shared = self.shared.get_or_init(|| merge::shared_bytes(&self.versions));
            shared.iter().find(|version| version.content == *content)
        })
    }
}
