//! The guard's looks, played through in order: which call changed which file.
//!
//! A change is that of a call that was running when it was found. A call whose end was never seen
//! may have been refused, so it gets none. What is left over happened between calls.
//!
//! A log dates a call a little apart from its hooks. So a state that a call gave is never reported
//! again without that call at about the same time, where it could land on the call's other side.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use jiff::{SignedDuration, Timestamp};

use super::Reporter;
use super::vault::{KeptCopy, local};
use crate::timeline::{Action, CallId, CopyKind, Effect, Event, Fact, HadRead, InFile, Outcome};
use crate::timeline::{Says, Side, Sighting, Watch};
use crate::vault::last_look::LastLook;
use crate::vault::looks::{CallBegan, CallEnded, Look, LookLine, Observation, SeenFile};
use crate::vault::{Vault, Why};

/// How far from its hooks a log may date a call.
const APART: SignedDuration = SignedDuration::from_secs(2);

/// A file, or its absence, at a time.
#[derive(Clone, Copy)]
struct FileAt {
    time: Timestamp,
    file: Option<SeenFile>,
}

#[derive(Clone, Copy)]
struct SeenChange<'a> {
    path: &'a Path,
    before: FileAt,
    after: FileAt,
    /// An earlier change has only just told of the state before this one.
    follows_closely: bool,
}

struct WatchedCall<'a> {
    began: &'a CallBegan,
    ended: &'a CallEnded,
    changes: HashMap<&'a Path, SeenChange<'a>>,
    /// For some of them, the other calls that could have made them.
    shared_with: HashMap<&'a Path, Vec<CallId>>,
    is_shared: bool,
    is_whole: bool,
}

#[derive(Default)]
struct Playback<'a> {
    files: HashMap<&'a Path, FileAt>,
    /// When each project was last looked at.
    projects: HashMap<&'a Path, Timestamp>,
    first_looks: HashMap<&'a Path, Timestamp>,
    /// What each file was before a look at its project first found it changed.
    earliest: HashMap<&'a Path, FileAt>,
    last_changed: HashMap<&'a Path, Timestamp>,
    running: Vec<WatchedCall<'a>>,
    finished: Vec<WatchedCall<'a>>,
    between_calls: Vec<SeenChange<'a>>,
}

/// What is left for the vault's reader to report.
pub(super) struct LookFindings<'a> {
    store: Reporter<'a>,
    vault: &'a Vault,
    pub copies: Vec<KeptCopy>,
    pub calls: HashMap<CallId, Event>,
}

impl FileAt {
    fn is_like(self, other: Self) -> bool {
        match self.file.zip(other.file) {
            Some((own, others)) => own.is_like(&others),
            None => self.file == other.file,
        }
    }

    fn has_copy(self) -> bool {
        self.file.is_some_and(|it| it.digest.is_some())
    }
}

impl WatchedCall<'_> {
    fn id(&self) -> Option<CallId> {
        self.began.occasion.call.as_deref().map(CallId::from)
    }
}

impl<'a> Playback<'a> {
    fn of(lines: &'a [LookLine]) -> Self {
        let (mut latest, mut ends) = (HashMap::new(), HashMap::new());
        for (at, line) in lines.iter().enumerate() {
            match line {
                LookLine::Began(began) => drop(latest.insert(began.key, at)),
                LookLine::Ended(end) => ends.extend(latest.remove(&end.key).map(|at| (at, end))),
                LookLine::Look(_) => {}
            }
        }
        let mut played = Self::default();
        for (at, line) in lines.iter().enumerate() {
            match line {
                LookLine::Look(look) => played.look(look),
                LookLine::Began(began) => {
                    played.projects.extend(began.projects.iter().map(|it| (&**it, line.time())));
                    for root in &began.projects {
                        played.first_looks.entry(root).or_insert(line.time());
                    }
                    played.running.extend(ends.get(&at).map(|&ended| WatchedCall {
                        began,
                        ended,
                        changes: HashMap::new(),
                        shared_with: HashMap::new(),
                        is_shared: false,
                        is_whole: ended.unwatched.is_empty(),
                    }));
                }
                LookLine::Ended(ended) => {
                    let done = played.running.extract_if(.., |it| it.began.key == ended.key);
                    played.finished.extend(done);
                }
            }
        }
        played
    }

