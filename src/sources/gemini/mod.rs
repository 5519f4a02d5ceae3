//! The chats of Gemini CLI, which hold each file that it edits as a whole, before and after.
//!
//! Seen against 0.72.0, in the sample `gemini`. Earlier releases wrote a chat as one JSON object.

#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::agent::{Session, logs_below};
use super::json_lines::{self, Line, Text};
use super::{Collector, Home, Reporter, Source};
use crate::timeline::{CopyKind, Fact, Store, StoreKind, Trouble};
use crate::{disk, text};

const AGENT: &str = "Gemini";
const ROOT_LIMIT: u64 = 64 << 10;
/// A call is dated by its end. This puts what came before it in order.
const MOMENT: SignedDuration = SignedDuration::from_millis(1);

pub struct Gemini;

impl Source for Gemini {
    fn read_home(&self, collector: &Collector, home: &Home) {
        // The folder above this one has the user's credentials.
        let projects = home.var_or("GEMINI_CLI_HOME", "").join(".gemini/tmp");
        if !home.is_own() && !projects.exists() {
            return;
        }
        let chats = Store::new("gemini", AGENT, StoreKind::Conversation, &projects);
        let Some(store) = collector.look_for(chats) else { return };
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
            match serde_json::from_str(&text::decode(&bytes).unwrap_or_default()) {
                Ok(record) => chat.read_record(record),
                Err(_) => store.problem(log, Trouble::Damaged(1)),
            }
        }
        _ => {}
    }
}

/// The head of a chat, one of its messages, or a whole chat of an earlier release.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    session_id: Option<String>,
    timestamp: Option<Timestamp>,
    #[serde(borrow, default)]
    tool_calls: Vec<Call<'a>>,
    #[serde(borrow, default)]
    messages: Vec<Record<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call<'a> {
    id: String,
    name: String,
    status: String,
    timestamp: Timestamp,
    #[serde(borrow)]
    args: Option<Arguments<'a>>,
    #[serde(borrow)]
    result_display: Option<&'a RawValue>,
}

#[derive(Clone, Copy, Deserialize)]
struct Arguments<'a> {
    #[serde(borrow)]
    file_path: Option<Text<'a>>,
    #[serde(borrow)]
    command: Option<Text<'a>>,
    #[serde(borrow, alias = "directory")]
    dir_path: Option<Text<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Edit<'a> {
    #[serde(borrow)]
    file_path: Option<Text<'a>>,
    #[serde(borrow)]
    original_content: Option<Text<'a>>,
    #[serde(borrow)]
    new_content: Text<'a>,
    #[serde(default)]
    is_new_file: bool,
}

struct Chat<'a> {
    session: Session<'a>,
    /// A message is logged again each time that it changes, with all its calls.
    done: HashSet<String>,
    last_call_ended: Timestamp,
}

impl<'a> Chat<'a> {
    fn new(session: Session<'a>) -> Self {
        Self { session, done: HashSet::new(), last_call_ended: Timestamp::MIN }
    }

    fn read_line(&mut self, line: &Line) {
        if (self.session.id.is_none() || line.bytes.contains_str(r#""toolCalls""#))
            && let Some(record) = line.parse()
        {
            self.read_record(record);
        }
    }

    fn read_record(&mut self, record: Record) {
        self.session.id = self.session.id.take().or(record.session_id);
        for call in record.tool_calls {
            if call.status == "success" && self.done.insert(call.id.clone()) {
                let asked = record.timestamp.unwrap_or(call.timestamp);
                self.read_call(&call, asked.max(self.last_call_ended).min(call.timestamp));
                self.last_call_ended = call.timestamp;
            }
        }
        record.messages.into_iter().for_each(|message| self.read_record(message));
    }

    fn read_call(&self, call: &Call, began: Timestamp) -> Option<()> {
        let arguments = call.args?;
        match call.name.as_str() {
            "run_shell_command" => {
                let folder = arguments.dir_path.and_then(Text::get);
                self.session.ran(&arguments.command?.get()?, folder.as_deref(), began);
            }
            "write_file" | "replace" => {
                let edit: Edit = serde_json::from_str(call.result_display?.get()).ok()?;
                let path = self.session.local(&edit.file_path.or(arguments.file_path)?.get()?)?;
                self.read_edit(call, &edit, &path);
            }
            _ => {}
        }
        Some(())
    }

    fn read_edit(&self, call: &Call, edit: &Edit, path: &Path) {
        let before = call.timestamp.checked_sub(MOMENT).unwrap_or(call.timestamp);
        // A file that was not there is logged as an empty one.
        match edit.original_content.and_then(Text::get).filter(|text| !text.is_empty()) {
            Some(original) => {
                self.session.saw(path, &original, CopyKind::BeforeChange, before);
                if call.name == "write_file" {
                    self.session.overwrote(path, before);
                }
            }
            None if edit.is_new_file => self.session.store.trace(path.into(), before, Fact::Absent),
            None => {}
        }
        if let Some(text) = edit.new_content.get() {
            self.session.saw(path, &text, CopyKind::OnDisk, call.timestamp);
        }
    }
}
