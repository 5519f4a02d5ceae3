//! Which files an event could get at, and what it does to them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::Transfer;
use crate::shell;

#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    pub target: Target,
    pub effect: Effect,
    pub among: Among,
    /// Which part of its event does this: a simple command of a script, or a file of a patch.
    pub part: u32,
    /// What is moved or copied to the target. The timeline turns it into plain effects.
    pub transfer: Option<Box<Transfer>>,
}

/// Those that tell more about a change come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    /// Takes the file to another name.
    Moves,
    /// Removes a file on purpose, and only if git keeps all of it.
    RemovesFromGit,
    Removes,
    /// Puts an older state in the file's place, which may be no file at all.
    Discards,
    /// Writes the file anew, whatever it held.
    Replaces,
    /// Changes part of the file, or adds to it.
    Edits,
    /// Git swaps committed files for others, and refuses to harm any other work.
    Switches,
    /// A program of its own, which may do anything.
    Unknown,
    /// Leaves the file alone, and throws away work that was stashed from it.
    DropsStash,
}

/// Which of the files in the target are affected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Among {
    All,
    /// Some of those that git tracks.
    Tracked,
    /// Some of those that it does not.
    Untracked,
    /// Any, or none.
    Some,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A file, or a folder with all that is in it.
    Path(PathBuf),
    /// Whatever matched an absolute pattern. The files are gone, so it cannot be expanded.
    Glob(Glob),
}

#[derive(Clone, Debug)]
pub struct Glob(Box<GlobMatcher>);

impl Effect {
    pub fn on(self, target: impl Into<Target>) -> Reach {
        Reach { target: target.into(), effect: self, among: Among::All, part: 0, transfer: None }
    }

    pub fn may_remove(self) -> bool {
        !matches!(self, Self::Moves | Self::Replaces | Self::Edits | Self::DropsStash)
    }

    pub fn may_write(self) -> bool {
        !matches!(self, Self::Moves | Self::RemovesFromGit | Self::Removes | Self::DropsStash)
    }
}

impl Reach {
    pub fn among(self, among: Among) -> Self {
        Self { among, ..self }
    }

    pub fn in_part(self, part: usize) -> Self {
        Self { part: part.try_into().unwrap_or(u32::MAX), ..self }
    }
}

impl From<PathBuf> for Target {
    fn from(path: PathBuf) -> Self {
        Self::Path(path)
    }
}

impl Target {
    /// A shell pattern, in which `*` stays within one folder.
    pub fn glob(pattern: &str) -> Option<Self> {
        let matcher = shell::matcher(GlobBuilder::new(pattern).literal_separator(true))?;
        Some(Self::Glob(Glob(matcher.into())))
    }

    /// The same target, with another spelling of its base.
    pub(super) fn with_base(&self, base: PathBuf) -> Option<Self> {
        let Self::Glob(Glob(matcher)) = self else { return Some(Self::Path(base)) };
        let rest = matcher.glob().glob().strip_prefix(self.base().to_str()?)?;
        Self::glob(&(globset::escape(base.to_str()?) + rest))
    }

    /// The path or the pattern, which tells targets apart.
    pub fn spelling(&self) -> &OsStr {
        match self {
            Self::Path(path) => path.as_os_str(),
            Self::Glob(Glob(matcher)) => matcher.glob().glob().as_ref(),
        }
    }

    pub fn covers(&self, path: &Path) -> bool {
        self.matched_part(path).is_some()
    }

    /// The path, or the folder above it, that the target names.
    pub fn matched_part<'p>(&'p self, path: &'p Path) -> Option<&'p Path> {
        match self {
            Self::Path(target) => path.starts_with(target).then_some(target),
            Self::Glob(Glob(matcher)) => path.ancestors().find(|part| matcher.is_match(part)),
        }
    }

    /// The deepest path that holds all that is covered.
    pub fn base(&self) -> &Path {
        match self {
            Self::Path(path) => path,
            Self::Glob(Glob(matcher)) => {
                let is_plain =
                    |part: &&Path| !part.to_string_lossy().contains(['*', '?', '[', '{']);
                Path::new(matcher.glob().glob()).ancestors().find(is_plain).unwrap_or(Path::new(""))
            }
        }
    }
}

impl PartialEq for Glob {
    fn eq(&self, other: &Self) -> bool {
        self.0.glob() == other.0.glob()
    }
}
