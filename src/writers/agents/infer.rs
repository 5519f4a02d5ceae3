//! Telling what an agent is doing from its logs and its commands.

use std::path::{Path, PathBuf};

use super::recognise::Agent;
use super::session::commands_of;
use super::{Activity, Session, claude, codex, copilot, gemini, log, opencode, qwen};
use crate::host::Host;
use crate::host::processes::{Process, Processes};

/// The session of an agent that publishes no status. Logs are matched to it by folder, so two such
/// agents in one folder both count as working while either is.
pub(super) fn infer(
    host: &Host,
    agent: Agent,
    process: &Process,
    processes: &Processes,
    claimed: &[PathBuf],
) -> Session {
    let folder = process.cwd.as_deref().unwrap_or(Path::new(""));
    let (logs, turn_is_open): (Vec<PathBuf>, log::Verdict) = match agent {
        Agent::Claude => (claude::logs(host, folder), claude::turn_is_open),
        Agent::Codex => (codex::logs(host, process, processes), codex::turn_is_open),
        Agent::Gemini => (gemini::logs(host, folder), gemini::turn_is_open),
        Agent::Copilot => (copilot::logs(host, folder), copilot::turn_is_open),
        Agent::Qwen => (qwen::logs(host, folder), qwen::turn_is_open),
        Agent::Opencode | Agent::Other(_) => (Vec::new(), |_| None),
    };
    let is_its_own =
        |file: &PathBuf| !claimed.contains(file) && log::is_from(file, process.started);
    let logs: Vec<_> = logs.into_iter().filter(is_its_own).collect();
    let open_log = logs.iter().find(|file| log::is_mid_turn(file, turn_is_open, host.now()));
    let moved = open_log.filter(|_| agent == Agent::Codex).and_then(|file| codex::folder_of(file));
    let process = &Process { cwd: moved.or_else(|| process.cwd.clone()), ..process.clone() };
    let is_mid_turn = match agent {
        Agent::Opencode => opencode::is_mid_turn(host, process),
        Agent::Other(_) => None,
        _ => Some(open_log.is_some()),
    };
    let state = if is_mid_turn == Some(true) {
        Activity::Working
    } else if !commands_of(process, processes).is_empty() {
        Activity::RunningCommand
    } else if is_mid_turn.is_none() {
        Activity::Unknown
    } else {
        Activity::Idle
    };
    Session { logs, ..Session::new(agent, process, state) }
}
