//! Shell commands that an agent ran, as events on the timeline.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::Reporter;
use crate::disk;
use crate::host::Host;
use crate::shell::{
    self, Discard, Find, Harm, Place, Placement, Script, Surroundings, Transfer, Work,
};
use crate::timeline::{Action, Among, Effect, Event, Fact, Prompt, Reach, Target};

/// A command as an agent's log recorded it.
#[derive(Clone, Copy)]
pub struct Ran<'a> {
    pub command: &'a str,
    pub dialect: shell::Dialect,
    /// As recorded, before any `--map`.
    pub cwd: Option<&'a Path>,
    pub began: Timestamp,
    /// When it ended, if the log says so.
    pub time: Timestamp,
    pub actor: &'a str,
    pub session: Option<&'a str>,
    pub prompt: Option<&'a Arc<Prompt>>,
}

impl Ran<'_> {
    /// Whether a command may do anything that an undo should know of, to judge by its words alone.
    pub fn may_act(command: &str) -> bool {
        shell::may_write(command) || shell::mentions(command, &["push"])
    }

    /// The command as an event that reaches nothing yet.
    pub fn event(&self) -> Event {
        Event {
            began: self.began,
            session: self.session.map(Into::into),
            prompt: self.prompt.cloned(),
            ..Event::new(self.time, self.actor, Action::Ran(self.command.into()))
        }
    }

    /// Parsing is slow, and all that it would tell of any other command is where it ran.
    pub fn may_name_places(command: &str) -> bool {
        shell::may_harm(command) || shell::mentions(command, &["cd", "pushd", "push"])
    }

    /// The command's parts, with paths as they were recorded.
    pub fn script(&self, host: &Host) -> Script {
        Self::read(self.command, self.dialect, self.cwd, host)
    }

    /// Like [`Self::script`], for a command of which no more is known.
    pub fn read(command: &str, dialect: shell::Dialect, cwd: Option<&Path>, host: &Host) -> Script {
        let homes = host.map.recorded(&host.home);
        let holds_cwd = |home: &&PathBuf| cwd.is_some_and(|cwd| cwd.starts_with(home));
        let home = homes.iter().find(holds_cwd).or(homes.last()).map(PathBuf::as_path);
        shell::read(command, Surroundings { dialect, cwd, home, ..Surroundings::default() })
    }
}

