//! From the lines of one transcript to its prompts, calls and snapshots.
//!
//! Most of a transcript is talk and the output of builds. A line is parsed only if its [`marks`]
//! say that it may matter.

use std::collections::BTreeMap;
use std::path::Path;

use hashbrown::{HashMap, HashSet};
use jiff::Timestamp;
use serde_json::value::RawValue;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::marks::{self, LoneResult, Sort};
use super::record::{Attachment, Block, Entry, Key, Kind, Shape, Table, ToolResult, TrackedFile};
use super::snapshots::Snapshots;
use super::tools::{Need, Request, Tool, ToolLine};
use crate::agents::{CallAction, CommandOutput, LogWriter, NumberedLines, Run};
use crate::shell::Dialect;
use crate::sources::json_lines::{Line, Text};

/// How earlier clients begin a summary, which they do not mark as one.
const SUMMARY: &str = "This session is being continued from a previous conversation";

/// A version of the client, as its three numbers.
pub type Release = [u32; 3];

pub struct Transcript<'t, 'a> {
    log: &'t mut LogWriter<'a>,
    file: &'t Path,
    snapshots: &'t mut Snapshots,
    /// By id, until their results come.
    requests: HashMap<String, Request>,
    /// Hashes of the snapshot entries that have been seen.
    seen: HashSet<u64>,
    /// They wait for their time, as a fork lists them ahead of its talk.
    backups: BTreeMap<(Timestamp, String), TrackedFile>,
    /// Those that the client has worked in, as recorded, in order.
    folders: Vec<String>,
    /// Early clients log a subagent among the main agent's records.
    is_subagents: bool,
    /// The time of the last record that had one.
    clock: Timestamp,
    newest_client: Option<Release>,
}

impl<'t, 'a> Transcript<'t, 'a> {
    pub fn new(
        log: &'t mut LogWriter<'a>,
        file: &'t Path,
        snapshots: &'t mut Snapshots,
        clock: Timestamp,
    ) -> Self {
        let (requests, seen, backups, folders, newest_client) = Default::default();
        let is_subagents = log.subagent.is_some();
        Self {
            log,
            file,
            snapshots,
            requests,
            seen,
            backups,
            folders,
            is_subagents,
            clock,
            newest_client,
        }
    }

    pub fn read(&mut self, line: &Line) {
        match Sort::of(line.bytes) {
            Sort::Result(id) if self.read_in_part(id, line).is_some() => {}
            Sort::Talk if !self.folders.is_empty() || marks::CWD.find(line.bytes).is_none() => {}
            _ => self.read_whole(line),
        }
    }

    /// Returns the newest client that wrote to it.
    pub fn finish(mut self) -> Option<Release> {
        self.advance_to(Timestamp::MAX);
        self.newest_client
    }

    /// Takes in a result without parsing its record, if its call needs only a part of that.
    fn read_in_part(&mut self, id: &str, line: &Line) -> Option<()> {
        let need = Some(self.requests.get(id)?.need()).filter(|need| *need != Need::Everything)?;
        let lone = LoneResult::of(line.bytes)?;
        if need == Need::Nothing {
            return self.requests.remove(id).map(drop);
        }
        let ended = lone.time().filter(|_| !lone.is_error)?;
        let result =
            if need == Need::Result { line.parse_at(lone.result?)? } else { ToolResult::default() };
        self.advance_to(ended);
        self.ended(id, &Block::default(), Some(result), line);
        Some(())
    }

    fn read_whole(&mut self, line: &Line) {
        let Some(mut entry) = line.parse::<Entry>() else { return };
        let version = entry.version.and_then(Text::escaped).and_then(release);
        self.newest_client = self.newest_client.max(version);
        if let Some(cwd) = entry.cwd.and_then(Text::get) {
            self.log.entered(&cwd);
            if !self.folders.iter().any(|folder| *folder == cwd) {
                self.folders.push(cwd.into_owned());
            }
        }
        let session = entry.first_session_id.or(entry.session_id).and_then(Text::escaped);
        if session.is_some() && session != self.log.session.as_deref() {
            self.log.session = session.map(Into::into);
        }
        if let Some(is_sidechain) = entry.is_sidechain.filter(|_| !self.is_subagents) {
            self.log.subagent = is_sidechain.then(|| self.log.subagent.take().unwrap_or_default());
        }
        match entry.kind {
            Kind::Assistant => self.read_calls(&entry, line),
            Kind::User => self.read_message(entry, line),
            Kind::Attachment => drop(self.read_attachment(entry.attachment, entry.timestamp, line)),
            Kind::FileHistorySnapshot => self.read_table(&entry, line),
            Kind::FileHistoryDelta => match entry.tracking_path.take().zip(entry.backup) {
                Some((tracked, backup)) => self.backed_up(tracked, backup),
                None => line.not_understood(),
            },
            Kind::Other => {}
        }
    }

    fn read_calls(&mut self, entry: &Entry, line: &Line) {
        let content = entry.message.as_ref().and_then(|it| it.content.as_ref());
        let Some(Shape::List(blocks)) = content else { return };
        for block in blocks {
            if let Some(id) = block.id.and_then(Text::escaped) {
                let request = Request::new(block, self.log.cwd(), entry.timestamp, line);
                self.requests.insert(id.to_owned(), request);
            }
        }
    }

