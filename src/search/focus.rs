//! How much of the stores each kind of question needs.

use std::path::Path;
use std::sync::Arc;

use hashbrown::HashSet;

use super::fold::{fold, fold_path};
use super::names::within;
use super::query::Query;
use super::raw_word::RawWord;
use crate::disk;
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
    let any_log = || Arc::new(|_: &[u8]| true) as WordTest;
    let Some(place) = place else {
        let filter = Some(filter.clone()).filter(|filter| !filter.paths.is_empty())?;
        return Some(Focus::new(
            move |it| filter.admits_path(it),
            Besides::LogsThatHold(any_log()),
        ));
    };
    let name = RawWord::longest_in(&fold(&place.file_name()?.to_string_lossy()));
    let in_logs = word_test(name, host).unwrap_or_else(any_log);
    Some(Focus::new(in_place(place), Besides::LogsThatHold(in_logs)))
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
    Focus::new(in_place(place), Besides::AllButLargeFiles)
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
    let clued = draft.versions.iter().filter(|it| it.guessed_paths.len() == 1);
    let clued: HashSet<_> = clued.map(|it| it.id).collect();
    let timeline = if needs_guesses { draft.with_guesses() } else { draft };
    let versions = answer(&timeline);
    let is_final = versions.iter().all(|it| it.path.is_some() || clued.contains(&it.id));
    (is_final && versions.iter().any(|it| filter.admits(&timeline, it))).then_some(timeline)
}

/// The stores may know a place by its real path, though it was typed through a link.
fn in_place(place: &Path) -> impl Fn(&Path) -> bool + use<> {
    let (typed, real) = (within(place), within(&disk::real(place)));
    move |file| typed(file) || real(file)
}

/// There is none for a word that a path can have although no log spells it, through `~` or `--map`.
fn word_test(word: Option<RawWord>, host: &Host) -> Option<WordTest> {
    let mut unspelled = host.map.targets().chain([host.home.as_path()]).map(fold_path);
    let word = word.filter(|word| !unspelled.any(|folder| word.may_be_in(folder.as_bytes())))?;
    Some(Arc::new(move |bytes| word.may_be_in(bytes)))
}
