//! Looking for writers, again and again.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::shared::Shared;
use crate::tui::dialog::Watch;
use crate::tui::message::{Effect, Message};
use crate::writers::{self, Survey, Targets};

/// While someone moves through the list, there is no point in surveying each file on the way.
const SETTLE: Duration = Duration::from_millis(120);
const PAUSE: Duration = Duration::from_secs(1);

pub fn serve(shared: &Shared, requests: &Receiver<Effect>) {
    let (mut watch, mut is_new) = (None, false);
    loop {
        let in_dialog = matches!(watch, Some(Watch::Plan(..)));
        match requests.recv_timeout(if is_new || in_dialog { SETTLE } else { PAUSE }) {
            Ok(Effect::Watch(wanted)) => (watch, is_new) = (Some(wanted), true),
            Err(RecvTimeoutError::Timeout) if let Some(watch) = &watch => {
                // Processes can be seen at once, and motion takes a while. Only the gate needs both to begin with.
                let is_glance = std::mem::take(&mut is_new) && !in_dialog;
                let survey =
                    survey(shared, watch, if is_glance { Duration::ZERO } else { writers::WATCH });
                shared.answer(Message::Surveyed(watch.clone(), survey));
            }
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn survey(shared: &Shared, watch: &Watch, duration: Duration) -> Survey {
    let (targets, dismissed) = match watch {
        Watch::Place(place) => (Targets::new([place]), &[][..]),
        Watch::Plan(paths, sessions, dismissed) => {
            (Targets::new(paths.iter()).knowing(sessions), &dismissed[..])
        }
    };
    writers::check(&shared.host, &targets, dismissed, duration)
}
