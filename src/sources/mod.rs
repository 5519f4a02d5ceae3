//! Readers for the places where copies survive. Each knows one kind of store, and none writes.

mod agent;
mod backups;
mod binary;
mod claude;
mod codex;
mod commands;
mod folders;
mod gemini;
mod git;
mod guess;
#[cfg(target_os = "linux")]
mod held_open;
mod home;
mod jetbrains;
pub mod json_lines;
mod leftovers;
mod patch;
mod reporter;
mod scan;
mod shadow_repos;
mod trash;
mod vault;
mod vscode;

pub use commands::Ran;
pub use folders::Folder;
pub use home::Home;
pub use reporter::{FileCopy, Reporter};
pub use scan::Scan;

/// Every source, the likeliest to hold a fresh loss first.
const SOURCES: &[&dyn Source] = &[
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

#[cfg(fuzzing)]
pub const PARSERS: [&[crate::Parser]; 2] = [
    git::PARSERS,
    &[
        ("backups", backups::fuzz),
        ("claude", claude::fuzz),
        ("codex", codex::fuzz),
        ("jetbrains", jetbrains::fuzz),
        ("patch", patch::fuzz),
        ("trash", trash::fuzz),
        ("vim", leftovers::fuzz),
        ("vscode", vscode::fuzz),
    ],
];

pub trait Source: Sync {
    /// Reads the stores that live at known places, most of them below the home.
    /// The home may be from any system, so every system's places are tried.
    fn read_home(&self, _scan: &Scan, _home: &Home) {}

    /// Reads the stores that a folder of the user's holds. This is called once for each of
    /// thousands of folders, so it decides by the names in `folder` and leaves the disk alone.
    fn read_folder(&self, _scan: &Scan, _folder: &Folder) {}
}
