//! What the logs of Codex and Gemini have in common: a session that writes files and runs commands.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::{Ran, Reporter};
use crate::timeline::{Action, Event, Fidelity, Sighting, Standing, Target};

pub struct Session<'a> {
    pub store: Reporter<'a>,
    agent: &'static str,
    pub id: Option<String>,
    /// As recorded, before any `--map`.
    pub cwd: Option<PathBuf>,
}

impl<'a> Session<'a> {
    pub fn new(store: Reporter<'a>, agent: &'static str, cwd: Option<PathBuf>) -> Self {
        Self { store, agent, id: None, cwd }
    }

    /// Where a file that the log names lives now.
    pub fn local(&self, recorded: &str) -> Option<PathBuf> {
        let map = &self.store.scan.host.map;
        map.local(recorded).or_else(|| map.local(self.cwd.as_ref()?.join(recorded)))
    }

    /// A file's whole text. It was decoded on its way into the log, so it is not called exact.
    pub fn saw(&self, path: &Path, text: &str, standing: Standing, time: Timestamp) {
        let sighting = Sighting::new(path.to_owned(), time);
        self.saw_as(text, Sighting { standing, fidelity: Fidelity::Text, ..sighting });
    }

    pub fn saw_as(&self, text: &str, sighting: Sighting) {
        self.store.saw(self.store.scan.contents.derived(text.as_bytes()), sighting);
    }

    pub fn overwrote(&self, path: &Path, time: Timestamp) {
        let changes = vec![Target::Path(path.to_owned())];
        self.store.event(Event { changes, ..self.event(Action::Overwrote, time) });
    }

    pub fn deleted(&self, path: &Path, time: Timestamp) {
        let removes = vec![Target::Path(path.to_owned())];
        self.store.event(Event { removes, ..self.event(Action::Deleted, time) });
    }

    /// A command, run in `folder` if the log names one.
    pub fn ran(&self, command: &str, folder: Option<&str>, time: Timestamp) {
        let named = folder.map(|folder| self.cwd.clone().unwrap_or_default().join(folder));
        let cwd = named.as_deref().or(self.cwd.as_deref());
        self.store.ran(Ran {
            command,
            cwd,
            began: time,
            time,
            actor: self.agent,
            session: self.id.as_deref(),
        });
    }

    fn event(&self, action: Action, time: Timestamp) -> Event {
        Event { session: self.id.clone(), ..Event::new(time, self.agent, action) }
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
