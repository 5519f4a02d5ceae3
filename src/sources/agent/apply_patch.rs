//! The language in which OpenAI's models ask for changes, whichever agent runs them.
//!
//! Seen against Codex 0.177.3, Copilot CLI 1.0.102 and opencode 1.19.5, in their samples.

use super::change::{Before, Change, Edit, FileChange, Replacement};

/// The changes in a request, which runs from `*** Begin Patch` to `*** End Patch`.
pub fn changes(request: &str) -> Vec<FileChange> {
    let mut files: Vec<FileChange> = Vec::new();
    for line in request.lines().take_while(|line| line.trim_end() != "*** End Patch") {
        let Some((heading, path)) = line.strip_prefix("*** ").and_then(|it| it.split_once(": "))
        else {
            files.last_mut().into_iter().for_each(|file| add_line(&mut file.change, line));
            continue;
        };
        let change = match (heading, files.last_mut()) {
            ("Add File", _) => Change::Wrote(Before::Unknown, String::new()),
            ("Delete File", _) => Change::Deleted(None),
            ("Update File", _) => Change::Edited(Edit::Lines(Vec::new())),
            ("Move to", Some(file)) => {
                file.moved_to = Some(path.trim().to_owned());
                continue;
            }
            _ => continue,
        };
        files.push(change.to(path.trim()));
    }
    files
}

fn add_line(change: &mut Change, line: &str) {
    let (sign, text) = line.split_at_checked(1).unwrap_or((" ", ""));
    match change {
        Change::Wrote(_, file) if sign == "+" => file.extend([text, "\n"]),
        Change::Edited(Edit::Lines(runs)) => {
            let has_ended = |last: &Replacement| sign == "@" && *last != Replacement::default();
            if runs.last().is_none_or(has_ended) {
                runs.push(Replacement::default());
            }
            let Some(Replacement { old, new }) = runs.last_mut() else { return };
            if matches!(sign, " " | "-") {
                old.extend([text, "\n"]);
            }
            if matches!(sign, " " | "+") {
                new.extend([text, "\n"]);
            }
        }
        _ => {}
    }
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    use crate::sources::patch::Side;
    for file in changes(&String::from_utf8_lossy(bytes)) {
        if let Change::Edited(edit) = file.change {
            edit.apply(Side::Old, &edit.excerpt(Side::Old).0);
        }
    }
}
