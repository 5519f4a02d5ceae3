//! Copilot CLI's logs, as far as they tell of a running turn. Seen against 1.0.102.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::log;
use crate::disk;
use crate::host::Host;

pub fn logs(host: &Host, folder: &Path) -> Vec<PathBuf> {
    let roots = log::data_folders(host, "COPILOT_HOME", ".copilot");
    let sessions = roots.iter().flat_map(|root| disk::children(&root.join("session-state")));
    let logs = sessions.map(|session| session.join("events.jsonl"));
    log::lately_written_in(host, folder, logs, "/data/context/cwd")
}

pub fn turn_is_open(record: &Value) -> Option<bool> {
    match record["type"].as_str()? {
        "user.message" | "assistant.turn_start" | "tool.execution_start" => Some(true),
        "assistant.message" => Some(record["data"]["toolRequests"].get(0).is_some()),
        "abort" | "session.error" | "session.shutdown" => Some(false),
        _ => None,
    }
}
