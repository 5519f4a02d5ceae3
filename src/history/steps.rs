//! Who did what: the changes in all the histories, under the steps that made them.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use super::files::History;
use super::limits::ONE_SITTING;
use super::state::{Bytes, Cause, Change, FileHistory, Holds, Proof, State};
use crate::content::Digest;
use crate::shell::{Harm, Script};
use crate::timeline::{Effect, Event, Filter, Id, Moment, Prompt, Side, StoreId, Timeline};

const ID_BYTES: usize = 5;

/// Every step that changed a file, newest first.
#[derive(Default)]
pub struct Steps(pub Vec<Arc<Step>>);

#[derive(Debug)]
pub struct Step {
    /// The same on every run.
    pub id: String,
    pub time: Timestamp,
    /// The same, in the order of all things.
    pub at: Moment,
    pub actor: Actor,
    pub files: Vec<FileChange>,
}

#[derive(Clone, Debug)]
pub enum Actor {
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
    /// Orders the changes of one file. The number counts its states.
    pub order: (Moment, usize),
    /// The event that made the change, and how.
    pub cause: Option<(Arc<Event>, Effect)>,
    /// Whether the step's own call gave what the file held before.
    pub is_exact: bool,
    /// Only a listing or the removal itself named it, so it may have been a folder.
    pub may_be_folder: bool,
    /// The step could have made this change, but nothing proves that it did.
    pub is_suspected: bool,
    /// If calls that ran at the same time all have this change, how many. One of them made it.
    pub shared_by: Option<usize>,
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

impl History<'_> {
    pub fn steps(&self) -> Steps {
        let changes = self.files.par_iter().map(|it| changes(it, self.name_now(it)));
        let (mut groups, mut of_event) = (Vec::<(Actor, Vec<FileChange>)>::new(), HashMap::new());
        for (actor, change) in changes.collect::<Vec<_>>().into_iter().flatten() {
            let place = match &actor {
                Actor::Event(event) => *of_event.entry(Arc::as_ptr(event)).or_insert(groups.len()),
                _ => groups.len(),
            };
            match groups.get_mut(place) {
                Some((_, changes)) => changes.push(change),
                None => groups.push((actor, vec![change])),
            }
        }
        let mut steps: Vec<_> =
            groups.into_par_iter().map(|(actor, changes)| Step::new(actor, changes)).collect();
        share_changes(&mut steps, self.inputs.timeline);
        steps.retain(|step| !step.files.is_empty());
        // Calls that an agent sends together can be alike in all that an id is made from.
        steps.sort_by_cached_key(|step| step.at);
        let mut taken = HashSet::new();
        for step in &mut steps {
            while !taken.insert(step.id.clone()) {
                step.id = id("step", &step.id);
            }
        }
        Steps::sorted(steps.into_iter().map(Arc::new).collect())
    }

    /// The vault records a move that we undid as a removal, and a creation at the former name.
    fn name_now<'f>(&self, file: &'f FileHistory) -> &'f Path {
        let by_us = |state: &&State| state.holds == Holds::Nothing && state.cause.is_ours();
        let Some(removal) = file.states.last().filter(by_us) else { return &file.path };
        let came_back = |name: &&Path| {
            let is_made = |[before, after]: &[State; 2]| {
                (before.holds.bytes().is_none() && after.cause.is_ours())
                    && after.since.duration_since(removal.since).abs() < ONE_SITTING
            };
            let there = self.files_under(name).first().filter(|it| *it.now() != Holds::Nothing);
            there.is_some_and(|it| it.path == *name && it.states.array_windows().any(is_made))
        };
        file.renames.iter().rev().map(|it| it.from.as_path()).find(came_back).unwrap_or(&file.path)
    }
}

impl Steps {
    fn sorted(mut steps: Vec<Arc<Step>>) -> Self {
        steps.sort_by(|a, b| (Reverse(a.at), &a.id).cmp(&(Reverse(b.at), &b.id)));
        Self(steps)
    }

    /// These, and the agents' commands that changed no file.
    pub fn with_commands(self, timeline: &Timeline) -> Self {
        let listed: HashSet<_> =
            self.0.iter().filter_map(|it| it.event()).map(Arc::as_ptr).collect();
        let commands = timeline.events.iter().filter(|event| event.command().is_some());
        let others: Vec<_> = commands.filter(|it| !listed.contains(&Arc::as_ptr(it))).collect();
        let others: Vec<_> = others.into_par_iter().map(|it| Step::of_event(it).into()).collect();
        Self::sorted(self.0.into_iter().chain(others).collect())
    }
}

