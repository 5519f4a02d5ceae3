//! Events, and the steps that they made.

use std::path::PathBuf;

use super::{Words, say};
use crate::history::{Actor, ChangeKind, FileChange, Step};
use crate::timeline::{Action, Event, GitMove, Prompt, Timeline};

/// A longer command is cut: its start says what it was.
const COMMAND_SHOWN: usize = 200;

impl Words {
    pub fn event(&self, event: &Event) -> String {
        let actor = &*event.actor;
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
            Action::Created => say!(self, "event-created", actor = actor, file = what()),
            Action::Edited => say!(self, "event-edited", actor = actor, file = what()),
            Action::Overwrote(_) => say!(self, "event-overwrote", actor = actor, file = what()),
            Action::Deleted => say!(self, "event-deleted", actor = actor, file = what()),
            Action::Rewound => say!(self, "event-rewound", actor = actor),
            Action::Restored => say!(self, "event-restored", file = what()),
            Action::SawDeletion => say!(self, "event-saw-deletion", actor = actor, file = what()),
            Action::Git(GitMove::Reset, _) => say!(self, "event-reset", folder = what()),
            Action::Git(GitMove::Checkout, _) => say!(self, "event-checkout", folder = what()),
            Action::Git(GitMove::Rebase, _) => say!(self, "event-rebase", folder = what()),
            Action::Git(GitMove::Stash, _) => say!(self, "event-stash", folder = what()),
            Action::Git(GitMove::Merge, _) => say!(self, "event-merge", folder = what()),
        }
    }

    pub fn step_title(&self, step: &Step, timeline: &Timeline) -> String {
        let name = step.files.first().and_then(|file| file.path.file_name());
        let file = name.unwrap_or_default().to_string_lossy();
        match &step.actor {
            Actor::Event(event) => self.event(event) + &self.limits_of_watch(event),
            Actor::Editor(store) => {
                say!(self, "step-saved", file = file, editor = &timeline.store(*store).program)
            }
            Actor::Unknown => say!(self, "step-unknown", file = file),
        }
    }

    /// Where the guard's record of a call is less than exact.
    fn limits_of_watch(&self, event: &Event) -> String {
        let Some(watch) = &event.watch else { return String::new() };
        let uncopied = |first: &PathBuf| {
            say!(self, "step-uncopied", file = self.path(first), others = watch.uncopied.len() - 1)
        };
        let limits = [
            watch.is_shared.then(|| say!(self, "step-overlapped")),
            (!watch.is_whole && !watch.is_shared).then(|| say!(self, "step-partly-watched")),
            watch.uncopied.first().map(uncopied),
        ];
        limits.into_iter().flatten().map(|limit| format!(" ({limit})")).collect()
    }

    pub fn prompt(&self, prompt: &Prompt) -> String {
        say!(self, "occasion", occasion = prompt.text())
    }

    /// What a step did to one file, in a word or two.
    pub fn change(&self, change: &FileChange) -> String {
        let what = match (change.kind(), &change.moved_from) {
            (_, Some(from)) => say!(self, "change-moved", path = self.path(from)),
            (ChangeKind::Created, _) => say!(self, "change-created"),
            (ChangeKind::Deleted, _) => say!(self, "damage-missing"),
            _ => say!(self, "change-modified"),
        };
        if change.is_suspected { say!(self, "change-suspected", what = what) } else { what }
    }
}
