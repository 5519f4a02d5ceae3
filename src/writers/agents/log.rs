//! What the logs of running agents have in common: one JSON object a line, newest last.

use std::collections::BTreeSet;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use regex::bytes::Regex;
use serde_json::Value;

use crate::disk;

/// A turn that has logged nothing for this long is over, whatever its last record says.
const QUIET: SignedDuration = SignedDuration::from_mins(2);
/// Start times are known to a second or so.
const START_SLACK: SignedDuration = SignedDuration::from_secs(2);
/// How much of a log's end is read for the state of its turn, and for the places it names.
const TURN_WINDOW: u64 = 4 << 20;
const PLACES_WINDOW: u64 = 64 << 20;

/// What one record says: the turn goes on, it is over, or nothing.
pub type Verdict = fn(&Value) -> Option<bool>;

/// Whether a process that started then may have written the log.
pub fn is_from(log: &Path, started: Timestamp) -> bool {
    last_written(log).is_some_and(|time| started.duration_since(time) <= START_SLACK)
}

pub fn is_quiet(log: &Path, now: Timestamp) -> bool {
    last_written(log).is_none_or(|time| now.duration_since(time) > QUIET)
}

pub fn is_mid_turn(log: &Path, verdict: Verdict, now: Timestamp) -> bool {
    !is_quiet(log, now) && ends_mid_turn(&end_of(log, TURN_WINDOW), verdict)
}

fn ends_mid_turn(log: &[u8], verdict: Verdict) -> bool {
    let mut lines = log.rsplit(|&byte| byte == b'\n');
    let last_word = lines.find_map(|line| verdict(&serde_json::from_slice(line).ok()?));
    // A record too long for the window is a tool's call or its result.
    last_word.unwrap_or(log.len() as u64 >= TURN_WINDOW)
}

/// The files that the agent's tools were given, and the folders that its commands ran in.
pub fn places(log: &Path) -> BTreeSet<PathBuf> {
    places_in(&end_of(log, PLACES_WINDOW))
}

/// The fields are found without parsing the records, as a long session logs tens of megabytes.
/// Text that only quotes such a field has its quotes escaped, and does not match.
fn places_in(log: &[u8]) -> BTreeSet<PathBuf> {
    static FIELD: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let names = "file_path|filePath|notebook_path|cwd";
        Regex::new(&format!(r#"(?-u)"(?:{names})": ?("(?:[^"\\\n]|\\.)*")"#)).ok()
    });
    let fields = FIELD.iter().flat_map(|field| field.captures_iter(log));
    let values: BTreeSet<_> = fields.filter_map(|field| Some(field.get(1)?.as_bytes())).collect();
    let places = values.into_iter().filter_map(|value| serde_json::from_slice(value).ok());
    places.filter(|place: &PathBuf| place.is_absolute()).collect()
}

fn last_written(log: &Path) -> Option<Timestamp> {
    Some(disk::modified(&log.metadata().ok()?))
}

fn end_of(log: &Path, window: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A log that cannot be read says nothing; its agent's commands and the watch still do.
    let _ = disk::open(log).and_then(|(mut file, metadata)| {
        file.seek(SeekFrom::Start(metadata.len().saturating_sub(window)))?;
        file.take(window).read_to_end(&mut bytes)
    });
    bytes
}
