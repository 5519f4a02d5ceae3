//! One chat: its prompts and calls, the files from before it, and its checkpoints.

use std::collections::HashMap;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::de::DeserializeOwned;

use super::records::{Call, Checkpoint, Composer, Message};
use crate::host::Uri;
use crate::sources::agent::{Before, Change, Edit, Ending, Session, Span};
use crate::sources::sqlite::{self, Database};
use crate::sources::vscode::roots::DataRoot;
use crate::sources::{Reporter, json_lines};
use crate::timeline::{CopyKind, Fidelity, Sighting, Trouble};

pub const AGENT: &str = "Cursor";
const EDITORS: [&str; 6] =
    ["edit_file_v2", "edit_file", "search_replace", "write", "MultiEdit", "apply_patch"];
/// A record may name any key as a file's text. Only these are read.
const TEXT_KEYS: [&str; 2] = ["composer.content.", "ofsContent:"];

pub struct Chat<'a> {
    pub store: Reporter<'a>,
    pub database: &'a Database,
    pub root: &'a DataRoot,
    pub id: String,
}

impl Chat<'_> {
    pub fn read(&self) -> Option<()> {
        let mut composer: Composer = self.record(&format!("composerData:{}", self.id))?;
        let stored = composer.full_conversation_headers_only.iter();
        let stored =
            stored.filter_map(|it| self.record(&format!("bubbleId:{}:{}", self.id, it.bubble_id)));
        let messages: Vec<Message> = composer.conversation.drain(..).chain(stored).collect();
        let began = composer.created_at.and_then(json_lines::from_millis).unwrap_or_default();
        let spans = spans(&messages, began);

        let timed = messages.iter().zip(&spans);
        let starts = timed.clone().map(|(message, span)| (message.bubble_id.as_str(), span.began));
        let originals = self.report_originals(&composer, &starts.collect(), began);
        let mut session = self.session(&composer);
        for (message, &span) in timed {
            if let Some(checkpoint) = &message.checkpoint_id {
                self.report_checkpoint(checkpoint, &originals, span.began);
            }
            match (&mut session, message.prompt(), &message.call) {
                (Some(session), Some(text), _) => session.prompted(text, span.began),
                (Some(session), None, Some(call)) if call.was_carried_out() => {
                    self.report_call(session, call, span);
                }
                _ => {}
            }
        }
        session.map(Session::finish)
    }

    /// Calls name files by path alone, so those of a project on another machine are left out.
    fn session(&self, composer: &Composer) -> Option<Session<'_>> {
        let map = &self.store.collector.host.map;
        let cwd = match &composer.workspace_identifier.uri {
            Some(uri) => {
                self.locate(uri)
                    .filter(|folder| !map.is_elsewhere(folder) || uri.scheme == "file")?;
                Some(uri.to_path().unwrap_or_else(|| uri.path.clone()))
            }
            None => composer.tracked_git_repos.first().and_then(|it| it.repo_path.clone()),
        };
        let mut session = Session::new(self.store, AGENT, cwd.map(PathBuf::from));
        session.id = Some(self.id.clone());
        Some(session)
    }

    fn report_call(&self, session: &mut Session, call: &Call, span: Span) -> Option<()> {
        let Call { name, params, result, .. } = call;
        let change = match name.as_str() {
            "run_terminal_command_v2" | "run_terminal_cmd" => {
                session.ran(
                    params.command.as_ref()?,
                    params.cwd.as_deref(),
                    Ending::Otherwise,
                    span,
                );
                return Some(());
            }
            "delete_file" => Change::Deleted(None),
            name if EDITORS.contains(&name) => {
                let after = result.after_content_id.as_ref().and_then(|key| self.text(key));
                match (result.before_content_id.as_ref().map(|key| self.text(key)), after) {
                    (Some(Some(old)), Some(new)) => Change::Edited(Edit::whole(old, new)),
                    (Some(None), Some(new)) => Change::Wrote(Before::File(None), new),
                    (None, Some(new)) => Change::Wrote(Before::Unknown, new),
                    (_, None) => Change::Edited(Edit::Unknown),
                }
            }
            _ => return None,
        };
        session.changed(change.to(params.relative_workspace_path.as_ref()?), span);
        Some(())
    }

    /// Returns each file's text from before the chat, which its checkpoints are changes to.
    fn report_originals(
        &self,
        composer: &Composer,
        starts: &HashMap<&str, Timestamp>,
        began: Timestamp,
    ) -> HashMap<PathBuf, String> {
        let originals = composer.original_file_states.iter().filter_map(|(uri, original)| {
            let path = self.locate(&Uri::parse(uri)?)?;
            if original.is_newly_created {
                return Some((path, String::new()));
            }
            let key = original
                .content_key
                .clone()
                .unwrap_or_else(|| format!("ofsContent:{}:{uri}", self.id));
            let text =
                original.content.clone().filter(|it| !it.is_empty()).or_else(|| self.text(&key))?;
            let time = starts.get(original.first_edit_bubble_id.as_str()).copied().unwrap_or(began);
            let sighting =
                Sighting { kind: CopyKind::BeforeChange, ..Sighting::new(path.clone(), time) };
            self.saw(&text, Sighting { fidelity: Fidelity::Text, ..sighting });
            Some((path, text))
        });
        originals.collect()
    }

    fn report_checkpoint(&self, id: &str, originals: &HashMap<PathBuf, String>, time: Timestamp) {
        let checkpoint: Option<Checkpoint> = self.record(&format!("checkpointId:{}:{id}", self.id));
        for file in checkpoint.unwrap_or_default().files {
            if let Some(path) = self.locate(&file.uri)
                && let Some(text) = originals.get(&path).and_then(|original| file.text(original))
            {
                self.saw(
                    &text,
                    Sighting { fidelity: Fidelity::Rebuilt, ..Sighting::new(path, time) },
                );
            }
        }
    }

    fn saw(&self, text: &str, sighting: Sighting) {
        self.store.saw(self.store.collector.contents.derived(text.as_bytes()), sighting);
    }

    fn locate(&self, uri: &Uri) -> Option<PathBuf> {
        self.root.locate(uri, &self.store.collector.host.map)
    }

    fn record<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        self.value(key, json_lines::parse)
    }

    fn text(&self, key: &str) -> Option<String> {
        TEXT_KEYS.iter().any(|start| key.starts_with(start)).then_some(())?;
        let text = self
            .value(key, |bytes| String::from_utf8(bytes.into()).map_err(|_| Trouble::Damaged(1)));
        if text.is_none() {
            self.store.problem(&self.database.file, Trouble::MissingCopies(1));
        }
        text
    }

    /// Cursor deletes a key by making its value null.
    fn value<T>(&self, key: &str, read: impl Fn(&[u8]) -> Result<T, Trouble>) -> Option<T> {
        let query = "SELECT value FROM cursorDiskKV WHERE key = ? AND value IS NOT NULL";
        self.database.rows(self.store, query, [key], |row| read(sqlite::bytes(row, 0)?)).pop()
    }
}

/// A message lasts until the next one is made. One with no time follows the one before it.
fn spans(messages: &[Message], began: Timestamp) -> Vec<Span> {
    let just_after =
        |time: Timestamp| time.checked_add(jiff::SignedDuration::from_millis(1)).unwrap_or(time);
    let made = messages.iter().map(|message| message.created_at).chain([None]);
    let starts = made.scan(began, |last, made| {
        *last = made.unwrap_or(*last).max(just_after(*last));
        Some(*last)
    });
    let starts: Vec<_> = starts.collect();
    let span = |(pair, next): (&[Timestamp], Option<&Message>)| match next
        .is_some_and(|it| it.prompt().is_none())
    {
        true => Span::new(pair[0], pair[1]),
        // The user may take days to answer.
        false => Span::new(pair[0], just_after(pair[0])),
    };
    let next = messages.iter().skip(1).map(Some).chain([None]);
    starts.windows(2).zip(next).map(span).collect()
}
