//! A folder as it was at some moment: by its files' histories, and else by their dates on disk.

use std::collections::{HashMap, HashSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::file_data::FileData;
use super::folder::weighed;
use super::request::{Caveat, FileRequest, Removal, Selection};
use crate::content::Digest;
use crate::disk;
use crate::history::{Doubt, History, Then, Was, time_on_disk};
use crate::host::Host;
use crate::sources::OpenWorkTrees;
use crate::timeline::{CLOCK_TICK, Fidelity, Mode, Moment, Timeline};

/// Where programs keep their own files in a home, beside its hidden folders.
const PROGRAMS_FOLDERS: [&str; 2] = ["Library", "AppData"];

struct GoingBack<'a> {
    folder: &'a Path,
    to: Moment,
    /// The same, for the dates of files.
    since: Timestamp,
    is_exact: bool,
    timeline: &'a Timeline,
}

/// What going back means for one file.
enum Need {
    Write(Box<FileRequest>),
    Newer(Removal),
    NoCopy(PathBuf),
    /// Only the disk can tell.
    Undated(PathBuf),
}

/// What the dates of a file say has become of it since the moment.
enum OnDisk {
    Unchanged,
    /// It has this size and was not written, but it may have been moved here.
    Touched(u64),
    Changed,
    /// With when it got its bytes.
    Made(Timestamp),
}

impl Selection {
    /// Moves since then are reversed. Only an exact one removes newer files and sets permissions.
    pub fn of_folder_at(
        folder: &Path,
        to: Moment,
        is_exact: bool,
        timeline: &Timeline,
        host: &Host,
    ) -> Self {
        let since = time_on_disk(to, timeline);
        let (history, going_back) =
            (History::new(timeline, host), GoingBack { folder, to, since, is_exact, timeline });
        let known = history.as_of(to, folder);
        let mut needs: Vec<_> = known.par_iter().flat_map_iter(|it| going_back.needs(it)).collect();
        let known: HashSet<_> = known.iter().map(|then| then.last_name).collect();
        let trees = OpenWorkTrees::new(host);
        let unknown = files_in(folder, &trees, host).filter(|it| !known.contains(it.as_path()));
        needs.extend(unknown.map(Need::Undated));

        let mut selection = Self {
            folder: Some(folder.to_owned()),
            since: Some(since),
            is_exact,
            ..Self::default()
        };
        let (mut newer, mut undated) = (Vec::new(), Vec::new());
        for need in needs {
            match need {
                Need::Write(file) => selection.files.push(*file),
                Need::Newer(file) => newer.push(file),
                Need::NoCopy(path) => selection.no_copy.push(path),
                Need::Undated(path) => undated.push(path),
            }
        }
        let missing = selection
            .files
            .iter_mut()
            .filter(|it| it.moved_from.is_none() && !disk::may_exist(&it.path));
        let mut missing: HashMap<_, _> = missing.map(|it| (it.copy.content.digest(), it)).collect();
        let sizes: HashSet<_> =
            missing.values().map(|it| it.copy.content.size()).filter(|&it| it > 0).collect();
        for path in undated {
            match going_back.by_its_dates(&path) {
                OnDisk::Unchanged => {}
                OnDisk::Touched(size) => {
                    let digest =
                        sizes.contains(&size).then(|| Digest::of_file(&path).ok()).flatten();
                    if let Some(file) = digest.and_then(|(digest, _)| missing.remove(&digest)) {
                        file.moved_from = Some(path);
                    }
                }
                OnDisk::Changed if is_ignored(&path, false, &trees) => {}
                OnDisk::Changed => selection.no_copy.push(path),
                // An editor that saves by renaming makes an old `.env` look new.
                OnDisk::Made(_) if is_ignored(&path, false, &trees) => selection.newer.push(path),
                OnDisk::Made(time) => newer.push(going_back.unseen(path, time)),
            }
        }
        let guesses = guesses(folder, to.time, timeline, &selection.files);
        selection.files.extend(guesses);
        let taken: HashSet<_> = selection.files.iter().map(|file| &file.path).collect();
        newer.retain(|file| !taken.contains(&file.path));
        match is_exact {
            true => selection.removals = newer,
            false => selection.newer.extend(newer.into_iter().map(|file| file.path)),
        }
        selection
    }
}

