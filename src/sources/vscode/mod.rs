//! VS Code and its forks: local history, unsaved text and the edits of their chat agents.

mod chat;
mod checkpoints;
mod history;
mod orphan;
mod requests;
mod resource;
mod roots;
#[cfg(test)]
mod tests;
mod unsaved;

use std::path::Path;

use jiff::Timestamp;
use rayon::prelude::*;
use serde::de::DeserializeOwned;

pub use roots::data_roots;

use self::roots::DataRoot;
use super::{Collector, Home, Reporter, Source, json_lines};
use crate::timeline::Trouble;

pub struct VsCode;

impl Source for VsCode {
    fn read_home(&self, collector: &Collector, home: &Home) {
        let mut roots = data_roots(home);
        if roots.is_empty() {
            roots.push(DataRoot::usual(home));
        }
        roots.par_iter().filter(|root| collector.claim(&root.path)).for_each(|root| {
            // Unsaved text is first because it goes when its tab is closed.
            unsaved::read(collector, root);
            history::read(collector, root, home);
            chat::read(collector, root);
            checkpoints::read(collector, root);
        });
    }
}

/// A JSON file of the editor's. If there is none to be had, the store is told why.
fn read_json<T: DeserializeOwned>(store: Reporter, file: &Path) -> Option<T> {
    store.check(file, parse_json(&store.read(file)?.0))
}

fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Trouble> {
    let parsed =
        serde_json::from_slice(bytes).or_else(|_| serde_json::from_slice(&json_lines::mend(bytes)));
    parsed.map_err(|it| if it.is_data() { Trouble::NotUnderstood(1) } else { Trouble::Damaged(1) })
}

/// A time as JavaScript counts it.
fn from_millis(millis: f64) -> Option<Timestamp> {
    Timestamp::from_millisecond(millis as i64).ok()
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    let root = DataRoot { path: "Code".into(), program: "VS Code".into(), is_server: false };
    let map = crate::host::PathMap::default();
    let _ = history::Index::parse(bytes);
    let _ = history::Index::salvage(bytes, "0");
    let _ = parse_json::<chat::State>(bytes);
    if let Some(buffer) = unsaved::Buffer::parse(bytes) {
        root.locate(&buffer.uri, &map);
    }
}
