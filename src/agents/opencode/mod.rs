//! opencode: the sessions in its database, and its snapshots of a project.
//!
//! Seen against 1.19.5 and 2.2.5, in the samples whose names start with `opencode`. The database also
//! has the user's credentials, in tables that are never asked for.

mod hook;
mod messages;
mod snapshots;
#[cfg(test)]
mod tests;
mod tools;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use self::hook::HOOK;
#[cfg(any(test, fuzzing))]
pub use self::messages::parse;
use super::hook::HookFormat;
use super::turn::{Running, TurnState};
use super::{Agent, DataFolder, Log};
use crate::disk;
use crate::sources::{Collector, Home, Reporter, unknown_versions};
use crate::sqlite::{self, Database, Keys, Table};
use crate::timeline::{Store, StoreKind, Trouble};

const FOLDER: DataFolder =
    DataFolder { variable: "XDG_DATA_HOME", usual: ".local/share", below: "opencode" };
/// Those of versions 1 and 2. An upgrade copies the sessions of the first, and leaves them there.
const SESSION_TABLES: [&str; 2] = ["session", "session_v2"];

pub struct Opencode;

#[derive(Clone, Default)]
struct Session {
    id: String,
    /// For a subagent, the user's session that it works for.
    parent: Option<String>,
    /// Empty if it is not known.
    folder: String,
    /// In milliseconds.
    updated: i64,
    /// Which of the [`SESSION_TABLES`] have it.
    is_in: [bool; 2],
}

impl Agent for Opencode {
    fn program(&self) -> &'static str {
        "opencode"
    }

    fn hook_format(&self) -> Option<&'static HookFormat> {
        Some(&HOOK)
    }

    fn logs(&self, collector: &Collector, home: &Home) -> Vec<Log> {
        let logs = databases(&FOLDER.of(home), home.var("OPENCODE_DB")).filter_map(|file| {
            let store =
                Store::new("opencode-sessions", self.program(), StoreKind::Conversation, &file);
            let store = home.look_for(collector, store)?;
            let database = store.check(&file, Database::open(&file))?;
            if has_later_sessions(store, &database) {
                unknown_versions::suspect(store, &file);
            }
            let sessions = store.check_all(&file, sessions(&database));
            Some(Log::all_in(store, database, sessions, messages::read))
        });
        logs.flatten().collect()
    }

    fn read_other_stores(&self, collector: &Collector, home: &Home) {
        snapshots::read(collector, home);
    }

    fn runs_as(&self, name: &str, path: &str) -> bool {
        matches!(name, "opencode" | "opencode2") || path.contains("/opencode-ai/bin/")
    }

    /// A server, as version 2 always has, works for every folder from wherever it was started.
    fn turn(&self, running: &Running) -> TurnState {
        let is_server = running.process.args.iter().any(|it| it == "serve" || it == "web");
        let since = running.process.started.as_millisecond();
        let is_its_own = |it: &Session| {
            it.updated >= since && (is_server || running.folder() == Path::new(&it.folder))
        };
        let moved = running.host.folder_var("OPENCODE_DB");
        let folders = FOLDER.in_use(running.host).into_iter();
        let files = folders.flat_map(|folder| databases(&folder, moved.clone()));
        let mut turns = Vec::new();
        for database in files.filter_map(|file| Database::open(&file).ok()) {
            for session in sessions(&database).into_iter().flatten().filter(is_its_own) {
                let is_open = messages::turn_is_open(&database, &session, since);
                turns.extend(is_open.map(|is_open| (is_open, PathBuf::from(session.folder))));
            }
        }
        turns.sort_by_key(|&(is_open, _)| !is_open);
        let Some(((is_open, folder), others)) = turns.split_first() else {
            return TurnState::default();
        };
        let other_folders = others.iter().filter(|it| it.0).map(|it| it.1.clone()).collect();
        let (is_open, folder) = (Some(*is_open), Some(folder.clone()));
        TurnState { is_open, folder, other_folders, logs: Vec::new() }
    }
}

/// A release from another channel has a database of its own.
fn databases(folder: &Path, moved: Option<PathBuf>) -> impl Iterator<Item = PathBuf> + use<> {
    let is_of_channel = |name: &str| name.starts_with("opencode-") && name.ends_with(".db");
    let others = disk::children(folder).filter(move |file| is_of_channel(disk::name(file)));
    let mut files = Vec::from_iter([folder.join("opencode.db")].into_iter().chain(others));
    files.extend(moved.filter(|file| file.is_file() && !files.contains(file)));
    files.into_iter()
}

/// The newest is first.
fn sessions(database: &Database) -> Vec<Result<Session, Trouble>> {
    let has = SESSION_TABLES.map(|name| database.has_table(name));
    let (mut by_id, mut troubles) = (HashMap::<String, Session>::new(), Vec::new());
    // With neither table, asking for one says what is wrong.
    for version in [0, 1].into_iter().filter(|&it| has[it] || has == [false; 2]) {
        let columns = "id, parent_id, directory, time_updated";
        let table = Table { name: SESSION_TABLES[version], key: "id", columns };
        let rows = database.rows(table, Keys::All, |row| {
            let (id, parent) = (sqlite::value(row, 0)?, sqlite::value(row, 1)?);
            let (folder, updated) = (sqlite::value(row, 2)?, sqlite::value(row, 3)?);
            Ok(Session { id, parent, folder, updated, is_in: [false; 2] })
        });
        // The messages of a session whose own row is lost are still of use where paths are absolute.
        let orphans = rows.iter().any(|it| matches!(it, Err(Trouble::Damaged(_)))).then(|| {
            let table = Table { columns: "session_id", ..messages::TABLES[version][0] };
            let ids = database.rows(table, Keys::All, |row| sqlite::value(row, 0));
            ids.into_iter().flatten().map(|id| Ok(Session { id, ..Session::default() }))
        });
        for row in orphans.into_iter().flatten().chain(rows) {
            let Ok(mut session) = row.map_err(|trouble| troubles.push(trouble)) else { continue };
            if let Some(original) = by_id.get(&session.id) {
                if session.folder.is_empty() {
                    session = original.clone();
                }
                session.is_in = original.is_in;
                session.updated = session.updated.max(original.updated);
            }
            session.is_in[version] = true;
            by_id.insert(session.id.clone(), session);
        }
    }
    let with_first_parent = |session: &Session| {
        let parent_of = |id: &&String| by_id.get(*id)?.parent.as_ref();
        let parents = std::iter::successors(session.parent.as_ref(), parent_of).take(by_id.len());
        Session { parent: parents.last().cloned(), ..session.clone() }
    };
    let mut sessions: Vec<_> = by_id.values().map(with_first_parent).collect();
    sessions.sort_by_key(|it| Reverse((it.updated, it.id.clone())));
    sessions.into_iter().map(Ok).chain(troubles.into_iter().map(Err)).collect()
}

/// Whether there is a table such as `session_v3`, beside which ours would be stale.
fn has_later_sessions(store: Reporter, database: &Database) -> bool {
    let tables = Table { name: "sqlite_schema", key: "name", columns: "name" };
    let names = database.rows(tables, Keys::StartingWith("session_v"), |it| sqlite::value(it, 0));
    let version = |name: String| name.strip_prefix("session_v")?.parse::<usize>().ok();
    store
        .check_all(&database.file, names)
        .into_iter()
        .filter_map(version)
        .any(|it| it > SESSION_TABLES.len())
}
