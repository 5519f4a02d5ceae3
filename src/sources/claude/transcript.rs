//! From the records of one transcript to the steps that they prove.
//!
//! Most of a transcript is talk and the output of builds. A line is parsed only if a search of its
//! bytes says that it may matter. Quotes inside JSON strings are escaped, so a quoted word that
//! such a search finds is part of the record's structure.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp};
use memchr::memmem::Finder;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::record::{Backup, Kind, Record, Shape, Table};
use super::step::{Agent, Deed, Step};
use super::tools::{Call, Scene};
use crate::disk;
use crate::sources::Reporter;
use crate::sources::json_lines::{self, Line, Text};

/// How far into a log its first record is looked for.
const START_LENGTH: u64 = 64 << 10;

#[derive(Clone)]
pub struct Log<'a> {
    pub store: Reporter<'a>,
    pub file: PathBuf,
    pub size: u64,
    pub modified: Timestamp,
}

impl Log<'_> {
    /// Where the session keeps output that was too long for its logs.
    pub fn spill_folder(&self) -> PathBuf {
        let subagents = self.file.ancestors().find(|folder| folder.ends_with("subagents"));
        let session = subagents.and_then(Path::parent).map(Path::to_owned);
        session.unwrap_or_else(|| self.file.with_extension("")).join("tool-results")
    }

    /// A time that is no later than the first step.
    pub fn start(&self) -> Timestamp {
        let mut start = None;
        if let Ok((open, _)) = disk::open(&self.file) {
            // Damage is reported when the whole log is read.
            let _ = json_lines::read(open.take(START_LENGTH), |line| {
                start = start.or_else(|| line.parse::<Record>()?.timestamp);
            });
        }
        start.unwrap_or(Timestamp::MIN)
    }
}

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

/// Gives out the steps in the order of the log, and returns the newest client that wrote to it.
pub fn read(log: &Log, agent: Agent, each: impl FnMut(Step)) -> Option<Release> {
    let mut reader = Reader::new(log, agent, each);
    json_lines::read_file(log.store, &log.file, |line| reader.read(line));
    reader.newest_client
}

/// Reads and replays a transcript that is in memory.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    use super::replay::{Calls, Replay};
    use super::snapshots::Snapshots;
    use crate::timeline::{Store, StoreKind};

    let nowhere = Path::new("/nonexistent");
    let collector =
        crate::sources::Collector::new(crate::Host::confined(nowhere), Default::default());
    let store = collector.report(Store::new("fuzz", "", StoreKind::Conversation, nowhere));
    let log = Log { store, file: nowhere.join("log"), size: 0, modified: Timestamp::UNIX_EPOCH };
    let (mut snapshots, calls) = (Snapshots::default(), Calls::default());
    let mut replay = Replay::new(store, &mut snapshots, &calls);
    let mut reader = Reader::new(&log, Agent::MAIN, |step| replay.play(step));
    json_lines::read(bytes, |line| reader.read(line)).report(store, nowhere);
    replay.finish();
}

struct Marks {
    tool_use: Finder<'static>,
    /// Of a result which says that its command changed files.
    changes: [Finder<'static>; 2],
    cwd: Finder<'static>,
    /// Of snapshot records, attachments, and commands that the user typed.
    others: [Finder<'static>; 3],
}

static MARKS: LazyLock<Marks> = LazyLock::new(|| Marks {
    tool_use: Finder::new(r#""tool_use"#),
    changes: [r#""bashEditDiff""#, r#""staleReadFileStateHint""#].map(Finder::new),
    cwd: Finder::new(r#""cwd""#),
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

impl<'a, Each: FnMut(Step)> Reader<'a, Each> {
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
            self.emit(Timestamp::MIN, Deed::Entered(cwd.into_owned()));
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
            match result_id(rest).filter(|id| self.calls.get(*id).is_some_and(Call::is_idle)) {
                Some(_) if MARKS.changes.iter().any(|mark| mark.find(rest).is_some()) => {
                    return true;
                }
                Some(id) => has_idle_result = self.calls.remove(id).is_some(),
                None => return true,
            }
        }
        !has_idle_result
            && (MARKS.others.iter().any(|mark| mark.find(line).is_some())
                || (self.cwd.is_none() && MARKS.cwd.find(line).is_some()))
    }

    fn note_calls(&mut self, record: &Record, line: &Line) {
        let Some(Shape::List(blocks)) = record.message.as_ref().and_then(|it| it.content.as_ref())
        else {
            return;
        };
        for block in blocks {
            if let Some(id) = block.id.and_then(Text::escaped) {
                self.calls.insert(
                    id.to_owned(),
                    Call::new(block, self.cwd.as_deref(), record.timestamp, line),
                );
            }
        }
    }

    fn read_results(&mut self, record: Record, line: &Line) {
        let time = self.tick(record.timestamp);
        let session = record.first_session_id.or(record.session_id);
        let scene = Scene { log: self.log, line, cwd: self.cwd.as_deref(), session };
        let mut deeds = Vec::new();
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
                    deeds.extend(scene.result(id, self.calls.remove(id), block, outcome.take()));
                }
            }
            Some(Shape::Text(typed)) => deeds.extend(scene.typed(&typed, record.uuid)),
            _ => deeds.extend(record.attachment.and_then(|it| scene.attachment(it))),
        }
        for deed in deeds {
            self.emit(time, deed);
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
            self.emit(time, Deed::BackedUp(tracked, backup));
        }
    }

    /// The time of a record. Records of the same millisecond are kept in their order.
    fn tick(&mut self, recorded: Option<Timestamp>) -> Timestamp {
        let is_new = |time: &Timestamp| time.as_millisecond() != self.clock.as_millisecond();
        let a_moment_later = self.clock.checked_add(SignedDuration::from_micros(1));
        self.clock = recorded.filter(is_new).or(a_moment_later.ok()).unwrap_or(self.clock);
        self.clock
    }

    fn emit(&mut self, time: Timestamp, deed: Deed) {
        (self.each)(Step { time, agent: self.agent, deed });
    }
}

/// The id in what follows `"tool_use`, if that is the start of `"tool_use_id":"…"`.
fn result_id(rest: &[u8]) -> Option<&str> {
    let id = rest.strip_prefix(br#"_id":""#)?;
    str::from_utf8(&id[..memchr::memchr(b'"', id)?]).ok()
}
