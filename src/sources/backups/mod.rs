//! Copies that people's own Claude Code hooks make just before the agent changes a file.
//!
//! Seen against the cc-safe-setup hooks of 2026 and two widely copied one-liners, in
//! `testdata/hook-backups.tar.gz`. None of them keeps an index: a copy's name is all there is.

mod clue;
mod stamp;
#[cfg(test)]
mod tests;
mod unflatten;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use self::clue::{KeptName, PartialPath};
use self::stamp::Stamp;
use self::unflatten::Unflattener;
use super::{Collector, Folder, Home, Reporter, Source};
use crate::timeline::{CopyKind, Label, Name, Sighting, Store, StoreKind};

/// How deep the folders of a store may nest.
const MAX_DEPTH: usize = 64;

pub struct HookBackups;

/// How a hook names its copies.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// `home_dev_app_main.py.20260131-140500`
    Flat,
    /// `20260131/main.py.140500`
    Daily,
    /// `main.py.20260131_140500.bak`, in a folder that may hold other things too.
    Bak,
    /// `140500-main.py`
    Recycled,
    /// `src/main.py.1769868300.bak`
    Mirror,
    /// `settings.local-20260131-140500.json`
    Settings,
    /// `review.md`, for `.claude/commands/review.md`
    Commands,
}

/// Below a home, after the usual one. The scripts ignore `CLAUDE_CONFIG_DIR`.
const IN_HOME: &[(&str, Layout)] = &[
    (".claude/snapshots", Layout::Daily),
    (".claude/settings-backups", Layout::Settings),
    (".claude/backups", Layout::Bak),
];

const IN_PROJECT: &[(&str, Layout)] = &[
    (".claude/checkpoints", Layout::Bak),
    (".claude/backups", Layout::Bak),
    (".claude/recycle-bin", Layout::Recycled),
    (".claude/commands-backup", Layout::Commands),
    (".claude-backups", Layout::Mirror),
    (".backups", Layout::Bak),
];

impl Source for HookBackups {
    fn read_home(&self, collector: &Collector, home: &Home) {
        let usual = home.path.join(".claude/file-backups");
        let backups =
            |place, layout| BackupFolder { place, layout, owner: &home.path, is_in_project: false };
        if collector.claim(&usual)
            && let Some(store) = collector.look_for(store_at(&usual))
        {
            backups(usual, Layout::Flat).read(store);
        }
        for &(place, layout) in IN_HOME {
            backups(home.path.join(place), layout).read_if_used(collector);
        }
    }

    fn read_folder(&self, collector: &Collector, folder: &Folder) {
        for &(place, layout) in IN_PROJECT {
            let is_there = place.split('/').next().and_then(|top| folder.child(top)).is_some();
            let is_the_homes =
                || folder.path == collector.host.home && IN_HOME.contains(&(place, layout));
            if is_there && !is_the_homes() {
                let place = folder.path.join(place);
                BackupFolder { place, layout, owner: &folder.path, is_in_project: true }
                    .read_if_used(collector);
            }
        }
        read_siblings(collector, folder);
    }
}

/// One hook's folder of copies.
struct BackupFolder<'a> {
    place: PathBuf,
    layout: Layout,
    /// The project or home that it is in.
    owner: &'a Path,
    /// Then so are the originals. Hooks that write into the home serve every project.
    is_in_project: bool,
}

/// What a copy's name tells of the file that it was made from.
enum Original {
    At(PathBuf),
    Partly(KeptName),
    /// Nothing: people adapt these scripts.
    Unknown,
}

