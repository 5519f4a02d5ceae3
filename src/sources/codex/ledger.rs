//! Whole files from a session's diffs.
//!
//! A diff is replayed forwards from a text that Codex wrote, or backwards from one that it deleted
//! or that is still on disk. Where neither is at hand, the lines that it shows are a partial copy.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::edit::{Change, Edit};
use crate::content::LOAD_LIMIT;
use crate::host::Host;
use crate::sources::agent::Session;
use crate::sources::patch::Side;
use crate::timeline::{CopyKind, Excerpt, Fact, Fidelity, Sighting};
use crate::{disk, shell};

/// The clock that dates files runs a little behind the one that dates the log.
const CLOCK_LAG: SignedDuration = SignedDuration::from_millis(20);

#[derive(Clone, Copy)]
pub struct Span {
    pub began: Timestamp,
    pub ended: Timestamp,
}

#[derive(Default)]
pub struct Ledger {
    /// By where each file is now.
    open: HashMap<PathBuf, Vec<Step>>,
    closed: Vec<Vec<Step>>,
}

/// One of a run of changes to a file, between which nothing else is known to have touched it.
struct Step {
    path: PathBuf,
    /// Where the file was afterwards.
    destination: PathBuf,
    change: Change,
    span: Span,
}

impl Ledger {
    pub fn changed(
        &mut self,
        path: PathBuf,
        change: Change,
        moved_to: Option<PathBuf>,
        span: Span,
    ) {
        let mut run = self.open.remove(&path).unwrap_or_default();
        let destination = moved_to.unwrap_or_else(|| path.clone());
        run.push(Step { path, destination: destination.clone(), change, span });
        self.closed.extend(self.open.insert(destination, run));
    }

    /// A command that may have changed a file ends its run.
    pub fn ran(&mut self, command: &str) {
        if !self.open.is_empty() && shell::may_harm(command) {
            let is_named = |path: &Path| {
                path.file_name().is_some_and(|it| command.contains(&*it.to_string_lossy()))
            };
            self.closed.extend(self.open.extract_if(|path, _| is_named(path)).map(|(_, run)| run));
        }
    }

    pub fn report(self, session: &Session) {
        for run in self.closed.iter().chain(self.open.values()) {
            report_acts(session, run);
            let unexplained = replay_forwards(session, run);
            replay_backwards(session, run, &unexplained);
        }
    }
}

/// Reports what the log says outright.
fn report_acts(session: &Session, run: &[Step]) {
    let mut was_there = false;
    for Step { path, destination, change, span } in run {
        match change {
            Change::Wrote(text) => {
                if was_there || was_made_before(path, span.began) {
                    session.overwrote(path, span.began);
                }
                session.saw(path, text, CopyKind::OnDisk, span.ended);
            }
            Change::Deleted(text) => {
                match text {
                    Some(text) => session.saw(path, text, CopyKind::BeforeChange, span.began),
                    None => session.store.trace(path.clone(), span.began, Fact::Existed),
                }
                session.deleted(path, span.began);
            }
            Change::Edited(_) if path != destination => {
                session.store.trace(path.clone(), span.began, Fact::MovedTo(destination.clone()));
            }
            Change::Edited(_) => {}
        }
        was_there = !matches!(change, Change::Deleted(_));
    }
}

/// Returns, for each step, whether it is an edit that could not be replayed.
fn replay_forwards(session: &Session, run: &[Step]) -> Vec<bool> {
    let mut text: Option<String> = None;
    let replay = |step: &Step| {
        text = match &step.change {
            Change::Wrote(text) => Some(text.clone()),
            Change::Deleted(_) => None,
            Change::Edited(edit) => text.as_ref().and_then(|before| {
                let after = edit.turn(Side::Old, before)?;
                step.report_rebuilt(session, before, &after);
                Some(after)
            }),
        };
        text.is_none() && matches!(step.change, Change::Edited(_))
    };
    run.iter().map(replay).collect()
}

fn replay_backwards(session: &Session, run: &[Step], unexplained: &[bool]) {
    let last = run.last().filter(|_| unexplained.last() == Some(&true));
    let mut text = last.and_then(|step| step.result_on_disk(&session.store.collector.host));
    for (step, &is_unexplained) in run.iter().zip(unexplained).rev() {
        text = match &step.change {
            Change::Deleted(text) => text.clone(),
            Change::Edited(edit) if is_unexplained => {
                let before = text.as_ref().and_then(|after| edit.turn(Side::New, after));
                match before.as_ref().zip(text) {
                    Some((before, after)) => step.report_rebuilt(session, before, &after),
                    None => step.report_excerpts(session, edit),
                }
                before
            }
            _ => None,
        };
    }
}

impl Step {
    /// The file's text now, if this step was the last thing to write it.
    fn result_on_disk(&self, host: &Host) -> Option<String> {
        let path = Some(&self.destination).filter(|path| host.may_read(path))?;
        let (file, metadata) = disk::open(path).ok()?;
        let written = disk::modified(&metadata);
        (self.span.began.duration_since(written) <= CLOCK_LAG && written <= self.span.ended)
            .then_some(())?;
        String::from_utf8(disk::read_open(&file, metadata.len(), LOAD_LIMIT).ok()?).ok()
    }

    fn report_rebuilt(&self, session: &Session, before: &str, after: &str) {
        session.saw_as(before, self.sighting(Side::Old, Fidelity::Rebuilt));
        session.saw_as(after, self.sighting(Side::New, Fidelity::Rebuilt));
    }

    fn report_excerpts(&self, session: &Session, edit: &Edit) {
        for side in [Side::Old, Side::New] {
            let (text, lines) = edit.excerpt(side);
            let excerpt = lines.map(|lines| Arc::new(Excerpt { lines, total_lines: None }));
            if !text.is_empty() {
                session
                    .saw_as(&text, Sighting { excerpt, ..self.sighting(side, Fidelity::Partial) });
            }
        }
    }

    fn sighting(&self, side: Side, fidelity: Fidelity) -> Sighting {
        let (path, time, kind) = match side {
            Side::Old => (&self.path, self.span.began, CopyKind::BeforeChange),
            Side::New => (&self.destination, self.span.ended, CopyKind::OnDisk),
        };
        Sighting { fidelity, kind, ..Sighting::new(path.clone(), time) }
    }
}

/// The log calls an overwrite an addition, but the file's own age can tell them apart.
fn was_made_before(path: &Path, time: Timestamp) -> bool {
    let made = path.symlink_metadata().ok().and_then(|file| disk::created(&file));
    made.is_some_and(|made| time.duration_since(made) > SignedDuration::from_secs(1))
}
