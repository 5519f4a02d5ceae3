//! Writing copies somewhere new. Nothing is replaced, so this needs no gate, and no vault either.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io};

use rayon::prelude::*;

use super::bounds::{Bounds, check_names, real_place};
use super::file_data::entry_at;
use super::request::Selection;
use super::swap::{Renames, TempNames};
use super::{
    Caveat, FileRequest, Observer, Obstacle, Plan, Progress, RestoreRequest, Row, WriteStep,
    companions, file_data, system,
};
use crate::content::LoadError;
use crate::disk;
use crate::host::Host;
use crate::timeline::{Timeline, Version};
use crate::vault::durable;

#[derive(Clone, Debug, Default)]
pub struct Saved {
    /// Each at its new path.
    pub files: Vec<FileRequest>,
    pub left_alone: Vec<(PathBuf, Obstacle)>,
    pub no_copy: Vec<PathBuf>,
}

impl Saved {
    pub fn is_complete(&self) -> bool {
        let is_whole = |file: &FileRequest| !file.caveats.iter().any(|it| it.falls_short(true));
        self.left_alone.is_empty() && self.no_copy.is_empty() && self.files.iter().all(is_whole)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("that is the copy's own place, so it takes a restore")]
    OwnPlace,
    #[error("{} exists", .0.display())]
    Exists(PathBuf),
    #[error("nothing may be written to {}", .0.display())]
    Barred(PathBuf, Obstacle),
    #[error("{}: {}", .0.display(), .1)]
    Failed(PathBuf, LoadError),
}

impl RestoreRequest {
    /// Writes what a restore would, but at or below `to`.
    pub fn save(
        &self,
        to: &Path,
        timeline: &Timeline,
        host: &Host,
        observer: Observer,
    ) -> Result<Saved, SaveError> {
        match self {
            Self::Version(version, _) => save_version(version, to, timeline, host),
            _ => save_folder(self.selection(timeline, host), to, timeline, host, observer),
        }
    }
}

/// Saves one version at `to` or, if that is a folder, under its own name inside it.
pub(super) fn save_version(
    version: &Version,
    to: &Path,
    timeline: &Timeline,
    host: &Host,
) -> Result<Saved, SaveError> {
    let name = version.likely_paths().next().and_then(Path::file_name);
    let to = match to.is_dir() {
        true => to.join(name.unwrap_or(version.id.as_str().as_ref())),
        false => to.to_owned(),
    };
    if version.path.as_deref().is_some_and(|own| is_same_place(own, &to, host)) {
        return Err(SaveError::OwnPlace);
    }
    let place = match Bounds::new(None, timeline, host).admit(&to) {
        Err(Obstacle::IsFolder | Obstacle::IsSpecial) => return Err(SaveError::Exists(to)),
        admitted => admitted.map_err(|obstacle| SaveError::Barred(to.clone(), obstacle))?,
    };
    let file = FileRequest::chosen(version, &to);
    let logs = companions::of(&file, timeline)
        .into_iter()
        .filter_map(|(log, copy)| Some((copy?, place.with_file_name(log.file_name()?))));
    let files = [(file, place.clone())].into_iter().chain(logs).collect();
    Ok(Saved { files: write_all(files, timeline, host, &|_| Ok(()))?, ..Saved::default() })
}

/// Saves the files of a folder below `to`, which may exist as long as none of them does.
pub(super) fn save_folder(
    request: Selection,
    to: &Path,
    timeline: &Timeline,
    host: &Host,
    observer: Observer,
) -> Result<Saved, SaveError> {
    let Selection { mut files, no_copy, folder, .. } = request;
    let folder = folder.unwrap_or_else(|| common_folder(&files));
    if is_same_place(&folder, to, host) {
        return Err(SaveError::OwnPlace);
    }
    let bounds = Bounds::new(Some(to), timeline, host);
    bounds.admit_folder(to).map_err(|obstacle| SaveError::Barred(to.to_owned(), obstacle))?;

    let logs = files.iter().flat_map(|file| companions::of(file, timeline));
    files.extend(logs.filter_map(|(_, copy)| copy).collect::<Vec<_>>());
    // In this order a file comes right before any that would need it to be a folder.
    files.sort_by(FileRequest::by_path);
    files.retain(|wanted| !wanted.caveats.contains(&Caveat::MayBeNewer));
    files.dedup_by(|later, first| later.path == first.path);
    let (mut admitted, mut left_alone) = (Vec::new(), Vec::new());
    let mut files = files.into_iter().peekable();
    while let Some(mut wanted) = files.next() {
        let is_folder = files.peek().is_some_and(|next| next.path.starts_with(&wanted.path));
        let Some(path) = disk::rebase(&wanted.path, &folder, to) else { continue };
        wanted.path = path;
        match if is_folder { Err(Obstacle::IsFolder) } else { bounds.admit(&wanted.path) } {
            Ok(place) => admitted.push((wanted, place)),
            Err(obstacle) => left_alone.push((wanted.path, obstacle)),
        }
    }
    Ok(Saved { files: write_all(admitted, timeline, host, observer)?, left_alone, no_copy })
}

