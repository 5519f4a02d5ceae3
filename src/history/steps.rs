//! Who did what: the changes in all the histories, under the steps that made them.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::files::History;
use super::limits::{ONE_SITTING, shifted};
use super::state::{Bytes, Cause, Change, FileHistory, Holds, Proof, State};
use crate::content::Digest;
use crate::timeline::{Effect, Event, Filter, Prompt, StoreId, Timeline};

const ID_BYTES: usize = 5;
/// A shorter start of an id could be any word.
const SHORTEST_ID: usize = 6;

/// Every step that changed a file, newest first.
#[derive(Default)]
pub struct Steps(pub Vec<Arc<Step>>);

#[derive(Debug)]
pub struct Step {
    /// The same on every run.
    pub id: String,
    pub time: Timestamp,
    pub doer: Doer,
    pub files: Vec<FileChange>,
}

#[derive(Clone, Debug)]
pub enum Doer {
    Event(Arc<Event>),
    /// The user, in the editor that keeps this store.
    Editor(StoreId),
    Unknown,
}

#[derive(Clone, Debug)]
pub struct FileChange {
    /// The file's name just after the step.
    pub path: PathBuf,
    pub last_name: PathBuf,
    pub moved_from: Option<PathBuf>,
    pub change: Change,
    /// Orders the changes of one file.
    pub order: (Timestamp, usize),
    /// The step is only the one known event that could have made this change.
    pub is_suspected: bool,
    /// When the state before was last seen, if that was long enough before for other work to hide
    /// in the change.
    pub unseen_since: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Created,
    Modified,
    Deleted,
    Moved,
}

/// A step, or all the steps of a prompt or a session.
#[derive(Clone, Debug)]
pub struct Work {
    /// Newest first.
    pub steps: Vec<Arc<Step>>,
    /// The commands, those that changed no file included.
    pub commands: Vec<Arc<Event>>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum StepError {
    Unknown,
    Ambiguous(Vec<String>),
}

impl History<'_> {
    pub fn steps(&self) -> Steps {
        let mut steps = Vec::new();
        let mut of_event: HashMap<*const Event, usize> = HashMap::new();
        for (doer, change) in self.files.iter().flat_map(changes) {
            let place = match &doer {
                Doer::Event(event) => *of_event.entry(Arc::as_ptr(event)).or_insert(steps.len()),
                _ => steps.len(),
            };
            if place == steps.len() {
                steps.push(Step::new(doer, &change));
            }
            steps[place].add(change);
        }
        steps.sort_by(|a, b| (Reverse(a.time), &a.id).cmp(&(Reverse(b.time), &b.id)));
        Steps(steps.into_iter().map(Arc::new).collect())
    }
}

fn changes(file: &FileHistory) -> Vec<(Doer, FileChange)> {
    let change = |time, place, before: &Holds, after: &Holds| FileChange {
        path: file.name_at(time).to_owned(),
        last_name: file.path.clone(),
        moved_from: None,
        change: Change { before: before.clone(), after: after.clone() },
        order: (time, place),
        is_suspected: false,
        unseen_since: None,
    };
    let mut changes = Vec::new();
    let mut time = Timestamp::MIN;
    for (place, [before, after]) in file.states.array_windows().enumerate() {
        time = time.max(after.since);
        let Some((doer, is_suspected)) = doer(before, after) else { continue };
        let is_long = before.holds.bytes().is_some()
            && after.since.duration_since(before.until) > ONE_SITTING;
        let unseen_since = (is_long || after.scripts_before > 0).then_some(before.until);
        let plain = change(time, place, &before.holds, &after.holds);
        changes.push((doer, FileChange { is_suspected, unseen_since, ..plain }));
    }
    for rename in &file.renames {
        let Some(event) = rename.event else { continue };
        let place = file.states.partition_point(|state| state.since <= rename.time);
        let holds = file.states[..place].last().map_or(&Holds::Unknown, |state| &state.holds);
        let moved = change(rename.time, place, holds, holds);
        changes.push((
            Doer::Event(event.clone()),
            FileChange { moved_from: Some(rename.from.clone()), ..moved },
        ));
    }
    changes
}

