//! Claude Code.
//!
//! Seen against 2.1.20 and 2.1.358; the requests are in `tests`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::agent::{Agent, Format, WindowsShell};
use crate::guard::request::{Call, Edit, EditKind, Lines, Request, Sent, ToolUse, required};
use crate::shell::Dialect;
use crate::sources::json_lines::Text;

/// How many lines Read gives when it is not told.
const READ_LENGTH: usize = 2_000;
/// Folders that Claude Code itself treats as sensitive.
const SENSITIVE: [&str; 3] = [".git", ".claude", ".vscode"];

pub static CLAUDE: Agent = Agent {
    id: "claude",
    program: "Claude Code",
    actor: "Claude",
    folder: |host| {
        host.folder_var("CLAUDE_CONFIG_DIR").unwrap_or_else(|| host.home.join(".claude"))
    },
    sessions: "projects",
    user_file: "settings.json",
    project_file: ".claude/settings.json",
    more_files: |_, project| vec![project.join(".claude").join("settings.local.json")],
    format: Format { off_switch: Some(("/disableAllHooks", true)), ..Format::USUAL },
    has_skill: true,
    is_approved: None,
    // The plugin's `hooks.json` says the same.
    events: &[
        ("PreToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|ExitWorktree"),
        ("PostToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|Read"),
        ("PostToolUseFailure", "Bash|PowerShell"),
    ],
    arguments: &["hook"],
    windows_shell: WindowsShell::BashOrPowerShell,
    blocks_on_failure: false,
    read: |text, host| serde_json::from_str::<Sent>(text)?.request(host, call),
    ask: Some(ask),
};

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

fn call(tool: &ToolUse) -> serde_json::Result<Option<Call>> {
    let input = || serde_json::from_str::<Input>(tool.input()?);
    let command =
        |dialect| Ok(Call::Command(required(string(input()?.command), "command")?, dialect));
    match tool.name {
        "Bash" => command(Dialect::Bash).map(Some),
        "PowerShell" => command(Dialect::PowerShell).map(Some),
        // It may watch a socket instead.
        "Monitor" => Ok(string(input()?.command).map(|text| Call::Command(text, Dialect::Bash))),
        // Unless it is told to discard them, it refuses to remove changes.
        "ExitWorktree" => {
            let Input { action, discard_changes, .. } = input()?;
            let removes = string(action).is_some_and(|action| action == "remove");
            Ok((removes && discard_changes == Some(true)).then_some(Call::RemoveWorkTree))
        }
        "Read" | "Write" | "Edit" | "MultiEdit" | "NotebookEdit" => {
            call_on_file(tool, &input()?).map(Some)
        }
        _ => Ok(None),
    }
}

fn call_on_file(tool: &ToolUse, input: &Input) -> serde_json::Result<Call> {
    let spelling = required(string(input.file_path.or(input.notebook_path)), "file_path")?;
    let Outcome { kind, file } = tool.response().unwrap_or_default();
    let edit = match tool.name {
        "Read" => {
            let (first, count) = (input.offset.unwrap_or(1), input.limit.unwrap_or(READ_LENGTH));
            let lines = file.and_then(|file| file.lines()).unwrap_or(Lines { first, count });
            return Ok(Call::Read(tool.file(&spelling), lines));
        }
        "Write" => tool.edit(spelling, EditKind::Whole(string(input.content))),
        _ => tool.edit(spelling, EditKind::Part),
    };
    Ok(Call::Edits(vec![Edit { has_created: kind.as_deref() == Some("create"), ..edit }]))
}

fn string(text: Option<Text>) -> Option<String> {
    Some(text?.get()?.into_owned())
}

fn ask(question: &str, request: &Request) -> Value {
    let mut answer = json!({ "hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "ask",
        "permissionDecisionReason": question,
    }});
    if may_go_unasked(request) {
        answer["systemMessage"] = question.into();
    }
    answer
}

/// In bypass mode, 2.1.358 runs a command that names a sensitive folder whatever we ask.
fn may_go_unasked(request: &Request) -> bool {
    let Call::Command(text, _) = &request.call else { return false };
    let mut names = text.split(|c: char| !c.is_alphanumeric() && c != '.');
    request.is_bypassing && names.any(|name| SENSITIVE.contains(&name))
}
