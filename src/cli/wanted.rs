//! What `restore` and `save` are asked for: one version, or a folder.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::time::DayMeans;
use super::{Context, Failure};
use crate::disk;
use crate::restore::Request;
use crate::timeline::{self, Id, IdError, Timeline, Version};
use crate::words::say;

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
        let folder = recorded_spelling(&place, &timeline);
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
        if at.is_some() {
            return Err(Failure::error(say!(context.words, "restore-at-needs-folder", id = id)));
        }
        Ok((timeline, Wanted::Version(version)))
    }
}

/// The folder as the stores know it, which may be with its links followed.
fn recorded_spelling(place: &Path, timeline: &Timeline) -> Option<PathBuf> {
    let guesses = || timeline.versions.iter().flat_map(|version| &version.guessed_paths);
    let known = || timeline.paths().chain(guesses().map(PathBuf::as_path));
    let mut spellings = [place.to_owned(), disk::real(place)].into_iter();
    spellings.find(|folder| known().any(|path| path.starts_with(folder)))
}

fn request(
    folder: &Path,
    at: Option<Timestamp>,
    timeline: &Timeline,
    context: &Context,
) -> Result<Request, Failure> {
    let Context { host, words, .. } = context;
    let request = match at {
        Some(at) => Request::of_folder_at(folder, at, timeline),
        None => Request::of_folder(folder, &timeline::losses(timeline, host), timeline),
    };
    if !request.files.is_empty() || !request.no_copy.is_empty() {
        return Ok(request);
    }
    let path = words.full_path(folder);
    let headline = match at {
        Some(at) => say!(words, "restore-nothing-then", path = path, time = words.moment(at)),
        None => say!(words, "restore-nothing-lost", path = path),
    };
    Err(context.nothing_found(headline, timeline, Some(folder)))
}
