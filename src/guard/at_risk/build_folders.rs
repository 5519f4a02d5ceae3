//! Telling a build's output from work that only happens to live under the same name.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::work_tree::WorkTree;
use crate::disk;

/// Remembers its answers, as each may cost a look into git.
#[derive(Default)]
pub(super) struct BuildFolders(HashMap<PathBuf, bool>);

impl BuildFolders {
    /// Whether all that the folder holds can be made again.
    ///
    /// The names of the working folder and of those above it do not count: `~/build/app` is work.
    pub fn holds(&mut self, folder: &Path, cwd: &Path) -> bool {
        let Some(outermost) = disk::build_folder(folder, cwd) else { return false };
        *self.0.entry(outermost.to_owned()).or_insert_with(|| !holds_work(outermost))
    }
}

fn holds_work(folder: &Path) -> bool {
    let children = disk::children(folder);
    let is_for_packages = folder.ends_with("node_modules");
    let has_projects = || children.chain([folder.to_owned()]).any(|it| it.join(".git").exists());
    (!is_for_packages && has_projects())
        || WorkTree::around(folder).is_ok_and(|tree| tree.is_some_and(|tree| tree.tracks(folder)))
}
