//! What the tools of Gemini CLI did. Qwen Code began as a fork of it, and has the same ones.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::sources::agent::{Before, Change, Edit, Ending, Output, Session, Span};
use crate::sources::json_lines::{self, Text};
use crate::sources::patch::Patch;

pub const SHELL: &str = "run_shell_command";
/// The heading over a part of a file, with the number of its first line.
static PART: LazyLock<Regex> = LazyLock::new(|| {
    let heading = r"(?s)\A.{0,80}?Showing lines (\d+)-\d+ of .*?\n---(?: FILE CONTENT .*?---|\n)\n";
    Regex::new(heading).expect("a valid pattern")
});
static FAILED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(Exit Code: [^0]|(Signal|Error): [^(])").expect("a valid pattern")
});
/// Each starts what the agent adds to a file's text, for its model.
const ADDITIONS: [&str; 2] =
    ["\n\n--- Newly Discovered Project Context ---\n", "\n\n<system-reminder>\n"];
/// Each starts an output that the agent shortened after the tool had made it.
const SHORTENED: [&str; 3] =
    ["Output too large.", "<tool_output_masked>", "Tool output was too large"];
const CREATED: [&str; 2] = ["Successfully created", "Created new file"];

/// A call that was carried out.
pub struct Call<'a> {
    pub name: &'a str,
    pub arguments: &'a Arguments,
    /// What the model was told.
    pub output: &'a str,
    /// What the user was shown.
    pub display: Option<&'a RawValue>,
    pub span: Span,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Arguments {
    #[serde(alias = "absolute_path")]
    file_path: Option<String>,
    command: Option<String>,
    #[serde(alias = "directory")]
    dir_path: Option<String>,
    is_background: Option<bool>,
    /// What to write. It counts only where the result lacks it, as the user may change it.
    content: Option<String>,
}

/// A piece of a message.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Part<'a> {
    #[serde(borrow)]
    pub text: Option<Text<'a>>,
    #[serde(borrow)]
    pub function_call: Option<Request<'a>>,
    #[serde(borrow)]
    function_response: Option<Response<'a>>,
}

#[derive(Deserialize)]
pub struct Request<'a> {
    pub id: Option<String>,
    pub name: String,
    #[serde(borrow)]
    pub args: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Response<'a> {
    #[serde(borrow)]
    response: Option<Answer<'a>>,
}

#[derive(Deserialize)]
struct Answer<'a> {
    #[serde(borrow)]
    output: Option<Text<'a>>,
    #[serde(borrow)]
    error: Option<Text<'a>>,
}

/// How the user is shown a write or an edit.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ShownChange<'a> {
    #[serde(borrow)]
    file_path: Option<Text<'a>>,
    #[serde(borrow)]
    original_content: Option<Text<'a>>,
    #[serde(borrow)]
    new_content: Text<'a>,
    #[serde(borrow)]
    file_diff: Option<Text<'a>>,
    #[serde(default)]
    is_new_file: bool,
    /// Qwen Code cuts the middle out of a text that is too long to log.
    #[serde(default)]
    original_content_truncated: bool,
    #[serde(default)]
    new_content_truncated: bool,
    #[serde(default)]
    file_diff_truncated: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ShownOutput {
    Text(String),
    Result { output: String },
}

impl Arguments {
    /// The arguments of a tool that is read. Others may use the same names for other things.
    pub fn of(tool: &str, arguments: Option<&RawValue>) -> Option<Self> {
        let is_read = [SHELL, "read_file", "write_file", "replace", "edit"].contains(&tool);
        json_lines::parse(arguments.filter(|_| is_read)?.get().as_bytes()).ok()
    }
}

/// What the model was told of a call.
pub fn output<'a>(result: &[Part<'a>]) -> Cow<'a, str> {
    let answer = result.iter().find_map(|it| it.function_response.as_ref()?.response.as_ref());
    answer.and_then(|answer| answer.output.or(answer.error)?.get()).unwrap_or_default()
}

