//! Gemini CLI.
//!
//! Seen against 0.72.0; its requests are in `testdata/hook-requests`.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::agent::{Agent, Format, TIMEOUT_SECONDS, WindowsShell};
use crate::guard::request::{Call, EditKind, Request, Sent, ToolUse, parse, required};
use crate::host::Host;

const TOOLS: &str = "write_file|replace|run_shell_command";

pub static GEMINI: Agent = Agent {
    id: "gemini",
    program: "Gemini CLI",
    actor: "Gemini",
    folder: |host| {
        host.folder_var("GEMINI_CLI_HOME").unwrap_or_else(|| host.home.clone()).join(".gemini")
    },
    sessions: "tmp",
    user_file: "settings.json",
    project_file: ".gemini/settings.json",
    more_files: |_, _| Vec::new(),
    format: Format {
        allows_comments: true,
        timeout: ("timeout", TIMEOUT_SECONDS * 1000),
        off_switch: Some(("/hooksConfig/enabled", false)),
        ..Format::USUAL
    },
    has_skill: false,
    is_approved: None,
    events: &[("BeforeTool", TOOLS), ("AfterTool", TOOLS)],
    arguments: &["hook", "--agent", "gemini"],
    windows_shell: WindowsShell::PowerShell,
    blocks_on_failure: true,
    read,
    // It has an undocumented "ask", but under `gemini -p` that waits for an answer for ever, and a
    // request does not say whether anyone is there.
    ask: None,
};

#[derive(Default, Deserialize)]
struct Input {
    file_path: Option<String>,
    content: Option<String>,
    command: Option<String>,
    dir_path: Option<String>,
}

#[derive(Deserialize)]
struct Outcome {
    error: Option<IgnoredAny>,
}

fn read(text: &str, host: &Host) -> serde_json::Result<Option<Request>> {
    let mut sent: Sent = serde_json::from_str(text)?;
    let outcome = sent.tool_response.and_then(|it| parse(it.get()).ok());
    sent.error = outcome.and_then(|Outcome { error }| error);
    let input = sent.tool_input.and_then(|it| parse(it.get()).ok());
    let Input { file_path, content, command, dir_path } = input.unwrap_or_default();
    if let Some(folder) = dir_path {
        sent.cwd = Some(sent.cwd.unwrap_or_default().join(folder));
    }
    sent.request(host, |tool: &ToolUse| {
        let kind = match tool.name {
            "run_shell_command" => return Ok(Some(tool.command(required(command, "command")?))),
            "write_file" => EditKind::Whole(content),
            "replace" => EditKind::Part,
            _ => return Ok(None),
        };
        Ok(Some(Call::Edits(vec![tool.edit(required(file_path, "file_path")?, kind)])))
    })
}
