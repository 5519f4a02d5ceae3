//! Our own vault, read like any other store.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::looks::LookFindings;
use super::{Collector, Home, Reporter, Source};
use crate::content::{Content, Digest, LOAD_LIMIT};
use crate::disk;
use crate::timeline::{Action, Clue, CopyKind, Event, KnownPaths, Lead, Name, Says, Sighting};
use crate::timeline::{Among, InFile};
use crate::timeline::{CallId, Fact, Side};
use crate::timeline::{Effect, HadRead, Store, StoreKind, Trouble};
use crate::vault::looks::LookLog;
use crate::vault::{Batch, Occasion, Record, Vault, VaultError, Why};

/// Our data folder below a home, on Linux, macOS and Windows.
const DATA_DIRS: &[&str] =
    &[".local/share/unlose", "Library/Application Support/unlose", "AppData/Local/unlose"];
/// Larger copies are read after the likely places.
const SMALL_COPY: u64 = 4 << 20;

pub struct Vaults;

impl Source for Vaults {
    fn read_home(&self, collector: &Collector, home: &Home) {
        let data_dirs = DATA_DIRS.iter().map(|usual| home.path.join(usual));
        for data_dir in data_dirs.filter(|it| *it != collector.host.data_dir) {
            let vaults = Vault::in_data_dir(&data_dir).with_earlier();
            vaults
                .iter()
                .filter(|it| it.root().exists() && collector.host.reaches(it.root()))
                .for_each(|it| read(collector, it));
        }
        if home.is_own() {
            if let Some(place) = Vault::out_of_reach(&collector.host) {
                collector.report(store_at(&place)).problem(&place, Trouble::OutOfReach);
            }
            Vault::of(&collector.host)
                .with_earlier()
                .iter()
                .for_each(|vault| read(collector, vault));
        }
    }
}

fn store_at(place: &std::path::Path) -> Store {
    Store::new("vault", "unlose", StoreKind::Vault, place)
}

fn read(collector: &Collector, vault: &Vault) {
    let store = store_at(vault.root());
    let Some(store) = collector.claim(vault.root()).then(|| collector.look_for(store)).flatten()
    else {
        return;
    };
    let files = match vault.exists().and_then(|_| Ok(vault.batch_files()?)) {
        Ok(files) => files,
        Err(VaultError::UnknownFormat(format)) => {
            return store.problem(vault.root(), Trouble::UnknownFormat(format));
        }
        Err(VaultError::Io(error)) => return store.problem(vault.root(), error),
        Err(VaultError::Busy | VaultError::OutOfReach(_)) => return,
    };
    let batches = files.par_iter().filter_map(|file| {
        let batch = store.check(file, Batch::read(file))?;
        if batch.damaged > 0 {
            store.problem(file, Trouble::Damaged(batch.damaged));
        }
        Some(batch)
    });
    let batches: Vec<_> = batches.collect();
    for (path, time) in recreated(&batches) {
        let host = &collector.host;
        let local = host.map.local(path).filter(|it| host.reaches(it));
        local.into_iter().for_each(|path| store.knows(path, time, Says::Absent));
    }
    let outlived = outlived(&batches);
    let LookFindings { mut copies, mut calls, .. } = read_looks(store, vault);
    for (batch, is_outlived) in batches.into_iter().zip(outlived) {
        let watched =
            batch.occasion.call.as_deref().and_then(|id| calls.get_mut(&CallId::from(id)));
        copies.extend(report_batch(store, vault, batch, is_outlived, watched));
    }
    calls.into_values().for_each(|call| store.echo(call));
    copies.sort_by_key(|copy| copy.digest);

    let missing = Mutex::new(0);
    copies.par_chunk_by(|a, b| a.digest == b.digest).for_each(|same| {
        let (object, same) = (vault.object(same[0].digest), same.to_vec());
        match object.metadata() {
            Err(error) if disk::is_absent(&error) => *missing.lock() += 1,
            Ok(metadata) if metadata.len() > SMALL_COPY => store.later(move |store| {
                if !store.is_out_of_time(&object) {
                    report_copies(store, object, same);
                }
            }),
            _ => report_copies(store, object, same),
        }
    });
    if let count @ 1.. = missing.into_inner() {
        store.problem(vault.root(), Trouble::MissingCopies(count));
    }
}

#[derive(Clone)]
pub(super) struct KeptCopy {
    pub digest: Digest,
    pub sighting: Sighting,
}

fn read_looks<'a>(store: Reporter<'a>, vault: &'a Vault) -> LookFindings<'a> {
    let files = store.check(vault.root(), vault.look_logs()).unwrap_or_default();
    let lines = files.par_iter().filter_map(|file| {
        let log = store.check(file, LookLog::read(file))?;
        if log.damaged > 0 {
            store.problem(file, Trouble::Damaged(log.damaged));
        }
        Some(log.lines)
    });
    LookFindings::of(store, vault, lines.flatten_iter().collect(), &vault.last_looks())
}

