//! What some store saw someone do to files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;

use super::{CallId, Effect, Moment, Reach, Side, Target};
use crate::shell::{self, Check, Dialect, Script, Surroundings};

/// A prompt is kept to be recognised by, and may be a pasted book.
const PROMPT_LENGTH: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Copies taken just before it are dated no later than this.
    pub time: Timestamp,
    /// A long command is dated by its end, and may have done its harm at any time since this.
    pub began: Timestamp,
    /// The program that did it or saw it, as users know it: "Claude", "git", "PyCharm".
    pub actor: Cow<'static, str>,
    /// The agent session, if an agent did it.
    pub session: Option<Arc<str>>,
    pub prompt: Option<Arc<Prompt>>,
    /// The agent's call that it stands for.
    pub call: Option<CallId>,
    /// Sorts what one store logged at one time. For a call, it is the call's place in its log.
    pub order: u32,
    /// How a command ended, if its log tells.
    pub outcome: Option<Outcome>,
    /// What the subagent that did it was asked for, in a few words.
    pub subagent: Option<Arc<str>>,
    pub watch: Option<Box<Watch>>,
    pub action: Action,
    /// That of its command.
    pub dialect: Dialect,
    pub reach: Vec<Reach>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Succeeded,
    Failed,
}

/// The guard compared a folder before and after a call, and what changed there names the call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Watch {
    pub folder: PathBuf,
    /// Whether it looked at all of the folder both times. If so, the call changed nothing else there.
    pub is_whole: bool,
    /// Whether another call ran meanwhile, which may have made any of the changes.
    pub is_shared: bool,
    /// Changes that name this call, each with another call that could as well have made it.
    pub shared_with: Vec<(PathBuf, CallId)>,
    /// The files that changed and got no copy.
    pub uncopied: Vec<PathBuf>,
}

/// What the user asked an agent for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub time: Timestamp,
    start: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// An agent ran this shell command.
    Ran(String),
    /// An agent's tool wrote a file where there was none.
    Created,
    /// An agent's tool changed lines that it named.
    Edited,
    /// An agent's tool replaced an existing file as a whole.
    Overwrote(HadRead),
    /// An agent's tool removed a file.
    Deleted,
    /// An agent's client put files back as they were at an earlier prompt.
    Rewound,
    /// An editor or the Trash noticed a deletion, whoever made it.
    SawDeletion,
    /// Git moved the work tree; the text is the reflog's own message.
    Git(GitMove, String),
    /// A restore or an undo of ours.
    Restored,
}

/// How much of a file an agent had read when it wrote the file anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HadRead {
    All,
    Lines(usize),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GitMove {
    Reset,
    Checkout,
    Rebase,
    Stash,
    Merge,
}

impl Event {
    /// An event that took no time and reaches nothing yet.
    pub fn new(time: Timestamp, actor: impl Into<Cow<'static, str>>, action: Action) -> Self {
        Self {
            time,
            began: time,
            actor: actor.into(),
            session: None,
            prompt: None,
            call: None,
            order: 0,
            outcome: None,
            subagent: None,
            watch: None,
            action,
            dialect: Dialect::default(),
            reach: Vec::new(),
        }
    }

    /// When it first acted, in the order of all things.
    pub fn moment(&self) -> Moment {
        let order = (self.call.is_some() || self.order > 0).then_some(self.order);
        Moment::new(self.time, order, Side::During(0)).in_part(0)
    }

    pub fn reaching(mut self, reach: impl IntoIterator<Item = Reach>) -> Self {
        let reach = reach.into_iter();
        self.reach.reserve_exact(reach.size_hint().0);
        self.reach.extend(reach);
        self
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.reach.iter().map(|reach| &reach.target)
    }

    /// The files and folders that it names in full, the sources of its moves and copies included.
    pub(super) fn named_paths(&self) -> impl Iterator<Item = &Path> {
        let sources = self.reach.iter().filter_map(|it| Some(&it.transfer.as_ref()?.from));
        self.targets().chain(sources).filter_map(|target| match target {
            Target::Path(path) => Some(path.as_path()),
            Target::Glob(_) => None,
        })
    }

    /// Whether all that it did to this file is on record.
    pub fn was_watched_at(&self, path: &Path) -> bool {
        self.watch.as_ref().is_some_and(|it| it.is_whole && path.starts_with(&it.folder))
    }

    /// What it removes outright.
    pub fn removed(&self) -> impl Iterator<Item = &Target> {
        self.reach.iter().filter(|it| it.effect == Effect::Removes).map(|it| &it.target)
    }

    pub fn command(&self) -> Option<&str> {
        match &self.action {
            Action::Ran(command) => Some(command),
            _ => None,
        }
    }

    /// Its command, as its shell would read it in any folder. This parses it anew.
    pub fn script(&self) -> Option<Script> {
        let surroundings = Surroundings { dialect: self.dialect, ..Surroundings::default() };
        Some(shell::read(self.command()?, surroundings))
    }

    pub fn check(&self) -> Option<Check> {
        Check::of(self.command()?, self.dialect)
    }
}

impl Prompt {
    pub fn new(time: Timestamp, text: &str) -> Arc<Self> {
        Arc::new(Self { time, start: text[..text.floor_char_boundary(PROMPT_LENGTH)].to_owned() })
    }

    /// Its start, on one line.
    pub fn text(&self) -> String {
        Vec::from_iter(self.start.split_whitespace()).join(" ")
    }
}
