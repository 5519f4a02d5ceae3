//! Ending an agent's session, which only ever happens at the user's word.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::session::{Session, commands_of};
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
    #[error("not all the copies that would vanish with the session are safe")]
    WouldLoseCopies,
    #[error("the session was asked to end, and still runs")]
    StillRunning,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Ends a session and the commands that it runs. One that had ended already is no error.
///
/// Call this only once the user has confirmed it for this very session. An agent deletes its
/// temporary copies as it exits, hence the [`Rescue`]. Nothing is ever frozen or killed outright
/// where the system has a gentler way: either would leave the agent's terminal unusable.
pub fn stop(host: &Host, session: &Session, rescue: &Rescue) -> Result<(), StopError> {
    let processes = Processes::read(host)?;
    if !is_running(session, &processes) {
        return Ok(());
    }
    if processes.ancestors(std::process::id()).any(|ancestor| ancestor.pid == session.pid()) {
        return Err(StopError::RunsUs);
    }
    if !rescue.covers(session.agent) {
        return Err(StopError::WouldLoseCopies);
    }
    let deadline = Instant::now() + PATIENCE;
    match &session.job {
        Some(job) => {
            let mut request = stop_job(host, session, job)?;
            wait_while(deadline, || Ok(request.try_wait()?.is_none()))?;
        }
        None => session.process.terminate(host)?,
    }
    let ended = wait_while(deadline, || Ok(is_running(session, &Processes::read(host)?)))?;
    // Older clients leave their commands running, and it is those that do the deleting.
    let mut commands = commands_of(&session.process, &processes);
    while let Some(command) = commands.pop() {
        commands.extend(processes.children(command.pid));
        command.terminate(host)?;
    }
    if ended { Ok(()) } else { Err(StopError::StillRunning) }
}

fn is_running(session: &Session, processes: &Processes) -> bool {
    processes.get(session.pid()).is_some_and(|process| process.is(&session.process))
}

/// Says whether the condition ceased in time.
fn wait_while(deadline: Instant, mut holds: impl FnMut() -> io::Result<bool>) -> io::Result<bool> {
    while holds()? {
        if Instant::now() >= deadline {
            return Ok(false);
        }
        std::thread::sleep(POLL);
    }
    Ok(true)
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
