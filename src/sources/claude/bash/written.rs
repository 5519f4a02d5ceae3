//! Text that a command spelled out and wrote to a file, with a heredoc or `echo`.

use std::path::PathBuf;

use jiff::Timestamp;

use crate::shell::{Command, Runs, Script, TextWritten};
use crate::sources::claude::file_text::FileText;
use crate::sources::claude::replay::Replay;
use crate::sources::claude::run::{Ending, Run};

/// These complain when they fail, so silence shows that the script went on past them.
const PRELIMINARIES: &[&str] = &["cd", "mkdir", "cat", "tee", "echo"];

pub struct Written {
    /// As recorded.
    file: PathBuf,
    text: String,
    appends: bool,
}

/// What the command at this place in the script wrote, if it surely did.
pub fn by(run: &Run, script: &Script, place: usize) -> Option<Written> {
    let command = &script.commands[place];
    let TextWritten { file, text, appends } = command.text_written()?;
    let is_about_it =
        |line: &str| [file.spelling(), "cd:", "mkdir:"].iter().any(|word| line.contains(word));
    let is_sure = was_reached(run, script, place) && !run.complaints(script).any(is_about_it);
    Some(Written { file: command.path(&file).filter(|_| is_sure)?, text, appends })
}

impl Written {
    /// What the text was added to. Nothing confirms a base, so it must be from the same script.
    pub fn base(&self, replay: &mut Replay, script_began: Timestamp) -> Option<FileText> {
        let path = replay.local(&self.file).filter(|_| self.appends)?;
        let file = replay.file(&path);
        file.state().filter(|_| file.is_known_since(script_began))
    }

    pub fn report(self, replay: &mut Replay, base: Option<FileText>, time: Timestamp) {
        let Some(path) = replay.local(&self.file) else { return };
        let file = replay.file(&path);
        let state = match base {
            Some(base) => FileText { text: base.text + &self.text, ..base },
            None if self.appends => return file.held_somewhere(&self.text, time),
            None => FileText::logged(self.text),
        };
        file.change(None, Some(state), time);
    }
}

fn was_reached(run: &Run, script: &Script, place: usize) -> bool {
    let (earlier, rest) = script.commands.split_at(place);
    let is_preliminary = |it: &Command| it.program().is_some_and(|it| PRELIMINARIES.contains(&it));
    let ends_the_script = || rest.iter().all(|command| command.runs == Runs::OnSuccess);
    match (rest[0].runs, run.ending) {
        (Runs::Perhaps, _) | (_, Ending::Unknown) => false,
        (Runs::Always, Ending::Succeeded) => true,
        (_, Ending::Succeeded) if ends_the_script() => true,
        _ => !script.has_gaps && earlier.iter().all(is_preliminary),
    }
}
