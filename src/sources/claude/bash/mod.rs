//! Shell commands that really ran: what they destroyed, wrote and printed.

mod diff;
mod printed;
mod written;

use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use self::diff::Changes;
use super::ACTOR;
use super::record::{BashDiff, Outcome};
use super::replay::Replay;
use super::step::{Agent, CallId};
use crate::shell::{self, Command, Dialect, Flow, Harm, Script};
use crate::sources::Ran;
use crate::timeline::{Action, Event};

const SHELLS: &[&str] = &["bash", "zsh", "sh", "(eval)"];

pub struct Run {
    call: CallId,
    command: String,
    pub dialect: Dialect,
    /// As recorded.
    cwd: Option<PathBuf>,
    began: Option<Timestamp>,
    ending: Ending,
    /// Without blank lines at its start or white space at its end. Errors may be mixed in.
    output: String,
    is_cut_short: bool,
    /// A file with all of a long output, and the size that it should have.
    spill: Option<(PathBuf, Option<u64>)>,
    diff: BashDiff,
    /// A sentence that names the files that the command changed and the agent had read.
    stale_hint: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    Failed,
    /// It was interrupted, or went on in the background.
    Unknown,
}

/// Whether the command is worth parsing, to judge by its words alone.
pub fn may_matter(command: &str) -> bool {
    shell::may_harm(command) || shell::mentions(command, printed::PRINTERS)
}

impl Run {
    pub fn new(
        call: CallId,
        command: String,
        cwd: Option<String>,
        began: Option<Timestamp>,
    ) -> Self {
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

    /// `time` is when the command ended, so every copy taken ahead of it is earlier.
    pub fn replay(&self, replay: &mut Replay, agent: Agent, time: Timestamp) {
        let ran = Ran {
            command: &self.command,
            dialect: self.dialect,
            cwd: self.cwd.as_deref(),
            began: self.began.map_or(time, |began| began.min(time)),
            time,
            actor: ACTOR,
            session: self.call.session.as_deref(),
            prompt: None,
        };
        let script = ran.script(&replay.store.collector.host);
        if replay.claim(&self.call) {
            self.report_event(replay, ran, &script);
        }
        // The states that one command leads through get a nanosecond each, to keep their order.
        let moment =
            |step: usize| time.checked_add(SignedDuration::from_nanos(step as i64)).unwrap_or(time);
        let changes = Changes::before(replay, &self.diff, time);
        if let Some(hint) = &self.stale_hint {
            replay.forget(|path| {
                path.file_name().is_some_and(|it| hint.contains(&*it.to_string_lossy()))
            });
        }
        for (place, command) in script.commands.iter().enumerate() {
            let written = written::by(self, &script, place);
            let base = written.as_ref().and_then(|it| it.base(replay, time));
            forget_changed(replay, command);
            if let Some(written) = written {
                written.report(replay, base, moment(place));
            }
        }
        changes.after(replay, moment(script.commands.len()));
        printed::report(self, &script, replay, agent, time);
    }

    /// What a program of its own did is known only from the client's diff.
    fn report_event(&self, replay: &Replay, ran: Ran, script: &Script) {
        let harms = script.harms();
        if !harms.iter().all(|harm| matches!(harm, Harm::CannotTell { .. } | Harm::Appends(_))) {
            return replay.store.ran(ran);
        }
        let reach = diff::reach(replay, &self.diff);
        if !harms.is_empty() && !reach.is_empty() {
            replay.store.event(Event {
                began: ran.began,
                session: self.call.session.clone(),
                reach,
                ..Event::new(ran.time, ACTOR, Action::Ran(self.command.clone()))
            });
        }
    }

    /// The lines of output in which the shell or one of the script's programs reports an error.
    fn complaints(&self, script: &Script) -> impl Iterator<Item = &str> {
        self.output.lines().filter(|line| {
            let Some((speaker, _)) = line.split_once(':') else { return false };
            let speaker = speaker.rsplit('/').next();
            speaker.is_some_and(|it| SHELLS.contains(&it))
                || script.commands.iter().any(|command| command.program() == speaker)
        })
    }
}

/// A removal needs no forgetting, as whatever brings the file back is seen in its turn.
fn forget_changed(replay: &mut Replay, command: &Command) {
    let changes = command.harms().into_iter().filter(|harm| match harm {
        Harm::Removes { .. } | Harm::RemovesTracked(_) => false,
        Harm::Stashes { .. } | Harm::AppliesStash { .. } | Harm::Switches { .. } => false,
        Harm::Finds(find) => !find.removes,
        _ => true,
    });
    let appends = command.redirects.iter().filter(|redirect| redirect.flow == Flow::Append);
    let teed = command.arguments().iter().filter(|_| command.program() == Some("tee"));
    let appended = appends.map(|redirect| &redirect.file).chain(teed);
    let places =
        changes.flat_map(|harm| harm.reach()).chain(appended.filter_map(|file| command.path(file)));
    let places: Vec<_> = places.filter_map(|place| replay.local(place)).collect();
    if !places.is_empty() {
        replay.forget(|path| places.iter().any(|place| path.starts_with(place)));
    }
}
