//! Names for nameless bytes, from what other stores know.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use super::{Findings, Name, Seen};

/// Part of a path, or something computed from one, which a store kept in place of the path.
pub trait Clue: Debug + Send + Sync {
    /// What to call the bytes while they have no path.
    fn label(&self) -> Option<String> {
        None
    }

    /// The paths that fit.
    fn follow(&self, known: &KnownPaths) -> Lead;
}

/// Where a clue leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lead {
    Certain(PathBuf),
    /// Likeliest first; there may be none.
    Guesses(Vec<PathBuf>),
}

/// Every path that some store mentions.
pub struct KnownPaths<'a> {
    paths: Vec<&'a Path>,
}

impl KnownPaths<'_> {
    pub fn iter(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().copied()
    }
}

/// The path of each sighting, in order. Equal bytes under several paths may give several.
pub(super) fn name_all(findings: &Findings) -> Vec<Lead> {
    let known =
        KnownPaths { paths: findings.seen.iter().filter_map(|seen| recorded_path(seen)).collect() };
    let lead = |seen: &Seen| match &seen.sighting.name {
        Name::Path(path) => Lead::Certain(path.clone()),
        Name::Clue(clue) => clue.follow(&known),
        Name::Unknown => Lead::Guesses(Vec::new()),
    };
    findings.seen.iter().map(|seen| lead(seen)).collect()
}

fn recorded_path(seen: &Seen) -> Option<&Path> {
    match &seen.sighting.name {
        Name::Path(path) => Some(path),
        _ => None,
    }
}
