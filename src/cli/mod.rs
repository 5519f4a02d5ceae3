//! The command line: one file a command.

mod context;
mod failure;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use context::{Context, Options};
use failure::{Exit, Failure};

use crate::host::Host;

/// Find and restore files that were just deleted or overwritten
#[derive(Parser)]
#[command(name = "unlose", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {}

/// Runs the command that `args` spell, the program's own name first.
pub fn run(args: impl IntoIterator<Item = OsString>, host: Host) -> ExitCode {
    let cli = Cli::parse_from(args);
    let context = Context::new(cli.options, host);
    let outcome: Result<Exit, Failure> = match cli.command {
        Some(command) => match command {},
        None => Ok(Exit::Done),
    };
    outcome.unwrap_or_else(|failure| failure.report(&context.words)).into()
}
