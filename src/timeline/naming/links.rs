//! One spelling for each file that some store reached through a linked folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};
use jiff::{SignedDuration, Timestamp};

use super::respell::respell;
use crate::disk;
use crate::timeline::Findings;

/// Some stores count in whole seconds.
const ROUNDING: SignedDuration = SignedDuration::from_secs(1);

/// Follows the links among the folders of each path. A link that was made later than a fact took
/// the place of the folder that the fact is about, and is not followed.
pub fn unify_links(findings: &mut Findings, paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let links = links(&paths);
    if links.is_empty() {
        return paths;
    }
    respell(findings, |path, time| {
        let was_there = |(_, made): &&(_, Timestamp)| made.duration_since(time) <= ROUNDING;
        path.ancestors().skip(1).find_map(|folder| {
            let (real, _) = links.get(folder).filter(was_there)?;
            Some(real.join(path.strip_prefix(folder).ok()?))
        })
    })
}

/// The folders that are links, each with where it leads and when it was made.
fn links(paths: &[PathBuf]) -> HashMap<PathBuf, (PathBuf, Timestamp)> {
    let mut folders: HashSet<&OsStr> = HashSet::new();
    for path in paths.iter().filter(|path| path.is_absolute()) {
        // Above a folder that has been met, all have.
        let _ = path.ancestors().skip(1).all(|folder| folders.insert(folder.as_os_str()));
    }
    let link = |folder: &Path| {
        let link =
            folder.symlink_metadata().ok().filter(|it| it.is_symlink() && folder.is_dir())?;
        Some((folder.to_owned(), (disk::real(folder), disk::modified(&link))))
    };
    folders.into_iter().map(Path::new).filter_map(link).collect()
}
