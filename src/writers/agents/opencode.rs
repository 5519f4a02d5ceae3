//! opencode's database, as far as it tells of a running turn. Seen against 1.19.5.

use serde_json::Value;

use super::log;
use crate::host::Host;
use crate::host::processes::Process;
use crate::sources::sqlite;

/// The newest message that was written in a folder since some time.
const LAST_MESSAGE: &str =
    "SELECT message.data FROM session JOIN message ON session_id = session.id
    WHERE directory = ?1 AND session.time_updated >= ?2 AND message.time_created >= ?2
    ORDER BY message.time_created DESC LIMIT 1";

/// Whether the process is in the middle of a turn, if its database has a session of its folder.
pub fn is_mid_turn(host: &Host, process: &Process) -> Option<bool> {
    let folder = process.cwd.as_ref()?.to_str()?;
    let folders = log::data_folders(host, "XDG_DATA_HOME", ".local/share").into_iter();
    let file = folders.map(|it| it.join("opencode/opencode.db")).find(|file| file.is_file())?;
    let since = process.started.as_millisecond();
    let database = sqlite::connect(&file).ok()?;
    let last = database.query_row(LAST_MESSAGE, (folder, since), |row| row.get::<_, String>(0));
    Some(turn_is_open(&serde_json::from_str(&last.ok()?).ok()?))
}

/// A prompt is never completed, and a reply that asks for tools is followed by another.
fn turn_is_open(message: &Value) -> bool {
    let goes_on = message["finish"] == "tool-calls" && message["error"].is_null();
    message["time"]["completed"].is_null() || goes_on
}
