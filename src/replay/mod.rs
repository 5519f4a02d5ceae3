//! The one engine for all agents: calls in, facts out.
//!
//! It follows each [`file`] through the calls of a session, and reports every state that the file
//! can be shown to have had. Edits that lack a whole text to start from wait for [`rebuild`].

mod command;
mod file;
mod listed;
mod printed;
mod rebuild;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use rayon::prelude::*;

use self::file::{File, When};
use self::rebuild::Chain;
use crate::agents::{AGENTS, Agent, Before, Call, CallAction, Log, LogWriter, Record};
use crate::disk;
use crate::shell::Dialect;
use crate::sources::unknown_versions::{self, LogRead, Tally};
use crate::sources::{Collector, Home, Reporter, Source};
use crate::timeline::{Action, Effect, Event, Outcome, Prompt, Reach, Says, Side, StoreId, Target};

/// The logs of all the agents, as one source.
pub struct Agents;

impl Source for Agents {
    fn read_home(&self, collector: &Collector, home: &Home) {
        let shared = Arc::<Shared>::default();
        AGENTS.par_iter().with_max_len(1).for_each(|&agent| {
            let contain = |read: &dyn Fn()| collector.contain(agent.program(), &home.path, read);
            let read_logs = || {
                // A bridge keeps the order, and a fresh loss is likeliest to be in the newest log.
                let logs = agent.logs(collector, home).into_iter().par_bridge();
                logs.for_each(|log| shared.read(agent, Reporter::new(collector, log.store), log));
            };
            rayon::join(
                || contain(&|| agent.read_other_stores(collector, home)),
                || contain(&read_logs),
            );
        });
        collector.last(move |collector| shared.finish(collector));
        if home.is_own() {
            collector.last(unknown_versions::report);
        }
    }
}

/// What has to wait until all the stores have been read.
#[derive(Default)]
struct Shared {
    chains: Mutex<Vec<(PathBuf, Chain)>>,
    /// By session.
    prompts: Mutex<HashMap<Arc<str>, Vec<Arc<Prompt>>>>,
    /// What subagents did whose logs lack the user's prompt. They have their task in its place.
    delegated: Mutex<Vec<(StoreId, Event)>>,
}

impl Shared {
    fn read(self: &Arc<Self>, agent: &'static dyn Agent, store: Reporter, log: Log) {
        let (shared, Log { place, is_postponed, read, .. }) = (self.clone(), log);
        let play = move |store: Reporter| {
            if !(is_postponed && store.is_out_of_time(&place)) {
                let tally = Replay::play(agent, store, &shared, read);
                store.collector.logs_read.lock().push(LogRead { store: store.id(), place, tally });
            }
        };
        if is_postponed { store.later(play) } else { play(store) }
    }

    fn finish(&self, collector: &Collector) {
        let prompts = self.prompts.lock();
        for (store, mut event) in mem::take(&mut *self.delegated.lock()) {
            let given = event.prompt.as_ref().map_or(event.began, |task| task.time);
            let asked = event.session.as_deref().and_then(|id| prompts.get(id));
            let earlier = asked.into_iter().flatten().filter(|prompt| prompt.time <= given);
            event.prompt = earlier.max_by_key(|prompt| prompt.time).cloned().or(event.prompt);
            Reporter::new(collector, store).event(event);
        }
        rebuild::rebuild(collector, mem::take(&mut self.chains.lock()));
    }
}

/// One session, at the point that its log has been read to.
struct Replay<'a> {
    agent: &'static dyn Agent,
    store: Reporter<'a>,
    shared: &'a Shared,
    files: BTreeMap<PathBuf, File<'a>>,
    /// The user's latest.
    prompt: Option<Arc<Prompt>>,
    /// The prompt that each subagent works for, as it may go on after the next one.
    tasks: HashMap<Arc<str>, Arc<Prompt>>,
    /// How many calls there have been.
    calls: u32,
    has_project: bool,
}

impl<'a> Replay<'a> {
    fn play(
        agent: &'static dyn Agent,
        store: Reporter<'a>,
        shared: &'a Shared,
        read: impl FnOnce(&mut LogWriter),
    ) -> Tally {
        let (files, prompt, tasks, calls, has_project) = Default::default();
        let mut replay = Self { agent, store, shared, files, prompt, tasks, calls, has_project };
        let mut take = |record| replay.take(record);
        let mut log = LogWriter::new(store, &mut take);
        read(&mut log);
        log.record(Record::Restart);
        log.tally
    }

