//! The parts of a message: the user's words, and the calls of the agent's tools.

use bstr::ByteSlice;
use jiff::Timestamp;
use serde::Deserialize;

use crate::sources::agent::{
    Before, Change, Edit, Ending, FileChange, Output, Session, Span, apply_patch,
};
use crate::sources::json_lines;
use crate::sources::patch::{Patch, Side};
use crate::timeline::Trouble;

const TOOLS: [&str; 5] = ["read", "write", "edit", "apply_patch", "bash"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Head {
    text: Option<String>,
    /// The agent wrote it in the user's name.
    synthetic: bool,
    tool: String,
}

#[derive(Deserialize)]
struct Call {
    state: Progress,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Progress {
    status: String,
    input: Input,
    output: String,
    metadata: Metadata,
    time: Times,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Input {
    file_path: String,
    content: String,
    old_string: String,
    new_string: String,
    replace_all: bool,
    patch_text: String,
    command: String,
    workdir: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    /// Whether the file was there before a write.
    exists: Option<bool>,
    diff: String,
    files: Vec<Patched>,
    /// What a command has printed so far. One that still waits for permission has none.
    output: Option<String>,
    exit: Option<i64>,
    truncated: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Patched {
    file_path: String,
    #[serde(alias = "diff")]
    patch: String,
}

#[derive(Default, Deserialize)]
struct Times {
    start: Option<i64>,
    end: Option<i64>,
}

/// What the user typed, if the part is that.
pub fn words(part: &[u8]) -> Result<Option<String>, Trouble> {
    json_lines::parse(part).map(|Head { text, synthetic, .. }| text.filter(|_| !synthetic))
}

/// Reports the part if it is a call that read or changed files.
pub fn report(session: &mut Session, part: &[u8]) -> Result<(), Trouble> {
    if !part.contains_str(r#""tool""#) {
        return Ok(());
    }
    let Head { tool, .. } = json_lines::parse(part)?;
    if !TOOLS.contains(&tool.as_str()) {
        return Ok(());
    }
    let Progress { status, input, output, metadata, time } = json_lines::parse::<Call>(part)?.state;
    if status != "completed" && (tool != "bash" || metadata.output.is_none()) {
        return Ok(());
    }
    let span = time.span().ok_or(Trouble::NotUnderstood(1))?;
    match tool.as_str() {
        "read" => drop(report_read(session, &input.file_path, &output, span.ended)),
        "bash" => {
            let ending = match (metadata.exit, metadata.truncated) {
                (Some(0), _) if output == "(no output)" => Ending::Succeeded(Output::Verbatim("")),
                (Some(0), false) => Ending::Succeeded(Output::Verbatim(&output)),
                (Some(0), true) => Ending::Succeeded(Output::Altered(&output)),
                _ => Ending::Otherwise,
            };
            session.ran(&input.command, input.workdir.as_deref(), ending, span);
        }
        "apply_patch" => {
            for change in apply_patch::changes(&input.patch_text) {
                let change = with_deleted_text(session, change, &metadata.files);
                session.changed(change, span);
            }
        }
        "write" => {
            let before = |exists| if exists { Before::File(None) } else { Before::Nothing };
            let before = metadata.exists.map_or(Before::Unknown, before);
            session.changed(Change::Wrote(before, input.content).to(input.file_path), span);
        }
        _ => {
            let change = if input.old_string.is_empty() {
                Change::Wrote(Before::Unknown, input.new_string)
            } else if input.replace_all {
                Change::Edited(
                    Patch::from_unified(&metadata.diff).map_or(Edit::Unknown, Edit::Patch),
                )
            } else {
                // The diff would not fit, as opencode takes the common indentation out of it.
                Change::Edited(Edit::passage(input.old_string, input.new_string))
            };
            session.changed(change.to(input.file_path), span);
        }
    }
    Ok(())
}

impl Times {
    /// A command that was killed with the agent has no end.
    fn span(&self) -> Option<Span> {
        let time = |millis: Option<i64>| Timestamp::from_millisecond(millis?).ok();
        Some(Span::new(time(self.start)?, time(self.end.or(self.start))?))
    }
}

/// The diff of a deletion shows the whole file.
fn with_deleted_text(session: &Session, mut file: FileChange, patched: &[Patched]) -> FileChange {
    if let Change::Deleted(text) = &mut file.change {
        let path = session.local(&file.path);
        let diff = patched.iter().find(|it| session.local(&it.file_path) == path);
        *text =
            diff.and_then(|it| Patch::from_unified(&it.patch)).map(|it| it.excerpt(Side::Old).0);
    }
    file
}

/// Each line follows its number, and a remark at the end says whether that was all.
fn report_read(session: &mut Session, file: &str, output: &str, time: Timestamp) -> Option<()> {
    let (lines, remark) = output.split_once("<content>\n")?.1.split_once("\n\n(")?;
    let numbered: Option<Vec<_>> = lines.split('\n').map(|line| line.split_once(": ")).collect();
    let (numbered, path) = (numbered?, session.local(file)?);
    let first = numbered.first()?.0.parse().ok()?;
    let text: String = numbered.iter().flat_map(|(_, line)| [line, "\n"]).collect();
    if first == 1 && remark.starts_with("End of file") && !text.contains("... (line truncated") {
        session.read_trimmed(&path, &text, time);
    } else {
        session.read_part(&path, &text, Some(first), time);
    }
    Some(())
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    crate::sources::agent::fuzz_session(|mut session| {
        bytes.lines().for_each(|part| drop((words(part), report(&mut session, part))));
        session.finish();
    });
}
