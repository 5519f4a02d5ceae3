//! The user's own folders, in which repositories and stray backups are looked for.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::Path;

use super::access::Access;
use crate::disk;
use crate::host::Host;
use crate::sources::Folder;

const MAX_DEPTH: usize = 6;
const MAX_FOLDERS: usize = 5_000;
/// Big folders that hold programs' data and none of the user's projects.
const NOT_PROJECTS: &[&str] = &["Library", "AppData", "snap", "site-packages", "vendor"];

/// The current folder, those above it, those asked for by name, and those below it.
pub(super) fn around_cwd(host: &Host, access: &Access) -> impl Iterator<Item = Folder> {
    let near = host
        .cwd
        .ancestors()
        .filter(|folder| host.reaches(folder))
        .filter_map(|folder| access.list(folder));
    let asked_for = host.repos.iter().flat_map(|repo| below(repo, access));
    near.chain(asked_for)
        .chain(host.reaches(&host.cwd).then(|| below(&host.cwd, access)).into_iter().flatten())
}

/// A bounded walk, shallowest first, so that one deep tree cannot use up the bound.
pub(super) fn below<'a>(root: &Path, access: &'a Access) -> impl Iterator<Item = Folder> + use<'a> {
    let mut queue = VecDeque::from([(root.to_owned(), 0)]);
    let listings = std::iter::from_fn(move || {
        let (path, depth) = queue.pop_front()?;
        let folder =
            (depth == 0 || access.may_explore(&path)).then(|| access.list(&path)).flatten();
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
