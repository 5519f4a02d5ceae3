//! Qwen Code's logs, as far as they tell of a running turn. Seen against 0.24.4.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::log;
use crate::disk;
use crate::host::Host;

pub fn logs(host: &Host, folder: &Path) -> Vec<PathBuf> {
    let roots = log::data_folders(host, "QWEN_HOME", ".qwen");
    let projects = roots.iter().flat_map(|root| disk::children(&root.join("projects")));
    let logs = projects.flat_map(|project| disk::children(&project.join("chats")));
    log::lately_written_in(host, folder, logs, "/cwd")
}

pub fn turn_is_open(record: &Value) -> Option<bool> {
    match record["type"].as_str()? {
        "user" => Some(true),
        "tool_result" => Some(record["toolCallResult"]["status"] != "cancelled"),
        "assistant" => {
            let parts = record["message"]["parts"].as_array()?;
            Some(parts.iter().any(|part| part.get("functionCall").is_some()))
        }
        _ => None,
    }
}
