//! What the readers report, before it is put together.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Event, Sighting, StoreId, Trace, Visit};
use crate::content::Content;
use crate::host::PathMap;

/// What the sources have reported so far.
#[derive(Clone, Default)]
pub struct Findings {
    pub visits: Vec<Visit>,
    pub seen: Vec<Arc<Seen>>,
    pub traces: Vec<Arc<Trace>>,
    pub events: Vec<Arc<Event>>,
    /// Events that may be among `events` already.
    pub echoes: Vec<Arc<Event>>,
    /// The folders that agents were started in.
    pub projects: HashSet<PathBuf>,
    /// Files whose copies a focused scan has not read.
    pub set_aside: hashbrown::HashSet<Arc<Path>>,
    /// How the recorded paths became local ones.
    pub map: PathMap,
}

/// A sighting, with the bytes that it is of and the store that it came from.
#[derive(Debug)]
pub struct Seen {
    pub store: StoreId,
    pub content: Content,
    pub sighting: Sighting,
}
