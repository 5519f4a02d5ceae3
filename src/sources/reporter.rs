//! How a source tells the timeline what one store holds.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::focus::{Besides, Focus};
use super::set_aside::Unread;
use super::{Collector, panics};
use crate::content::{Content, LOAD_LIMIT};
use crate::timeline::{Event, Fact, Mode, Problem, Seen, Sighting, Store, StoreId, Trace, Trouble};
use crate::{disk, text};

const PROBLEMS_KEPT: usize = 50;
/// Binary files above this size are hashed as a stream, in the deep pass.
const SMALL_FILE: u64 = 4 << 20;

/// Reads files for a source and takes its reports. Whatever fails here becomes a problem of the store.
#[derive(Clone, Copy)]
pub struct Reporter<'a> {
    pub collector: &'a Collector,
    store: StoreId,
}

/// What a plain copy's own directory entry tells.
#[derive(Clone, Copy)]
pub struct FileCopy {
    pub modified: Timestamp,
    pub mode: Option<Mode>,
}

impl Collector {
    /// Lists a store that is known to exist, and returns the way to report what it holds.
    pub fn report(&self, store: Store) -> Reporter<'_> {
        Reporter::new(self, self.list(store, true))
    }

    /// Like [`Self::report`] for a store that may not exist. An absent one is listed as absent.
    pub fn look_for(&self, store: Store) -> Option<Reporter<'_>> {
        if disk::may_exist(&store.place) {
            return Some(self.report(store));
        }
        self.list(store, false);
        None
    }
}

impl<'a> Reporter<'a> {
    pub fn new(collector: &'a Collector, store: StoreId) -> Self {
        Self { collector, store }
    }

    /// For work that outlives this reporter, to make another with.
    pub fn id(self) -> StoreId {
        self.store
    }

    pub fn saw(self, content: Content, sighting: Sighting) {
        let seen = Arc::new(Seen { store: self.store, content, sighting });
        self.collector.findings.lock().seen.push(seen);
    }

    /// Reports a file that is, as a whole, a copy of one of the user's.
    pub fn saw_file(self, file: &Path, describe: impl FnOnce(FileCopy) -> Sighting) {
        let Some((open, metadata)) = self.open(file) else { return };
        let mode = disk::permissions(&metadata).map(Mode::File);
        let sighting = describe(FileCopy { modified: disk::modified(&metadata), mode });
        let focus = self.focus().zip(sighting.name.path());
        let focus = focus.filter(|&(focus, path)| !focus.wants(path));
        self.read_copy(file, (open, metadata.len()), focus.map(|(focus, _)| focus), sighting);
    }

    /// A focus is given if it does not want the copy for its path.
    fn read_copy(
        self,
        file: &Path,
        (open, size): (File, u64),
        focus: Option<&Focus>,
        sighting: Sighting,
    ) {
        let is_at_hand = size <= SMALL_FILE || (size <= LOAD_LIMIT && starts_as_text(&open));
        if !is_at_hand && starts_as_text(&open) {
            self.problem(file, Trouble::TooLargeToSearch);
        }
        match focus.map(|focus| &focus.besides) {
            Some(Besides::LogsThatHold(_)) if is_at_hand => {
                self.set_copy_aside(Unread::Copies, file, sighting)
            }
            _ if is_at_hand => {
                let Some(bytes) = self.check(file, disk::read_open(&open, size, LOAD_LIMIT)) else {
                    return;
                };
                if focus.is_some_and(|focus| focus.rules_out_by_text(&bytes)) {
                    return self.set_copy_aside(Unread::Copies, file, sighting);
                }
                self.saw(self.collector.contents.in_file(&bytes, file), sighting);
            }
            Some(_) if size > LOAD_LIMIT || !self.collector.contents.is_observed() => {
                self.set_copy_aside(Unread::LargeFile, file, sighting);
            }
            _ => self.stream_later(file.to_owned(), sighting),
        }
    }

    fn stream_later(self, file: PathBuf, sighting: Sighting) {
        self.later(move |store| {
            if !store.is_out_of_time(&file)
                && let Some(content) = store.check(&file, store.collector.contents.streamed(&file))
            {
                store.saw(content, sighting);
            }
        });
    }

    fn set_copy_aside(self, kind: Unread, file: &Path, sighting: Sighting) {
        let (file, path) = (file.to_owned(), sighting.name.path().map(Path::to_owned));
        self.set_aside(kind, path.as_deref(), move |store| {
            if let Some((open, metadata)) = store.open(&file) {
                store.read_copy(&file, (open, metadata.len()), None, sighting);
            }
        });
    }

