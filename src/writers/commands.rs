//! Ordinary programs, judged by their command lines. The shell has expanded those already.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::Targets;
use super::program::{Program, is_option};
use crate::host::processes::Process;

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
    let places: Vec<&OsStr> = match program.name.as_str() {
        "rm" | "shred" | "mv" => program.operands().collect(),
        "find" if program.has(&["-delete", "rm"]) => find_roots(&program),
        "rsync" => rsync_places(&program),
        "git" => git_places(&program),
        _ => return None,
    };
    first_met(process, places, targets)
}

pub fn is_editor(process: &Process) -> bool {
    EDITORS.contains(&Program::of(process).name.as_str())
}

/// A target that is among the arguments. Editors close a file once they have read it.
pub fn named_by(process: &Process, targets: &Targets) -> Option<PathBuf> {
    let is_file = |name: &&OsStr| place(process, name).is_some_and(|place| !place.is_dir());
    first_met(process, Program::of(process).operands().filter(is_file), targets)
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

fn first_met<'a>(
    process: &Process,
    names: impl IntoIterator<Item = &'a OsStr>,
    targets: &Targets,
) -> Option<PathBuf> {
    names.into_iter().find_map(|name| targets.meet(&place(process, name)?)).map(Path::to_owned)
}

fn place(process: &Process, name: &OsStr) -> Option<PathBuf> {
    Some(process.cwd.clone().unwrap_or_default().join(name)).filter(|place| place.is_absolute())
}

fn find_roots<'a>(find: &Program<'a>) -> Vec<&'a OsStr> {
    let args = find.args.iter().map(AsRef::as_ref);
    let args = args.skip_while(|arg| ["-H", "-L", "-P"].iter().any(|option| arg == option));
    let roots: Vec<_> = args.take_while(|arg: &&OsStr| !is_option(arg)).collect();
    if roots.is_empty() { vec![".".as_ref()] } else { roots }
}

fn rsync_places<'a>(rsync: &Program<'a>) -> Vec<&'a OsStr> {
    if rsync.has(&["--dry-run", "--list-only", "--sender"]) || rsync.has_letter('n') {
        Vec::new()
    } else if rsync.has(&["--remove-source-files"]) {
        rsync.operands().collect()
    } else {
        rsync.operands().next_back().into_iter().collect()
    }
}

/// Git moves to the top of its work tree before it changes anything there.
fn git_places<'a>(git: &Program<'a>) -> Vec<&'a OsStr> {
    let mut args = git.args.iter().map(|arg| arg.to_str().unwrap_or_default());
    let verb = loop {
        match args.next() {
            Some("-C" | "-c" | "--git-dir" | "--work-tree") => drop(args.next()),
            Some(option) if option.starts_with('-') => {}
            verb => break verb.unwrap_or_default(),
        }
    };
    let changes_files = match verb {
        "checkout" | "switch" | "rebase" | "merge" | "pull" | "revert" | "cherry-pick" | "am" => {
            true
        }
        "reset" => git.has(&["--hard", "--merge", "--keep"]),
        "restore" => !git.has(&["--staged", "-S"]) || git.has(&["--worktree", "-W"]),
        "clean" | "rm" => !git.has(&["--dry-run", "--cached"]) && !git.has_letter('n'),
        "stash" => !matches!(args.next(), Some("list" | "show" | "drop" | "clear" | "create")),
        _ => false,
    };
    changes_files.then_some(".".as_ref()).into_iter().collect()
}
