//! Ending an agent's session, which only ever happens at the user's word.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::Session;
use crate::host::processes::Processes;
use crate::host::{Host, Reach};
use crate::vault::Rescue;
use crate::writers::program::Program;

/// How long an agent gets to stop its commands, close its log and exit.
const PATIENCE: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(50);

#[derive(Debug, thiserror::Error)]
pub enum StopError {
    #[error("this session runs unlose itself")]
    RunsUs,
    #[error("the session was asked to end, and still runs")]
    StillRunning,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Asks a session to end, and waits until it has. One that had ended already is no error.
///
/// Call this only once the user has confirmed it for this very session. An agent deletes its
/// temporary copies as it exits, hence the [`Rescue`]. Nothing is ever frozen or killed outright
/// where the system has a gentler way: either would leave the agent's terminal unusable.
pub fn stop(host: &Host, session: &Session, _evidence_saved: &Rescue) -> Result<(), StopError> {
    if session.runs_us {
        return Err(StopError::RunsUs);
    }
    let is_running = || -> io::Result<bool> {
        Ok(Processes::read(host)?.get(session.pid()).is_some_and(|now| now.is(&session.process)))
    };
    let mut helper = None;
    match &session.job {
        Some(job) if is_running()? => helper = Some(stop_job(host, session, job)?),
        Some(_) => {}
        None => session.process.terminate(host)?,
    }
    let deadline = Instant::now() + PATIENCE;
    let mut helper_runs = || helper.as_mut().is_some_and(|it| matches!(it.try_wait(), Ok(None)));
    while (helper_runs() || is_running()?) && Instant::now() < deadline {
        std::thread::sleep(POLL);
    }
    if is_running()? { Err(StopError::StillRunning) } else { Ok(()) }
}

/// Claude Code's supervisor takes a signal to a background session for a crash and starts it
/// again, so the session's own program is asked to stop it.
fn stop_job(host: &Host, session: &Session, job: &str) -> io::Result<Child> {
    let called = Some(Program::of(&session.process).path).filter(|path| path.is_absolute());
    let program = called.or(session.process.executable.as_deref());
    let mut command = Command::new(program.ok_or(io::ErrorKind::NotFound)?);
    command.args(["stop", job]).env_clear();
    match host.reach {
        Reach::Confined => command.env("HOME", &host.home).current_dir(&host.home),
        Reach::Machine | Reach::OtherHome => command.envs(&host.vars),
    };
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}
