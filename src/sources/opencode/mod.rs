//! The sessions in opencode's database. Its snapshots of a project are in `shadow_repos`.
//!
//! Seen against 1.19.5, in the samples `opencode` and `opencode-without-git`. The database also has
//! the user's credentials, in tables that are never asked for.

mod part;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use jiff::Timestamp;
use serde::Deserialize;

use super::agent::Session;
use super::sqlite::{self, Database};
use super::{Collector, Home, Reporter, Source, json_lines};
use crate::disk;
use crate::timeline::{Store, StoreKind, Trouble};

#[cfg(any(test, fuzzing))]
pub use part::fuzz;

const AGENT: &str = "opencode";
/// The table to which a coming release is moving its messages.
const NEXT_LAYOUT: &str = "session_message";

pub struct Opencode;

#[derive(Deserialize)]
struct Message {
    role: String,
}

impl Source for Opencode {
    fn read_home(&self, collector: &Collector, home: &Home) {
        let folder = home.var_or("XDG_DATA_HOME", ".local/share").join("opencode");
        // A release from another channel has a database of its own.
        let is_of_channel = |name: &str| name.starts_with("opencode-") && name.ends_with(".db");
        let others = disk::children(&folder).filter(|file| is_of_channel(disk::name(file)));
        for file in [folder.join("opencode.db")].into_iter().chain(others) {
            let store = Store::new("opencode-sessions", AGENT, StoreKind::Conversation, &file);
            let Some(store) = home.look_for(collector, store) else { continue };
            let Some(database) = Database::open(store, &file) else { continue };
            let query = "SELECT id, directory FROM session ORDER BY time_updated DESC";
            let sessions = database
                .rows(store, query, [], |row| Ok((sqlite::value(row, 0)?, sqlite::value(row, 1)?)));
            database.read_sessions(store, sessions, read_session);
        }
    }
}

fn read_session(store: Reporter, database: &Database, (id, folder): (String, String)) {
    let query =
        "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id";
    let messages = database.rows(store, query, [&id], |row| {
        let Message { role } = json_lines::parse(sqlite::bytes(row, 2)?)?;
        let time = Timestamp::from_millisecond(sqlite::value(row, 1)?).unwrap_or_default();
        Ok((sqlite::value::<String>(row, 0)?, time, role))
    });
    if messages.is_empty() && database.has_table(NEXT_LAYOUT) {
        let query = format!(
            "SELECT 1 FROM {NEXT_LAYOUT} WHERE session_id = ? AND type = 'assistant' LIMIT 1"
        );
        database
            .rows::<()>(store, &query, [&id], |_| Err(Trouble::UnknownFormat(NEXT_LAYOUT.into())));
    }

    let mut session = Session::new(store, AGENT, Some(PathBuf::from(folder)));
    session.id = Some(id);
    for (message, time, role) in messages {
        let query = "SELECT data FROM part WHERE message_id = ? ORDER BY id";
        if role == "user" {
            let words =
                database.rows(store, query, [message], |row| part::words(sqlite::bytes(row, 0)?));
            if let Some(text) = words.into_iter().flatten().next() {
                session.prompted(&text, time);
            }
        } else {
            database.rows(store, query, [message], |row| {
                part::report(&mut session, sqlite::bytes(row, 0)?)
            });
        }
    }
    session.finish();
}
