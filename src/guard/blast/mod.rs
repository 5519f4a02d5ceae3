//! The blast radius: the files on disk that a command's harms would reach. This only reads.

mod discard;
mod finds;
mod places;
mod rebuildable;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod transfer;
mod work_tree;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use walkdir::WalkDir;

pub use work_tree::WorkTree;

use crate::disk;
use crate::shell::{Harm, Place};

const MAX_FILES: usize = 200_000;
const LOOKING_TIME: Duration = Duration::from_secs(5);
/// A rebuildable folder is copied too if it is no larger than this, in case its name misleads.
const SMALL_FOLDER_FILES: usize = 200;
const SMALL_FOLDER_BYTES: u64 = 5_000_000;

#[derive(Clone, Debug)]
pub struct Victim {
    /// With the links in its folders followed.
    pub path: PathBuf,
    pub size: u64,
    pub fate: Fate,
    pub is_rebuildable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// Overwritten or edited, which is worth a copy but no question.
    Changed,
    /// Git throws its uncommitted changes away.
    Discarded,
    Deleted,
}

pub struct Blast {
    victims: BTreeMap<PathBuf, Victim>,
    /// Folders that go as a whole.
    folders: Vec<PathBuf>,
    /// Where the earlier part of the command has moved things, and from where.
    moves: Vec<(PathBuf, PathBuf)>,
    /// Files that do not exist yet and will be written.
    pub created: Vec<PathBuf>,
    /// Targets of a delete that could not be worked out, as they were written.
    pub unknown: BTreeSet<String>,
    /// Rebuildable folders whose files were not listed.
    pub skipped: Vec<PathBuf>,
    /// Files other than the victims may be harmed.
    pub is_unsure: bool,
    /// There was too much to list.
    pub is_cut_short: bool,
    /// Some of the victims may be spared.
    pub is_approximate: bool,
    cwd: PathBuf,
    now: Timestamp,
    deadline: Instant,
    rebuildable: rebuildable::Judge,
}

impl Victim {
    pub fn new(path: PathBuf, metadata: &Metadata, fate: Fate) -> Self {
        Self { path, size: metadata.len(), fate, is_rebuildable: false }
    }

    pub fn is_gits_own(&self) -> bool {
        self.path.iter().any(|part| part == ".git")
    }
}

impl Blast {
    pub fn of(harms: &[Harm], cwd: &Path, now: Timestamp) -> Self {
        let mut blast = Self {
            victims: BTreeMap::new(),
            folders: Vec::new(),
            moves: Vec::new(),
            created: Vec::new(),
            unknown: BTreeSet::new(),
            skipped: Vec::new(),
            is_unsure: false,
            is_cut_short: false,
            is_approximate: false,
            cwd: disk::real(cwd),
            now,
            deadline: Instant::now() + LOOKING_TIME,
            rebuildable: rebuildable::Judge::default(),
        };
        for harm in harms {
            match harm {
                Harm::Removes { place, recursive } => blast.remove(place, *recursive),
                Harm::Overwrites(place) | Harm::Edits(place) => blast.change(place),
                Harm::Moves(transfer) => blast.transfer(transfer, true),
                Harm::Copies(transfer) => blast.transfer(transfer, false),
                Harm::Finds(find) => blast.find(find),
                Harm::Discards(discard) => blast.discard(discard),
                Harm::CannotTell { .. } => blast.is_unsure = true,
                Harm::Appends(_)
                | Harm::RemovesTracked(_)
                | Harm::Stashes { .. }
                | Harm::AppliesStash { .. }
                | Harm::DropsStash { .. }
                | Harm::Switches { .. }
                | Harm::RewritesHistory { .. } => {}
            }
        }
        blast
    }

    /// In the order in which a tight budget is best spent.
    pub fn by_worth(&self) -> Vec<&Victim> {
        let mut victims: Vec<_> = self.victims.values().collect();
        victims.sort_by_cached_key(|victim| {
            (victim.is_rebuildable, victim.is_gits_own(), victim.size)
        });
        victims
    }

    /// The fewest paths that cover all that is deleted, or else all that is changed.
    pub fn aims(&self, fate: Fate) -> Vec<PathBuf> {
        let deleted = fate == Fate::Deleted;
        let folders: BTreeSet<&Path> =
            self.folders.iter().filter(|_| deleted).map(PathBuf::as_path).collect();
        let files =
            self.victims.values().filter(|victim| (victim.fate == Fate::Deleted) == deleted);
        let files = files
            .map(|victim| &*victim.path)
            .filter(|path| !path.ancestors().any(|it| folders.contains(it)));
        folders.iter().copied().chain(files).map(Path::to_owned).collect()
    }

