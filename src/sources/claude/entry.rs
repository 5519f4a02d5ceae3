//! The things that really happened in a session. Failed and refused calls are not among them.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

use super::edit::Edit;
use super::lines::Lines;
use super::record::Backup;
use super::run::{CallId, Run};
use crate::content::Content;
use crate::sources::patch::Patch;
use crate::timeline::{Fidelity, Prompt};

pub struct Entry {
    pub time: Timestamp,
    pub agent: Agent,
    pub activity: Activity,
}

/// The main agent of a session, or one of its subagents. Each has its own idea of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent(pub usize);

impl Agent {
    pub const MAIN: Self = Self(0);
}

pub enum Activity {
    /// The client works in this folder, spelled as it was recorded.
    Entered(String),
    /// The client took a snapshot of the file that it tracks under this name.
    BackedUp(String, Backup),
    Prompted(Arc<Prompt>),
    Touched(CallId, PathBuf, Touch),
    Ran(Box<Run>),
}

/// What a tool did with one file.
pub enum Touch {
    Read(String),
    ReadLines(Lines),
    /// Text from somewhere in the file.
    Glimpsed(String),
    /// An image or a PDF.
    Viewed(Content, Fidelity),
    Created(String),
    Overwrote(Overwrite),
    Edited {
        original: Option<String>,
        edit: Edit,
    },
    EditedNotebook {
        original: String,
        text: String,
    },
    /// The client found that the file is no longer as the agent last saw it.
    FoundChanged {
        lines: Lines,
        utf16_length: Option<usize>,
    },
}

pub struct Overwrite {
    pub original: Option<String>,
    pub text: String,
    pub patch: Option<Patch>,
}
