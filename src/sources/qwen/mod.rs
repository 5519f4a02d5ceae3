//! Qwen Code: its chats, and the backups that it makes before it first edits a file in a prompt.
//!
//! Seen against 0.24.4, in the sample `qwen`.

mod chat;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::chat::Chat;
use super::agent::Session;
use super::{Collector, Home, Reporter, Source, json_lines};
use crate::timeline::{CopyKind, Name, Sighting, Store, StoreKind};

const PROGRAM: &str = "Qwen Code";
const AGENT: &str = "Qwen";

pub struct Qwen;

impl Source for Qwen {
    fn read_home(&self, collector: &Collector, home: &Home) {
        // This folder also has the user's credentials, so only two below it are entered.
        let root = home.var_or("QWEN_HOME", ".qwen");
        let projects = home.var("QWEN_RUNTIME_DIR").unwrap_or(root.clone()).join("projects");
        let chats = Store::new("qwen", PROGRAM, StoreKind::Conversation, &projects);
        let Some(store) = home.look_for(collector, chats) else { return };
        let history = root.join("file-history");
        let logs = store.list(&projects).into_iter().flat_map(|it| store.list(&it.join("chats")));
        let logs: Vec<_> =
            logs.filter(|log| log.extension().is_some_and(|it| it == "jsonl")).collect();
        let named: BTreeSet<_> =
            logs.par_iter().flat_map_iter(|log| read_chat(store, log, &history)).collect();

        // Backups outlast a chat that was deleted or damaged.
        let copies = store.list(&history).into_iter().flat_map(|session| store.list(&session));
        for copy in copies.filter(|copy| !named.contains(copy)) {
            store.saw_stray_file(&copy, |copy| Sighting {
                kind: CopyKind::BeforeChange,
                ..Sighting::new(Name::Unknown, copy.modified)
            });
        }
    }
}

/// Returns the backups that the chat names.
fn read_chat(store: Reporter, log: &Path, history: &Path) -> BTreeSet<PathBuf> {
    let backups = history.join(log.file_stem().unwrap_or_default());
    let mut chat = Chat::new(Session::new(store, AGENT, None), backups);
    json_lines::read_file(store, log, |line| chat.read(line));
    chat.finish()
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    super::agent::fuzz_session(|session| {
        let mut chat = Chat::new(session, PathBuf::new());
        drop(json_lines::read(bytes, |line| chat.read(line)));
        chat.finish();
    });
}
