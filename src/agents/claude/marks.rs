//! What a search of a record's bytes tells, which is far quicker than parsing it.
//!
//! Quotes inside JSON strings are escaped, so a quoted word that such a search finds is part of
//! the record's structure.

use std::sync::LazyLock;

use jiff::Timestamp;
use memchr::memmem::Finder;

/// A record says whose it is within this many bytes of its start.
const HEAD_LENGTH: usize = 400;

pub static CWD: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""cwd""#));

struct Marks {
    tool_use: Finder<'static>,
    key_end: Finder<'static>,
    user: Finder<'static>,
    assistant: Finder<'static>,
    progress: Finder<'static>,
    /// Of snapshot records, attachments, and what the user typed.
    others: [Finder<'static>; 4],
}

static MARKS: LazyLock<Marks> = LazyLock::new(|| Marks {
    tool_use: Finder::new(r#""tool_use"#),
    key_end: Finder::new(r#"":"#),
    user: Finder::new(r#""user""#),
    assistant: Finder::new(r#""role":"assistant""#),
    progress: Finder::new(r#""type":"progress""#),
    others: [r#""file-history-"#, r#""filename""#, r#""<bash-input>"#, r#""queued_command""#]
        .map(Finder::new),
});

pub enum Sort<'a> {
    /// The result of the call with this id.
    Result(&'a str),
    /// A call, a prompt, a snapshot or an attachment.
    MayMatter,
    Talk,
}

impl<'a> Sort<'a> {
    pub fn of(record: &'a [u8]) -> Self {
        let is_by = |whose: &Finder| whose.find(&record[..record.len().min(HEAD_LENGTH)]).is_some();
        // These repeat calls and results, which proves nothing.
        let repeats = [r#"{"type":"api-request"#, r#"{"type":"call-started""#];
        if repeats.iter().any(|start| record.starts_with(start.as_bytes()))
            || is_by(&MARKS.progress)
        {
            return Self::Talk;
        }
        if let Some(at) = MARKS.tool_use.find(record) {
            let id = record[at..].strip_prefix(br#""tool_use_id":"#).and_then(string);
            return id.map_or(Self::MayMatter, Self::Result);
        }
        let is_marked = || MARKS.others.iter().any(|mark| mark.find(record).is_some());
        match is_by(&MARKS.user) || (!is_by(&MARKS.assistant) && is_marked()) {
            true => Self::MayMatter,
            false => Self::Talk,
        }
    }
}

/// A record that holds one result, and says no more of a command than that it ended.
#[derive(Default)]
pub struct LoneResult<'a> {
    pub is_error: bool,
    /// How far into the record the structured result starts.
    pub result: Option<usize>,
    time: Option<&'a str>,
}

impl<'a> LoneResult<'a> {
    pub fn of(record: &'a [u8]) -> Option<Self> {
        let (mut result, mut count) = (Self::default(), 0);
        for end in MARKS.key_end.find_iter(record) {
            // Inside a string the quote is escaped, so the last byte of what seems a key is a backslash.
            let key = record[..end].rsplit(|&byte| byte == b'"').next().unwrap_or_default();
            let start = end + MARKS.key_end.needle().len();
            match key {
                // These tell what a command changed, or that it did not simply succeed.
                b"bashEditDiff"
                | b"staleReadFileStateHint"
                | b"backgroundTaskId"
                | b"returnCodeInterpretation" => return None,
                b"interrupted" if record[start..].starts_with(b"true") => return None,
                b"tool_use_id" => count += 1,
                b"is_error" => result.is_error = !record[start..].starts_with(b"false"),
                b"toolUseResult" => result.result = Some(start),
                b"timestamp" => result.time = result.time.or(string(&record[start..])),
                _ => {}
            }
        }
        (count == 1).then_some(result)
    }

    pub fn time(&self) -> Option<Timestamp> {
        self.time?.parse().ok()
    }
}

/// The string that some JSON starts with, if it is an id or a time, which have no escapes.
fn string(json: &[u8]) -> Option<&str> {
    let inside = json.strip_prefix(b"\"")?;
    str::from_utf8(&inside[..memchr::memchr(b'"', inside)?]).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn keys_that_a_result_only_quotes_are_not_taken_for_its_own() {
        let quoted = r#"{"tool_use_id":"b","is_error":true,"timestamp":"x","bashEditDiff":{}}"#;
        let record = format!(
            r#"{{"tool_use_id":"a","content":{0},"is_error":false,"toolUseResult":{{"stdout":{0}}},"timestamp":"2026-03-01T12:00:00Z"}}"#,
            json!(quoted)
        );
        assert!(matches!(Sort::of(record.as_bytes()), Sort::Result("a")));
        let result = LoneResult::of(record.as_bytes()).unwrap();
        assert!(!result.is_error);
        assert_eq!(result.time(), "2026-03-01T12:00:00Z".parse().ok());
        assert!(record[result.result.unwrap()..].starts_with(r#"{"stdout":"#));
    }

    #[test]
    fn several_results_and_changed_files_need_the_whole_record() {
        for record in [
            r#"{"content":[{"tool_use_id":"a"},{"tool_use_id":"b"}]}"#,
            r#"{"tool_use_id":"a","toolUseResult":{"bashEditDiff":{}}}"#,
            r#"{"tool_use_id":"a","toolUseResult":{"staleReadFileStateHint":"a.txt"}}"#,
        ] {
            assert!(LoneResult::of(record.as_bytes()).is_none(), "{record}");
        }
    }
}