    fn take(&mut self, record: Record) {
        let collector = self.store.collector;
        match record {
            Record::Folder(folder) => {
                if !mem::replace(&mut self.has_project, true) {
                    collector.findings.lock().projects.insert(folder.clone());
                }
                collector.mention(folder);
            }
            Record::Prompt { prompt, subagent: Some(subagent), .. } => {
                self.tasks.insert(subagent, self.prompt.clone().unwrap_or(prompt));
            }
            Record::Prompt { prompt, session, subagent: None } => {
                let mut prompts = self.shared.prompts.lock();
                prompts.entry(session.unwrap_or_default()).or_default().push(prompt.clone());
                self.prompt = Some(prompt);
            }
            Record::Call(call) => self.call(call),
            Record::Backup(mut backup) => {
                backup.sighting.order = self.calls + 1;
                match backup.sighting.name.path().map(Path::to_owned) {
                    Some(path) => self.file(&path).backed_up(*backup),
                    None => backup.report(collector),
                }
            }
            Record::NoBackup(fact) => {
                // A later copy is taken only of a file that has changed, perhaps unseen.
                self.file(&fact.path).forget_older_than(fact.time);
                self.store.fact(fact);
            }
            Record::Hash(path, digest) => self.file(&path).hashes.push(digest),
            Record::Restart => {
                let chains = mem::take(&mut self.files).into_values().filter_map(File::finish);
                let chains: Vec<_> = chains.collect();
                self.shared.chains.lock().extend(chains);
                (self.prompt, self.calls) = (None, 0);
            }
        }
    }

    fn call(&mut self, call: Call) {
        let Call { id, session, subagent, cwd, began, ended, actions } = call;
        self.calls += 1;
        let task = subagent.as_ref().and_then(|subagent| self.tasks.get(subagent));
        let prompt = task.or(self.prompt.as_ref()).cloned();
        let when = When::new(ended, self.calls, id);
        let (action, dialect, reach, outcome) = Default::default();
        let mut call = Current { when, began, cwd, subagent, action, dialect, reach, outcome };
        self.act(actions, &mut call, None);

        let Current { when, subagent, action: Some(action), dialect, mut reach, outcome, .. } =
            call
        else {
            return;
        };
        let When { call, order, .. } = when;
        reach.shrink_to_fit();
        let event = Event::new(ended, self.agent.actor(), action);
        let event = Event {
            began,
            session,
            prompt,
            call,
            order,
            outcome,
            subagent,
            dialect,
            reach,
            ..event
        };
        match event.subagent.is_some() && self.prompt.is_none() {
            true => self.shared.delegated.lock().push((self.store.id(), event)),
            false => self.store.event(event),
        }
    }

    /// `place` is that of the command which asked for these, if they are part of a script.
    fn act(&mut self, actions: Vec<CallAction>, call: &mut Current, place: Option<usize>) {
        let (host, mut actions) = (&self.store.collector.host, actions.into_iter());
        // A move and the edit that goes with it are two parts.
        for part in (0..).step_by(2).map(|part| place.unwrap_or(part)) {
            let Some(action) = actions.next() else { break };
            let mut later = actions.as_slice().iter().flat_map(CallAction::paths);
            let is_final = place.is_none() && !later.any(|it| action.paths().any(|own| own == it));
            let local = |recorded: &String| LogWriter::locate(host, call.cwd.as_deref(), recorded);
            let [path, destination] = [0, 1].map(|nth| action.paths().nth(nth).and_then(local));
            match (action, path) {
                (CallAction::Run(run), _) => command::replay(self, *run, call),
                (CallAction::List(names), _) => {
                    names
                        .iter()
                        .filter_map(local)
                        .for_each(|it| self.named(it, Says::Existed, &call.when));
                }
                (CallAction::Read { shown, .. }, Some(path)) => {
                    self.file(&path).shown(shown, &call.subagent, &call.when);
                }
                (CallAction::Noticed { lines, utf16_length, .. }, Some(path)) => {
                    self.file(&path).noticed(lines, utf16_length, &call.subagent, &call.when);
                }
                (action, Some(from)) => {
                    let to = destination.unwrap_or_else(|| from.clone());
                    self.change(action, [from, to], call, (part, is_final));
                }
                (_, None) => {}
            }
        }
    }

