//! A shell command that really ran, and how it ended.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::record::{BashDiff, Outcome};
use crate::shell::{Dialect, Script};

const SHELLS: &[&str] = &["bash", "zsh", "sh", "(eval)"];

/// Identifies a call in every transcript that repeats it.
pub struct CallId {
    pub id: String,
    pub session: Option<String>,
}

pub struct Run {
    pub call: CallId,
    pub command: String,
    pub dialect: Dialect,
    /// As recorded.
    pub cwd: Option<PathBuf>,
    pub began: Option<Timestamp>,
    pub ending: Ending,
    /// Without blank lines at its start or white space at its end. Errors may be mixed in.
    pub output: String,
    pub is_cut_short: bool,
    /// A file with all of a long output, and the size that it should have.
    pub spill: Option<(PathBuf, Option<u64>)>,
    pub diff: BashDiff,
    /// A sentence that names the files that the command changed and the agent had read.
    pub stale_hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    Failed,
    /// It was interrupted, or went on in the background.
    Unknown,
}

impl Run {
    pub fn new(call: CallId, command: String, cwd: Option<&str>, began: Option<Timestamp>) -> Self {
        Self {
            call,
            command,
            dialect: Dialect::Bash,
            cwd: cwd.map(PathBuf::from),
            began,
            ending: Ending::Unknown,
            output: String::new(),
            is_cut_short: false,
            spill: None,
            diff: BashDiff::default(),
            stale_hint: None,
        }
    }

    /// A command with an exit code did run. Any other error means that it was refused.
    pub fn failed(self, error: &str) -> Option<Self> {
        error.starts_with("Exit code ").then(|| self.with_output(Ending::Failed, error.to_owned()))
    }

    pub fn with_output(self, ending: Ending, output: String) -> Self {
        let is_cut_short = output.starts_with("<persisted-output>")
            || output.lines().any(|line| line.starts_with("... [") && line.ends_with("] ..."));
        Self { ending, output, is_cut_short, ..self }
    }

    /// The recorded path of a spill is not followed: only the session's own folder is read.
    pub fn with_outcome(self, outcome: Outcome, spills: &Path) -> Self {
        let is_unfinished = outcome.interrupted || outcome.background_task_id.is_some();
        let ending = match outcome.return_code_interpretation {
            _ if is_unfinished => Ending::Unknown,
            Some(_) => Ending::Failed,
            None => Ending::Succeeded,
        };
        let spill = outcome.persisted_output_path.as_deref().and_then(|recorded| {
            Some((spills.join(recorded.rsplit(['/', '\\']).next()?), outcome.persisted_output_size))
        });
        let errors = outcome.stderr.unwrap_or_default();
        let errors = errors.lines().filter(|it| !it.is_empty() && !it.starts_with("Shell cwd was"));
        let mut output = outcome.stdout.filter(|_| !outcome.is_image).unwrap_or_default();
        output.extend(errors.flat_map(|line| ["\n", line]));
        let run = self.with_output(ending, output);
        Self {
            is_cut_short: run.is_cut_short || spill.is_some(),
            spill,
            diff: outcome.bash_edit_diff.unwrap_or_default(),
            stale_hint: outcome.stale_read_file_state_hint,
            ..run
        }
    }

    /// The lines of output in which the shell or one of the script's programs reports an error.
    pub fn complaints(&self, script: &Script) -> impl Iterator<Item = &str> {
        self.output.lines().filter(|line| {
            let Some((speaker, _)) = line.split_once(':') else { return false };
            let speaker = speaker.rsplit('/').next();
            speaker.is_some_and(|it| SHELLS.contains(&it))
                || script.commands.iter().any(|command| command.program() == speaker)
        })
    }
}
