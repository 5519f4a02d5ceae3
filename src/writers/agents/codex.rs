//! The Codex CLI's logs, as far as they tell of a running turn. Seen against 0.177.3.

use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use super::log::{self, data_folders};
use crate::host::Host;
use crate::host::processes::{Process, Processes};

/// The logs being written that a process has open, or that are of its folder. All are looked at, as
/// they are filed by date and a resumed session goes on in its old one.
pub fn logs(host: &Host, process: &Process, processes: &Processes) -> Vec<PathBuf> {
    let roots = data_folders(host, "CODEX_HOME", ".codex");
    let files = roots.iter().flat_map(|root| WalkDir::new(root.join("sessions")).max_depth(4));
    let mut logs: Vec<_> = files
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|file| file.extension().is_some_and(|extension| extension == "jsonl"))
        .filter(|file| !log::is_quiet(file, host.now()))
        .collect();
    let holds = processes.holding(&logs).unwrap_or_default();
    logs.retain(|log| {
        holds.iter().any(|hold| hold.pid == Some(process.pid) && hold.path == *log)
            || folder_of(log).is_some_and(|folder| process.cwd == Some(folder))
    });
    logs
}

/// The folder that a session works in. Under an editor, or with `--cd`, it is not the process's own.
pub fn folder_of(log: &Path) -> Option<PathBuf> {
    log::first_folder(log, "/payload/cwd")
}

pub fn turn_is_open(record: &Value) -> Option<bool> {
    match record["payload"]["type"].as_str()? {
        "task_started" | "function_call" | "custom_tool_call" => Some(true),
        "task_complete" | "turn_aborted" => Some(false),
        _ => None,
    }
}
