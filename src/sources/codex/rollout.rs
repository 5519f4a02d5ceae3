//! One session's log.
//!
//! Seen against 0.177.3, in the sample `codex`. That release logs what each call did. Earlier ones
//! may log only the request and its output, so a request stands in where no outcome is recorded.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::bytes::Regex;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::host::Uri;
use crate::shell;
use crate::sources::agent::{
    Before, Change, Edit, Ending, FileChange, Output, Session, Span, apply_patch,
};
use crate::sources::json_lines::{Line, Text};
use crate::sources::patch::Patch;

/// A line without one of these is not parsed.
static WANTED: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = concat!(
        r#""(session_meta|turn_context|FileChange|CommandExecution|patch_apply_end|"#,
        r#"exec_command_end|UserMessage|user_message|(function|custom_tool)_call(_output)?)""#,
    );
    Regex::new(kinds).expect("a valid pattern")
});
/// What the output of a call holds if the call was carried out.
const COMMAND_RAN: [&str; 4] = ["exit_code", "Exit code:", "Process exited", "Process running"];
/// The heading over what a command printed, if it succeeded.
static SUCCEEDED: LazyLock<regex::Regex> = LazyLock::new(|| {
    regex::Regex::new(r"\A(.+\n)*?(Exit code:|Process exited with code) 0\n(.+\n)*?Output:\n")
        .expect("a valid pattern")
});
/// What stands in for the middle of a long output.
const CUT_MARKS: [&str; 3] = [" truncated…", "[... omitted ", "Total output lines: "];
const PATCH_APPLIED: &str = "Success. Updated the following files";

#[derive(Deserialize)]
struct Record<'a> {
    timestamp: Timestamp,
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(borrow)]
    payload: Payload<'a>,
}

/// The fields of every kind of payload and item that is read.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Payload<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    id: Option<String>,
    call_id: Option<String>,
    cwd: Option<String>,
    name: Option<String>,
    status: Option<String>,
    success: Option<bool>,
    started_at_ms: Option<i64>,
    exit_code: Option<i64>,
    command: Option<CommandLine>,
    #[serde(borrow)]
    item: Option<Box<Payload<'a>>>,
    #[serde(borrow)]
    changes: BTreeMap<String, LoggedChange<'a>>,
    #[serde(borrow, alias = "input")]
    arguments: Option<Text<'a>>,
    #[serde(borrow)]
    output: Option<&'a RawValue>,
    #[serde(borrow)]
    aggregated_output: Option<Text<'a>>,
    /// A prompt, as earlier releases log it.
    #[serde(borrow)]
    message: Option<Text<'a>>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct PromptPart {
    #[serde(default)]
    text: String,
}

/// The output of the `shell` tool of earlier releases.
#[derive(Deserialize)]
struct ShellResult {
    output: String,
    metadata: ShellEnd,
}

#[derive(Deserialize)]
struct ShellEnd {
    exit_code: i64,
}

#[derive(Deserialize)]
struct LoggedChange<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(borrow, alias = "unified_diff")]
    content: Text<'a>,
    move_path: Option<String>,
}

#[derive(Deserialize)]
struct ShellArguments {
    #[serde(alias = "cmd")]
    command: CommandLine,
    workdir: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CommandLine {
    Script(String),
    Words(Vec<String>),
}

enum Request {
    Command(ShellArguments),
    Patch(String),
}

pub struct Rollout<'a> {
    session: Session<'a>,
    /// By call id, with when each was made.
    requests: HashMap<String, (Request, Timestamp)>,
    reported: HashSet<String>,
}

impl<'a> Rollout<'a> {
    pub fn new(session: Session<'a>) -> Self {
        Self { session, requests: HashMap::new(), reported: HashSet::new() }
    }

    pub fn read(&mut self, line: &Line) {
        let record = WANTED.is_match(line.bytes).then(|| line.parse()).flatten();
        let Some(Record { timestamp, kind, payload }) = record else { return };
        let began = payload.started_at_ms.and_then(|it| Timestamp::from_millisecond(it).ok());
        let span = Span::new(began.unwrap_or(timestamp), timestamp);
        match (kind, payload.kind) {
            ("session_meta" | "turn_context", _) => {
                self.session.id = self.session.id.take().or(payload.id);
                self.session.cwd = payload.cwd.map(Into::into).or(self.session.cwd.take());
            }
            (_, "user_message") => self.prompted(line, &payload, timestamp),
            (_, "item_completed") => match payload.item {
                Some(item) if item.kind == "UserMessage" => self.prompted(line, &item, timestamp),
                Some(item) => self.outcome(line, *item, span),
                None => {}
            },
            (_, "patch_apply_end" | "exec_command_end") => self.outcome(line, payload, span),
            (_, "function_call" | "custom_tool_call") => {
                let request = Request::of(&payload).map(|request| (request, timestamp));
                self.requests.extend(payload.call_id.zip(request));
            }
            (_, "function_call_output" | "custom_tool_call_output") => {
                self.output(payload, timestamp);
            }
            _ => {}
        }
    }

    pub fn finish(self) {
        self.session.finish();
    }

    fn prompted(&mut self, line: &Line, prompt: &Payload, time: Timestamp) {
        let parts = prompt.content.and_then(|it| line.parse_part::<Vec<PromptPart>>(it));
        let joined = parts.map(|parts| parts.into_iter().map(|part| part.text).collect());
        if let Some(text) = prompt.message.and_then(Text::get).or(joined) {
            self.session.prompted(&text, time);
        }
    }

