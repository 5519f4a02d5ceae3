//! A scan for one question. It gives the answer of a full scan, and reads as little as it can.
//!
//! The readers set aside what the [`Focus`] rules out. If there is any doubt that the rest is
//! enough, the scan goes on to read that too.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use hashbrown::HashSet;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::run::{Scan, contain};
use crate::content::{Contents, Digest, TextObserver};
use crate::disk;
use crate::host::Host;
use crate::sources::{Focus, SetAside, Unread};
use crate::timeline::{Fact, Findings, Seen, Timeline};

/// No edit is replayed on a larger file.
const LARGEST_BASE: u64 = 4 << 20;

type Files = HashSet<Arc<Path>>;

pub struct FocusedScan {
    pub scan: Scan,
    focus: Arc<Focus>,
    with_word: Arc<Mutex<HashSet<Digest>>>,
}

impl FocusedScan {
    pub fn new(host: Host, mut observers: Vec<TextObserver>, focus: Focus) -> Self {
        let with_word = Arc::<Mutex<HashSet<_>>>::default();
        if let Some(word) = focus.word().cloned() {
            let with_word = with_word.clone();
            observers.push(Box::new(move |content, _, text| {
                if word(text.as_bytes()) {
                    with_word.lock().insert(content.digest());
                }
            }));
        }
        let (mut scan, focus) =
            (Scan::new(host, Contents::observed_by(observers)), Arc::new(focus));
        scan.collector.focus = Some(focus.clone());
        Self { scan, focus, with_word }
    }

    /// `accept` is shown a timeline without guesses. It returns it if it holds an answer that more
    /// reading cannot change.
    pub fn run(
        &self,
        budget: Option<Duration>,
        accept: impl FnOnce(Timeline) -> Option<Timeline>,
    ) -> Timeline {
        let Self { scan, focus, .. } = self;
        let (mut with_word, mut of_sources): (Files, Files) = Default::default();
        scan.on_own_threads(|| {
            scan.read_stores(budget);
            (with_word, of_sources) = (self.files_with_word(), self.files_of_sources());
            // A session that lacks the word can still have edited a file that has it.
            self.resume(budget, |unread| {
                let has_one_of = |files: &Files| unread.files.iter().any(|it| files.contains(it));
                (unread.kind == Unread::Session && has_one_of(&with_word))
                    || has_one_of(&of_sources)
            });
        });

        let to_rebuild = scan.collector.files_to_rebuild();
        let is_found = |file| with_word.contains(file) || of_sources.contains(file);
        let needs_all_copies = to_rebuild.iter().any(|it| is_found(it) || focus.wants(it));
        let is_moved = self.is_moved_in_or_out();
        if !needs_all_copies
            && !is_moved
            && let Some(timeline) = accept(scan.draft())
        {
            return timeline;
        }
        scan.on_own_threads(|| {
            self.resume(budget, |unread| is_moved || unread.kind != Unread::LargeFile);
            scan.finish();
        });
        scan.timeline()
    }

    fn resume(&self, budget: Option<Duration>, is_wanted: impl Fn(&SetAside) -> bool) {
        let collector = &self.scan.collector;
        let jobs = collector.take_set_aside(is_wanted);
        if jobs.is_empty() {
            return;
        }
        collector.set_deadline(None);
        jobs.into_par_iter().with_max_len(1).for_each(|(kind, job)| match kind {
            Unread::OldCopies => collector.later(job),
            _ => contain(collector, || job(collector)),
        });
        self.scan.read_mentioned_folders();
        self.scan.read_postponed(budget);
    }

    /// Those that had the word in some copy, and those that an agent touched and that have it now.
    fn files_with_word(&self) -> Files {
        let collector = &self.scan.collector;
        if self.focus.word().is_none() {
            return HashSet::new();
        }
        let mut touched = collector.files_set_aside(Unread::Session);
        touched.extend(collector.files_to_rebuild());
        let has_it_now = |file: &Arc<Path>| {
            collector.host.may_read(file)
                && disk::read(file, LARGEST_BASE).is_ok_and(|it| !self.focus.rules_out_by_text(&it))
        };
        let now: Vec<_> = Vec::from_iter(touched).into_par_iter().filter(has_it_now).collect();

        let (findings, with_word) = (collector.findings.lock(), self.with_word.lock());
        let seen = findings.seen.iter().filter(|seen| with_word.contains(&seen.content.digest()));
        let once = seen.filter_map(|seen| seen.sighting.name.path()).map(Arc::from);
        once.chain(now).collect()
    }

    /// Those of which a wanted source has a copy. Other stores may know more of the same version.
    fn files_of_sources(&self) -> Files {
        let Findings { seen, visits, .. } = &*self.scan.collector.findings.lock();
        let is_wanted =
            |seen: &&Arc<Seen>| self.focus.wants_source(visits[seen.store.0].store.source);
        let files = seen.iter().filter(is_wanted).filter_map(|seen| seen.sighting.name.path());
        files.map(Arc::from).collect()
    }

    /// A file's history follows it to where it went, and back to where it came from.
    fn is_moved_in_or_out(&self) -> bool {
        self.scan.collector.findings.lock().traces.iter().any(|trace| match &trace.fact {
            Fact::MovedTo(to) => {
                let ends = [&trace.path, to];
                ends.iter().any(|end| self.focus.is_affected_by(end))
                    && !ends.iter().all(|end| self.focus.wants(end))
            }
            _ => false,
        })
    }
}