    fn remove(&mut self, place: &Place, recursive: bool) {
        for path in self.expand(place, Fate::Deleted) {
            // `rm` refuses these.
            let name = path
                .as_os_str()
                .as_encoded_bytes()
                .rsplit(|&byte| byte == b'/')
                .find(|it| !it.is_empty());
            if matches!(name, Some(b"." | b"..")) {
                continue;
            }
            let path = places::entry(&path);
            let moved_here =
                self.moves.iter().filter_map(|(from, to)| match path.strip_prefix(to) {
                    Ok(below) => Some(from.join(below).components().collect()),
                    Err(_) => (recursive && to.starts_with(&path)).then(|| from.clone()),
                });
            for gone in moved_here.collect::<Vec<_>>() {
                self.take(gone, recursive, &[]);
            }
            let moved_away = self.moves.iter().filter(|(_, to)| !to.starts_with(&path));
            let spared: Vec<_> = moved_away.map(|(from, _)| from.clone()).collect();
            self.take(path, recursive, &spared);
        }
    }

    /// Deletes a file or a folder, but for what has been moved out of it.
    fn take(&mut self, path: PathBuf, recursive: bool, spared: &[PathBuf]) {
        let Ok(metadata) = path.symlink_metadata() else { return };
        if spared.iter().any(|spared| path.starts_with(spared)) {
            return;
        }
        if !metadata.is_dir() {
            return self.add(path, &metadata, Fate::Deleted);
        }
        if recursive {
            self.folders.push(path.clone());
            self.take_below(path, &mut |path, _| !spared.iter().any(|spared| path == spared));
        }
    }

    /// Deletes the files below a folder, wherever `goes` says so of them and of their folders.
    fn take_below(&mut self, folder: PathBuf, goes: &mut dyn FnMut(&Path, bool) -> bool) {
        let mut folders = vec![folder];
        while let Some(folder) = folders.pop() {
            if self.passes_over(&folder) {
                continue;
            }
            for (path, metadata) in self.list(&folder) {
                match metadata.is_dir() {
                    is_folder if !goes(&path, is_folder) => {}
                    true => folders.push(path),
                    false => self.add(path, &metadata, Fate::Deleted),
                }
            }
        }
    }

    /// Whether a folder is rebuildable and too large to bother with.
    fn passes_over(&mut self, folder: &Path) -> bool {
        let passes = self.rebuildable.holds(folder, &self.cwd) && !is_small(folder);
        if passes {
            self.skipped.push(folder.to_owned());
        }
        passes
    }

    fn change(&mut self, place: &Place) {
        for path in self.expand(place, Fate::Changed) {
            self.write_to(&path);
        }
    }

    /// Writing goes through a symbolic link.
    fn write_to(&mut self, path: &Path) {
        let path = disk::real(path);
        match path.metadata() {
            Ok(_) if self.moves.iter().any(|(from, _)| path.starts_with(from)) => {}
            Ok(metadata) => self.add(path, &metadata, Fate::Changed),
            Err(_) if self.moves.iter().any(|(_, to)| path.starts_with(to)) => {
                self.is_unsure = true;
            }
            Err(_) => self.created.push(path),
        }
    }

    fn add(&mut self, path: PathBuf, metadata: &Metadata, fate: Fate) {
        // What is in a device, a pipe or `/proc` is not lost, and may never end.
        let is_virtual = path.starts_with("/proc") || path.starts_with("/sys");
        if is_virtual || !(metadata.is_file() || metadata.is_symlink()) {
            return;
        }
        let is_rebuildable = path.parent().is_some_and(|folder| {
            disk::is_build_output(&path, folder) || self.rebuildable.holds(folder, &self.cwd)
        });
        let new = Victim { is_rebuildable, ..Victim::new(path.clone(), metadata, fate) };
        let victim = self.victims.entry(path).or_insert(new);
        victim.fate = victim.fate.max(fate);
    }

    /// What a folder holds, or nothing once we have looked for long enough.
    fn list(&mut self, folder: &Path) -> Vec<(PathBuf, Metadata)> {
        let mut listed = Vec::new();
        for entry in disk::entries(folder) {
            if self.victims.len() + listed.len() >= MAX_FILES || Instant::now() > self.deadline {
                self.is_cut_short = true;
                break;
            }
            listed.extend(entry.metadata().map(|metadata| (entry.path(), metadata)));
        }
        listed
    }

    fn cannot_place(&mut self, written: &str, fate: Fate) {
        self.is_unsure = true;
        if fate != Fate::Changed {
            self.unknown.insert(written.into());
        }
    }
}

fn is_small(folder: &Path) -> bool {
    let mut bytes = 0_u64;
    let entries = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    entries.enumerate().all(|(earlier, entry)| {
        let file = entry.metadata().ok().filter(|it| !it.is_dir());
        bytes = bytes.saturating_add(file.map_or(0, |file| file.len()));
        earlier < SMALL_FOLDER_FILES && bytes <= SMALL_FOLDER_BYTES
    })
}
