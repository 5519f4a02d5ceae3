//! Things that destroyed work.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use jiff::{SignedDuration, Timestamp};

use crate::shell;

/// How long a logged tool call may wait for its turn, and so for its hook.
const ECHO_DELAY: SignedDuration = SignedDuration::from_mins(15);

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
    pub action: Action,
    /// Where it may have removed files.
    pub removes: Vec<Target>,
    /// Where it may have changed what files hold.
    pub changes: Vec<Target>,
}

impl Event {
    /// An event that took no time and has no targets yet.
    pub fn new(time: Timestamp, actor: impl Into<String>, action: Action) -> Self {
        let (removes, changes) = (Vec::new(), Vec::new());
        Self { time, began: time, actor: actor.into(), session: None, action, removes, changes }
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.removes.iter().chain(&self.changes)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// An agent ran this shell command.
    Ran(String),
    /// An agent replaced an existing file as a whole.
    Overwrote,
    /// An agent's tool removed a file.
    Deleted,
    /// An editor or the Trash noticed a deletion, whoever made it.
    SawDeletion,
    /// Git moved the work tree; the text is the reflog's own message.
    Git(GitMove, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitMove {
    Reset,
    Checkout,
    Rebase,
    Stash,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A file, or a folder with all that is in it.
    Path(PathBuf),
    /// Whatever matched an absolute pattern. The files are gone, so it cannot be expanded.
    Glob(Glob),
}

#[derive(Clone, Debug)]
pub struct Glob(GlobMatcher);

/// Adds the guard's record of each call to the logged event of that call, or else as its own.
pub(super) fn absorb(events: &mut Vec<Arc<Event>>, echoes: Vec<Arc<Event>>) {
    events.sort_by_key(|event| event.time);
    let times: Vec<_> = events.iter().map(|event| event.time).collect();
    for echo in echoes {
        let delay = |event: &Event| event.time.duration_since(echo.time).abs();
        let is_same_call = |event: &&mut Arc<Event>| {
            (&event.session, &event.action) == (&echo.session, &echo.action)
                && (event.action != Action::Overwrote || event.changes == echo.changes)
        };
        let first = times.partition_point(|&time| echo.time.duration_since(time) >= ECHO_DELAY);
        let end = times.partition_point(|&time| time.duration_since(echo.time) < ECHO_DELAY);
        let nearest = events[first..end].iter_mut().filter(is_same_call).min_by_key(|it| delay(it));
        let Some(event) = nearest.map(Arc::make_mut) else {
            events.push(echo);
            continue;
        };
        // The guard saw the disk and the variables, and its copies precede the call.
        event.time = event.time.max(echo.time);
        for (known, seen) in
            [(&mut event.removes, &echo.removes), (&mut event.changes, &echo.changes)]
        {
            let is_new = |new: &&Target| !known.iter().any(|old| old.covers(new.base()));
            let new: Vec<_> = seen.iter().filter(is_new).cloned().collect();
            known.extend(new);
        }
    }
}

impl Target {
    /// A shell pattern, in which `*` stays within one folder.
    pub fn glob(pattern: &str) -> Option<Self> {
        let matcher = shell::matcher(GlobBuilder::new(pattern).literal_separator(true))?;
        Some(Self::Glob(Glob(matcher)))
    }

    pub fn covers(&self, path: &Path) -> bool {
        match self {
            Self::Path(target) => path.starts_with(target),
            Self::Glob(Glob(matcher)) => path.ancestors().any(|part| matcher.is_match(part)),
        }
    }

    /// The deepest path that holds all that is covered.
    pub fn base(&self) -> &Path {
        match self {
            Self::Path(path) => path,
            Self::Glob(Glob(matcher)) => {
                let is_plain =
                    |part: &&Path| !part.to_string_lossy().contains(['*', '?', '[', '{']);
                Path::new(matcher.glob().glob()).ancestors().find(is_plain).unwrap_or(Path::new(""))
            }
        }
    }
}

impl PartialEq for Glob {
    fn eq(&self, other: &Self) -> bool {
        self.0.glob() == other.0.glob()
    }
}
