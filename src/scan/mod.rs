//! One run over all the stores: likely places first, then the slow and the deep ones.

mod access;
mod projects;
#[cfg(test)]
mod tests;

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, mpsc};
use std::time::{Duration, Instant};

use hashbrown::HashSet;
use parking_lot::Mutex;
use rayon::prelude::*;

use self::access::Access;
use crate::content::Contents;
use crate::host::Host;
use crate::replay::Agents;
use crate::sources::{Collector, Folder, Home, SOURCES, Source};
use crate::timeline::{Findings, Timeline};

const THREAD_NAME: &str = "scan";

static ALL_SOURCES: LazyLock<Vec<&dyn Source>> =
    LazyLock::new(|| [&[&Agents as _], SOURCES].concat());

pub struct Scan {
    pub collector: Collector,
    /// For how long, at most, the current folder is read before anything else.
    pub head_start: Duration,
    sources: &'static [&'static dyn Source],
    /// Folders that have been shown to the sources.
    visited: Mutex<HashSet<PathBuf>>,
    /// How many sightings and facts have had their folders looked at.
    followed: Mutex<(usize, usize)>,
    access: Access,
}

impl Scan {
    pub fn new(host: Host, contents: Contents) -> Self {
        let access = Access::new(&host);
        Self {
            collector: Collector::new(host, contents),
            head_start: Duration::ZERO,
            sources: &ALL_SOURCES,
            visited: Mutex::default(),
            followed: Mutex::default(),
            access,
        }
    }

    /// Reads everything. The deep pass gets `budget`, or all the time that it needs.
    pub fn run(&self, budget: Option<Duration>) {
        self.on_own_threads(|| self.read_stores(budget));
    }

    /// A thread that waits takes on other work of its pool, and is gone until that is done. So
    /// searching, planning and the current folder must not share a pool with all the logs.
    fn on_own_threads(&self, read: impl Fn() + Sync) {
        let run = || contain(&self.collector, &read);
        match rayon::ThreadPoolBuilder::new().thread_name(|_| THREAD_NAME.into()).build() {
            Ok(threads) => threads.install(run),
            Err(_) => run(),
        }
    }

    /// Whether a panic on this thread will be caught, and shown as a store's trouble.
    pub fn contains_panics_here() -> bool {
        std::thread::current().name() == Some(THREAD_NAME)
    }

    fn read_stores(&self, budget: Option<Duration>) {
        let (collector, access, sources) = (&self.collector, &self.access, self.sources);
        let read_nearby = || self.read_folders(projects::around_cwd(&collector.host, access));
        std::thread::scope(|scope| {
            let (running, finished) = mpsc::channel::<()>();
            scope.spawn(move || {
                self.on_own_threads(read_nearby);
                drop(running);
            });
            let _ = finished.recv_timeout(self.head_start);
            read_home(sources, collector, &Home::own(&collector.host));
        });
        self.read_mentioned_folders();
        self.read_folders(projects::below(&collector.host.home, access));
        collector.later(move |collector| read_windows_profiles(sources, collector));
        self.read_postponed(budget);
        access.report(collector);
        collector.take_last().into_iter().for_each(|job| contain(collector, || job(collector)));
    }

    fn read_postponed(&self, budget: Option<Duration>) {
        let collector = &self.collector;
        collector.set_deadline(budget.map(|budget| Instant::now() + budget));
        while let jobs = collector.take_postponed()
            && !jobs.is_empty()
        {
            jobs.into_par_iter()
                .with_max_len(1)
                .for_each(|job| contain(collector, || job(collector)));
            self.read_mentioned_folders();
        }
    }

    /// The timeline of all that has been read so far. Any thread may ask, at any time. It loads
    /// nothing to guess where nameless bytes belong.
    pub fn draft(&self) -> Timeline {
        let findings = self.collector.findings.lock().clone();
        self.draft_of(findings)
    }

    /// The finished timeline. What only the reading needed is freed.
    pub fn into_timeline(mut self) -> Timeline {
        let findings = mem::take(self.collector.findings.get_mut());
        let contents = mem::take(&mut self.collector.contents);
        rayon::spawn(move || drop(contents));
        self.draft_of(findings).with_guesses()
    }

    fn draft_of(&self, mut findings: Findings) -> Timeline {
        findings.follow_renamed_projects(&self.collector.host, &|it| self.access.may_explore(it));
        Timeline::new(findings)
    }

    /// How many reports have come in. The timeline changes only when this does.
    pub fn progress(&self) -> usize {
        let Findings { visits, seen, facts, events, echoes, .. } = &*self.collector.findings.lock();
        visits.len() + seen.len() + facts.len() + events.len() + echoes.len()
    }

    fn read_folders(&self, folders: impl Iterator<Item = Folder> + Send) {
        let Self { collector, visited, sources, .. } = self;
        folders
            .filter(|it| collector.host.reaches(&it.path) && visited.lock().insert(it.path.clone()))
            .par_bridge()
            .for_each(|folder| {
                for source in *sources {
                    collector.contain(source.name(), &folder.path, || {
                        source.read_folder(collector, &folder)
                    });
                }
                collector.add_folder(folder);
            });
    }

    fn read_mentioned_folders(&self) {
        let Self { collector, visited, access, .. } = self;
        let mut mentioned = collector.take_mentioned();
        let findings = collector.findings.lock();
        let now = (findings.seen.len(), findings.facts.len());
        let (seen, facts) = mem::replace(&mut *self.followed.lock(), now);
        let files = findings.seen.iter().skip(seen).filter_map(|seen| seen.sighting.name.path());
        let files = files.chain(findings.facts.iter().skip(facts).map(|it| it.path.as_path()));
        let files: HashSet<_> = files.map(Path::as_os_str).collect();
        let parents = files.into_iter().filter_map(|file| Path::new(file).parent());
        let parents: HashSet<_> = parents.map(Path::as_os_str).collect();
        mentioned.extend(parents.into_iter().map(PathBuf::from));
        drop(findings);

        let mut wanted: HashSet<&Path> =
            mentioned.iter().flat_map(|folder| folder.ancestors()).collect();
        wanted.retain(|folder| collector.host.reaches(folder) && !visited.lock().contains(*folder));
        self.read_folders(wanted.into_iter().filter_map(|folder| access.list(folder)));
    }
}

/// For work that belongs to no one reader.
fn contain(collector: &Collector, work: impl FnOnce()) {
    collector.contain("unlose", &collector.host.home, work);
}

fn read_home(sources: &[&dyn Source], collector: &Collector, home: &Home) {
    sources.par_iter().with_max_len(1).for_each(|source| {
        collector.contain(source.name(), &home.path, || source.read_home(collector, home));
    });
}

/// From inside WSL, the stores of the user's Windows side, which are slow to reach.
fn read_windows_profiles(sources: &[&dyn Source], collector: &Collector) {
    let host = &collector.host;
    let profiles = host.windows_profiles().into_iter();
    for profile in profiles.filter(|it| host.reaches(it) && *it != host.home) {
        read_home(sources, collector, &Home::other(profile));
    }
}
