//! Choosing a copy for each file of a folder.

use std::collections::HashSet;
use std::path::Path;

use jiff::Timestamp;

use super::repository::LostRepository;
use super::request::{Caveat, FileRequest, Request};
use crate::history::{Doubt, History, Loss, Then};
use crate::host::Host;
use crate::timeline::{Fidelity, Timeline, Version};

impl Request {
    /// The good copy for each of these losses, to be merged with any later work.
    pub fn of_losses<'l>(losses: impl IntoIterator<Item = &'l Loss>, timeline: &Timeline) -> Self {
        let mut request = Self::default();
        for loss in losses {
            match (loss.place(), &loss.copy) {
                (Some(path), Some(copy)) => {
                    let mut file = weighed(copy, path, copy.time(), loss.time, timeline);
                    let outdated = Some(loss.later_changes).filter(|&count| count > 0);
                    file.caveats.extend(outdated.map(Caveat::Outdated));
                    request.files.push(FileRequest { damage: loss.damage.clone(), ..file });
                }
                (Some(path), None) => request.no_copy.push(path.to_owned()),
                (None, _) => {}
            }
        }
        request
    }

    /// Those of the sure losses that are in a folder. A file that is named gets its possible one too.
    pub fn of_folder<'l>(
        folder: &Path,
        losses: impl IntoIterator<Item = &'l Loss>,
        timeline: &Timeline,
    ) -> Self {
        let is_wanted = |loss: &&Loss| {
            loss.place().is_some_and(|place| {
                place == folder || (loss.is_sure() && place.starts_with(folder))
            })
        };
        let request = Self::of_losses(losses.into_iter().filter(is_wanted), timeline);
        Self { folder: Some(folder.to_owned()), ..request }
    }

    /// Adds the git histories that a folder has lost.
    pub fn with_repositories_in(self, folder: &Path, timeline: &Timeline, host: &Host) -> Self {
        let files: Vec<_> = self.files.iter().map(|file| file.path.as_path()).collect();
        let repositories = LostRepository::all_in(folder, &files, timeline, host);
        Self { repositories, ..self }
    }

    /// A folder's files as they were at some time.
    pub fn of_folder_at(folder: &Path, at: Timestamp, timeline: &Timeline, host: &Host) -> Self {
        let history = History::of_files(timeline, host, |path| path.starts_with(folder));
        let mut request = Self { folder: Some(folder.to_owned()), ..Self::default() };
        for Then { path, copy, seen, doubt } in
            history.as_of(at).filter(|it| it.path.starts_with(folder))
        {
            let Some(copy) = copy else {
                request.no_copy.push(path.to_owned());
                continue;
            };
            let mut file = weighed(copy, path, seen, at, timeline);
            file.caveats.extend(doubt.map(|doubt| match doubt {
                Doubt::CopyIsLater => Caveat::CopyIsLater,
                Doubt::MayBeNewer => Caveat::MayBeNewer,
                Doubt::Outdated(changes) => Caveat::Outdated(changes),
            }));
            request.files.push(file);
        }
        let guesses = guesses(folder, at, timeline, &request.files);
        request.files.extend(guesses);
        request
    }
}

/// A request for a copy that was `seen` in the file, with what speaks for other copies up to `limit`.
fn weighed(
    copy: &Version,
    path: &Path,
    seen: Timestamp,
    limit: Timestamp,
    timeline: &Timeline,
) -> FileRequest {
    let seen_in = |version: &Version, from: Timestamp, to: Timestamp| {
        version.sightings().map(|it| it.time).rfind(|&time| from < time && time <= to)
    };
    let others = || timeline.versions_of(path).filter(|other| other.id != copy.id);
    let more_exact = others()
        .filter(|other| other.fidelity < copy.fidelity)
        .filter_map(|other| Some((seen_in(other, Timestamp::MIN, seen)?, other.id)));
    let partial = others()
        .filter(|other| other.fidelity == Fidelity::Partial)
        .filter_map(|other| Some((seen_in(other, seen, limit)?, other)))
        .filter(|(_, other)| !holds_all_lines(copy, other))
        .map(|(time, other)| (time, other.id));

    let mut wanted = FileRequest { time: Some(seen), ..FileRequest::proposed(copy, path) };
    wanted.caveats.extend(more_exact.max().map(|(time, id)| Caveat::EarlierIsMoreExact(id, time)));
    wanted.caveats.extend(partial.max().map(|(time, id)| Caveat::LaterIsPartial(id, time)));
    wanted
}

/// Whether an excerpt tells nothing that the whole copy does not.
fn holds_all_lines(whole: &Version, excerpt: &Version) -> bool {
    let text =
        |version: &Version| Some(crate::text::decode(&version.content.load().ok()?)?.into_owned());
    text(whole).zip(text(excerpt)).is_some_and(|(whole, excerpt)| {
        let lines: HashSet<_> = whole.lines().map(str::trim).collect();
        excerpt.lines().all(|line| lines.contains(line.trim()))
    })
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