    fn read_message(&mut self, entry: Entry, line: &Line) {
        self.advance_to(entry.timestamp.unwrap_or(self.clock));
        let Some(content) = entry.message.and_then(|message| message.content) else { return };
        let results =
            content.blocks().iter().filter_map(|it| Some((it.tool_use_id?.escaped()?, it)));
        let results: Vec<_> = results.collect();
        // A record has one structured result, so that is of no use if it answers several calls.
        let mut result = match entry.tool_use_result {
            Some(Shape::Object(result)) if results.len() == 1 => Some(result),
            _ => None,
        };
        for (id, block) in &results {
            self.ended(id, block, result.take(), line);
        }
        let parts = if results.is_empty() { content.texts() } else { Vec::new() };
        let Some(first) = parts.first() else { return };
        let typed =
            first.strip_prefix("<bash-input>").and_then(|it| it.strip_suffix("</bash-input>"));
        if let Some(command) = typed {
            // The shell takes the mark for a negation, and people see who ran the command.
            let command = format!("! {}", command.trim());
            self.log.prompted(&command, self.clock);
            let run = Run::new(command, None, CommandOutput::default());
            let run = Run { dialect: Some(Dialect::Bash), ..run };
            let id = entry.uuid.and_then(Text::escaped).unwrap_or_default();
            self.log.called(id, (self.clock, self.clock), run.within(None));
        } else if entry.is_compact_summary || first.starts_with(SUMMARY) {
            self.log.summarised(first, self.clock);
        } else if !entry.is_meta {
            self.log.said(&parts, self.clock);
        }
    }

    fn ended(
        &mut self,
        id: &str,
        block: &Block,
        result: Option<ToolResult>,
        line: &Line,
    ) -> Option<()> {
        let request = self.requests.remove(id);
        // A command's result has the folder that it ended in. A file's tool acts just as it ends.
        let (cwd, began) = match &request {
            Some(Request { tool: Tool::Shell(_), cwd, time, .. }) => (cwd.clone(), *time),
            _ => (self.log.cwd().cloned(), None),
        };
        let action = self.tool_line(line).action(request, block, result)?;
        self.log.called_in(cwd, id, (began.unwrap_or(self.clock), self.clock), action);
        Some(())
    }

    fn read_attachment(
        &mut self,
        json: Option<&RawValue>,
        time: Option<Timestamp>,
        line: &Line,
    ) -> Option<()> {
        let attachment: Attachment = line.parse_part(json?)?;
        self.advance_to(time.unwrap_or(self.clock));
        let action = match (attachment.kind.as_str(), attachment.content) {
            ("file", Some(Shape::Object(result))) => {
                self.tool_line(line).of_result(result, || attachment.filename)?
            }
            ("edited_text_file", _) => CallAction::Noticed {
                path: attachment.filename?,
                lines: NumberedLines::numbered(
                    &attachment.snippet.and_then(Text::get).unwrap_or_default(),
                ),
                utf16_length: attachment.reread_entry.and_then(|it| it.content_length),
            },
            // What the user typed while the agent was working.
            ("queued_command", _)
                if !attachment.is_meta
                    && attachment.command_mode.is_none_or(|it| it == "prompt") =>
            {
                self.log.said(attachment.prompt?.texts(), self.clock);
                return Some(());
            }
            _ => return None,
        };
        self.log.called("", (self.clock, self.clock), action);
        Some(())
    }

    fn read_table(&mut self, entry: &Entry, line: &Line) {
        let Some(table) = entry.snapshot.and_then(|table| line.parse_part::<Table>(table)) else {
            return line.not_understood();
        };
        for (Key(tracked), json) in table.tracked_file_backups {
            let hash = xxh3_64_with_seed(json.get().as_bytes(), xxh3_64(tracked.as_bytes()));
            if self.seen.insert(hash)
                && let Some(backup) = line.parse_part(json)
            {
                self.backed_up(tracked.into(), backup);
            }
        }
    }

    /// Takes note of a backup, unless another record has already told of it in other words.
    fn backed_up(&mut self, tracked: String, backup: TrackedFile) {
        let time = backup.backup_time;
        let copy = backup.backup_file_name.as_ref().unwrap_or(&tracked);
        if self
            .seen
            .insert(xxh3_64_with_seed(copy.as_bytes(), time.as_millisecond().cast_unsigned()))
        {
            self.backups.insert((time, tracked), backup);
        }
    }

    fn advance_to(&mut self, time: Timestamp) {
        self.clock = time;
        while let Some(next) = self.backups.first_entry().filter(|next| next.key().0 <= time) {
            let ((_, tracked), backup) = next.remove_entry();
            self.snapshots.report(self.log, &tracked, &backup, &self.folders);
        }
    }

    fn tool_line<'l>(&'l self, line: &'l Line) -> ToolLine<'l> {
        ToolLine { contents: &self.log.store.collector.contents, file: self.file, line }
    }
}

fn release(text: &str) -> Option<Release> {
    let mut numbers = text.split(['.', '-']).map(|number| number.parse().ok());
    Some([numbers.next()??, numbers.next()??, numbers.next()??])
}

#[cfg(any(test, fuzzing))]
pub fn parse(log: &mut LogWriter, bytes: &[u8]) {
    let mut snapshots = Snapshots::default();
    let mut transcript = Transcript::new(log, Path::new(""), &mut snapshots, Timestamp::UNIX_EPOCH);
    drop(crate::sources::json_lines::read(bytes, |line| transcript.read(line)));
    transcript.finish();
    crate::agents::turn::ends_open(bytes, super::process::turn_is_open);
}