/// Who made a change, and whether that is only suspected. Commits are git's own history.
fn doer(before: &State, after: &State) -> Option<(Doer, bool)> {
    let is_known = |state: &State| state.holds != Holds::Unknown;
    Some(match after.cause {
        // `rm -f` of what may never have been there.
        Cause::Event(_, Effect::Removes)
            if !is_known(before) && before.proof == Proof::None && !before.is_dated =>
        {
            return None;
        }
        Cause::Event(event, _) => (Doer::Event(event.clone()), false),
        Cause::Save(store) => (Doer::Editor(store), false),
        _ if !is_known(before) || !is_known(after) => return None,
        Cause::Unknown(Some((event, Effect::Unknown))) => (Doer::Event(event.clone()), true),
        _ if before.is_committed()
            && (after.is_committed() || after.is_recorded && after.kinds.is_none()) =>
        {
            return None;
        }
        _ => (Doer::Unknown, false),
    })
}

impl Step {
    fn new(doer: Doer, first: &FileChange) -> Self {
        let digest = |holds: &Holds| holds.bytes().map(|bytes| bytes.content.digest().to_string());
        let (time, identity) = match &doer {
            Doer::Event(event) => {
                // Calls that an agent sends together begin together.
                let end = event.command().is_none().then_some(event.time);
                let file = event.targets().next().filter(|_| end.is_some()).map(|it| it.spelling());
                (event.time, format!("{}{}{:?}{file:?}", event.began, event.actor, event.command()))
            }
            _ => {
                let (FileChange { path, order: (time, _), .. }, Change { before, after }) =
                    (first, &first.change);
                // What dates a removal is its folder's last change, which moves on.
                let dated = Some(time).filter(|_| *after != Holds::Nothing);
                (*time, format!("{path:?}{dated:?}{:?}{:?}", digest(before), digest(after)))
            }
        };
        // Most steps change one file, and a vector left to itself would make room for four.
        Self { id: id("step", &identity), time, doer, files: Vec::with_capacity(1) }
    }

    /// A command that changes a file several times has made one change.
    fn add(&mut self, next: FileChange) {
        let is_same_file = |last: &&mut FileChange| {
            last.last_name == next.last_name
                && last.moved_from.is_none()
                && next.moved_from.is_none()
        };
        match self.files.last_mut().filter(is_same_file) {
            Some(last) => last.change.after = next.change.after,
            None => self.files.push(next),
        }
    }

    pub fn event(&self) -> Option<&Arc<Event>> {
        match &self.doer {
            Doer::Event(event) => Some(event),
            _ => None,
        }
    }

    /// The last moment at which the step had changed nothing.
    pub fn just_before(&self) -> Timestamp {
        shifted(self.time, SignedDuration::from_nanos(-1))
    }

    pub fn session(&self) -> Option<&str> {
        self.event()?.session.as_deref()
    }

    pub fn prompt(&self) -> Option<&Arc<Prompt>> {
        self.event()?.prompt.as_ref()
    }

    pub fn passes(&self, filter: &Filter, timeline: &Timeline) -> bool {
        let passes = |file: &FileChange| {
            let ends = [&file.change.before, &file.change.after].map(|it| it.bytes()?.id);
            let versions =
                timeline.versions_of(&file.path).filter(|it| ends.contains(&Some(it.id)));
            let sources =
                versions.flat_map(|it| it.stores()).map(|store| timeline.store(store).source);
            filter.admits_change(self.time, Some(&file.path), sources)
        };
        !filter.is_set() || self.files.iter().any(passes)
    }
}

