//! What a call and its result prove. A call reached the disk only if its result is no error.

use std::borrow::Cow;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::value::RawValue;

use super::bash;
use super::desktop;
use super::edit::{Edit, Replacement};
use super::entry::{Activity, Overwrite, Touch};
use super::lines::{self, Lines};
use super::log::Log;
use super::record::{Attachment, Block, Input, Outcome, ReadFile, Record, Shape};
use super::run::{CallId, Ending, Run};
use super::snapshots::joined;
use crate::disk;
use crate::shell::Dialect;
use crate::sources::Ran;
use crate::sources::json_lines::{self, Line, Text};
use crate::sources::patch::Patch;
use crate::timeline::Fidelity;

/// Read stops after this many lines unless it is told otherwise.
const DEFAULT_READ_LIMIT: usize = 2000;

/// A call that waits for its result.
pub enum Call {
    /// The input is parsed only if the result does not say enough.
    File(FileTool, Box<RawValue>),
    /// The result records the folder that the command ended in, so this is the one it began in.
    Bash(Box<Run>),
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileTool {
    Read,
    Write,
    Edit,
    Grep,
}

impl Call {
    pub fn new(block: &Block, record: &Record, cwd: Option<&str>, line: &Line) -> Self {
        let Some((name, input)) = block.name.and_then(Text::escaped).zip(block.input) else {
            return Self::Other;
        };
        let tool = match name {
            "Read" => FileTool::Read,
            "Write" => FileTool::Write,
            "Edit" | "MultiEdit" | "NotebookEdit" => FileTool::Edit,
            "Grep" => FileTool::Grep,
            "Bash" | "PowerShell" | desktop::SHELL => {
                let dialect =
                    if name == "PowerShell" { Dialect::PowerShell } else { Dialect::Bash };
                let command = line.parse_part::<Input>(input).and_then(|it| string(it.command));
                let Some(command) = command else { return Self::Other };
                let id = string(block.id).unwrap_or_default();
                let call = CallId { id, session: string(record.session()) };
                let cwd = cwd.filter(|_| name != desktop::SHELL);
                let run = Run::new(call, command, cwd, record.timestamp);
                return Self::Bash(Run { dialect, ..run }.into());
            }
            _ => return Self::Other,
        };
        Self::File(tool, input.to_owned())
    }

    /// How much of its result is worth reading, to judge by the call itself.
    pub fn need(&self) -> Need {
        match self {
            Self::File(FileTool::Read, _) => Need::Outcome,
            Self::File(..) => Need::Everything,
            Self::Bash(run) if bash::may_tell_of_files(&run.command) => Need::Everything,
            Self::Bash(run) if Ran::may_act(&run.command) => Need::Ending,
            Self::Bash(_) | Self::Other => Need::Nothing,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// Only that it ran, and until when.
    Ending,
    /// Only the outcome, if there is one. The rest says the same again, as the model was shown it.
    Outcome,
    Everything,
}

/// A record that holds a result, and its surroundings.
pub struct ResultRecord<'a> {
    pub log: &'a Log<'a>,
    pub line: &'a Line<'a>,
    pub cwd: Option<&'a str>,
    pub session: Option<Text<'a>>,
}

impl ResultRecord<'_> {
    /// The call is missing if its record was damaged, and the outcome in old subagents' logs.
    pub fn result(
        &self,
        id: &str,
        call: Option<Call>,
        block: &Block,
        outcome: Option<Outcome>,
    ) -> Option<Activity> {
        let failed = block.is_error == Some(true);
        let shown = || block.content.and_then(Text::get).unwrap_or_default();
        let (tool, input) = match call {
            Some(Call::Bash(run)) => {
                let spills = self.log.spill_folder();
                return Some(Activity::Ran(Box::new(match outcome {
                    _ if failed => run.failed(&shown())?,
                    Some(outcome) => run.with_outcome(outcome, &spills),
                    None => run.with_output(Ending::Succeeded, shown().into_owned()),
                })));
            }
            _ if failed => return None,
            Some(Call::Other) => return None,
            Some(Call::File(tool, input)) => (tool, input),
            None => return self.outcome(id, outcome?, || None),
        };
        let input = || self.line.parse_part::<Input>(&input);
        match outcome {
            _ if tool == FileTool::Grep => self.grep(&input()?, &shown()),
            Some(outcome) => self.outcome(id, outcome, || string(input()?.file_path)),
            None => self.bare_result(id, tool, &input()?, &shown()),
        }
    }

