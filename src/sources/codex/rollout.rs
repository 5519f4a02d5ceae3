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

use super::edit::{self, Change, Edit, FileChange};
use super::ledger::{Ledger, Span};
use crate::host::Uri;
use crate::shell;
use crate::sources::agent::Session;
use crate::sources::json_lines::{Line, Text};
use crate::sources::patch::Patch;

/// A line without one of these is not parsed.
static WANTED: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = concat!(
        r#""(session_meta|turn_context|FileChange|CommandExecution|patch_apply_end|"#,
        r#"exec_command_end|(function|custom_tool)_call(_output)?)""#,
    );
    Regex::new(kinds).expect("a valid pattern")
});
/// What the output of a call holds if the call was carried out.
const COMMAND_RAN: [&str; 4] = ["exit_code", "Exit code:", "Process exited", "Process running"];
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
    command: Option<CommandLine>,
    #[serde(borrow)]
    item: Option<Box<Payload<'a>>>,
    #[serde(borrow)]
    changes: BTreeMap<String, LoggedChange<'a>>,
    #[serde(borrow, alias = "input")]
    arguments: Option<Text<'a>>,
    #[serde(borrow)]
    output: Option<&'a RawValue>,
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
    ledger: Ledger,
    /// By call id, with when each was made.
    requests: HashMap<String, (Request, Timestamp)>,
    reported: HashSet<String>,
}

impl<'a> Rollout<'a> {
    pub fn new(session: Session<'a>) -> Self {
        let (ledger, requests, reported) = Default::default();
        Self { session, ledger, requests, reported }
    }

    pub fn read(&mut self, line: &Line) {
        let record = WANTED.is_match(line.bytes).then(|| line.parse()).flatten();
        let Some(Record { timestamp, kind, payload }) = record else { return };
        let began = payload.started_at_ms.and_then(|it| Timestamp::from_millisecond(it).ok());
        let span = Span { began: began.unwrap_or(timestamp).min(timestamp), ended: timestamp };
        match (kind, payload.kind) {
            ("session_meta" | "turn_context", _) => {
                self.session.id = self.session.id.take().or(payload.id);
                self.session.cwd = payload.cwd.map(Into::into).or(self.session.cwd.take());
            }
            (_, "item_completed") => {
                payload.item.into_iter().for_each(|it| self.outcome(line, *it, span));
            }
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
        self.ledger.report(&self.session);
    }

    fn outcome(&mut self, line: &Line, outcome: Payload, span: Span) {
        if outcome.call_id.or(outcome.id).is_some_and(|call| !self.reported.insert(call)) {
            return;
        }
        let status = outcome.status.as_deref();
        // A command that failed may still have done part of its work.
        if let Some(command) = outcome.command.filter(|_| status != Some("declined")) {
            self.ran(&command, outcome.cwd.as_deref().map(plain_path).as_deref(), span.began);
        }
        if outcome.success.unwrap_or(status == Some("completed")) {
            for (path, logged) in outcome.changes {
                match logged.change() {
                    Some(change) => {
                        self.changed(FileChange { path, change, moved_to: logged.move_path }, span);
                    }
                    None => line.not_understood(),
                }
            }
        }
    }

    fn output(&mut self, payload: Payload, ended: Timestamp) -> Option<()> {
        let (call, output) = (payload.call_id?, payload.output?.get());
        let (request, began) =
            self.requests.remove(&call).filter(|_| !self.reported.contains(&call))?;
        match request {
            Request::Command(shell) if COMMAND_RAN.iter().any(|sign| output.contains(sign)) => {
                self.ran(&shell.command, shell.workdir.as_deref(), began);
            }
            Request::Patch(patch) if output.contains(PATCH_APPLIED) => {
                let span = Span { began: began.min(ended), ended };
                edit::requested(&patch).into_iter().for_each(|change| self.changed(change, span));
            }
            _ => return None,
        }
        self.reported.insert(call);
        Some(())
    }

    fn ran(&mut self, command: &CommandLine, folder: Option<&str>, began: Timestamp) {
        let script = command.script();
        self.session.ran(&script, folder, began);
        self.ledger.ran(&script);
    }

    fn changed(&mut self, FileChange { path, change, moved_to }: FileChange, span: Span) {
        if let Some(path) = self.session.local(&path) {
            self.ledger.changed(
                path,
                change,
                moved_to.and_then(|to| self.session.local(&to)),
                span,
            );
        }
    }
}

impl LoggedChange<'_> {
    fn change(&self) -> Option<Change> {
        let content = self.content.get()?;
        match self.kind {
            "add" => Some(Change::Wrote(content.into())),
            "delete" => Some(Change::Deleted(Some(content.into()))),
            "update" => {
                let diff =
                    content.rsplit_once("\n\nMoved to: ").map_or(&*content, |(diff, _)| diff);
                Patch::from_unified(diff).map(|patch| Change::Edited(Edit::Numbered(patch)))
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
            _ => words.iter().map(|word| shell::quoted(word)).collect::<Vec<_>>().join(" ").into(),
        }
    }
}

/// A folder that may be written as a `file://` address.
fn plain_path(folder: &str) -> String {
    Uri::parse(folder).and_then(|uri| uri.to_path()).unwrap_or_else(|| folder.to_owned())
}
