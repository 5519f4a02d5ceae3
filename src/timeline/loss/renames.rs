//! Renames that no store saw, recognised by the same bytes having turned up nearby.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use walkdir::WalkDir;

use super::not_before;
use crate::content::{Content, Digest};
use crate::disk;
use crate::host::Host;

const MAX_ENTRIES: usize = 20_000;

type FilesBySize = HashMap<u64, Vec<PathBuf>>;

pub struct Renames<'h> {
    host: &'h Host,
    neighbourhoods: Mutex<HashMap<PathBuf, Arc<FilesBySize>>>,
}

impl<'h> Renames<'h> {
    pub fn new(host: &'h Host) -> Self {
        Self { host, neighbourhoods: Mutex::default() }
    }

    /// Whether a file that was last `seen` at `path` has been moved since, and not just copied.
    pub fn finds_twin(&self, path: &Path, content: &Content, seen: Timestamp) -> bool {
        let Some(root) = self.neighbourhood_of(path).filter(|_| content.size() > 0) else {
            return false;
        };
        let files =
            self.neighbourhoods.lock().entry(root.to_owned()).or_insert_with(|| list(root)).clone();
        files.get(&content.size()).into_iter().flatten().any(|twin| {
            let written_before =
                twin.metadata().is_ok_and(|twin| not_before(seen, disk::modified(&twin)));
            let mut own_parts = twin.ancestors().take_while(|part| !path.starts_with(part));
            written_before
                && !is_backup_of(twin, path)
                && own_parts.any(|part| renamed_since(part, seen))
                && Digest::of_file(twin).is_ok_and(|(digest, _)| digest == content.digest())
        })
    }

    /// The repository that the file was in, or else the nearest folder that still exists.
    fn neighbourhood_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let folders = path.ancestors().skip(1).filter(|folder| folder.parent().is_some());
        let mut existing =
            folders.filter(|folder| self.host.reaches(folder) && folder.is_dir()).peekable();
        let nearest = *existing.peek()?;
        Some(existing.find(|folder| folder.join(".git").exists()).unwrap_or(nearest))
    }
}

fn list(root: &Path) -> Arc<FilesBySize> {
    let entries = WalkDir::new(root).max_open(16).same_file_system(true).min_depth(1).into_iter();
    let entries = entries
        .filter_entry(|entry| !entry.is_hidden() && !disk::is_rebuildable(entry.file_name()));
    let mut files = FilesBySize::new();
    for entry in entries.take(MAX_ENTRIES).flatten().filter(|entry| entry.file_type().is_file()) {
        if let Ok(metadata) = entry.metadata() {
            files.entry(metadata.len()).or_default().push(entry.into_path());
        }
    }
    Arc::new(files)
}

/// Editors and hooks name a backup by adding to the file's own name.
fn is_backup_of(twin: &Path, path: &Path) -> bool {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    name(twin) != name(path) && name(twin).contains(&name(path))
}

/// A rename leaves the time of writing alone, and sets the time of the last change of status.
fn renamed_since(path: &Path, time: Timestamp) -> bool {
    path.metadata()
        .is_ok_and(|metadata| disk::status_changed(&metadata).is_none_or(|at| not_before(at, time)))
}
