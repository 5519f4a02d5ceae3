//! One session's log, in which each tool call has a record for its start and one for its end.

use std::collections::HashMap;
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::bytes::Regex;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::backups::Backups;
use crate::sources::agent::{Before, Change, Edit, Ending, Output, Session, Span, apply_patch};
use crate::sources::json_lines::{self, Line, Text};

/// A line without one of these is not parsed.
static WANTED: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = r#""(session\.(start|resume|context_changed)|user\.message|tool\.execution_(start|complete))""#;
    Regex::new(kinds).expect("a valid pattern")
});
/// Starts the last line of what a command printed, which says how it ended.
const STATUS_LINE: &str = "\n<";
/// Each shows that an output is not all there.
const CUT_MARKS: [&str; 2] = ["Output too large", "<output too long"];

#[derive(Deserialize)]
struct Record<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(default)]
    id: String,
    timestamp: Timestamp,
    /// On a subagent's records.
    #[serde(rename = "agentId")]
    subagent: Option<&'a str>,
    #[serde(borrow)]
    data: Data<'a>,
}

/// The fields of every kind of record that is read.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Data<'a> {
    session_id: Option<String>,
    context: Option<Context>,
    cwd: Option<String>,
    #[serde(borrow)]
    content: Option<Text<'a>>,
    tool_call_id: String,
    tool_name: String,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
    shell_tool_info: Option<ShellInfo>,
    success: bool,
    #[serde(borrow)]
    result: Option<Outcome<'a>>,
    shell_execution: Option<ShellEnd>,
}

#[derive(Deserialize)]
struct Context {
    cwd: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ShellInfo {
    #[serde(default)]
    possible_paths: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ShellEnd {
    exit_code: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome<'a> {
    /// What the model was told.
    #[serde(borrow)]
    content: Option<Text<'a>>,
    /// What the user was shown.
    #[serde(borrow)]
    detailed_content: Option<Text<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    path: String,
    command: String,
    file_text: String,
    old_str: String,
    new_str: String,
    view_range: Option<Vec<i64>>,
    #[serde(alias = "patch")]
    input: String,
}

/// A call that has started.
struct Call {
    tool: Tool,
    arguments: Arguments,
    /// The words of a command that may be files.
    possible_paths: Vec<String>,
    began: Timestamp,
}

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    View,
    Create,
    Edit,
    ApplyPatch,
    Shell,
}

pub struct Events<'a> {
    session: Session<'a>,
    backups: Backups,
    /// By call id.
    started: HashMap<String, Call>,
}

impl<'a> Events<'a> {
    pub fn new(session: Session<'a>, backups: Backups) -> Self {
        Self { session, backups, started: HashMap::new() }
    }

    pub fn read(&mut self, line: &Line) {
        let record = WANTED.is_match(line.bytes).then(|| line.parse()).flatten();
        let Some(Record { kind, id, timestamp, subagent, data }) = record else { return };
        let session = &mut self.session;
        match kind {
            "session.start" | "session.resume" | "session.context_changed" => {
                session.id = session.id.take().or(data.session_id);
                let cwd = data.cwd.or(data.context.and_then(|context| context.cwd));
                session.cwd = cwd.map(Into::into).or(session.cwd.take());
            }
            "user.message" if subagent.is_none() => {
                session.prompted(&data.content.and_then(Text::get).unwrap_or_default(), timestamp);
                self.backups.begin_prompt(session, &id, timestamp);
            }
            "tool.execution_start" => {
                let Some(tool) = Tool::named(&data.tool_name) else { return };
                let Some(arguments) = data.arguments.and_then(Arguments::parse) else {
                    return line.not_understood();
                };
                let possible_paths =
                    data.shell_tool_info.map(|it| it.possible_paths).unwrap_or_default();
                self.started.insert(
                    data.tool_call_id,
                    Call { tool, arguments, possible_paths, began: timestamp },
                );
            }
            "tool.execution_complete" => {
                if let Some(call) = self.started.remove(&data.tool_call_id).filter(|_| data.success)
                {
                    self.completed(call, &data, timestamp);
                }
            }
            _ => {}
        }
    }

