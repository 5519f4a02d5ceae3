//! Plain `unlose`: the app on a terminal, and its first screen as text anywhere else.

use std::io::{self, IsTerminal, Write};

use clap::CommandFactory;

use super::context::note;
use super::{Cli, Context, Exit, Failure, lost, search};
use crate::tui;
use crate::words::{Words, say};

pub fn run(text: Vec<String>, context: &Context) -> Result<Exit, Failure> {
    let Context { host, words, filter, .. } = context;
    if let Some(command) = text.first().and_then(|word| command_like(word)) {
        note(&say!(words, "meant-command", text = text.join(" "), command = command));
    }
    let has_screen = io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && host.var("TERM") != Some("dumb".as_ref());
    if context.json || !has_screen {
        return if text.is_empty() {
            lost::run(lost::Args::default(), context)
        } else {
            search::run(search::Args::literal(text), context)
        };
    }
    let record = tui::run(
        host.clone(),
        Words::new(words.language(), host),
        filter.clone(),
        context.deep,
        &text.join(" "),
    )
    .map_err(|error| Failure::error(say!(words, "terminal-failed", reason = error.to_string())))?;
    record.iter().try_for_each(|sentence| writeln!(io::stdout(), "{sentence}"))?;
    Ok(Exit::Done)
}

/// Any word that is no command is a search, so a mistyped command needs pointing out.
fn command_like(word: &str) -> Option<String> {
    let cli = Cli::command();
    let mut commands = cli.get_subcommands().map(clap::Command::get_name);
    let word = word.to_lowercase();
    commands.find(|command| strsim::osa_distance(command, &word) <= 1).map(Into::into)
}