/// While another home is read, the user's own vault speaks only of that home's files.
fn is_visiting(store: Reporter, vault: &Vault) -> bool {
    let host = &store.collector.host;
    !host.reaches(&host.data_dir) && !host.reaches(vault.root())
}

/// The place on this machine of a path that a vault has recorded.
pub(super) fn local(store: Reporter, vault: &Vault, path: &Path) -> Option<PathBuf> {
    let host = &store.collector.host;
    host.map.local(path).filter(|it| !is_visiting(store, vault) || host.reaches(it))
}

/// The files that a restore found missing, and when. They are lost again if it is undone.
fn recreated(batches: &[Batch]) -> Vec<(&PathBuf, Timestamp)> {
    let mut all = Vec::new();
    for run in batches.split_inclusive(|batch| batch.occasion.why == Why::Restored) {
        let of = |why| run.iter().filter(move |batch| batch.occasion.why == why);
        let paths =
            |why| of(why).flat_map(|batch| &batch.records).filter_map(|it| it.path.as_ref());
        let Some(restore) = of(Why::Restored).next() else { continue };
        let replaced: HashSet<_> = paths(Why::Replaced).collect();
        let created = paths(Why::Restored).filter(|path| !replaced.contains(path));
        all.extend(created.map(|path| (path, restore.occasion.time)));
    }
    // One that was killed has left no record. It shows in removed bytes that were written anew.
    let mut removed = HashMap::new();
    for Batch { occasion, records, .. } in batches {
        for Record { path, digest, modified, .. } in records {
            let Some((path, written)) = path.as_ref().zip(*modified) else { continue };
            if occasion.why == Why::Replaced {
                let removal = removed.remove(&(path, digest)).filter(|time| *time < written);
                all.extend(removal.map(|_| (path, written)));
            } else if occasion.removes.iter().any(|it| path.starts_with(it)) {
                removed.insert((path, digest), occasion.time);
            } else {
                removed.remove(&(path, digest));
            }
        }
    }
    all
}

/// For each batch, whether all of its files were copied again later, untouched.
fn outlived(batches: &[Batch]) -> Vec<bool> {
    let mut later = HashSet::new();
    let newest_first = batches.iter().rev().map(|batch| {
        let states = || batch.records.iter().map(|it| (&it.path, it.digest, it.modified));
        let is_outlived = states().all(|state| later.contains(&state));
        later.extend(states());
        is_outlived
    });
    newest_first.collect::<Vec<_>>().into_iter().rev().collect()
}

/// Reports what a batch tells without bytes, and returns the rest. `watched` is its call's event,
/// if the guard saw that call end.
fn report_batch(
    store: Reporter,
    vault: &Vault,
    mut batch: Batch,
    is_outlived: bool,
    watched: Option<&mut Event>,
) -> Vec<KeptCopy> {
    let local = |path: &PathBuf| local(store, vault, path);
    batch.records.retain_mut(|record| match &record.path {
        // The archive of a repository's history is no file's copy.
        _ if record.is_history() => false,
        Some(path) => {
            record.path = local(path);
            record.path.is_some()
        }
        None => !is_visiting(store, vault),
    });
    let Batch { occasion, records, uncopied, .. } = batch;
    let uncopied: Vec<_> = uncopied.iter().filter_map(local).collect();

    let [removes, mut changes] = [&occasion.removes, &occasion.changes]
        .map(|paths| paths.iter().filter_map(local).collect::<Vec<_>>());
    if removes.is_empty() && changes.is_empty() {
        changes.extend(records.iter().filter_map(|it| it.path.clone()).chain(uncopied.clone()));
    }
    // The guard copies before the user answers, so the call may never have run.
    let has_run = || records.is_empty() || !(is_outlived || records.iter().all(Record::is_on_disk));
    match (event(&occasion, removes, changes), watched) {
        (Some(event), Some(watched)) if watched.command().is_some() => {
            watched.reach.extend(event.reach)
        }
        (Some(event), None) if event.action == Action::Restored || has_run() => store.echo(event),
        _ => {}
    }
    let call = occasion.call.as_deref().map(|id| (CallId::from(id), Side::Before));
    for path in uncopied {
        store.fact(Fact { call, ..Fact::new(path, occasion.time, Says::Existed) });
    }

    let told: Option<Arc<str>> = occasion.command.or(occasion.tool).map(Into::into);
    let copy = |record: Record| KeptCopy {
        digest: record.digest,
        sighting: Sighting { call, ..sighting(record, occasion.why, told.clone()) },
    };
    records.into_iter().map(copy).collect()
}

