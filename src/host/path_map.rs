//! From a path as a store recorded it to the place where that file lives now.

use std::path::{Path, PathBuf};

use crate::disk;

#[derive(Clone, Debug, Default)]
pub(crate) struct PathMap {
    moves: Vec<(PathBuf, PathBuf)>,
}

impl PathMap {
    /// Notes that recorded paths under `from` now live under `to`.
    pub(crate) fn add(&mut self, from: &str, to: PathBuf) {
        self.moves.push((PathBuf::from(from), to));
        self.moves.sort_by_key(|(from, _)| std::cmp::Reverse(from.components().count()));
    }

    /// Where an absolute recorded path lives now. A relative one has no place.
    pub(crate) fn local(&self, recorded: impl AsRef<Path>) -> Option<PathBuf> {
        let recorded = disk::normalise(recorded.as_ref());
        let moved = self.moves.iter().find_map(|(from, to)| rebase(&recorded, from, to));
        moved.or(recorded.has_root().then_some(recorded))
    }

    /// Every way in which a store may have recorded this local path.
    pub(crate) fn recorded(&self, local: &Path) -> Vec<PathBuf> {
        let before_moves = self.moves.iter().filter_map(|(from, to)| rebase(local, to, from));
        std::iter::once(local.to_owned()).chain(before_moves).collect()
    }

    /// The local place of a path that is spelled for another system, such as a pasted `C:\…`.
    pub(crate) fn foreign(&self, _typed: &str) -> Option<PathBuf> {
        None
    }

    pub(super) fn targets(&self) -> impl Iterator<Item = &Path> {
        self.moves.iter().map(|(_, to)| to.as_path())
    }
}

fn rebase(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    Some(to.components().chain(path.strip_prefix(from).ok()?.components()).collect())
}
