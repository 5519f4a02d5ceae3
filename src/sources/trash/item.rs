//! Something that was thrown away, and the files inside it.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;

use crate::disk;
use crate::sources::{Reporter, guess};
use crate::timeline::{Action, CopyKind, Effect, Event, Mode, Name, Sighting, Trouble};

/// How much of one Trash is read before the deep pass.
const FIRST_FILES: usize = 2_000;
const FIRST_BYTES: u64 = 32 << 20;

pub struct Item {
    /// Where it is now.
    pub kept: PathBuf,
    pub origin: Option<PathBuf>,
    pub deleted: Timestamp,
}

/// Reports the deletions and their files: the latest and shallowest now, the rest in the deep pass.
pub fn report(store: Reporter, trash: &Path, actor: &str, mut items: Vec<Item>) {
    items.sort_by_key(|item| Reverse(item.deleted));
    items.iter().filter_map(|item| item.event(actor)).for_each(|event| store.event(event));

    let (mut waiting, mut rebuildable) = (VecDeque::from(items), Vec::new());
    let (mut files, mut bytes) = (0, 0_u64);
    while files < FIRST_FILES
        && bytes < FIRST_BYTES
        && let Some(item) = waiting.pop_front()
    {
        if item
            .origin
            .as_deref()
            .unwrap_or(&item.kept)
            .file_name()
            .is_some_and(disk::is_rebuildable)
        {
            rebuildable.push(item);
        } else if let Some(metadata) = item.metadata(store) {
            files += 1;
            bytes += metadata.len().min(FIRST_BYTES / 8);
            waiting.extend(item.read(store, &metadata));
        }
    }
    let trash = trash.to_owned();
    store.later(move |store| {
        read_whole(store, &trash, waiting.into());
        read_whole(store, &trash, rebuildable);
    });
}

fn read_whole(store: Reporter, trash: &Path, mut level: Vec<Item>) {
    while !level.is_empty() {
        let in_time = level.into_par_iter().take_any_while(|_| !store.is_out_of_time(trash));
        level = in_time
            .filter_map(|item| Some(item.read(store, &item.metadata(store)?)))
            .flatten()
            .collect();
    }
}

impl Item {
    fn event(&self, actor: &str) -> Option<Event> {
        Some(Event {
            reach: vec![Effect::Removes.on(self.origin.clone()?)],
            ..Event::new(self.deleted, actor.to_owned(), Action::SawDeletion)
        })
    }

    fn metadata(&self, store: Reporter) -> Option<Metadata> {
        store.check(&self.kept, self.kept.symlink_metadata())
    }

    /// Reports a file or a link, or returns what is in a folder. Links are never followed.
    fn read(&self, store: Reporter, metadata: &Metadata) -> Vec<Self> {
        if metadata.is_dir() && disk::is_in_cloud(&self.kept) {
            store.problem(&self.kept, Trouble::InCloud);
            return Vec::new();
        }
        if metadata.is_dir() {
            return store.list(&self.kept).into_iter().filter_map(|it| self.child(it)).collect();
        }
        if !metadata.is_symlink() {
            store.saw_file(&self.kept, |copy| self.sighting(copy.mode));
        } else if let Some(target) = store.check(&self.kept, disk::read_link(&self.kept)) {
            let content = store.collector.contents.derived(&target);
            store.saw(content, self.sighting(Some(Mode::Symlink)));
        }
        Vec::new()
    }

    /// Git's own files are left out, as no restore may write them.
    fn child(&self, kept: PathBuf) -> Option<Self> {
        let name = kept.file_name().filter(|&name| name != ".git")?;
        let origin = self.origin.as_ref().map(|origin| origin.join(name));
        Some(Self { kept, origin, deleted: self.deleted })
    }

    fn sighting(&self, mode: Option<Mode>) -> Sighting {
        let bare = || guess::by_file_name(self.kept.file_name().unwrap_or_default());
        let name = self.origin.clone().map_or_else(bare, Name::Path);
        Sighting { kind: CopyKind::BeforeChange, mode, ..Sighting::new(name, self.deleted) }
    }
}

/// An item whose origin and time were not recorded. Moving it was the last change to its inode.
pub fn unrecorded(kept: PathBuf) -> Item {
    let deleted =
        kept.symlink_metadata().map(|it| disk::status_changed(&it).unwrap_or(disk::modified(&it)));
    Item { kept, origin: None, deleted: deleted.unwrap_or_default() }
}

/// A recorded path that starts at a volume, unless it would lead off it.
pub fn below(volume: &Path, relative: &Path) -> Option<PathBuf> {
    Some(disk::normalise(&volume.join(relative)))
        .filter(|it| it.starts_with(volume) && it != volume)
}
