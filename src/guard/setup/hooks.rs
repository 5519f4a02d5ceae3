//! Hooks as the settings name them, and the ones that we need.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::program::{self, Launch};
use crate::host::Host;
use crate::shell::{self, Surroundings};

pub const TIMEOUT_SECONDS: u64 = 60;

/// Each event that we hook, with its tools. The plugin's `hooks.json` says the same.
pub(super) const EVENTS: [(&str, &str); 3] = [
    ("PreToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|ExitWorktree"),
    ("PostToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Monitor|Read"),
    ("PostToolUseFailure", "Bash|PowerShell"),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Hook {
    pub event: String,
    pub matcher: Option<String>,
    /// As a shell would take it. Or the prompt or address, for the kinds that have no command.
    pub command: String,
    #[serde(rename = "ours")]
    pub is_ours: bool,
}

impl Hook {
    pub(super) fn all_in(settings: &Value) -> Vec<Self> {
        let mut hooks = Vec::new();
        for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
            for group in groups.as_array().into_iter().flatten() {
                let matcher = group["matcher"].as_str().filter(|it| !it.is_empty());
                hooks.extend(group["hooks"].as_array().into_iter().flatten().map(|hook| Self {
                    event: event.clone(),
                    matcher: matcher.map(Into::into),
                    command: command_of(hook),
                    is_ours: is_ours(hook),
                }));
            }
        }
        hooks
    }

    pub fn follows_edits(&self) -> bool {
        self.matcher
            .as_deref()
            .is_none_or(|tools| ["Edit", "Write", "*"].iter().any(|it| tools.contains(it)))
    }

    /// The file that the command runs, if there is one.
    pub fn program(&self, host: &Host) -> Option<PathBuf> {
        let surroundings = Surroundings { home: Some(&host.home), ..Surroundings::default() };
        let script = shell::read(&self.command, surroundings);
        let program = Path::new(script.commands.first()?.words.first()?.literal()?);
        if program.has_root() {
            Some(program.to_owned()).filter(|it| it.is_file())
        } else {
            program::on_path(host).next()
        }
    }

    fn runs_for(&self, event: &str, tool: &str) -> bool {
        let names = |tools: &str| tools.split('|').any(|it| [tool, "*", ".*"].contains(&it));
        self.event == event && self.matcher.as_deref().is_none_or(names)
    }
}

pub fn hooks_tool(tool: &str) -> bool {
    EVENTS.iter().flat_map(|(_, tools)| tools.split('|')).any(|hooked| hooked == tool)
}

/// The tools for which some hook of ours is missing, as when an earlier release installed them.
pub fn unguarded_tools(ours: &[&Hook]) -> Vec<&'static str> {
    let needed =
        EVENTS.iter().flat_map(|(event, tools)| tools.split('|').map(move |it| (event, it)));
    let missing = needed.filter(|(event, tool)| !ours.iter().any(|it| it.runs_for(event, tool)));
    let mut tools: Vec<_> = missing.map(|(_, tool)| tool).collect();
    tools.sort_unstable();
    tools.dedup();
    tools
}

pub(super) fn is_ours(hook: &Value) -> bool {
    let surroundings = Surroundings { home: Some(Path::new("/")), ..Surroundings::default() };
    let runs_hook = |command: &shell::Command| {
        command.program().is_some_and(|name| name.starts_with("unlose"))
            && command.arguments().first().is_some_and(|word| word.spelling() == "hook")
    };
    let command = command_of(hook);
    command.contains("unlose")
        && matches!(&shell::read(&command, surroundings).commands[..], [only] if runs_hook(only))
}

/// With `args`, `command` is a program that is run without a shell.
fn command_of(hook: &Value) -> String {
    let command = ["command", "url", "prompt"].iter().find_map(|key| hook[key].as_str());
    let command = command.unwrap_or_default();
    match hook["args"].as_array() {
        Some(arguments) => Launch::line(command, arguments.iter().filter_map(Value::as_str)),
        None => command.to_owned(),
    }
}
