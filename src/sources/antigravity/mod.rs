//! The transcripts of Antigravity's agent, in its editor and on the command line. The editor's own
//! history is read as that of any fork of VS Code.
//!
//! Written from transcripts that its users have published, and not seen against the program itself.

#[cfg(test)]
mod tests;
mod transcript;

use std::path::Path;

use rayon::prelude::*;

use self::transcript::Transcript;
use super::agent::Session;
use super::{Collector, Home, Reporter, Source, json_lines};
use crate::disk;
use crate::timeline::{Store, StoreKind};

const AGENT: &str = "Antigravity";
const FOLDERS: [&str; 3] = ["antigravity", "antigravity-ide", "antigravity-cli"];

pub struct Antigravity;

impl Source for Antigravity {
    fn read_home(&self, collector: &Collector, home: &Home) {
        let places = FOLDERS.map(|folder| home.path.join(".gemini").join(folder).join("brain"));
        for place in places.iter().filter(|place| disk::may_exist(place)) {
            let store = Store::new("antigravity", AGENT, StoreKind::Conversation, place);
            let store = collector.report(Store { unproven: true, ..store });
            store.list(place).par_iter().for_each(|folder| read_conversation(store, folder));
        }
    }
}

/// Earlier releases keep only the shortened transcript, and the earliest none that can be read.
fn read_conversation(store: Reporter, folder: &Path) {
    let logs = folder.join(".system_generated/logs");
    let choices = [("transcript_full.jsonl", false), ("transcript.jsonl", true)];
    let mut choices =
        choices.into_iter().map(|(name, is_shortened)| (logs.join(name), is_shortened));
    let Some((log, is_shortened)) = choices.find(|(log, _)| disk::may_exist(log)) else { return };
    let mut transcript = Transcript::new(is_shortened);
    json_lines::read_file(store, &log, |line| transcript.add(line));
    let mut session = Session::new(store, AGENT, None);
    session.id = Some(disk::name(folder).to_owned());
    transcript.report(session);
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    for is_shortened in [false, true] {
        let mut transcript = Transcript::new(is_shortened);
        drop(json_lines::read(bytes, |line| transcript.add(line)));
        super::agent::fuzz_session(|session| transcript.report(session));
    }
}
