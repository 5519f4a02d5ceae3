//! Finding the backups that are within reach as things are: nothing is mounted, and no right is asked for.
//!
//! The layouts are those of each program's documentation.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::backup::{Backup, Layout};
use crate::disk;
use crate::sources::Collector;

const ZFS: (&str, &str) = ("zfs", "ZFS");
const SNAPPER: (&str, &str) = ("snapper", "snapper");
const TIMESHIFT: (&str, &str) = ("timeshift", "Timeshift");
const TIME_MACHINE: (&str, &str) = ("time-machine", "Time Machine");
const FILE_HISTORY: (&str, &str) = ("file-history", "File History");
const SYNCTHING: (&str, &str) = ("syncthing", "Syncthing");
const SNAPPER_FOLDER: &str = ".snapshots";
const SYNCTHING_FOLDER: &str = ".stversions";
/// Of each backup, only this many of the newest snapshots are asked.
const NEWEST: usize = 30;

/// The backups on the disks, in the folders that have been listed, and above the named places.
pub fn find(collector: &Collector, named: impl Iterator<Item = PathBuf>) -> Vec<Backup> {
    let host = &collector.host;
    let listed = collector.folders().into_iter().filter(|folder| {
        folder.folders.iter().any(|name| name == SNAPPER_FOLDER || name == SYNCTHING_FOLDER)
    });
    // ZFS hides its folder from listings, and has one at the top of each volume.
    let mut holders: BTreeSet<_> = collector.volumes().answering.iter().cloned().collect();
    holders.extend(listed.map(|folder| folder.path.clone()));
    for place in named {
        holders.extend(place.ancestors().take_while(|it| host.reaches(it)).map(PathBuf::from));
    }
    let mut backups: Vec<_> = holders.iter().flat_map(|folder| inside(folder)).collect();
    // A disk that the user pointed at counts as well as those that are mounted.
    let disks = collector.volumes().answering.iter().chain(&host.repos);
    for disk in disks.collect::<BTreeSet<_>>() {
        backups.extend(on_disk(collector, disk));
    }
    backups
}

/// The backups that a folder keeps of itself.
fn inside(folder: &Path) -> impl Iterator<Item = Backup> + use<> {
    let [zfs, snapper, syncthing] = [".zfs/snapshot", SNAPPER_FOLDER, SYNCTHING_FOLDER]
        .map(|name| Some(folder.join(name)).filter(|place| place.is_dir()));
    let backups = [
        zfs.map(|place| snapshots(ZFS, place, folder, |it| vec![it])),
        snapper
            .filter(|place| may_be_snappers(place))
            .map(|place| snapshots(SNAPPER, place, folder, |it| vec![it.join("snapshot")])),
        syncthing.map(|place| Backup::new(SYNCTHING, place, folder, Layout::Syncthing)),
    ];
    backups.into_iter().flatten()
}

/// Testing tools use the name too. Often only root may look inside, which the user is told.
fn may_be_snappers(place: &Path) -> bool {
    place
        .read_dir()
        .map_or(true, |entries| entries.flatten().any(|it| it.path().join("snapshot").exists()))
}

/// The backups that a disk keeps of the whole system.
fn on_disk(collector: &Collector, disk: &Path) -> Vec<Backup> {
    let map = &collector.host.map;
    let mut backups = Vec::new();
    let mut add = |name, place: PathBuf, of: &str, roots: fn(PathBuf) -> Vec<PathBuf>| {
        let of = map.local(of).filter(|_| place.is_dir());
        backups.extend(of.map(|of| snapshots(name, place, &of, roots)));
    };
    add(TIMESHIFT, disk.join("timeshift/snapshots"), "/", |it| vec![it.join("localhost")]);
    add(TIMESHIFT, disk.join("timeshift-btrfs/snapshots"), "/home", |it| vec![it.join("@home")]);
    // Each backup has a folder for each disk of the Mac.
    for machine in disk::children(&disk.join("Backups.backupdb")) {
        add(TIME_MACHINE, machine, "/", |it| disk::children(&it).collect());
    }
    // On APFS, the system shows each backup in a folder of the same name.
    let shown = disk.ends_with(".timemachine").then(|| disk::children(disk));
    for destination in shown.into_iter().flatten() {
        add(TIME_MACHINE, destination, "/", |it| {
            disk::children(&it.join(disk::name(&it))).collect()
        });
    }

    let users = disk::children(&disk.join("FileHistory"));
    let machines = users.flat_map(|user| disk::children(&user));
    for drive in machines.flat_map(|machine| disk::children(&machine.join("Data"))) {
        let letter = Some(disk::name(&drive)).filter(|name| name.len() == 1);
        let of = letter.and_then(|letter| map.local(format!("{letter}:\\")));
        backups.extend(of.map(|of| Backup::new(FILE_HISTORY, drive, &of, Layout::FileHistory)));
    }
    backups
}

/// Snapshots are named by date or by number, after whatever words.
fn snapshots(
    name: (&'static str, &'static str),
    place: PathBuf,
    of: &Path,
    roots: fn(PathBuf) -> Vec<PathBuf>,
) -> Backup {
    let mut all: Vec<_> = disk::children(&place).collect();
    all.sort_by_cached_key(|snapshot| {
        let digits: String = disk::name(snapshot).chars().filter(char::is_ascii_digit).collect();
        std::cmp::Reverse((digits.len(), digits))
    });
    let roots = all.into_iter().take(NEWEST).flat_map(roots).collect();
    Backup::new(name, place, of, Layout::Snapshots(roots))
}