    /// A command that the user typed after `!`.
    pub fn typed(&self, prompt: &str, uuid: Option<Text>) -> Option<Activity> {
        let command = prompt.strip_prefix("<bash-input>")?.strip_suffix("</bash-input>")?;
        // The shell takes the mark for a negation, and people see who it was that ran the command.
        let (command, cwd) = (format!("! {}", command.trim()), self.cwd);
        Some(Activity::Ran(Box::new(Run::new(self.call_id(uuid?.escaped()?), command, cwd, None))))
    }

    pub fn attachment(&self, attachment: &RawValue) -> Option<Activity> {
        let attachment: Attachment = self.line.parse_part(attachment)?;
        match (attachment.kind.as_str(), attachment.content) {
            ("file", Some(Shape::Object(outcome))) => {
                self.outcome("", outcome, || attachment.filename)
            }
            ("edited_text_file", _) => {
                let snippet = attachment.snippet.and_then(Text::get).unwrap_or_default();
                let utf16_length = attachment.reread_entry.and_then(|it| it.content_length);
                let touch = Touch::FoundChanged { lines: Lines::numbered(&snippet), utf16_length };
                self.touched("", &attachment.filename?, touch)
            }
            _ => None,
        }
    }

    fn outcome(
        &self,
        id: &str,
        mut outcome: Outcome,
        asked_for: impl FnOnce() -> Option<String>,
    ) -> Option<Activity> {
        if outcome.staged || outcome.error.as_ref().is_some_and(|error| !error.is_empty()) {
            return None;
        }
        let read_path = outcome.file.as_mut().and_then(|file| file.file_path.take());
        let path = read_path.or(outcome.file_path.take()).or(outcome.notebook_path.take());
        let path = path.or_else(asked_for)?;
        let Outcome { original_file: original, structured_patch: patch, .. } = outcome;
        let touch = match (outcome.kind.as_deref(), outcome.file, outcome.content) {
            (_, Some(file), _) => self.read(file)?,
            (Some("create"), _, Some(text)) => Touch::Created(text),
            (Some("update"), _, Some(text)) => {
                Touch::Overwrote(Overwrite { original, text, patch })
            }
            _ => match (original, outcome.updated_file, patch) {
                (Some(original), Some(text), _) => Touch::EditedNotebook { original, text },
                (original, _, Some(patch)) => {
                    let all = outcome.replace_all;
                    let strings = outcome.old_string.zip(outcome.new_string);
                    let replacement = strings.map(|(old, new)| Replacement { old, new, all });
                    Touch::Edited { original, edit: Edit { replacement, patch } }
                }
                _ => {
                    self.line.not_understood();
                    return None;
                }
            },
        };
        self.touched(id, &path, touch)
    }

    fn read(&self, file: ReadFile) -> Option<Touch> {
        if let Some(encoded) = file.base64 {
            return self.viewed(encoded, file.original_size);
        }
        if let Some(cells) = file.cells {
            return Some(Touch::Glimpsed(cells.into_iter().map(|it| it.source + "\n").collect()));
        }
        let text = file.content?;
        let count = memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1;
        // The cap may have cut the last line short.
        if file.truncated_by_token_cap {
            let Some((sure, _)) = text.rsplit_once('\n') else {
                return Some(Touch::Glimpsed(text));
            };
            return Some(Touch::ReadLines(Lines::from(file.start_line, sure, file.total_lines)));
        }
        if file.start_line <= 1 && file.total_lines.is_some_and(|total| total <= count) {
            return Some(Touch::Read(text));
        }
        let lines = || Lines::from(file.start_line, &text, file.total_lines);
        (!text.is_empty()).then(|| Touch::ReadLines(lines()))
    }

