//! How much of the stores each kind of question needs.

use std::path::Path;
use std::sync::Arc;

use hashbrown::HashSet;

use super::fold::{fold, fold_path};
use super::losses::project_of;
use super::names::within;
use super::query::Query;
use super::raw_word::RawWord;
use crate::history::Loss;
use crate::host::Host;
use crate::sources::{Besides, Focus, WordTest};
use crate::timeline::{Filter, Id, Timeline, Version};

/// For the versions that hold a text or are called by it.
pub fn on_text(query: &Query, host: &Host) -> Focus {
    let besides = word_test(query.word.clone(), host).map(Besides::WhateverHolds);
    let query = query.clone();
    Focus::new(move |file| query.is_in_path(file), besides.unwrap_or(Besides::AllButLargeFiles))
}

/// For the versions of the files in a place, or of those that a filter admits.
pub fn on_versions(place: Option<&Path>, filter: &Filter, host: &Host) -> Option<Focus> {
    let filter = filter.clone();
    Some(match place {
        Some(place) => Focus::new(within(place), logs_naming(place, host)),
        None if !filter.paths.is_empty() => {
            Focus::new(move |it| filter.admits_path(it), Besides::LogsThatHold(Arc::new(|_| true)))
        }
        None if !filter.sources.is_empty() => {
            let mut focus = Focus::new(|_| false, Besides::LogsThatHold(Arc::new(|_| false)));
            focus.sources = filter.sources;
            focus
        }
        None => return None,
    })
}

/// For the losses in a place: the files of its project, and whatever could have reached them.
pub fn on_losses(place: &Path, host: &Host) -> Focus {
    let project = project_of(place, host);
    let (in_place, in_project) = (within(place), within(&project));
    let mut focus =
        Focus::new(move |it| in_place(it) || in_project(it), logs_naming(&project, host));
    focus.lies_above = Some(Box::new(move |folder| within(folder)(&project)));
    focus
}

/// The timeline of a scan [`on_losses`] with its `answer`, if a full scan would give the same.
pub fn accept_losses(
    draft: Timeline,
    place: &Path,
    host: &Host,
    answer: impl Fn(&Timeline) -> Vec<Loss>,
) -> Option<(Timeline, Vec<Loss>)> {
    let (clued, timeline) = (clued(&draft), draft.with_guesses());
    let (losses, in_project) = (answer(&timeline), within(&project_of(place, host)));
    // A repository's nameless copies are likened to its own files alone.
    let is_named_for_good = |copy: &Version| {
        clued.contains(&copy.id)
            || copy.seen().all(|it| in_project(&timeline.store(it.store).place))
    };
    let is_final = losses.iter().all(|loss| match &loss.path {
        Some(_) => loss.project.as_deref().is_some_and(&in_project),
        None => loss.copy.as_ref().is_some_and(is_named_for_good),
    });
    is_final.then_some((timeline, losses))
}

/// The nameless versions for which their store's own clue leaves one guess.
fn clued(draft: &Timeline) -> HashSet<Id> {
    draft.versions.iter().filter(|it| it.guessed_paths.len() == 1).map(|it| it.id).collect()
}

fn logs_naming(place: &Path, host: &Host) -> Besides {
    let name = place.file_name().and_then(|it| RawWord::longest_in(&fold(&it.to_string_lossy())));
    Besides::LogsThatHold(word_test(name, host).unwrap_or_else(|| Arc::new(|_| true)))
}

/// The timeline of a scan [`on_versions`], if it has all that a full scan would give of them.
pub fn accept_versions(draft: Timeline, place: Option<&Path>, filter: &Filter) -> Option<Timeline> {
    let within = place.map(within);
    let is_wanted =
        |file: &Path| within.as_ref().map_or_else(|| filter.admits_path(file), |it| it(file));
    accept(draft, true, filter, |timeline| {
        timeline.versions.iter().filter(|it| it.likely_paths().any(is_wanted)).collect()
    })
}

/// For what happened in a place. That may have been done from anywhere, and moved text anywhere.
pub fn around(place: &Path) -> Focus {
    Focus::new(within(place), Besides::AllButLargeFiles)
}

/// For the bytes of some versions. A whole id tells which paths can be its own.
pub fn on_ids(ids: &[&str]) -> Option<Focus> {
    let ids: Vec<_> = ids.iter().map(|id| id.trim().to_ascii_lowercase()).collect();
    let shortest = ids.iter().map(String::len).min().filter(|&length| length >= Id::FOR_BYTES)?;
    let besides = match shortest {
        Id::LENGTH => Besides::LogsThatHold(Arc::new(|_| false)),
        _ => Besides::AllButLargeFiles,
    };
    Some(Focus::new(move |file| ids.iter().any(|id| Id::is_of_path(id, file)), besides))
}

/// The timeline of a focused scan, if the versions in its `answer` need nothing that was set aside.
///
/// Any other copy may be like a nameless one, so only the sole guess from a store's own clue is
/// final. And nobody is told "not found" until all has been read.
pub(super) fn accept(
    draft: Timeline,
    needs_guesses: bool,
    filter: &Filter,
    answer: impl Fn(&Timeline) -> Vec<&Version>,
) -> Option<Timeline> {
    let clued = clued(&draft);
    let timeline = if needs_guesses { draft.with_guesses() } else { draft };
    let versions = answer(&timeline);
    let is_final = versions.iter().all(|it| it.path.is_some() || clued.contains(&it.id));
    (is_final && versions.iter().any(|it| filter.admits(&timeline, it))).then_some(timeline)
}

/// There is none for a word that a path can have although no log spells it, through `~` or `--map`.
fn word_test(word: Option<RawWord>, host: &Host) -> Option<WordTest> {
    let mut unspelled = host.map.targets().chain([host.home.as_path()]).map(fold_path);
    let word = word.filter(|word| !unspelled.any(|folder| word.may_be_in(folder.as_bytes())))?;
    Some(Arc::new(move |bytes| word.may_be_in(bytes)))
}
