//! What `restore` and `save` are asked for: one version, or a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::context::note;
use super::time::DayMeans;
use super::{Context, Failure};
use crate::restore::Request;
use crate::timeline::{Id, IdError, Timeline, Version};
use crate::words::say;
use crate::{disk, search};

/// Among many versions, a name up to this long starts some id more often than not.
const LONGEST_CHANCE_MATCH: usize = 3;

#[derive(clap::Args)]
pub struct WantedArgs {
    /// A version's id, or a folder or file. It need not exist any more
    #[arg(value_name = "ID|FOLDER")]
    what: PathBuf,
    /// Take the folder's files as they were at this time, such as 10m or "yesterday 14:00"
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    at: Option<String>,
}

pub enum Wanted {
    Version(Version),
    Folder(Request),
}

impl WantedArgs {
    pub fn find(&self, context: &Context) -> Result<(Timeline, Wanted), Failure> {
        let at = self.at.as_ref().map(|at| context.time(at, DayMeans::ItsEnd)).transpose()?;
        let place = context.host.absolute(&self.what);
        let id = self.what.to_str().filter(|text| Id::may_start_with(text));
        let mut timeline = context.timeline_around(Some(&place));

        // A name such as `drafts` could start an id, so only a long one is taken for an id first.
        let is_surely_id =
            id.is_some_and(|id| id.len() >= Id::FOR_BYTES && timeline.find(id).is_ok());
        let folder =
            if is_surely_id { None } else { recorded_spelling(&place, &timeline, context)? };
        let Some(id) = id.filter(|_| is_surely_id || (folder.is_none() && !place.exists())) else {
            let request = request(&folder.unwrap_or(place), at, &timeline, context)?;
            return Ok((timeline, Wanted::Folder(request)));
        };
        if timeline.find(id).is_err() {
            timeline = context.timeline_with(&[id], None);
        }
        if timeline.find(id).is_err_and(|error| error == IdError::Unknown) {
            let (words, path) = (&context.words, context.words.full_path(&place));
            return Err(Failure::error(say!(words, "unknown-id-or-place", id = id, path = path)));
        }
        let version = context.version(&timeline, id)?.clone();
        if id.len() < Id::FOR_BYTES {
            check_short_id(id, &version, &place, context)?;
        }
        if at.is_some() {
            return Err(Failure::error(say!(context.words, "restore-at-needs-folder", id = id)));
        }
        Ok((timeline, Wanted::Version(version)))
    }
}

/// A short id may be the name of a deleted folder, of which no store happens to have a copy.
fn check_short_id(
    id: &str,
    version: &Version,
    place: &Path,
    context: &Context,
) -> Result<(), Failure> {
    let words = &context.words;
    let file = version.likely_paths().next();
    let is_near = file.is_some_and(|file| file.starts_with(&context.host.cwd));
    let (path, full) = (words.full_path(place), version.id.as_str());
    if id.len() <= LONGEST_CHANCE_MATCH && !is_near {
        return Err(Failure::error(say!(
            words,
            "short-id-refused",
            path = path,
            id = id,
            full = full
        )));
    }
    note(&say!(words, "short-id-taken", path = path, id = id, full = full));
    Ok(())
}

/// The folder as the stores know it: as typed, with its links followed, or else in the letter case
/// and Unicode form that was recorded.
fn recorded_spelling(
    place: &Path,
    timeline: &Timeline,
    context: &Context,
) -> Result<Option<PathBuf>, Failure> {
    let guesses = || timeline.versions.iter().flat_map(|version| &version.guessed_paths);
    let known = || timeline.paths().chain(guesses().map(PathBuf::as_path));
    let typed = [place.to_owned(), disk::real(place)];
    if let Some(folder) = typed.iter().find(|folder| known().any(|path| path.starts_with(folder))) {
        return Ok(Some(folder.clone()));
    }
    let mut alike = BTreeSet::new();
    for folder in &typed {
        let (is_within, depth) =
            (search::within_any_spelling_of(folder.clone()), folder.components().count());
        let paths = known().filter(|path| is_within(path));
        alike.extend(paths.map(|path| PathBuf::from_iter(path.components().take(depth))));
    }
    // A folder that exists is the one meant, whatever its neighbours are called.
    if place.exists() {
        alike.retain(|folder| disk::real(folder) == typed[1]);
    }
    if alike.len() > 1 {
        let words = &context.words;
        let places: Vec<_> = alike.iter().map(|folder| words.full_path(folder)).collect();
        return Err(Failure::error(say!(words, "ambiguous-place", places = places.join(", "))));
    }
    Ok(alike.pop_first())
}

fn request(
    folder: &Path,
    at: Option<Timestamp>,
    timeline: &Timeline,
    context: &Context,
) -> Result<Request, Failure> {
    let Context { host, words, .. } = context;
    let request = match at {
        Some(at) => Request::of_folder_at(folder, at, timeline, host),
        None => {
            Request::of_folder(folder, &search::losses_in(Some(folder), timeline, host), timeline)
        }
    };
    let request = request.with_repositories_in(folder, timeline, host);
    if !(request.files.is_empty() && request.no_copy.is_empty() && request.repositories.is_empty())
    {
        return Ok(request);
    }
    let path = words.full_path(folder);
    let headline = match at {
        Some(at) => say!(words, "restore-nothing-then", path = path, time = words.moment(at)),
        None => say!(words, "restore-nothing-lost", path = path),
    };
    Err(context.nothing_found(headline, timeline, Some(folder)))
}