    fn look(&mut self, look: &'a Look) {
        let previous =
            look.project.as_ref().and_then(|it| self.projects.insert(&it.root, look.time));
        for Observation { path, was, is } in &look.files {
            let after = FileAt { time: look.time, file: *is };
            let told = self.files.insert(path, after);
            let before = look.project.as_ref().map_or(told, |project| {
                let was = FileAt { time: project.since, file: *was };
                // No look has found it changed, so the first one saw it like this.
                let first =
                    self.first_looks.get(&*project.root).map_or(was.time, |it| was.time.min(*it));
                let is_older = was.file.is_some_and(|it| it.modified < first);
                self.earliest
                    .entry(path)
                    .or_insert(FileAt { time: if is_older { first } else { was.time }, ..was });
                // An edit, or a look at a project around this one, may have seen it since.
                let later = told.filter(|it| it.time >= was.time).unwrap_or(was);
                if !later.is_like(was) {
                    return Some(later);
                }
                let file = if was.has_copy() { was.file } else { later.file };
                Some(FileAt { time: later.time.max(previous.unwrap_or(later.time)), file })
            });
            if let Some(before) = before.filter(|it| !it.is_like(after)) {
                let last = self.last_changed.insert(path, look.time);
                let follows_closely = last.is_some_and(|it| before.time.duration_since(it) < APART);
                self.credit(SeenChange { path, before, after, follows_closely });
            }
        }
    }

    /// Of several calls, one that names the file is believed. Otherwise they share the change, which
    /// lies at the one that ends first.
    fn credit(&mut self, mut change: SeenChange<'a>) {
        let covers = |places: &[PathBuf]| places.iter().any(|it| change.path.starts_with(it));
        let was_waiting = |it: &WatchedCall| {
            let written = change.after.file.map(|file| file.modified).zip(it.ended.approved);
            written
                .is_some_and(|(written, until)| (it.began.occasion.time..until).contains(&written))
        };
        let is_named = self.running.iter().any(|it| covers(&it.began.names) && !was_waiting(it));
        let could = |it: &WatchedCall| {
            covers(if is_named { &it.began.names } else { &it.began.projects }) && !was_waiting(it)
        };
        let calls: Vec<_> =
            (0..self.running.len()).filter(|&at| could(&self.running[at])).collect();
        let maker = calls.iter().copied().min_by_key(|&at| self.running[at].ended.time);
        let others = calls.iter().filter(|&&at| Some(at) != maker);
        let others: Vec<_> = others.filter_map(|&at| self.running[at].id()).collect();
        for (at, call) in self.running.iter_mut().enumerate() {
            call.is_shared |= calls.len() > 1 && calls.contains(&at);
            if maker == Some(at) && !others.is_empty() {
                call.shared_with.entry(change.path).or_default().extend(&others);
            }
            match call.changes.remove(change.path) {
                Some(earlier) if maker == Some(at) => change.before = earlier.before,
                // It came before this one, though its call ends later. Only its time can say so.
                Some(earlier) => {
                    (call.is_shared, call.is_whole) = (true, false);
                    self.between_calls.push(earlier);
                }
                None => {}
            }
        }
        match maker {
            Some(_) if change.before.is_like(change.after) => {}
            Some(at) => drop(self.running[at].changes.insert(change.path, change)),
            None => self.between_calls.push(change),
        }
    }
}