/// Gives a change to each of the calls that could have made it.
fn share_changes(steps: &mut Vec<Step>, timeline: &Timeline) {
    let mut shared = Vec::new();
    for Step { actor, files, .. } in steps.iter_mut() {
        let Actor::Event(event) = actor else { continue };
        let mut others = HashMap::<_, HashMap<_, _>>::new();
        for (path, id) in event.watch.iter().flat_map(|it| &it.shared_with) {
            let other = timeline.call(*id, event.time).map(|it| (Arc::as_ptr(it), it));
            others.entry(path).or_default().extend(other);
        }
        for file in files {
            let Some(others) = others.get(&file.path) else { continue };
            (file.is_suspected, file.shared_by) = (true, Some(others.len() + 1));
            shared.extend(others.values().map(|other| (*other, file.clone())));
        }
    }
    shared.sort_by_key(|(event, _)| Arc::as_ptr(event));
    for changes in shared.chunk_by(|a, b| Arc::ptr_eq(a.0, b.0)) {
        let (event, files) = (changes[0].0, changes.iter().map(|(_, file)| file.clone()));
        match steps.iter_mut().find(|it| it.event().is_some_and(|it| Arc::ptr_eq(it, event))) {
            Some(step) => step.files.extend(files),
            None => steps.push(Step { files: files.collect(), ..Step::of_event(event) }),
        }
    }
}

/// What was done to one file, oldest first.
fn changes(file: &FileHistory, name_now: &Path) -> Vec<(Actor, FileChange)> {
    let change = |at, place, before: &Holds, after: &Holds| FileChange {
        path: file.name_at(at).to_owned(),
        last_name: name_now.to_owned(),
        moved_from: None,
        change: Change { before: before.clone(), after: after.clone() },
        order: (at, place),
        cause: None,
        is_exact: false,
        may_be_folder: false,
        is_suspected: false,
        shared_by: None,
        unseen_since: None,
    };
    let (mut changes, mut at) = (Vec::new(), Moment::FIRST);
    for (place, [before, after]) in file.states.array_windows().enumerate() {
        at = at.max(after.at);
        let Some((actor, is_suspected)) = actor(before, after) else { continue };
        let is_long = before.holds.bytes().is_some()
            && after.since.duration_since(before.until) > ONE_SITTING;
        let is_exact = after.is_exact;
        let unseen_since =
            (!is_exact && (is_long || after.scripts_before > 0)).then_some(before.until);
        let may_be_folder = (&before.holds, &after.holds) == (&Holds::Unknown, &Holds::Nothing)
            && before.proof == Proof::Listed
            && after.cause.event().and_then(|it| it.script()).is_some_and(removes_folders);
        let plain = change(at, place, &before.holds, &after.holds);
        let cause = match &actor {
            Actor::Event(event) => {
                Some((event.clone(), after.cause.effect().unwrap_or(Effect::Unknown)))
            }
            _ => None,
        };
        changes.push((
            actor,
            FileChange { cause, is_exact, may_be_folder, is_suspected, unseen_since, ..plain },
        ));
    }
    for rename in &file.renames {
        let Some(event) = rename.event else { continue };
        let place = file.states.iter().skip(1).take_while(|state| state.at < rename.at).count();
        let holds = file.states.get(place).map_or(&Holds::Unknown, |state| &state.holds);
        let moved = FileChange {
            moved_from: Some(rename.from.clone()),
            ..change(rename.at, place, holds, holds)
        };
        changes.push((Actor::Event(event.clone()), moved));
    }
    changes.sort_by_key(|(_, change)| change.order);
    changes
}

fn removes_folders(script: Script) -> bool {
    script
        .harms()
        .iter()
        .any(|harm| matches!(harm, Harm::Removes { recursive: true, .. } | Harm::Discards(_)))
}

/// Who made a change, and whether that is only suspected. Commits are git's own history.
fn actor(before: &State, after: &State) -> Option<(Actor, bool)> {
    let is_known = |state: &State| state.holds != Holds::Unknown;
    let is_first = !is_known(before) && before.proof == Proof::None && !before.is_dated;
    Some(match after.cause {
        // `rm -f` of what may never have been there.
        Cause::Event(_, Effect::Removes) if is_first => return None,
        // Git logs the filling of a new work tree as a reset.
        Cause::Event(event, Effect::Discards) if is_first && event.session.is_none() => {
            return None;
        }
        Cause::Event(event, _) => (Actor::Event(event.clone()), false),
        Cause::Save(store) => (Actor::Editor(store), false),
        _ if !is_known(before) || !is_known(after) => return None,
        Cause::Unknown(Some((event, Effect::Unknown))) => (Actor::Event(event.clone()), true),
        _ if before.is_committed()
            && (after.is_committed() || after.is_recorded && after.kinds.is_none()) =>
        {
            return None;
        }
        _ => (Actor::Unknown, false),
    })
}

