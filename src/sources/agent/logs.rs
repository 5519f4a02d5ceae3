//! Finding an agent's logs.

use std::path::{Path, PathBuf};

use crate::sources::Reporter;

/// The files at most `depth` folders below `root`. The bound also ends a loop of links.
pub fn logs_below(store: Reporter, root: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = store.list(root).into_iter();
    let logs = entries.flat_map(|entry| match depth.checked_sub(1) {
        Some(depth) if entry.extension().is_none() => logs_below(store, &entry, depth),
        _ => vec![entry],
    });
    logs.collect()
}
