//! The write protocol: keep, stage, look again, swap, read back.
//!
//! No target changes until the vault has both its old and its new bytes, the journal names them,
//! and every new file lies complete beside its target.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;
use std::{fs, io};

use rayon::prelude::*;

use super::swap::{Beside, Renames};
use super::sweep::sweep;
use super::{Aftermath, Cause, Cleared, Gate, Held, Observer, Plan, Progress, Purpose};
use super::{Receipt, Refusal, Row, Step, Stopped, Written, undo, write};
use crate::content::LoadError;
use crate::disk;
use crate::host::Host;
use crate::timeline::{Fidelity, Id};
use crate::vault::journal::{Change, Entry, Page, Stage, State};
use crate::vault::{Keeper, Occasion, Record, Vault, VaultError, Why, durable};

/// How long to wait for another restore to end.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

impl Cleared {
    /// Carries out the plan.
    pub fn apply(self, observer: Observer) -> Result<Receipt, Box<Stopped>> {
        self.apply_with(Renames::Atomic, observer)
    }

    pub(super) fn apply_with(
        self,
        renames: Renames,
        observer: Observer,
    ) -> Result<Receipt, Box<Stopped>> {
        let Cleared { plan, gate } = self;
        let _lock = undo::lock(&gate.host, LOCK_PATIENCE).map_err(|error| match error {
            VaultError::Busy => Cause::from(Refusal::AnotherRestore),
            error => error.into(),
        })?;
        let mut run = Run::new(&plan, &gate.host, observer)?;
        run.begin()?;
        let outcome = run.write(&gate, renames);
        run.end(outcome, gate.watch)
    }
}

struct Run<'a> {
    plan: &'a Plan,
    rows: Vec<&'a Row>,
    host: &'a Host,
    observer: Observer<'a>,
    page: Page,
    entry: Entry,
    /// Where the entry stood before this run, if there was one.
    found_at: Option<Stage>,
    /// Held throughout, so that nothing is pruned before the journal claims it.
    keeper: Keeper,
    /// How many rows, from the first, have been carried out.
    changed: usize,
    aftermath: Aftermath,
}

impl<'a> Run<'a> {
    fn new(plan: &'a Plan, host: &'a Host, observer: Observer<'a>) -> Result<Self, Cause> {
        let rows: Vec<_> = plan.included().collect();
        let mut aftermath = Aftermath::default();
        let (page, mut entry) = match &plan.resumed {
            Some((page, entry)) => {
                if page.read().ok().as_ref() != Some(entry) {
                    return Err(Refusal::AlreadySettled.into());
                }
                aftermath = sweep(page, entry, host, Duration::ZERO);
                (page.clone(), entry.clone())
            }
            None => new_entry(&rows, host)?,
        };
        if let Some(leftover) = aftermath.leftovers.pop() {
            return Err(Refusal::LeftoverInUse(leftover).into());
        }
        if undo::open_entry(host)?.is_some_and(|(open, _)| open != page) {
            return Err(Refusal::Unfinished.into());
        }
        sweep_earlier(&page, host);
        if plan.goes_forwards() {
            entry.folders.extend(write::missing_folders(rows.iter().map(|row| &*row.place)));
            entry.folders.sort();
            entry.folders.dedup();
        }
        let keeper = page.vault.keeper(Occasion::new(Why::Replaced, host.now()))?;
        let found_at = plan.resumed.is_some().then_some(page.stage);
        Ok(Self {
            plan,
            rows,
            host,
            observer,
            page,
            entry,
            found_at,
            keeper,
            changed: 0,
            aftermath,
        })
    }

    /// Makes everything that the restore needs durable. A failure here leaves nothing to clean up.
    fn begin(&mut self) -> Result<(), Cause> {
        let restored: HashMap<_, _> = (self.entry.changes.iter())
            .map(|change| ((&change.path, change.after.digest), change.fidelity))
            .collect();
        self.each_row(Step::Keep, |row| {
            // What an undo takes away is no better a copy than it was when it was restored.
            let now = row.now.as_ref().map(|now| (&row.place, now.content.digest()));
            let fidelity = now.and_then(|now| restored.get(&now).copied());
            self.keep(row, fidelity.unwrap_or(Fidelity::Exact))
        })?;
        self.announce(Step::Journal, 0)
            .and_then(|()| self.keeper.sync())
            .map_err(Cause::in_vault)?;
        self.page.write(&self.entry).map_err(Cause::in_vault)
    }

