//! What users and programs know Claude Code and its stores by.

pub const PROGRAM: &str = "Claude Code";
/// What events call the agent.
pub const ACTOR: &str = "Claude";

pub const SNAPSHOTS: &str = "claude-file-history";
pub const TRANSCRIPTS: &str = "claude-transcript";
pub const PASTES: &str = "claude-paste";
