//! GitHub Copilot CLI: each session's log, and the backups that it keeps for rewinding.
//!
//! Seen against 1.0.102, in the sample `copilot`.

mod backups;
mod events;
#[cfg(test)]
mod tests;

use std::path::Path;

use rayon::prelude::*;

use self::backups::Backups;
use self::events::Events;
use super::agent::Session;
use super::{Collector, Home, Reporter, Source, json_lines};
use crate::disk;
use crate::timeline::{Store, StoreKind};

const PROGRAM: &str = "Copilot CLI";
const AGENT: &str = "Copilot";

pub struct Copilot;

impl Source for Copilot {
    fn read_home(&self, collector: &Collector, home: &Home) {
        // The folder above this one may have the user's credentials.
        let place = home.var_or("COPILOT_HOME", ".copilot").join("session-state");
        let sessions = Store::new("copilot", PROGRAM, StoreKind::Conversation, &place);
        if let Some(store) = home.look_for(collector, sessions) {
            let sessions = store
                .list(&place)
                .into_par_iter()
                .filter(|it| !disk::is_hidden(it.file_name().unwrap_or_default()));
            sessions.for_each(|session| read_session(store, &session));
        }
    }
}

/// A session is a folder or, from earlier releases, a log alone.
fn read_session(store: Reporter, place: &Path) {
    let is_log = place.extension().is_some_and(|extension| extension == "jsonl");
    let log = if is_log { place.to_owned() } else { place.join("events.jsonl") };
    let mut session = Session::new(store, AGENT, None);
    let backups = Backups::read(&mut session, place);
    let mut events = Events::new(session, backups);
    if disk::may_exist(&log) {
        json_lines::read_file(store, &log, |line| events.read(line));
    }
    events.finish();
}

/// Reads the bytes as a log, and as an index of backups.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    super::agent::fuzz_session(|mut session| {
        let index = backups::Index::parse(bytes).unwrap_or_default();
        let backups = Backups::listed(&mut session, Path::new(""), index);
        let mut events = Events::new(session, backups);
        drop(json_lines::read(bytes, |line| events.read(line)));
        events.finish();
    });
}
