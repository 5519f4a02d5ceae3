//! One chat's log.
//!
//! Seen against 0.72.0, in the sample `gemini`. Earlier releases wrote a chat as one JSON object.

use std::collections::HashSet;

use bstr::ByteSlice;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::tools::{self, Arguments, Call, Part};
use crate::sources::agent::{Session, Span};
use crate::sources::json_lines::{Line, Text};

/// On starting, the program describes its surroundings to the model in the user's name.
const SURROUNDINGS: &str = "<session_context>";

/// The head of a chat, one of its messages, or a whole chat of an earlier release.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record<'a> {
    session_id: Option<String>,
    timestamp: Option<Timestamp>,
    #[serde(rename = "type", default)]
    speaker: &'a str,
    /// A string, or parts.
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    #[serde(borrow, default)]
    tool_calls: Vec<LoggedCall<'a>>,
    #[serde(borrow, default)]
    messages: Vec<Record<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LoggedCall<'a> {
    id: String,
    name: String,
    status: String,
    /// When it ended.
    timestamp: Timestamp,
    #[serde(borrow)]
    args: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    #[serde(borrow)]
    result_display: Option<&'a RawValue>,
}

pub struct Chat<'a> {
    session: Session<'a>,
    /// A message is logged again each time that it changes, with all its calls.
    done: HashSet<String>,
    last_call_ended: Timestamp,
}

impl<'a> Chat<'a> {
    pub fn new(session: Session<'a>) -> Self {
        Self { session, done: HashSet::new(), last_call_ended: Timestamp::MIN }
    }

    pub fn read_line(&mut self, line: &Line) {
        let has = |word| line.bytes.contains_str(word);
        let is_prompt = || has(r#""user""#) && !has(r#""functionResponse""#);
        if (self.session.id.is_none() || has(r#""toolCalls""#) || is_prompt())
            && let Some(record) = line.parse()
        {
            self.read_record(record);
        }
    }

    pub fn read_record(&mut self, record: Record) {
        self.session.id = self.session.id.take().or(record.session_id);
        if let ("user", Some(time)) = (record.speaker, record.timestamp) {
            let text = record.content.map(words).unwrap_or_default();
            if !text.is_empty() && !text.starts_with(SURROUNDINGS) {
                self.session.prompted(&text, time);
            }
        }
        for call in record.tool_calls {
            if call.status == "success" && self.done.insert(call.id.clone()) {
                let asked = record.timestamp.unwrap_or(call.timestamp);
                self.read_call(&call, Span::new(asked.max(self.last_call_ended), call.timestamp));
                self.last_call_ended = call.timestamp;
            }
        }
        record.messages.into_iter().for_each(|message| self.read_record(message));
    }

    pub fn finish(self) {
        self.session.finish();
    }

    fn read_call(&mut self, call: &LoggedCall, span: Span) -> Option<()> {
        let arguments = &Arguments::of(&call.name, call.args)?;
        let output = &tools::output(&call.result.map(parts).unwrap_or_default());
        Call { name: &call.name, arguments, output, display: call.result_display, span }
            .report(&mut self.session)
    }
}

fn parts(content: &RawValue) -> Vec<Part<'_>> {
    serde_json::from_str(content.get()).unwrap_or_default()
}

fn words(content: &RawValue) -> String {
    let text = serde_json::from_str::<Text>(content.get()).ok().and_then(Text::get);
    text.map_or_else(|| tools::words(&parts(content)), String::from)
}
