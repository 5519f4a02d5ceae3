//! What the logs of Codex and Gemini have in common: a session that writes files and runs commands.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::{Ran, Reporter};
use crate::timeline::{Action, CopyKind, Effect, Event, Fidelity, HadRead, Prompt, Sighting};

pub struct Session<'a> {
    pub store: Reporter<'a>,
    agent: &'static str,
    pub id: Option<String>,
    /// As recorded, before any `--map`.
    pub cwd: Option<PathBuf>,
    prompt: Option<Arc<Prompt>>,
}

impl<'a> Session<'a> {
    pub fn new(store: Reporter<'a>, agent: &'static str, cwd: Option<PathBuf>) -> Self {
        Self { store, agent, id: None, cwd, prompt: None }
    }

    /// Where a file that the log names lives now.
    pub fn local(&self, recorded: &str) -> Option<PathBuf> {
        let map = &self.store.collector.host.map;
        map.local(recorded).or_else(|| map.local(self.cwd.as_ref()?.join(recorded)))
    }

    /// A file's whole text. It was decoded on its way into the log, so it is not called exact.
    pub fn saw(&self, path: &Path, text: &str, kind: CopyKind, time: Timestamp) {
        let sighting = Sighting::new(path.to_owned(), time);
        self.saw_as(text, Sighting { kind, fidelity: Fidelity::Text, ..sighting });
    }

    pub fn saw_as(&self, text: &str, sighting: Sighting) {
        self.store.saw(self.store.collector.contents.derived(text.as_bytes()), sighting);
    }

    /// The user asked for this. What the agent does from now on belongs to it.
    pub fn prompted(&mut self, text: &str, time: Timestamp) {
        self.prompt = Some(Prompt::new(time, text));
    }

    pub fn created(&self, path: &Path, time: Timestamp) {
        self.did(Action::Created, Effect::Replaces, path, time);
    }

    /// A tool changed lines that the agent named, as an edit or a patch does.
    pub fn edited(&self, path: &Path, time: Timestamp) {
        self.did(Action::Edited, Effect::Edits, path, time);
    }

    pub fn overwrote(&self, path: &Path, time: Timestamp) {
        self.did(Action::Overwrote(HadRead::Unknown), Effect::Replaces, path, time);
    }

    pub fn deleted(&self, path: &Path, time: Timestamp) {
        self.did(Action::Deleted, Effect::Removes, path, time);
    }

    /// A command, run in `folder` if the log names one.
    pub fn ran(&self, command: &str, folder: Option<&str>, time: Timestamp) {
        let named = folder.map(|folder| self.cwd.clone().unwrap_or_default().join(folder));
        let cwd = named.as_deref().or(self.cwd.as_deref());
        self.store.ran(Ran {
            command,
            dialect: crate::shell::Dialect::usual_in(cwd),
            cwd,
            began: time,
            time,
            actor: self.agent,
            session: self.id.as_deref(),
            prompt: self.prompt.as_ref(),
        });
    }

    fn did(&self, action: Action, effect: Effect, path: &Path, time: Timestamp) {
        self.store.event(Event {
            session: self.id.clone(),
            prompt: self.prompt.clone(),
            reach: vec![effect.on(path.to_owned())],
            ..Event::new(time, self.agent, action)
        });
    }
}

/// The files at most `depth` folders below `root`. The bound also ends a loop of links.
pub fn logs_below(store: Reporter, root: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = store.list(root).into_iter();
    let logs = entries.flat_map(|entry| match depth.checked_sub(1) {
        Some(depth) if entry.extension().is_none() => logs_below(store, &entry, depth),
        _ => vec![entry],
    });
    logs.collect()
}