impl<'a> LookFindings<'a> {
    /// Reports what the looks tell without bytes.
    pub fn of(
        store: Reporter<'a>,
        vault: &'a Vault,
        mut lines: Vec<LookLine>,
        last: &[LastLook],
    ) -> Self {
        lines.sort_by_key(LookLine::time);
        let played = Playback::of(&lines);
        let mut found = Self { store, vault, copies: Vec::new(), calls: HashMap::new() };
        let is_told = |path: &Path| {
            played.earliest.contains_key(path)
                && played.files.get(path).is_some_and(|it| it.has_copy())
        };
        let standing = last.iter().flat_map(|look| {
            let copies = look.copies().filter(|(path, _)| !is_told(path));
            copies.map(|(path, file)| (path, FileAt { time: look.time, file: Some(file) }))
        });
        let earliest = played.earliest.iter().map(|(path, at)| (path.to_path_buf(), *at));
        for (path, at) in standing.chain(earliest.filter(|(_, at)| at.has_copy())) {
            let in_file = at.file.map_or(InFile::Then, |it| InFile::Since(it.modified));
            found.state(&path, at, Sighting { in_file, ..Sighting::new(None, at.time) });
        }
        for together in played.between_calls.chunk_by(|a, b| a.after.time == b.after.time) {
            found.changes(together.to_vec(), None);
        }
        played.finished.iter().for_each(|call| found.call(call));
        found
    }

    fn call(&mut self, call: &WatchedCall) {
        let WatchedCall { began: CallBegan { occasion, projects, names, .. }, ended, .. } = call;
        let Some(id) = call.id() else { return };
        let mut changes: Vec<_> = call.changes.values().copied().collect();
        changes.sort_by_key(|change| change.path);
        let command = ended.command.as_ref().or(occasion.command.as_ref());
        let told = command.or(occasion.tool.as_ref()).cloned().unwrap_or_default();
        let (action, effect) = match occasion.why {
            _ if command.is_none() && changes.is_empty() && !call.is_shared => return,
            Why::Command => (Action::Ran(told.clone()), None),
            _ if changes.iter().all(|it| it.before.file.is_none()) => {
                (Action::Created, Some(Effect::Replaces))
            }
            _ if changes.iter().all(|it| it.after.file.is_none()) => {
                (Action::Deleted, Some(Effect::Removes))
            }
            Why::Overwrite => (Action::Overwrote(HadRead::Unknown), Some(Effect::Replaces)),
            _ => (Action::Edited, Some(Effect::Edits)),
        };
        let (store, vault) = (self.store, self.vault);
        let place = |path: &Path| local(store, vault, path);
        let Some(folder) = projects.iter().chain(names).next().and_then(|it| place(it)) else {
            return;
        };
        // A log has a move at its new name alone.
        let named =
            changes.iter().filter(|it| it.after.file.is_some() || action == Action::Deleted);
        let reach: Vec<_> = named.filter_map(|it| Some(effect?.on(place(it.path)?))).collect();
        let event = Event::new(ended.time, occasion.agent.clone().unwrap_or_default(), action)
            .reaching(reach);
        let shared = changes.iter().filter_map(|it| call.shared_with.get_key_value(it.path));
        let shared = shared.flat_map(|(path, others)| others.iter().map(move |id| (path, *id)));
        let shared_with = shared.filter_map(|(path, id)| Some((place(path)?, id))).collect();
        let uncopied = self.changes(changes, Some((id, told.into())));
        let event = Event {
            began: occasion.time,
            session: occasion.session.as_deref().map(Into::into),
            call: Some(id),
            outcome: command
                .map(|_| if ended.failed { Outcome::Failed } else { Outcome::Succeeded }),
            watch: Some(Box::new(Watch {
                folder,
                is_whole: call.is_whole,
                is_shared: call.is_shared,
                shared_with,
                uncopied,
            })),
            ..event
        };
        self.calls.insert(id, event);
    }

