//! Ordinary programs, judged by their command lines. The shell has expanded those already.

use std::path::PathBuf;

use super::Targets;
use super::program::Program;
use crate::host::processes::Process;
use crate::shell::{Harm, Script};

const EDITORS: &[&str] = &[
    "vi",
    "vim",
    "nvim",
    "gvim",
    "nano",
    "pico",
    "micro",
    "emacs",
    "emacsclient",
    "hx",
    "kak",
    "gedit",
    "kate",
    "mousepad",
    "subl",
    "sublime_text",
    "code",
    "codium",
    "cursor",
    "zed",
    "notepad",
    "notepad++",
    "textedit",
];
/// `rm *` can name thousands of files, and the first few say enough.
const LINE_LIMIT: usize = 60;

/// A target that the process is removing or replacing.
pub fn threatened_by(process: &Process, targets: &Targets) -> Option<PathBuf> {
    let program = Program::of(process);
    let argv = process.args.iter().map(|arg| arg.to_string_lossy());
    let harms = Script::of_process(argv, process.cwd.as_deref()).harms();
    let mut places: Vec<_> = harms.iter().flat_map(Harm::reach).collect();
    if program.name == "git" && !places.is_empty() {
        // Git has left the folder that its arguments start from, for the top of its work tree.
        places = Vec::from_iter(process.cwd.clone());
    }
    targets.first_met(places)
}

pub fn is_editor(process: &Process) -> bool {
    EDITORS.contains(&Program::of(process).name.as_str())
}

/// A target that is among the arguments. Editors close a file once they have read it.
pub fn named_by(process: &Process, targets: &Targets) -> Option<PathBuf> {
    let cwd = process.cwd.clone().unwrap_or_default();
    let named = Program::of(process).args.iter().map(|name| cwd.join(name));
    targets.first_met(named.filter(|place| place.is_absolute() && !place.is_dir()))
}

/// The command as it might have been typed, cut short.
pub fn line(process: &Process) -> String {
    let program = Program::of(process);
    let args = program.args.iter().take(LINE_LIMIT).map(|arg| arg.to_string_lossy());
    let line = args.fold(program.name.clone(), |line, arg| format!("{line} {arg}"));
    match line.char_indices().nth(LINE_LIMIT) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}