fn event(occasion: &Occasion, removes: Vec<PathBuf>, changes: Vec<PathBuf>) -> Option<Event> {
    let agent = occasion.agent.as_deref().unwrap_or("Claude");
    let (actor, action, effect) = match occasion.why {
        Why::Edit if !removes.is_empty() => (agent, Action::Deleted, Effect::Removes),
        Why::Edit => (agent, Action::Edited, Effect::Edits),
        Why::Overwrite => (agent, Action::Overwrote(HadRead::Unknown), Effect::Replaces),
        Why::Command => (agent, Action::Ran(occasion.command.clone()?), Effect::Replaces),
        Why::Replaced => ("unlose", Action::Restored, Effect::Removes),
        Why::Restored => ("unlose", Action::Restored, Effect::Replaces),
        Why::Precaution | Why::Rescued => return None,
    };
    let removes = removes.into_iter().map(|path| Effect::Removes.on(path));
    let reach = removes.chain(changes.into_iter().map(|path| effect.on(path)));
    // The user may yet have refused the call.
    let event = Event::new(occasion.time, actor.to_owned(), action)
        .reaching(reach.map(|it| it.among(Among::Some)));
    (!event.reach.is_empty()).then(|| Event {
        session: occasion.session.as_deref().map(Into::into),
        call: occasion.call.as_deref().map(Into::into),
        ..event
    })
}

fn sighting(record: Record, why: Why, occasion: Option<Arc<str>>) -> Sighting {
    let kind = match why {
        Why::Edit | Why::Overwrite | Why::Command | Why::Replaced => CopyKind::BeforeChange,
        Why::Precaution | Why::Restored | Why::Rescued => CopyKind::OnDisk,
    };
    let sighting = Sighting {
        fidelity: record.fidelity.into(),
        mode: record.mode.map(Into::into),
        kind,
        occasion,
        in_file: record.modified.map_or(InFile::Then, InFile::Since),
        ..Sighting::new(record.path, record.time)
    };
    let Some(from) = record.provenance else { return sighting };
    let name = match sighting.name {
        Name::Unknown if from.label.is_some() || !from.guessed_paths.is_empty() => {
            Name::Clue(Arc::new(Remembered { label: from.label, guesses: from.guessed_paths }))
        }
        name => name,
    };
    Sighting {
        name,
        kind: from.kind.into(),
        tolerance: from.tolerance.into(),
        excerpt: from.excerpt.map(|excerpt| Arc::new(excerpt.into())),
        occasion: from.occasion.map(Into::into),
        ..sighting
    }
}

/// Reports every sighting of one object, unless it no longer holds what they are of.
fn report_copies(store: Reporter, object: PathBuf, copies: Vec<KeptCopy>) {
    let Some(content) = load(store, &object) else { return };
    if copies.iter().any(|copy| copy.digest != content.digest()) {
        return store.problem(&object, Trouble::Damaged(copies.len()));
    }
    copies.into_iter().for_each(|copy| store.saw(content.clone(), copy.sighting));
}

fn load(store: Reporter, object: &std::path::Path) -> Option<Content> {
    let (file, metadata) = store.open(object)?;
    let size = metadata.len();
    if size > SMALL_COPY {
        let is_text = super::reporter::starts_as_text(&file);
        if is_text && size > LOAD_LIMIT {
            store.problem(object, Trouble::TooLargeToSearch);
        }
        if !is_text || size > LOAD_LIMIT {
            return store.check(object, store.collector.contents.streamed(object));
        }
    }
    let bytes = store.check(object, disk::read_open(&file, size, LOAD_LIMIT))?;
    Some(store.collector.contents.in_file(&bytes, object))
}

/// What was known of nameless bytes when they were rescued.
#[derive(Debug)]
struct Remembered {
    label: Option<String>,
    guesses: Vec<PathBuf>,
}

impl Clue for Remembered {
    fn label(&self) -> Option<String> {
        self.label.clone()
    }

    fn follow(&self, _: &KnownPaths) -> Lead {
        Lead::Guesses(self.guesses.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_that_a_killed_restore_wrote_again_show_that_the_file_had_gone() {
        let (file, at) = (PathBuf::from("notes/a.md"), |it| Timestamp::from_second(it).unwrap());
        let batch = |why, time, written, removes: &[&str]| {
            let record = Record::new(Some(file.clone()), Digest::of(b"a"), 1, at(time));
            let removes = removes.iter().map(PathBuf::from).collect();
            Batch {
                occasion: Occasion { removes, ..Occasion::new(why, at(time)) },
                records: vec![Record { modified: Some(at(written)), ..record }],
                uncopied: Vec::new(),
                damaged: 0,
            }
        };
        let removal = batch(Why::Command, 10, 1, &["notes"]);
        let rolled_back = [removal.clone(), batch(Why::Replaced, 30, 20, &[])];
        assert_eq!(recreated(&rolled_back), [(&file, at(20))]);
        let never_removed = [removal, batch(Why::Replaced, 30, 1, &[])];
        assert_eq!(recreated(&never_removed), []);
    }
}