    fn keep(&self, row: &Row, fidelity: Fidelity) -> Result<(), Cause> {
        if let Some(now) = &row.now {
            match self.keeper.store_file(&row.place) {
                Ok(record) if record.digest == now.content.digest() => {
                    let record = Record { path: Some(row.path.clone()), fidelity, ..record };
                    self.keeper.record(record).map_err(Cause::in_vault)?;
                }
                Err(error) if row.is_as_planned() => return Err(Cause::in_vault(error)),
                _ => return Err(Refusal::TargetChanged(row.path.clone()).into()),
            }
        }
        match row.new.as_ref().map(|new| self.keeper.store(&new.content)) {
            Some(Err(LoadError::Io(error))) if !disk::is_absent(&error) => {
                Err(Cause::in_vault(error))
            }
            Some(Err(error)) => Err(Cause::CopyGone(row.path.clone(), error)),
            _ => Ok(()),
        }
    }

    fn write(&mut self, gate: &Gate, renames: Renames) -> Result<(), Cause> {
        self.page.turn_to(Stage::Staging).map_err(Cause::in_vault)?;
        self.stage()?;
        self.announce(Step::Recheck, 0).map_err(Cause::in_vault)?;
        gate.recheck(self.plan)?;

        self.page.turn_to(Stage::Writing).map_err(Cause::in_vault)?;
        while let Some(row) = self.rows.get(self.changed) {
            self.announce(Step::Swap, self.changed).map_err(Cause::at(&row.path))?;
            let displaced = || self.announce(Step::Displaced, self.changed);
            renames.swap(row, &self.beside(row), &displaced)?;
            self.changed += 1;
        }

        let places = self.rows.iter().map(|row| &row.place).chain(&self.entry.folders);
        self.on_disk(durable::sync_folders(places.filter_map(|place| place.parent())))?;
        self.each_row(Step::Verify, |row| {
            let found = State::at(&row.place).ok().flatten();
            match row.new.as_ref().map(Held::state) {
                Some(new) if !found.is_some_and(|found| found.is_like(new)) => {
                    Err(Cause::ReadBack(row.path.clone()))
                }
                _ => Ok(()),
            }
        })
    }

    fn stage(&self) -> Result<(), Cause> {
        let written = || self.rows.iter().filter(|row| row.new.is_some());
        for folder in write::missing_folders(written().map(|row| &*row.place)) {
            fs::create_dir_all(&folder).map_err(Cause::at(&folder))?;
        }
        self.each_row(Step::Stage, |row| {
            let Some(new) = &row.new else { return Ok(()) };
            let replaces = row.now.as_ref().map(|_| &*row.place);
            write::create(&self.beside(row).staged, new, replaces).map_err(|error| match error {
                LoadError::Io(error) => Cause::Disk(row.path.clone(), error),
                error => Cause::CopyGone(row.path.clone(), error),
            })
        })?;
        let staged: Vec<_> = written().map(|row| self.beside(row).staged).collect();
        self.on_disk(durable::sync(&staged))
    }

    /// Clears up, and leaves the entry at the end that its files are at, or else open.
    fn end(
        mut self,
        outcome: Result<(), Cause>,
        patience: Duration,
    ) -> Result<Receipt, Box<Stopped>> {
        // Whatever fails from here on, the files are as they are and the next run sees to the rest.
        let _ = self.announce(Step::Tidy, 0);
        let _ = self.record_written();
        let Aftermath { late_writes, leftovers } =
            sweep(&self.page, &self.entry, self.host, patience);
        self.aftermath.late_writes.extend(late_writes);
        self.aftermath.leftovers = leftovers;

        let arrived = matches!(outcome, Ok(()) | Err(Cause::ReadBack(_)));
        let is_restored = match self.found_at {
            _ if arrived => Some(self.plan.goes_forwards()),
            _ if self.changed > 0 => None,
            Some(stage) if stage.is_open() => None,
            found_at => Some(found_at.is_some()),
        };
        let is_open = is_restored.is_none_or(|is_restored| self.close(is_restored).is_err());
        undo::forget_old(self.host);

        let Self { plan, rows, changed, aftermath, .. } = self;
        match outcome {
            Ok(()) => Ok(Receipt { purpose: plan.purpose, files: written(&rows), aftermath }),
            Err(cause) => Err(Box::new(Stopped { cause, changed, is_open, aftermath })),
        }
    }

