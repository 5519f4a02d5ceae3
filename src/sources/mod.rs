//! Readers for the places where copies survive. Each knows one kind of store, and none writes.

mod agent;
mod backups;
mod binary;
mod claude;
mod codex;
mod collector;
mod commands;
mod folder;
mod gemini;
mod git;
mod guess;
#[cfg(target_os = "linux")]
mod held_open;
mod home;
mod jetbrains;
pub mod json_lines;
mod leftovers;
mod panics;
mod patch;
mod reporter;
mod shadow_repos;
mod source;
mod trash;
mod vault;
mod vscode;

pub use collector::Collector;
pub use commands::Ran;
pub use folder::Folder;
pub use home::Home;
pub use reporter::{FileCopy, Reporter};
pub use source::Source;

/// Every source, the likeliest to hold a fresh loss first.
pub const SOURCES: &[&dyn Source] = &[
    // Keep one source a line.
    #[cfg(target_os = "linux")]
    &held_open::HeldOpen,
    &claude::Claude,
    &vault::Vaults,
    &backups::HookBackups,
    &vscode::VsCode,
    &git::Git,
    &shadow_repos::ShadowRepos,
    &codex::Codex,
    &gemini::Gemini,
    &jetbrains::JetBrains,
    &trash::Trash,
    &leftovers::Leftovers,
];

#[cfg(any(test, fuzzing))]
pub const PARSERS: [&[crate::Parser]; 2] = [
    git::PARSERS,
    &[
        ("backups", backups::fuzz),
        ("claude", claude::fuzz),
        ("codex", agent::apply_patch::fuzz),
        ("jetbrains", jetbrains::fuzz),
        ("patch", patch::fuzz),
        ("trash", trash::fuzz),
        ("vim", leftovers::fuzz),
        ("vscode", vscode::fuzz),
    ],
];
