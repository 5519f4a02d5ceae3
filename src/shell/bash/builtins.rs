//! Commands that change the shell itself, or that are more shell.

use super::reader::{Position, Reader, unknown};
use crate::shell::command::Command;
use crate::shell::options::Options;
use crate::shell::word::{Folder, Word};

const SHELLS: &[&str] = &["bash", "sh", "zsh", "dash", "ksh"];

impl Reader<'_> {
    pub(super) fn carry_out(&mut self, command: Command) {
        let Some((text, arguments)) = self.inner_script(&command) else {
            self.change_shell(&command);
            return self.script.commands.push(command);
        };
        let is_process = command.program().is_some_and(|program| SHELLS.contains(&program));
        let piped = command.piped || command.redirects.iter().any(|to| to.descriptor == 1);
        let cwd = command.cwd.clone();
        if !command.redirects.is_empty() {
            self.script.commands.push(Command { words: Vec::new(), heredoc: None, ..command });
        }
        self.within(Position { piped, ..self.position }, |reader| {
            if is_process {
                reader.in_subshell(|reader| {
                    reader.shell.cwd = cwd;
                    reader.call(&text, arguments);
                });
            } else {
                reader.call(&text, arguments);
            }
        });
    }

    /// The text that a function, `eval` or `bash -c` runs, and the arguments from `$1` on.
    fn inner_script(&self, command: &Command) -> Option<(String, Vec<Word>)> {
        let program = command.program()?;
        if let Some(body) = self.shell.functions.get(program) {
            return Some((body.clone(), command.arguments().to_vec()));
        }
        // A word that is unknown here is as unknown when it is read again as it was written.
        let as_written = |word: &Word| match word {
            Word::Unknown(text) => text.trim_matches('"').to_owned(),
            _ => word.spelling().to_owned(),
        };
        if matches!(program, "eval" | "trap") {
            let count = if program == "trap" { 1 } else { usize::MAX };
            let words: Vec<_> = command.arguments().iter().take(count).map(as_written).collect();
            return Some((words.join(" "), self.variable("@").unwrap_or_default()));
        }
        if !SHELLS.contains(&program) {
            return None;
        }
        let options = Options::leading(command.arguments(), "-o -O");
        match (options.operands.split_first(), &command.heredoc) {
            (Some((text, rest)), _) if options.has("-c") => {
                Some((as_written(text), rest.get(1..).unwrap_or_default().to_vec()))
            }
            (None, Some(heredoc)) => Some((heredoc.body.clone(), Vec::new())),
            _ => None,
        }
    }

    fn call(&mut self, text: &str, arguments: Vec<Word>) {
        let outer = self.variable("@");
        self.set_arguments(Some(arguments));
        self.read(text);
        self.set_arguments(outer);
    }

    fn set_arguments(&mut self, arguments: Option<Vec<Word>>) {
        let variables = &mut self.shell.variables;
        variables.retain(|name, _| name != "@" && name.parse::<usize>().is_err());
        let numbered = (1..=9).zip(arguments.iter().flatten());
        variables.extend(numbered.map(|(number, word)| (number.to_string(), vec![word.clone()])));
        variables.extend(arguments.map(|all| ("@".into(), all)));
    }

    fn change_shell(&mut self, command: &Command) {
        let options = Options::parse(command.arguments(), "");
        let names = || options.operands.iter().map(Word::spelling);
        match command.program().unwrap_or_default() {
            "cd" => self.change_folder(options.operands.first()),
            "pushd" => {
                self.shell.pushed.push(self.shell.cwd.clone());
                self.change_folder(options.operands.first());
            }
            "popd" => self.shell.cwd = self.shell.pushed.pop().unwrap_or(Folder::Unknown),
            "mkdir" => self.made.extend(options.operands.iter().filter_map(|to| command.path(to))),
            "read" | "mapfile" | "readarray" | "getopts" => {
                self.shell.variables.extend(names().map(|name| (name.into(), unknown(name))));
            }
            "shift" => self.set_arguments(None),
            "set" => self.shell.stops_on_error |= options.has("-e"),
            "shopt" => self.shell.has_globstar |= names().any(|name| name == "globstar"),
            _ => {}
        }
    }

    fn change_folder(&mut self, to: Option<&Word>) {
        let home = self.variable("HOME").and_then(|mut home| home.pop());
        let next = match to.or(home.as_ref()) {
            Some(word) if word.literal() == Some("-") => self.shell.previous_cwd.clone(),
            Some(word) => self.shell.cwd.enter(word),
            None => Folder::Unknown,
        };
        self.shell.previous_cwd = std::mem::replace(&mut self.shell.cwd, next);
    }
}