impl Step {
    /// There is at least one change.
    fn new(actor: Actor, changes: Vec<FileChange>) -> Self {
        let mut step = match &actor {
            Actor::Event(event) => Self::of_event(event),
            _ => Self::of_change(actor, &changes[0]),
        };
        step.files.reserve_exact(changes.len());
        changes.into_iter().for_each(|change| step.add(change));
        step.files.retain(FileChange::changes_anything);
        step
    }

    fn of_change(actor: Actor, first: &FileChange) -> Self {
        let digest = |holds: &Holds| holds.bytes().map(|bytes| bytes.content.digest().to_string());
        let FileChange { path, order: (at, _), change: Change { before, after }, .. } = first;
        // What dates a removal is its folder's last change, which moves on.
        let dated = Some(at.time).filter(|_| *after != Holds::Nothing);
        let identity = format!("{path:?}{dated:?}{:?}{:?}", digest(before), digest(after));
        Self { id: id("step", &identity), time: at.time, at: *at, actor, files: Vec::new() }
    }

    fn of_event(event: &Arc<Event>) -> Self {
        // Calls that an agent sends together begin together.
        let file = event.targets().next().filter(|_| event.command().is_none());
        let file = file.map(|it| it.spelling());
        let identity = format!("{}{}{:?}{file:?}", event.began, event.actor, event.command());
        let (id, actor) = (id("step", &identity), Actor::Event(event.clone()));
        Self { id, time: event.time, at: event.moment(), actor, files: Vec::new() }
    }

    /// A step that changes or moves a file several times has made one change.
    fn add(&mut self, next: FileChange) {
        let Some(last) = self.files.last_mut().filter(|it| it.last_name == next.last_name) else {
            return self.files.push(next);
        };
        // A file that the step made has not been moved, wherever it was made.
        let was_there = last.change.before != Holds::Nothing;
        let moved_from = last.moved_from.clone().or(next.moved_from.clone()).filter(|_| was_there);
        let moved_from = moved_from.filter(|from| *from != next.path);
        if last.is_only_a_move() {
            *last = FileChange { moved_from, ..next };
        } else {
            (last.path, last.change.after, last.moved_from) =
                (next.path, next.change.after, moved_from);
        }
    }

    pub fn event(&self) -> Option<&Arc<Event>> {
        match &self.actor {
            Actor::Event(event) => Some(event),
            _ => None,
        }
    }

    /// The last moment at which the step had changed nothing.
    pub fn just_before(&self) -> Moment {
        self.at.on(Side::Before)
    }

    pub fn just_after(&self) -> Moment {
        self.at.on(Side::After)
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

    pub fn is_only_a_move(&self) -> bool {
        self.moved_from.is_some() && self.change.before == self.change.after
    }

    /// A command may name a file and leave it as it was.
    fn changes_anything(&self) -> bool {
        let Change { before, after } = &self.change;
        let [old_mode, new_mode] = self.ends().map(|bytes| bytes?.mode);
        self.moved_from.is_some() || !before.is_same_as(after) || old_mode != new_mode
    }

    pub fn names(&self) -> impl Iterator<Item = &Path> {
        [&self.path, &self.last_name].into_iter().chain(&self.moved_from).map(PathBuf::as_path)
    }

    /// What `show` takes for the two ends. One that no store holds is known while it is on disk.
    pub fn ids(&self) -> [Option<Id>; 2] {
        let on_disk = |bytes: &Bytes| Id::new(bytes.content.digest(), Some(&self.last_name));
        self.ends().map(|end| end.map(|bytes| bytes.id.unwrap_or_else(|| on_disk(bytes))))
    }

    pub fn ends(&self) -> [Option<&Bytes>; 2] {
        [self.change.before.bytes(), self.change.after.bytes()]
    }
}

pub fn prompt_id(prompt: &Prompt) -> String {
    id("prompt", &format!("{}{}", prompt.time, prompt.text()))
}

fn id(sort: &str, identity: &str) -> String {
    format!("{sort}-{}", hex::encode(&Digest::of(identity.as_bytes()).0[..ID_BYTES]))
}
