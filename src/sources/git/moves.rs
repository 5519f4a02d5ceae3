//! What HEAD's log says happened to a work tree: resets, switches of branch, rebases and stashes.

use std::sync::Arc;

use hashbrown::HashSet;
use jiff::Timestamp;

use super::checkout::Checkout;
use super::commit::{Commit, is_stash_message};
use super::refs::LogEntry;
use super::repository::Repository;
use super::tree::Diff;
use crate::sources::Reporter;
use crate::timeline::{Action, CopyKind, Effect, Event, GitMove};

/// HEAD going from one commit to another, other than by committing.
pub struct Move {
    checkout: Arc<Checkout>,
    entry: LogEntry,
}

impl Move {
    /// Newest first.
    pub fn all(checkouts: &[Arc<Checkout>]) -> Vec<Self> {
        let of = |checkout: &Arc<Checkout>| -> Vec<_> {
            let entries = checkout.log.iter().rev().filter(|entry| {
                entry.old != entry.new
                    && !entry.old.is_zero()
                    && !entry.message.starts_with("commit:")
            });
            entries.map(|entry| Self { checkout: checkout.clone(), entry: entry.clone() }).collect()
        };
        let mut moves: Vec<_> = checkouts.iter().flat_map(of).collect();
        moves.sort_by_key(|it| std::cmp::Reverse(it.entry.time));
        moves
    }
}

impl Repository {
    /// Reports the work that a reset dropped as outgoing, and what else a move removed as retired.
    pub fn report_move(&mut self, store: Reporter, Move { checkout, entry }: &Move) {
        let [old, new] = [entry.old, entry.new].map(|id| Commit::read(store, &self.objects, id));
        let Some((old, new)) = old.zip(new) else { return };
        let mut diff = Diff::between(store, &self.objects, &[old.tree], new.tree);
        if kind(&entry.message) == Some(GitMove::Reset) {
            let occasion = old.subject.clone();
            let dropped = self.written_since_kept(store, old);
            let dropped: Vec<_> =
                diff.changes.extract_if(.., |change| dropped.contains(&change.path)).collect();
            let outgoing = dropped.iter().filter_map(|change| {
                let wanted =
                    checkout.want((&change.path, change.old?), entry.time, CopyKind::BeforeChange);
                Some(wanted.on_occasion(occasion.clone()))
            });
            self.blobs.report(store, outgoing);
            self.reset_away.extend(dropped.into_iter().map(|change| change.path));
        }
        checkout.retire_removed(store, &diff, entry.time);
    }

    /// Reports the moves that may have harmed files. `listed` is the log of the stash.
    pub fn report_events(&self, store: Reporter, listed: &[LogEntry]) {
        let mut unmatched: Vec<_> = self.stashes.iter().collect();
        unmatched.sort_by_key(|stash| stash.time);
        for checkout in &self.checkouts {
            for entry in &checkout.log {
                let stash = unmatched.iter().position(|stash| stash.explains(entry));
                match (stash.map(|place| unmatched.remove(place)), kind(&entry.message)) {
                    (Some(it), _) => event(store, checkout, GitMove::Stash, it.time, &it.message),
                    (None, Some(kind)) => event(store, checkout, kind, entry.time, &entry.message),
                    (None, None) => {}
                }
            }
        }
        // Stashing only some files makes no reset. Tools that store a stash leave the files alone.
        for entry in listed.iter().filter(|entry| is_stash_message(&entry.message)) {
            if unmatched.iter().any(|stash| stash.id == entry.new) {
                event(store, &self.main, GitMove::Stash, entry.time, &entry.message);
            }
        }
    }

    /// The paths that changed between the nearest ancestor that a branch still keeps and `tip`.
    fn written_since_kept(&mut self, store: Reporter, tip: Commit) -> HashSet<Vec<u8>> {
        let tree = tip.tree;
        let mut base = Some(tip);
        while let Some(commit) = base.take_if(|it| self.ancestry.find_out(store, it) == Some(false))
        {
            base = commit.parents.first().and_then(|&id| Commit::read(store, &self.objects, id));
        }
        let diff = Diff::between(store, &self.objects, base.map(|it| it.tree).as_slice(), tree);
        diff.changes.into_iter().map(|change| change.path).collect()
    }
}

fn kind(message: &str) -> Option<GitMove> {
    match message.split_once(": ")?.0 {
        "reset" => Some(GitMove::Reset),
        "checkout" => Some(GitMove::Checkout),
        // The words before these are the command as typed: `rebase -i`, `pull --rebase`.
        command if command.ends_with("(start)") || command.ends_with("(abort)") => {
            Some(GitMove::Rebase)
        }
        _ => None,
    }
}

fn event(store: Reporter, checkout: &Checkout, kind: GitMove, time: Timestamp, message: &str) {
    let Some(folder) = checkout.root.folder() else { return };
    // What a switch or a rebase takes away is safe in a commit.
    let effect = match kind {
        GitMove::Reset | GitMove::Stash => Effect::Discards,
        GitMove::Checkout | GitMove::Rebase => Effect::Switches,
    };
    let event = Event::new(time, "git", Action::Git(kind, message.into()));
    store.event(event.reaching([effect.on(folder.to_owned())]));
}
