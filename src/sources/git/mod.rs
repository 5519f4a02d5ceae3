//! Git repositories. Nothing in one is ever written, and the git program is never run.
//!
//! `agenda` decides what is read when. `checkout`, `history`, `moves` and `repository` say what
//! each finding means for the user's files, and `blobs` reads the bytes. The rest are formats.

mod agenda;
mod ancestry;
mod attributes;
mod blobs;
mod checkout;
mod commit;
mod config;
mod head_log;
mod history;
mod index;
mod inventory;
mod layout;
mod moves;
mod objects;
mod packs;
mod patches;
mod places;
mod refs;
mod reftable;
mod repository;
mod shadow;
#[cfg(test)]
mod tests;
mod tree;
mod work_tree;

use std::path::{Path, PathBuf};

pub use patches::{PatchedFile, WorkTrees};
pub use shadow::{DatedTree, is_git_dir, read_dated_shadow, read_shadow};
pub use work_tree::{OpenWorkTrees, WorkTree};

use self::config::Config;
use self::layout::{Layout, WorkTreeUse};
use super::{Collector, Folder, Home, Reporter, Source};

pub struct Git;

impl Source for Git {
    /// Repositories have no place in the home, but their absence is worth telling.
    fn read_home(&self, collector: &Collector, home: &Home) {
        if home.is_own() {
            let usual = layout::store(&collector.host.cwd.join(".git"));
            collector.later(|collector| collector.list_if_none_found(usual));
        }
    }

    fn read_folder(&self, collector: &Collector, folder: &Folder) {
        if let Some(layout) = Layout::of(&collector.host, folder) {
            agenda::read(collector, layout);
        }
    }
}

/// The folder on this machine that a repository was cloned from.
pub fn cloned_from(store: Reporter, git_dir: &Path) -> Option<PathBuf> {
    let origin = Config::local(store, git_dir).bytes("remote.origin.url")?;
    store.collector.host.map.local(str::from_utf8(&origin).ok()?)
}

/// Reads a tool's own clone of a project, whose commits called `prefix…` are snapshots of it.
pub fn read_mirror(
    store: Reporter,
    git_dir: &Path,
    project: Option<PathBuf>,
    prefix: &'static str,
) {
    let used_as = WorkTreeUse::Mirror(prefix);
    agenda::read_into(store, Layout { git_dir: git_dir.into(), work_tree: project, used_as });
}

#[cfg(any(test, fuzzing))]
pub const PARSERS: &[crate::Parser] = &[
    ("git-attributes", attributes::fuzz),
    ("git-commit", commit::fuzz),
    ("git-index", index::fuzz),
    ("git-inventory", inventory::fuzz),
    ("git-objects", objects::fuzz),
    ("git-patch", patches::fuzz),
    ("git-refs", refs::fuzz),
    ("git-reftable", reftable::fuzz),
    ("git-tree", tree::fuzz),
];
