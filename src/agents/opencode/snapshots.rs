//! The git trees that opencode takes of a project before and after each reply of the model.
//!
//! A tree has no date, and its file's is lost when it is packed or copied. The messages name each.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use jiff::Timestamp;
use serde::Deserialize;

use super::messages::TABLES;
use super::{FOLDER, Session, databases, sessions};
use crate::sources::git::{self, DatedTree, is_git_dir};
use crate::sources::{Collector, Home, json_lines};
use crate::sqlite::{self, Database, Keys, Table};
use crate::timeline::{Store, StoreKind};

/// In version 1, a part of its own at either end of a reply.
#[derive(Deserialize)]
struct Part {
    snapshot: String,
}

/// In version 2, the reply itself.
#[derive(Deserialize)]
struct Reply {
    snapshot: Ends,
    time: Times,
}

#[derive(Deserialize)]
struct Ends {
    start: Option<String>,
    end: Option<String>,
}

#[derive(Deserialize)]
struct Times {
    completed: Option<i64>,
}

pub fn read(collector: &Collector, home: &Home) {
    let place = FOLDER.of(home).join("snapshot");
    let store = Store::new("opencode", "opencode", StoreKind::Snapshots, &place);
    let Some(store) = collector.look_for(store) else { return };
    let files: Vec<_> = databases(&FOLDER.of(home), home.var("OPENCODE_DB")).collect();
    let opened =
        Arc::new(LazyLock::new(move || Vec::from_iter(files.iter().filter_map(|it| open(it)))));
    for project in store.list(&place) {
        // Earlier releases keep one for each project, later ones one for each of its work trees.
        let git_dirs = if is_git_dir(&project) { vec![project] } else { store.list(&project) };
        for git_dir in git_dirs.iter().filter(|it| is_git_dir(it)) {
            let opened = opened.clone();
            let dates = move |collector: &Collector, it: &Path| taken_of(collector, it, &opened);
            git::read_dated_shadow(store, git_dir, None, dates);
        }
    }
}

/// Whatever is wrong with a database is told by the reader of its sessions.
fn open(file: &Path) -> Option<(Database, Vec<Session>)> {
    let database = Database::open(file).ok()?;
    let sessions = sessions(&database).into_iter().flatten().collect();
    Some((database, sessions))
}

fn taken_of(
    collector: &Collector,
    work_tree: &Path,
    opened: &[(Database, Vec<Session>)],
) -> Vec<DatedTree> {
    let is_there = |session: &&Session| {
        collector.host.map.local(&session.folder).is_some_and(|it| it.starts_with(work_tree))
    };
    let taken = opened.iter().flat_map(|(database, sessions)| {
        sessions.iter().filter(is_there).flat_map(|session| taken_in(database, session))
    });
    taken.collect()
}

fn taken_in(database: &Database, session: &Session) -> Vec<DatedTree> {
    let tables = [TABLES[0][1], TABLES[1][0]].into_iter().zip(session.is_in).filter(|it| it.1);
    let rows = tables.flat_map(|(table, _)| {
        let table = Table { columns: "time_created, data", ..table };
        database.rows(table, Keys::Is(&session.id), |row| {
            Ok(named_in(sqlite::bytes(row, 1)?, sqlite::value(row, 0)?))
        })
    });
    let dated = |(id, millis)| Some((id, Timestamp::from_millisecond(millis).ok()?));
    rows.flatten().flatten().filter_map(dated).collect()
}

/// The trees that a row names, each with its time in milliseconds.
fn named_in(data: &[u8], created: i64) -> Vec<(String, i64)> {
    if memchr::memmem::find(data, br#""snapshot":"#).is_none() {
        return Vec::new();
    }
    match json_lines::parse(data) {
        Ok(Reply { snapshot: Ends { start, end }, time }) => {
            start.map(|it| (it, created)).into_iter().chain(end.zip(time.completed)).collect()
        }
        Err(_) => {
            Vec::from_iter(json_lines::parse(data).map(|Part { snapshot }| (snapshot, created)))
        }
    }
}