    /// `is_final` says that no later part of the call changes the file again.
    fn change(
        &mut self,
        action: CallAction,
        [from, to]: [PathBuf; 2],
        call: &mut Current,
        (mut part, is_final): (usize, bool),
    ) {
        let earlier =
            call.reach.iter().rfind(|it| (it.part as usize) < part && it.target.covers(&from));
        let start = earlier.map_or_else(|| call.when, |it| call.when.during(it.part as usize));
        if from != to {
            call.reach.push(Reach::moving(from.clone(), to.clone()).in_part(part));
            part += 1;
        }
        let end = if is_final { call.when.on(Side::After) } else { call.when.during(part) };
        let (logs_every_read, file) = (self.agent.logs_every_read(), self.file(&from));
        let (did, effect) = match action {
            CallAction::Write { before, text, patch, .. } => {
                let was_there = || file.was_there(call.began, end.time);
                let (did, before) =
                    match (matches!(before, Before::Unknown).then(was_there), before) {
                        (Some(Some(false)), _) | (_, Before::Nothing) => {
                            (Action::Created, Before::Nothing)
                        }
                        (Some(None), before) => (Action::Created, before),
                        (_, before) => (Action::Overwrote(file.had_read(logs_every_read)), before),
                    };
                file.write(before, text, &patch, [&start, &end]);
                (did, Effect::Replaces)
            }
            CallAction::Edit { before, edit, .. } => {
                let edited = file.edit(before, edit, &to, [&start, &end]);
                self.file(&to).edited(edited, &end);
                (Action::Edited, Effect::Edits)
            }
            CallAction::Delete { before, .. } => {
                file.delete(before, &start);
                (Action::Deleted, Effect::Removes)
            }
            _ => return,
        };
        self.file(&to).seen_by(&call.subagent);
        call.reach.push(effect.on(to).in_part(part));
        // A patch that does different things to its files is an edit, unless it overwrites one.
        call.action = Some(match (call.action.take(), did) {
            (Some(kept @ (Action::Ran(_) | Action::Overwrote(_))), _) => kept,
            (None, did) | (_, did @ Action::Overwrote(_)) => did,
            (Some(earlier), did) if earlier == did => did,
            _ => Action::Edited,
        });
    }

    fn file(&mut self, path: &Path) -> &mut File<'a> {
        self.files.entry(path.to_owned()).or_insert_with(|| File::new(self.store, path.to_owned()))
    }

    fn files_in(&mut self, target: &Target) -> impl Iterator<Item = &mut File<'a>> {
        let from_there = self.files.range_mut(target.base().to_owned()..);
        let below = from_there.take_while(|(path, _)| path.starts_with(target.base()));
        below.filter(|(path, _)| target.covers(path)).map(|(_, file)| file)
    }

    /// Reports a file that an output named. That it is there is no news while it still is.
    fn named(&self, path: PathBuf, says: Says, when: &When) {
        if says == Says::Modified || !disk::may_exist(&path) {
            self.store.fact(when.fact(path, says));
        }
    }
}

/// The call that is being replayed, with what it has done so far. That becomes its event.
struct Current {
    when: When,
    began: Timestamp,
    /// As recorded.
    cwd: Option<Arc<str>>,
    subagent: Option<Arc<str>>,
    action: Option<Action>,
    dialect: Dialect,
    reach: Vec<Reach>,
    outcome: Option<Outcome>,
}

/// Reads and replays a log that is in memory, on a machine that has no files.
#[cfg(any(test, fuzzing))]
pub fn fuzz(parse: crate::agents::Parser, bytes: &[u8]) {
    use crate::timeline::{Store, StoreKind};
    let nowhere = Path::new("/nonexistent");
    let collector = Collector::new(crate::Host::confined(nowhere), Default::default());
    let store = collector.report(Store::new("fuzz", "", StoreKind::Conversation, nowhere));
    let shared = Shared::default();
    Replay::play(AGENTS[0], store, &shared, |log| {
        log.entered("/nonexistent");
        parse(log, bytes);
    });
    shared.finish(&collector);
}

#[cfg(any(test, fuzzing))]
pub const PARSERS: &[crate::Parser] = {
    use crate::agents::parsers::*;
    &[
        ("antigravity", |bytes| fuzz(antigravity, bytes)),
        ("apply-patch", fuzz_request),
        ("claude", |bytes| fuzz(claude, bytes)),
        ("codex", |bytes| fuzz(codex, bytes)),
        ("copilot", |bytes| fuzz(copilot, bytes)),
        ("cursor", |bytes| fuzz(cursor, bytes)),
        ("gemini", |bytes| fuzz(gemini, bytes)),
        ("opencode", |bytes| fuzz(opencode, bytes)),
        ("patch", fuzz_patch),
        ("qwen", |bytes| fuzz(qwen, bytes)),
    ]
};
