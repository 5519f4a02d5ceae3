//! What an agent sends to a hook, and the call that it stands for.
//!
//! All but the tool and its input may be missing, as they are when someone tries the hook by hand.

use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::disk;
use crate::host::Host;
use crate::shell::Dialect;
use crate::sources::{Change, FileChange, apply_patch, json_lines};

pub struct Request {
    pub tool: String,
    pub call: Call,
    /// The tool has run, or the command has failed.
    pub is_done: bool,
    /// The user has told the agent to ask for no permissions of its own.
    pub is_bypassing: bool,
    pub cwd: PathBuf,
    pub session: Option<String>,
    pub call_id: Option<String>,
    pub transcript: Option<PathBuf>,
}

pub enum Call {
    /// A patch may have several.
    Edits(Vec<Edit>),
    Command(String, Dialect),
    /// The session leaves the work tree that it is in, and has it removed with all its changes.
    RemoveWorkTree,
    Read(PathBuf, Lines),
}

pub struct Edit {
    /// With symbolic links followed as far as the tool follows them.
    pub path: PathBuf,
    /// As the agent spelled it, which is how its transcript has it.
    pub spelling: String,
    pub kind: EditKind,
    pub has_created: bool,
}

pub enum EditKind {
    Part,
    /// The tool replaces the whole file, with this text if the request has it.
    Whole(Option<String>),
    /// The tool changes a part, and puts the result in this other file's place.
    Move(PathBuf),
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lines {
    /// Counted from 1.
    pub first: usize,
    pub count: usize,
}

/// A request as Claude Code spells it, which the other agents follow for the most part.
#[derive(Default, Deserialize)]
pub struct Sent<'a> {
    pub hook_event_name: Option<String>,
    pub session_id: Option<String>,
    pub transcript_path: Option<PathBuf>,
    pub cwd: Option<PathBuf>,
    pub permission_mode: Option<String>,
    pub tool_name: Option<String>,
    pub tool_use_id: Option<String>,
    #[serde(borrow)]
    pub tool_input: Option<&'a RawValue>,
    pub tool_response: Option<&'a RawValue>,
    pub error: Option<IgnoredAny>,
}

/// The part of a request that each agent has to read in its own way.
pub struct ToolUse<'a> {
    pub name: &'a str,
    pub is_done: bool,
    sent: &'a Sent<'a>,
    cwd: &'a Path,
    home: &'a Path,
}

impl Sent<'_> {
    /// Gives nothing for another event, or a tool in which `read_call` sees no call.
    pub fn request(
        self,
        host: &Host,
        read_call: impl FnOnce(&ToolUse) -> serde_json::Result<Option<Call>>,
    ) -> serde_json::Result<Option<Request>> {
        let is_done = match self.hook_event_name.as_deref() {
            None => self.tool_response.is_some() || self.error.is_some(),
            Some("PreToolUse" | "BeforeTool") => false,
            Some("PostToolUse" | "PostToolUseFailure" | "AfterTool") => true,
            Some(_) => return Ok(None),
        };
        let cwd = self.cwd.as_deref().map_or_else(|| host.cwd.clone(), |cwd| host.absolute(cwd));
        let tool = required(self.tool_name.clone(), "tool_name")?;
        let call =
            read_call(&ToolUse { name: &tool, is_done, sent: &self, cwd: &cwd, home: &host.home })?;
        // Only a command can fail and still have done something.
        let call = call.filter(|call| self.error.is_none() || matches!(call, Call::Command(..)));
        Ok(call.map(|call| Request {
            tool,
            call,
            is_done,
            is_bypassing: self.permission_mode.is_some_and(|mode| mode == "bypassPermissions"),
            cwd,
            session: self.session_id.filter(|id| !id.is_empty()),
            call_id: self.tool_use_id,
            transcript: self.transcript_path.filter(|file| host.reaches(file)),
        }))
    }
}

impl ToolUse<'_> {
    /// As JSON.
    pub fn input(&self) -> serde_json::Result<&str> {
        required(self.sent.tool_input, "tool_input").map(RawValue::get)
    }

    pub fn response<T: DeserializeOwned>(&self) -> Option<T> {
        parse(self.sent.tool_response?.get()).ok()
    }

    /// The file that a tool reaches by this name.
    pub fn file(&self, spelling: &str) -> PathBuf {
        disk::real(&self.absolute(spelling))
    }

    pub fn edit(&self, spelling: String, kind: EditKind) -> Edit {
        let path = self.absolute(&spelling);
        let path = match (&kind, path.parent().zip(path.file_name())) {
            // A link that is deleted is not followed.
            (EditKind::Delete, Some((folder, name))) => disk::real(folder).join(name),
            _ => disk::real(&path),
        };
        Edit { path, spelling, kind, has_created: false }
    }

    /// A command for the shell that is usual on this system.
    pub fn command(&self, text: String) -> Call {
        Call::Command(text, Dialect::usual_in(Some(self.cwd)))
    }

    /// A request in the language of OpenAI's `apply_patch`.
    pub fn patch(&self, text: &str) -> Call {
        let edit = |FileChange { path, change, moved_to }| {
            let kind = match (change, moved_to) {
                (Change::Wrote(_, text), _) => EditKind::Whole(Some(text)),
                (Change::Deleted(_), _) => EditKind::Delete,
                (Change::Edited(_), Some(destination)) => EditKind::Move(self.file(&destination)),
                (Change::Edited(_), None) => EditKind::Part,
            };
            self.edit(path, kind)
        };
        Call::Edits(apply_patch::changes(text).into_iter().map(edit).collect())
    }

    fn absolute(&self, spelling: &str) -> PathBuf {
        match Path::new(spelling).strip_prefix("~") {
            Ok(below_home) => self.home.join(below_home),
            Err(_) => self.cwd.join(spelling),
        }
    }
}

impl Edit {
    /// The file that holds the result.
    pub fn destination(&self) -> &Path {
        if let EditKind::Move(destination) = &self.kind { destination } else { &self.path }
    }
}

/// Also where JavaScript has cut a character in half.
pub fn parse<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    serde_json::from_slice(&json_lines::mend(json.as_bytes()))
}

pub fn required<T>(value: Option<T>, name: &'static str) -> serde_json::Result<T> {
    value.ok_or_else(|| serde::de::Error::missing_field(name))
}