impl FileChange {
    pub fn kind(&self) -> ChangeKind {
        match &self.change {
            _ if self.moved_from.is_some() => ChangeKind::Moved,
            Change { after: Holds::Nothing, .. } => ChangeKind::Deleted,
            Change { before: Holds::Nothing, .. } => ChangeKind::Created,
            _ => ChangeKind::Modified,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &Path> {
        [&self.path, &self.last_name].into_iter().chain(&self.moved_from).map(PathBuf::as_path)
    }

    pub fn ends(&self) -> [Option<&Bytes>; 2] {
        [self.change.before.bytes(), self.change.after.bytes()]
    }
}

impl Steps {
    /// Whether the text is shaped like the id of a step, a prompt or a session, and not of a version.
    pub fn may_name(typed: &str) -> bool {
        typed.contains(['-', '_'])
    }

    /// The step, prompt or session whose id starts with this text.
    pub fn find(&self, typed: &str, timeline: &Timeline) -> Result<Work, StepError> {
        let typed = typed.trim().to_ascii_lowercase();
        let fits =
            |id: &String| typed.len() >= SHORTEST_ID && id.to_ascii_lowercase().starts_with(&typed);
        let mut prompts = HashMap::new();
        let mut ids = Vec::new();
        for step in &self.0 {
            let prompt = step
                .prompt()
                .map(|it| prompts.entry(Arc::as_ptr(it)).or_insert_with(|| prompt_id(it)).clone());
            let own = [Some(step.id.clone()), prompt, step.session().map(Into::into)];
            ids.extend(own.into_iter().flatten().filter(fits));
        }
        ids.sort();
        ids.dedup();
        match &ids[..] {
            [] => Err(StepError::Unknown),
            [id] => Ok(self.work(id, timeline)),
            _ => Err(StepError::Ambiguous(ids)),
        }
    }

    /// The step, prompt or session with this very id.
    pub fn work(&self, id: &str, timeline: &Timeline) -> Work {
        if let Some(step) = self.0.iter().find(|step| step.id == id) {
            return Work::of_step(step, None);
        }
        let prompts = self.0.iter().filter_map(|step| step.prompt());
        let prompt =
            prompts.take_while(|_| id.starts_with("prompt-")).find(|it| prompt_id(it) == id);
        let is_part = |event: &Arc<Event>| match prompt {
            Some(prompt) => event.prompt.as_ref() == Some(prompt),
            None => event.session.as_deref() == Some(id),
        };
        let steps = self.0.iter().filter(|step| step.event().is_some_and(is_part)).cloned();
        let commands = timeline.events.iter().filter(|event| is_part(event)).cloned();
        Work { steps: steps.collect(), commands: commands.collect() }
    }
}

impl Work {
    /// One step, or what it did to the file at this place.
    pub fn of_step(step: &Arc<Step>, file: Option<usize>) -> Self {
        let Some(file) = file.and_then(|file| step.files.get(file)) else {
            return Self {
                steps: vec![step.clone()],
                commands: Vec::from_iter(step.event().cloned()),
            };
        };
        let files = vec![file.clone()];
        let part = Step { id: step.id.clone(), time: step.time, doer: step.doer.clone(), files };
        Self { steps: vec![part.into()], commands: Vec::new() }
    }

    /// For each file, its changes, oldest first.
    pub fn by_file(&self) -> Vec<Vec<&FileChange>> {
        let mut changes: Vec<_> = self.steps.iter().flat_map(|step| &step.files).collect();
        changes.sort_by_key(|it| (&it.last_name, it.order));
        changes.chunk_by(|a, b| a.last_name == b.last_name).map(<[_]>::to_vec).collect()
    }

    /// What the commands did beyond files, in a word or two each.
    pub fn outside_effects(&self) -> Vec<String> {
        let commands = self.commands.iter().filter_map(|event| event.command());
        let read = |command| crate::shell::read(command, Default::default()).outside_effects();
        let mut effects: Vec<_> = commands.flat_map(read).collect();
        effects.sort();
        effects.dedup();
        effects
    }
}

pub fn prompt_id(prompt: &Prompt) -> String {
    id("prompt", &format!("{}{}", prompt.time, prompt.text()))
}

fn id(sort: &str, identity: &str) -> String {
    format!("{sort}-{}", hex::encode(&Digest::of(identity.as_bytes()).0[..ID_BYTES]))
}