    fn close(&mut self, is_restored: bool) -> io::Result<()> {
        if !is_restored {
            // Only the empty ones go.
            self.entry.folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
        }
        match (is_restored, self.aftermath.leftovers.is_empty()) {
            (true, true) => self.page.turn_to(Stage::Done),
            (true, false) => self.page.turn_to(Stage::Held),
            (false, true) => self.page.remove(),
            (false, false) => self.page.turn_to(Stage::Undone),
        }
    }

    /// Tells the timeline what the files hold now, so that a restore is not taken for a loss.
    fn record_written(&self) -> Result<(), VaultError> {
        let now = self.host.now();
        let keeper = self.page.vault.keeper(Occasion::new(Why::Restored, now))?;
        for row in &self.rows[..self.changed] {
            if let Some(Held { content, mode }) = &row.new {
                let record =
                    Record::new(Some(row.path.clone()), content.digest(), content.size(), now);
                keeper.record(Record { mode: *mode, fidelity: row.fidelity, ..record })?;
            }
        }
        Ok(())
    }

    fn each_row(
        &self,
        step: Step,
        work: impl Fn(&Row) -> Result<(), Cause> + Sync,
    ) -> Result<(), Cause> {
        let begun = AtomicUsize::new(0);
        self.rows.par_iter().try_for_each(|row| {
            self.announce(step, begun.fetch_add(1, Ordering::Relaxed))
                .map_err(Cause::at(&row.path))?;
            work(row)
        })
    }

    fn announce(&self, step: Step, done: usize) -> io::Result<()> {
        (self.observer)(Progress { step, done, total: self.rows.len() })
    }

    fn beside(&self, row: &Row) -> Beside {
        Beside::new(&row.place, self.entry.time)
    }

    /// Blames a failure that concerns all the targets on the first one's folder.
    fn on_disk(&self, outcome: io::Result<()>) -> Result<(), Cause> {
        let folder = self.rows.first().and_then(|row| row.path.parent());
        outcome.map_err(Cause::at(folder.unwrap_or(Path::new(""))))
    }
}

impl Plan {
    fn goes_forwards(&self) -> bool {
        matches!(self.purpose, Purpose::Restore | Purpose::Finish)
    }
}

fn new_entry(rows: &[&Row], host: &Host) -> Result<(Page, Entry), VaultError> {
    let change = |row: &&Row| {
        let (before, after) = (row.now.as_ref().map(Held::state), row.new.as_ref()?.state());
        Some(Change { path: row.place.clone(), before, after, fidelity: row.fidelity })
    };
    let changes = rows.iter().filter_map(change).collect();
    let number = undo::pages(host)?.last().map_or(1, |last| last.number.saturating_add(1));
    let page = Page { vault: Vault::of(host), number, stage: Stage::Staging };
    Ok((page, Entry { time: host.now(), changes, folders: Vec::new() }))
}

/// Clears away what earlier restores had to leave. What is still in use waits for the next.
fn sweep_earlier(current: &Page, host: &Host) {
    let pages = undo::pages(host).unwrap_or_default().into_iter();
    for mut page in
        pages.filter(|it| it != current && matches!(it.stage, Stage::Held | Stage::Undone))
    {
        let swept = page.read().map(|entry| sweep(&page, &entry, host, Duration::ZERO));
        if swept.is_ok_and(|aftermath| aftermath.leftovers.is_empty()) {
            let _ =
                if page.stage == Stage::Held { page.turn_to(Stage::Done) } else { page.remove() };
        }
    }
}

fn written(rows: &[&Row]) -> Vec<Written> {
    let written = |row: &&Row| Written {
        path: row.path.clone(),
        kept: row.now.as_ref().map(|now| Id::new(now.content.digest(), Some(&row.path))),
    };
    rows.iter().map(written).collect()
}
