//! Writers: what each is doing, and how to make it stop.

use jiff::Timestamp;

use super::{Words, say};
use crate::writers::{Activity, BlindSpot, Blocker, Note, Session, StopError, Writer};

impl Words {
    /// What stands in the way, as one sentence.
    pub fn blocker(&self, blocker: &Blocker) -> String {
        match blocker {
            Blocker::Agent { session, touched } => {
                let (agent, pid, folder) = (session.agent, session.pid(), self.folder_of(session));
                match touched {
                    Some(path) => {
                        let path = self.path(path);
                        say!(
                            self,
                            "blocker-agent-reached",
                            agent = agent,
                            pid = pid,
                            folder = folder,
                            path = path
                        )
                    }
                    None if session.state == Activity::Waiting => {
                        say!(
                            self,
                            "blocker-agent-waiting",
                            agent = agent,
                            pid = pid,
                            folder = folder
                        )
                    }
                    None => say!(self, "blocker-agent", agent = agent, pid = pid, folder = folder),
                }
            }
            Blocker::OpenForWriting(Writer { pid, program, path }) => {
                say!(self, "blocker-open", program = program, pid = pid, path = self.path(path))
            }
            Blocker::OpenByUnknown(path) => {
                say!(self, "blocker-open-unknown", path = self.path(path))
            }
            Blocker::Command { writer: Writer { pid, path, .. }, line } => {
                say!(self, "blocker-command", command = line, pid = pid, path = self.path(path))
            }
            Blocker::Changing { path, others } => {
                say!(self, "blocker-changing", path = self.path(path), others = others)
            }
            Blocker::Vanishing { path, others } => {
                say!(self, "blocker-vanishing", path = self.path(path), others = others)
            }
        }
    }

    /// What the user can do about it.
    pub fn cure(&self, blocker: &Blocker) -> String {
        match blocker {
            Blocker::Agent { session: Session { job: Some(job), .. }, .. } => {
                say!(self, "cure-background-agent", job = job)
            }
            Blocker::Agent { session: Session { state: Activity::RunningCommand, .. }, .. } => {
                say!(self, "cure-agent-command")
            }
            Blocker::Agent { .. } => say!(self, "cure-agent"),
            Blocker::OpenForWriting(_) => say!(self, "cure-open"),
            Blocker::OpenByUnknown(_) => say!(self, "cure-open-unknown"),
            Blocker::Command { .. } => say!(self, "cure-command"),
            Blocker::Changing { .. } => say!(self, "cure-changing"),
            Blocker::Vanishing { .. } => say!(self, "cure-vanishing"),
        }
    }

    pub fn note(&self, note: &Note) -> String {
        match note {
            Note::Agent(session) => {
                let (agent, pid, folder) = (session.agent, session.pid(), self.folder_of(session));
                if session.state == Activity::Unknown {
                    say!(self, "note-agent-running", agent = agent, pid = pid, folder = folder)
                } else {
                    say!(self, "note-agent-idle", agent = agent, pid = pid, folder = folder)
                }
            }
            Note::Editor(Writer { pid, program, path }) => {
                say!(self, "note-editor", program = program, pid = pid, path = self.path(path))
            }
            Note::SyncFolder { service, folder } => {
                say!(self, "note-sync", service = *service, folder = self.path(folder))
            }
            Note::Dismissed(blocker) => say!(self, "note-dismissed", cause = self.blocker(blocker)),
        }
    }

    pub fn blind_spot(&self, spot: &BlindSpot) -> String {
        match spot {
            BlindSpot::WindowsPrograms(folder) => {
                say!(self, "blind-windows", folder = self.path(folder))
            }
            BlindSpot::NetworkMount(folder) => {
                say!(self, "blind-network", folder = self.path(folder))
            }
            BlindSpot::Processes => say!(self, "blind-processes"),
            BlindSpot::OpenFiles => say!(self, "blind-open-files"),
            BlindSpot::OutsideHome => say!(self, "blind-outside-home"),
        }
    }

    /// The agent, with the session's own name if it has one.
    pub fn session(&self, session: &Session) -> String {
        match &session.name {
            Some(name) => say!(self, "session-named", agent = session.agent, name = name),
            None => session.agent.into(),
        }
    }

    /// A word or two, for a column.
    pub fn session_state(&self, session: &Session) -> String {
        let state = match session.state {
            _ if session.runs_us => say!(self, "session-runs-us"),
            Activity::Working => say!(self, "session-working"),
            Activity::Waiting => say!(self, "session-waiting"),
            Activity::RunningCommand => say!(self, "session-running-command"),
            Activity::Idle => say!(self, "session-idle"),
            Activity::Unknown => say!(self, "session-unknown"),
        };
        match session.job {
            Some(_) => say!(self, "session-in-background", state = state),
            None => state,
        }
    }

    /// How long the session has been running.
    pub fn session_age(&self, session: &Session, now: Timestamp) -> String {
        let minutes = now.duration_since(session.started()).as_mins().max(0);
        match minutes / 60 {
            0 => say!(self, "session-minutes", minutes = minutes),
            hours => say!(self, "session-hours", hours = hours, minutes = minutes % 60),
        }
    }

    /// Why a session was not stopped, and what to do instead.
    pub fn stop_error(&self, session: &Session, error: &StopError) -> String {
        let (agent, pid) = (session.agent, session.pid());
        match error {
            StopError::RunsUs => say!(self, "stop-runs-us", agent = agent),
            StopError::WouldLoseCopies => say!(self, "stop-not-all-saved", agent = agent),
            StopError::StillRunning => say!(self, "stop-still-running", agent = agent, pid = pid),
            StopError::Io(error) => {
                say!(self, "stop-failed", agent = agent, pid = pid, reason = error.to_string())
            }
        }
    }

    pub fn folder_of(&self, session: &Session) -> String {
        session.folder().map_or_else(|| say!(self, "session-no-folder"), |folder| self.path(folder))
    }
}
