//! Losses under what caused them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::record::Loss;
use crate::disk;
use crate::history::limits::ONE_SWEEP;
use crate::timeline::{Effect, Event, Target};

/// The losses that one event caused, or that happened together with no known cause.
#[derive(Clone, Debug)]
pub struct Incident {
    pub cause: Option<Arc<Event>>,
    pub is_cause_suspected: bool,
    pub time: Timestamp,
    /// The project, or else the deepest folder that holds all the losses.
    pub folder: PathBuf,
    /// Whether it may have cost files that no store knows of.
    pub may_be_larger: bool,
    pub losses: Vec<Loss>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Event(*const Event, bool),
    Unexplained(Option<PathBuf>, Timestamp),
}

/// The incidents keep the order of their first losses, and none mixes sure and possible ones.
pub fn incidents(losses: impl IntoIterator<Item = Loss>) -> Vec<Incident> {
    let mut groups: Vec<Vec<Loss>> = Vec::new();
    let (mut places, mut sweeps) = (HashMap::new(), HashMap::new());
    for loss in losses {
        let key = match &loss.cause {
            Some(event) => Key::Event(Arc::as_ptr(event), loss.is_cause_suspected),
            None => {
                let (start, latest) =
                    sweeps.entry(loss.project.clone()).or_insert((loss.time, loss.time));
                // A pause between losses in one project starts another incident.
                if std::mem::replace(latest, loss.time).duration_since(loss.time).abs() > ONE_SWEEP
                {
                    *start = loss.time;
                }
                Key::Unexplained(loss.project.clone(), *start)
            }
        };
        let place = *places.entry((key, loss.is_sure())).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.push(loss),
            None => groups.push(vec![loss]),
        }
    }
    groups.into_iter().filter_map(Incident::of).collect()
}

impl Incident {
    fn of(mut losses: Vec<Loss>) -> Option<Self> {
        let Loss { cause, is_cause_suspected, time, project, .. } = losses.first()?.clone();
        losses.sort_by(|a, b| {
            (a.place().is_none(), a.place()).cmp(&(b.place().is_none(), b.place()))
        });
        let places: HashSet<_> = losses.iter().filter_map(Loss::place).collect();
        let start = project.as_deref().or_else(|| losses[0].place()?.parent());
        let holds_all = |folder: &&Path| places.iter().all(|place| place.starts_with(folder));
        let folder = start.and_then(|it| it.ancestors().find(holds_all));
        let folder = folder.or_else(|| Some(cause.as_ref()?.targets().next()?.base()));
        let may_be_larger = match &cause {
            Some(event) => event.reach.iter().any(|reach| match &reach.target {
                _ if matches!(reach.effect, Effect::Moves | Effect::Replaces | Effect::Edits) => {
                    false
                }
                Target::Path(path) => !places.contains(path.as_path()) && !path.is_file(),
                Target::Glob(_) => true,
            }),
            None => places.iter().filter_map(|it| it.parent()).any(|it| !disk::may_exist(it)),
        };
        let folder = folder.map(Path::to_owned).unwrap_or_default();
        Some(Self { cause, is_cause_suspected, time, folder, may_be_larger, losses })
    }

    pub fn is_sure(&self) -> bool {
        self.losses.first().is_some_and(Loss::is_sure)
    }
}
