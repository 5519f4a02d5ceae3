//! What the readers of one scan share: their findings, and the work that they have put off.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::Folder;
use super::focus::Focus;
use super::set_aside::{SetAside, Unread};
use super::volumes::Volumes;
use crate::content::Contents;
use crate::disk;
use crate::host::Host;
use crate::timeline::{CopyKind, Effect, Fact, Findings, Name, Store, StoreId, Visit};

type Job = Box<dyn FnOnce(&Collector) + Send>;

pub struct Collector {
    pub host: Host,
    pub contents: Contents,
    pub findings: Mutex<Findings>,
    /// Without one, nothing is set aside.
    pub focus: Option<Arc<Focus>>,
    claimed: Mutex<HashSet<PathBuf>>,
    folders: Mutex<Vec<Arc<Folder>>>,
    mentioned: Mutex<Vec<PathBuf>>,
    postponed: Mutex<Vec<Job>>,
    set_aside: Mutex<Vec<(SetAside, Job)>>,
    last: Mutex<Vec<Job>>,
    to_rebuild: Mutex<Vec<Arc<Path>>>,
    deadline: Mutex<Option<Instant>>,
    volumes: OnceLock<Volumes>,
}

impl Collector {
    pub fn new(host: Host, contents: Contents) -> Self {
        Self {
            findings: Mutex::new(Findings { map: host.map.clone(), ..Findings::default() }),
            host,
            contents,
            claimed: Mutex::default(),
            folders: Mutex::default(),
            mentioned: Mutex::default(),
            postponed: Mutex::default(),
            focus: None,
            set_aside: Mutex::default(),
            last: Mutex::default(),
            to_rebuild: Mutex::default(),
            deadline: Mutex::default(),
            volumes: OnceLock::new(),
        }
    }

    /// Lists a store as absent, unless one of the same source has been found elsewhere.
    pub fn list_if_none_found(&self, store: Store) {
        let is_found = self.findings.lock().visits.iter().any(|it| it.store.source == store.source);
        if !is_found {
            self.list(store, false);
        }
    }

    /// Whether this is the first time that a store was reached, as there may be several ways to it.
    pub fn claim(&self, place: &Path) -> bool {
        let place = disk::real(place);
        self.claimed.lock().insert(place)
    }

    /// Asks for a folder to be shown to every source. Those of sighted files are shown anyway.
    pub fn mention(&self, folder: PathBuf) {
        self.mentioned.lock().push(folder);
    }

    pub fn take_mentioned(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.mentioned.lock())
    }

    /// The user's folders that have been listed so far. Work that is put off sees the most.
    pub fn folders(&self) -> Vec<Arc<Folder>> {
        self.folders.lock().clone()
    }

    /// The first to ask may wait a second, for a volume that does not answer.
    pub(super) fn volumes(&self) -> &Volumes {
        self.volumes.get_or_init(|| Volumes::within_reach(&self.host))
    }

    /// The places that, by what has been read so far, lost a file or its bytes. The latest is first.
    pub(super) fn harmed_places(&self) -> Vec<PathBuf> {
        // What a focused scan has set aside may tell of more.
        let unread = self.take_set_aside(|unread| unread.kind != Unread::LargeFile);
        unread.into_par_iter().for_each(|(_, job)| job(self));
        let Findings { events, seen, traces, .. } = self.findings.lock().clone();
        let harmed = events.iter().flat_map(|event| {
            let harms = event.reach.iter().filter(|it| {
                matches!(it.effect, Effect::Removes | Effect::Replaces | Effect::Discards)
            });
            harms.map(|reach| (event.time, reach.target.base()))
        });
        let sighted =
            seen.iter().map(|seen| &seen.sighting).filter_map(|it| match (&it.name, it.kind) {
                (_, CopyKind::Committed | CopyKind::Abandoned) => None,
                (Name::Path(path), _) => Some((it.time, path.as_path())),
                _ => None,
            });
        let traced = traces
            .iter()
            .filter(|it| it.fact == Fact::Existed)
            .map(|it| (it.time, it.path.as_path()));
        let mut asked = HashSet::new();
        let gone =
            sighted.chain(traced).filter(|&(_, path)| asked.insert(path) && !disk::may_exist(path));
        let mut places: Vec<_> = harmed.chain(gone).collect();
        places.sort_by_key(|&(time, _)| std::cmp::Reverse(time));
        places.into_iter().map(|(_, place)| place.to_owned()).collect()
    }

    pub fn add_folder(&self, folder: Folder) {
        self.folders.lock().push(Arc::new(folder));
    }

    /// Puts off slow work until the likely places have been read.
    pub fn later(&self, job: impl FnOnce(&Self) + Send + 'static) {
        self.postponed.lock().push(Box::new(job));
    }

    pub fn take_postponed(&self) -> Vec<Job> {
        std::mem::take(&mut self.postponed.lock())
    }

    /// Puts off work until all the stores have been read.
    pub fn last(&self, job: impl FnOnce(&Self) + Send + 'static) {
        self.last.lock().push(Box::new(job));
    }

    pub fn take_last(&self) -> Vec<Job> {
        std::mem::take(&mut self.last.lock())
    }

    /// Notes that work put off till [`Self::last`] makes versions of a file from its other copies.
    pub fn will_rebuild(&self, file: &Path) {
        self.to_rebuild.lock().push(file.into());
    }

    pub fn files_to_rebuild(&self) -> Vec<Arc<Path>> {
        self.to_rebuild.lock().clone()
    }

    /// Keeps reading that the focus rules out. Its files still help to name other stores' copies.
    pub fn set_aside<'p>(
        &self,
        kind: Unread,
        files: impl IntoIterator<Item = &'p Path>,
        job: impl FnOnce(&Self) + Send + 'static,
    ) {
        let is_old = kind == Unread::Copies && self.deadline.lock().is_some();
        let kind = if is_old { Unread::OldCopies } else { kind };
        let known = &mut self.findings.lock().set_aside;
        let files =
            files.into_iter().map(|file| known.get_or_insert_with(file, |it| it.into()).clone());
        let unread = SetAside { kind, files: files.collect() };
        self.set_aside.lock().push((unread, Box::new(job)));
    }

    pub fn files_set_aside(&self, kind: Unread) -> HashSet<Arc<Path>> {
        let all = self.set_aside.lock();
        let of_kind = all.iter().filter(|(unread, _)| unread.kind == kind);
        of_kind.flat_map(|(unread, _)| &unread.files).cloned().collect()
    }

    pub fn take_set_aside(&self, is_wanted: impl Fn(&SetAside) -> bool) -> Vec<(Unread, Job)> {
        let mut all = self.set_aside.lock();
        let wanted = all.extract_if(.., |(unread, _)| is_wanted(unread));
        wanted.map(|(unread, job)| (unread.kind, job)).collect()
    }

    pub fn set_deadline(&self, deadline: Option<Instant>) {
        *self.deadline.lock() = deadline;
    }

    pub(super) fn is_past_deadline(&self) -> bool {
        self.deadline.lock().is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(super) fn list(&self, store: Store, found: bool) -> StoreId {
        let visits = &mut self.findings.lock().visits;
        visits.push(Visit { store, found, problems: Vec::new(), problem_count: 0 });
        StoreId(visits.len() - 1)
    }
}
