//! Finding versions by a remembered line or name: literal matches first, then near ones.

mod fold;
mod index;
mod near;
mod query;
mod sieve;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

pub use index::Index;
pub use query::Query;
pub use sieve::{Match, Pattern, Sieve};

use crate::content::Digest;
use crate::host::Host;
use crate::timeline::{Fact, Timeline};

/// How many bytes of a long line are shown, and how many of them come before the match.
const SNIPPET: usize = 400;
const LEAD_IN: usize = 60;

/// The line on which a text matches best.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    /// Counted from 0.
    pub line: usize,
    pub text: Arc<str>,
    /// Higher is nearer. A literal match has none.
    pub nearness: Option<u32>,
}

pub type Hits = HashMap<Digest, Hit>;

/// A version that matches, by its text or else by its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// Its place in the timeline's versions.
    pub version: usize,
    pub hit: Option<Hit>,
    pub near: bool,
}

/// The versions that match literally, newest first.
pub fn literal(timeline: &Timeline, query: &Query, hits: &Hits) -> Vec<Found> {
    let files = files_called(timeline, |path| query.is_in_path(path));
    let found = timeline.versions.iter().enumerate().filter_map(|(place, version)| {
        let hit = hits.get(&version.content.digest()).cloned();
        let is_called = || match &version.path {
            Some(path) => files.contains(path.as_os_str()),
            None => query.fits_nameless(version),
        };
        (hit.is_some() || is_called()).then_some(Found { version: place, hit, near: false })
    });
    found.collect()
}

/// The versions that match nearly and are not among the `literal` ones, nearest first.
pub fn near(timeline: &Timeline, query: &Query, hits: &Hits, literal: &[Found]) -> Vec<Found> {
    let near = near::Near::new(query);
    let score = |path: &'_ Path| near.score_path(&query::fold_path(path));
    let files: HashMap<_, _> =
        timeline.paths().filter_map(|path| Some((path.as_os_str(), score(path)?))).collect();
    let taken: HashSet<_> = literal.iter().map(|found| found.version).collect();
    let others = timeline.versions.iter().enumerate().filter(|(place, _)| !taken.contains(place));
    let mut found: Vec<_> = others
        .filter_map(|(place, version)| {
            let hit = hits.get(&version.content.digest()).cloned();
            let by_name =
                version.path.as_ref().and_then(|path| files.get(path.as_os_str())).copied();
            let nearness = hit.as_ref().and_then(|hit| hit.nearness).max(by_name)?;
            Some((nearness, Found { version: place, hit, near: true }))
        })
        .collect();
    found.sort_by_key(|&(nearness, _)| Reverse(nearness));
    found.into_iter().map(|(_, found)| found).collect()
}

/// The test of whether a path is a place that someone typed, or lies inside it, however they
/// spelled it.
pub fn within(place: &Path) -> impl Fn(&Path) -> bool {
    let folded = query::fold_path(place);
    move |path| path.starts_with(place) || Path::new(&query::fold_path(path)).starts_with(&folded)
}

/// Other files with a copy whose names are like this one's, the most alike first.
pub fn namesakes<'t>(timeline: &'t Timeline, host: &Host, wanted: &Path) -> Vec<&'t Path> {
    let name = wanted.file_name().unwrap_or_default().to_string_lossy();
    let near = near::Near::new(&Query::new(&name, host));
    let others = timeline
        .paths()
        .filter(|path| !path.starts_with(wanted) && timeline.versions_of(path).next().is_some());
    let mut scored: Vec<_> =
        others.filter_map(|path| Some((near.score_path(&query::fold_path(path))?, path))).collect();
    scored.sort_by_key(|&(score, path)| Reverse((path.file_name() == wanted.file_name(), score)));
    scored.into_iter().map(|(_, path)| path).collect()
}

/// The paths that fit, and the present paths of files whose former ones do.
fn files_called(timeline: &Timeline, fits: impl Fn(&Path) -> bool) -> HashSet<&OsStr> {
    let mut files = HashSet::new();
    for path in timeline.paths().filter(|path| fits(path)) {
        files.insert(path.as_os_str());
        files.extend(timeline.traces_of(path).filter_map(|trace| match &trace.fact {
            Fact::MovedTo(now) => Some(now.as_os_str()),
            _ => None,
        }));
    }
    files
}

/// A line as it is shown among results.
fn snippet(line: &str, query: &Query) -> String {
    let line = line.trim_end_matches(['\r', '\n']);
    if line.len() <= SNIPPET {
        return line.into();
    }
    // Locating is slow, so it is done only in the piece that holds the match.
    let pieces = (0..line.len()).step_by(SNIPPET).map(|start| line.floor_char_boundary(start));
    let mut pieces =
        pieces.map(|start| (start, &line[start..line.floor_char_boundary(start + 2 * SNIPPET)]));
    let (start, piece) = pieces.find(|(_, piece)| query.is_in(piece)).unwrap_or((0, ""));
    around(line, start + query.locate(piece).first().map_or(0, |range| range.start))
}

/// The part of a line around a place in it.
fn around(line: &str, place: usize) -> String {
    if line.len() <= SNIPPET {
        return line.into();
    }
    let start = line.floor_char_boundary(place.saturating_sub(LEAD_IN));
    let end = line.floor_char_boundary(start + SNIPPET);
    let mark = |cut: bool| if cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), &line[start..end], mark(end < line.len()))
}
