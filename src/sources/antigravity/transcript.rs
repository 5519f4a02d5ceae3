//! One conversation, as numbered steps. The calls that a step asks for get the numbers after it.
//!
//! A result is prose for the model, so a call counts only if its result has the words of success.

use std::collections::{BTreeMap, HashMap};

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::host::Uri;
use crate::sources::agent::{Before, Change, Edit, Ending, Output, Replacement, Session, Span};
use crate::sources::json_lines::Line;

const EDITED: &str = "The following changes were made by the ";
const SUCCEEDED: [&str; 2] = ["command exited with code 0", "command completed successfully"];
const RAN: [&str; 4] =
    ["exited with code", "failed with exit code", "Background command", "background task"];
/// Times are whole seconds. This keeps the steps of one second in order.
const MOMENT: SignedDuration = SignedDuration::from_millis(1);

pub struct Transcript {
    /// Then each argument is JSON inside a string, and long ones are cut.
    is_shortened: bool,
    /// By number, as they are not always written in order.
    steps: BTreeMap<usize, Step>,
    calls: HashMap<usize, Call>,
}

#[derive(Deserialize)]
struct Step {
    step_index: usize,
    #[serde(rename = "type")]
    kind: String,
    created_at: Timestamp,
    #[serde(default)]
    content: String,
    #[serde(default)]
    tool_calls: Vec<Call>,
}

#[derive(Deserialize)]
struct Call {
    name: String,
    #[serde(default)]
    args: Value,
}

#[derive(Deserialize)]
struct Chunk {
    #[serde(rename = "TargetContent")]
    old: String,
    #[serde(rename = "ReplacementContent", default)]
    new: String,
}

impl Transcript {
    pub fn new(is_shortened: bool) -> Self {
        Self { is_shortened, steps: BTreeMap::new(), calls: HashMap::new() }
    }

    pub fn add(&mut self, line: &Line) {
        let Some(mut step) = line.parse::<Step>() else { return };
        let numbers = (1..).map(|after| step.step_index.saturating_add(after));
        self.calls.extend(numbers.zip(std::mem::take(&mut step.tool_calls)));
        if step.kind != "PLANNER_RESPONSE" {
            self.steps.insert(step.step_index, step);
        }
    }

    pub fn report(&self, mut session: Session) {
        let mut last = Timestamp::UNIX_EPOCH;
        let after = |time: Timestamp| time.checked_add(MOMENT).unwrap_or(time);
        for (number, Step { kind, created_at, content, .. }) in &self.steps {
            let began = after(last).max(*created_at);
            let completed = between(content, "Completed At: ", "\n").and_then(|it| it.parse().ok());
            last = after(began).max(completed.unwrap_or(began));
            if let Some(file) =
                between(content, "changes were made by the USER to: ", ". If relevant")
            {
                session.changed_by_user(file);
            }
            if kind == "USER_INPUT" {
                let request = between(content, "<USER_REQUEST>", "</USER_REQUEST>");
                session.prompted(request.unwrap_or(content), began);
            } else if let Some(call) = self.calls.get(number) {
                self.report_call(&mut session, call, content, Span::new(began, last));
            }
        }
        session.finish();
    }

    fn report_call(
        &self,
        session: &mut Session,
        call: &Call,
        result: &str,
        span: Span,
    ) -> Option<()> {
        let text = |name| self.argument::<String>(call, name);
        // The first lines say how the call went. The rest may quote anything.
        let outcome = result.split_once("Output:").map_or(result, |(outcome, _)| outcome);
        let says = |signs: &[&str]| signs.iter().any(|sign| outcome.contains(sign));
        let change = match call.name.as_str() {
            "view_file" => return report_view(session, result, span.ended),
            "run_command" if says(&SUCCEEDED) || says(&RAN) => {
                let ending = if says(&SUCCEEDED) {
                    Ending::Succeeded(Output::Altered(""))
                } else {
                    Ending::Otherwise
                };
                session.ran(&text("CommandLine")?, text("Cwd").as_deref(), ending, span);
                return Some(());
            }
            "write_to_file" if says(&["Created file "]) => {
                let may_replace = self.argument(call, "Overwrite") != Some(false);
                let before = if may_replace { Before::Unknown } else { Before::Nothing };
                text("CodeContent")
                    .map_or(Change::Edited(Edit::Unknown), |it| Change::Wrote(before, it))
            }
            "replace_file_content" if says(&[EDITED]) => {
                let sides = text("TargetContent").zip(text("ReplacementContent"));
                Change::Edited(sides.map_or(Edit::Unknown, |(old, new)| Edit::passage(old, new)))
            }
            "multi_replace_file_content" if says(&[EDITED]) => {
                let chunks: Option<Vec<Chunk>> = self.argument(call, "ReplacementChunks");
                let passages = chunks
                    .map(|it| it.into_iter().map(|Chunk { old, new }| Replacement { old, new }));
                Change::Edited(passages.map_or(Edit::Unknown, |it| Edit::Passages(it.collect())))
            }
            _ => return None,
        };
        session.changed(change.to(text("TargetFile")?), span);
        Some(())
    }

    /// An argument that was cut is no longer JSON, and so is none.
    fn argument<T: DeserializeOwned>(&self, call: &Call, name: &str) -> Option<T> {
        match call.args.get(name)? {
            Value::String(json) if self.is_shortened => serde_json::from_str(json).ok(),
            value => T::deserialize(value).ok(),
        }
    }
}

/// Each line follows its number. The file's length in bytes shows whether they are all of it.
fn report_view(session: &mut Session, result: &str, time: Timestamp) -> Option<()> {
    let path = session.local(Uri::parse(between(result, "File Path: `", "`")?)?.to_path()?)?;
    let first: usize = between(result, "Showing lines ", " ")?.parse().ok()?;
    let lines = result.split('\n').skip_while(|line| !line.starts_with(&format!("{first}: ")));
    let lines = lines
        .zip(first..=usize::MAX)
        .map_while(|(line, number)| line.strip_prefix(&format!("{number}: ")));
    let text = lines.collect::<Vec<_>>().join("\n");
    let length = between(result, "Total Bytes: ", "\n").and_then(|it| it.parse().ok());
    if first == 1 && length == Some(text.len()) {
        session.read(&path, &text, time);
    } else {
        session.read_part(&path, &text, Some(first), time);
    }
    Some(())
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> Option<&'t str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}
