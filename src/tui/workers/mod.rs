//! The threads that do what the screen asks for, and answer with messages.

mod detail;
mod scan;
mod search;
mod shared;
mod watch;
mod write;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use self::shared::Shared;
use super::message::{Effect, Message};
use super::state::State;

pub struct Workers {
    shared: Arc<Shared>,
    scan: Sender<Effect>,
    search: Sender<Effect>,
    detail: Sender<Effect>,
    paint: Sender<Effect>,
    passages: Sender<Effect>,
    watch: Sender<Effect>,
    write: Sender<Effect>,
    writing: JoinHandle<Vec<String>>,
}

impl Workers {
    pub fn start(state: &State, deep: bool, answers: Sender<Message>) -> Self {
        let shared = Arc::new(Shared {
            host: state.host.clone(),
            words: state.words.clone(),
            filter: state.filter.clone(),
            deep,
            index: Arc::default(),
            answers,
            newest_search: AtomicU64::new(0),
            write_cancelled: AtomicBool::new(false),
        });
        let [scan, search, detail, paint, passages, watch] = [
            scan::serve,
            search::serve,
            detail::serve,
            detail::serve_paint,
            detail::serve_passages,
            watch::serve,
        ]
        .map(|serve| spawn(&shared, serve).0);
        let (write, writing) = spawn(&shared, write::serve);
        Self { shared, scan, search, detail, paint, passages, watch, write, writing }
    }

    pub fn carry_out(&self, effect: Effect) {
        let worker = match &effect {
            Effect::Scan => &self.scan,
            Effect::Search { number, .. } => {
                self.shared.newest_search.store(*number, Ordering::Relaxed);
                &self.search
            }
            Effect::Detail { .. } => &self.detail,
            Effect::Paint { .. } => &self.paint,
            Effect::Passages(..) => &self.passages,
            Effect::Watch(_) => &self.watch,
            Effect::Write(..) => {
                self.shared.write_cancelled.store(false, Ordering::Relaxed);
                &self.write
            }
            Effect::CancelWrite => {
                return self.shared.write_cancelled.store(true, Ordering::Relaxed);
            }
            Effect::Clipboard(_) | Effect::View(_) | Effect::Quit => return,
        };
        // A worker is gone only after a panic, which is closing the app.
        let _ = worker.send(effect);
    }

    /// Lets a write that is under way reach a safe stop. Returns the record of what was written.
    pub fn finish(self) -> Vec<String> {
        self.carry_out(Effect::CancelWrite);
        drop(self.write);
        self.writing.join().unwrap_or_default()
    }
}

fn spawn<T: Send + 'static>(
    shared: &Arc<Shared>,
    serve: fn(&Shared, &Receiver<Effect>) -> T,
) -> (Sender<Effect>, JoinHandle<T>) {
    let (shared, (sender, requests)) = (shared.clone(), mpsc::channel());
    (sender, std::thread::spawn(move || serve(&shared, &requests)))
}
