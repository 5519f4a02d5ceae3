//! Losses, and the events behind them.

use super::{Words, say};
use crate::timeline::{Action, Event, GitMove, Incident, Loss, LossState, Version};

/// A longer command is cut: its start says what it was.
const COMMAND_SHOWN: usize = 200;

impl Words {
    pub fn event(&self, event: &Event) -> String {
        let actor = event.actor.as_str();
        let what = || {
            let mut names = event
                .targets()
                .map(|target| target.base().file_name().unwrap_or_default().to_string_lossy());
            let first = names.next().unwrap_or_default().into_owned();
            if names.any(|other| other != first) { format!("{first}, …") } else { first }
        };
        match &event.action {
            Action::Ran(command) => {
                let command = command.trim().lines().map(str::trim).collect::<Vec<_>>().join(" ↵ ");
                let shown = &command[..command.floor_char_boundary(COMMAND_SHOWN)];
                let cut = if shown.len() < command.len() { "…" } else { "" };
                say!(self, "event-ran", actor = actor, command = format!("{shown}{cut}"))
            }
            Action::Overwrote(_)
            | Action::Created
            | Action::Edited
            | Action::Rewound
            | Action::Restored => say!(self, "event-overwrote", actor = actor, file = what()),
            Action::Deleted => say!(self, "event-deleted", actor = actor, file = what()),
            Action::SawDeletion => say!(self, "event-saw-deletion", actor = actor, file = what()),
            Action::Git(GitMove::Reset, _) => say!(self, "event-reset", folder = what()),
            Action::Git(GitMove::Checkout, _) => say!(self, "event-checkout", folder = what()),
            Action::Git(GitMove::Rebase, _) => say!(self, "event-rebase", folder = what()),
            Action::Git(GitMove::Stash, _) => say!(self, "event-stash", folder = what()),
        }
    }

    pub fn incident(&self, incident: &Incident) -> String {
        match incident {
            Incident::Event(event) => self.event(event),
            Incident::Unexplained(folder, _) => {
                say!(self, "incident-unexplained", folder = self.path(folder))
            }
        }
    }

    /// How many files an incident cost, and how many of them can come back whole.
    pub fn toll<'l>(&self, losses: impl IntoIterator<Item = &'l Loss>) -> String {
        let complete: Vec<_> = losses.into_iter().map(Loss::has_complete_copy).collect();
        match (complete.len(), complete.iter().filter(|&&complete| complete).count()) {
            (files, 0) => say!(self, "toll-none", files = files),
            (files, complete) if files == complete => say!(self, "toll-all", files = files),
            (files, complete) => say!(self, "toll-some", files = files, complete = complete),
        }
    }

    pub fn loss_name(&self, loss: &Loss) -> String {
        let name = loss.path.as_ref().map(|path| self.path(path));
        name.or_else(|| loss.copy.as_ref().map(|copy| self.version_name(copy))).unwrap_or_default()
    }

    pub fn damage(&self, loss: &Loss) -> String {
        let lines_before = loss.copy.as_ref().and_then(|copy: &Version| copy.content.lines());
        match (loss.state, lines_before.zip(loss.lines_now)) {
            (LossState::Missing, _) => say!(self, "damage-missing"),
            (LossState::Emptied, _) => say!(self, "damage-emptied"),
            (LossState::Reverted, _) => say!(self, "damage-reverted"),
            (LossState::Replaced, Some((before, now))) if now < before => {
                say!(self, "damage-shrunk", before = before, now = now)
            }
            (LossState::Replaced, _) => say!(self, "damage-replaced"),
        }
    }
}
