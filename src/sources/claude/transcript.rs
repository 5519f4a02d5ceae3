//! From the records of one transcript to the entries that they prove.
//!
//! Most of a transcript is talk and the output of builds. A line is parsed only if a search of its
//! bytes says that it may matter. Quotes inside JSON strings are escaped, so a quoted word that
//! such a search finds is part of the record's structure.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use memchr::memmem::Finder;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::entry::{Activity, Agent, Entry};
use super::log::Log;
use super::record::{Backup, Kind, Record, Shape, Table};
use super::tools::{Call, Need, ResultRecord};
use crate::sources::json_lines::{self, Line, Text};
use crate::timeline::Prompt;

/// A record says whose it is within this many bytes of its start.
const HEAD_LENGTH: usize = 400;

/// A version of the client.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release([u32; 3]);

impl Release {
    pub const NEWEST_TESTED: Self = Self([2, 1, 358]);

    fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split(['.', '-']).map(|number| number.parse().ok());
        Some(Self([numbers.next()??, numbers.next()??, numbers.next()??]))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

/// Gives out the entries in the order of the log, and returns the newest client that wrote to it.
pub fn read(log: &Log, agent: Agent, each: impl FnMut(Entry)) -> Option<Release> {
    let mut reader = Reader::new(log, agent, each);
    json_lines::read_file(log.store, &log.file, |line| reader.read(line));
    reader.newest_client
}

/// Reads and replays a transcript that is in memory.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    use std::path::Path;

    use super::play::play;
    use super::replay::{AcrossSessions, Replay};
    use super::snapshots::Snapshots;
    use crate::timeline::{Store, StoreKind};

    let nowhere = Path::new("/nonexistent");
    let collector =
        crate::sources::Collector::new(crate::Host::confined(nowhere), Default::default());
    let store = collector.report(Store::new("fuzz", "", StoreKind::Conversation, nowhere));
    let log = Log { store, file: nowhere.join("log"), modified: Timestamp::UNIX_EPOCH };
    let (mut snapshots, across) = (Snapshots::default(), AcrossSessions::default());
    let mut replay = Replay::new(store, &mut snapshots, &across);
    let mut reader = Reader::new(&log, Agent::MAIN, |entry| play(&mut replay, entry));
    json_lines::read(bytes, |line| reader.read(line)).report(store, nowhere);
    replay.finish();
}

