//! Our hooks and our skill in Claude Code's settings.

mod hooks;
mod json;
mod program;
mod settings;
mod skill;
#[cfg(test)]
mod tests;

pub use hooks::{Hook, unguarded_tools};
pub(super) use hooks::{TIMEOUT_SECONDS, hooks_tool};
pub use json::SettingsError;
#[cfg(any(test, fuzzing))]
pub(super) use json::with_hooks;
pub use program::{Launch, lasting_copy};
pub(super) use settings::claude_folder;
pub use settings::{Change, Settings};
pub use skill::Skill;
