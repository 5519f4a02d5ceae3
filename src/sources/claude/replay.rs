//! Follows every file of a session through its steps.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use parking_lot::Mutex;

use super::ACTOR;
use super::file::{File, State};
use super::record::Backup;
use super::snapshots::{self, Snapshots};
use super::step::{Agent, CallId, Deed, Step, Touch};
use crate::sources::Reporter;
use crate::timeline::{Action, CopyKind, Effect, Event, Fact, HadRead, Name};

/// What agents read here are not files that anyone could lose.
const NOT_FILES: &[&str] = &["/dev", "/proc", "/sys"];

/// The calls that are on the timeline already. A fork repeats all those of its parent.
#[derive(Default)]
pub struct Calls(Mutex<HashSet<String>>);

pub struct Replay<'a, 's> {
    pub store: Reporter<'a>,
    snapshots: &'s mut Snapshots<'a>,
    calls: &'s Calls,
    /// Those that the client has worked in, as recorded, in order.
    folders: Vec<String>,
    files: HashMap<PathBuf, File<'a>>,
}

impl<'a, 's> Replay<'a, 's> {
    pub fn new(store: Reporter<'a>, snapshots: &'s mut Snapshots<'a>, calls: &'s Calls) -> Self {
        Self { store, snapshots, calls, folders: Vec::new(), files: HashMap::new() }
    }

    pub fn play(&mut self, Step { time, agent, deed }: Step) {
        match deed {
            Deed::Entered(folder) if self.folders.contains(&folder) => {}
            Deed::Entered(folder) => {
                self.local(&folder).into_iter().for_each(|it| self.store.collector.mention(it));
                self.folders.push(folder);
            }
            Deed::BackedUp(tracked, backup) => self.backed_up(&tracked, &backup),
            Deed::Touched(path, touch) => self.touched(&path, touch, agent, time),
            Deed::Ran(run) => run.replay(self, agent, time),
        }
    }

    pub fn finish(self) {
        self.files.into_values().for_each(File::finish);
    }

    pub fn local(&self, recorded: impl AsRef<Path>) -> Option<PathBuf> {
        let recorded = recorded.as_ref();
        let is_file = !NOT_FILES.iter().any(|place| recorded.starts_with(place));
        self.store.collector.host.map.local(recorded).filter(|_| is_file)
    }

    pub fn file(&mut self, path: &Path) -> &mut File<'a> {
        self.files.entry(path.to_owned()).or_insert_with(|| File::new(self.store, path.to_owned()))
    }

    pub fn forget(&mut self, may_have_changed: impl Fn(&Path) -> bool) {
        let files = self.files.iter_mut().filter(|(path, _)| may_have_changed(path));
        files.for_each(|(_, file)| file.forget());
    }

    /// Whether this is the first transcript to tell of the call.
    pub fn claim(&self, call: &CallId) -> bool {
        self.calls.0.lock().insert(call.id.clone())
    }

    fn backed_up(&mut self, tracked: &str, backup: &Backup) {
        let path =
            snapshots::locate(tracked, backup, &self.folders, &self.store.collector.host.map);
        let time = backup.backup_time;
        let copy = backup.backup_file_name.as_deref();
        let name =
            |copy| path.clone().map_or_else(|| snapshots::by_hash(copy, Some(tracked)), Name::Path);
        let snapshot = copy.and_then(|copy| self.snapshots.read(copy, name(copy), time));
        let is_cleaned_up = copy.is_some_and(|copy| !self.snapshots.has(copy));
        match (path, snapshot) {
            (Some(path), Some(snapshot)) => self.file(&path).snapshot(snapshot),
            (Some(path), None) => {
                let file = self.file(&path);
                // A later copy is taken only of a file that has changed, perhaps unseen.
                file.forget_before(time);
                match copy {
                    None => file.trace(time, Fact::Absent),
                    Some(_) if is_cleaned_up => file.trace(time, Fact::Existed),
                    Some(_) => {}
                }
            }
            (None, Some(snapshot)) => snapshot.report(),
            (None, None) => {}
        }
    }

    pub fn touched(&mut self, path: &Path, touch: Touch, agent: Agent, time: Timestamp) {
        let file = self.file(path);
        match touch {
            // After these the agent still does not know the whole file.
            Touch::ReadLines(lines) => return file.held_lines(lines, time),
            Touch::Glimpsed(text) => return file.held_somewhere(&text, time),
            Touch::Read(text) => file.held(State::logged(text), time, CopyKind::OnDisk),
            Touch::Viewed(content, fidelity) => file.held_bytes(content, fidelity, time),
            Touch::Created(text) => {
                file.trace(time, Fact::Absent);
                file.change(None, Some(State::exact(text)), time);
            }
            Touch::Edited { original, edit } => file.edit(original, &edit, time),
            Touch::EditedNotebook { original, text } => {
                file.change(Some(State::logged(original)), Some(State::logged(text)), time);
            }
            Touch::FoundChanged { lines, utf16_length } => {
                file.found_changed(agent, utf16_length);
                file.held_lines(lines, time);
            }
            Touch::Overwrote(call, overwrite) => {
                file.overwrite(overwrite, time);
                if self.claim(&call) {
                    self.store.event(Event {
                        session: call.session,
                        reach: vec![Effect::Replaces.on(path.to_owned())],
                        ..Event::new(time, ACTOR, Action::Overwrote(HadRead::Unknown))
                    });
                }
            }
        }
        self.file(path).seen_by(agent);
    }
}
