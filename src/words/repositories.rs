//! What became of a repository's history.

use jiff::Timestamp;

use super::{Words, say};
use crate::restore::LostRepository;

/// How many remotes and clones are named.
const PLACES_SHOWN: usize = 3;

impl Words {
    /// `is_done` once the plan has been carried out.
    pub fn lost_repository(
        &self,
        lost: &LostRepository,
        is_done: bool,
        now: Timestamp,
    ) -> Vec<String> {
        let path = self.path(&lost.root);
        let copy = lost.copy.as_ref();
        let mut lines = vec![match (copy.map(|it| self.when(it.time(), now)), lost.is_replaced) {
            (Some(time), false) if is_done => {
                say!(self, "history-is-back", path = path, time = time)
            }
            (Some(time), false) => say!(self, "history-comes-back", path = path, time = time),
            (Some(time), true) => say!(self, "history-in-the-way", path = path, time = time),
            (None, false) => say!(self, "history-gone", path = path),
            (None, true) => say!(self, "history-rewritten", path = path),
        }];
        let newest_only = copy.and_then(|copy| copy.newest_only());
        lines.extend(
            newest_only.map(|commits| say!(self, "history-newest-only", commits = commits)),
        );
        if copy.is_none() || newest_only.is_some() {
            let remotes = lost.remotes.iter().take(PLACES_SHOWN);
            lines.extend(remotes.map(|it| say!(self, "history-on-remote", remote = it)));
            let clones = lost.clones.iter().take(PLACES_SHOWN);
            lines.extend(clones.map(|it| say!(self, "history-in-clone", path = self.path(it))));
            let is_nowhere = lost.remotes.is_empty() && lost.clones.is_empty();
            lines.extend(is_nowhere.then(|| say!(self, "history-nowhere-else")));
        }
        lines
    }
}
