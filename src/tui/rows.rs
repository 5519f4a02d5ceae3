//! Which rows each view has.

use std::cmp::Reverse;
use std::sync::Arc;

use hashbrown::HashSet;
use jiff::Timestamp;

use super::list::{Anchor, Fold, Item, List};
use super::outline::Member;
use super::picture::Picture;
use super::state::{State, Story, View};
use crate::history::Loss;
use crate::search::Found;
use crate::timeline::Fidelity;
use crate::words::say;

/// The list for the current view, with the row selected that someone would most likely want.
pub fn list(state: &State) -> List {
    let results = state.search.results.as_ref().filter(|_| state.view.is_searched());
    let picture: &Arc<Picture> = results.map_or(&state.picture, |results| &results.picture);
    let found = results.map(|results| &results.found[..]);
    let items = match (state.view, found, &state.story) {
        (View::Lost, ..) => losses(state, picture, found),
        (View::Timeline, _, Some(story)) => self::story(state, picture, story),
        (View::Timeline, None, None) => timeline(state, picture),
        (View::Timeline, Some(found), None) => matches(state, picture, found),
        (View::Writers, ..) => {
            state.survey.sessions.iter().map(|it| Item::Session(it.clone().into())).collect()
        }
        (View::Stores, ..) => picture
            .timeline
            .tally()
            .into_iter()
            .map(|(store, versions)| Item::Store { store, versions })
            .collect(),
    };
    let mut list = List { picture: picture.clone(), items, selected: None, top: 0 };
    let is_search = found.is_some() && state.story.is_none();
    list.select(likeliest(&list, is_search).unwrap_or(0), true);
    list
}

/// The newest match may be the damage itself, or only part of the file.
fn likeliest(list: &List, is_search: bool) -> Option<usize> {
    let sure = list.picture.losses().filter(|loss| loss.is_sure());
    let lost: HashSet<_> = sure.filter_map(|loss| Some(loss.copy.as_ref()?.id)).collect();
    let worth = |item: &Item| {
        let copy = list.version_of(item);
        let is_whole = copy.is_some_and(|copy| copy.fidelity != Fidelity::Partial);
        match item {
            Item::Loss { incident, .. } => Some((usize::MAX - incident, is_whole, true)),
            Item::Version(Found { near: false, .. }) if is_search => {
                Some((0, is_whole, copy.is_some_and(|copy| lost.contains(&copy.id))))
            }
            _ => None,
        }
    };
    let ranked = list
        .items
        .iter()
        .enumerate()
        .filter_map(|(place, item)| Some((worth(item)?, Reverse(place))));
    ranked.max().map(|(_, Reverse(place))| place)
}

fn losses(state: &State, picture: &Picture, found: Option<&[Found]>) -> Vec<Item> {
    let ids: Option<HashSet<_>> = found
        .map(|found| found.iter().map(|it| picture.timeline.versions[it.version].id).collect());
    let is_shown = |loss: &Loss| {
        !state.is_dismissed(loss)
            && ids.as_ref().is_none_or(|ids| {
                loss.copy.as_ref().is_some_and(|copy| ids.contains(&copy.id))
                    || loss.place().is_some_and(|place| state.search.query.is_in_path(place))
            })
    };
    let of_sort = |is_sure: bool| {
        let (mut items, mut count, mut last_heading) = (Vec::new(), 0, None);
        for (incident, it) in
            picture.incidents.iter().enumerate().filter(|(_, it)| it.is_sure() == is_sure)
        {
            let shown: Vec<_> =
                (0..it.losses.len()).filter(|&loss| is_shown(&it.losses[loss])).collect();
            if shown.is_empty() {
                continue;
            }
            let heading = format!(
                "{} · {}",
                state.words.path(&it.folder),
                state.words.day(it.time, state.now)
            );
            if last_heading.replace(heading.clone()).as_ref() != Some(&heading) {
                items.push(Item::Heading(heading));
            }
            let has_prompt = it.cause.as_ref().is_some_and(|cause| cause.prompt.is_some());
            items.push(Item::Incident { incident, has_prompt });
            count += shown.len();
            items.extend(shown.into_iter().map(|loss| Item::Loss { incident, loss }));
        }
        (items, count)
    };
    let ((mut items, _), (possible, count)) = (of_sort(true), of_sort(false));
    if count > 0 {
        items.push(Item::Fold(Fold::PossibleLosses, count));
        items.extend(
            possible.into_iter().filter(|_| state.is_open(&Anchor::Fold(Fold::PossibleLosses))),
        );
    }
    items
}

