//! The commits that a branch or tag leads to, found newest first and only as far back as needed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use git2::Oid;
use hashbrown::{HashMap, HashSet};
use jiff::{SignedDuration, Timestamp};

use super::commit::Commit;
use super::objects::Objects;
use crate::sources::Reporter;

/// How many commits are walked at a time.
const STRIDE: usize = 2_000;
/// A commit may seem this much newer than its child, when they were made on different machines.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_hours(24);

pub struct Ancestry {
    objects: Arc<Objects>,
    /// Where the walk starts, until it has.
    tips: Vec<Oid>,
    met: HashSet<Oid>,
    /// The commits that the checked-out one is known to lead to, itself included.
    own: HashSet<Oid>,
    /// The parents of the other commits that have been met, any of which may yet prove to be own.
    aside: HashMap<Oid, Vec<Oid>>,
    /// Commits whose parents have yet to be read.
    frontier: BTreeMap<(Timestamp, Oid), Commit>,
    /// Commits that have been walked and not yet handed out, newest first.
    walked: VecDeque<Commit>,
}

impl Ancestry {
    pub fn new(objects: Arc<Objects>, tips: Vec<Oid>, head: Option<Oid>) -> Self {
        let (met, aside, frontier, walked) = Default::default();
        Self { objects, tips, met, own: head.into_iter().collect(), aside, frontier, walked }
    }

    /// Whether a branch or tag leads to the commit, if the walk has gone far enough to tell.
    pub fn keeps(&self, commit: &Commit) -> Option<bool> {
        let is_passed = self.tips.is_empty()
            && (self.frontier.last_key_value())
                .is_none_or(|((newest, _), _)| commit.time.duration_since(*newest) > CLOCK_SKEW);
        let is_met = self.has_met(commit.id);
        (is_met || is_passed).then_some(is_met)
    }

    /// Like [`Self::keeps`], walking on until it can tell or time runs out.
    pub fn find_out(&mut self, store: Reporter, commit: &Commit) -> Option<bool> {
        while self.keeps(commit).is_none() && !store.is_out_of_time(&self.objects.folder) {
            self.advance(store);
        }
        self.keeps(commit)
    }

    pub fn has_met(&self, id: Oid) -> bool {
        self.met.contains(&id)
    }

    /// Whether, as far as the walk has got, only other branches lead to the commit.
    pub fn is_aside(&self, id: Oid) -> bool {
        self.aside.contains_key(&id)
    }

    /// The next commits of the history. There are none when all have been handed out.
    pub fn next_commits(&mut self, store: Reporter, count: usize) -> Vec<Commit> {
        if self.walked.len() < count {
            self.advance(store);
        }
        self.walked.drain(..count.min(self.walked.len())).collect()
    }

    /// Takes the first stride, unless that has been taken.
    pub fn start(&mut self, store: Reporter) {
        if !self.tips.is_empty() {
            self.advance(store);
        }
    }

    pub fn advance(&mut self, store: Reporter) {
        for tip in std::mem::take(&mut self.tips) {
            self.meet(store, tip);
        }
        for _ in 0..STRIDE {
            let Some((_, commit)) = self.frontier.pop_last() else { break };
            commit.parents.iter().for_each(|&parent| self.meet(store, parent));
            self.walked.push_back(commit);
        }
    }

    fn meet(&mut self, store: Reporter, id: Oid) {
        // A tag's id is not that of its commit, which may have been met already.
        if self.met.insert(id)
            && let Some(commit) = Commit::read(store, &self.objects, id)
            && (commit.id == id || self.met.insert(commit.id))
        {
            self.aside.insert(commit.id, commit.parents.clone());
            if self.own.contains(&commit.id) {
                self.adopt(commit.id);
            }
            self.frontier.insert((commit.time, commit.id), commit);
        }
    }

    /// Makes a commit own, with all that it is known to lead to.
    fn adopt(&mut self, id: Oid) {
        let mut found = vec![id];
        while let Some(id) = found.pop() {
            self.own.insert(id);
            found.extend(self.aside.remove(&id).into_iter().flatten());
        }
    }
}
