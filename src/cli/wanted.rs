//! What `restore` and `save` are asked for: one version, or a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::time::DayMeans;
use super::{Context, Exit, Failure, steps};
use crate::restore::RestoreRequest;
use crate::timeline::{Id, Moment, Timeline, Version};
use crate::words::say;
use crate::{disk, search};

/// Among many versions, a name up to this long starts some id more often than not.
const LONGEST_CHANCE_MATCH: usize = 3;

#[derive(clap::Args)]
pub struct WantedArgs {
    /// A version's id, or a folder or file. It need not exist any more
    #[arg(value_name = "ID|FOLDER")]
    what: PathBuf,
    /// Take the folder as it was at a time, such as 10m or "yesterday 14:00", or just after a step or prompt
    #[arg(long, value_name = "WHEN", allow_hyphen_values = true)]
    at: Option<String>,
}

pub enum Wanted {
    Version(Version),
    Folder(RestoreRequest),
}

impl WantedArgs {
    /// `exact` is for a folder at a moment.
    pub fn find(
        &self,
        exact: bool,
        context: &Context,
    ) -> Result<(&'static Timeline, Wanted), Failure> {
        let step = self.at.as_deref().filter(|at| steps::is_id(at));
        let time = self.at.as_ref().filter(|_| step.is_none());
        let time = time.map(|at| context.time(at, DayMeans::ItsEnd)).transpose()?;
        let place = context.host.absolute(&self.what);
        let id = self.what.to_str().filter(|text| Id::may_start_with(text));
        let mut timeline = context.whole_timeline(Some(&place));
        // An id may be that of a huge file, which is read only if it was in the place.
        let is_place = place.exists() || timeline.paths_under(&place).next().is_some();
        if !is_place && id.is_some_and(|id| timeline.find(id).is_err()) {
            timeline = context.whole_timeline(None);
        }

        // A name such as `drafts` could start an id, so only a long one is taken for an id first.
        let is_surely_id =
            id.is_some_and(|id| id.len() >= Id::FOR_BYTES && timeline.find(id).is_ok());
        let folder =
            if is_surely_id { None } else { recorded_spelling(&place, timeline, context)? };
        let Some(id) = id.filter(|_| is_surely_id || (folder.is_none() && !place.exists())) else {
            let (folder, host) = (folder.unwrap_or(place), &context.host);
            let step = step.map(|id| steps::find(id, timeline, context)).transpose()?;
            let request = match step.and_then(|work| work.end()).or(time.map(Moment::end_of)) {
                Some(to) => RestoreRequest::GoBack { folder, to, exact },
                None => {
                    let losses = search::losses_in(Some(&folder), timeline, host);
                    RestoreRequest::Folder(folder, losses)
                }
            };
            return Ok((timeline, Wanted::Folder(request)));
        };
        let Some(version) = context.known_version(timeline, id)? else {
            let (words, path) = (&context.words, context.words.full_path(&place));
            return Err(Failure::error(say!(words, "unknown-id-or-place", id = id, path = path)));
        };
        if id.len() < Id::FOR_BYTES {
            check_short_id(id, &version, &place, context)?;
        }
        if self.at.is_some() {
            return Err(Failure::error(say!(context.words, "restore-at-needs-folder", id = id)));
        }
        Ok((timeline, Wanted::Version(version)))
    }
}

/// The answer to a request for a folder of which there is nothing to bring back.
pub fn nothing_for(request: &RestoreRequest, timeline: &Timeline, context: &Context) -> Failure {
    let words = &context.words;
    let (headline, folder) = match request {
        RestoreRequest::GoBack { folder, to, .. } => {
            let (path, time) = (words.full_path(folder), words.moment(to.time));
            (say!(words, "restore-nothing-then", path = path, time = time), folder)
        }
        RestoreRequest::Folder(folder, _) => {
            let nothing = || say!(words, "restore-nothing-lost", path = words.full_path(folder));
            (words.unseen_work(timeline).unwrap_or_else(nothing), folder)
        }
        _ => return Failure::Told(Exit::NothingFound, say!(words, "restore-nothing-to-do")),
    };
    context.nothing_found(headline, timeline, Some(folder))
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
    context.note(&say!(words, "short-id-taken", path = path, id = id, full = full));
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
