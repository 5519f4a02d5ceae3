//! Keeping the vault within its age and its size.
//!
//! Over the cap, ordinary history goes first and the last good copies of losses go last. What an
//! undo needs never goes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::{SignedDuration, Timestamp};

use super::batch::Line;
use super::{
    Batch, OBJECTS, Record, SCRATCH, StoredPath, Vault, VaultError, Why, durable, files_in,
};
use crate::config::VaultConfig;
use crate::content::Digest;
use crate::disk;
use crate::timeline::Wording;

const FRESH: SignedDuration = SignedDuration::from_hours(24);
/// Texts larger than this are not compared: any other bytes count as having replaced them.
const COMPARED_SIZE: u64 = 4 << 20;

/// What a copy is worth. The least goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// The file still holds it, or ordinary work has moved on from it.
    History,
    /// It may be about to be lost, or is one more loss of a file that had been lost before.
    Doubtful,
    Loss,
    /// Among these the newest goes first, so that working on cannot push an accident out.
    FreshLoss,
    /// An undo needs it, or the call that it was made for has yet to run.
    Needed,
}

/// What the vault holds.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Holdings {
    pub copies: usize,
    pub files: usize,
    pub bytes: u64,
    pub oldest: Option<Timestamp>,
}

type Appraisal = HashMap<Digest, (Worth, Timestamp, u64)>;

impl Vault {
    /// Returns how many bytes stay because they are of fresh losses.
    pub fn prune(&self, config: &VaultConfig, now: Timestamp) -> Result<u64, VaultError> {
        if !self.exists()? {
            return Ok(0);
        }
        let _lock = self.lock_for_pruning()?;
        let needed = self.needed_for_undo()?;
        let batches = self.batches()?;
        let has_expired =
            |batch: &Batch| now.duration_since(batch.occasion.time) > config.retention();
        let live: Vec<_> =
            batches.iter().map(|(_, batch)| batch).filter(|it| !has_expired(it)).collect();
        let mut appraisal = self.appraise(&live, now);
        for digest in &needed {
            let size = self.object(*digest).metadata().map_or(0, |object| object.len());
            appraisal.insert(*digest, (Worth::Needed, now, size));
        }
        let fresh = appraisal.values().filter(|(worth, ..)| *worth == Worth::FreshLoss);
        let held = fresh.map(|(.., size)| size).sum();
        let staying = within_cap(appraisal, config.cap());

        for (file, batch) in &batches {
            let keep = if has_expired(batch) { &needed } else { &staying };
            thin(file, batch, keep, has_expired(batch))?;
        }
        self.sweep(&staying)?;
        Ok(held)
    }

    pub fn holdings(&self) -> Result<Holdings, VaultError> {
        self.exists()?;
        let batches = self.batches()?;
        let records = || batches.iter().flat_map(|(_, batch)| &batch.records);
        let sizes: HashMap<_, _> = records().map(|record| (record.digest, record.size)).collect();
        Ok(Holdings {
            copies: records()
                .map(|record| (&record.path, record.digest))
                .collect::<HashSet<_>>()
                .len(),
            files: records().map(|record| &record.path).collect::<HashSet<_>>().len(),
            bytes: sizes.values().fold(0, |sum, size| size.saturating_add(sum)),
            oldest: batches.iter().map(|(_, batch)| batch.occasion.time).min(),
        })
    }

    fn batches(&self) -> io::Result<Vec<(PathBuf, Batch)>> {
        self.batch_files()?
            .into_iter()
            .map(|file| Batch::read(&file).map(|batch| (file, batch)))
            .collect()
    }

    /// The batches come oldest first.
    fn appraise(&self, batches: &[&Batch], now: Timestamp) -> Appraisal {
        let mut histories: HashMap<_, Vec<_>> = HashMap::new();
        for batch in batches {
            for record in &batch.records {
                histories
                    .entry(record.path.as_deref())
                    .or_default()
                    .push((record, batch.occasion.why));
            }
        }
        let newest = batches.last().map(|batch| batch.occasion.time);
        let mut appraisal = Appraisal::new();
        for (path, history) in histories {
            let mut was_lost = false;
            for (at, &(record, why)) in history.iter().enumerate() {
                let next = history.get(at + 1).map(|(next, _)| *next);
                let is_fresh = now.duration_since(record.time) < FRESH;
                let loss = if is_fresh { Worth::FreshLoss } else { Worth::Loss };
                let worth = match path
                    .map_or(Sequel::Gone, |path| self.sequel(record, why, next, path))
                {
                    Sequel::Gone => loss,
                    Sequel::Replaced if std::mem::replace(&mut was_lost, true) => Worth::Doubtful,
                    Sequel::Replaced => loss,
                    Sequel::Intact if is_fresh && Some(record.time) == newest => Worth::Needed,
                    Sequel::Intact if is_fresh && why == Why::Command => Worth::Doubtful,
                    Sequel::Intact | Sequel::WorkedOn => Worth::History,
                };
                let known =
                    appraisal.entry(record.digest).or_insert((worth, record.time, record.size));
                *known = (*known).max((worth, record.time, record.size));
            }
        }
        appraisal
    }

