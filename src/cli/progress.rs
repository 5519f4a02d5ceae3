//! A sign of life on a terminal's standard error.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::ProgressBar;

use crate::sources::Scan;
use crate::words::{Words, say};

/// Work that is over sooner than this shows nothing.
const TICK: Duration = Duration::from_millis(200);

pub fn while_scanning(scan: &Scan, words: &Words, work: impl FnOnce()) {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let spinner = ProgressBar::new_spinner();
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                spinner.set_message(say!(words, "scanning", copies = words.count(scan.progress())));
            }
            spinner.finish_and_clear();
        });
        work();
        drop(working);
    });
}
