//! The user's own folders, in which repositories and stray backups are looked for.

use std::collections::VecDeque;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::disk;
use crate::host::Host;

const MAX_DEPTH: usize = 6;
const MAX_FOLDERS: usize = 5_000;
/// Big folders that hold programs' data and none of the user's projects.
const NOT_PROJECTS: &[&str] = &["Library", "AppData", "snap", "site-packages", "vendor"];

/// A folder, listed once for all the sources.
pub struct Folder {
    pub path: PathBuf,
    /// The names of everything but folders.
    pub files: Vec<OsString>,
    pub folders: Vec<OsString>,
}

impl Folder {
    pub(super) fn list(path: &Path) -> Option<Self> {
        let mut folder = Self { path: path.to_owned(), files: Vec::new(), folders: Vec::new() };
        for entry in std::fs::read_dir(path).ok()?.flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { &mut folder.folders } else { &mut folder.files }.push(entry.file_name());
        }
        Some(folder)
    }

    /// The path of the file or folder of this name, if there is one.
    pub fn child(&self, name: &str) -> Option<PathBuf> {
        self.folders
            .iter()
            .chain(&self.files)
            .any(|child| child == name)
            .then(|| self.path.join(name))
    }
}

/// The current folder, those above it, those asked for by name, and those below it.
pub(super) fn around_cwd(host: &Host) -> impl Iterator<Item = Folder> {
    let near = host.cwd.ancestors().filter(|folder| host.reaches(folder)).filter_map(Folder::list);
    let asked_for = host.repos.iter().flat_map(|repo| below(repo));
    near.chain(asked_for)
        .chain(host.reaches(&host.cwd).then(|| below(&host.cwd)).into_iter().flatten())
}

/// A bounded walk, shallowest first, so that one deep tree cannot use up the bound.
pub(super) fn below(root: &Path) -> impl Iterator<Item = Folder> + use<> {
    let mut queue = VecDeque::from([(root.to_owned(), 0)]);
    let listings = std::iter::from_fn(move || {
        let (path, depth) = queue.pop_front()?;
        let folder = Folder::list(&path);
        if let Some(folder) = folder.as_ref().filter(|_| depth < MAX_DEPTH) {
            let children = folder.folders.iter().filter(|name| may_hold_projects(name));
            queue.extend(children.map(|name| (path.join(name), depth + 1)));
        }
        Some(folder)
    });
    listings.take(MAX_FOLDERS).flatten()
}

fn may_hold_projects(name: &OsStr) -> bool {
    !disk::is_hidden(name)
        && !disk::is_rebuildable(name)
        && !NOT_PROJECTS.iter().any(|other| name == *other)
}
