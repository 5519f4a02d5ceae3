//! One running agent, and what it is doing.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::log;
use super::recognise::{self, Agent};
use crate::host::Host;
use crate::host::processes::{Process, Processes};
use crate::writers::Targets;
use crate::writers::program::Program;

#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    /// The program, as users know it.
    pub agent: &'static str,
    /// What the agent calls this session.
    pub name: Option<String>,
    pub state: Activity,
    /// For a session that runs in the background, the id that the agent's own commands take.
    pub job: Option<String>,
    /// It ran unlose and is waiting for the result, so it is no blocker.
    pub runs_us: bool,
    pub(super) process: Process,
    /// Where it records what it does.
    pub(super) logs: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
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

impl Activity {
    pub fn is_mid_turn(self) -> bool {
        matches!(self, Self::Working | Self::Waiting | Self::RunningCommand)
    }
}

impl Session {
    pub(super) fn new(agent: Agent, process: &Process, state: Activity) -> Self {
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

    /// A target that the session has reached from its own folder, by the history, by what it has
    /// logged since, or by its running commands.
    pub(in crate::writers) fn touched(
        &self,
        host: &Host,
        processes: &Processes,
        targets: &Targets,
    ) -> Option<PathBuf> {
        let commands = commands_of(&self.process, processes).into_iter();
        let folders = commands.filter_map(|command| command.cwd.clone());
        let known = self.logs.iter().flat_map(|file| targets.sessions.of_log(file));
        let logged = self.logs.iter().flat_map(|file| log::places(file, &host.home));
        targets.first_met(known.chain(folders).chain(logged))
    }
}

/// The shell commands that an agent is running. Its tool servers and language servers are none.
pub(super) fn commands_of<'a>(agent: &Process, processes: &'a Processes) -> Vec<&'a Process> {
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