impl GoingBack<'_> {
    fn needs(&self, then: &Then) -> Vec<Need> {
        let Then { path, last_name, .. } = *then;
        let is_here = last_name.starts_with(self.folder)
            && last_name.symlink_metadata().is_ok_and(|entry| !entry.is_dir());
        let typed =
            || Some(then.lines_typed_since()).filter(|&it| it > 0).map(Caveat::TypedLinesGo);
        let newer = || Removal { path: last_name.to_owned(), caveats: Vec::from_iter(typed()) };
        let (copy, other) = match then.was {
            Was::Absent => return Vec::from_iter(is_here.then(|| Need::Newer(newer()))),
            _ if !is_here && !path.starts_with(self.folder) => return Vec::new(),
            Was::Copied { copy, seen, doubt } => {
                let mut file = weighed(copy, path, seen, self.to.time, self.timeline);
                file.caveats.extend(doubt.map(Caveat::from).into_iter().chain(typed()));
                (Some(file), None)
            }
            Was::AsNow => (None, None),
            Was::Uncopied => (None, Some(Need::NoCopy(path.to_owned()))),
            Was::Unknown if path == last_name => return vec![Need::Undated(path.to_owned())],
            Was::Unknown => {
                let is_changed =
                    matches!(self.by_its_dates(last_name), OnDisk::Changed | OnDisk::Made(_));
                (None, is_changed.then(|| Need::NoCopy(path.to_owned())))
            }
        };
        let bits = self.is_exact.then(|| self.bits(then)).flatten();
        let is_moved = path != last_name;
        let as_it_is = || {
            let FileData { content, mode } = FileData::at(last_name).ok()??;
            let file = FileRequest::composed(content.clone(), Fidelity::Exact, path);
            Some(FileRequest { copy: FileData { content, mode }, ..file })
        };
        let file = copy.or_else(|| (is_moved || bits.is_some()).then(as_it_is)?);
        let moved_from = (is_moved && is_here).then(|| last_name.to_owned());
        let file = file.map(|file| Need::Write(FileRequest { moved_from, bits, ..file }.into()));
        file.into_iter().chain(other).collect()
    }

    fn by_its_dates(&self, file: &Path) -> OnDisk {
        let entry = file.symlink_metadata().ok().filter(|it| it.is_file() || it.is_symlink());
        let Some(entry) = entry else { return OnDisk::Unchanged };
        let (made, written) = (disk::created(&entry), disk::modified(&entry));
        // Without a date of birth, no file is taken for a new one.
        match made.filter(|&made| made > self.since) {
            None if written > self.since => OnDisk::Changed,
            _ if written > self.since => OnDisk::Made(written),
            // What is unpacked keeps an old date. So does a project that was copied here as a whole.
            Some(made) if self.is_in_a_call(made) => OnDisk::Made(made),
            _ if self.is_touched(&entry) => OnDisk::Touched(entry.len()),
            _ => OnDisk::Unchanged,
        }
    }

    fn is_touched(&self, entry: &Metadata) -> bool {
        disk::status_changed(entry).is_none_or(|it| it.as_second() >= self.since.as_second())
    }

    fn is_in_a_call(&self, time: Timestamp) -> bool {
        let mut later =
            self.timeline.events.iter().take_while(|it| time.duration_since(it.time) <= CLOCK_TICK);
        later.any(|it| it.session.is_some() && it.began.duration_since(time) <= CLOCK_TICK)
    }

    /// A newer file that no store saw. If no agent was at work as it was written, someone typed it.
    fn unseen(&self, path: PathBuf, written: Timestamp) -> Removal {
        let is_typed = self.is_exact && !self.is_in_a_call(written);
        let lines = is_typed.then(|| FileData::at(&path).ok()??.content.lines()).flatten();
        let typed = lines.filter(|&lines| lines > 0).map(Caveat::TypedLinesGo);
        Removal { path, caveats: [Caveat::NewByItsDate].into_iter().chain(typed).collect() }
    }

    /// The permissions that the file had, if they are known and may be others today.
    fn bits(&self, then: &Then) -> Option<u32> {
        let (version, holds) = then.state()?;
        let Some(Mode::File(bits)) = holds.bytes()?.mode else { return None };
        let is_recorded = self.timeline.has_permissions_of(version);
        if !matches!(then.was, Was::AsNow) {
            return is_recorded.then_some(bits);
        }
        let entry = then.last_name.symlink_metadata().ok().filter(|entry| entry.is_file())?;
        let now = disk::permissions(&entry)?;
        let bits = match version.sightings().any(|it| it.mode.is_some()) {
            _ if is_recorded => bits,
            // Git knows only whether a file can be run.
            true if (bits ^ now) & 0o100 != 0 => now & !0o111 | bits & (now & 0o444) >> 2,
            _ => now,
        };
        (self.is_touched(&entry) && bits != now).then_some(bits)
    }
}

