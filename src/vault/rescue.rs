//! Saving copies whose only store vanishes when some program exits.

use std::collections::HashSet;
use std::path::PathBuf;

use super::batch::Provenance;
use super::{Batch, BatchWriter, Occasion, Record, Vault, VaultError, Why, prune_during_recovery};
use crate::content::{Digest, LoadError};
use crate::host::Host;
use crate::timeline::{Sighting, Store, StoreKind, Timeline, Trouble, Version, Visit};

/// Unasked, little is written: every write may land on what an undelete tool could still find.
const ITEM_CAP: u64 = 8 << 20;
const TOTAL_CAP: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RescueScope {
    /// The newest small items, up to a cap.
    SmallFiles,
    /// The user asked for the large ones too.
    AllFiles,
}

#[derive(Clone, Debug, Default)]
pub struct Rescue {
    pub copied: Vec<Version>,
    /// Over a cap, and still in danger.
    pub skipped: Vec<Version>,
    /// Changed in their store since the scan, or gone from it.
    pub missed: Vec<Version>,
    /// Stores that could not all be read, and so may hold more that is in danger.
    pub unread: Vec<Store>,
}

impl Rescue {
    /// Whether all is known to be safe that would vanish with this program.
    pub fn covers(&self, program: &str) -> bool {
        let may_be_its = |store: &Store| !store.short_lived || store.program == program;
        self.skipped.is_empty() && self.missed.is_empty() && !self.unread.iter().any(may_be_its)
    }
}

/// Copies the versions that only short-lived stores hold. With none, the vault is not even created.
pub fn rescue(timeline: &Timeline, host: &Host, scope: RescueScope) -> Result<Rescue, VaultError> {
    let is_in_danger =
        |version: &&Version| version.holders().all(|store| timeline.store(store).short_lived);
    let mut in_danger: Vec<_> = timeline.versions.iter().filter(is_in_danger).collect();
    let unread = timeline.visits.iter().filter(|visit| may_hide_more(visit));
    let unread = unread.map(|visit| visit.store.clone()).collect();
    if in_danger.is_empty() {
        return Ok(Rescue { unread, ..Rescue::default() });
    }
    let vault = Vault::of(host);
    let rescued = rescued_before(&vault)?;
    in_danger
        .retain(|version| !rescued.contains(&(version.path.clone(), version.content.digest())));

    let mut room = TOTAL_CAP;
    let (wanted, skipped): (Vec<_>, Vec<_>) = in_danger.into_iter().cloned().partition(|version| {
        let fits = version.content.size() <= ITEM_CAP.min(room);
        room -= if fits { version.content.size() } else { 0 };
        fits || scope == RescueScope::AllFiles
    });
    let mut rescue = Rescue { skipped, unread, ..Rescue::default() };
    if !wanted.is_empty() {
        let writer = vault.batch_writer(Occasion::new(Why::Rescued, host.now()))?;
        for version in wanted {
            if keep(&writer, &version)? { &mut rescue.copied } else { &mut rescue.missed }
                .push(version);
        }
        writer.sync()?;
        drop(writer);
        prune_during_recovery(host);
    }
    Ok(rescue)
}

fn may_hide_more(Visit { store, problems, .. }: &Visit) -> bool {
    let hides = |trouble: &Trouble| {
        !matches!(
            trouble,
            Trouble::TooLargeToSearch | Trouble::NewerProgram(_) | Trouble::MissingCopies(_)
        )
    };
    (store.short_lived || store.kind == StoreKind::FailedReader)
        && problems.iter().any(|problem| hides(&problem.trouble))
}

fn rescued_before(vault: &Vault) -> Result<HashSet<(Option<PathBuf>, Digest)>, VaultError> {
    vault.exists()?;
    let batches = vault.batch_files()?.into_iter().filter_map(|file| Batch::read(&file).ok());
    let records = batches.filter(|it| it.occasion.why == Why::Rescued).flat_map(|it| it.records);
    let kept = records.filter(|record| vault.object(record.digest).exists());
    Ok(kept.map(|record| (record.path, record.digest)).collect())
}

/// Whether the bytes were still to be had.
fn keep(writer: &BatchWriter, version: &Version) -> Result<bool, VaultError> {
    match writer.store(&version.content) {
        Ok(()) => {}
        Err(LoadError::Io(error)) if !crate::disk::is_absent(&error) => return Err(error.into()),
        Err(_) => return Ok(false),
    }
    for sighting in version.sightings() {
        writer.record(record(version, sighting))?;
    }
    Ok(true)
}

fn record(version: &Version, sighting: &Sighting) -> Record {
    let provenance = Provenance {
        kind: sighting.kind.into(),
        tolerance: sighting.tolerance.into(),
        excerpt: sighting.excerpt.as_deref().cloned().map(Into::into),
        occasion: sighting.occasion.as_deref().map(Into::into),
        label: version.label.clone(),
        guessed_paths: version.guessed_paths.clone(),
    };
    let content = &version.content;
    Record {
        mode: sighting.mode.map(Into::into),
        fidelity: sighting.fidelity.into(),
        provenance: Some(provenance.into()),
        ..Record::new(version.path.clone(), content.digest(), content.size(), sighting.time)
    }
}
