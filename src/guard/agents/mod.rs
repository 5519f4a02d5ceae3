//! The coding agents that can be guarded, each described in a file of its own.

mod agent;
mod claude;
mod codex;
mod copilot;
mod gemini;

pub use agent::{Agent, Format, Nesting, Position, TIMEOUT_SECONDS, WindowsShell};
pub use claude::{CLAUDE, Outcome};
pub use copilot::{COPILOT, is_from_copilot};

pub static AGENTS: [&Agent; 4] = [&CLAUDE, &COPILOT, &gemini::GEMINI, &codex::CODEX];

/// The agent that `--agent` names.
pub fn agent_named(id: &str) -> Option<&'static Agent> {
    AGENTS.into_iter().find(|agent| agent.id == id)
}
