//! Shell commands that an agent ran, as events on the timeline.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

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
    /// The command as an event that reaches nothing yet.
    pub fn event(&self) -> Event {
        Event {
            began: self.began,
            session: self.session.map(Into::into),
            prompt: self.prompt.cloned(),
            ..Event::new(self.time, self.actor, Action::Ran(self.command.into()))
        }
    }

    /// The command's parts, with paths as they were recorded.
    pub fn script(&self, host: &Host) -> Script {
        let homes = host.map.recorded(&host.home);
        let holds_cwd = |home: &&PathBuf| self.cwd.is_some_and(|cwd| cwd.starts_with(home));
        let home = homes.iter().find(holds_cwd).or(homes.last()).map(PathBuf::as_path);
        shell::read(
            self.command,
            Surroundings { dialect: self.dialect, cwd: self.cwd, home, ..Surroundings::default() },
        )
    }
}

impl Reporter<'_> {
    /// Reports the command as an event if it destroys anything, and the moves that it made.
    pub fn ran(self, ran: Ran) {
        if !shell::may_harm(ran.command) {
            return;
        }
        let harms = ran.script(&self.collector.host).harms();
        let reach: Vec<_> = harms.iter().flat_map(|harm| self.reach(harm, ran.time)).collect();
        // A delete of who knows what belongs on the timeline, though it is blamed for nothing.
        if !reach.is_empty() || harms.iter().any(|harm| matches!(harm, Harm::Removes { .. })) {
            self.event(ran.event().reaching(reach));
        }
    }

    fn reach(self, harm: &Harm, time: Timestamp) -> Vec<Reach> {
        let on = |effect: Effect, targets: Vec<Target>| -> Vec<_> {
            targets.into_iter().map(|target| effect.on(target)).collect()
        };
        let named = |place| self.target(place, "").into_iter().collect();
        match harm {
            Harm::Removes { place, .. } => on(Effect::Removes, named(place)),
            Harm::Overwrites(place) => on(Effect::Replaces, named(place)),
            Harm::Edits(place) => on(Effect::Edits, named(place)),
            Harm::Moves(transfer) | Harm::Copies(transfer) => {
                let mut reach = Vec::new();
                for (from, to) in self.landings(transfer) {
                    if matches!(harm, Harm::Moves(_)) {
                        self.trace(from, time, Fact::MovedTo(to.clone()));
                    }
                    reach.extend(transfer.mirrors.then(|| Effect::Discards.on(to.clone())));
                    reach.extend(transfer.replaces.then(|| Effect::Replaces.on(to)));
                }
                reach
            }
            Harm::Finds(find) if find.removes => on(Effect::Removes, self.found(find)),
            Harm::Finds(find) => on(Effect::Edits, self.found(find)),
            Harm::Discards(discard) => {
                let (effect, among) = match discard.work {
                    Work::Untracked(_) => (Effect::Removes, Among::Untracked),
                    _ => (Effect::Discards, Among::Tracked),
                };
                on(effect, self.discarded(discard)).into_iter().map(|it| it.among(among)).collect()
            }
            Harm::Appends(_)
            | Harm::RemovesTracked(_)
            | Harm::Stashes { .. }
            | Harm::AppliesStash { .. }
            | Harm::DropsStash { .. }
            | Harm::Switches { .. }
            | Harm::RewritesHistory { .. }
            | Harm::CannotTell { .. } => Vec::new(),
        }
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
            let Some(folder) = self.local(&discard.folder) else { return Vec::new() };
            let top = disk::work_tree_around(&folder);
            return vec![Target::Path(top.unwrap_or(&folder).to_owned())];
        }
        let is_path = |place: &&Place| {
            discard.unless_revision.is_none() || self.local(place).is_some_and(|path| path.exists())
        };
        discard.paths.iter().filter(is_path).filter_map(|place| self.target(place, "")).collect()
    }
}
