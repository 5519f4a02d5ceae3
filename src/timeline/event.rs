//! What some store saw someone do to files.

use std::cmp::Ordering;
use std::mem::discriminant;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::{Effect, Reach, Target};

/// How long a logged tool call may wait for its turn, and so for its hook.
const ECHO_DELAY: SignedDuration = SignedDuration::from_mins(15);
/// How soon after its hook a call begins, if nobody is asked.
const HOOK_TO_CALL: SignedDuration = SignedDuration::from_secs(2);
/// A prompt is kept to be recognised by, and may be a pasted book.
const PROMPT_LENGTH: usize = 400;

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    /// Copies taken just before it are dated no later than this.
    pub time: Timestamp,
    /// A long command is dated by its end, and may have done its harm at any time since this.
    pub began: Timestamp,
    /// The program that did it or saw it, as users know it: "Claude", "git", "PyCharm".
    pub actor: String,
    /// The agent session, if an agent did it.
    pub session: Option<String>,
    pub prompt: Option<Arc<Prompt>>,
    pub action: Action,
    pub reach: Vec<Reach>,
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
    pub fn new(time: Timestamp, actor: impl Into<String>, action: Action) -> Self {
        let (actor, reach) = (actor.into(), Vec::new());
        Self { time, began: time, actor, session: None, prompt: None, action, reach }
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

    /// By time, and then by what does not depend on which store was read first.
    pub(super) fn order(&self, other: &Self) -> Ordering {
        fn rest(event: &Event) -> impl Ord {
            (event.began, &event.actor, &event.action, event.targets().next().map(Target::base))
        }
        self.time.cmp(&other.time).then_with(|| rest(self).cmp(&rest(other)))
    }

    fn is_same_call(&self, echo: &Self) -> bool {
        let is_reached = |target| self.targets().any(|own| own == target);
        self.session == echo.session
            && (discriminant(&self.action) == discriminant(&echo.action) || self.hides(echo))
            && self.command() == echo.command()
            && (self.command().is_some() || echo.targets().all(is_reached))
    }

    /// Whether the log calls it a new file where the guard had just found an old one, as Codex's does.
    fn hides(&self, echo: &Self) -> bool {
        matches!((&self.action, &echo.action), (Action::Created, Action::Overwrote(_)))
            && echo.time <= self.time
            && self.began.duration_since(echo.time) < HOOK_TO_CALL
    }
}

impl Prompt {
    pub fn new(time: Timestamp, text: &str) -> Arc<Self> {
        Arc::new(Self { time, start: text[..text.floor_char_boundary(PROMPT_LENGTH)].to_owned() })
    }

    /// Its start, on one line.
    pub fn text(&self) -> String {
        self.start.split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

/// All the events, each once and the newest first.
pub(super) fn joined(mut events: Vec<Arc<Event>>, echoes: Vec<Arc<Event>>) -> Vec<Arc<Event>> {
    if !echoes.is_empty() {
        absorb(&mut events, echoes);
    }
    events.sort_by(|a, b| b.order(a));
    events.dedup();
    events
}

/// Adds the guard's record of each call to the logged event of that call, or else as its own.
fn absorb(events: &mut Vec<Arc<Event>>, mut echoes: Vec<Arc<Event>>) {
    events.sort_by(|a, b| a.order(b));
    echoes.sort_by(|a, b| a.order(b));
    let times: Vec<_> = events.iter().map(|event| event.time).collect();
    for echo in echoes {
        let delay = |event: &Event| event.time.duration_since(echo.time).abs();
        let first = times.partition_point(|&time| echo.time.duration_since(time) >= ECHO_DELAY);
        let end = times.partition_point(|&time| time.duration_since(echo.time) < ECHO_DELAY);
        let same = events[first..end].iter_mut().filter(|event| event.is_same_call(&echo));
        let Some(event) = same.min_by_key(|it| delay(it)).map(Arc::make_mut) else {
            events.push(echo);
            continue;
        };
        if event.hides(&echo) {
            event.action = echo.action.clone();
        }
        // The guard saw the disk and the variables, and its copies precede the call.
        event.time = event.time.max(echo.time);
        let is_new = |new: &&Reach| {
            let mut known = event.reach.iter().filter(|old| old.effect != Effect::Unknown);
            !known.any(|old| old.target.covers(new.target.base()))
        };
        let new: Vec<_> = echo.reach.iter().filter(is_new).cloned().collect();
        event.reach.extend(new);
    }
}
