//! A script as the simple commands that it would run.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::word::{self, Folder, Place, Word};

/// What is known of the shell in which a script starts.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    pub dialect: Dialect,
    pub cwd: Option<&'a Path>,
    pub home: Option<&'a Path>,
    /// A variable that is not here is unknown rather than empty.
    pub vars: Option<&'a HashMap<OsString, OsString>>,
    /// Tells whether a `cd` would succeed. Without it, every `cd` does.
    pub is_folder: Option<fn(&Path) -> bool>,
}

/// The language of a shell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    Bash,
    PowerShell,
    Cmd,
}

#[derive(Debug, Default)]
pub struct Script {
    /// In the order in which they would run, with `bash -c`, functions and `for` loops unfolded.
    pub commands: Vec<Command>,
    /// Some of the text was not understood or was over a limit, so commands may be missing.
    pub has_gaps: bool,
    /// A limit was reached, and the rest went unread.
    pub is_cut_short: bool,
    /// What is missing may delete files or discard work, to judge by the words of the text.
    pub may_hide_removal: bool,
    /// Where it starts.
    pub cwd: Folder,
}

/// One program with its arguments.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The program comes first; wrappers such as `sudo` and `env` are gone. A bare `> file` has none.
    pub words: Vec<Word>,
    pub cwd: Folder,
    pub redirects: Vec<Redirect>,
    pub heredoc: Option<Heredoc>,
    /// Its output goes into a pipe, a substitution or a group's redirect.
    pub piped: bool,
    /// Its input is the output of the command before it.
    pub fed: bool,
    pub runs: Runs,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runs {
    #[default]
    Always,
    /// After `&&`: it ran if its chain succeeded.
    OnSuccess,
    /// After `||`, in a branch, in a `while` loop or in the background.
    Perhaps,
}

/// A redirect to or from a file. Those between descriptors, such as `2>&1`, are left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirect {
    /// 0 for input, 1 for output (also with `&>`), 2 for errors.
    pub descriptor: u32,
    pub flow: Flow,
    pub file: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Read,
    Truncate,
    Append,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heredoc {
    /// The lines between the markers, each with its line end.
    pub body: String,
    /// The command receives exactly `body`: the shell expands nothing in it.
    pub is_literal: bool,
}

impl Dialect {
    /// For a log that does not name the shell. Agents other than Claude use PowerShell on Windows.
    pub fn usual_in(cwd: Option<&Path>) -> Self {
        let is_windows = cwd.and_then(Path::to_str).is_some_and(word::is_windows_path);
        if is_windows { Self::PowerShell } else { Self::Bash }
    }
}

impl Script {
    pub(super) fn starting_in(surroundings: Surroundings) -> Self {
        Self { cwd: surroundings.cwd.into(), ..Self::default() }
    }

    pub(super) fn cut_short(&mut self) {
        (self.has_gaps, self.is_cut_short) = (true, true);
    }
}

impl Command {
    /// The program's name, without its folder or `.exe`.
    pub fn program(&self) -> Option<&str> {
        let name = self.words.first()?.literal()?.rsplit(['/', '\\']).next()?;
        Some(name.strip_suffix(".exe").unwrap_or(name))
    }

    pub fn arguments(&self) -> &[Word] {
        self.words.get(1..).unwrap_or_default()
    }

    /// The one file that a word names, as a clean absolute path.
    pub fn path(&self, word: &Word) -> Option<PathBuf> {
        match self.cwd.place(word) {
            Place::Path(path) => Some(crate::disk::normalise(&path)),
            _ => None,
        }
    }
}
