//! The steps under their sessions and prompts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;
use jiff::Timestamp;

use crate::history::{Steps, prompt_id};
use crate::host::Host;
use crate::timeline::Prompt;

/// The numbers of steps are their places in [`Steps`].
#[derive(Default)]
pub struct Outline {
    /// Sessions, days and prompts, in no order.
    pub groups: Vec<Group>,
    /// The sessions and days: those of the current folder first, then newest first.
    pub top: Vec<usize>,
    /// For each file, by its last name, its changes as step and place in the step. Newest first.
    changes: HashMap<PathBuf, Vec<(usize, usize)>>,
}

pub struct Group {
    pub id: String,
    pub kind: GroupKind,
    /// That of its newest step.
    pub time: Timestamp,
    /// Newest first.
    pub members: Vec<Member>,
    pub steps: Vec<usize>,
    pub is_here: bool,
}

pub enum GroupKind {
    /// With the agent's name, and what it was first asked for.
    Session(String, Option<Arc<Prompt>>),
    Prompt(Arc<Prompt>),
    /// What people and other programs did in one day.
    Day,
}

#[derive(Clone, Copy)]
pub enum Member {
    Group(usize),
    Step(usize),
}

impl Outline {
    pub fn of(steps: &Steps, host: &Host) -> Self {
        let mut outline = Self::default();
        let mut places: HashMap<String, usize> = HashMap::new();
        let mut prompt_ids = HashMap::new();
        for (number, step) in steps.0.iter().enumerate() {
            let is_here = step.files.iter().any(|file| file.path.starts_with(&host.cwd));
            let top = match step.event().zip(step.session()) {
                Some((event, session)) => {
                    (session.to_owned(), GroupKind::Session(event.actor.clone(), None))
                }
                None => (
                    format!("{} {is_here}", host.zone.to_datetime(step.time).date()),
                    GroupKind::Day,
                ),
            };
            let prompt = step.prompt().map(|prompt| {
                let id = prompt_ids.entry(Arc::as_ptr(prompt)).or_insert_with(|| prompt_id(prompt));
                (id.clone(), GroupKind::Prompt(prompt.clone()))
            });
            let mut parent: Option<usize> = None;
            for (id, kind) in std::iter::once(top).chain(prompt) {
                let place = *places.entry_ref(id.as_str()).or_insert(outline.groups.len());
                if place == outline.groups.len() {
                    let (members, steps) = Default::default();
                    outline.groups.push(Group {
                        id,
                        kind,
                        time: step.time,
                        members,
                        steps,
                        is_here,
                    });
                    outline.adopt(parent, Member::Group(place));
                }
                let group = &mut outline.groups[place];
                group.steps.push(number);
                group.is_here |= is_here;
                if let (GroupKind::Session(_, first), Some(prompt)) =
                    (&mut group.kind, step.prompt())
                {
                    *first = Some(prompt.clone());
                }
                parent = Some(place);
            }
            outline.adopt(parent, Member::Step(number));
            for (place, file) in step.files.iter().enumerate() {
                outline.changes.entry(file.last_name.clone()).or_default().push((number, place));
            }
        }
        outline.top.sort_by_key(|&place| !outline.groups[place].is_here);
        outline
    }

    pub fn changes_of(&self, file: &Path) -> &[(usize, usize)] {
        self.changes.get(file).map_or(&[], Vec::as_slice)
    }

    fn adopt(&mut self, parent: Option<usize>, member: Member) {
        match (parent, member) {
            (Some(parent), _) => self.groups[parent].members.push(member),
            (None, Member::Group(group)) => self.top.push(group),
            (None, Member::Step(_)) => {}
        }
    }
}
