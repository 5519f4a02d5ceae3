//! What the user typed: pasted text, and `/rewind`, of which no transcript tells.
//!
//! A paste has no path, so it is found by searching.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memmem::Finder;
use serde::Deserialize;

use super::names::{ACTOR, PASTES, PROGRAM};
use crate::sources::{Collector, Reporter, json_lines};
use crate::timeline::{Action, Among, CopyKind, Effect, Event, Name, Sighting, Store, StoreKind};

const REWINDS: [&str; 3] = ["/rewind", "/checkpoint", "/undo"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Typed {
    #[serde(default)]
    display: String,
    project: Option<String>,
    session_id: Option<String>,
    /// In milliseconds.
    timestamp: i64,
    #[serde(default)]
    pasted_contents: BTreeMap<String, Paste>,
}

#[derive(Deserialize)]
struct Paste {
    #[serde(rename = "type")]
    kind: String,
    content: Option<String>,
}

/// Long pastes are files in a cache, and short ones are in the list of typed prompts.
pub fn read(collector: &Collector, root: &Path, cache: Option<(Reporter, PathBuf)>) {
    if let Some((store, folder)) = &cache {
        for file in store.list(folder) {
            store.saw_file(&file, |copy| pasted_at(copy.modified));
        }
    }
    let prompts = root.join("history.jsonl");
    if prompts.exists() {
        let own_store =
            || collector.report(Store::new(PASTES, PROGRAM, StoreKind::Pasted, &prompts));
        read_prompts(cache.map_or_else(own_store, |(store, _)| store), &prompts);
    }
}

fn read_prompts(store: Reporter, prompts: &Path) {
    let marks = [r#""content""#].into_iter().chain(REWINDS).map(Finder::new).collect::<Vec<_>>();
    json_lines::read_file(store, prompts, |line| {
        let mark = marks.iter().find_map(|mark| mark.find(line.bytes));
        let Some(prompt) = mark.and_then(|_| line.parse::<Typed>()) else {
            return;
        };
        let time = Timestamp::from_millisecond(prompt.timestamp).unwrap_or_default();
        if REWINDS.contains(&prompt.display.trim())
            && let Some(project) = prompt.project.and_then(|it| store.collector.host.map.local(it))
        {
            let reach = Effect::Discards.on(project).among(Among::Some);
            let event = Event::new(time, ACTOR, Action::Rewound).reaching([reach]);
            store.event(Event { session: prompt.session_id, ..event });
        }
        let pastes = prompt.pasted_contents.into_values().filter(|paste| paste.kind == "text");
        for text in pastes.filter_map(|paste| paste.content) {
            store.saw(store.collector.contents.derived(text.as_bytes()), pasted_at(time));
        }
    });
}

fn pasted_at(time: Timestamp) -> Sighting {
    Sighting { kind: CopyKind::Unsaved, ..Sighting::new(Name::Unknown, time) }
}
