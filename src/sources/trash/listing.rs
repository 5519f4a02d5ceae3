//! Putting a Trash on the list of stores.

use std::path::PathBuf;

use crate::sources::{Collector, Reporter};
use crate::timeline::{Store, StoreKind};

pub fn store(place: PathBuf) -> Store {
    Store::new("trash", "Trash", StoreKind::Trash, place)
}

/// Lists a Trash that exists and has not been reached in another way.
pub fn open(collector: &Collector, trash: Store) -> Option<Reporter<'_>> {
    (trash.place.is_dir() && collector.claim(&trash.place)).then(|| collector.report(trash))
}

/// The Trash that this system would have in the home, for saying that there is none.
pub fn usual(on_linux: PathBuf, on_macos: PathBuf) -> Option<PathBuf> {
    (!cfg!(windows)).then_some(if cfg!(target_os = "macos") { on_macos } else { on_linux })
}
