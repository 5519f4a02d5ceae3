//! The session logs of Codex CLI, which hold the files that it adds or deletes, and diffs of its edits.

mod rollout;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use rayon::prelude::*;
use ruzstd::decoding::StreamingDecoder;

use self::rollout::Rollout;
use super::agent::{Session, logs_below};
use super::{Collector, Home, Reporter, Source, json_lines};
use crate::timeline::{Store, StoreKind, Trouble};

const AGENT: &str = "Codex";
/// Logs are filed by year, month and day.
const DEPTH: usize = 3;
/// How large a compressed log may turn out to be.
const UNPACKED_LIMIT: u64 = 2 << 30;

pub struct Codex;

impl Source for Codex {
    fn read_home(&self, collector: &Collector, home: &Home) {
        // This folder also has the user's credentials, so only the two below it are entered.
        let root = home.var_or("CODEX_HOME", ".codex");
        let (current, archived) = (root.join("sessions"), root.join("archived_sessions"));
        if home.is_own() || current.exists() {
            read_folder(collector, &current);
        }
        if archived.exists() {
            read_folder(collector, &archived);
        }
    }
}

fn read_folder(collector: &Collector, folder: &Path) {
    if let Some(store) =
        collector.look_for(Store::new("codex", AGENT, StoreKind::Conversation, folder))
    {
        logs_below(store, folder, DEPTH).into_par_iter().rev().for_each(|log| read(store, &log));
    }
}

fn read(store: Reporter, log: &Path) {
    let name = log.as_os_str().as_encoded_bytes();
    if name.ends_with(b".jsonl") {
        let mut rollout = Rollout::new(Session::new(store, AGENT, None));
        json_lines::read_file(store, log, |line| rollout.read(line));
        rollout.finish();
    } else if name.ends_with(b".jsonl.zst") {
        // Only logs that have long been idle are compressed.
        let log = log.to_owned();
        store.later(move |store| read_compressed(store, &log, UNPACKED_LIMIT));
    }
}

fn read_compressed(store: Reporter, log: &Path, limit: u64) {
    let Some((file, _)) = store.open(log) else { return };
    let (mut frames, mut allowance) = (BufReader::new(file), limit);
    let mut rollout = Rollout::new(Session::new(store, AGENT, None));
    while frames.fill_buf().is_ok_and(|rest| !rest.is_empty()) && !store.is_out_of_time(log) {
        let frame = StreamingDecoder::new(&mut frames).map_err(io::Error::other);
        let Some(frame) = store.check(log, frame) else { break };
        let mut frame = InTime { frame, store, log }.take(allowance);
        let damage = json_lines::read(&mut frame, |line| rollout.read(line));
        // A line that we cut off ourselves is no damage.
        if store.is_out_of_time(log) {
            break;
        }
        damage.report(store, log);
        allowance = frame.limit();
        if allowance == 0 {
            store.problem(log, Trouble::TooLarge(limit));
            break;
        }
    }
    rollout.finish();
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    super::agent::fuzz_session(|session| {
        let mut rollout = Rollout::new(session);
        drop(json_lines::read(bytes, |line| rollout.read(line)));
        rollout.finish();
    });
}

/// Ends when time runs out, as one small frame can unpack to gigabytes.
struct InTime<'a, R> {
    frame: R,
    store: Reporter<'a>,
    log: &'a Path,
}

impl<R: Read> Read for InTime<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.store.is_out_of_time(self.log) { Ok(0) } else { self.frame.read(buffer) }
    }
}