fn write_all(
    mut files: Vec<(FileRequest, PathBuf)>,
    timeline: &Timeline,
    host: &Host,
    observer: Observer,
) -> Result<Vec<FileRequest>, SaveError> {
    let failed = |path: &Path, error: io::Error| SaveError::Failed(path.to_owned(), error.into());
    if let Some((wanted, _)) =
        files.iter().find(|(_, place)| matches!(entry_at(place), Ok(Some(_))))
    {
        return Err(SaveError::Exists(wanted.path.clone()));
    }
    // A saved copy gets the permissions that a restored one would.
    let row = |(file, place): &(FileRequest, PathBuf)| {
        let row = Row::survey(file.path.clone(), place.clone());
        let row = row.map_err(|obstacle| SaveError::Barred(file.path.clone(), obstacle))?;
        Ok(Row { id: file.id, ..row.writing(file.copy.clone()) })
    };
    let rows = files.iter().map(row).collect::<Result<_, _>>()?;
    let Plan { rows, folder_bits, .. } =
        Plan { rows, ..Plan::default() }.keep_private(timeline, host);
    for ((file, _), row) in files.iter_mut().zip(rows) {
        file.copy.mode = row.new.and_then(|new| new.mode);
    }
    for folder in file_data::missing_folders(files.iter().map(|(_, place)| place.as_path())) {
        system::create_folder(&folder, folder_bits.get(&folder).copied())
            .map_err(|error| failed(&folder, error))?;
    }
    let (now, begun) = (host.now(), AtomicUsize::new(0));
    files.par_iter().try_for_each(|(wanted, place)| {
        let done = begun.fetch_add(1, Ordering::Relaxed);
        let progress = Progress { step: WriteStep::Stage, done, total: files.len() };
        observer(progress).map_err(|error| failed(&wanted.path, error))?;
        // Under another name first, so that half a file never passes for the copy.
        let draft = TempNames::new(place, now).staged;
        let written = file_data::create(&draft, &wanted.copy, None)
            .and_then(|()| Ok(Renames::Atomic.create(&draft, place)?));
        written.inspect_err(|_| drop(fs::remove_file(&draft))).map_err(|error| match error {
            LoadError::Io(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                SaveError::Exists(wanted.path.clone())
            }
            error => SaveError::Failed(wanted.path.clone(), error),
        })
    })?;
    let (files, places): (Vec<_>, Vec<_>) = files.into_iter().unzip();
    durable::sync(&places).map_err(|error| failed(&common_folder(&files), error))?;
    Ok(files)
}

fn is_same_place(one: &Path, other: &Path, host: &Host) -> bool {
    let real = |path: &Path| {
        // To Windows, `nul` is one device in every folder.
        check_names(path).ok()?;
        let place = dunce::canonicalize(path).or_else(|_| real_place(path)).ok()?;
        Some(host.map.true_case(&place))
    };
    real(one).is_some_and(|one| Some(one) == real(other))
}

/// The deepest folder that holds all the files.
fn common_folder(files: &[FileRequest]) -> PathBuf {
    let mut folders = files.iter().take(1).flat_map(|first| first.path.ancestors().skip(1));
    let common = folders.find(|folder| files.iter().all(|wanted| wanted.path.starts_with(folder)));
    common.unwrap_or(Path::new("")).to_owned()
}
