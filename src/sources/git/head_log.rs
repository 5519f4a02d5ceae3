//! Where HEAD has been, which tells when a commit's files were in the work tree.

use git2::Oid;
use hashbrown::HashSet;
use jiff::Timestamp;

use super::commit::Commit;
use super::refs::LogEntry;

/// How the log's messages start when HEAD takes in commits that were made elsewhere.
const ARRIVALS: [&str; 6] = ["pull", "merge", "commit (merge)", "rebase", "reset", "checkout"];

pub struct HeadLog {
    /// Oldest first.
    pub entries: Vec<LogEntry>,
    made_here: HashSet<Oid>,
    arrivals: Vec<Timestamp>,
}

impl HeadLog {
    pub fn new(entries: &[LogEntry]) -> Self {
        let is_arrival =
            |it: &&LogEntry| ARRIVALS.iter().any(|start| it.message.starts_with(start));
        let makes = |it: &&LogEntry| it.message.starts_with("commit") || !is_arrival(it);
        let moves = || entries.iter().filter(|entry| entry.old != entry.new);
        let mut arrivals: Vec<_> = moves().filter(is_arrival).map(|entry| entry.time).collect();
        arrivals.sort_unstable();
        let made_here = moves().filter(makes).map(|entry| entry.new).collect();
        Self { entries: entries.to_vec(), made_here, arrivals }
    }

    pub fn was_made_here(&self, commit: &Commit) -> bool {
        self.made_here.contains(&commit.id)
    }

    /// The earliest that a commit from elsewhere can have come in, if the log goes back so far.
    pub fn arrival(&self, commit: &Commit) -> Option<Timestamp> {
        let is_covered = self.entries.first()?.time < commit.time;
        let next = self.arrivals.get(self.arrivals.partition_point(|&time| time < commit.time));
        next.copied().filter(|_| is_covered && !self.was_made_here(commit))
    }
}
