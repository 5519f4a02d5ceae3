//! The journal: for each recent restore, what every file held before it and after it.
//!
//! An entry has two ends. Finishing moves its files to one and undoing to the other, judging by
//! what each file holds now, so the journal never has to record how far a restore got.

use std::path::PathBuf;
use std::{fs, io};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{JOURNAL, Vault, durable, files_in, stored_path};
use crate::content::{Digest, LOAD_LIMIT};
use crate::disk;
use crate::timeline::{Fidelity, Mode};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub time: Timestamp,
    pub changes: Vec<Change>,
    /// The folders that the restore creates, outermost first.
    #[serde(with = "stored_path::list")]
    pub folders: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    #[serde(with = "stored_path")]
    pub path: PathBuf,
    pub before: Option<State>,
    pub after: State,
    /// How good a copy `after` is.
    pub fidelity: Fidelity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub digest: Digest,
    pub mode: Option<Mode>,
}

/// How far an entry is. It is the extension of the entry's file, so a listing tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Files beside the targets may be half written, and are all ours.
    Staging,
    /// Targets are being changed. Files beside them may be the user's.
    Writing,
    /// Restored, but a file that was displaced is still open in some program.
    Held,
    /// Undone, but a file that was displaced is still open in some program.
    Undone,
    Done,
}

impl Stage {
    const ALL: [Self; 5] = [Self::Staging, Self::Writing, Self::Held, Self::Undone, Self::Done];

    /// Whether the files may be at neither end.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Staging | Self::Writing)
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Staging => "staging",
            Self::Writing => "writing",
            Self::Held => "held",
            Self::Undone => "undone",
            Self::Done => "done",
        }
    }
}

/// The file of one entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    pub vault: Vault,
    /// Counts up through all the user's vaults, so that order does not depend on the clock.
    pub number: u64,
    pub stage: Stage,
}

impl Vault {
    /// Oldest first.
    pub fn journal(&self) -> io::Result<Vec<Page>> {
        let page = |file: &PathBuf| {
            let extension = file.extension()?;
            let stage = Stage::ALL.into_iter().find(|stage| extension == stage.extension())?;
            let number = file.file_stem()?.to_str()?.parse().ok()?;
            Some(Page { vault: self.clone(), number, stage })
        };
        Ok(files_in(&self.root.join(JOURNAL))?.iter().filter_map(page).collect())
    }
}

impl Page {
    pub fn file(&self) -> PathBuf {
        self.vault.root.join(JOURNAL).join(format!("{:08}.{}", self.number, self.stage.extension()))
    }

    pub fn read(&self) -> io::Result<Entry> {
        Ok(serde_json::from_slice(&disk::read(&self.file(), 8 * LOAD_LIMIT)?)?)
    }

    pub fn write(&self, entry: &Entry) -> io::Result<()> {
        durable::write(&self.file(), &serde_json::to_vec(entry)?)
    }

    pub fn turn_to(&mut self, stage: Stage) -> io::Result<()> {
        let turned = Self { stage, ..self.clone() };
        fs::rename(self.file(), turned.file())?;
        *self = turned;
        durable::sync_folders(self.file().parent())
    }

    pub fn remove(&self) -> io::Result<()> {
        fs::remove_file(self.file())?;
        durable::sync_folders(self.file().parent())
    }
}
