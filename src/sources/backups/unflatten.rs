//! Asking the disk which underscores of a flattened path were slashes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::disk;
use crate::host::{Host, Reach};

/// Links can make the readings of one name endless.
const MAX_READINGS: usize = 256;

/// What the hook makes of a path. No name on Windows can hold the colon of a drive.
pub fn flatten(path: &str) -> String {
    let has_drive = matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let flat = path.strip_prefix('/').unwrap_or(path).replace(['/', '\\'], "_");
    flat.replacen(':', "_", usize::from(has_drive))
}

/// One way to read a flat name: a folder that exists, and the rest as the name of a file in it.
pub struct Reading<'a> {
    pub path: PathBuf,
    pub rest: &'a str,
}

pub struct Unflattener<'a> {
    host: &'a Host,
    /// Where a walk may start: each folder as it was recorded, flattened, and where it is now.
    starts: Vec<(PathBuf, String, PathBuf)>,
    is_folder: Mutex<HashMap<PathBuf, bool>>,
}

impl<'a> Unflattener<'a> {
    pub fn new(host: &'a Host) -> Self {
        let root = (host.reach != Reach::Confined).then_some(Path::new("/"));
        let drives = host.map.windows_drives();
        let folders = root.into_iter().chain([host.home.as_path()]).chain(host.map.targets());
        let starts = folders.chain(drives.iter().map(PathBuf::as_path)).flat_map(|folder| {
            host.map.recorded(folder).into_iter().filter_map(|recorded| {
                // Joining nothing leaves the slash that comes before whatever is inside.
                let flat = flatten(recorded.join("").to_str()?);
                Some((recorded, flat, folder.to_owned()))
            })
        });
        Self { host, starts: starts.collect(), is_folder: Mutex::default() }
    }

    /// The readings of a name that was made from an absolute path.
    pub fn absolute<'n>(&self, flat: &'n str) -> Vec<Reading<'n>> {
        let mut readings = Vec::new();
        for (recorded, start, folder) in &self.starts {
            let Some(rest) = flat.strip_prefix(start) else { continue };
            readings.extend(self.below(folder, rest).into_iter().filter_map(|reading| {
                let recorded = recorded.join(reading.path.strip_prefix(folder).ok()?);
                Some(Reading { path: self.host.map.local(recorded)?, ..reading })
            }));
        }
        readings
    }

    /// The readings of a name that was made from a path relative to `folder`.
    pub fn below<'n>(&self, folder: &Path, flat: &'n str) -> Vec<Reading<'n>> {
        let mut readings = Vec::new();
        let mut waiting = vec![(folder.to_owned(), flat)];
        while let Some((folder, rest)) = waiting.pop().filter(|_| readings.len() < MAX_READINGS) {
            for (at, _) in rest.match_indices('_').filter(|&(at, _)| at > 0) {
                let child = disk::normalise(&folder.join(&rest[..at]));
                if self.is_folder(&child) {
                    waiting.push((child, &rest[at + 1..]));
                }
            }
            if Path::new(rest).file_name() == Some(rest.as_ref()) {
                readings.push(Reading { path: folder.join(rest), rest });
            }
        }
        readings
    }

    fn is_folder(&self, path: &Path) -> bool {
        let known = self.is_folder.lock().get(path).copied();
        known.unwrap_or_else(|| {
            let is_folder = path.is_dir();
            self.is_folder.lock().insert(path.to_owned(), is_folder);
            is_folder
        })
    }
}
