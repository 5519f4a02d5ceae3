//! What is left on disk above the files. Thousands of files share a folder, so each is asked once.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;
use jiff::Timestamp;
use parking_lot::RwLock;

use super::limits::SLACK;
use crate::disk;

const MAX_ENTRIES: usize = 2_000;

#[derive(Default)]
pub struct Folders(RwLock<HashMap<OsString, Option<Arc<Found>>>>);

/// A folder, or a file that has taken its place.
struct Found {
    is_folder: bool,
    modified: Timestamp,
    /// When each of its entries was written.
    writes: OnceLock<Vec<Timestamp>>,
}

impl Folders {
    pub fn exists(&self, folder: &Path) -> bool {
        self.at(folder).is_some_and(|it| it.is_folder)
    }

    /// The nearest folder above a path that is still there.
    pub fn left_above<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.ancestors().skip(1).find(|folder| self.exists(folder))
    }

    /// The latest that a missing file can have gone.
    pub fn last_change_above(&self, path: &Path) -> Option<Timestamp> {
        path.ancestors().skip(1).find_map(|folder| Some(self.at(folder)?.modified))
    }

    /// Whether something that is in the folder was written at about this time.
    pub fn has_entry_from(&self, folder: &Path, time: Timestamp) -> bool {
        let list = || {
            let entries = disk::entries(folder).take(MAX_ENTRIES);
            entries.filter_map(|it| Some(disk::modified(&it.metadata().ok()?))).collect()
        };
        let is_then = |written: &Timestamp| written.duration_since(time).abs() <= SLACK;
        self.at(folder).is_some_and(|it| it.writes.get_or_init(list).iter().any(is_then))
    }

    fn at(&self, place: &Path) -> Option<Arc<Found>> {
        if let Some(known) = self.0.read().get(place.as_os_str()) {
            return known.clone();
        }
        let found = place.metadata().ok().map(|it| {
            let (is_folder, modified) = (it.is_dir(), disk::modified(&it));
            Arc::new(Found { is_folder, modified, writes: OnceLock::new() })
        });
        self.0.write().insert(place.into(), found.clone());
        found
    }
}
