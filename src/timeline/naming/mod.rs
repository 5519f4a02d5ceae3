//! Names for nameless bytes, from what other stores know.

mod known;

use std::fmt::Debug;
use std::path::PathBuf;

pub use known::KnownPaths;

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

impl Lead {
    /// Certain if just one path fits.
    pub fn among(mut paths: Vec<PathBuf>) -> Self {
        if paths.len() == 1 { Self::Certain(paths.remove(0)) } else { Self::Guesses(paths) }
    }
}

/// The path of each sighting, in order. Equal bytes under several paths may give several.
pub(super) fn name_all(findings: &Findings) -> Vec<Lead> {
    let known = KnownPaths::new(findings);
    let lead = |seen: &Seen| match &seen.sighting.name {
        Name::Path(path) => Lead::Certain(path.clone()),
        Name::Clue(clue) => clue.follow(&known),
        Name::Unknown => Lead::Guesses(Vec::new()),
    };
    findings.seen.iter().map(|seen| lead(seen)).collect()
}
