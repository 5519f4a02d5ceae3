//! One search that keeps no text: each is tested as the scan goes by.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use regex::Regex;

use super::{Found, Query, snippet};
use crate::content::{Content, Digest, Onlooker};
use crate::text;
use crate::timeline::{Timeline, Version};

pub enum Pattern {
    Text(Query),
    Regex(Regex),
}

pub struct Sieve {
    pattern: Pattern,
    caught: Mutex<HashSet<Digest>>,
}

/// A line that matches.
#[derive(Debug, PartialEq, Eq, serde::Serialize)]
pub struct Match {
    /// Counted from 1.
    pub line: usize,
    pub text: String,
}

impl Sieve {
    pub fn new(pattern: Pattern) -> Arc<Self> {
        Arc::new(Self { pattern, caught: Mutex::default() })
    }

    pub fn onlooker(self: &Arc<Self>) -> Onlooker {
        let sieve = self.clone();
        Box::new(move |content, text| {
            let matches = match &sieve.pattern {
                Pattern::Text(query) => query.is_in(text),
                Pattern::Regex(regex) => regex.is_match(text),
            };
            if matches {
                sieve.caught.lock().insert(content.digest());
            }
        })
    }

    /// The versions whose text or path matches, newest first.
    pub fn found(&self, timeline: &Timeline) -> Vec<Found> {
        let files = super::files_called(timeline, |path| self.is_in_path(path));
        let is_called = |version: &Version| match (&version.path, &self.pattern) {
            (Some(path), _) => files.contains(path.as_os_str()),
            (None, Pattern::Text(query)) => query.fits_nameless(version),
            (None, Pattern::Regex(_)) => version.likely_paths().any(|guess| self.is_in_path(guess)),
        };
        let caught = self.caught.lock();
        let versions = timeline.versions.iter().enumerate();
        let found = versions.filter(|(_, version)| {
            caught.contains(&version.content.digest()) || is_called(version)
        });
        found.map(|(place, _)| Found { version: place, hit: None, near: false }).collect()
    }

    /// The matching lines of a text, long ones cut down to the match.
    pub fn matches(&self, content: &Content) -> Vec<Match> {
        let bytes =
            self.caught.lock().contains(&content.digest()).then(|| content.load().ok()).flatten();
        let Some(text) = bytes.as_deref().and_then(text::decode) else { return Vec::new() };
        let lines: Vec<_> = text.lines().collect();
        let found: Vec<_> = match &self.pattern {
            Pattern::Text(query) => query
                .lines_in(&text)
                .into_iter()
                .map(|at| (at, snippet(lines[at], query)))
                .collect(),
            Pattern::Regex(regex) => {
                let found = lines
                    .iter()
                    .enumerate()
                    .filter_map(|(at, line)| Some((at, regex.find(line)?.start())));
                found.map(|(at, start)| (at, super::around(lines[at], start))).collect()
            }
        };
        found.into_iter().map(|(at, text)| Match { line: at + 1, text }).collect()
    }

    fn is_in_path(&self, path: &Path) -> bool {
        match &self.pattern {
            Pattern::Text(query) => query.is_in_path(path),
            Pattern::Regex(regex) => regex.is_match(&path.to_string_lossy()),
        }
    }
}
