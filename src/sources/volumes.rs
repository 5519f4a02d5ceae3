//! The mounted volumes, which have a Trash of their own and may hold backups.

use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use crate::host::Host;

/// How long all the volumes together get to answer. A dead network mount never does.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Volumes {
    /// Those that can be read without a wait.
    pub answering: Vec<PathBuf>,
    pub silent: Vec<PathBuf>,
}

impl Volumes {
    pub fn within_reach(host: &Host) -> Self {
        let mut volumes = mounted(host);
        volumes.retain(|volume| host.reaches(volume));
        volumes.sort();
        volumes.dedup();
        // The root of a dead mount may still be in the system's cache, so a name inside it is asked for.
        let (answering, silent) =
            probe(volumes, PATIENCE, |it| drop(it.join(".Trash").symlink_metadata()));
        Self { answering, silent }
    }
}

/// Touches each volume on a thread that can be left behind. Returns those that answered, and the rest.
pub fn probe(
    mut silent: Vec<PathBuf>,
    patience: Duration,
    touch: fn(&Path),
) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let (answer, answers) = mpsc::channel();
    for volume in silent.clone() {
        let answer = answer.clone();
        // A volume that gets no thread stays among the silent ones.
        drop(thread::Builder::new().spawn(move || {
            touch(&volume);
            answer.send(volume)
        }));
    }
    drop(answer);
    let deadline = Instant::now() + patience;
    let next = || answers.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
    let answering: Vec<_> = std::iter::from_fn(next).collect();
    silent.retain(|volume| !answering.contains(volume));
    (answering, silent)
}

#[cfg(target_os = "linux")]
fn mounted(host: &Host) -> Vec<PathBuf> {
    /// These hold no user's files, and touching `autofs` would mount something.
    const NOT_STORAGE: &[&str] =
        &["autofs", "squashfs", "overlay", "nsfs", "fuse.snapfuse", "fuse.portal"];
    const NOT_FOR_USERS: &[&str] = &["/proc", "/sys", "/dev", "/boot", "/run/user", "/var/lib"];
    let mounts = procfs::mounts().unwrap_or_default().into_iter();
    let storage = mounts.filter(|mount| !NOT_STORAGE.contains(&mount.fs_vfstype.as_str()));
    let places = storage.map(|mount| PathBuf::from(mount.fs_file.replace("\\040", " ")));
    let places = places.filter(|place| !NOT_FOR_USERS.iter().any(|it| place.starts_with(it)));
    places.chain(host.map.windows_drives()).collect()
}

#[cfg(windows)]
fn mounted(_: &Host) -> Vec<PathBuf> {
    ('C'..='Z').map(|letter| format!("{letter}:\\").into()).collect()
}

#[cfg(not(any(target_os = "linux", windows)))]
fn mounted(_: &Host) -> Vec<PathBuf> {
    crate::disk::children(Path::new("/Volumes")).collect()
}