    /// The scan's focus, unless all of this store is wanted. The copies of a short-lived one may be
    /// taken into the vault, whatever was asked for.
    pub fn focus(self) -> Option<&'a Focus> {
        self.collector.focus.as_deref().filter(|focus| {
            let store = &self.collector.findings.lock().visits[self.store.0].store;
            !store.short_lived && !focus.wants_source(store.source)
        })
    }

    /// Like [`Self::saw_file`], for a file that only its name marks as a copy. A link of such a name
    /// is none: it may lead to any file at all, keys included.
    pub fn saw_stray_file(self, file: &Path, describe: impl FnOnce(FileCopy) -> Sighting) {
        if !(file.is_symlink() && file.is_file()) {
            self.saw_file(file, describe);
        }
    }

    pub fn trace(self, path: PathBuf, time: Timestamp, fact: Fact) {
        self.collector.findings.lock().traces.push(Arc::new(Trace { path, time, fact }));
    }

    pub fn event(self, event: Event) {
        self.collector.findings.lock().events.push(Arc::new(event));
    }

    /// Reports an event that an agent's own log may tell of as well.
    pub fn echo(self, event: Event) {
        self.collector.findings.lock().echoes.push(Arc::new(event));
    }

    pub fn problem(self, place: &Path, trouble: impl Into<Trouble>) {
        let problem = Problem { place: place.components().collect(), trouble: trouble.into() };
        let visit = &mut self.collector.findings.lock().visits[self.store.0];
        if visit.problems.contains(&problem) {
            return;
        }
        visit.problem_count += 1;
        if visit.problems.len() < PROBLEMS_KEPT || problem.trouble == Trouble::StoppedShort {
            visit.problems.push(problem);
        }
    }

    /// Turns a failure at `place` into a problem.
    pub fn check<T>(self, place: &Path, result: Result<T, impl Into<Trouble>>) -> Option<T> {
        result.map_err(|error| self.problem(place, error)).ok()
    }

    pub fn open(self, file: &Path) -> Option<(File, Metadata)> {
        self.check(file, disk::open(file))
    }

    /// A whole file of the store's own, such as an index, and when it was last written.
    pub fn read(self, file: &Path) -> Option<(Vec<u8>, Timestamp)> {
        let (open, metadata) = self.open(file)?;
        let bytes = disk::read_open(&open, metadata.len(), LOAD_LIMIT).map_err(|error| match error
            .kind()
        {
            io::ErrorKind::FileTooLarge => Trouble::TooLarge(LOAD_LIMIT),
            _ => error.into(),
        });
        Some((self.check(file, bytes)?, disk::modified(&metadata)))
    }

    /// The paths in a folder, sorted. A folder that does not exist is empty and no problem.
    pub fn list(self, folder: &Path) -> Vec<PathBuf> {
        let entries = match std::fs::read_dir(folder) {
            Err(error) if disk::is_absent(&error) => None,
            entries => self.check(folder, entries),
        };
        let entries = entries.into_iter().flatten().filter_map(|entry| self.check(folder, entry));
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths
    }

    /// Puts off slow work on this store until the likely places have been read.
    pub fn later(self, job: impl FnOnce(Reporter) + Send + 'static) {
        self.collector.later(self.detached(job));
    }

    /// Keeps reading of these files' copies that the focus rules out, in case it is needed after all.
    pub fn set_aside<'p>(
        self,
        kind: Unread,
        files: impl IntoIterator<Item = &'p Path>,
        job: impl FnOnce(Reporter) + Send + 'static,
    ) {
        self.collector.set_aside(kind, files, self.detached(job));
    }

    /// A job that borrows nothing, and in which a panic costs only this store.
    fn detached<Job>(self, job: Job) -> impl FnOnce(&Collector) + Send + use<Job>
    where
        Job: FnOnce(Reporter) + Send + 'static,
    {
        let store = self.store;
        move |collector: &Collector| {
            let store = Reporter::new(collector, store);
            if let Err(trouble) = panics::catch(|| job(store)) {
                let place = collector.findings.lock().visits[store.store.0].store.place.clone();
                store.problem(&place, trouble);
            }
        }
    }

    /// Whether postponed work on `place` must stop now. If so, the store is marked as read in part.
    pub fn is_out_of_time(self, place: &Path) -> bool {
        let out_of_time = self.collector.is_past_deadline();
        if out_of_time {
            self.problem(place, Trouble::StoppedShort);
        }
        out_of_time
    }
}

pub(super) fn starts_as_text(mut file: &File) -> bool {
    let mut start = Vec::new();
    let read =
        file.take(text::SNIFF_LENGTH as u64).read_to_end(&mut start).and_then(|_| file.rewind());
    read.is_ok() && !text::is_binary(&start)
}
