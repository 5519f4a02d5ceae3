//! What the guard remembers from one request to the next.
//!
//! Hooks run in parallel and take no lock, so nothing here is read, changed and written back: a
//! session's diary is only appended to, and each edited file has a note that is replaced whole.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::logbook::{append, open_to_append, read_lines};
use super::reading::Lines;
use super::{Guard, Task, Via};
use crate::content::{Digest, LOAD_LIMIT};
use crate::disk;
use crate::host::Host;
use crate::vault::durable;

/// Claude Code stops a command after this long. One whose end we never saw is over by then.
const LONGEST_COMMAND: SignedDuration = SignedDuration::from_mins(10);

pub struct Notes {
    folder: PathBuf,
    session: String,
    /// Tells one running client from another. `/clear` starts a new session in the same client.
    client: Option<String>,
    kin: OnceCell<Vec<String>>,
    diary: OnceCell<Vec<Entry>>,
    commands: OnceCell<Vec<Span>>,
    made: OnceCell<HashSet<Key>>,
    predating: OnceCell<HashSet<Key>>,
}

/// A path or a call's id, in few bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(u64);

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Entry {
    /// The session created the file.
    Made(Key),
    /// The session has seen, or has written, all of the file.
    Knows(Key),
    Read(Key, Lines),
    /// The files were there before a command that may put new ones in their place.
    Predate(Vec<Key>),
    Began(Option<Key>, Timestamp),
    Ended(Option<Key>, Timestamp),
    Claimed(Key, Via),
}

/// The latest edit of a file by any session.
#[derive(Serialize, Deserialize)]
pub struct LastEdit {
    pub session: String,
    pub time: Timestamp,
    pub digest: Digest,
}

/// The time in which one of the session's commands ran.
pub struct Span {
    began: Timestamp,
    pub ended: Option<Timestamp>,
}

impl Key {
    pub fn of(name: impl AsRef<std::ffi::OsStr>) -> Self {
        Self(xxh3_64(name.as_ref().as_encoded_bytes()))
    }
}

impl Span {
    pub fn holds(&self, time: Timestamp) -> bool {
        let is_over = match self.ended {
            Some(ended) => time > ended,
            None => time.duration_since(self.began) > LONGEST_COMMAND,
        };
        time >= self.began && !is_over
    }
}

impl Notes {
    pub fn open(host: &Host, session: Option<&str>) -> Self {
        Self {
            folder: super::notes_folder(host),
            session: session.unwrap_or_default().into(),
            client: session.and_then(|session| client(host, session)),
            kin: OnceCell::new(),
            diary: OnceCell::new(),
            commands: OnceCell::new(),
            made: OnceCell::new(),
            predating: OnceCell::new(),
        }
    }

    /// This session, and those that `/clear` has put before it.
    pub fn kin(&self) -> &[String] {
        self.kin.get_or_init(|| {
            let listed =
                self.client.as_ref().map(|client| read_lines(&self.file("clients", client)));
            let mut kin: Vec<String> = listed.unwrap_or_default();
            kin.push(self.session.clone());
            kin.sort();
            kin.dedup();
            kin
        })
    }

    /// What this session has done.
    pub fn diary(&self) -> &[Entry] {
        self.diary.get_or_init(|| read_lines(&self.file("sessions", &self.session)))
    }

    /// When the commands of this client ran.
    pub fn commands(&self) -> &[Span] {
        self.commands.get_or_init(|| {
            let earlier = self.kin().iter().filter(|session| **session != self.session);
            let earlier =
                earlier.flat_map(|session| spans(&read_lines(&self.file("sessions", session))));
            earlier.chain(spans(self.diary())).collect()
        })
    }

    pub fn made(&self) -> &HashSet<Key> {
        let made = |entry: &Entry| if let Entry::Made(file) = entry { Some(*file) } else { None };
        self.made.get_or_init(|| self.diary().iter().filter_map(made).collect())
    }

    pub fn predating(&self) -> &HashSet<Key> {
        let files =
            |entry: &Entry| if let Entry::Predate(files) = entry { files.clone() } else { vec![] };
        self.predating.get_or_init(|| self.diary().iter().flat_map(files).collect())
    }

