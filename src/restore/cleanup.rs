//! Clearing away what a restore left beside its targets.
//!
//! A program that opened a target just before it was replaced goes on writing to the displaced
//! file. So that file stays until nobody has it open, and goes only once the vault has its bytes.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Cleanup;
use super::swap::TempNames;
use crate::host::Host;
use crate::timeline::Id;
use crate::vault::journal::{Change, Entry, EntryFile, FileState, Stage};
use crate::vault::{Occasion, Record, VaultError, Why};
use crate::writers;

const RETRY: Duration = Duration::from_millis(50);

/// Cleans up after one entry, waiting at most `patience` for programs to let go.
pub(super) fn clean_up(
    entry_file: &EntryFile,
    entry: &Entry,
    host: &Host,
    patience: Duration,
) -> Cleanup {
    let beside = entry.changes.par_iter().flat_map_iter(|change| {
        let TempNames { staged, spare } = TempNames::new(&change.path, entry.time);
        [(staged, change), (spare, change)]
    });
    let found: Vec<_> = beside.filter(|(file, _)| file.symlink_metadata().is_ok()).collect();
    let files: Vec<_> = found.iter().map(|(file, _)| file.clone()).collect();
    if entry_file.stage == Stage::Staging {
        let leftovers = files.into_iter().filter(|file| fs::remove_file(file).is_err()).collect();
        return Cleanup { leftovers, ..Cleanup::default() };
    }

    let in_use = still_in_use(files, host, patience);
    let fates = found.into_par_iter().map(|(file, change)| {
        let kept = keep_if_new(&file, change, entry_file, host);
        let is_gone = kept.is_ok() && !in_use.contains(&file) && fs::remove_file(&file).is_ok();
        (kept.ok().flatten().map(|id| (change.path.clone(), id)), (!is_gone).then_some(file))
    });
    let (late_writes, leftovers): (Vec<_>, Vec<_>) = fates.unzip();
    Cleanup {
        late_writes: late_writes.into_iter().flatten().collect(),
        leftovers: leftovers.into_iter().flatten().collect(),
    }
}

/// Programs that we cannot see, and an `open` that is under way this very instant, go unnoticed.
fn still_in_use(mut files: Vec<PathBuf>, host: &Host, patience: Duration) -> Vec<PathBuf> {
    let deadline = Instant::now() + patience;
    files.retain(|file| !file.is_symlink());
    while !files.is_empty() {
        files = writers::still_held(host, &files).into_iter().flatten().collect();
        if files.is_empty() || Instant::now() >= deadline {
            break;
        }
        std::thread::sleep(RETRY);
    }
    files
}

/// Takes a displaced file into the vault, unless it holds bytes that the entry already keeps.
fn keep_if_new(
    file: &Path,
    change: &Change,
    entry_file: &EntryFile,
    host: &Host,
) -> Result<Option<Id>, VaultError> {
    let is_known = |found: FileState| {
        change.states().any(|known| found.is_like(known))
            && entry_file.vault.object(found.digest).exists()
    };
    if FileState::at(file)?.is_none_or(is_known) {
        return Ok(None);
    }
    let writer = entry_file.vault.batch_writer(Occasion::new(Why::Replaced, host.now()))?;
    let record = Record { path: Some(change.path.clone()), ..writer.store_file(file)? };
    let id = Id::new(record.digest, Some(&change.path));
    writer.record(record)?;
    writer.sync()?;
    Ok(Some(id))
}
