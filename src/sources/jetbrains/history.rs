//! The `LocalHistory` folder: an index of slots, each of which points at one change set.
//!
//! Seen against history versions 6 and 7, in the three `jetbrains-*` samples.

use std::path::Path;

use rayon::prelude::*;

use super::change_set::{ChangeSet, Format};
use crate::sources::Reporter;
use crate::sources::binary::{Cursor, ReadAt, field};
use crate::timeline::Trouble;

pub const INDEX: &str = "LocalHistory/changes.storageRecordIndex";
pub const DATA: &str = "LocalHistory/changes.storageData";

const SLOT_SIZE: usize = 32;
/// For a closed file, and for one that is being written.
const MAGIC: [u32; 2] = [0x1f2f_3f58, 0x12ad_34e4];
/// The deletion of half a million files takes half of this.
const SET_LIMIT: usize = 32 << 20;

pub struct History {
    pub format: Format,
    /// When the cache that its content ids belong to was made.
    pub cache_stamp: i64,
    /// Oldest first.
    pub sets: Vec<ChangeSet>,
    damaged: usize,
}

impl History {
    pub fn read(store: Reporter, system: &Path) -> Option<Self> {
        // The index comes first: whatever a running IDE has listed there is in the data already.
        let (index, _) = store.read(&system.join(INDEX))?;
        let (data, _) = store.open(&system.join(DATA))?;
        let history = store.check(&system.join(INDEX), Self::parse(&index, &data))?;
        if history.damaged > 0 {
            store.problem(&system.join(DATA), Trouble::Damaged(history.damaged));
        }
        Some(history)
    }

    fn parse(index: &[u8], data: &(dyn ReadAt + 'static)) -> Result<Self, Trouble> {
        let (version, cache_stamp) = header(index).ok_or(Trouble::Damaged(1))?;
        let format = match version {
            6 => Format::Six,
            7 => Format::Seven,
            _ => return Err(Trouble::UnknownFormat(version.to_string())),
        };
        // Every slot is visited, as following their links would lose all that is behind a broken one.
        let slots = index.par_chunks_exact(SLOT_SIZE).skip(1).filter_map(used_slot);
        let read = |(offset, size)| {
            let bytes = (size <= SET_LIMIT).then(|| data.vec_at(offset, size))?;
            ChangeSet::parse(&bytes.ok()?, format)
        };
        let sets: Vec<_> = slots.map(read).collect();
        let damaged = sets.iter().filter(|set| set.is_none()).count();
        let mut sets: Vec<_> = sets.into_iter().flatten().collect();
        sets.sort_by_key(|set| set.time);
        Ok(Self { format, cache_stamp, sets, damaged })
    }
}

fn header(index: &[u8]) -> Option<(i32, i64)> {
    MAGIC.contains(&u32::from_be_bytes(field(index, 0)?)).then_some(())?;
    Some((i32::from_be_bytes(field(index, 4)?), i64::from_be_bytes(field(index, 24)?)))
}

/// The offset and size that a slot starts with, unless it was purged or never written.
pub fn used_slot(slot: &[u8]) -> Option<(u64, usize)> {
    let mut slot = Cursor(slot);
    let (offset, size) = (u64::from_be_bytes(slot.array()?), i32::from_be_bytes(slot.array()?));
    Some((offset, usize::try_from(size).ok().filter(|&size| size > 0)?))
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(index: &[u8], data: &[u8]) {
    drop(History::parse(index, &data.to_vec()));
}
