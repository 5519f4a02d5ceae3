//! When each request of a chat was made, and in what words. The record of its edits has no times.
//!
//! Seen against chat log version 3 of VS Code 1.114, in `testdata/vscode.tar.gz`.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::sources::Reporter;
use crate::sources::json_lines::{self, from_millis, read_document};

#[derive(Clone)]
pub struct Request {
    pub time: Timestamp,
    pub prompt: Option<Arc<str>>,
}

#[derive(Deserialize)]
struct Chat {
    requests: Vec<Stored>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    request_id: Option<String>,
    timestamp: Option<f64>,
    message: Option<Message>,
}

#[derive(Deserialize)]
struct Message {
    text: Option<String>,
}

/// A line of the log: the whole chat, or a new value for the part of it that the keys lead to.
#[derive(Deserialize)]
struct Change<'a> {
    #[serde(rename = "k", default)]
    keys: Vec<serde_json::Value>,
    #[serde(rename = "v", borrow)]
    value: Option<&'a RawValue>,
}

/// The requests of a session, by id. Older editors keep one document in place of a log.
pub fn read(store: Reporter, workspace: &Path, session: &str) -> HashMap<String, Request> {
    let [log, document] = ["jsonl", "json"]
        .map(|end| workspace.join("chatSessions").join(format!("{session}.{end}")));
    let mut requests = Vec::new();
    if log.exists() {
        json_lines::read_file(store, &log, |line| requests.extend(added(line).unwrap_or_default()));
    } else if document.exists() {
        requests
            .extend(read_document::<Chat>(store, &document).into_iter().flat_map(|it| it.requests));
    }
    let dated = |request: Stored| {
        let prompt = request.message.and_then(|message| message.text).map(Into::into);
        Some((request.request_id?, Request { time: from_millis(request.timestamp?)?, prompt }))
    };
    requests.into_iter().filter_map(dated).collect()
}

fn added(line: &json_lines::Line) -> Option<Vec<Stored>> {
    let Change { keys, value } = line.parse()?;
    match keys.as_slice() {
        [] => line.parse_part(value?).map(|chat: Chat| chat.requests),
        [key] if key == "requests" => line.parse_part(value?),
        _ => None,
    }
}
