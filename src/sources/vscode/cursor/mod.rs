//! The chats of Cursor's agent, in the table of keys and values of its `state.vscdb`.
//!
//! Written from public descriptions and from programs that read it, and not seen against Cursor
//! itself. The database also has the user's credentials, so only a chat's own keys are asked for.

mod chat;
mod records;
#[cfg(test)]
mod tests;

use self::chat::Chat;
use super::roots::DataRoot;
use crate::disk;
use crate::sources::Collector;
use crate::sources::sqlite::{self, Database};
use crate::timeline::{Store, StoreKind};

#[cfg(any(test, fuzzing))]
pub use records::fuzz;

/// A range of the index of keys. A row that is written again gets a new number, so the newest is first.
const CHATS: &str = "SELECT substr(key, length('composerData:') + 1) FROM cursorDiskKV
    WHERE key > 'composerData:' AND key < 'composerData;' ORDER BY +rowid DESC";

pub fn read(collector: &Collector, root: &DataRoot) {
    let file = root.path.join("User/globalStorage/state.vscdb");
    if !root.program.starts_with(chat::AGENT) || !disk::may_exist(&file) {
        return;
    }
    let store = Store::new("cursor", &root.program, StoreKind::Conversation, &file);
    let store = collector.report(Store { unproven: true, ..store });
    let Some(database) = Database::open(store, &file) else { return };
    let chats = database.rows(store, CHATS, [], |row| sqlite::value::<String>(row, 0));
    let root = root.clone();
    database.read_sessions(store, chats, move |store, database, id| {
        Chat { store, database, root: &root, id }.read();
    });
}
