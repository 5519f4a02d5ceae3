//! Reading a script in its own shell's language, and the scripts that it hands to other shells.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::command::{Command, Dialect, Script, Surroundings};
use super::word::Word;
use super::{bash, cmd, powershell, quick};

/// How many shells deep a command is followed.
const MAX_NESTING: usize = 3;

pub fn read(text: &str, surroundings: Surroundings) -> Script {
    read_nested(text, surroundings, MAX_NESTING)
}

impl Script {
    /// A process that is running. PowerShell and `cmd` delete and move files themselves, so their
    /// command lines are read. What bash starts is a process of its own.
    pub fn of_process(
        argv: impl IntoIterator<Item = impl Into<String>>,
        cwd: Option<&Path>,
    ) -> Self {
        let (command, surroundings) =
            (Command::from_argv(argv, cwd), Surroundings { cwd, ..Surroundings::default() });
        match handed_on(&command).filter(|(dialect, _)| *dialect != Dialect::Bash) {
            Some((dialect, text)) => read(&text, Surroundings { dialect, ..surroundings }),
            None => Self { commands: vec![command], ..Self::starting_in(surroundings) },
        }
    }
}

fn read_nested(text: &str, surroundings: Surroundings, nesting: usize) -> Script {
    let mut script = match surroundings.dialect {
        Dialect::Bash => bash::read(text, surroundings),
        Dialect::PowerShell => powershell::read(text, surroundings),
        Dialect::Cmd => cmd::read(text, surroundings),
    };
    // The body of a here-document often upsets the grammar, and as often only speaks of `rm`.
    let may_have_missed = script.is_cut_short || (script.has_gaps && !text.contains("<<"));
    script.may_hide_removal = may_have_missed && quick::may_remove(text, surroundings.dialect);

    for command in std::mem::take(&mut script.commands) {
        let Some((dialect, text)) = handed_on(&command).filter(|_| nesting > 0) else {
            script.commands.push(command);
            continue;
        };
        let cwd = command.cwd.path();
        let inner = read_nested(&text, Surroundings { dialect, cwd, ..surroundings }, nesting - 1);
        script.has_gaps |= inner.has_gaps;
        script.is_cut_short |= inner.is_cut_short;
        script.may_hide_removal |= inner.may_hide_removal;
        let within = |it: Command| Command { runs: it.runs.max(command.runs), piped: true, ..it };
        script.commands.extend(inner.commands.into_iter().map(within));
        if !command.redirects.is_empty() {
            let words = vec![Word::Literal("Write-Output".into())];
            script.commands.push(Command { words, heredoc: None, ..command });
        }
    }
    script
}

/// The text that this command has another shell run.
fn handed_on(command: &Command) -> Option<(Dialect, String)> {
    let after = |is_switch: &dyn Fn(&str) -> bool| {
        let mut words = command.arguments().iter();
        words.find(|word| is_switch(&word.spelling().to_lowercase()))?;
        Some(words.as_slice())
    };
    let is_short_for = |full: &str, word: &str| word.len() > 1 && full.starts_with(word);
    match &*command.program()?.to_lowercase() {
        "cmd" => {
            let words = after(&|word| matches!(word, "/c" | "//c"))?;
            let quoted = |word: &Word| match word.spelling() {
                text if words.len() > 1 && text.contains(' ') => format!("\"{text}\""),
                // Git Bash takes a single slash for the start of a path.
                text if text.starts_with("//") && text.len() == 3 => text[1..].into(),
                text if word.literal().is_none() && text.contains('$') => format!("%{text}%"),
                text => text.into(),
            };
            Some((Dialect::Cmd, words.iter().map(quoted).collect::<Vec<_>>().join(" ")))
        }
        "powershell" | "pwsh" => {
            let text = match after(&|word| is_short_for("-command", word)) {
                Some(words) => words.iter().map(as_written).collect::<Vec<_>>().join(" "),
                None => decode(after(&|word| is_short_for("-encodedcommand", word))?.first()?)?,
            };
            Some((Dialect::PowerShell, text))
        }
        "bash" | "sh" => {
            let words = after(&|word| matches!(word, "-c" | "-lc"))?;
            Some((Dialect::Bash, as_written(words.first()?).into()))
        }
        _ => None,
    }
}

fn as_written(word: &Word) -> &str {
    if word.literal().is_some() { word.spelling() } else { word.spelling().trim_matches('"') }
}

fn decode(encoded: &Word) -> Option<String> {
    let bytes = BASE64_STANDARD.decode(encoded.literal()?).ok()?;
    Some(encoding_rs::UTF_16LE.decode(&bytes).0.into_owned())
}
