//! The edits of a chat agent. Unlike History, these hold files as they were before, and deleted ones.
//!
//! Seen against state version 2 of VS Code 1.114, in `testdata/vscode.tar.gz`. Texts are the
//! editor's, so they are UTF-8 whatever the file was.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::requests::{self, Request};
use super::roots::DataRoot;
use super::text_edit::{self, TextEdit};
use crate::content::{Content, Digest};
use crate::disk;
use crate::host::Uri;
use crate::sources::{Collector, Reporter, json_lines};
use crate::timeline::{
    Action, CallId, CopyKind, Effect, Event, Fact, Fidelity, Name, Prompt, Reach, Says, Side,
    Sighting, Store, StoreKind, Trouble,
};

/// What a session's `state.json` holds.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StoredEdits {
    /// The URI and hash of each file before the session first changed it.
    initial_file_contents: Vec<(String, String)>,
    timeline: Steps,
    recent_snapshot: Snapshot,
    /// What version 1 has in place of `timeline`.
    linear_history: Vec<Snapshot>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Steps {
    file_baselines: Vec<(IgnoredAny, Step)>,
    operations: Vec<Step>,
}

/// A file at the start of a request, or one thing that was done to it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Step {
    #[serde(rename = "type")]
    kind: String,
    uri: Uri,
    request_id: String,
    /// Counts the steps of the session.
    epoch: u32,
    #[serde(alias = "finalContent", alias = "initialContent")]
    content: Option<String>,
    old_uri: Uri,
    new_uri: Uri,
    edits: Vec<TextEdit>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Snapshot {
    entries: Vec<Edited>,
    stops: Vec<Snapshot>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Edited {
    resource: String,
    original_hash: String,
    current_hash: String,
}

pub fn read(collector: &Collector, root: &DataRoot) {
    let place = root.path.join("User/workspaceStorage");
    let edits: Vec<_> = match std::fs::read_dir(&place) {
        Ok(workspaces) => (workspaces.flatten())
            .map(|workspace| workspace.path().join("chatEditingSessions"))
            .filter(|folder| folder.exists())
            .collect(),
        // Listing it again, as part of a store, reports why it cannot be read.
        Err(_) => Vec::from_iter(place.exists().then(|| place.clone())),
    };
    if edits.is_empty() {
        return;
    }
    let store =
        collector.report(Store::new("vscode-chat", &root.program, StoreKind::Snapshots, place));
    let sessions = edits.par_iter().flat_map_iter(|folder| store.list(folder));
    sessions.filter(|folder| folder.is_dir()).for_each(|folder| read_session(store, root, &folder));
}

fn read_session(store: Reporter, root: &DataRoot, folder: &Path) {
    let file = folder.join("state.json");
    let (bytes, stored) = file.exists().then(|| store.read(&file)).flatten().unzip();
    let state = bytes.and_then(|bytes| store.check(&file, json_lines::parse(&bytes)));
    let state: StoredEdits = state.unwrap_or_default();
    let id = disk::name(folder);
    // Most sessions edit nothing, and their logs can be large.
    let workspace = folder.ancestors().nth(2).filter(|_| state.steps().next().is_some());
    let mut session = Session {
        store,
        root,
        id,
        texts: read_texts(store, &folder.join("contents")),
        requests: workspace.map(|it| requests::read(store, it, id)).unwrap_or_default(),
        stored: stored.unwrap_or_default(),
        reported: HashSet::new(),
    };
    session.report(&state);

    let hashes = state.initial_file_contents.iter().map(|(_, hash)| hash);
    let missing = hashes.filter(|hash| !session.texts.contains_key(*hash)).count();
    if missing > 0 {
        store.problem(&file, Trouble::MissingCopies(missing));
    }
}

/// By the start of their SHA-1, each with the time at which the window got round to storing it.
fn read_texts(store: Reporter, folder: &Path) -> BTreeMap<String, (Content, Timestamp)> {
    let text = |file: PathBuf| {
        let hash = Some(disk::name(&file)).filter(|name| !name.starts_with('.'))?;
        let (bytes, stored) = store.read(&file)?;
        Some((hash.to_owned(), (store.collector.contents.in_file(&bytes, &file), stored)))
    };
    store.list(folder).into_iter().filter_map(text).collect()
}

impl Step {
    fn order(&self) -> u32 {
        self.epoch.saturating_add(1)
    }

    /// The editor logs no ids of calls. All of a request's writes to one file count as one.
    fn call(&self) -> CallId {
        let deletion = if self.kind == "delete" { self.order() } else { 0 };
        format!("{}/{deletion}/{}", self.request_id, self.uri.path).as_str().into()
    }
}

impl StoredEdits {
    fn steps(&self) -> impl Iterator<Item = &Step> {
        let baselines = self.timeline.file_baselines.iter().map(|(_, baseline)| baseline);
        baselines.chain(&self.timeline.operations)
    }

    /// What each request did to each file. An edit is streamed, and so is many steps.
    fn changes(&self) -> impl Iterator<Item = Vec<&Step>> {
        let mut changes: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for step in self.steps() {
            changes.entry((&step.request_id, &step.uri.path)).or_default().push(step);
        }
        changes.into_values()
    }

    fn edited(&self) -> impl Iterator<Item = &Edited> {
        let earlier = self.linear_history.iter().flat_map(|request| &request.stops);
        earlier.chain([&self.recent_snapshot]).flat_map(|snapshot| &snapshot.entries)
    }
}

struct Session<'a> {
    store: Reporter<'a>,
    root: &'a DataRoot,
    id: &'a str,
    texts: BTreeMap<String, (Content, Timestamp)>,
    requests: HashMap<String, Request>,
    /// When the state was last written.
    stored: Timestamp,
    reported: HashSet<(Option<PathBuf>, Digest)>,
}

