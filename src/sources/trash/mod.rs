//! The Trash of Linux desktops and of macOS, and the Recycle Bin of Windows.

mod ds_store;
mod freedesktop;
mod item;
mod listing;
mod macos;
mod recycle_bin;
#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;

use super::{Collector, Folder, Home, Source};
use crate::disk;

/// Where Finder puts what is deleted from iCloud Drive, and from a Desktop or Documents kept there.
const ICLOUD: [&str; 2] =
    ["Library/Mobile Documents/.Trash", "Library/Mobile Documents/com~apple~CloudDocs/.Trash"];

pub struct Trash;

impl Source for Trash {
    fn read_home(&self, collector: &Collector, home: &Home) {
        // A Windows profile has no Trash: each drive has.
        if !home.is_own() {
            return;
        }
        let data = home.var_or("XDG_DATA_HOME", ".local/share");
        let (on_linux, on_macos) = (data.join("Trash"), home.path.join(".Trash"));
        // A sandboxed editor has a Trash of its own, which the desktop never shows.
        let snaps = disk::children(&home.path.join("snap"));
        let snaps = snaps.flat_map(|app| disk::children(&app)).map(|it| it.join(".local/share"));
        let flatpaks = disk::children(&home.path.join(".var/app"));
        let mut found = macos::read(collector, &on_macos, Path::new("/"));
        for trash in ICLOUD {
            found |= macos::read(collector, &home.path.join(trash), Path::new("/"));
        }
        for data in [data].into_iter().chain(snaps).chain(flatpaks.map(|app| app.join("data"))) {
            found |= freedesktop::read(collector, &data.join("Trash"), &data);
        }
        if let Some(usual) = listing::usual(on_linux, on_macos).filter(|it| !found && !it.exists())
        {
            collector.look_for(listing::store(usual));
        }
        collector.later(|collector| {
            let volumes = collector.volumes();
            volumes.answering.iter().for_each(|volume| read_volume(collector, volume));
            for volume in &volumes.silent {
                let store = collector.report(listing::store(volume.join(".Trash")));
                store.problem(volume, io::Error::from(io::ErrorKind::TimedOut));
            }
        });
    }

    /// The volume that the user works on is read at once, and so is an old disk that they point at.
    fn read_folder(&self, collector: &Collector, folder: &Folder) {
        let mut names = folder.folders.iter().filter_map(|name| name.to_str());
        if names.any(|name| name.starts_with(".Trash") || recycle_bin::is_named(name)) {
            read_volume(collector, &folder.path);
        }
    }
}

fn read_volume(collector: &Collector, volume: &Path) {
    recycle_bin::read(collector, volume);
    let Some(user) = disk::owner(&collector.host.home) else { return };
    freedesktop::read(collector, &volume.join(format!(".Trash-{user}")), volume);
    freedesktop::read(collector, &volume.join(format!(".Trash/{user}")), volume);
    macos::read(collector, &volume.join(format!(".Trashes/{user}")), volume);
}

/// Runs the parsers of all three systems.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    drop(freedesktop::Info::parse(bytes));
    drop(recycle_bin::parse(bytes));
    drop(ds_store::origins(bytes));
}
