//! Whole files from a session's edits.
//!
//! An edit is replayed forwards from a text that the session has seen, or backwards from the next
//! one that it sees or that is still on disk. Where neither is at hand, the lines that it shows are
//! a partial copy.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::SignedDuration;

use super::change::{Edit, Span};
use crate::content::{Digest, LOAD_LIMIT};
use crate::disk;
use crate::sources::Reporter;
use crate::sources::patch::Side;
use crate::timeline::{CopyKind, Excerpt, Fidelity, Name, Sighting};

/// The clock that dates files runs a little behind the one that dates the log.
const CLOCK_LAG: SignedDuration = SignedDuration::from_millis(20);

pub struct Replay<'a> {
    store: Reporter<'a>,
    /// By where each file is now.
    files: HashMap<PathBuf, Followed>,
    /// Hashes that the agent took of files on disk. They prove a text exact.
    pub hashes: HashSet<(PathBuf, Digest)>,
}

/// A file that nothing else is known to have touched since the session last did.
enum Followed {
    Text(String),
    /// These wait for a text to be replayed backwards from.
    Edits(Vec<LoggedEdit>),
}

pub struct LoggedEdit {
    pub path: PathBuf,
    /// Where the file was afterwards.
    pub destination: PathBuf,
    pub edit: Edit,
    pub span: Span,
}

impl<'a> Replay<'a> {
    pub fn new(store: Reporter<'a>) -> Self {
        Self { store, files: HashMap::new(), hashes: HashSet::new() }
    }

    pub fn follows(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    /// The file was found to hold this text, which may be what earlier edits led to.
    pub fn found(&mut self, path: &Path, text: String) {
        if let Some(Followed::Edits(edits)) = self.files.remove(path) {
            self.replay_backwards(&edits, Some(text.clone()));
        }
        self.files.insert(path.to_owned(), Followed::Text(text));
    }

    /// The file was given this text, whatever it held.
    pub fn written(&mut self, path: &Path, text: String) {
        self.follow(path.to_owned(), Followed::Text(text));
    }

    pub fn edited(&mut self, logged: LoggedEdit) {
        let destination = logged.destination.clone();
        let followed = match self.files.remove(&logged.path) {
            Some(Followed::Text(before)) => match logged.edit.apply(Side::Old, &before) {
                Some(after) => {
                    self.report_rebuilt(&logged, &before, &after);
                    Followed::Text(after)
                }
                None => Followed::Edits(vec![logged]),
            },
            Some(Followed::Edits(mut edits)) => {
                edits.push(logged);
                Followed::Edits(edits)
            }
            None => Followed::Edits(vec![logged]),
        };
        self.follow(destination, followed);
    }

    /// Stops following files that something else may have changed.
    pub fn forget(&mut self, is_changed: impl Fn(&Path) -> bool) {
        let changed: Vec<_> = self.files.extract_if(|path, _| is_changed(path)).collect();
        changed.into_iter().for_each(|(_, followed)| self.settle(followed));
    }

    /// Reports a text that passed through the log.
    pub fn report(&self, text: &str, mut sighting: Sighting) {
        let content = self.store.collector.contents.derived(text.as_bytes());
        if let (Name::Path(path), false) = (&sighting.name, self.hashes.is_empty())
            && self.hashes.contains(&(path.clone(), content.digest()))
        {
            (sighting.fidelity, sighting.excerpt) = (Fidelity::Exact, None);
        }
        self.store.saw(content, sighting);
    }

    fn follow(&mut self, path: PathBuf, followed: Followed) {
        if let Some(replaced) = self.files.insert(path, followed) {
            self.settle(replaced);
        }
    }

    fn settle(&self, followed: Followed) {
        if let Followed::Edits(edits) = followed {
            self.replay_backwards(&edits, edits.last().and_then(|last| self.result_on_disk(last)));
        }
    }

    fn replay_backwards(&self, edits: &[LoggedEdit], mut text: Option<String>) {
        for logged in edits.iter().rev() {
            let before = text.as_ref().and_then(|after| logged.edit.apply(Side::New, after));
            match before.as_ref().zip(text) {
                Some((before, after)) => self.report_rebuilt(logged, before, &after),
                None => self.report_excerpts(logged),
            }
            text = before;
        }
    }

    /// The file's text now, if this edit was the last thing to write it.
    fn result_on_disk(&self, logged: &LoggedEdit) -> Option<String> {
        let path = Some(&logged.destination).filter(|it| self.store.collector.host.may_read(it))?;
        let (file, metadata) = disk::open(path).ok()?;
        let (written, span) = (disk::modified(&metadata), logged.span);
        (span.began.duration_since(written) <= CLOCK_LAG && written <= span.ended).then_some(())?;
        String::from_utf8(disk::read_open(&file, metadata.len(), LOAD_LIMIT).ok()?).ok()
    }

    fn report_rebuilt(&self, logged: &LoggedEdit, before: &str, after: &str) {
        self.report(before, logged.sighting(Side::Old, Fidelity::Rebuilt));
        self.report(after, logged.sighting(Side::New, Fidelity::Rebuilt));
    }

    fn report_excerpts(&self, logged: &LoggedEdit) {
        for side in [Side::Old, Side::New] {
            let (text, lines) = logged.edit.excerpt(side);
            let excerpt = lines.map(|lines| Arc::new(Excerpt { lines, total_lines: None }));
            if !text.is_empty() {
                self.report(
                    &text,
                    Sighting { excerpt, ..logged.sighting(side, Fidelity::Partial) },
                );
            }
        }
    }
}

impl LoggedEdit {
    fn sighting(&self, side: Side, fidelity: Fidelity) -> Sighting {
        let (path, time, kind) = match side {
            Side::Old => (&self.path, self.span.began, CopyKind::BeforeChange),
            Side::New => (&self.destination, self.span.ended, CopyKind::OnDisk),
        };
        Sighting { fidelity, kind, ..Sighting::new(path.clone(), time) }
    }
}
