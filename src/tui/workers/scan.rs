//! Reading the stores, with a picture of what is known so far every little while.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::shared::{Shared, newest};
use crate::content::Contents;
use crate::host::Host;
use crate::restore;
use crate::scan::Scan;
use crate::timeline::Timeline;
use crate::tui::message::{Effect, Message};
use crate::tui::picture::Picture;
use crate::tui::state::Notice;
use crate::vault::{self, RescueScope};
use crate::words::say;

const FIRST_PAUSE: Duration = Duration::from_millis(40);
/// Pictures take no more than about one part in this many of the time.
const PAUSE_FACTOR: u32 = 6;
/// A second scan shows no picture until this long has passed, as the one before is more complete.
const RESCAN_PAUSE: Duration = Duration::from_secs(5);
/// Short-lived evidence is copied no later than this, even if old history is still being read.
const RESCUE_AFTER: Duration = Duration::from_secs(2);
/// Dozens of large clones would otherwise fill the memory with old history.
const DEEP_PASS_BUDGET: Duration = Duration::from_secs(30);

pub fn serve(shared: &Shared, requests: &Receiver<Effect>) {
    if let Some(restore) = restore::interrupted(&shared.host) {
        shared.answer(Message::Interrupted(restore));
    }
    for (number, _) in newest(requests).enumerate() {
        scan(shared, if number == 0 { FIRST_PAUSE } else { RESCAN_PAUSE });
    }
}

fn scan(shared: &Shared, mut pause: Duration) {
    let scan = Arc::new(Scan::new(
        Host::clone(&shared.host),
        Contents::observed_by([shared.index.observer()]),
    ));
    let finished = run_apart(scan.clone(), (!shared.deep).then_some(DEEP_PASS_BUDGET));
    let (mut shown, mut rescue_due) = (0, Some(Instant::now() + RESCUE_AFTER));
    while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        let began = Instant::now();
        let is_due = rescue_due.take_if(|due| *due <= began).is_some();
        if std::mem::replace(&mut shown, scan.progress()) != shown || is_due {
            let picture = show(shared, scan.draft(), false);
            pause = FIRST_PAUSE.max(began.elapsed() * PAUSE_FACTOR);
            if is_due {
                rescue(shared, &picture.timeline);
            }
        }
    }
    rescue(shared, &show(shared, scan.timeline(), true).timeline);
}

fn run_apart(scan: Arc<Scan>, budget: Option<Duration>) -> Receiver<()> {
    let (running, finished) = mpsc::channel();
    std::thread::spawn(move || {
        scan.run(budget);
        drop(running);
    });
    finished
}

fn show(shared: &Shared, timeline: Timeline, complete: bool) -> Arc<Picture> {
    let picture = Arc::new(Picture::take(timeline, &shared.host, &shared.filter, complete));
    shared.answer(Message::Scanned(picture.clone()));
    picture
}

fn rescue(shared: &Shared, timeline: &Timeline) {
    let words = &shared.words;
    let notice = match vault::rescue(timeline, &shared.host, RescueScope::SmallFiles) {
        Ok(rescue) if !rescue.skipped.is_empty() => {
            Notice::Problem(say!(words, "keep-large", count = rescue.skipped.len()))
        }
        Ok(rescue) if rescue.copied.is_empty() => return,
        Ok(rescue) => Notice::Done(words.rescue(&rescue).join(" ")),
        Err(error) => Notice::Problem(words.vault_error(&error)),
    };
    shared.answer(Message::Notice(notice));
}