impl BackupFolder<'_> {
    fn read_if_used(&self, collector: &Collector) {
        // Folders with such common names may be some other program's.
        let holds_a_copy = || match std::fs::read_dir(&self.place) {
            Ok(entries) => entries.flatten().any(|entry| self.describe(&entry.path()).is_some()),
            Err(error) => !crate::disk::is_absent(&error),
        };
        if holds_a_copy() && collector.claim(&self.place) {
            self.read(collector.report(store_at(&self.place)));
        }
    }

    fn read(&self, store: Reporter) {
        let collector = store.collector;
        let mut partial_paths: HashMap<KeptName, Arc<PartialPath>> = HashMap::new();
        let mut copies = Vec::new();
        let project = self.is_in_project.then_some(self.owner);
        for file in self.files_below(store, &self.place, MAX_DEPTH) {
            let Some((original, stamp)) = self.describe(&file) else { continue };
            let name = match original {
                Original::At(path) => Name::Path(path),
                Original::Partly(kept) => {
                    let new = |kept: &KeptName| {
                        PartialPath::new(kept.clone(), project.map(Into::into)).into()
                    };
                    Name::Clue(partial_paths.entry(kept).or_insert_with_key(new).clone())
                }
                Original::Unknown => Name::Clue(Arc::new(Label(name_of(&file).into()))),
            };
            copies.push((file, name, stamp));
        }
        let partial_paths: Vec<_> = partial_paths.into_values().collect();
        let unflattener = Unflattener::new(&collector.host);
        partial_paths.par_iter().for_each(|partial_path| partial_path.walk_from_root(&unflattener));
        copies.into_par_iter().for_each(|(file, name, stamp)| report(store, &file, name, stamp));
        collector.later(move |collector| clue::look_in_listed_folders(&partial_paths, collector));
    }

    fn files_below(&self, store: Reporter, folder: &Path, depth: usize) -> Vec<PathBuf> {
        let nests = matches!(self.layout, Layout::Daily | Layout::Mirror | Layout::Commands);
        let mut files = Vec::new();
        for path in store.list(folder).into_iter().filter(|path| !path.ends_with(".DS_Store")) {
            if nests && depth > 0 && path.symlink_metadata().is_ok_and(|it| it.is_dir()) {
                files.extend(self.files_below(store, &path, depth - 1));
            } else {
                files.push(path);
            }
        }
        files
    }

    /// Reads a copy's name. What is no copy at all gives nothing.
    fn describe(&self, file: &Path) -> Option<(Original, Option<Stamp>)> {
        let name = name_of(file);
        let below = file.strip_prefix(&self.place).ok()?;
        let base =
            |(name, stamp): (&str, _)| (Original::Partly(KeptName::Base(name.into())), stamp);
        let described = match self.layout {
            Layout::Bak if !name.ends_with(".bak") => return None,
            Layout::Bak => Some(base(stamp::strip(&name)?)),
            Layout::Flat => stamp::strip(&name)
                .map(|(name, stamp)| (Original::Partly(KeptName::Flat(name.into())), stamp)),
            Layout::Daily => stamp::strip(&name)
                .map(|(name, stamp)| base((name, stamp.or_else(|| stamp::of_day_folder(file))))),
            Layout::Recycled => stamp::strip_leading(&name).map(|name| base((name, None))),
            Layout::Mirror => stamp::strip(&name).map(|(name, stamp)| {
                (Original::At(self.owner.join(below).with_file_name(name)), stamp)
            }),
            Layout::Settings => self.settings_file(&name).map(|original| (original, None)),
            Layout::Commands => {
                Some((Original::At(self.owner.join(".claude/commands").join(below)), None))
            }
        };
        Some(described.unwrap_or((Original::Unknown, None)))
    }

    fn settings_file(&self, name: &str) -> Option<Original> {
        let rest = name.strip_prefix("settings")?;
        let file = if rest.starts_with(".local") { "settings.local.json" } else { "settings.json" };
        // This one hook also copies projects' settings, under the same names.
        Some(if rest.contains("-pre-model-") {
            Original::Partly(KeptName::Flat(format!(".claude_{file}")))
        } else {
            Original::At(self.owner.join(".claude").join(file))
        })
    }
}

/// Reads copies such as `main.py.backup.1769868300`, which lie beside their originals.
fn read_siblings(collector: &Collector, folder: &Folder) {
    let names = folder.files.iter().filter_map(|name| name.to_str());
    // Claude Code's copies of its account settings are nobody's lost work.
    let names = names.filter(|name| name.contains(".backup.") && !name.starts_with(".claude.json"));
    let mut copies: Vec<_> = names.filter_map(|name| Some((name, stamp::strip(name)?))).collect();
    copies.sort_by_key(|&(name, _)| name);
    // The folder itself is the user's, so the first copy stands for the store.
    let Some((first, _)) = copies.first() else { return };
    let store = collector.report(store_at(&folder.path.join(first)));
    for (copy, (original, stamp)) in copies {
        report(store, &folder.path.join(copy), folder.path.join(original).into(), stamp);
    }
}

fn report(store: Reporter, file: &Path, name: Name, stamp: Option<Stamp>) {
    let host = &store.collector.host;
    store.saw_stray_file(file, |copy| {
        let time = stamp.map_or(copy.modified, |stamp| stamp.time(copy.modified, &host.zone));
        // Seen from WSL, every file of Windows is executable.
        let mode = copy.mode.filter(|_| !host.map.is_windows_side(file));
        Sighting { kind: CopyKind::BeforeChange, mode, ..Sighting::new(name, time) }
    });
}

fn store_at(place: &Path) -> Store {
    Store::new("hook-backups", "Claude hook", StoreKind::Backups, place)
}

fn name_of(file: &Path) -> std::borrow::Cow<'_, str> {
    file.file_name().unwrap_or_default().to_string_lossy()
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    let name = String::from_utf8_lossy(bytes);
    stamp::strip_leading(&name);
    if let Some((_, Some(stamp))) = stamp::strip(&name) {
        stamp.time(jiff::Timestamp::UNIX_EPOCH, &jiff::tz::TimeZone::UTC);
    }
}