    /// An image is left in the log until it is wanted.
    fn viewed(&self, encoded: Text, original_size: Option<usize>) -> Option<Touch> {
        let bytes = decode_image(encoded)?;
        // The client shrinks large images.
        let is_original = original_size == Some(bytes.len());
        let (log, offset, length) =
            (self.log.file.clone(), self.line.offset, self.line.bytes.len());
        let fetch = move || fetch_image(&log, offset, length);
        let content = self.log.store.collector.contents.fetchable_binary(&bytes, fetch);
        Some(Touch::Viewed(content, if is_original { Fidelity::Exact } else { Fidelity::Partial }))
    }

    /// Only a search of one file is kept: a line each from hundreds would bury the real copies.
    fn grep(&self, input: &Input, shown: &str) -> Option<Activity> {
        let numbered = shown.lines().filter_map(|line| lines::split_number(line, &[':', '-']));
        let lines: Lines = numbered.filter(|(_, text)| !text.starts_with("[Omitted")).collect();
        let is_numbered = input.line_numbers.is_none_or(|flag| flag.get() == "true");
        let path = string(input.path).filter(|_| is_numbered && input.only_matching.is_none())?;
        let is_one_file = Path::new(&path).extension().is_some() && !lines.is_empty();
        is_one_file.then(|| self.touched("", &path, Touch::ReadLines(lines)))?
    }

    /// Makes do with the input and the text that the model was shown.
    fn bare_result(
        &self,
        id: &str,
        tool: FileTool,
        input: &Input,
        shown: &str,
    ) -> Option<Activity> {
        let touch = match tool {
            FileTool::Read => {
                let listing = shown.split("\n\n<system-reminder>").next()?;
                let lines = Lines::numbered(listing);
                let is_whole = input.offset.is_none()
                    && input.limit.is_none()
                    && lines.len() != DEFAULT_READ_LIMIT
                    && lines.len() == listing.lines().count();
                let lines = if is_whole { lines.ending_the_file() } else { lines };
                lines.whole().map_or(Touch::ReadLines(lines), Touch::Read)
            }
            FileTool::Write if shown.starts_with("File created") => {
                Touch::Created(string(input.content)?)
            }
            FileTool::Write => {
                let text = string(input.content)?;
                Touch::Overwrote(Overwrite { original: None, text, patch: None })
            }
            FileTool::Edit | FileTool::Grep => {
                let (old, new) = (string(input.old_string)?, string(input.new_string)?);
                let all = input.replace_all.is_some_and(|flag| flag.get().contains("true"));
                let replacement = Some(Replacement { old, new, all });
                Touch::Edited {
                    original: None,
                    edit: Edit { replacement, patch: Patch::default() },
                }
            }
        };
        self.touched(id, &string(input.file_path)?, touch)
    }

    fn touched(&self, id: &str, recorded: &str, touch: Touch) -> Option<Activity> {
        Some(Activity::Touched(self.call_id(id), self.locate(recorded)?, touch))
    }

    fn locate(&self, recorded: &str) -> Option<PathBuf> {
        let host = &self.log.store.collector.host;
        if let Some(below_home) = recorded.strip_prefix("~/") {
            return Some(disk::normalise(&host.home.join(below_home)));
        }
        host.map.local(recorded).or_else(|| host.map.local(joined(self.cwd?, recorded)))
    }

    fn call_id(&self, id: &str) -> CallId {
        CallId { id: id.to_owned(), session: string(self.session) }
    }
}

fn string(text: Option<Text>) -> Option<String> {
    text?.get().map(Cow::into_owned)
}

fn decode_image(encoded: Text) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(encoded.get()?.as_bytes()).ok()
}

fn fetch_image(log: &Path, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let (mut log, _) = disk::open(log)?;
    log.seek(io::SeekFrom::Start(offset))?;
    let mut image = None;
    // Whoever asked checks the bytes, so a log that has changed needs no other report.
    let _ = json_lines::read(log.take(length as u64), |line| {
        let Some(record) = line.parse::<Record>() else { return };
        let attached = record.attachment.and_then(|it| line.parse_part::<Attachment>(it)?.content);
        if let Some(Shape::Object(outcome)) = record.tool_use_result.or(attached) {
            image = outcome.file.and_then(|file| decode_image(file.base64?));
        }
    });
    image.ok_or_else(|| io::ErrorKind::InvalidData.into())
}
