//! The git stores behind `bashEditDiff`, with exact copies of untracked files from before commands.
//!
//! They are in the temporary folder, and the client deletes them when it exits.

use std::path::{Path, PathBuf};

use super::names::PROGRAM;
use crate::disk;
use crate::sources::{Collector, Home, git};
use crate::timeline::{Store, StoreKind};

pub fn read(collector: &Collector, home: &Home) {
    if !home.is_own() {
        return;
    }
    let variables = ["CLAUDE_CODE_TMPDIR", "TMPDIR", "TEMP"].map(|name| home.var(name));
    let roots = variables.into_iter().flatten().chain([PathBuf::from("/tmp")]);
    let roots = roots.filter(|root| collector.host.reaches(root));
    let folders = roots.flat_map(|root| users_folders(&root, &home.path));
    let (present, absent): (Vec<_>, Vec<_>) =
        folders.map(|folder| folder.join("bash-edit-diff")).partition(|place| place.is_dir());
    let usual = absent.first().filter(|_| present.is_empty());
    for place in present.iter().filter(|place| collector.claim(place)).chain(usual) {
        let store = Store::new("claude-temporary", PROGRAM, StoreKind::Snapshots, place);
        let Some(store) = collector.look_for(Store { short_lived: true, ..store }) else {
            continue;
        };
        for git_dir in store.list(place).iter().filter(|it| it.join("objects").is_dir()) {
            git::read_shadow(store, git_dir, None);
        }
    }
}

/// The client names its folder for the user's number. Inside their home, any such folder is theirs.
fn users_folders(root: &Path, home: &Path) -> Vec<PathBuf> {
    let name = disk::owner(home).map_or("claude".into(), |user| format!("claude-{user}"));
    let listed = root.starts_with(home).then(|| disk::children(root)).into_iter().flatten();
    let others = listed.filter(|folder| disk::name(folder).starts_with("claude-"));
    std::iter::once(root.join(name)).chain(others).collect()
}
