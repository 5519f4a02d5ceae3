//! The rows of the list, and which one is selected.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

use super::picture::Picture;
use crate::search::Found;
use crate::timeline::{Id, Incident, Loss, StoreId, Version};
use crate::writers::Session;

/// The numbers are places in the list's picture.
#[derive(Clone, Debug)]
pub enum Item {
    Heading(String),
    Incident(usize),
    Loss(usize),
    Event(usize),
    Version(Found),
    Session(Box<Session>),
    Store { store: StoreId, versions: usize },
}

/// What a row stands for. Rows move as stores load, and the selection goes with this.
#[derive(Clone, Debug, PartialEq)]
pub enum Anchor {
    Incident(Incident),
    Path(PathBuf),
    Version(Id),
    Event(Timestamp),
    Session(u32),
    Store(&'static str, PathBuf),
}

#[derive(Default)]
pub struct List {
    pub picture: Arc<Picture>,
    pub items: Vec<Item>,
    pub selected: Option<usize>,
    /// The first item in view.
    pub top: usize,
}

impl Item {
    pub fn height(&self) -> usize {
        match self {
            Self::Incident(_) | Self::Session(_) | Self::Store { .. } => 2,
            Self::Version(found) => 1 + usize::from(found.hit.is_some()),
            Self::Heading(_) | Self::Loss(_) | Self::Event(_) => 1,
        }
    }

    fn is_selectable(&self) -> bool {
        !matches!(self, Self::Heading(_))
    }
}

impl List {
    pub fn item(&self) -> Option<&Item> {
        self.items.get(self.selected?)
    }

    pub fn loss(&self) -> Option<&Loss> {
        match self.item()? {
            Item::Loss(loss) => Some(&self.picture.losses[*loss]),
            _ => None,
        }
    }

    pub fn version(&self) -> Option<&Version> {
        self.version_of(self.item()?)
    }

    pub fn version_of(&self, item: &Item) -> Option<&Version> {
        match item {
            Item::Loss(loss) => self.picture.losses[*loss].copy.as_ref(),
            Item::Version(found) => Some(&self.picture.timeline.versions[found.version]),
            _ => None,
        }
    }

    /// The selected incident or event, with the losses that it caused.
    pub fn incident(&self) -> Option<(Incident, &[Loss])> {
        let incident = match self.item()? {
            Item::Incident(incident) => self.picture.incidents[*incident].0.clone(),
            Item::Event(event) => Incident::Event(self.picture.timeline.events[*event].clone()),
            _ => return None,
        };
        let losses = self.picture.losses_of(&incident);
        Some((incident, losses))
    }

    pub fn anchor(&self) -> Option<Anchor> {
        self.anchor_of(self.item()?)
    }

    fn anchor_of(&self, item: &Item) -> Option<Anchor> {
        let Picture { timeline, losses, incidents, .. } = &*self.picture;
        Some(match item {
            Item::Heading(_) => return None,
            Item::Incident(incident) => Anchor::Incident(incidents[*incident].0.clone()),
            Item::Loss(loss) if let Some(path) = &losses[*loss].path => Anchor::Path(path.clone()),
            Item::Loss(_) | Item::Version(_) => Anchor::Version(self.version_of(item)?.id),
            Item::Event(event) => Anchor::Event(timeline.events[*event].time),
            Item::Session(session) => Anchor::Session(session.pid()),
            Item::Store { store, .. } => {
                Anchor::Store(timeline.store(*store).source, timeline.store(*store).place.clone())
            }
        })
    }

    pub fn find(&self, anchor: &Anchor) -> Option<usize> {
        let position = |fits: &dyn Fn(Anchor) -> bool| {
            self.items.iter().position(|item| self.anchor_of(item).is_some_and(fits))
        };
        position(&|other| other == *anchor).or_else(|| {
            // Nameless bytes may have gained a path since.
            let Anchor::Version(id) = anchor else { return None };
            position(&|other| matches!(other, Anchor::Version(other) if other.as_str().starts_with(id.as_str())))
        })
    }

    /// Selects the item at this place, or the nearest one that can be selected.
    pub fn select(&mut self, place: usize, downwards: bool) {
        let place = place.min(self.items.len().saturating_sub(1));
        let fits = |place: &usize| self.items.get(*place).is_some_and(Item::is_selectable);
        let (below, above) = ((place..self.items.len()).find(fits), (0..=place).rfind(fits));
        self.selected = if downwards { below.or(above) } else { above.or(below) };
    }

    pub fn step(&mut self, distance: isize) {
        self.select(self.selected.unwrap_or(0).saturating_add_signed(distance), distance > 0);
    }

    /// Scrolls no further than it takes to show the selection, and the heading right above it.
    pub fn keep_in_view(&mut self, height: usize) {
        let Some(selected) = self.selected else { return self.top = 0 };
        let is_title = |item: &&Item| matches!(item, Item::Heading(_) | Item::Incident(_));
        let titles = self.items[..selected].iter().rev().take_while(is_title).count();
        self.top =
            self.top.min(selected - titles).min(self.first_to_fit(self.items.len() - 1, height));
        self.top = self.top.max(self.first_to_fit(selected, height));
    }

    /// The earliest item from which `last` is still in view.
    fn first_to_fit(&self, last: usize, height: usize) -> usize {
        let mut used = 0;
        let fitting = self.items[..=last].iter().rev().take_while(|item| {
            used += item.height();
            used <= height
        });
        last + 1 - fitting.count().max(1)
    }

    /// The item on this line of the list's area.
    pub fn at_line(&self, line: usize) -> Option<usize> {
        let mut used = 0;
        (self.top..self.items.len()).find(|&place| {
            used += self.items[place].height();
            used > line
        })
    }
}
