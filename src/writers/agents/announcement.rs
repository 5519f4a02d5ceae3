//! Claude Code announces each session in `sessions/<pid>.json`.
//!
//! Seen against 2.1.358, and 2.1.20, which announces nothing. The `*.key` files beside the
//! announcements are secrets, and are never opened.

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;

use super::claude::{logs, roots};
use super::infer::infer;
use super::recognise::Agent;
use super::{Activity, Session};
use crate::disk;
use crate::host::Host;
use crate::host::processes::{Process, Processes};
use crate::writers::program::Program;

const ANNOUNCEMENT_LIMIT: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Announcement {
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    started_at: Option<i64>,
    #[serde(default)]
    proc_start: Value,
    status: Option<String>,
    name: Option<String>,
    job_id: Option<String>,
}

impl Announcement {
    /// A killed client leaves its file behind, and its pid may have gone to anything since.
    fn is_by(&self, process: &Process) -> bool {
        let ticks = self.proc_start.as_u64().or_else(|| self.proc_start.as_str()?.parse().ok());
        if let (Some(announced), Some(real)) = (ticks, process.start_ticks) {
            return announced == real;
        }
        let announced = self.started_at.and_then(|time| Timestamp::from_millisecond(time).ok());
        is_claude(process)
            && announced.is_some_and(|announced| {
                process.started.duration_since(announced) < SignedDuration::from_secs(2)
            })
    }

    fn state(&self) -> Option<Activity> {
        match self.status.as_deref()? {
            "busy" => Some(Activity::Working),
            "waiting" => Some(Activity::Waiting),
            // With "shell" the turn is over, and a command such as a server runs on in the background.
            "idle" | "shell" => Some(Activity::Idle),
            _ => None,
        }
    }
}

/// The sessions that have announced themselves and still run.
pub fn announced(host: &Host, processes: &Processes) -> Vec<Session> {
    let files = roots(host).into_iter().flat_map(|root| disk::children(&root.join("sessions")));
    let mut sessions: Vec<_> = files.filter_map(|file| session(host, &file, processes)).collect();
    sessions.sort_by_key(Session::pid);
    sessions.dedup_by_key(|session| session.pid());
    sessions
}

fn session(host: &Host, file: &Path, processes: &Processes) -> Option<Session> {
    let process =
        processes.get(file.file_name()?.to_str()?.strip_suffix(".json")?.parse().ok()?)?;
    let announcement: Announcement =
        serde_json::from_slice(&disk::read(file, ANNOUNCEMENT_LIMIT).ok()?).ok()?;
    if !announcement.is_by(process) {
        return None;
    }
    let cwd = announcement.cwd.clone().filter(|cwd| cwd.is_absolute());
    let process = Process { cwd: cwd.or_else(|| process.cwd.clone()), ..process.clone() };
    let (own, others): (Vec<_>, Vec<_>) =
        logs(host, process.cwd.as_deref().unwrap_or(Path::new("")))
            .into_iter()
            .partition(|log| announcement.session_id.as_ref().is_some_and(|id| is_of(log, id)));
    let state = announcement
        .state()
        .unwrap_or_else(|| infer(host, Agent::Claude, &process, processes, &others).state);
    // The id goes onto this program's command line when the session is stopped.
    let is_job = |id: &String| is_claude(&process) && id.chars().all(char::is_alphanumeric);
    Some(Session {
        name: announcement.name,
        job: announcement.job_id.filter(is_job),
        logs: own,
        ..Session::new(Agent::Claude, &process, state)
    })
}

fn is_claude(process: &Process) -> bool {
    Agent::of(&Program::of(process)) == Some(Agent::Claude)
}

fn is_of(log: &Path, session: &str) -> bool {
    log.ancestors().take(3).any(|part| part.file_stem().is_some_and(|stem| stem == session))
}
