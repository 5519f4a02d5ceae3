//! Telling agents from other processes, and their sessions from their helpers.

use crate::host::processes::{Process, Processes};
use crate::writers::program::Program;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agent {
    Claude,
    Codex,
    Copilot,
    Gemini,
    Opencode,
    Qwen,
    Other(&'static str),
}

/// Each agent with the name of its command, and a part of the path that it is installed under.
const KNOWN: &[(Agent, &str, &str)] = &[
    (Agent::Claude, "claude", "/claude/versions/"),
    (Agent::Claude, "claude", "/@anthropic-ai/claude-code/cli.js"),
    (Agent::Codex, "codex", "/@openai/codex/bin/"),
    (Agent::Gemini, "gemini", "/@google/gemini-cli/"),
    (Agent::Opencode, "opencode", "/opencode-ai/bin/"),
    (Agent::Other("Aider"), "aider", "/aider/__main__.py"),
    (Agent::Other("Cursor Agent"), "cursor-agent", "/cursor-agent/versions/"),
    (Agent::Copilot, "copilot", "/@github/copilot/"),
    (Agent::Qwen, "qwen", "/@qwen-code/qwen-code/"),
    (Agent::Other("Amp"), "amp", "/@sourcegraph/amp/"),
];

/// First arguments that make an agent's executable something other than a session.
const NOT_SESSIONS: &[&str] = &[
    "daemon",
    "--bg-pty-host",
    "--bg-spare",
    "agents",
    "attach",
    "logs",
    "stop",
    "mcp",
    "doctor",
    "update",
    "--ripgrep",
    "--chrome-native-host",
];

const SANDBOXES: &[&str] = &["bwrap", "sandbox-exec", "codex-linux-sandbox"];

impl Agent {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Copilot => "Copilot CLI",
            Self::Opencode => "opencode",
            Self::Qwen => "Qwen Code",
            Self::Other(name) => name,
        }
    }

    pub fn of(program: &Program) -> Option<Self> {
        let path = program.path.to_string_lossy().replace('\\', "/");
        // Claude's chat app has the same name as the agent.
        if path.contains("/Claude.app/") || path.contains("/AnthropicClaude/") {
            return None;
        }
        let known =
            KNOWN.iter().find(|(_, name, place)| program.name == *name || path.contains(place));
        known.map(|&(agent, ..)| agent)
    }

    /// The agent of which this process is a session. Where a launcher starts the real program,
    /// the one that does the work stands for both.
    pub fn of_session(process: &Process, processes: &Processes) -> Option<Self> {
        let agent = Self::of_main_program(process)?;
        let mut children = processes.children(process.pid);
        (!children.any(|child| Self::of_main_program(child) == Some(agent))).then_some(agent)
    }

    fn of_main_program(process: &Process) -> Option<Self> {
        let program = Program::of(process);
        let is_helper =
            program.args.first().is_some_and(|arg| NOT_SESSIONS.iter().any(|word| arg == *word));
        Self::of(&program).filter(|_| !is_helper)
    }
}

pub fn is_sandbox(program: &Program) -> bool {
    SANDBOXES.contains(&program.name.as_str())
}

/// Whether a shell only wraps a server that lives as long as the agent does.
pub fn is_tool_server(shell: &Program) -> bool {
    let line = shell.args.iter().map(|arg| arg.to_string_lossy()).collect::<Vec<_>>().join(" ");
    // Claude Code starts each of the model's commands from a snapshot of the user's shell.
    !line.contains("shell-snapshots")
        && ["mcp", "modelcontextprotocol", "--stdio"].iter().any(|sign| line.contains(sign))
}
