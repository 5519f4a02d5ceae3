//! What all the workers have.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, Sender};

use crate::host::Host;
use crate::search::Index;
use crate::timeline::Filter;
use crate::tui::message::{Effect, Message};
use crate::words::Words;

pub struct Shared {
    pub host: Arc<Host>,
    pub words: Arc<Words>,
    pub filter: Filter,
    /// Whether to read all old history, however much there is.
    pub deep: bool,
    pub index: Arc<Index>,
    pub answers: Sender<Message>,
    pub newest_search: AtomicU64,
    pub write_cancelled: AtomicBool,
}

impl Shared {
    pub fn answer(&self, message: Message) {
        // Nobody listens once the app has closed.
        let _ = self.answers.send(message);
    }
}

/// The requests, less those that a newer one has overtaken while they waited.
pub fn newest(requests: &Receiver<Effect>) -> impl Iterator<Item = Effect> {
    requests.iter().map(|first| requests.try_iter().last().unwrap_or(first))
}
