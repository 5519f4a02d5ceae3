//! Answering a search in stages: what is in memory, what is only on disk, then near matches.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;

use super::shared::{Shared, newest};
use crate::search::{self, Found, Query};
use crate::tui::message::{Effect, Message};
use crate::tui::picture::Picture;
use crate::tui::state::Results;

pub fn serve(shared: &Shared, requests: &Receiver<Effect>) {
    for request in newest(requests) {
        if let Effect::Search { number, query, picture } = request {
            answer(shared, number, &query, &picture);
        }
    }
}

fn answer(shared: &Shared, number: u64, query: &Query, picture: &Arc<Picture>) {
    let (index, timeline) = (&shared.index, &picture.timeline);
    let is_wanted = || shared.newest_search.load(Ordering::Relaxed) == number;
    let send = |found: Vec<Found>, complete| {
        shared.answer(Message::Searched(Results {
            number,
            picture: picture.clone(),
            found,
            complete,
        }));
    };

    let mut hits = index.literal(query);
    let mut found = search::literal(timeline, query, &hits);
    send(found.clone(), false);

    let on_disk = index.literal_on_disk(query, is_wanted);
    if !on_disk.is_empty() {
        hits.extend(on_disk);
        found = search::literal(timeline, query, &hits);
    }
    let near = index.near(query, is_wanted);
    if is_wanted() {
        found.extend(search::near(timeline, query, &near, &found));
        send(found, true);
    }
}
