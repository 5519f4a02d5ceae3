//! The chats of Gemini CLI, which hold each file that it edits as a whole, before and after.

mod chat;
#[cfg(test)]
mod tests;
pub mod tools;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::chat::Chat;
use super::agent::{Session, logs_below};
use super::{Collector, Home, Reporter, Source, json_lines};
use crate::disk;
use crate::timeline::{Store, StoreKind, Trouble};

const AGENT: &str = "Gemini";
const ROOT_LIMIT: u64 = 64 << 10;

pub struct Gemini;

impl Source for Gemini {
    fn read_home(&self, collector: &Collector, home: &Home) {
        // The folder above this one has the user's credentials.
        let projects = home.var_or("GEMINI_CLI_HOME", "").join(".gemini/tmp");
        let chats = Store::new("gemini", AGENT, StoreKind::Conversation, &projects);
        let Some(store) = home.look_for(collector, chats) else { return };
        store.list(&projects).par_iter().for_each(|project| {
            let root = project_root(project);
            let logs = logs_below(store, &project.join("chats"), 1);
            logs.par_iter().for_each(|log| read_chat(store, log, root.clone()));
        });
    }
}

fn project_root(project: &Path) -> Option<PathBuf> {
    let root = disk::read_text(&project.join(".project_root"), ROOT_LIMIT)?;
    Some(root.trim_end_matches(['\r', '\n']).into())
}

fn read_chat(store: Reporter, log: &Path, root: Option<PathBuf>) {
    let mut chat = Chat::new(Session::new(store, AGENT, root));
    match log.extension().and_then(|extension| extension.to_str()) {
        Some("jsonl") => json_lines::read_file(store, log, |line| chat.read_line(line)),
        Some("json") => {
            let Some((bytes, _)) = store.read(log) else { return };
            let json = json_lines::mend(json_lines::without_mark(&bytes));
            match serde_json::from_slice(&json) {
                Ok(record) => chat.read_record(record),
                Err(_) => store.problem(log, Trouble::Damaged(1)),
            }
        }
        _ => {}
    }
    chat.finish();
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    super::agent::fuzz_session(|session| {
        let mut chat = Chat::new(session);
        drop(json_lines::read(bytes, |line| chat.read_line(line)));
        chat.finish();
    });
}
