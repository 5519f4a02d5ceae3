//! The Gemini CLI's logs, as far as they tell of a running turn. Seen against 0.72.0.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::log::data_folders;
use crate::disk;
use crate::host::Host;

const PATH_LIMIT: u64 = 64 << 10;

pub fn logs(host: &Host, folder: &Path) -> Vec<PathBuf> {
    let is_its_project = |project: &PathBuf| {
        let root = disk::read(&project.join(".project_root"), PATH_LIMIT).unwrap_or_default();
        // It is written in lower case on Windows.
        root.trim_ascii_end().eq_ignore_ascii_case(folder.as_os_str().as_encoded_bytes())
    };
    // The variable stands in for the home, not for the folder in it.
    let homes = data_folders(host, "GEMINI_CLI_HOME", "");
    let projects = homes.into_iter().flat_map(|home| disk::children(&home.join(".gemini/tmp")));
    projects
        .filter(is_its_project)
        .flat_map(|project| disk::children(&project.join("chats")))
        .collect()
}

pub fn turn_is_open(record: &Value) -> Option<bool> {
    match record["type"].as_str()? {
        // On starting, the program describes its surroundings to the model in the user's name.
        "user" => {
            let text = record["content"][0]["text"].as_str().unwrap_or_default();
            Some(!text.starts_with("<session_context>"))
        }
        "gemini" => Some(match record["toolCalls"].as_array().and_then(|calls| calls.last()) {
            Some(call) => call["status"] != "cancelled",
            None => record["content"] == "",
        }),
        "error" => Some(false),
        "info" => record["content"].as_str()?.contains("cancelled").then_some(false),
        _ => None,
    }
}
