//! What any agent's log can say. Paths are as recorded, and times are as logged.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use memchr::memmem;

use super::{Edit, NumberedLines, Patch};
use crate::content::{Content, Digest, Tolerance};
use crate::disk;
use crate::shell::{self, Dialect};
use crate::sources::{Collector, FileCopy, Reporter};
use crate::timeline::{CallId, Fact, Fidelity, Mode, Outcome, Prompt, Sighting, StoreId};

/// A larger backup is reported without being kept as the base for edits.
const BASE_LIMIT: u64 = 4 << 20;
/// The programs whose output may be the text or the names of files.
const SHOWERS: &[&str] =
    &["cat", "nl", "head", "tail", "sed", "grep", "rg", "ls", "find", "tree", "Get-Content"];

pub enum Record {
    /// The agent works in this local folder.
    Folder(PathBuf),
    /// What the user asked for or, with the name of a subagent, the task that this was given.
    Prompt {
        prompt: Arc<Prompt>,
        session: Option<Arc<str>>,
        subagent: Option<Arc<str>>,
    },
    Call(Call),
    Backup(Box<Backup>),
    /// The client looked at a file to back it up, and there is no copy to replay from.
    NoBackup(Fact),
    /// The local file had this hash at some time, so a text that has it is exact.
    Hash(PathBuf, Digest),
    /// What follows is the session over again, from another copy of its log.
    Restart,
}

/// One use of a tool that was carried out. A refused one is no call.
pub struct Call {
    /// What the client saw by itself has none.
    pub id: Option<CallId>,
    pub session: Option<Arc<str>>,
    pub subagent: Option<Arc<str>>,
    pub cwd: Option<Arc<str>>,
    pub began: Timestamp,
    pub ended: Timestamp,
    /// A patch has one for each file.
    pub actions: Vec<CallAction>,
}

pub enum CallAction {
    Read {
        path: String,
        shown: Shown,
    },
    /// A search by name found these files.
    List(Vec<String>),
    /// The patch leads to the text from what was there, if the log has one.
    Write {
        path: String,
        before: Before,
        text: FileText,
        patch: Patch,
    },
    Edit {
        path: String,
        before: Before,
        edit: Edit,
        moved_to: Option<String>,
    },
    Delete {
        path: String,
        before: Before,
    },
    Run(Box<Run>),
    /// The client found that someone else has changed the file, and shows some of its new lines.
    Noticed {
        path: String,
        lines: NumberedLines,
        utf16_length: Option<usize>,
    },
}

/// What was at a path before a call changed it.
pub enum Before {
    Unknown,
    Nothing,
    /// A file, whose text was not logged.
    File,
    /// A file, with some of its text.
    Part(String),
    Text(FileText),
}

/// What a call showed of a file.
pub enum Shown {
    Whole(FileText),
    /// All of it but the white space at its ends.
    Trimmed(String),
    Lines(NumberedLines),
    /// Text from places that are not known.
    Somewhere(String),
    /// An image, or something else that is not text.
    Bytes(Content, Fidelity),
}

/// A file's whole text, and how far it can be trusted.
#[derive(Clone)]
pub struct FileText {
    pub text: String,
    pub fidelity: Fidelity,
    pub tolerance: Tolerance,
    /// If not, carriage returns and a BOM may be missing.
    pub has_line_ends: bool,
}

/// A shell command.
pub struct Run {
    pub command: String,
    /// If the log names the shell.
    pub dialect: Option<Dialect>,
    /// Where it ran, if that is not where the agent works.
    pub folder: Option<String>,
    /// Unless it was interrupted, went on in the background, or the log does not say.
    pub outcome: Option<Outcome>,
    pub output: CommandOutput,
    /// The client's own account of what it changed.
    pub diffs: Vec<FileDiff>,
    /// A sentence that names files which it changed.
    pub remark: Option<String>,
}

/// What a command printed, with its errors mixed in.
#[derive(Default)]
pub struct CommandOutput {
    pub text: String,
    pub kept: Kept,
    /// A file with all of an output that was cut, and the size that it should have.
    pub spill: Option<(PathBuf, u64)>,
}

/// How well a log kept an output.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kept {
    /// Byte for byte, in a file of its own.
    Exact,
    Verbatim,
    /// Without blank lines at its start or white space at its end.
    Trimmed,
    /// A terminal has wrapped its lines and turned its tabs to spaces.
    #[default]
    Redrawn,
    /// Something is missing in the line that starts at this byte.
    Cut(usize),
}

pub struct FileDiff {
    pub path: String,
    /// It is empty if the file is only named.
    pub patch: Patch,
    pub is_created: bool,
    pub is_deleted: bool,
}

/// A client's own copy of a file, which has been read and is yet to be reported.
pub struct Backup {
    pub store: StoreId,
    pub content: Content,
    pub sighting: Sighting,
    /// If edits can be replayed from it.
    pub text: Option<String>,
}

impl Record {
    pub fn time(&self) -> Option<Timestamp> {
        match self {
            Self::Prompt { prompt, .. } => Some(prompt.time),
            Self::Call(call) => Some(call.ended),
            Self::Backup(backup) => Some(backup.sighting.time),
            Self::NoBackup(fact) => Some(fact.time),
            Self::Folder(_) | Self::Hash(..) | Self::Restart => None,
        }
    }
}

