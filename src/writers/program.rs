//! Which program a process is, as its user would name it.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use crate::host::processes::Process;

const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ksh", "fish", "cmd", "powershell", "pwsh"];
const INTERPRETERS: &[&str] = &["node", "nodejs", "bun", "deno", "python", "python3"];

pub struct Program<'a> {
    /// The executable as it was called, or the script that an interpreter runs.
    pub path: &'a Path,
    /// Its lower-case name, without folder or extension.
    pub name: String,
    pub args: &'a [OsString],
}

impl<'a> Program<'a> {
    pub fn of(process: &'a Process) -> Self {
        let called = match process.args.split_first() {
            Some((path, args)) => Self::new(path, args),
            None => Self::new(process.name.as_ref(), &[]),
        };
        called.script().unwrap_or(called)
    }

    fn new(path: &'a OsStr, args: &'a [OsString]) -> Self {
        let path = Path::new(path);
        let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        // A program that retitles itself may put its arguments into the title.
        let name = name.split(' ').next().unwrap_or_default().to_owned();
        Self { path, name, args }
    }

    fn script(&self) -> Option<Self> {
        let name = self.name.as_str();
        if !(INTERPRETERS.contains(&name) || SHELLS.contains(&name)) || self.is_shell_command() {
            return None;
        }
        let at = self.args.iter().position(|arg| !arg.as_encoded_bytes().starts_with(b"-"))?;
        Some(Self::new(&self.args[at], &self.args[at + 1..]))
    }

    /// Whether this is a shell that was handed a command line, as with `bash -lc`.
    pub fn is_shell_command(&self) -> bool {
        SHELLS.contains(&self.name.as_str())
            && (self.has_letter('c') || self.has(&["/c", "/C", "-Command", "-EncodedCommand"]))
    }

    pub fn has(&self, words: &[&str]) -> bool {
        self.args.iter().any(|arg| words.iter().any(|word| arg == *word))
    }

    /// Whether a short option is given, alone or among others.
    pub fn has_letter(&self, letter: char) -> bool {
        let mut groups = self.args.iter().filter_map(|arg| arg.to_str()?.strip_prefix('-'));
        groups.any(|group| group.contains(letter) && group.chars().all(char::is_alphabetic))
    }
}
