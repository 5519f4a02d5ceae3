//! Reads shell commands without running them, and without touching the disk.
//!
//! [`read`] turns a script into its simple commands, and [`Script::harms`] says what those would
//! destroy. Whatever depends on running something, such as `$(…)`, stays unknown.

mod builtins;
mod expand;
mod find;
mod git;
mod glance;
mod harm;
mod options;
mod programs;
mod reader;
mod redirects;
#[cfg(test)]
mod tests;
mod word;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use find::{Candidate, Effect, Find};
pub use git::{Clean, Discard, Work};
pub use glance::{may_harm, mentions};
pub use harm::{Harm, Landing, Transfer};
pub use options::Options;
pub use word::{Place, Word, matcher, quoted};

/// What is known of the shell in which a script starts.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    pub cwd: Option<&'a Path>,
    pub home: Option<&'a Path>,
    /// A variable that is not here is unknown rather than empty.
    pub vars: Option<&'a HashMap<OsString, OsString>>,
    /// Tells whether a `cd` would succeed. Without it, every `cd` does.
    pub is_folder: Option<fn(&Path) -> bool>,
}

#[derive(Debug, Default)]
pub struct Script {
    /// In the order in which they would run, with `bash -c`, functions and `for` loops unfolded.
    pub commands: Vec<Command>,
    /// Some of the text was not understood or was over a limit, so commands may be missing.
    pub has_gaps: bool,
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

/// The working folder of a command.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Folder {
    Known(PathBuf),
    /// Inside one that `mktemp` has just made.
    Scratch,
    #[default]
    Unknown,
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

pub fn read(text: &str, surroundings: Surroundings) -> Script {
    reader::Reader::new(surroundings).finish(text)
}

impl Script {
    /// What the commands would destroy, in order.
    pub fn harms(&self) -> Vec<Harm> {
        let feeders = std::iter::once(None).chain(self.commands.iter().map(Some));
        let harms = self
            .commands
            .iter()
            .zip(feeders)
            .flat_map(|(command, before)| harm::of(command, before.filter(|_| command.fed)));
        harms.chain(self.has_gaps.then_some(Harm::CannotTell)).collect()
    }
}

impl Command {
    /// A process that is running: its shell has already expanded every word.
    pub fn from_argv(
        argv: impl IntoIterator<Item = impl Into<String>>,
        cwd: Option<&Path>,
    ) -> Self {
        let words = argv.into_iter().map(|word| Word::Literal(word.into())).collect();
        let mut command = Self { words, cwd: cwd.into(), ..Self::default() };
        programs::unwrap(&mut command);
        command
    }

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

    pub fn harms(&self) -> Vec<Harm> {
        harm::of(self, None)
    }
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    let root = Some(Path::new("/home/dev"));
    let surroundings = Surroundings { cwd: root, home: root, ..Surroundings::default() };
    read(&String::from_utf8_lossy(bytes), surroundings).harms();
}