impl CallAction {
    pub fn read(path: impl Into<String>, shown: Shown) -> Self {
        Self::Read { path: path.into(), shown }
    }

    pub fn write(path: impl Into<String>, before: Before, text: impl Into<String>) -> Self {
        let text = FileText::decoded(text);
        Self::Write { path: path.into(), before, text, patch: Patch::default() }
    }

    pub fn edit(path: impl Into<String>, before: Before, edit: Edit) -> Self {
        Self::Edit { path: path.into(), before, edit, moved_to: None }
    }

    /// The file that it is about, and where that was moved to.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        let paths = match self {
            Self::Edit { path, moved_to, .. } => [Some(path), moved_to.as_ref()],
            Self::Read { path, .. }
            | Self::Write { path, .. }
            | Self::Delete { path, .. }
            | Self::Noticed { path, .. } => [Some(path), None],
            Self::List(_) | Self::Run(_) => [None, None],
        };
        paths.into_iter().flatten()
    }
}

impl From<CallAction> for Vec<CallAction> {
    fn from(action: CallAction) -> Self {
        vec![action]
    }
}

impl Before {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(FileText::decoded(text))
    }
}

impl Shown {
    pub fn whole(text: impl Into<String>) -> Self {
        Self::Whole(FileText::decoded(text))
    }

    /// The lines from this one on, if that is known.
    pub fn part(text: &str, first: Option<usize>) -> Self {
        match first.filter(|_| !text.is_empty()) {
            Some(first) => {
                let text = text.strip_suffix('\n').unwrap_or(text);
                Self::Lines(NumberedLines::starting_at(first, text, None))
            }
            None => Self::Somewhere(text.to_owned()),
        }
    }
}

impl FileText {
    pub fn exact(text: String) -> Self {
        Self { fidelity: Fidelity::Exact, ..Self::decoded(text) }
    }

    /// Text that was decoded on its way into the log, and is otherwise as it was.
    pub fn decoded(text: impl Into<String>) -> Self {
        Self { has_line_ends: true, ..Self::without_returns(text.into()) }
    }

    /// Text from a tool that takes out carriage returns, and perhaps a BOM.
    pub fn without_returns(text: String) -> Self {
        Self { fidelity: Fidelity::Text, ..Self::rebuilt(text, Tolerance::LineEnds) }
    }

    pub fn rebuilt(text: String, tolerance: Tolerance) -> Self {
        Self { text, fidelity: Fidelity::Rebuilt, tolerance, has_line_ends: false }
    }
}

impl Run {
    pub fn new(
        command: impl Into<String>,
        outcome: Option<Outcome>,
        output: CommandOutput,
    ) -> Self {
        let command = command.into();
        Self { command, dialect: None, folder: None, outcome, output, diffs: vec![], remark: None }
    }

    pub fn within(self, folder: Option<String>) -> CallAction {
        CallAction::Run(Box::new(Self { folder: folder.filter(|it| !it.is_empty()), ..self }))
    }

    /// Whether a command and its output may tell of files, to judge by its words alone. For the
    /// others, such as a run of tests through `tail`, neither is worth parsing.
    pub fn may_tell_of_files(command: &str) -> bool {
        let starts_well = |pipeline: &str| {
            let mut words =
                pipeline.split_whitespace().skip_while(|it| matches!(*it, "do" | "then"));
            match words.next() {
                Some("git") => words.any(|word| word == "status"),
                program => program.is_some_and(|it| SHOWERS.contains(&it)),
            }
        };
        command.split([';', '&', '\n', '(']).any(starts_well)
            || command.contains("*** Begin Patch")
            || shell::may_harm(command)
    }
}

impl CommandOutput {
    /// Each of the marks is what the client leaves where it cuts a long output.
    pub fn new(text: impl Into<String>, kept: Kept, marks: &[&str]) -> Self {
        let text: String = text.into();
        let cut =
            marks.iter().filter_map(|mark| memmem::find(text.as_bytes(), mark.as_bytes())).min();
        let line_of = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        Self { kept: cut.map_or(kept, |at| Kept::Cut(line_of(at))), text, spill: None }
    }
}

impl Backup {
    pub fn report(self, collector: &Collector) {
        Reporter::new(collector, self.store).saw(self.content, self.sighting);
    }

    /// A copy that is too large to replay from is reported at once. A link is no copy: it may lead
    /// to any file at all.
    pub fn read(
        store: Reporter,
        file: &Path,
        describe: impl FnOnce(FileCopy) -> Sighting,
    ) -> Option<Box<Self>> {
        let (open, metadata) = store.open(file).filter(|_| !file.is_symlink())?;
        if metadata.len() > BASE_LIMIT {
            store.saw_file(file, describe);
            return None;
        }
        let bytes = store.check(file, disk::read_open(&open, metadata.len(), BASE_LIMIT))?;
        let mode = disk::permissions(&metadata).map(Mode::File);
        Some(Box::new(Self {
            store: store.id(),
            content: store.collector.contents.in_file(&bytes, file),
            sighting: describe(FileCopy { modified: disk::modified(&metadata), mode }),
            text: String::from_utf8(bytes).ok(),
        }))
    }
}

/// How a command ended that gave this exit code.
pub fn outcome_of(exit_code: i64) -> Outcome {
    if exit_code == 0 { Outcome::Succeeded } else { Outcome::Failed }
}