    /// Reports changes that were made together. Gives the files whose old bytes have no copy.
    fn changes(
        &mut self,
        mut changes: Vec<SeenChange>,
        call: Option<(CallId, Arc<str>)>,
    ) -> Vec<PathBuf> {
        let moves = pair_moves(&mut changes);
        let arrivals: HashSet<_> = moves.values().copied().collect();
        let on = |side, time| Sighting {
            call: call.as_ref().map(|(id, _)| (*id, side)),
            occasion: call.as_ref().map(|(_, told)| told.clone()),
            ..Sighting::new(None, time)
        };
        let mut uncopied = Vec::new();
        for SeenChange { path, before, after, follows_closely } in changes {
            let is_implied = before.file.is_none() && arrivals.contains(path);
            if !is_implied && (call.is_some() || !follows_closely) {
                let is_parting = call.is_some() && !moves.contains_key(path);
                let kind = if is_parting { CopyKind::BeforeChange } else { CopyKind::OnDisk };
                let has_copy =
                    self.state(path, before, Sighting { kind, ..on(Side::Before, before.time) });
                let is_lost = before.file.is_some() && !has_copy && is_parting;
                uncopied.extend(local(self.store, self.vault, path).filter(|_| is_lost));
            }
            // Between calls, the file's own date tells when.
            let written = after.file.map(|it| it.modified).filter(|_| call.is_none());
            let written = written.filter(|it| (before.time..after.time).contains(it));
            let in_file = written.map_or(InFile::Then, InFile::Since);
            let sighting = Sighting { in_file, ..on(Side::After, written.unwrap_or(after.time)) };
            match moves.get(path).and_then(|to| local(self.store, self.vault, to)) {
                Some(to) => self.fact(path, Says::MovedTo(to), sighting),
                None => drop(self.state(path, after, sighting)),
            }
        }
        uncopied
    }

    /// `sighting` tells when and at which call. Says whether the file has a copy.
    fn state(&mut self, path: &Path, at: FileAt, sighting: Sighting) -> bool {
        let digest = at.file.and_then(|it| it.digest).filter(|it| self.vault.object(*it).exists());
        let Some((digest, file)) = digest.zip(at.file) else {
            self.fact(path, if at.file.is_some() { Says::Existed } else { Says::Absent }, sighting);
            return false;
        };
        if let Some(path) = local(self.store, self.vault, path) {
            let sighting =
                Sighting { name: path.into(), mode: file.mode.map(Into::into), ..sighting };
            self.copies.push(KeptCopy { digest, sighting });
        }
        true
    }

    fn fact(&self, path: &Path, says: Says, Sighting { time, call, .. }: Sighting) {
        if let Some(path) = local(self.store, self.vault, path) {
            self.store.fact(Fact { call, ..Fact::new(path, time, says) });
        }
    }
}

/// Where each file that went has landed. A move keeps a file's size and date, and mostly its name.
fn pair_moves<'a>(changes: &mut [SeenChange<'a>]) -> HashMap<&'a Path, &'a Path> {
    let (mut moves, mut landed) = (HashMap::new(), HashSet::new());
    for by_name in [true, false] {
        let key = |path: &'a Path, it: SeenFile| {
            (path.file_name().filter(|_| by_name), it.size, it.modified)
        };
        let mut arrivals: HashMap<_, Vec<_>> = HashMap::new();
        for change in changes.iter().filter(|it| !landed.contains(it.path)) {
            let is_other =
                |new: &SeenFile| change.before.file.is_none_or(|old| old.modified != new.modified);
            if let Some(file) = change.after.file.filter(is_other) {
                arrivals.entry(key(change.path, file)).or_default().push((change.path, file));
            }
        }
        for change in changes.iter_mut().filter(|it| it.after.file.is_none()) {
            let Some(file) =
                change.before.file.as_mut().filter(|_| !moves.contains_key(change.path))
            else {
                continue;
            };
            let alike = arrivals.entry(key(change.path, *file)).or_default();
            if let Some(at) = alike.iter().position(|(_, it)| it.is_like(file)) {
                let (to, moved) = alike.swap_remove(at);
                file.digest = file.digest.or(moved.digest);
                moves.insert(change.path, to);
                landed.insert(to);
            }
        }
    }
    moves
}
