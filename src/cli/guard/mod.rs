//! `unlose guard`: setting the hooks up, and seeing how they do.

mod install;
mod status;

use super::{Context, Exit, Failure};
use crate::guard::setup::Settings;

/// Have Claude Code keep a copy before it overwrites or deletes, and ask before the dangerous cases
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add our hooks to Claude Code's settings, leaving the rest of the file as it is
    Install(Scope),
    /// Take our hooks out again; the copies stay
    Uninstall(Scope),
    /// Show what the hooks do, what has gone wrong, and what the vault holds
    Status,
}

#[derive(clap::Args)]
struct Scope {
    /// Use this folder's .claude/settings.json instead of your own settings
    #[arg(long)]
    project: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let settings = |Scope { project }: &Scope| match project {
        true => Settings::of_project(&context.host.cwd),
        false => Settings::of_user(&context.host),
    };
    match args.action {
        Some(Action::Install(scope)) => install::install(&settings(&scope), scope.project, context),
        Some(Action::Uninstall(scope)) => install::uninstall(&settings(&scope), context),
        Some(Action::Status) | None => status::run(context),
    }
}
