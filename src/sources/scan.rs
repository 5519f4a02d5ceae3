//! One run over all the stores: likely places first, then the slow and the deep ones.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::prelude::*;

use super::{Folder, Home, Reporter, SOURCES, folders};
use crate::content::Contents;
use crate::disk;
use crate::host::Host;
use crate::timeline::{Findings, Name, Store, StoreId, Timeline, Visit};

type Job = Box<dyn FnOnce(&Scan) + Send>;

pub struct Scan {
    pub host: Host,
    pub contents: Contents,
    pub(super) findings: Mutex<Findings>,
    /// Folders that have been shown to the sources.
    visited: Mutex<HashSet<PathBuf>>,
    claimed: Mutex<HashSet<PathBuf>>,
    folders: Mutex<Vec<Arc<Folder>>>,
    mentioned: Mutex<Vec<PathBuf>>,
    postponed: Mutex<Vec<Job>>,
    deadline: Mutex<Option<Instant>>,
}

impl Scan {
    pub fn new(host: Host, contents: Contents) -> Self {
        Self {
            findings: Mutex::new(Findings { map: host.map.clone(), ..Findings::default() }),
            host,
            contents,
            visited: Mutex::default(),
            claimed: Mutex::default(),
            folders: Mutex::default(),
            mentioned: Mutex::default(),
            postponed: Mutex::default(),
            deadline: Mutex::default(),
        }
    }

    /// Reads everything. The deep pass gets `budget`, or all the time that it needs.
    pub fn run(&self, budget: Option<Duration>) {
        rayon::join(
            || self.read_folders(folders::around_cwd(&self.host)),
            || self.read_home(&Home::own(&self.host)),
        );
        self.read_mentioned_folders();
        self.read_folders(folders::below(&self.host.home));
        self.later(Self::read_windows_profiles);

        *self.deadline.lock() = budget.map(|budget| Instant::now() + budget);
        loop {
            let jobs = std::mem::take(&mut *self.postponed.lock());
            if jobs.is_empty() {
                break;
            }
            jobs.into_par_iter().with_max_len(1).for_each(|job| job(self));
            self.read_mentioned_folders();
        }
    }

    /// The timeline of all that has been read so far. Any thread may ask, at any time.
    pub fn timeline(&self) -> Timeline {
        self.draft().with_guesses()
    }

    /// Like [`Self::timeline`], but quicker: it loads nothing to guess where nameless bytes belong.
    pub fn draft(&self) -> Timeline {
        let findings = self.findings.lock().clone();
        Timeline::new(findings)
    }

    /// How many reports have come in. The timeline changes only when this does.
    pub fn progress(&self) -> usize {
        let Findings { visits, seen, traces, events, echoes, .. } = &*self.findings.lock();
        visits.len() + seen.len() + traces.len() + events.len() + echoes.len()
    }

    /// Lists a store that is known to exist, and returns the way to report what it holds.
    pub fn report(&self, store: Store) -> Reporter<'_> {
        Reporter::new(self, self.list(store, true))
    }

    /// Like [`Self::report`] for a store that may not exist. An absent one is listed as absent.
    pub fn look_for(&self, store: Store) -> Option<Reporter<'_>> {
        match std::fs::symlink_metadata(&store.place) {
            Err(error) if disk::is_absent(&error) => {
                self.list(store, false);
                None
            }
            _ => Some(self.report(store)),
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

    /// The user's folders that have been listed so far. Work that is put off sees the most.
    pub fn folders(&self) -> Vec<Arc<Folder>> {
        self.folders.lock().clone()
    }

    /// Puts off slow work until the likely places have been read.
    pub fn later(&self, job: impl FnOnce(&Scan) + Send + 'static) {
        self.postponed.lock().push(Box::new(job));
    }

    pub(super) fn is_past_deadline(&self) -> bool {
        self.deadline.lock().is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn list(&self, store: Store, found: bool) -> StoreId {
        let visits = &mut self.findings.lock().visits;
        visits.push(Visit { store, found, problems: Vec::new(), problem_count: 0 });
        StoreId(visits.len() - 1)
    }

    fn read_home(&self, home: &Home) {
        SOURCES.par_iter().with_max_len(1).for_each(|source| source.read_home(self, home));
    }

    /// From inside WSL, the stores of the user's Windows side, which are slow to reach.
    fn read_windows_profiles(&self) {
        let profiles = self.host.map.wsl().into_iter().flat_map(|wsl| wsl.profiles(&self.host));
        for profile in profiles.filter(|it| self.host.reaches(it) && *it != self.host.home) {
            self.read_home(&Home::other(profile));
        }
    }

    fn read_folders(&self, folders: impl Iterator<Item = Folder> + Send) {
        folders
            .filter(|folder| {
                self.host.reaches(&folder.path) && self.visited.lock().insert(folder.path.clone())
            })
            .par_bridge()
            .for_each(|folder| {
                SOURCES.iter().for_each(|source| source.read_folder(self, &folder));
                self.folders.lock().push(Arc::new(folder));
            });
    }

    fn read_mentioned_folders(&self) {
        let mut mentioned = std::mem::take(&mut *self.mentioned.lock());
        let findings = self.findings.lock();
        let files = findings.seen.iter().filter_map(|seen| match &seen.sighting.name {
            Name::Path(path) => Some(path),
            _ => None,
        });
        let files = files.chain(findings.traces.iter().map(|trace| &trace.path));
        let parents: HashSet<_> =
            files.filter_map(|file| Some(file.parent()?.as_os_str())).collect();
        mentioned.extend(parents.into_iter().map(PathBuf::from));
        drop(findings);

        let mut wanted: HashSet<&Path> =
            mentioned.iter().flat_map(|folder| folder.ancestors()).collect();
        wanted.retain(|folder| self.host.reaches(folder) && !self.visited.lock().contains(*folder));
        self.read_folders(wanted.into_iter().filter_map(Folder::list));
    }
}