/// The words of a message.
pub fn words(message: &[Part]) -> String {
    message.iter().filter_map(|part| part.text?.get()).collect::<Vec<_>>().join(" ")
}

impl Call<'_> {
    pub fn report(&self, session: &mut Session) -> Option<()> {
        match self.name {
            SHELL => self.report_command(session),
            "read_file" => self.report_read(session),
            _ => self.report_change(session),
        }
    }

    fn shown<'a, T: Deserialize<'a>>(&'a self) -> Option<T> {
        serde_json::from_str(self.display?.get()).ok()
    }

    fn report_command(&self, session: &mut Session) -> Option<()> {
        let Arguments { command, dir_path, is_background, .. } = self.arguments;
        let printed = match self.shown() {
            Some(ShownOutput::Text(output) | ShownOutput::Result { output }) => output,
            None => String::new(),
        };
        // Commands run in a terminal of the agent's own, which redraws what they print.
        let ending = match *is_background == Some(true) || FAILED.is_match(self.output) {
            true => Ending::Otherwise,
            false => Ending::Succeeded(Output::Altered(&printed)),
        };
        session.ran(command.as_ref()?, dir_path.as_deref(), ending, self.span);
        Some(())
    }

    fn report_read(&self, session: &mut Session) -> Option<()> {
        let path = session.local(self.arguments.file_path.as_ref()?)?;
        let end = ADDITIONS.iter().filter_map(|addition| self.output.rfind(addition)).min();
        let text = &self.output[..end.unwrap_or(self.output.len())];
        // The user is shown a remark on anything but a whole text: a part, a picture, a PDF.
        let has_remark =
            self.shown::<Text>().and_then(Text::escaped).is_some_and(|it| !it.is_empty());
        if let Some(heading) = PART.captures(text).filter(|_| has_remark) {
            let lines = &text[heading[0].len()..];
            session.read_part(&path, lines, heading[1].parse().ok(), self.span.ended);
        } else if !has_remark && !text.is_empty() {
            match SHORTENED.iter().any(|start| text.starts_with(start)) {
                true => session.read_part(&path, text, None, self.span.ended),
                false => session.read(&path, text, self.span.ended),
            }
        }
        Some(())
    }

    fn report_change(&self, session: &mut Session) -> Option<()> {
        let shown: ShownChange = self.shown()?;
        let path = shown.file_path.and_then(Text::get).map(String::from);
        let path = path.or_else(|| self.arguments.file_path.clone())?;
        let old = shown.original_content.and_then(Text::get).unwrap_or_default();
        let new = shown.new_content.get()?;
        let whole_old = (!shown.original_content_truncated).then(|| old.to_string());
        let whole_new = (!shown.new_content_truncated).then(|| new.to_string());
        if let (None, Some(file)) = (&whole_old, session.local(&path)) {
            session.held_part(&file, &old, self.span.began);
        }
        // A file that was not there is logged as an empty one.
        let is_new = shown.is_new_file
            || (old.is_empty() && CREATED.iter().any(|it| self.output.starts_with(it)));
        let written = whole_new.clone().or_else(|| self.arguments.content.clone());
        let change = match (written, whole_old) {
            (Some(text), _) if is_new => Change::Wrote(Before::Nothing, text),
            (Some(text), old) if self.name == "write_file" => {
                Change::Wrote(Before::File(old.filter(|old| !old.is_empty())), text)
            }
            (_, old) => Change::Edited(match old.zip(whole_new) {
                Some((old, new)) => Edit::whole(old, new),
                None => {
                    let diff =
                        shown.file_diff.and_then(Text::get).filter(|_| !shown.file_diff_truncated);
                    let patch = diff.and_then(|diff| Patch::from_unified(&diff));
                    patch.filter(|patch| !patch.is_empty()).map_or(Edit::Unknown, Edit::Patch)
                }
            }),
        };
        session.changed(change.to(path), self.span);
        Some(())
    }
}
