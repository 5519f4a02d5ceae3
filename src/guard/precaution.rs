//! Before a command that cannot be read: a copy of the work that nothing else holds.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::at_risk::{Damage, FileAtRisk};
use super::copies::Budget;
use super::notes::NameHash;
use super::{Guard, Task};
use crate::content::Digest;
use crate::disk;
use crate::shell::{Discard, Harm};
use crate::vault::{Record, Why};

/// Such commands are common and nearly all harmless, so they get less than a delete does.
const BUDGET: Budget = Budget { time: Duration::from_secs(2), bytes: 100_000_000 };
/// An empty file has nothing to lose, and one of the system's that only seems so may never end.
const SIZES: RangeInclusive<u64> = 1..=20_000_000;
const MAX_FOLDERS: usize = 4;
/// An unchanged file is recorded again after this long, so that its copy does not expire.
const REFRESH: SignedDuration = SignedDuration::from_hours(12);
const KIND: &str = "folders";

/// A file as it was when it was last kept.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Kept {
    size: u64,
    modified: Timestamp,
    time: Timestamp,
    digest: Digest,
}

impl Guard<'_> {
    /// Gives the files that were kept for the first time in their present state.
    pub(super) fn take_precautions(&self, harms: &[Harm]) -> Vec<PathBuf> {
        let folders = harms.iter().filter_map(|harm| match harm {
            Harm::CannotTell { folder } | Harm::Discards(Discard { folder, .. }) => folder.base(),
            _ => None,
        });
        let mut folders: BTreeSet<_> = folders.collect();
        if folders.is_empty() {
            folders.insert(self.request.cwd.clone());
        }
        let folders = folders.iter().take(MAX_FOLDERS);
        folders.flat_map(|folder| self.keep_work_around(&disk::real(folder))).collect()
    }

    fn keep_work_around(&self, folder: &Path) -> Vec<PathBuf> {
        let (root, files) = self.uncommitted_around(folder);
        let before: Vec<(NameHash, Kept)> = self.notes.load(KIND, &root).unwrap_or_default();
        let before: HashMap<_, _> = before.into_iter().collect();
        let (mut kept, mut changed) = (Vec::new(), Vec::new());
        for path in files.into_iter().filter(|path| !self.is_ours(path)) {
            let Some(file) =
                path.symlink_metadata().ok().filter(|it| it.is_file() && SIZES.contains(&it.len()))
            else {
                continue;
            };
            let key = NameHash::of(&path);
            match before.get(&key).filter(|kept| self.is_current(kept, &file)) {
                Some(current) => kept.push((key, *current)),
                None => changed.push(FileAtRisk::new(path, &file, Damage::Changed)),
            }
        }
        if changed.is_empty() {
            return Vec::new();
        }
        changed.sort_by_key(|file| file.size);
        let usual = self.budget();
        let budget =
            Budget { time: BUDGET.time.min(usual.time), bytes: BUDGET.bytes.min(usual.bytes) };
        let copies = self.copy(&Vec::from_iter(&changed), self.occasion(Why::Precaution), budget);
        kept.extend(copies.into_iter().flatten().filter_map(
            |Record { path, size, modified, time, digest, .. }| {
                Some((NameHash::of(path?), Kept { size, modified: modified?, time, digest }))
            },
        ));
        self.failures.check(Task::Notes, self.notes.save(KIND, &root, &kept));
        changed.into_iter().map(|file| file.path).filter(|path| !self.has_made(path)).collect()
    }

    fn is_current(&self, kept: &Kept, file: &std::fs::Metadata) -> bool {
        (kept.size, kept.modified) == (file.len(), disk::modified(file))
            && self.host.now().duration_since(kept.time) < REFRESH
            && self.vault.object(kept.digest).exists()
    }
}
