//! Who may write to the files that are about to be restored.
//!
//! A [`Survey`] is true of one moment only. The gate takes another just before it writes, and the
//! write itself keeps whatever it displaces.

mod agents;
mod commands;
mod findings;
mod motion;
mod places;
mod program;
mod targets;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

#[cfg(any(test, fuzzing))]
pub use agents::fuzz;
pub use agents::{Activity, Session, StopError, stop};
pub use findings::{BlindSpot, Blocker, Note, Writer};
pub use targets::Targets;

use crate::host::processes::{Hold, Processes};
use crate::host::{Host, Reach};

/// How long the disk is watched before a restore.
pub const WATCH: Duration = Duration::from_secs(1);
/// Where motion is the only sign of a writer, the watch lasts this many times as long.
const BLIND_WATCH_FACTOR: u32 = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Survey {
    /// Every running agent session, wherever it works. The newest comes first.
    pub sessions: Vec<Session>,
    pub blockers: Vec<Blocker>,
    pub notes: Vec<Note>,
    pub blind_spots: Vec<BlindSpot>,
}

/// Watches the targets for `watch`, or longer where writers cannot be seen, then looks at the
/// running programs. Those with a `dismissed` pid are noted and do not block.
pub fn check(host: &Host, targets: &Targets, dismissed: &[u32], watch: Duration) -> Survey {
    let blind_spots = places::blind_spots(host, targets);
    let watch = if blind_spots.is_empty() { watch } else { watch * BLIND_WATCH_FACTOR };
    let motion = motion::watch(targets, watch);

    let mut survey = Survey { blind_spots, ..Survey::default() };
    match Processes::read(host) {
        Ok(processes) => {
            survey.add_agents(host, &processes, targets);
            survey.add_programs(&processes, targets);
        }
        Err(_) => survey.blind_spots.push(BlindSpot::Processes),
    }
    if host.reach == Reach::Confined {
        survey.blind_spots.push(BlindSpot::OutsideHome);
    }
    survey.blockers.extend(motion);
    survey.notes.extend(places::sync_folders(targets));
    survey.dismiss(dismissed);
    survey
}

/// Those of the files that another process can still write to through a handle that it has, even
/// one opened under an earlier name. `None` if that cannot be found out.
pub fn still_held(host: &Host, files: &[PathBuf]) -> Option<HashSet<PathBuf>> {
    let holds = Processes::read(host).and_then(|processes| processes.holding(files)).ok()?;
    Some(holds.into_iter().filter(|hold| hold.writes).map(|hold| hold.path).collect())
}

impl Survey {
    fn add_agents(&mut self, host: &Host, processes: &Processes, targets: &Targets) {
        self.sessions = agents::sessions(host, processes);
        for session in self.sessions.iter().filter(|session| !session.runs_us) {
            let at_home = session.folder().is_some_and(|folder| targets.meet(folder).is_some());
            if !session.state.is_mid_turn() {
                self.notes.extend(at_home.then(|| Note::Agent(session.clone())));
            } else if at_home {
                self.blockers.push(Blocker::Agent { session: session.clone(), touched: None });
            } else if let Some(path) = session.touched(host, processes, targets) {
                self.blockers
                    .push(Blocker::Agent { session: session.clone(), touched: Some(path) });
            }
        }
    }

    /// Each process is named once, for the worst that it does.
    fn add_programs(&mut self, processes: &Processes, targets: &Targets) {
        let holds = processes.holding(targets.paths()).unwrap_or_else(|_| {
            self.blind_spots.push(BlindSpot::OpenFiles);
            Vec::new()
        });
        let unnamed = holds.iter().find(|hold| hold.pid.is_none());
        self.blockers.extend(unnamed.map(|hold| Blocker::OpenByUnknown(hold.path.clone())));
        for process in processes.others() {
            let held = |writes: bool| {
                let fits = |hold: &&Hold| hold.pid == Some(process.pid) && hold.writes == writes;
                holds.iter().find(fits).map(|hold| hold.path.clone())
            };
            let writer = |path| Writer { pid: process.pid, program: process.name.clone(), path };
            if let Some(path) = held(true) {
                self.blockers.push(Blocker::OpenForWriting(writer(path)));
            } else if let Some(path) = commands::threatened_by(process, targets) {
                let line = commands::line(process);
                self.blockers.push(Blocker::Command { writer: writer(path), line });
            } else if commands::is_editor(process)
                && let Some(path) = held(false).or_else(|| commands::named_by(process, targets))
            {
                self.notes.push(Note::Editor(writer(path)));
            }
        }
    }

    fn dismiss(&mut self, pids: &[u32]) {
        let is_dismissed =
            |blocker: &mut Blocker| blocker.pid().is_some_and(|pid| pids.contains(&pid));
        self.notes.extend(self.blockers.extract_if(.., is_dismissed).map(Note::Dismissed));
    }
}
