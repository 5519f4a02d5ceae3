//! What the place of a target says about its writers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{BlindSpot, Note, Targets};
use crate::disk;
use crate::host::{Host, processes};

/// Services by how the name of their folder begins.
const SYNC_NAMES: &[(&str, &str)] = &[
    ("Dropbox", "Dropbox"),
    ("OneDrive", "OneDrive"),
    ("Google Drive", "Google Drive"),
    ("GoogleDrive", "Google Drive"),
    ("My Drive", "Google Drive"),
    ("Mobile Documents", "iCloud Drive"),
    ("iCloudDrive", "iCloud Drive"),
    ("Nextcloud", "Nextcloud"),
    ("ownCloud", "ownCloud"),
];
/// Services by a mark that they leave at the top of their folder.
const SYNC_MARKS: &[(&str, &str)] = &[(".stfolder", "Syncthing"), (".dropbox.cache", "Dropbox")];

/// The first folder of each kind whose writers are not in the process table.
pub fn blind_spots(host: &Host, targets: &Targets) -> Vec<BlindSpot> {
    let existing =
        |folder: &Path| folder.ancestors().find(|folder| folder.exists()).map(disk::real);
    let folders: BTreeSet<_> = targets.folders().into_iter().filter_map(existing).collect();
    let (windows, rest): (Vec<PathBuf>, _) =
        folders.into_iter().partition(|folder| host.map.is_windows_side(folder));
    let windows = windows.into_iter().next().map(BlindSpot::WindowsPrograms);
    let network = rest.into_iter().find(|folder| processes::is_remote(folder));
    windows.into_iter().chain(network.map(BlindSpot::NetworkMount)).collect()
}

pub fn sync_folders(targets: &Targets) -> Vec<Note> {
    let folders: Vec<_> = targets.folders().into_iter().map(disk::real).collect();
    let above: BTreeSet<_> = folders.iter().flat_map(|folder| folder.ancestors()).collect();
    let mut synced: Vec<_> =
        above.into_iter().filter_map(|folder| Some((sync_service(folder)?, folder))).collect();
    synced.dedup_by(|(_, inner), (_, outer)| inner.starts_with(outer));
    let note = |(service, folder): (_, &Path)| Note::SyncFolder { service, folder: folder.into() };
    synced.into_iter().map(note).collect()
}

fn sync_service(folder: &Path) -> Option<&'static str> {
    let name = folder.file_name()?.to_string_lossy();
    // An account's name may follow, as in "OneDrive - Acme"; "DropboxClone" is something else.
    let by_name = SYNC_NAMES.iter().find(|(start, _)| {
        name.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '-']))
    });
    let by_mark = || SYNC_MARKS.iter().find(|(mark, _)| folder.join(mark).exists());
    by_name.or_else(by_mark).map(|&(_, service)| service)
}