    pub fn finish(self) {
        self.backups.finish(&self.session);
        self.session.finish();
    }

    fn completed(&mut self, call: Call, end: &Data, ended: Timestamp) {
        let Call { tool, arguments, possible_paths, began } = call;
        let span = Span::new(began, ended);
        let told = end.result.as_ref().and_then(|it| it.content?.get()).unwrap_or_default();
        let changes = match tool {
            Tool::View => {
                let shown = end.result.as_ref().and_then(|it| it.detailed_content?.get());
                return self.viewed(&arguments, &told, &shown.unwrap_or_default(), ended);
            }
            Tool::Shell => {
                self.about_to_change(&possible_paths, span);
                let exit_code = end.shell_execution.as_ref().and_then(|it| it.exit_code);
                return self.session.ran(&arguments.command, None, ending(exit_code, &told), span);
            }
            Tool::Create => {
                vec![Change::Wrote(Before::Nothing, arguments.file_text).to(arguments.path)]
            }
            Tool::Edit => {
                let edit = Edit::passage(arguments.old_str, arguments.new_str);
                vec![Change::Edited(edit).to(arguments.path)]
            }
            Tool::ApplyPatch => apply_patch::changes(&arguments.input),
        };
        for change in changes {
            if let Some(path) = change.moved_to.as_ref().and_then(|to| self.session.local(to)) {
                self.backups.about_to_move_to(&path);
            }
            self.about_to_change(change.moved_to.iter().chain([&change.path]), span);
            self.session.changed(change, span);
        }
    }

    fn about_to_change<'p>(&mut self, paths: impl IntoIterator<Item = &'p String>, span: Span) {
        for path in paths {
            if let Some(path) = self.session.local(path) {
                self.backups.about_to_change(&mut self.session, &path, span.began);
            }
        }
    }

    /// The user is shown a file as a diff with no changes, and a folder or a picture in other ways.
    fn viewed(&mut self, arguments: &Arguments, told: &str, shown: &str, time: Timestamp) {
        let Some(path) = self.session.local(&arguments.path) else { return };
        let Some((_, hunk)) = shown.split_once("\n@@ -") else { return };
        let Some((header, lines)) = hunk.split_once('\n') else { return };
        let lines = lines.split_terminator('\n').map(|line| line.strip_prefix(' '));
        let Some(lines) = lines.collect::<Option<Vec<_>>>() else { return };
        let (text, first) =
            (lines.join("\n"), header.split(',').next().and_then(|it| it.parse().ok()));
        if arguments.view_range.is_none() && first == Some(1) && text == told && !is_cut(told) {
            self.session.read(&path, &text, time);
        } else {
            self.session.read_part(&path, &text, first, time);
        }
    }
}

impl Tool {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "view" => Self::View,
            "create" => Self::Create,
            "edit" | "str_replace" => Self::Edit,
            "apply_patch" => Self::ApplyPatch,
            "bash" | "powershell" => Self::Shell,
            _ => return None,
        })
    }
}

impl Arguments {
    /// A patch comes as a bare string.
    fn parse(json: &RawValue) -> Option<Self> {
        let json = json.get().as_bytes();
        let patch = |input| Self { input, ..Self::default() };
        json_lines::parse(json).map(patch).or_else(|_| json_lines::parse(json)).ok()
    }
}

fn ending(exit_code: Option<i64>, told: &str) -> Ending<'_> {
    match told.rsplit_once(STATUS_LINE).filter(|_| exit_code == Some(0)) {
        Some((printed, _)) if is_cut(printed) => Ending::Succeeded(Output::Altered(printed)),
        Some((printed, _)) => Ending::Succeeded(Output::Trimmed(printed)),
        None => Ending::Otherwise,
    }
}

fn is_cut(output: &str) -> bool {
    CUT_MARKS.iter().any(|mark| output.contains(mark))
}