struct Marks {
    tool_use: Finder<'static>,
    /// Of a result which says that its command changed files.
    changes: [Finder<'static>; 2],
    cwd: Finder<'static>,
    user: Finder<'static>,
    time: Finder<'static>,
    error: Finder<'static>,
    /// Of snapshot records, attachments, and commands that the user typed.
    others: [Finder<'static>; 3],
}

static MARKS: LazyLock<Marks> = LazyLock::new(|| Marks {
    tool_use: Finder::new(r#""tool_use"#),
    changes: [r#""bashEditDiff""#, r#""staleReadFileStateHint""#].map(Finder::new),
    cwd: Finder::new(r#""cwd""#),
    user: Finder::new(r#""user""#),
    time: Finder::new(r#""timestamp":""#),
    error: Finder::new(r#""is_error":true"#),
    others: [r#""file-history-"#, r#""filename""#, r#""<bash-input>"#].map(Finder::new),
});

struct Reader<'a, Each> {
    log: &'a Log<'a>,
    agent: Agent,
    each: Each,
    /// By id, until their results come.
    calls: HashMap<String, Call>,
    /// Hashes of the snapshot tables and entries that have been seen.
    backups: HashSet<u64>,
    cwd: Option<String>,
    clock: Timestamp,
    newest_client: Option<Release>,
}

impl<'a, Each: FnMut(Entry)> Reader<'a, Each> {
    fn new(log: &'a Log, agent: Agent, each: Each) -> Self {
        Self {
            log,
            agent,
            each,
            calls: HashMap::new(),
            backups: HashSet::new(),
            cwd: None,
            clock: log.modified,
            newest_client: None,
        }
    }

    fn read(&mut self, line: &Line) {
        if !self.may_matter(line.bytes) {
            return;
        }
        let Some(mut record) = line.parse::<Record>() else { return };
        let version = record.version.and_then(Text::escaped).and_then(Release::parse);
        self.newest_client = self.newest_client.max(version);
        if let Some(cwd) = record.cwd.and_then(Text::get)
            && self.cwd.as_deref() != Some(&cwd)
        {
            self.cwd = Some(cwd.to_string());
            self.emit(Timestamp::MIN, Activity::Entered(cwd.into_owned()));
        }
        match record.kind {
            Kind::Assistant => self.note_calls(&record, line),
            Kind::User | Kind::Attachment => self.read_results(record, line),
            Kind::FileHistorySnapshot => self.read_table(&record, line),
            Kind::FileHistoryDelta => match record.tracking_path.take().zip(record.backup) {
                Some((tracked, backup)) => self.backed_up(tracked, backup),
                None => line.not_understood(),
            },
            Kind::Other => {}
        }
    }

    fn may_matter(&mut self, line: &[u8]) -> bool {
        let mut has_idle_result = false;
        for at in MARKS.tool_use.find_iter(line) {
            let rest = &line[at + MARKS.tool_use.needle().len()..];
            let Some(id) = result_id(rest) else { return true };
            let need = self.calls.get(id).map_or(Need::Everything, Call::need);
            if need == Need::Everything || MARKS.changes.iter().any(|it| it.find(rest).is_some()) {
                return true;
            }
            if need == Need::Ending {
                let ended = time_in(rest).filter(|_| MARKS.error.find(line).is_none());
                let Some(ended) = ended else { return true };
                let time = self.tick(Some(ended));
                if let Some(Call::Bash(run)) = self.calls.remove(id) {
                    self.emit(time, Activity::Ran(run));
                }
            }
            self.calls.remove(id);
            has_idle_result = true;
        }
        !has_idle_result
            && (MARKS.user.find(&line[..line.len().min(HEAD_LENGTH)]).is_some()
                || MARKS.others.iter().any(|mark| mark.find(line).is_some())
                || (self.cwd.is_none() && MARKS.cwd.find(line).is_some()))
    }

    fn note_calls(&mut self, record: &Record, line: &Line) {
        let Some(Shape::List(blocks)) = record.message.as_ref().and_then(|it| it.content.as_ref())
        else {
            return;
        };
        for block in blocks {
            if let Some(id) = block.id.and_then(Text::escaped) {
                self.calls
                    .insert(id.to_owned(), Call::new(block, record, self.cwd.as_deref(), line));
            }
        }
    }

    fn read_results(&mut self, record: Record, line: &Line) {
        let time = self.tick(record.timestamp);
        let session = record.session();
        let result = ResultRecord { log: self.log, line, cwd: self.cwd.as_deref(), session };
        let mut activities = Vec::new();
        if let Some(text) = record.prompt().filter(|_| self.agent == Agent::MAIN) {
            activities.push(Activity::Prompted(Prompt::new(time, &text)));
        }
        match record.message.and_then(|message| message.content) {
            Some(Shape::List(blocks)) => {
                let results =
                    || blocks.iter().filter_map(|it| Some((it.tool_use_id?.escaped()?, it)));
                // A record has one outcome, so it is of no use if there are several results.
                let mut outcome = match record.tool_use_result {
                    Some(Shape::Object(outcome)) if results().count() == 1 => Some(outcome),
                    _ => None,
                };
                for (id, block) in results() {
                    activities.extend(result.result(
                        id,
                        self.calls.remove(id),
                        block,
                        outcome.take(),
                    ));
                }
            }
            Some(Shape::Text(typed)) => activities.extend(result.typed(&typed, record.uuid)),
            _ => activities.extend(record.attachment.and_then(|it| result.attachment(it))),
        }
        for activity in activities {
            self.emit(time, activity);
        }
    }

    fn read_table(&mut self, record: &Record, line: &Line) {
        let Some(table) = record.snapshot.and_then(|table| line.parse_part::<Table>(table)) else {
            return line.not_understood();
        };
        for (tracked, entry) in table.tracked_file_backups {
            let hash = xxh3_64_with_seed(entry.get().as_bytes(), xxh3_64(tracked.as_bytes()));
            if self.backups.insert(hash)
                && let Some(backup) = line.parse_part(entry)
            {
                self.backed_up(tracked, backup);
            }
        }
    }

    /// Passes a backup on, unless another record has already told of it in other words.
    fn backed_up(&mut self, tracked: String, backup: Backup) {
        let time = backup.backup_time;
        let copy = backup.backup_file_name.as_ref().unwrap_or(&tracked);
        let hash = xxh3_64_with_seed(copy.as_bytes(), time.as_millisecond().cast_unsigned());
        if self.backups.insert(hash) {
            self.emit(time, Activity::BackedUp(tracked, backup));
        }
    }

    /// The time of a record. Records of the same millisecond are kept in their order.
    fn tick(&mut self, recorded: Option<Timestamp>) -> Timestamp {
        let is_new = |time: &Timestamp| time.as_millisecond() != self.clock.as_millisecond();
        let a_moment_later = self.clock.checked_add(SignedDuration::from_micros(1));
        self.clock = recorded.filter(is_new).or(a_moment_later.ok()).unwrap_or(self.clock);
        self.clock
    }

    fn emit(&mut self, time: Timestamp, activity: Activity) {
        (self.each)(Entry { time, agent: self.agent, activity });
    }
}

/// The id in what follows `"tool_use`, if that is the start of `"tool_use_id":"…"`.
fn result_id(rest: &[u8]) -> Option<&str> {
    let id = rest.strip_prefix(br#"_id":""#)?;
    str::from_utf8(&id[..memchr::memchr(b'"', id)?]).ok()
}

fn time_in(record: &[u8]) -> Option<Timestamp> {
    let time = &record[MARKS.time.find(record)? + MARKS.time.needle().len()..];
    str::from_utf8(&time[..memchr::memchr(b'"', time)?]).ok()?.parse().ok()
}
