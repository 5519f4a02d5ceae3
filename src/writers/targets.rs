//! The paths that a survey is about, arranged so that ten thousand cost little more than one.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use crate::disk;
use crate::history::SessionPlaces;

/// How many of a folder's files are looked at for holders and motion.
const MAX_FILES: usize = 20_000;

#[derive(Clone, Debug, Default)]
pub struct Targets {
    paths: Vec<PathBuf>,
    /// Processes report places with every link followed, so that is how targets are compared.
    by_real_path: BTreeMap<PathBuf, usize>,
    pub(super) sessions: Arc<SessionPlaces>,
}

impl Targets {
    /// Absolute paths, which need not exist.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let paths: Vec<PathBuf> = paths.into_iter().map(Into::into).collect();
        let mut real_folders = HashMap::new();
        let mut by_real_path = BTreeMap::new();
        for (place, path) in paths.iter().enumerate() {
            if let (Some(folder), Some(name)) = (path.parent(), path.file_name()) {
                let folder = real_folders.entry(folder).or_insert_with(|| disk::real(folder));
                by_real_path.insert(comparable(&folder.join(name)), place);
            }
            if path.parent().is_none() || path.is_symlink() {
                by_real_path.insert(comparable(&disk::real(path)), place);
            }
        }
        Self { paths, by_real_path, sessions: Arc::default() }
    }

    /// Adds what the history knows of where agents have been. The end of a log tells only the latest.
    pub fn knowing(self, sessions: &Arc<SessionPlaces>) -> Self {
        Self { sessions: sessions.clone(), ..self }
    }

    /// A file, or a folder with the user's files in it.
    pub fn within(path: &Path) -> Self {
        let is_users = |entry: &walkdir::DirEntry| {
            entry.depth() == 0
                || !(disk::is_hidden(entry.file_name()) || disk::is_rebuildable(entry.file_name()))
                || entry.file_type().is_file()
        };
        let entries = WalkDir::new(path).min_depth(1).into_iter().filter_entry(is_users).flatten();
        let files = entries.take(MAX_FILES).filter(|entry| entry.file_type().is_file());
        Self::new(std::iter::once(path.to_owned()).chain(files.map(|file| file.into_path())))
    }

    pub(super) fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The folders that hold the targets, each once.
    pub(super) fn folders(&self) -> BTreeSet<&Path> {
        self.paths
            .iter()
            .filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() })
            .collect()
    }

    pub(super) fn first_met(&self, places: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
        places.into_iter().find_map(|place| self.meet(&place)).map(Path::to_owned)
    }

    /// A target that is this place, lies in it, or holds it.
    pub(super) fn meet(&self, place: &Path) -> Option<&Path> {
        let place = comparable(&disk::real(place));
        let from_here = (Bound::Included(place.as_path()), Bound::Unbounded);
        let next = self.by_real_path.range::<Path, _>(from_here).next();
        let inside = next.filter(|(target, _)| target.starts_with(&place)).map(|(_, at)| at);
        let found = inside.or_else(|| place.ancestors().find_map(|up| self.by_real_path.get(up)));
        found.map(|&at| self.paths[at].as_path())
    }
}

/// macOS and Windows ignore the case of names as a rule, and a false match only makes us wait.
fn comparable(path: &Path) -> PathBuf {
    if cfg!(any(windows, target_os = "macos")) {
        path.to_string_lossy().to_lowercase().into()
    } else {
        path.to_owned()
    }
}