impl Session<'_> {
    fn report(&mut self, state: &StoredEdits) {
        for steps in state.changes() {
            let deletion = steps.iter().find(|step| step.kind == "delete");
            for step in &steps {
                // The text from the start of a request is that before its edits, unless it was deleted.
                self.report_step(step, deletion.filter(|_| step.kind.is_empty()).unwrap_or(step));
            }
            self.report_change(&steps);
        }
        for (resource, hash) in &state.initial_file_contents {
            self.report_text(resource, hash, CopyKind::BeforeChange, Fidelity::Text);
        }
        for Edited { resource, current_hash, .. } in state.edited() {
            self.report_text(resource, current_hash, CopyKind::OnDisk, Fidelity::Text);
        }
        // Keeping some of an edit folds it into the original, which the file may never have been.
        for Edited { resource, original_hash, .. } in state.edited() {
            self.report_text(resource, original_hash, CopyKind::BeforeChange, Fidelity::Rebuilt);
        }
        // Texts stay long after the state has forgotten whose they were.
        let named: HashSet<_> = self.reported.iter().map(|(_, digest)| digest).collect();
        for (content, stored) in self.texts.values() {
            if content.size() > 0 && !named.contains(&content.digest()) {
                self.store
                    .saw(content.clone(), text(Name::Unknown, *stored, CopyKind::BeforeChange));
            }
        }
    }

    fn report_step(&mut self, step: &Step, call: &Step) {
        let content = step.content.as_deref().filter(|text| !text.is_empty());
        let content = content.map(|text| self.store.collector.contents.derived(text.as_bytes()));
        let request = self.requests.get(&step.request_id).cloned();
        let time = self.time_of(request.as_ref(), content.as_ref());
        let path = self.locate(&step.uri);
        if let Some(content) = content {
            let (kind, side) = match step.kind == "create" {
                true => (CopyKind::OnDisk, Side::During(0)),
                false => (CopyKind::BeforeChange, Side::Before),
            };
            let (order, call) = (step.order(), Some((call.call(), side)));
            let occasion = request.and_then(|request| request.prompt);
            self.reported.insert((path.clone(), content.digest()));
            self.store
                .saw(content, Sighting { occasion, order, call, ..text(path.clone(), time, kind) });
        }
        match (step.kind.as_str(), path, self.locate(&step.old_uri).zip(self.locate(&step.new_uri)))
        {
            ("delete", Some(path), _) => {
                self.did(Action::Deleted, Effect::Removes.on(path), step, time)
            }
            ("rename", _, Some((from, to))) => {
                self.store
                    .fact(Fact { order: step.order(), ..Fact::new(from, time, Says::MovedTo(to)) });
            }
            _ => {}
        }
    }

    /// Reports one event for a request's writes to one file, and the text that they led to.
    fn report_change(&self, steps: &[&Step]) {
        let is_write =
            |step: &&&Step| matches!(&*step.kind, "create" | "textEdit" | "notebookEdit");
        let Some(last) = steps.iter().rfind(is_write) else { return };
        let Some(path) = self.locate(&last.uri) else { return };
        let time = self.time_of(self.requests.get(&last.request_id), None);
        let mut until_last = steps.iter().filter(|step| step.epoch <= last.epoch);
        let text = until_last.try_fold(None, |text: Option<String>, step| match &*step.kind {
            "textEdit" => text_edit::apply(&text?, &step.edits).map(Some),
            "notebookEdit" => None,
            _ => Some(step.content.clone().or(text)),
        });
        if let Some(text) = text.flatten().filter(|text| !text.is_empty()) {
            let (order, call) = (last.order(), Some((last.call(), Side::After)));
            let sighting = Sighting { order, call, ..Sighting::new(path.clone(), time) };
            let content = self.store.collector.contents.derived(text.as_bytes());
            self.store.saw(content, Sighting { fidelity: Fidelity::Rebuilt, ..sighting });
        }
        match steps.iter().any(|step| step.kind == "create") {
            true => self.did(Action::Created, Effect::Replaces.on(path), last, time),
            false => self.did(Action::Edited, Effect::Edits.on(path), last, time),
        }
    }

    fn did(&self, action: Action, reach: Reach, step: &Step, time: Timestamp) {
        let request = self.requests.get(&step.request_id);
        self.store.event(Event {
            session: Some(self.id.into()),
            prompt: request.and_then(|it| Some(Prompt::new(it.time, it.prompt.as_ref()?))),
            call: Some(step.call()),
            order: step.order(),
            reach: vec![reach],
            ..Event::new(time, self.root.program.clone(), action)
        });
    }

    /// The start of a step's request. Failing that, when it was stored, which is somewhat late.
    fn time_of(&self, request: Option<&Request>, of: Option<&Content>) -> Timestamp {
        let Some(request) = request else {
            let mut texts = self.texts.values();
            return texts.find(|(text, _)| Some(text) == of).map_or(self.stored, |(_, time)| *time);
        };
        request.time
    }

    /// Reports a stored text, unless a step has done so with a better time.
    /// The empty text is skipped, as it also stands for a file that is not there.
    fn report_text(&mut self, resource: &str, hash: &str, kind: CopyKind, fidelity: Fidelity) {
        let Some((content, stored)) = self.texts.get(hash) else { return };
        let path = Uri::parse(resource).and_then(|uri| self.locate(&uri));
        let is_news = self.reported.insert((path.clone(), content.digest()));
        // A file can come back to an earlier text, when the user undoes an edit.
        if content.size() > 0 && (is_news || kind == CopyKind::OnDisk) {
            self.store.saw(content.clone(), Sighting { fidelity, ..text(path, *stored, kind) });
        }
    }

    fn locate(&self, uri: &Uri) -> Option<PathBuf> {
        self.root.locate(uri, &self.store.collector.host.map)
    }
}

fn text(name: impl Into<Name>, time: Timestamp, kind: CopyKind) -> Sighting {
    Sighting { fidelity: Fidelity::Text, kind, ..Sighting::new(name, time) }
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    let state: StoredEdits = json_lines::parse(bytes).unwrap_or_default();
    for step in state.steps() {
        text_edit::apply("año\r\n😀 b\n", &step.edits);
    }
}
