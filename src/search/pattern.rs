//! The two kinds of literal search: for a remembered text, and for a regular expression.

use std::path::{Path, PathBuf};

use regex::Regex;

use super::fold::fold;
use super::hit::Hit;
use super::query::Query;
use super::snippet::{around, snippet};
use crate::document::View;
use crate::timeline::Version;

/// A line on which a match starts. A long one is cut down to the match.
#[derive(Debug, PartialEq, Eq, serde::Serialize)]
pub struct Match {
    /// Counted from 1.
    pub line: usize,
    pub text: String,
}

pub trait Pattern: Send + Sync {
    /// In order, and each line once. A match may run over line ends.
    fn matches<'a>(&'a self, text: &'a str) -> Box<dyn Iterator<Item = Match> + 'a>;

    fn is_in_path(&self, path: &Path) -> bool;

    /// Whether this fits what a store called bytes that have no path.
    fn is_in_label(&self, _label: &str) -> bool {
        false
    }

    /// Whether a nameless version is called this, or may be.
    fn fits_nameless(&self, version: &Version) -> bool {
        version.guessed_paths.iter().map(PathBuf::as_path).any(|guess| self.is_in_path(guess))
            || version.label.as_ref().is_some_and(|label| self.is_in_label(label))
    }

    fn first_hit(&self, view: View, text: &str) -> Option<Hit> {
        let Match { line, text } = self.matches(text).next()?;
        Some(Hit { view, line: line - 1, text: text.into(), nearness: None })
    }
}

impl Pattern for Query {
    fn matches<'a>(&'a self, text: &'a str) -> Box<dyn Iterator<Item = Match> + 'a> {
        let mut lines = text.lines().enumerate();
        Box::new(self.lines_in(text).into_iter().filter_map(move |wanted| {
            let (_, line) = lines.find(|&(at, _)| at == wanted)?;
            Some(Match { line: wanted + 1, text: snippet(line, self) })
        }))
    }

    fn is_in_path(&self, path: &Path) -> bool {
        Query::is_in_path(self, path)
    }

    /// Backups write `_` for `/`.
    fn is_in_label(&self, label: &str) -> bool {
        let flat = |text: &str| text.replace(['/', '\\'], "_");
        flat(&fold(label)).contains(flat(&self.folded).trim_start_matches('_'))
    }
}

impl Pattern for Regex {
    fn matches<'a>(&'a self, text: &'a str) -> Box<dyn Iterator<Item = Match> + 'a> {
        let mut lines = (1..).zip(text.split_inclusive('\n'));
        let mut passed = 0;
        Box::new(std::iter::from_fn(move || {
            let start = self.find_at(text, passed)?.start();
            let (number, line) = lines.find(|(_, line)| {
                passed += line.len();
                passed > start || (passed == text.len() && !line.ends_with('\n'))
            })?;
            let place = start - (passed - line.len());
            Some(Match { line: number, text: around(line.trim_end_matches(['\r', '\n']), place) })
        }))
    }

    fn is_in_path(&self, path: &Path) -> bool {
        self.is_match(&path.to_string_lossy())
    }
}
