//! `unlose guard`: setting the hooks up, and seeing how they do.

mod status;

use std::io::Write;
use std::path::Path;

use super::context::print_json;
use super::listing::stdout;
use super::{Context, Exit, Failure};
use crate::guard::setup::{self, Change, Settings, SettingsError};
use crate::text;
use crate::words::{Words, say};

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
    let Context { host, words, .. } = context;
    let (Scope { project }, installs) = match args.action {
        Some(Action::Install(scope)) => (scope, true),
        Some(Action::Uninstall(scope)) => (scope, false),
        Some(Action::Status) | None => return status::run(context),
    };
    let settings = if project { Settings::of_project(&host.cwd) } else { Settings::of_user(host) };
    let change = if installs {
        let program = std::env::current_exe().map_err(SettingsError::Io);
        program.and_then(|program| settings.install(&setup::hook_command(&program, host, project)))
    } else {
        settings.uninstall()
    };
    let change = change.map_err(|error| {
        Failure::error(format!(
            "{} {}",
            trouble(&settings.0, &error, words),
            say!(words, "guard-left-alone")
        ))
    })?;

    let mut out = stdout();
    let is_changed = change.before != change.after;
    if context.json {
        print_json(
            &mut out,
            &serde_json::json!({ "path": settings.0.to_string_lossy(), "changed": is_changed }),
        )?;
    } else {
        let file = words.path(&settings.0);
        let outcome = match (installs, is_changed) {
            (true, true) => say!(words, "guard-installed", file = file),
            (true, false) => say!(words, "guard-already-installed", file = file),
            (false, true) => say!(words, "guard-uninstalled", file = file),
            (false, false) => say!(words, "guard-was-not-installed", file = file),
        };
        writeln!(out, "{}{outcome}", text::printable_lines(&changed_lines(&change)))?;
    }
    out.flush()?;
    Ok(Exit::Done)
}

/// Without the lines around them, as settings may hold keys.
fn changed_lines(Change { before, after }: &Change) -> String {
    let diff = similar::TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(before, after);
    let changes =
        diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
    changes.map(|change| format!("{} {}\n", change.tag(), change.value().trim_end())).collect()
}

fn trouble(file: &Path, error: &SettingsError, words: &Words) -> String {
    let file = words.path(file);
    match error {
        SettingsError::NotJson { line, column, reason } => {
            say!(
                words,
                "guard-settings-not-json",
                file = file,
                line = *line,
                column = *column,
                reason = reason
            )
        }
        SettingsError::WrongShape(name) => {
            say!(words, "guard-settings-shape", file = file, name = name)
        }
        SettingsError::WrongEncoding => say!(words, "guard-settings-encoding", file = file),
        SettingsError::Io(error) => {
            say!(words, "guard-settings-io", file = file, reason = error.to_string())
        }
    }
}
