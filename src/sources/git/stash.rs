//! The commits that `git stash` makes.

use std::sync::Arc;

use git2::Oid;
use jiff::{SignedDuration, Timestamp};

use super::commit::Commit;
use super::refs::LogEntry;

/// `git stash` clears the work tree with a reset, at most this long after it made its commit.
const STASH_TO_RESET: SignedDuration = SignedDuration::from_secs(10);

/// A stash, whether it still exists or has been dropped.
pub struct Stash {
    pub id: Oid,
    pub base: Oid,
    pub time: Timestamp,
    pub message: Arc<str>,
}

impl Stash {
    pub fn of(commit: &Commit) -> Option<Self> {
        let message = commit.subject.clone().filter(|_| commit.is_stash())?;
        Some(Self { id: commit.id, base: *commit.parents.first()?, time: commit.time, message })
    }

    pub fn explains(&self, reset: &LogEntry) -> bool {
        let delay = reset.time.duration_since(self.time);
        &*reset.message == "reset: moving to HEAD"
            && reset.new == self.base
            && (SignedDuration::ZERO..=STASH_TO_RESET).contains(&delay)
    }
}