impl From<Doubt> for Caveat {
    fn from(doubt: Doubt) -> Self {
        match doubt {
            Doubt::CopyIsLater => Self::CopyIsLater,
            Doubt::MayBeNewer => Self::MayBeNewer,
            Doubt::Outdated(changes) => Self::Outdated(changes),
        }
    }
}

/// The files that are there now, but for those that programs keep or can make again.
fn files_in(folder: &Path, trees: &OpenWorkTrees, host: &Host) -> impl Iterator<Item = PathBuf> {
    let is_work = move |entry: &DirEntry| {
        let (path, name) = (entry.path(), entry.file_name());
        let is_of_programs = path.parent() == Some(&host.home)
            && (disk::is_hidden(name) || PROGRAMS_FOLDERS.iter().any(|it| name == *it));
        let is_spared = match entry.file_type().is_dir() {
            true => disk::is_rebuildable(name) || is_ignored(path, true, trees),
            false => {
                disk::is_build_output(path, folder) || disk::name(path).starts_with(".unlose-")
            }
        };
        path == folder || !(name == ".git" || is_of_programs || is_spared)
    };
    let walk = WalkDir::new(folder).max_open(16).same_file_system(true).into_iter();
    walk.filter_entry(is_work)
        .flatten()
        .filter(move |it| !it.file_type().is_dir() && (it.path() != folder || !folder.is_dir()))
        .map(DirEntry::into_path)
}

fn is_ignored(path: &Path, is_folder: bool, trees: &OpenWorkTrees) -> bool {
    let tree = path.parent().and_then(|folder| trees.around(folder));
    tree.is_some_and(|tree| tree.ignores(path, is_folder) && !tree.tracks(path))
}

/// For missing files that nothing else answers for, the latest nameless copies that may be theirs.
fn guesses(
    folder: &Path,
    at: Timestamp,
    timeline: &Timeline,
    taken: &[FileRequest],
) -> Vec<FileRequest> {
    let mut taken: HashSet<&Path> = taken.iter().map(|wanted| wanted.path.as_path()).collect();
    let nameless = timeline.versions.iter().filter(|it| it.path.is_none() && it.time() <= at);
    let guessed = nameless.filter_map(|version| {
        let path = version.likely_paths().find(|guess| guess.starts_with(folder))?;
        (path.symlink_metadata().is_err() && taken.insert(path))
            .then(|| FileRequest::proposed(version, path))
    });
    guessed.collect()
}
