//! What the logs of running agents have in common: one JSON object a line, newest last.

use std::collections::BTreeSet;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use jiff::{SignedDuration, Timestamp};
use regex::bytes::Regex;
use serde_json::Value;

use crate::disk;
use crate::host::{Host, Reach};
use crate::shell::{self, Dialect, Harm, Surroundings};

/// A turn that has logged nothing for this long is over, whatever its last record says.
const QUIET: SignedDuration = SignedDuration::from_mins(2);
/// Files are dated by a coarser clock than processes.
const START_SLACK: SignedDuration = SignedDuration::from_millis(100);
/// How much of a log's end is read for the state of its turn, and for the places it names.
const TURN_WINDOW: u64 = 4 << 20;
const PLACES_WINDOW: u64 = 64 << 20;
/// The first record may carry the model's instructions, which run to tens of kilobytes.
const FIRST_RECORD_LIMIT: u64 = 4 << 20;

/// What one record says: the turn goes on, it is over, or nothing.
pub type Verdict = fn(&Value) -> Option<bool>;

/// Where a running agent keeps its files: the folder that `variable` names, and the `usual` one.
/// These are the user's own even while the stores of another home are read.
pub fn data_folders(host: &Host, variable: &str, usual: &str) -> Vec<PathBuf> {
    let (moved, own_home) = match host.reach {
        Reach::OtherHome => {
            (host.var(variable).map(PathBuf::from), host.var("HOME").or(host.var("USERPROFILE")))
        }
        Reach::Machine | Reach::Confined => (host.folder_var(variable), None),
    };
    let mut folders = Vec::from_iter(moved);
    folders.push(own_home.map_or(host.home.as_path(), Path::new).join(usual));
    folders.dedup();
    folders
}

/// Whether a process that started then may have written the log.
pub fn is_from(log: &Path, started: Timestamp) -> bool {
    last_written(log).is_some_and(|time| started.duration_since(time) <= START_SLACK)
}

/// The folder that a log's first record names, at this JSON pointer.
pub fn first_folder(log: &Path, pointer: &str) -> Option<PathBuf> {
    let start = BufReader::new(disk::open(log).ok()?.0.take(FIRST_RECORD_LIMIT));
    let first = serde_json::Deserializer::from_reader(start).into_iter::<Value>().next()?.ok()?;
    first.pointer(pointer)?.as_str().map(PathBuf::from)
}

/// The logs that are being written by sessions which began in this folder.
pub fn lately_written_in(
    host: &Host,
    folder: &Path,
    logs: impl Iterator<Item = PathBuf>,
    pointer: &str,
) -> Vec<PathBuf> {
    let is_there = |log: &PathBuf| first_folder(log, pointer).is_some_and(|it| it == folder);
    logs.filter(|log| !is_quiet(log, host.now())).filter(is_there).collect()
}

pub fn is_quiet(log: &Path, now: Timestamp) -> bool {
    last_written(log).is_none_or(|time| now.duration_since(time) > QUIET)
}

pub fn is_mid_turn(log: &Path, verdict: Verdict, now: Timestamp) -> bool {
    !is_quiet(log, now) && ends_mid_turn(&end_of(log, TURN_WINDOW), verdict)
}

fn ends_mid_turn(log: &[u8], verdict: Verdict) -> bool {
    let mut lines = log.lines().rev();
    let last_word = lines.find_map(|line| verdict(&serde_json::from_slice(line).ok()?));
    // A record too long for the window is a tool's call or its result.
    last_word.unwrap_or(log.len() as u64 >= TURN_WINDOW)
}

/// The files that the agent's tools were given, the folders that its commands ran in, and the
/// places that those commands changed.
pub fn places(log: &Path, home: &Path) -> BTreeSet<PathBuf> {
    places_in(&end_of(log, PLACES_WINDOW), home)
}

fn places_in(log: &[u8], home: &Path) -> BTreeSet<PathBuf> {
    let mut places = BTreeSet::new();
    for record in log.lines() {
        let (commands, paths): (Vec<_>, Vec<_>) =
            fields(record).partition(|(name, _)| name == b"command");
        let cwd = paths.iter().find(|(name, _)| name == b"cwd").map(|(_, cwd)| Path::new(cwd));
        let is_powershell = record.contains_str(r#""name":"PowerShell""#);
        let dialect = if is_powershell { Dialect::PowerShell } else { Dialect::Bash };
        let surroundings =
            Surroundings { dialect, cwd, home: Some(home), ..Surroundings::default() };
        for (_, command) in commands.iter().filter(|(_, command)| shell::may_harm(command)) {
            places.extend(shell::read(command, surroundings).harms().iter().flat_map(Harm::reach));
        }
        places.extend(paths.iter().map(|(_, path)| cwd.unwrap_or(Path::new("")).join(path)));
    }
    places.retain(|place| place.is_absolute());
    places
}

/// The fields that name places, at any depth. They are found without parsing the record, as a long
/// session logs tens of megabytes. Text that only quotes such a field has its quotes escaped.
fn fields(record: &[u8]) -> impl Iterator<Item = (&[u8], String)> {
    static FIELD: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r#"(?-u)"(file_path|notebook_path|cwd|command|fileEdits":\[\{"path)": ?("(?:[^"\\]|\\.)*")"#).ok()
    });
    FIELD.iter().flat_map(move |field| field.captures_iter(record)).filter_map(|field| {
        let (_, [name, value]) = field.extract();
        Some((name, serde_json::from_slice(value).ok()?))
    })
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

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    use super::{claude, codex, gemini};
    for verdict in [claude::turn_is_open, codex::turn_is_open, gemini::turn_is_open] {
        ends_mid_turn(bytes, verdict);
    }
    assert!(places_in(bytes, Path::new("/home/dev")).iter().all(|place| place.is_absolute()));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    const LOG: &str = r#"{"type":"user","message":{"content":"Tidy up"},"cwd":"/home/dev/a"}
{"type":"assistant","message":{"content":[{"type":"tool_use","input":{"command":"rm -r ~/c"}}]}}
{"type":"event_msg","payload":{"type":"task_started","file_path":"b"}}
"#;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_cut_or_altered_log_is_survived(end in 0..LOG.len(), at: usize, byte: u8) {
            let mut log = LOG.as_bytes()[..=end].to_vec();
            log[at % (end + 1)] = byte;
            super::fuzz(&log);
        }
    }
}
