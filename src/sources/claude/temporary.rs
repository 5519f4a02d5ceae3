//! The git stores behind `bashEditDiff`, with exact copies of untracked files from before commands.
//!
//! They are in the temporary folder, and the client deletes them when it exits.

use std::path::{Path, PathBuf};

use super::PROGRAM;
use crate::disk;
use crate::sources::{Home, Scan, git};
use crate::timeline::{Store, StoreKind};

pub fn read(scan: &Scan, home: &Home) {
    let variables = ["CLAUDE_CODE_TMPDIR", "TMPDIR", "TEMP"].map(|name| home.var(name));
    let usual = [PathBuf::from("/tmp"), home.path.join("AppData/Local/Temp")];
    let roots = variables.into_iter().flatten().chain(usual);
    let roots: Vec<_> = roots.filter(|root| scan.host.reaches(root) && home.is_own()).collect();
    let mut places: Vec<_> = roots.iter().map(|root| place_in(root, &home.path)).collect();
    let usual_place = places.first().cloned();
    places.retain(|place| place.is_dir() && scan.claim(place));
    if places.is_empty() {
        places.extend(usual_place.filter(|place| !place.exists()));
    }
    for place in places {
        let store = Store::new("claude-temporary", PROGRAM, StoreKind::Snapshots, &place);
        let Some(store) = scan.look_for(Store { short_lived: true, ..store }) else { continue };
        for git_dir in store.list(&place).iter().filter(|it| it.join("objects").is_dir()) {
            git::read_shadow(store, git_dir, git::shadow_work_tree(store, git_dir).as_deref());
        }
    }
}

/// The folder is named for the user, who is the owner of the home.
fn place_in(root: &Path, home: &Path) -> PathBuf {
    let user = disk::owner(home).map(|id| format!("claude-{id}"));
    root.join(user.as_deref().unwrap_or("claude")).join("bash-edit-diff")
}