    pub fn last_edit(&self, path: &Path) -> Option<LastEdit> {
        self.load("files", path)
    }

    pub fn load<T: DeserializeOwned>(&self, kind: &str, name: &Path) -> Option<T> {
        serde_json::from_slice(&disk::read(&self.file(kind, name), LOAD_LIMIT).ok()?).ok()
    }

    pub fn save(&self, kind: &str, name: &Path, value: &impl Serialize) -> io::Result<()> {
        let folder = self.folder.join(kind);
        durable::create_private_folder(&folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&serde_json::to_vec(value)?)?;
        Ok(draft.persist(self.file(kind, name)).map(drop)?)
    }

    pub fn note_edit(&self, path: &Path, time: Timestamp, digest: Digest) -> io::Result<()> {
        self.save("files", path, &LastEdit { session: self.session.clone(), time, digest })?;
        self.join_client()
    }

    /// The entry is told the time by the file system, whose clock dates the files it is held against.
    fn write(&self, entry: impl FnOnce(Timestamp) -> Entry) -> io::Result<()> {
        let mut diary = open_to_append(&self.file("sessions", &self.session))?;
        // Looking first makes Linux date the next write finely instead of to the last tick.
        diary.metadata()?;
        diary.write_all(b"\n")?;
        let now = disk::modified(&diary.metadata()?);
        append(&mut diary, &entry(now))?;
        self.join_client()
    }

    fn join_client(&self) -> io::Result<()> {
        let Some(list) = self.client.as_ref().map(|client| self.file("clients", client)) else {
            return Ok(());
        };
        if !read_lines::<String>(&list).contains(&self.session) {
            append(&mut open_to_append(&list)?, &self.session)?;
        }
        Ok(())
    }

    fn file(&self, kind: &str, name: impl AsRef<std::ffi::OsStr>) -> PathBuf {
        self.folder.join(kind).join(format!("{:032x}", xxh3_128(name.as_ref().as_encoded_bytes())))
    }
}

impl Guard<'_> {
    pub(super) fn note(&self, entry: Entry) {
        self.note_timed(|_| entry);
    }

    pub(super) fn note_timed(&self, entry: impl FnOnce(Timestamp) -> Entry) {
        self.failures.check(Task::Notes, self.notes.write(entry));
    }

    /// Whether this call is ours to handle: of the settings' hook and the plugin's, the first wins.
    pub(super) fn claim(&self, via: Via) -> bool {
        let Some(call) = self.request.call_id.as_ref().map(Key::of) else { return true };
        self.note(Entry::Claimed(call, via));
        let first = self.notes.diary().iter().find_map(|entry| match entry {
            Entry::Claimed(claimed, by) if *claimed == call => Some(*by),
            _ => None,
        });
        first.is_none_or(|first| first == via)
    }
}

/// The client's pid with its start, as a pid alone comes round again, soonest in containers.
fn client(host: &Host, session: &str) -> Option<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Running {
        started_at: u64,
    }
    // Variables that name another session were inherited from an agent further up.
    let is_own = host.var("CLAUDE_CODE_SESSION_ID").is_none_or(|id| id == session);
    let pid: u32 = host.var("CLAUDE_PID").filter(|_| is_own)?.to_str()?.parse().ok()?;
    let file = super::setup::claude_folder(host).join(format!("sessions/{pid}.json"));
    let running = disk::read(&file, 1 << 20).ok().and_then(|it| serde_json::from_slice(&it).ok());
    Some(format!("{pid} {}", running.map_or(0, |Running { started_at }| started_at)))
}

fn spans(diary: &[Entry]) -> Vec<Span> {
    let mut spans: Vec<(Option<Key>, Span)> = Vec::new();
    for entry in diary {
        match *entry {
            Entry::Began(call, began) => spans.push((call, Span { began, ended: None })),
            Entry::Ended(call, ended) => {
                if let Some((_, span)) = spans.iter_mut().rfind(|(began, _)| *began == call) {
                    span.ended = Some(ended);
                }
            }
            _ => {}
        }
    }
    // With the plugin as well, each command begins twice.
    spans.reverse();
    spans.dedup_by(|earlier, later| earlier.0 == later.0 && earlier.1.ended.is_none());
    spans.into_iter().map(|(_, span)| span).collect()
}
