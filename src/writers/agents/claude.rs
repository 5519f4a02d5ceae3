//! Claude Code's logs, as far as they tell of a running turn. Seen against 2.1.358 and 2.1.20.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::log::data_folders;
use crate::disk;
use crate::host::Host;

/// Folder names for projects are cut here, and given a suffix.
const SLUG_LIMIT: usize = 200;
/// How a message begins that the client files under the user's name when no turn follows.
const NO_PROMPT: &[&str] =
    &["[Request interrupted by user", "<local-command-std", "<bash-stdout>", "<bash-stderr>"];

pub fn roots(host: &Host) -> Vec<PathBuf> {
    data_folders(host, "CLAUDE_CONFIG_DIR", ".claude")
}

/// The transcripts of all the sessions that were started in a folder, and of their subagents.
pub fn logs(host: &Host, folder: &Path) -> Vec<PathBuf> {
    let slug = slug(folder);
    let is_its_project = |project: &PathBuf| {
        let name = project.file_name().unwrap_or_default().to_string_lossy();
        name == slug || (slug.len() == SLUG_LIMIT && name.starts_with(&slug))
    };
    let projects = roots(host).into_iter().flat_map(|root| disk::children(&root.join("projects")));
    projects
        .filter(is_its_project)
        .flat_map(|project| disk::children(&project))
        .flat_map(|entry| disk::children(&entry.join("subagents")).chain([entry]))
        .filter(|file| file.extension().is_some_and(|extension| extension == "jsonl"))
        .collect()
}

fn slug(folder: &Path) -> String {
    let letter = |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map(char::from);
    let folder = folder.to_string_lossy();
    folder.encode_utf16().take(SLUG_LIMIT).map(|unit| letter(unit).unwrap_or('-')).collect()
}

/// Older clients give no reason why a reply stopped, so one that ends in text counts as the last.
pub fn turn_is_open(record: &Value) -> Option<bool> {
    let message = &record["message"];
    let last_block = message["content"].as_array().and_then(|blocks| blocks.last());
    match record["type"].as_str()? {
        "assistant" => Some(message["stop_reason"] == "tool_use" || last_block?["type"] != "text"),
        "user" if record["isMeta"] != true && record["isCompactSummary"] != true => {
            let text = message["content"].as_str().or_else(|| last_block?["text"].as_str());
            Some(!text.is_some_and(|text| NO_PROMPT.iter().any(|start| text.starts_with(start))))
        }
        "system" if record["subtype"] == "turn_duration" => Some(false),
        _ => None,
    }
}