    fn outcome(&mut self, line: &Line, outcome: Payload, span: Span) {
        if outcome.call_id.or(outcome.id).is_some_and(|call| !self.reported.insert(call)) {
            return;
        }
        let status = outcome.status.as_deref();
        // A command that failed may still have done part of its work.
        if let Some(command) = outcome.command.filter(|_| status != Some("declined")) {
            let printed = outcome.aggregated_output.and_then(Text::get).unwrap_or_default();
            let printed = Some(&*printed).filter(|_| outcome.exit_code == Some(0));
            self.ran(&command, outcome.cwd.as_deref().map(plain_path).as_deref(), printed, span);
        }
        if outcome.success.unwrap_or(status == Some("completed")) {
            for (path, logged) in outcome.changes {
                match logged.change() {
                    Some(change) => {
                        let moved_to = logged.move_path;
                        self.session.changed(FileChange { path, change, moved_to }, span);
                    }
                    None => line.not_understood(),
                }
            }
        }
    }

    fn output(&mut self, payload: Payload, ended: Timestamp) -> Option<()> {
        let call = payload.call_id?;
        let (request, began) =
            self.requests.remove(&call).filter(|_| !self.reported.contains(&call))?;
        // Most outputs are strings. Any other is only searched for the signs of success.
        let raw = payload.output?.get();
        let output =
            serde_json::from_str::<Text>(raw).ok().and_then(Text::get).unwrap_or(raw.into());
        let span = Span::new(began, ended);
        match request {
            Request::Command(shell) if COMMAND_RAN.iter().any(|sign| output.contains(sign)) => {
                let printed = printed_on_success(&output);
                self.ran(&shell.command, shell.workdir.as_deref(), printed.as_deref(), span);
            }
            Request::Patch(patch) if output.contains(PATCH_APPLIED) => {
                for change in apply_patch::changes(&patch) {
                    self.session.changed(change, span);
                }
            }
            _ => return None,
        }
        self.reported.insert(call);
        Some(())
    }

    /// `printed` is the output of a command that succeeded.
    fn ran(&mut self, line: &CommandLine, folder: Option<&str>, printed: Option<&str>, span: Span) {
        let ending = match printed {
            Some(text) if is_cut(text) => Ending::Succeeded(Output::Altered(text)),
            Some(text) => Ending::Succeeded(Output::Verbatim(text)),
            None => Ending::Otherwise,
        };
        self.session.ran(&line.script(), folder, ending, span);
    }
}

impl LoggedChange<'_> {
    fn change(&self) -> Option<Change> {
        let content = self.content.get()?;
        match self.kind {
            "add" => Some(Change::Wrote(Before::Unknown, content.into())),
            "delete" => Some(Change::Deleted(Some(content.into()))),
            "update" => {
                let diff =
                    content.rsplit_once("\n\nMoved to: ").map_or(&*content, |(diff, _)| diff);
                Patch::from_unified(diff).map(|patch| Change::Edited(Edit::Patch(patch)))
            }
            _ => None,
        }
    }
}

impl Request {
    fn of(call: &Payload) -> Option<Self> {
        let arguments = call.arguments?.get()?;
        match call.name.as_deref()? {
            "apply_patch" => Some(Self::Patch(arguments.into())),
            "shell" | "shell_command" | "exec_command" => {
                let shell: ShellArguments = serde_json::from_str(&arguments).ok()?;
                Some(match &shell.command {
                    CommandLine::Words(words)
                        if words.len() == 2
                            && words[0] == "apply_patch"
                            && shell.workdir.is_none() =>
                    {
                        Self::Patch(words[1].clone())
                    }
                    _ => Self::Command(shell),
                })
            }
            _ => None,
        }
    }
}

impl CommandLine {
    /// The command as the user would have typed it.
    fn script(&self) -> Cow<'_, str> {
        let words = match self {
            Self::Script(script) => return script.into(),
            Self::Words(words) => words,
        };
        match &words[..] {
            [shell, option, script]
                if shell.ends_with("sh") && ["-c", "-lc"].contains(&&**option) =>
            {
                script.into()
            }
            [shell, .., option, script] if option == "-Command" && is_powershell(shell) => {
                script.into()
            }
            _ => words.iter().map(|word| shell::quoted(word)).collect::<Vec<_>>().join(" ").into(),
        }
    }
}

/// What a command printed, from the output that its call gave the model.
fn printed_on_success(output: &str) -> Option<Cow<'_, str>> {
    match serde_json::from_str::<ShellResult>(output) {
        Ok(result) => (result.metadata.exit_code == 0).then(|| result.output.into()),
        Err(_) => Some(output[SUCCEEDED.find(output)?.end()..].into()),
    }
}

fn is_powershell(program: &str) -> bool {
    ["powershell", "pwsh"].iter().any(|name| program.trim_end_matches(".exe").ends_with(name))
}

fn is_cut(output: &str) -> bool {
    CUT_MARKS.iter().any(|mark| output.contains(mark))
}

/// A folder that may be written as a `file://` address.
fn plain_path(folder: &str) -> String {
    Uri::parse(folder).and_then(|uri| uri.to_path()).unwrap_or_else(|| folder.to_owned())
}
