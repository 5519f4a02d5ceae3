//! Everything that the stores hold, as one history.

mod calls;
mod commands;
mod event;
mod filter;
mod merge;
mod modes;
mod moment;
mod naming;
mod reach;
mod sighting;
mod store;
mod transfers;
mod version;

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::mem;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use jiff::Timestamp;

pub use event::{Action, Event, GitMove, HadRead, Outcome, Prompt, Watch};
pub use filter::Filter;
pub use moment::{CLOCK_TICK, CallId, Moment, SLACK, Side};
pub use naming::{Clue, KnownPaths, Label, Lead};
pub use reach::{Among, Effect, Reach, Target};
pub use sighting::{CopyKind, Excerpt, Fact, Fidelity, InFile, Mode, Name, Says, Sighting};
pub use store::{Problem, Store, StoreId, StoreKind, Trouble, Visit};
pub use transfers::{Move, Transfer};
pub use version::{Id, Version};

use self::calls::Calls;
use crate::content::Content;
use crate::host::PathMap;

/// What the sources have reported so far.
#[derive(Clone, Default)]
pub struct Findings {
    pub visits: Vec<Visit>,
    pub seen: Vec<Arc<Seen>>,
    pub facts: Vec<Arc<Fact>>,
    pub events: Vec<Arc<Event>>,
    /// The guard's records of calls, which may be among `events` already.
    pub echoes: Vec<Arc<Event>>,
    /// The folders that agents were started in.
    pub projects: HashSet<PathBuf>,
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
    /// Oldest first.
    pub moves: Vec<Move>,
    pub visits: Vec<Visit>,
    /// The folders that agents were started in.
    pub projects: HashSet<PathBuf>,
    files: BTreeMap<PathBuf, Record>,
    calls: Calls,
    /// Bytes that several files share, each once and without a path. Only ids lead here.
    shared: OnceLock<Vec<Version>>,
}

/// All that is known of one path.
#[derive(Default)]
struct Record {
    /// Places in `versions`, so newest first.
    versions: Vec<usize>,
    /// Oldest first.
    facts: Vec<Arc<Fact>>,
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
        let (versions, (events, calls)) =
            rayon::join(|| merge::versions(&findings, &paths), || calls::joined(events, echoes));
        findings.facts.sort_by(|a, b| (a.time, a.order, &a.says).cmp(&(b.time, b.order, &b.says)));
        // Paths are slow to compare, so each is sorted into place only once.
        let mut files: hashbrown::HashMap<&OsStr, Record> = hashbrown::HashMap::new();
        for (place, version) in versions.iter().enumerate() {
            if let Some(path) = &version.path {
                files.entry(path.as_os_str()).or_default().versions.push(place);
            }
        }
        for fact in &findings.facts {
            files.entry(fact.path.as_os_str()).or_default().facts.push(fact.clone());
        }
        let files = files.into_iter().map(|(path, record)| (path.into(), record)).collect();
        let mut timeline = Self {
            versions,
            events,
            visits: findings.visits,
            projects: findings.projects,
            files,
            calls,
            ..Self::default()
        };
        timeline.settle_transfers();
        timeline
    }

    /// Where a copy lies in the order of all things, and the event of the call that gave it.
    pub fn moment_of_sighting(&self, it: &Sighting) -> (Moment, Option<&Arc<Event>>) {
        use CopyKind::{BeforeChange, DroppedStash, Stashed};
        let is_parting = matches!(it.kind, BeforeChange | Stashed | DroppedStash);
        let time = if let InFile::Later(time) = it.in_file { time } else { it.time };
        self.moment(time, it.order, it.call, if is_parting { Side::Before } else { Side::After })
    }

    pub fn moment_of_fact(&self, it: &Fact) -> (Moment, Option<&Arc<Event>>) {
        let is_parting = matches!(it.says, Says::Existed | Says::Absent);
        self.moment(it.time, it.order, it.call, if is_parting { Side::Before } else { Side::After })
    }

    /// `usual` is the side of whatever else happened at that time, for what names no call.
    fn moment(
        &self,
        time: Timestamp,
        order: u32,
        call: Option<(CallId, Side)>,
        usual: Side,
    ) -> (Moment, Option<&Arc<Event>>) {
        let Some((id, side)) = call else {
            return (Moment::new(time, Some(order).filter(|it| *it > 0), usual), None);
        };
        match self.call(id, time) {
            Some(event) => (event.moment().on(side), Some(event)),
            None => (Moment::new(time, Some(order), side), None),
        }
    }

    /// The event of the call with this id that was going on nearest to a time.
    pub fn call(&self, id: CallId, time: Timestamp) -> Option<&Arc<Event>> {
        self.calls.find(id, time, &self.events).map(|place| &self.events[place])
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

    /// Every path that has a version or a fact, in order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Those of the paths that are this one, or inside it.
    pub fn paths_under(&self, place: &Path) -> impl Iterator<Item = &Path> {
        let from_there = self.files.range::<Path, _>((Bound::Included(place), Bound::Unbounded));
        from_there.map(|(path, _)| path.as_path()).take_while(move |path| path.starts_with(place))
    }

    /// Oldest first.
    pub fn facts_of(&self, path: &Path) -> impl DoubleEndedIterator<Item = &Fact> + use<'_> {
        self.files.get(path).into_iter().flat_map(|file| &file.facts).map(|fact| &**fact)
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