impl Reporter<'_> {
    /// Reports the command as an event if it may change files, and the moves that it made.
    pub fn ran(self, ran: Ran) {
        self.event_of(ran).into_iter().for_each(|event| self.event(event));
    }

    /// Like [`Self::ran`], for a reader that knows more about the event.
    pub fn event_of(self, ran: Ran) -> Option<Event> {
        if !Ran::may_name_places(ran.command) {
            let folder = ran.cwd.filter(|_| shell::may_write(ran.command))?;
            let folder = self.collector.host.map.local(folder)?;
            return Some(ran.event().reaching([Effect::Unknown.on(folder).among(Among::Some)]));
        }
        let mut harms = ran.script(&self.collector.host).harms();
        if harms.iter().any(|harm| matches!(harm, Harm::AppliesStash { .. })) {
            // What the command stashes, it brings back.
            harms.retain(|harm| !matches!(harm, Harm::Stashes { .. }));
        }
        // Moves get a nanosecond each, to keep their order.
        let moment = |place| ran.time.checked_add(SignedDuration::from_nanos(place)).ok();
        let timed = harms.iter().zip((0..).map_while(moment));
        let mut reach: Vec<_> = timed.flat_map(|(harm, time)| self.reach(harm, time)).collect();
        reach.dedup();
        let has_outside_effects = || !ran.script(&self.collector.host).outside_effects().is_empty();
        (!harms.is_empty() || has_outside_effects()).then(|| ran.event().reaching(reach))
    }

    fn reach(self, harm: &Harm, time: Timestamp) -> Vec<Reach> {
        let named = |place| Vec::from_iter(self.target(place, ""));
        let (effect, among, targets) = match harm {
            Harm::Moves(transfer) => return self.transferred(transfer, Some(time)),
            Harm::Copies(transfer) => return self.transferred(transfer, None),
            Harm::Removes { place, .. } => (Effect::Removes, Among::All, named(place)),
            Harm::RemovesTracked(place) => (Effect::RemovesFromGit, Among::Some, named(place)),
            Harm::Overwrites(place) => (Effect::Replaces, Among::All, named(place)),
            Harm::Edits(place) | Harm::Appends(place) => (Effect::Edits, Among::All, named(place)),
            Harm::Finds(find) if find.removes => (Effect::Removes, Among::Some, self.found(find)),
            Harm::Finds(find) => (Effect::Edits, Among::Some, self.found(find)),
            Harm::Discards(discard @ Discard { work: Work::Untracked(_), .. }) => {
                (Effect::Removes, Among::Untracked, self.discarded(discard))
            }
            Harm::Discards(discard) => (Effect::Discards, Among::Tracked, self.discarded(discard)),
            Harm::Stashes { folder, paths } if paths.is_empty() => {
                (Effect::Discards, Among::Tracked, self.work_tree(folder))
            }
            Harm::Stashes { paths, .. } => {
                (Effect::Discards, Among::Tracked, paths.iter().flat_map(named).collect())
            }
            Harm::DropsStash { folder } => {
                (Effect::DropsStash, Among::Some, self.work_tree(folder))
            }
            Harm::AppliesStash { folder } | Harm::Switches { folder } => {
                (Effect::Switches, Among::Some, self.work_tree(folder))
            }
            Harm::RewritesHistory { folder } => {
                (Effect::Unknown, Among::Some, self.work_tree(folder))
            }
            Harm::CannotTell { folder } => (Effect::Unknown, Among::Some, named(folder)),
        };
        targets.into_iter().map(|target| effect.on(target).among(among)).collect()
    }

    fn transferred(self, transfer: &Transfer, moved_at: Option<Timestamp>) -> Vec<Reach> {
        let mut reach = Vec::new();
        for (from, to) in self.landings(transfer) {
            if let Some(time) = moved_at {
                self.trace(from.clone(), time, Fact::MovedTo(to.clone()));
                reach.push(Effect::Moves.on(from));
            }
            let mirrored = Effect::Removes.on(to.clone()).among(Among::Some);
            reach.extend(transfer.mirrors.then_some(mirrored));
            reach.extend(transfer.replaces.then(|| Effect::Replaces.on(to)));
        }
        reach
    }

    fn work_tree(self, folder: &Place) -> Vec<Target> {
        let top = |it: PathBuf| Target::Path(disk::work_tree_around(&it).unwrap_or(&it).to_owned());
        self.local(folder).map(top).into_iter().collect()
    }

    fn local(self, place: &Place) -> Option<PathBuf> {
        self.collector.host.map.local(place.base()?)
    }

    /// The place, or what matches the pattern `below` it.
    fn target(self, place: &Place, below: &str) -> Option<Target> {
        let base = self.local(place)?;
        let pattern = match place {
            Place::Glob { pattern, .. } => format!("/{}{below}", pattern.trim_end_matches('/')),
            _ if below.is_empty() => return Some(Target::Path(base)),
            _ => below.to_owned(),
        };
        Target::glob(&(globset::escape(base.to_str()?.trim_end_matches('/')) + &pattern))
    }

    /// Where each source went. What was a folder then is judged by what is one now.
    fn landings(self, transfer: &Transfer) -> Vec<(PathBuf, PathBuf)> {
        let Some(to) = self.local(&transfer.to) else { return Vec::new() };
        let has_slash =
            matches!(&transfer.to, Place::Path(path) if path.to_string_lossy().ends_with('/'));
        let landing = |from: &Place| {
            let from = self.local(from).filter(|_| matches!(from, Place::Path(_)))?;
            let inside = to.join(from.file_name()?);
            let is_inside = match transfer.placement {
                Placement::Inside => true,
                Placement::Onto => false,
                // A folder that was renamed is a folder now too, but holds nothing of its old name.
                Placement::Either => {
                    inside.exists() || (from.extension().is_some() && (has_slash || to.is_dir()))
                }
            };
            Some((from, if is_inside { inside } else { to.clone() }))
        };
        let mut landings: Vec<_> = transfer.from.iter().filter_map(landing).collect();
        for from in &transfer.from {
            landings.extend(self.matches_in(from, &to));
        }
        landings
    }

    /// The files in `to` that the pattern of a source would have matched before they came there.
    fn matches_in(self, from: &Place, to: &Path) -> Vec<(PathBuf, PathBuf)> {
        let (Some(folder), Some(glob @ Target::Glob(_))) =
            (self.local(from), self.target(from, ""))
        else {
            return Vec::new();
        };
        let names = disk::entries(to).map(|entry| entry.file_name());
        let matching = names.filter(|name| glob.covers(&folder.join(name)));
        matching.map(|name| (folder.join(&name), to.join(name))).collect()
    }

    fn found(self, find: &Find) -> Vec<Target> {
        let below = match find.names() {
            Some(names) => names.iter().map(|name| format!("/**/{name}")).collect(),
            None => vec![String::new()],
        };
        let of_root = |root| below.iter().filter_map(move |below| self.target(root, below));
        find.roots.iter().flat_map(of_root).collect()
    }

    fn discarded(self, discard: &Discard) -> Vec<Target> {
        if discard.paths.is_empty() {
            return self.work_tree(&discard.folder);
        }
        let is_path = |place: &&Place| {
            discard.unless_revision.is_none() || self.local(place).is_some_and(|path| path.exists())
        };
        discard.paths.iter().filter(is_path).filter_map(|place| self.target(place, "")).collect()
    }
}
