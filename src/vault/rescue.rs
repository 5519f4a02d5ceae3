//! Saving copies whose only store vanishes when some program exits.

use std::collections::HashSet;
use std::path::PathBuf;

use super::batch::Provenance;
use super::{Batch, Keeper, Occasion, Record, Vault, VaultError, Why};
use crate::content::{Digest, LoadError};
use crate::host::Host;
use crate::timeline::{Sighting, Timeline, Version};

/// Unasked, little is written: every write may land on what an undelete tool could still find.
const ITEM_CAP: u64 = 8 << 20;
const TOTAL_CAP: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Appetite {
    /// The newest small items, up to a cap.
    Modest,
    /// The user asked for the large ones too.
    Everything,
}

#[derive(Clone, Debug, Default)]
pub struct Rescue {
    pub copied: Vec<Version>,
    /// Over a cap, and still in danger.
    pub skipped: Vec<Version>,
    /// Gone from their store since the scan.
    pub missed: Vec<Version>,
}

/// Copies the versions that only short-lived stores hold. With none, the vault is not even created.
pub fn rescue(timeline: &Timeline, host: &Host, appetite: Appetite) -> Result<Rescue, VaultError> {
    let is_in_danger =
        |version: &&Version| version.holders().all(|store| timeline.store(store).short_lived);
    let mut in_danger: Vec<_> = timeline.versions.iter().filter(is_in_danger).collect();
    if in_danger.is_empty() {
        return Ok(Rescue::default());
    }
    let vault = Vault::of(host);
    let rescued = rescued_before(&vault)?;
    in_danger
        .retain(|version| !rescued.contains(&(version.path.clone(), version.content.digest())));

    let mut room = TOTAL_CAP;
    let (wanted, skipped): (Vec<_>, Vec<_>) = in_danger.into_iter().cloned().partition(|version| {
        let fits = version.content.size() <= ITEM_CAP.min(room);
        room -= if fits { version.content.size() } else { 0 };
        fits || appetite == Appetite::Everything
    });
    let mut rescue = Rescue { skipped, ..Rescue::default() };
    if !wanted.is_empty() {
        let keeper = vault.keeper(Occasion::new(Why::Rescued, host.now()))?;
        for version in wanted {
            if keep(&keeper, &version)? { &mut rescue.copied } else { &mut rescue.missed }
                .push(version);
        }
        keeper.sync()?;
    }
    Ok(rescue)
}

fn rescued_before(vault: &Vault) -> Result<HashSet<(Option<PathBuf>, Digest)>, VaultError> {
    vault.exists()?;
    let batches = vault.batch_files()?.into_iter().filter_map(|file| Batch::read(&file).ok());
    let records = batches.filter(|it| it.occasion.why == Why::Rescued).flat_map(|it| it.records);
    let kept = records.filter(|record| vault.object(record.digest).exists());
    Ok(kept.map(|record| (record.path, record.digest)).collect())
}

/// Whether the bytes were still to be had.
fn keep(keeper: &Keeper, version: &Version) -> Result<bool, VaultError> {
    match keeper.store(&version.content) {
        Ok(()) => {}
        Err(LoadError::Io(error)) if !crate::disk::is_absent(&error) => return Err(error.into()),
        Err(_) => return Ok(false),
    }
    for sighting in version.sightings() {
        keeper.record(record(version, sighting))?;
    }
    Ok(true)
}

fn record(version: &Version, sighting: &Sighting) -> Record {
    let provenance = Provenance {
        standing: sighting.kind,
        blur: sighting.tolerance,
        excerpt: sighting.excerpt.as_deref().cloned(),
        occasion: sighting.occasion.as_deref().map(Into::into),
        label: version.label.clone(),
        guessed_paths: version.guessed_paths.clone(),
    };
    let content = &version.content;
    Record {
        mode: sighting.mode,
        fidelity: sighting.fidelity,
        provenance: Some(provenance.into()),
        ..Record::new(version.path.clone(), content.digest(), content.size(), sighting.time)
    }
}