    /// What came after a copy: the next copy of its file, or else the file as it is now.
    fn sequel(&self, record: &Record, why: Why, next: Option<&Record>, path: &Path) -> Sequel {
        let successor = match (next, path.symlink_metadata()) {
            (Some(next), _) if next.digest == record.digest => return Sequel::WorkedOn,
            (Some(next), _) => self.object(next.digest),
            (None, Err(_)) if is_build_output(path) => return Sequel::Replaced,
            (None, Err(_)) => return Sequel::Gone,
            (None, Ok(_)) if record.is_on_disk() => return Sequel::Intact,
            (None, Ok(_)) => path.to_owned(),
        };
        let wording = |file: &Path| Some(Wording::of(&disk::read_text(file, COMPARED_SIZE)?));
        // Comparing every edit would be slow, and one that keeps half the size is no accident.
        let is_small_edit =
            why == Why::Edit && successor.metadata().is_ok_and(|it| it.len() > record.size / 2);
        let survives = is_small_edit
            || wording(&self.object(record.digest))
                .zip(wording(&successor))
                .is_some_and(|(old, new)| !old.is_mostly_lost_in(&new));
        if survives { Sequel::WorkedOn } else { Sequel::Replaced }
    }

    /// Removes all bytes but these. No batch tells of the others any more.
    fn sweep(&self, staying: &HashSet<Digest>) -> io::Result<()> {
        for shelf in files_in(&self.root.join(OBJECTS))? {
            for object in files_in(&shelf)? {
                let digest = object.file_name().and_then(|name| name.to_str()?.parse().ok());
                if digest.is_some_and(|digest| !staying.contains(&digest)) {
                    fs::remove_file(object)?;
                }
            }
        }
        disk::children(&self.root.join(SCRATCH)).try_for_each(fs::remove_file)
    }
}

enum Sequel {
    Intact,
    WorkedOn,
    Replaced,
    Gone,
}

fn within_cap(appraisal: Appraisal, cap: u64) -> HashSet<Digest> {
    let mut total = appraisal.values().fold(0, |sum: u64, (.., size)| sum.saturating_add(*size));
    let mut queue = Vec::from_iter(appraisal);
    queue.sort_by_key(|&(digest, (worth, time, size))| {
        let direction = if worth == Worth::FreshLoss { -1 } else { 1 };
        (worth, direction * time.as_nanosecond(), std::cmp::Reverse(size), digest)
    });
    queue.retain(|&(_, (worth, _, size))| {
        let goes = total > cap && worth < Worth::Needed;
        total = total.saturating_sub(if goes { size } else { 0 });
        !goes
    });
    queue.into_iter().map(|(digest, _)| digest).collect()
}

/// Leaves in a batch only the records of these bytes.
fn thin(file: &Path, batch: &Batch, keep: &HashSet<Digest>, has_expired: bool) -> io::Result<()> {
    let records: Vec<_> =
        batch.records.iter().filter(|record| keep.contains(&record.digest)).collect();
    if records.is_empty() && (has_expired || batch.uncopied.is_empty()) {
        return fs::remove_file(file);
    }
    if records.len() == batch.records.len() {
        return Ok(());
    }
    let lines = std::iter::once(Line::Occasion(batch.occasion.clone()))
        .chain(records.into_iter().cloned().map(Line::Copy))
        .chain(batch.uncopied.iter().cloned().map(StoredPath).map(Line::Uncopied));
    let lines = lines.map(|line| serde_json::to_string(&line)).collect::<Result<Vec<_>, _>>()?;
    durable::write(file, lines.join("\n").as_bytes())
}

/// Outside git nothing tells where the project begins, so only the nearest folder counts.
fn is_build_output(file: &Path) -> bool {
    let root = disk::work_tree_around(file).or(file.ancestors().nth(2));
    disk::is_build_output(file, root.unwrap_or(file))
}
