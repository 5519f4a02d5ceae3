//! The text of files that a shell command spelled out or printed.

use std::path::PathBuf;

use crate::shell::{Command, Flow, Harm, Options, Runs, Script};

/// The programs whose output is taken for a file's text.
pub const PRINTERS: &[&str] = &["cat", "sed", "head"];

#[derive(Clone, Copy)]
pub enum Ending<'a> {
    Succeeded(Output<'a>),
    /// It failed, was interrupted or went on in the background. It may still have done harm.
    Otherwise,
}

/// What a command printed, by how well the log kept it.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    Verbatim(&'a str),
    /// Without the white space at either end.
    Trimmed(&'a str),
    /// Cut short, or redrawn by a terminal.
    Altered(&'a str),
}

/// The part of a file that a script prints.
pub struct Printed {
    /// As recorded.
    pub file: PathBuf,
    pub first_line: usize,
    pub most_lines: usize,
}

/// What a script prints, if nothing else in it can add to the output or alter it.
pub fn printed(script: &Script) -> Option<Printed> {
    let mut commands = script.commands.iter().filter(|command| command.program() != Some("cd"));
    let command = commands.next().filter(|_| commands.next().is_none() && !script.has_gaps)?;
    if command.piped || command.redirects.iter().any(|it| it.descriptor != 2) {
        return None;
    }
    let parse = |valued, allowed| {
        Some(Options::parse(command.arguments(), valued)).filter(|options| options.only(allowed))
    };
    let (files, first_line, most_lines) = match command.program()? {
        "cat" => (parse("", "")?.operands, 1, usize::MAX),
        "head" => {
            let options = parse("-n", "-n")?;
            let count = options.value("-n").map_or(Some(10), |it| it.literal()?.parse().ok())?;
            (options.operands, 1, count)
        }
        "sed" => {
            let options = parse("", "-n").filter(|options| options.has("-n"))?;
            let (program, files) = options.operands.split_first()?;
            let (first, last) = program.literal()?.strip_suffix('p')?.split_once(',')?;
            let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
            (files.to_vec(), first, last.checked_sub(first)?.checked_add(1)?)
        }
        _ => return None,
    };
    let [file] = &files[..] else { return None };
    Some(Printed { file: command.path(file)?, first_line, most_lines })
}

/// The files that here-documents and `echo` gave the text they held when a script had succeeded.
pub fn written(script: &Script) -> impl Iterator<Item = (PathBuf, String)> {
    script.commands.iter().enumerate().filter_map(|(place, command)| {
        let written = command.text_written().filter(|written| !written.appends)?;
        let (file, later) = (command.path(&written.file)?, &script.commands[place + 1..]);
        let has_run = match command.runs {
            Runs::Always => true,
            Runs::OnSuccess => later.iter().all(|command| command.runs == Runs::OnSuccess),
            Runs::Perhaps => false,
        };
        let is_final = !later.iter().flat_map(changed_by).any(|place| file.starts_with(place));
        (has_run && is_final).then_some((file, written.text))
    })
}

/// The files and folders that a command is known to change, as recorded.
pub fn changed_by(command: &Command) -> Vec<PathBuf> {
    let appends = command.redirects.iter().filter(|redirect| redirect.flow == Flow::Append);
    let teed = command.arguments().iter().filter(|_| command.program() == Some("tee"));
    let appended = appends.map(|it| &it.file).chain(teed).filter_map(|file| command.path(file));
    command.harms().iter().flat_map(Harm::reach).chain(appended).collect()
}
