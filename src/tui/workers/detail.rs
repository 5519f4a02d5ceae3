//! Loading and comparing the selected version, and colouring what is in view of it.

use std::sync::mpsc::Receiver;

use super::{Shared, newest};
use crate::diff::{Diff, Painter, Side};
use crate::timeline::Version;
use crate::tui::message::{Effect, Message};
use crate::tui::preview::{Preview, Subject};
use crate::tui::state::{Detail, Wanted};
use crate::words::{Words, say};

pub fn serve(shared: &Shared, requests: &Receiver<Effect>) {
    for request in newest(requests) {
        let Effect::Detail { number, wanted, picture, as_document } = request else { continue };
        let detail = match wanted {
            Wanted::NoCopy(path) => Detail::NoCopy(shared.words.no_copy_page(
                &picture.timeline,
                &shared.host,
                path.as_deref(),
            )),
            Wanted::Diff(subject) => match compare(&subject, &shared.words) {
                Ok(diff) => Detail::Diff(Preview::new(*subject, diff.into(), as_document).into()),
                Err(reason) => Detail::Failed(reason),
            },
        };
        shared.answer(Message::Detailed(number, detail));
    }
}

pub fn serve_paint(shared: &Shared, requests: &Receiver<Effect>) {
    let painter = std::cell::LazyCell::new(Painter::load);
    for request in newest(requests) {
        if let Effect::Paint { diff, file, lines } = request {
            let paints = painter.paint(&diff, file.as_deref(), &lines);
            shared.answer(Message::Painted(diff, paints));
        }
    }
}

fn compare(Subject { version, base, .. }: &Subject, words: &Words) -> Result<Diff, String> {
    let load =
        |version: &Version| Side::of_version(version).map_err(|error| words.load_error(&error));
    let sole_guess = match &version.guessed_paths[..] {
        [guess] if guess.is_file() => Some(guess),
        _ => None,
    };
    let old = match (base, version.path.as_ref().or(sole_guess)) {
        (Some(base), _) => load(base)?,
        (None, Some(path)) if path.is_absolute() && !path.is_dir() => {
            Side::on_disk(path).map_err(|error| {
                say!(words, "disk-unreadable", path = words.path(path), reason = error.to_string())
            })?
        }
        (None, _) => Side::absent(),
    };
    Ok(Diff::new(old, load(version)?))
}
