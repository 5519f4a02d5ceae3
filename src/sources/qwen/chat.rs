//! One chat's log, in which a call and its result are records of their own.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::Timestamp;
use regex::bytes::Regex;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::disk;
use crate::sources::agent::{Session, Span};
use crate::sources::gemini::tools::{self, Arguments, Call, Part};
use crate::sources::json_lines::Line;
use crate::timeline::{CopyKind, Sighting, Trouble};

/// A line without one of these is not parsed.
static WANTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""(user|functionCall|file_history_snapshot)""#).expect("a valid pattern")
});

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<'a> {
    session_id: Option<String>,
    timestamp: Timestamp,
    #[serde(rename = "type")]
    kind: &'a str,
    subtype: Option<&'a str>,
    cwd: Option<PathBuf>,
    #[serde(borrow)]
    message: Option<Message<'a>>,
    #[serde(borrow)]
    tool_call_result: Option<Outcome<'a>>,
    #[serde(borrow)]
    system_payload: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow, default)]
    parts: Vec<Part<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome<'a> {
    call_id: String,
    status: Option<String>,
    #[serde(borrow)]
    result_display: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Snapshots {
    snapshots: Vec<Snapshot>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Snapshot {
    tracked_file_backups: BTreeMap<String, Backup>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Backup {
    /// A file that was not there has none.
    backup_file_name: Option<String>,
    backup_time: Timestamp,
    #[serde(default)]
    failed: bool,
}

/// A call that the model asked for.
struct Request {
    name: String,
    arguments: Arguments,
    time: Timestamp,
}

pub struct Chat<'a> {
    session: Session<'a>,
    backups: PathBuf,
    /// Every snapshot lists all the earlier backups again.
    reported: BTreeSet<PathBuf>,
    /// By call id.
    requests: HashMap<String, Request>,
    last_call_ended: Timestamp,
}

impl<'a> Chat<'a> {
    pub fn new(session: Session<'a>, backups: PathBuf) -> Self {
        let (reported, requests) = Default::default();
        Self { session, backups, reported, requests, last_call_ended: Timestamp::MIN }
    }

    pub fn read(&mut self, line: &Line) {
        let record = WANTED.is_match(line.bytes).then(|| line.parse::<Record>()).flatten();
        let Some(record) = record else { return };
        self.session.id = self.session.id.take().or(record.session_id);
        self.session.cwd = record.cwd.or(self.session.cwd.take());
        let (time, parts) =
            (record.timestamp, record.message.map(|it| it.parts).unwrap_or_default());
        match (record.kind, record.subtype, record.tool_call_result) {
            ("user", None, _) => self.session.prompted(&tools::words(&parts), time),
            ("assistant", ..) => {
                let calls = parts.into_iter().filter_map(|part| part.function_call);
                self.requests.extend(calls.filter_map(|call| {
                    let arguments = Arguments::of(&call.name, call.args)?;
                    Some((call.id?, Request { name: call.name, arguments, time }))
                }));
            }
            ("tool_result", _, Some(outcome)) => self.ended(&outcome, &tools::output(&parts), time),
            (_, Some("file_history_snapshot"), _) => {
                let listed = record.system_payload.and_then(|it| line.parse_part::<Snapshots>(it));
                let snapshots = listed.into_iter().flat_map(|listed| listed.snapshots);
                for (path, backup) in snapshots.flat_map(|it| it.tracked_file_backups) {
                    self.backed_up(&path, &backup);
                }
            }
            _ => {}
        }
    }

    /// Returns the backups that were named.
    pub fn finish(self) -> BTreeSet<PathBuf> {
        self.session.finish();
        self.reported
    }

    fn ended(&mut self, outcome: &Outcome, output: &str, time: Timestamp) {
        let Some(Request { name, arguments, time: asked }) = self.requests.remove(&outcome.call_id)
        else {
            return;
        };
        // A command that ran and failed is an error like one that was refused, but has an exit code.
        let has_run = name == tools::SHELL && output.contains("\nExit Code: ");
        if has_run || outcome.status.as_deref() == Some("success") {
            let span = Span::new(asked.max(self.last_call_ended), time);
            let display = outcome.result_display;
            Call { name: &name, arguments: &arguments, output, display, span }
                .report(&mut self.session);
        }
        self.last_call_ended = time;
    }

    fn backed_up(&mut self, path: &str, backup: &Backup) -> Option<()> {
        let name = backup.backup_file_name.as_ref().filter(|_| !backup.failed)?;
        let (path, copy) =
            (self.session.local(path)?, self.backups.join(Path::new(name).file_name()?));
        self.reported.insert(copy.clone()).then_some(())?;
        let store = self.session.store;
        if !disk::may_exist(&copy) {
            store.problem(&self.backups, Trouble::MissingCopies(1));
            return None;
        }
        store.saw_stray_file(&copy, |copy| Sighting {
            kind: CopyKind::BeforeChange,
            mode: copy.mode,
            ..Sighting::new(path.clone(), backup.backup_time)
        });
        self.session.backed_up(&path, &copy);
        Some(())
    }
}
