//! What Claude Code sends to a hook.
//!
//! Seen against 2.1.20 and 2.1.358; the requests are in `tests`. All but the tool and its input may
//! be missing, as they are when someone tries the hook by hand.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::disk;
use crate::host::Host;
use crate::shell::Dialect;
use crate::sources::json_lines::Text;

/// How many lines Read gives when it is not told.
const READ_LENGTH: usize = 2_000;

pub struct Request {
    pub tool: String,
    pub call: Call,
    /// The tool has run, or has failed.
    pub is_done: bool,
    /// The user has told Claude Code to ask for no permissions of its own.
    pub is_bypassing: bool,
    pub cwd: PathBuf,
    pub session: Option<String>,
    pub call_id: Option<String>,
    pub transcript: Option<PathBuf>,
}

pub enum Call {
    Edit(Edit),
    Command(String, Dialect),
    /// The session leaves the work tree that it is in, and has it removed with all its changes.
    RemoveWorkTree,
    Read(PathBuf, Lines),
}

pub struct Edit {
    /// With symbolic links followed, as the tool follows them.
    pub path: PathBuf,
    /// As the agent spelled it, which is how its transcript has it.
    pub spelling: String,
    /// The tool replaces the whole file.
    pub is_write: bool,
    pub content: Option<String>,
    pub has_created: bool,
}

#[derive(Deserialize)]
struct Sent<'a> {
    hook_event_name: Option<String>,
    session_id: Option<String>,
    transcript_path: Option<PathBuf>,
    cwd: Option<PathBuf>,
    permission_mode: Option<String>,
    tool_name: Option<String>,
    tool_use_id: Option<String>,
    #[serde(borrow)]
    tool_input: Option<&'a RawValue>,
    tool_response: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Input<'a> {
    #[serde(borrow)]
    file_path: Option<Text<'a>>,
    notebook_path: Option<Text<'a>>,
    content: Option<Text<'a>>,
    command: Option<Text<'a>>,
    offset: Option<usize>,
    limit: Option<usize>,
    action: Option<Text<'a>>,
    discard_changes: Option<bool>,
}

/// A tool's result, as both a hook and a transcript get it.
#[derive(Default, Deserialize)]
pub struct Outcome {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub file: Option<FileRead>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lines {
    /// Counted from 1.
    pub first: usize,
    pub count: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FileRead {
    pub file_path: Option<String>,
    start_line: Option<usize>,
    pub num_lines: Option<usize>,
    pub total_lines: Option<usize>,
}

impl FileRead {
    pub fn lines(&self) -> Option<Lines> {
        Some(Lines { first: self.start_line?, count: self.num_lines? })
    }
}

impl Request {
    /// Gives nothing for another tool or event.
    pub fn parse(input: &[u8], host: &Host) -> serde_json::Result<Option<Self>> {
        let (input, ..) = encoding_rs::UTF_8.decode(input);
        let sent: Sent = serde_json::from_str(&input)?;
        let is_done = match sent.hook_event_name.as_deref() {
            None => sent.tool_response.is_some(),
            Some("PreToolUse") => false,
            Some("PostToolUse" | "PostToolUseFailure") => true,
            Some(_) => return Ok(None),
        };
        let cwd = sent.cwd.as_deref().map_or_else(|| host.cwd.clone(), |cwd| host.absolute(cwd));
        let tool = required(sent.tool_name.clone(), "tool_name")?;
        Ok(sent.call(&tool, &cwd, host)?.map(|call| Self {
            tool,
            call,
            is_done,
            is_bypassing: sent.permission_mode.is_some_and(|mode| mode == "bypassPermissions"),
            cwd,
            session: sent.session_id.filter(|id| !id.is_empty()),
            call_id: sent.tool_use_id,
            transcript: sent.transcript_path.filter(|file| host.reaches(file)),
        }))
    }
}

impl Sent<'_> {
    fn call(&self, tool: &str, cwd: &Path, host: &Host) -> serde_json::Result<Option<Call>> {
        if !super::setup::hooks_tool(tool) {
            return Ok(None);
        }
        let input: Input = serde_json::from_str(required(self.tool_input, "tool_input")?.get())?;
        let string = |text: Option<Text>| Some(text?.get()?.into_owned());
        let command = string(input.command);
        match tool {
            "Bash" => return Ok(Some(Call::Command(required(command, "command")?, Dialect::Bash))),
            "PowerShell" => {
                return Ok(Some(Call::Command(required(command, "command")?, Dialect::PowerShell)));
            }
            // It may watch a socket instead.
            "Monitor" => return Ok(command.map(|text| Call::Command(text, Dialect::Bash))),
            // Unless it is told to discard them, it refuses to remove changes.
            "ExitWorktree" => {
                let removes = string(input.action).is_some_and(|action| action == "remove");
                return Ok((removes && input.discard_changes == Some(true))
                    .then_some(Call::RemoveWorkTree));
            }
            _ => {}
        }
        let spelling = required(string(input.file_path.or(input.notebook_path)), "file_path")?;
        let path = match Path::new(&spelling).strip_prefix("~") {
            Ok(below_home) => disk::real(&host.home.join(below_home)),
            Err(_) => disk::real(&cwd.join(&spelling)),
        };
        let outcome = self.tool_response.and_then(|raw| serde_json::from_str(raw.get()).ok());
        let Outcome { kind, file } = outcome.unwrap_or_default();
        if tool == "Read" {
            let (first, count) = (input.offset.unwrap_or(1), input.limit.unwrap_or(READ_LENGTH));
            let lines = file.and_then(|file| file.lines()).unwrap_or(Lines { first, count });
            return Ok(Some(Call::Read(path, lines)));
        }
        let (is_write, has_created) = (tool == "Write", kind.as_deref() == Some("create"));
        let content = string(input.content);
        Ok(Some(Call::Edit(Edit { path, spelling, is_write, content, has_created })))
    }
}

fn required<T>(value: Option<T>, name: &'static str) -> serde_json::Result<T> {
    value.ok_or_else(|| serde::de::Error::missing_field(name))
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    let _ = Request::parse(bytes, &Host::confined(Path::new("/nowhere")));
    let _ =
        super::setup::with_hooks(&String::from_utf8_lossy(bytes), &super::setup::Launch::by_name());
}
