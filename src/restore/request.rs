//! What someone wants back, before it is held against the disk.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::file_data::FileData;
use crate::content::Content;
use crate::history::Change;
use crate::timeline::{Fidelity, Id, Version};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub files: Vec<FileRequest>,
    /// Files that are known to have existed, and of which no store has a copy.
    pub no_copy: Vec<PathBuf>,
    pub repositories: Vec<super::LostRepository>,
    /// Nothing is written outside this folder.
    pub folder: Option<PathBuf>,
}

/// Bytes, and the path that should hold them.
#[derive(Clone, Debug)]
pub struct FileRequest {
    pub path: PathBuf,
    pub copy: FileData,
    /// Bytes that were put together from several versions have none.
    pub id: Option<Id>,
    /// When the file was last known to hold these bytes.
    pub time: Option<Timestamp>,
    pub fidelity: Fidelity,
    pub caveats: Vec<Caveat>,
    /// The user picked these very bytes for this very path.
    pub chosen: bool,
    /// The changes to reverse in what is there now. With none, the copy takes its place.
    pub damage: Vec<Change>,
}

/// Something to know about one file before agreeing to a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Caveat {
    /// The copy has gaps.
    Partial,
    /// No store says that the copy belongs here.
    GuessedPath,
    /// This earlier copy is more exact than the one that is used.
    EarlierIsMoreExact(Id, Timestamp),
    /// This later copy was passed over, as it has gaps.
    LaterIsPartial(Id, Timestamp),
    /// The copy was taken after the time that was asked for.
    CopyIsLater,
    /// Nothing shows that the file existed at the time that was asked for.
    MayBeNewer,
    /// This many steps changed the file after the copy was taken.
    Outdated(usize),
    /// This many lines that are in the file now are not in the copy.
    LaterWorkGoes(usize),
    /// The lines that would come back, or the file as a whole, have been worked on since.
    Conflict,
    /// The file comes back, but an earlier change to it could not be taken out as well.
    EarlierChangeStays,
    /// The copy from before the step is of this time, so any work in between goes too.
    CopyIsOlder(Timestamp),
    /// Like [`Self::CopyIsOlder`], and the file grew by more than the step explains.
    HoldsOtherWork(Timestamp),
    /// Nothing proves that it was this step that changed the file.
    StepIsSuspected,
    /// A link on the way leads here.
    LandsAt(PathBuf),
    /// The link itself is replaced. The file that it leads to stays as it is.
    ReplacesLink(PathBuf),
    /// The file has other names, which keep the bytes that it holds now.
    HardLinked,
}

impl Caveat {
    /// Whether the file stays out of a plan until the user puts it in.
    pub(super) fn needs_choice(&self) -> bool {
        matches!(
            self,
            Self::Partial
                | Self::GuessedPath
                | Self::MayBeNewer
                | Self::Conflict
                | Self::HoldsOtherWork(_)
                | Self::StepIsSuspected
        )
    }
}

impl Request {
    pub fn one(wanted: FileRequest) -> Self {
        Self { files: vec![wanted], ..Self::default() }
    }
}

impl FileRequest {
    /// A version that the user picked, for a path that they picked or that is its own.
    pub fn chosen(version: &Version, path: &Path) -> Self {
        Self { chosen: true, ..Self::proposed(version, path) }
    }

    /// Bytes that the user put together, such as a file with some of its lines back.
    pub fn composed(content: Content, fidelity: Fidelity, path: &Path) -> Self {
        let (path, copy) = (path.to_owned(), FileData { content, mode: None });
        let (caveats, damage) = Default::default();
        Self { path, copy, id: None, time: None, fidelity, caveats, chosen: true, damage }
    }

    /// Orders by path, and puts the surest request for each path first.
    pub(super) fn by_path(&self, other: &Self) -> std::cmp::Ordering {
        (&self.path, self.needs_choice()).cmp(&(&other.path, other.needs_choice()))
    }

    pub(super) fn needs_choice(&self) -> bool {
        !self.chosen && self.caveats.iter().any(Caveat::needs_choice)
    }

    /// A version that we picked for the user.
    pub fn proposed(version: &Version, path: &Path) -> Self {
        let partial = (version.fidelity == Fidelity::Partial).then_some(Caveat::Partial);
        let guessed = version.guessed_paths.iter().find(|guess| *guess == path);
        let guessed = guessed.filter(|_| version.path.is_none()).map(|_| Caveat::GuessedPath);
        Self {
            path: path.to_owned(),
            copy: FileData { content: version.content.clone(), mode: version.mode() },
            id: Some(version.id),
            time: Some(version.time()),
            fidelity: version.fidelity,
            caveats: partial.into_iter().chain(guessed).collect(),
            chosen: false,
            damage: Vec::new(),
        }
    }
}
