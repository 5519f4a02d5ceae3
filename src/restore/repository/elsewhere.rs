//! Where else a lost history may be: its remotes, and other clones on this machine.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::content::LOAD_LIMIT;
use crate::disk;
use crate::host::Host;
use crate::timeline::{StoreKind, Timeline};
use crate::vault::repository::{KeptRepository, remotes_in};

/// How many of the folders beside a repository are looked into.
const MAX_NEIGHBOURS: usize = 500;

/// The folders in which Claude Code has met each `owner/name`.
#[derive(Default, Deserialize)]
pub struct GitHubClones {
    #[serde(default, rename = "githubRepoPaths")]
    folders: BTreeMap<String, Vec<PathBuf>>,
}

impl GitHubClones {
    pub fn known_to_claude(host: &Host) -> Self {
        let folder = host.folder_var("CLAUDE_CONFIG_DIR").unwrap_or_else(|| host.home.clone());
        let bytes = disk::read(&folder.join(".claude.json"), LOAD_LIMIT).unwrap_or_default();
        let mut known: Self = serde_json::from_slice(&bytes).unwrap_or_default();
        for folders in known.folders.values_mut() {
            *folders = folders.iter().filter_map(|it| host.map.local(it)).collect();
        }
        known
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.folders.values().flatten().map(PathBuf::as_path)
    }

    fn remotes_of(&self, root: &Path) -> impl Iterator<Item = String> {
        let own =
            self.folders.iter().filter(move |(_, it)| it.iter().any(|it| disk::real(it) == root));
        own.map(|(name, _)| format!("https://github.com/{name}"))
    }
}

/// The remotes, then the clones.
pub fn find(
    root: &Path,
    kept: Option<&KeptRepository>,
    on_github: &GitHubClones,
    timeline: &Timeline,
    host: &Host,
) -> (Vec<String>, Vec<PathBuf>) {
    let mut remotes = kept.map(|kept| kept.summary.remotes.clone()).unwrap_or_default();
    if remotes.is_empty() {
        remotes.extend(on_github.remotes_of(root));
    }
    if remotes.is_empty() && kept.is_none() {
        remotes = remotes_in(&root.join(".git"));
    }
    let addresses = remotes.iter().map(String::as_str).chain(root.to_str());
    let addresses: Vec<_> = addresses.map(plain).collect();

    let stores = timeline.visits.iter().map(|visit| &visit.store);
    let scanned =
        stores.filter(|it| it.kind == StoreKind::Repository).filter_map(|it| it.place.parent());
    let neighbours = root.parent().into_iter().flat_map(disk::children).take(MAX_NEIGHBOURS);
    let candidates = scanned.chain(on_github.folders()).map(Path::to_owned).chain(neighbours);
    let candidates: BTreeSet<_> = candidates.filter(|it| it != root && host.reaches(it)).collect();
    let is_clone = |folder: &PathBuf| {
        let git_dir = folder.join(".git");
        git_dir.join("config").is_file()
            && remotes_in(&git_dir).iter().any(|remote| addresses.contains(&plain(remote)))
    };
    (remotes, candidates.into_iter().filter(is_clone).collect())
}

/// The same for `git@host:a/b.git` and `https://host/a/b`.
fn plain(address: &str) -> String {
    let address = address.split_once("://").map_or(address, |(_, rest)| rest);
    let address = address.strip_prefix("git@").unwrap_or(address).replace([':', '\\'], "/");
    let address = address.trim_end_matches('/').trim_end_matches(".git");
    address.trim_end_matches(['/', '.']).to_lowercase()
}
