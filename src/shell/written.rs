//! The text that a script puts in the place of a file's own, where the script spells it out.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::command::{Command, Flow, Script};
use super::options::Options;
use super::word::Word;

/// Text that one command spells out to the letter, and the file that gets it.
pub struct TextWritten {
    pub file: Word,
    pub text: String,
    pub appends: bool,
}

impl Command {
    /// What a here-document or `echo` puts in a file, where every shell would put the same.
    pub fn text_written(&self) -> Option<TextWritten> {
        let text = match self.program()? {
            "echo" => {
                let words: Option<Vec<_>> = self.arguments().iter().map(Word::literal).collect();
                // Shells differ over options and backslashes.
                Some(words?.join(" ")).filter(|it| !it.starts_with('-') && !it.contains('\\'))?
                    + "\n"
            }
            "cat" | "tee" if passes_on(self) => {
                self.heredoc.as_ref().filter(|heredoc| heredoc.is_literal)?.body.clone()
            }
            _ => return None,
        };
        let (file, flow) = outputs(self).pop()?;
        Some(TextWritten { file, text, appends: flow == Flow::Append })
    }
}

impl Script {
    /// Each file that is overwritten with known text, and roughly what it holds in the end.
    pub fn texts_written(&self) -> Vec<(PathBuf, String)> {
        let mut files: BTreeMap<PathBuf, Option<String>> = BTreeMap::new();
        for (at, command) in self.commands.iter().enumerate() {
            let feeder = self.commands[..at].last().filter(|_| command.fed);
            let text = output(command).or_else(|| output(feeder.filter(|_| passes_on(command))?));
            for (file, flow) in outputs(command) {
                let Some(path) = command.path(&file) else { continue };
                // A bare redirect may be a group's, whose commands follow it.
                let is_of_group = command.words.is_empty() && is_piped(self.commands.get(at + 1));
                let held = match flow {
                    Flow::Append => {
                        let earlier = files.remove(&path).flatten();
                        earlier.zip(text.as_ref()).map(|(old, new)| old + new)
                    }
                    _ if is_of_group => None,
                    // The shell empties the file before the program can read it.
                    _ if reads(command, &file) => Some(String::new()),
                    _ => text.clone(),
                };
                files.insert(path, held);
            }
        }
        files.into_iter().filter_map(|(path, text)| Some((path, text?))).collect()
    }
}

fn outputs(command: &Command) -> Vec<(Word, Flow)> {
    let redirects = command.redirects.iter().filter(|it| it.descriptor == 1);
    let mut outputs: Vec<_> = redirects.map(|it| (it.file.clone(), it.flow)).collect();
    if command.program() == Some("tee") {
        let options = Options::parse(command.arguments(), "");
        let flow = if options.has("-a --append") { Flow::Append } else { Flow::Truncate };
        outputs.extend(options.operands.into_iter().map(|file| (file, flow)));
    }
    outputs
}

fn output(command: &Command) -> Option<String> {
    match command.program() {
        None if command.words.is_empty() => Some(String::new()),
        Some(":" | "true") => Some(String::new()),
        Some("echo" | "printf") => {
            let words: Option<Vec<_>> = command.arguments().iter().map(Word::literal).collect();
            Some(words?.join(" ").replace("\\n", "\n").trim_end().to_owned() + "\n")
        }
        _ if passes_on(command) => {
            let heredoc = command.heredoc.as_ref();
            heredoc.filter(|it| it.is_literal || !it.body.contains("$(")).map(|it| it.body.clone())
        }
        _ => None,
    }
}

/// Whether its output is its input.
fn passes_on(command: &Command) -> bool {
    match command.program() {
        Some("cat") => command.arguments().is_empty(),
        program => matches!(program, Some("tee" | "Write-Output")),
    }
}

fn reads(command: &Command, file: &Word) -> bool {
    !matches!(command.program(), Some("git" | "tee" | "echo")) && command.arguments().contains(file)
}

fn is_piped(command: Option<&Command>) -> bool {
    command.is_some_and(|command| command.piped)
}
