//! Finds and restores files that were just deleted or overwritten.
//!
//! The library exists for the `unlose` binary. Programs should use its commands and their
//! `--json` output, which are stable; `docs/architecture.md` is the map of what is inside.

mod cli;
mod config;
mod content;
mod demo;
mod diff;
mod disk;
mod guard;
mod host;
mod restore;
mod search;
mod shell;
mod sources;
mod text;
mod timeline;
mod tui;
mod vault;
mod words;
mod writers;

#[cfg(test)]
mod testing;

pub use cli::run;
pub use host::Host;
