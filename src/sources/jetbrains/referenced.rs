//! The records of a content store that something refers to. The rest are nameless.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use jiff::Timestamp;

use super::change_set::ContentId;

#[derive(Default)]
pub struct ReferencedContents {
    pub ids: BTreeSet<ContentId>,
    /// When each content of the user's own was first written.
    pub written: BTreeMap<ContentId, Timestamp>,
    /// What the history has reported.
    pub under_path: HashSet<(ContentId, PathBuf)>,
}

impl ReferencedContents {
    pub fn add(&mut self, id: ContentId, written: Option<Timestamp>) {
        self.ids.insert(id);
        if let Some(written) = written {
            self.written.entry(id).and_modify(|it| *it = written.min(*it)).or_insert(written);
        }
    }

    /// A time before which a record cannot have been stored, since records are only ever appended.
    pub fn earliest(&self, id: ContentId) -> Option<Timestamp> {
        /// Files that were only opened may be far older than their records, so one is not enough.
        const NEIGHBOURS: usize = 32;
        self.written.range(..id).rev().take(NEIGHBOURS).map(|(_, &written)| written).max()
    }
}
