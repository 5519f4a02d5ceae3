//! Running agent sessions, and whether each is in the middle of a turn.

mod announcement;
mod claude;
mod codex;
mod copilot;
mod gemini;
mod infer;
mod log;
mod opencode;
mod qwen;
mod recognise;
mod session;
mod stop;
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;

use crate::host::Host;
use crate::host::processes::Processes;
use infer::infer;
#[cfg(any(test, fuzzing))]
pub use log::fuzz;
use recognise::Agent;
pub use session::{Activity, Session};
pub use stop::{StopError, stop};

/// The newest session comes first.
pub fn sessions(host: &Host, processes: &Processes) -> Vec<Session> {
    let mut sessions = announcement::announced(host, processes);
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
