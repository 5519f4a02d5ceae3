//! Folders that a store is found to have seen under other paths, as from inside a virtual machine.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use parking_lot::RwLock;

use crate::disk;

#[derive(Debug, Default)]
pub struct Mounts(RwLock<HashMap<PathBuf, PathBuf>>);

impl Mounts {
    /// The first folder to claim a path keeps it.
    pub fn add(&self, inside: PathBuf, local: PathBuf) {
        self.0.write().entry(inside).or_insert(local);
    }

    pub fn local(&self, recorded: &Path) -> Option<PathBuf> {
        let mounts = Some(self.0.read()).filter(|mounts| !mounts.is_empty())?;
        let (inside, local) = recorded.ancestors().find_map(|it| mounts.get_key_value(it))?;
        disk::rebase(recorded, inside, local)
    }
}
