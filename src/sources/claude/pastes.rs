//! Text that the user pasted into a prompt. No path is kept, so it is found by searching.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use memchr::memmem::Finder;
use serde::Deserialize;

use super::{PASTES, PROGRAM};
use crate::sources::{Collector, Reporter, json_lines};
use crate::timeline::{CopyKind, Name, Sighting, Store, StoreKind};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Prompt {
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
    let content = Finder::new(r#""content""#);
    json_lines::read_file(store, prompts, |line| {
        let Some(prompt) = content.find(line.bytes).and_then(|_| line.parse::<Prompt>()) else {
            return;
        };
        let time = Timestamp::from_millisecond(prompt.timestamp).unwrap_or_default();
        let pastes = prompt.pasted_contents.into_values().filter(|paste| paste.kind == "text");
        for text in pastes.filter_map(|paste| paste.content) {
            store.saw(store.collector.contents.derived(text.as_bytes()), pasted_at(time));
        }
    });
}

fn pasted_at(time: Timestamp) -> Sighting {
    Sighting { kind: CopyKind::Unsaved, ..Sighting::new(Name::Unknown, time) }
}
