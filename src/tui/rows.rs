//! Which rows each view has.

use std::sync::Arc;

use hashbrown::HashSet;
use jiff::Timestamp;

use super::list::{Item, List};
use super::picture::Picture;
use super::state::{State, View};
use crate::search::Found;
use crate::timeline::Loss;
use crate::words::say;

/// The list for the current view, with the row selected that someone would most likely want.
pub fn list(state: &State) -> List {
    let results = state.search.results.as_ref().filter(|_| state.view.is_searched());
    let picture: &Arc<Picture> = results.map_or(&state.picture, |results| &results.picture);
    let found = results.map(|results| &results.found[..]);
    let items = match (state.view, found) {
        (View::Lost, _) => losses(state, picture, found),
        (View::Timeline, None) => timeline(state, picture),
        (View::Timeline, Some(found)) => matches(state, picture, found),
        (View::Writers, _) => {
            state.survey.sessions.iter().map(|it| Item::Session(it.clone().into())).collect()
        }
        (View::Stores, _) => picture
            .timeline
            .tally()
            .into_iter()
            .map(|(store, versions)| Item::Store { store, versions })
            .collect(),
    };
    let mut list = List { picture: picture.clone(), items, selected: None, top: 0 };
    let lost: HashSet<_> =
        picture.losses.iter().filter_map(|loss| Some(loss.copy.as_ref()?.id)).collect();
    let is_wanted = |item: &Item| match item {
        Item::Loss(_) => true,
        // The newest match may be the damage itself.
        Item::Version(Found { version, near: false, .. }) => {
            found.is_some() && lost.contains(&picture.timeline.versions[*version].id)
        }
        _ => false,
    };
    list.select(list.items.iter().position(is_wanted).unwrap_or(0), true);
    list
}

fn losses(state: &State, picture: &Picture, found: Option<&[Found]>) -> Vec<Item> {
    let ids: Option<HashSet<_>> = found
        .map(|found| found.iter().map(|it| picture.timeline.versions[it.version].id).collect());
    let matches = |loss: &Loss| {
        ids.as_ref().is_none_or(|ids| {
            loss.copy.as_ref().is_some_and(|copy| ids.contains(&copy.id))
                || loss.place().is_some_and(|place| state.search.query.is_in_path(place))
        })
    };
    let mut rows = Rows::new(state);
    let mut was_here = true;
    for (incident, (_, range)) in picture.incidents.iter().enumerate() {
        let losses: Vec<_> = range.clone().filter(|&loss| matches(&picture.losses[loss])).collect();
        let Some(first) = losses.first().map(|&loss| &picture.losses[loss]) else { continue };
        let is_here = first.place().is_none_or(|place| place.starts_with(&state.host.cwd));
        if was_here && !is_here {
            rows.section(say!(
                state.words,
                "heading-elsewhere",
                folder = state.words.path(&state.host.cwd)
            ));
        }
        was_here = is_here;
        rows.push(first.time, Item::Incident(incident));
        rows.items.extend(losses.into_iter().map(Item::Loss));
    }
    rows.items
}

fn timeline(state: &State, Picture { timeline, .. }: &Picture) -> Vec<Item> {
    let mut rows = Rows::new(state);
    let mut events = timeline
        .events
        .iter()
        .enumerate()
        .filter(|(_, event)| state.filter.admits_event(event))
        .peekable();
    for (place, version) in
        timeline.versions.iter().enumerate().filter(|(_, it)| state.filter.admits(timeline, it))
    {
        while let Some((event, it)) = events.next_if(|(_, event)| event.time >= version.time()) {
            rows.push(it.time, Item::Event(event));
        }
        rows.push(version.time(), Item::Version(Found { version: place, hit: None, near: false }));
    }
    events.for_each(|(event, it)| rows.push(it.time, Item::Event(event)));
    rows.items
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
        let day = self.state.host.zone.to_datetime(time).date();
        if self.day.replace(day) != Some(day) {
            self.items.push(Item::Heading(self.state.words.day(time, self.state.now)));
        }
        self.items.push(item);
    }
}
