//! From the records of one transcript to the entries that they prove.
//!
//! Most of a transcript is talk and the output of builds. A line is parsed only if its [`marks`]
//! say that it may matter.

use std::fmt;

use hashbrown::{HashMap, HashSet};
use jiff::{SignedDuration, Timestamp};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::entry::{Activity, Agent, Entry};
use super::log::Log;
use super::marks::{self, LoneResult, Sort};
use super::record::{Backup, Block, Kind, Record, Shape, Table};
use super::tools::{Call, Need, ResultRecord};
use crate::sources::json_lines::{self, Line, Text};
use crate::timeline::Prompt;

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
        match Sort::of(line.bytes) {
            Sort::Result(id) if self.read_in_part(id, line).is_some() => {}
            Sort::Talk if self.cwd.is_some() || marks::CWD.find(line.bytes).is_none() => {}
            _ => self.read_whole(line),
        }
    }

    fn read_whole(&mut self, line: &Line) {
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

    /// Takes in a result without parsing its record, if its call needs only a part of that.
    fn read_in_part(&mut self, id: &str, line: &Line) -> Option<()> {
        let need = Some(self.calls.get(id)?.need()).filter(|need| *need != Need::Everything)?;
        let result = LoneResult::of(line.bytes)?;
        if need == Need::Nothing {
            return self.calls.remove(id).map(drop);
        }
        let ended = result.time().filter(|_| !result.is_error)?;
        let outcome =
            if need == Need::Outcome { Some(line.parse_at(result.outcome?)?) } else { None };
        let time = self.tick(Some(ended));
        let record = ResultRecord { log: self.log, line, cwd: self.cwd.as_deref(), session: None };
        let activity = match self.calls.remove(id) {
            Some(Call::Bash(run)) => Some(Activity::Ran(run)),
            call => record.result(id, call, &Block::default(), outcome),
        };
        activity.into_iter().for_each(|activity| self.emit(time, activity));
        Some(())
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
