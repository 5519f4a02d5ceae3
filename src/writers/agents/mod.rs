//! Running agent sessions, and whether each is in the middle of a turn.

mod claude;
mod codex;
mod gemini;
mod log;
mod recognise;
mod stop;
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::Targets;
use super::program::Program;
use crate::host::processes::{Process, Processes};
use crate::host::{Host, Reach};
#[cfg(fuzzing)]
pub use log::fuzz;
use recognise::Agent;
pub use stop::{StopError, stop};

#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    /// The program, as users know it.
    pub agent: &'static str,
    /// What the agent calls this session.
    pub name: Option<String>,
    pub state: State,
    /// For a session that runs in the background, the id that the agent's own commands take.
    pub job: Option<String>,
    /// It ran unlose and is waiting for the result, so it is no blocker.
    pub runs_us: bool,
    process: Process,
    /// Where it records what it does.
    logs: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Working,
    /// In the middle of a turn, and asking the user something.
    Waiting,
    /// Its log shows no turn, but a command that it started is running.
    #[serde(rename = "running-command")]
    RunningCommand,
    Idle,
    /// It runs no command, and keeps no log that we can read.
    Unknown,
}

impl State {
    pub fn is_mid_turn(self) -> bool {
        matches!(self, Self::Working | Self::Waiting | Self::RunningCommand)
    }
}

impl Session {
    fn new(agent: Agent, process: &Process, state: State) -> Self {
        Self {
            agent: agent.name(),
            name: None,
            state,
            job: None,
            runs_us: false,
            process: process.clone(),
            logs: Vec::new(),
        }
    }

    pub fn pid(&self) -> u32 {
        self.process.pid
    }

    pub fn folder(&self) -> Option<&Path> {
        self.process.cwd.as_deref()
    }

    pub fn started(&self) -> Timestamp {
        self.process.started
    }

    /// A target that the session has reached from its own folder, by its log or its commands.
    pub(super) fn touched(
        &self,
        host: &Host,
        processes: &Processes,
        targets: &Targets,
    ) -> Option<PathBuf> {
        let commands = commands_of(&self.process, processes).into_iter();
        let folders = commands.filter_map(|command| command.cwd.clone());
        targets.first_met(
            folders.chain(self.logs.iter().flat_map(|file| log::places(file, &host.home))),
        )
    }
}

/// The newest session comes first.
pub fn sessions(host: &Host, processes: &Processes) -> Vec<Session> {
    let mut sessions = claude::announced(host, processes);
    let announced: Vec<_> = sessions.iter().map(Session::pid).collect();
    let claimed: Vec<_> = sessions.iter().flat_map(|session| session.logs.clone()).collect();
    for process in processes.others().filter(|process| !announced.contains(&process.pid)) {
        if let Some(agent) = Agent::of_session(process, processes) {
            sessions.push(infer(host, agent, process, processes, &claimed));
        }
    }
    let nearest = processes
        .ancestors(std::process::id())
        .find_map(|ancestor| sessions.iter().position(|session| session.pid() == ancestor.pid));
    if let Some(nearest) = nearest {
        sessions[nearest].runs_us = true;
    }
    sessions.sort_by_key(|session| std::cmp::Reverse((session.started(), session.pid())));
    sessions
}

/// The session of an agent that publishes no status. Logs are matched to it by folder, so two such
/// agents in one folder both count as working while either is.
fn infer(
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
        Agent::Other(_) => (Vec::new(), |_| None),
    };
    let is_its_own =
        |file: &PathBuf| !claimed.contains(file) && log::is_from(file, process.started);
    let logs: Vec<_> = logs.into_iter().filter(is_its_own).collect();
    let open_log = logs.iter().find(|file| log::is_mid_turn(file, turn_is_open, host.now()));
    let moved = open_log.filter(|_| agent == Agent::Codex).and_then(|file| codex::folder_of(file));
    let process = &Process { cwd: moved.or_else(|| process.cwd.clone()), ..process.clone() };
    let state = if open_log.is_some() {
        State::Working
    } else if !commands_of(process, processes).is_empty() {
        State::RunningCommand
    } else if matches!(agent, Agent::Other(_)) {
        State::Unknown
    } else {
        State::Idle
    };
    Session { logs, ..Session::new(agent, process, state) }
}

/// The shell commands that an agent is running. Its tool servers and language servers are none.
fn commands_of<'a>(agent: &Process, processes: &'a Processes) -> Vec<&'a Process> {
    let mut commands = Vec::new();
    for child in processes.children(agent.pid) {
        let program = Program::of(child);
        if program.is_shell_command() {
            commands.extend((!recognise::is_tool_server(&program)).then_some(child));
        } else if recognise::is_sandbox(&program) || Agent::of(&program).is_some() {
            commands.extend(commands_of(child, processes));
        }
    }
    commands
}

/// Where a running agent keeps its files: the folder that `variable` names, and the `usual` one.
/// These are the user's own even while the stores of another home are read.
fn data_folders(host: &Host, variable: &str, usual: &str) -> Vec<PathBuf> {
    let (moved, own_home) = match host.reach {
        Reach::OtherHome => {
            (host.var(variable).map(PathBuf::from), host.var("HOME").or(host.var("USERPROFILE")))
        }
        Reach::Machine | Reach::Confined => (host.folder_var(variable), None),
    };
    let mut folders = Vec::from_iter(moved);
    folders.push(own_home.map_or(host.home.as_path(), Path::new).join(usual));
    folders.dedup();
    folders
}
