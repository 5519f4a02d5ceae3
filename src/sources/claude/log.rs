//! One transcript file.

use std::io::Read;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::record::Record;
use crate::disk;
use crate::sources::{Reporter, json_lines};

/// How far into a log its first record is looked for.
const START_LENGTH: u64 = 64 << 10;

#[derive(Clone)]
pub struct Log<'a> {
    pub store: Reporter<'a>,
    pub file: PathBuf,
    pub modified: Timestamp,
}

impl Log<'_> {
    /// Where the session keeps output that was too long for its logs.
    pub fn spill_folder(&self) -> PathBuf {
        let subagents = self.file.ancestors().find(|folder| folder.ends_with("subagents"));
        let session = subagents.and_then(Path::parent).map(Path::to_owned);
        session.unwrap_or_else(|| self.file.with_extension("")).join("tool-results")
    }

    /// A time that is no later than the first entry.
    pub fn start(&self) -> Timestamp {
        let mut start = None;
        if let Ok((open, _)) = disk::open(&self.file) {
            // Damage is reported when the whole log is read.
            let _ = json_lines::read(open.take(START_LENGTH), |line| {
                start = start.or_else(|| line.parse::<Record>()?.timestamp);
            });
        }
        start.unwrap_or(Timestamp::MIN)
    }
}
