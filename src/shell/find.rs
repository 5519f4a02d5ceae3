//! The expression of a `find` command, and what it does to each file that it meets.

use std::path::Path;

use globset::GlobMatcher;

use super::word::Place;

#[derive(Clone, Debug)]
pub struct Find {
    pub roots: Vec<Place>,
    /// Each root as it was written, which is how `-path` sees it.
    pub spellings: Vec<String>,
    /// It removes files, rather than only editing them.
    pub removes: bool,
    pub(super) min_depth: usize,
    pub max_depth: usize,
    /// A test that we do not evaluate, such as `-newer`, may spare some of what seems to match.
    pub is_approximate: bool,
    pub(super) expression: Expression,
    /// `-delete` turns `-prune` off.
    pub(super) can_prune: bool,
}

/// A file or folder as `find` meets it.
pub struct FoundEntry<'a> {
    /// The root as it was written, then the rest.
    pub path: &'a Path,
    /// As for `-type`: `f`, `d` or `l`.
    pub kind: char,
    pub size: u64,
    pub age_in_seconds: i64,
    pub depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindAction {
    Edit,
    Remove,
    RemoveTree,
}

/// What becomes of one entry.
#[derive(Default)]
pub struct FindOutcome {
    pub action: Option<FindAction>,
    pub is_pruned: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Expression {
    All(Vec<Expression>),
    Any(Vec<Expression>),
    Not(Box<Expression>),
    Name(GlobMatcher),
    Path(GlobMatcher),
    Kind(String),
    Empty,
    /// The age in whole units of this many seconds, compared with a number.
    Age(i64, std::cmp::Ordering, i64),
    Prune,
    Does(FindAction),
    Undecided,
}

impl Find {
    pub fn outcome_for(&self, entry: &FoundEntry) -> FindOutcome {
        let mut outcome = FindOutcome::default();
        if entry.depth >= self.min_depth {
            self.expression.holds(entry, &mut outcome);
        }
        outcome.is_pruned &= self.can_prune;
        outcome
    }

    /// Patterns for the names of all that is harmed, if the expression is that simple.
    pub fn names(&self) -> Option<Vec<&str>> {
        self.expression.names()
    }
}

impl Expression {
    /// `None` if it may go either way.
    fn holds(&self, entry: &FoundEntry, outcome: &mut FindOutcome) -> Option<bool> {
        match self {
            Self::All(tests) | Self::Any(tests) => {
                let decisive = matches!(self, Self::Any(_));
                let mut result = Some(!decisive);
                for test in tests {
                    match test.holds(entry, outcome) {
                        Some(holds) if holds == decisive => return Some(decisive),
                        Some(_) => {}
                        None => result = None,
                    }
                }
                return result;
            }
            Self::Not(test) => return test.holds(entry, outcome).map(|holds| !holds),
            Self::Name(name) => {
                return Some(name.is_match(entry.path.components().next_back()?));
            }
            Self::Path(path) => return Some(path.is_match(entry.path)),
            Self::Kind(kinds) => return Some(kinds.contains(entry.kind)),
            Self::Empty => return Some(entry.kind == 'f' && entry.size == 0),
            Self::Age(unit, order, count) => {
                return Some((entry.age_in_seconds / unit).cmp(count) == *order);
            }
            Self::Undecided => return None,
            Self::Prune => outcome.is_pruned = true,
            Self::Does(action) => outcome.action = outcome.action.max(Some(*action)),
        }
        Some(true)
    }

    fn names(&self) -> Option<Vec<&str>> {
        match self {
            Self::Name(name) => Some(vec![name.glob().glob()]),
            Self::All(tests) => tests.iter().find_map(Self::names),
            Self::Any(tests) => {
                Some(tests.iter().map(Self::names).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }
}