fn timeline(state: &State, picture: &Picture) -> Vec<Item> {
    let Picture { timeline, outline, .. } = picture;
    let (mut rows, mut was_here) = (Rows::new(state), true);
    for &place in &outline.top {
        let group = &outline.groups[place];
        if std::mem::replace(&mut was_here, group.is_here) && !group.is_here {
            let folder = state.words.path(&state.host.cwd);
            rows.section(say!(state.words, "heading-elsewhere", folder = folder));
        }
        rows.date(group.time);
        unfold(&mut rows.items, Member::Group(place), 0, state, picture);
    }
    let admitted =
        timeline.versions.iter().enumerate().filter(|(_, it)| state.filter.admits(timeline, it));
    if let count @ 1.. = admitted.clone().count() {
        rows.items.push(Item::Fold(Fold::AllVersions, count));
        rows.day = None;
    }
    if state.is_open(&Anchor::Fold(Fold::AllVersions)) {
        admitted.for_each(|(place, it)| rows.push(it.time(), plain_version(place)));
    }
    rows.items
}

fn unfold(items: &mut Vec<Item>, member: Member, depth: usize, state: &State, picture: &Picture) {
    let is_open = |id: &String| state.is_open(&Anchor::Work(id.clone(), None));
    match member {
        Member::Group(place) => {
            items.push(Item::Group { group: place, depth });
            let group = &picture.outline.groups[place];
            if is_open(&group.id) {
                group.members.iter().for_each(|it| unfold(items, *it, depth + 1, state, picture));
            }
        }
        Member::Step(step) => {
            items.push(Item::Step { step, depth });
            let (it, depth) = (&picture.steps.0[step], depth + 1);
            if is_open(&it.id) {
                items.extend((0..it.files.len()).map(|file| Item::File { step, file, depth }));
            }
        }
    }
}

fn story(
    state: &State,
    Picture { timeline, outline, steps, .. }: &Picture,
    story: &Story,
) -> Vec<Item> {
    let (words, mut rows) = (&state.words, Rows::new(state));
    let changes = outline.changes_of(&story.path);
    if !changes.is_empty() {
        rows.section(say!(words, "heading-story", file = state.short_path(&story.path)));
    }
    for &(step, file) in changes {
        rows.push(steps.0[step].time, Item::Change { step, file });
    }
    if !story.passages.is_empty() {
        rows.section(say!(words, "heading-passages"));
        rows.items.extend(story.passages.iter().cloned().map(Item::Passage));
    }
    let names = changes.iter().flat_map(|&(step, file)| steps.0[step].files[file].names());
    let names: HashSet<_> = names.chain([story.path.as_path()]).collect();
    rows.section(say!(words, "heading-versions", file = state.short_path(&story.path)));
    for (place, version) in timeline.versions.iter().enumerate() {
        if version.likely_paths().any(|path| names.contains(path))
            && state.filter.admits(timeline, version)
        {
            rows.push(version.time(), plain_version(place));
        }
    }
    rows.items
}

fn plain_version(version: usize) -> Item {
    Item::Version(Found { version, hit: None, near: false })
}

fn matches(state: &State, Picture { timeline, .. }: &Picture, found: &[Found]) -> Vec<Item> {
    let admitted = found
        .iter()
        .filter(|found| state.filter.admits(timeline, &timeline.versions[found.version]));
    let (near, literal): (Vec<_>, Vec<_>) = admitted.partition(|found| found.near);
    let is_here = |found: &&Found| {
        timeline.versions[found.version]
            .likely_paths()
            .any(|path| path.starts_with(&state.host.cwd))
    };
    let (here, elsewhere): (Vec<_>, Vec<_>) = literal.into_iter().partition(is_here);

    let mut rows = Rows::new(state);
    let mut add = |title: Option<String>, found: Vec<&Found>| {
        if let Some(title) = title.filter(|_| !found.is_empty()) {
            rows.section(title);
        }
        for found in found {
            rows.push(timeline.versions[found.version].time(), Item::Version(found.clone()));
        }
    };
    let title = (!here.is_empty()).then(|| {
        say!(state.words, "heading-elsewhere", folder = state.words.path(&state.host.cwd))
    });
    add(None, here);
    add(title, elsewhere);
    add(Some(say!(state.words, "heading-near")), near);
    rows.items
}

/// Rows with a heading wherever the day changes.
struct Rows<'s> {
    state: &'s State,
    items: Vec<Item>,
    day: Option<jiff::civil::Date>,
}

impl<'s> Rows<'s> {
    fn new(state: &'s State) -> Self {
        Self { state, items: Vec::new(), day: None }
    }

    fn section(&mut self, title: String) {
        self.items.push(Item::Heading(title));
        self.day = None;
    }

    fn push(&mut self, time: Timestamp, item: Item) {
        self.date(time);
        self.items.push(item);
    }

    fn date(&mut self, time: Timestamp) {
        let day = self.state.host.zone.to_datetime(time).date();
        if self.day.replace(day) != Some(day) {
            self.items.push(Item::Heading(self.state.words.day(time, self.state.now)));
        }
    }
}
