//! What the handlers of all messages share.

use ratatui::layout::Size;

use crate::tui::dialog::{Dialog, Watch};
use crate::tui::message::Effect;
use crate::tui::preview::Preview;
use crate::tui::state::{Detail, State};
use crate::tui::views::Areas;

/// The state, and the effects that the message at hand has led to so far.
pub struct Turn<'s> {
    pub state: &'s mut State,
    pub effects: Vec<Effect>,
}

impl Turn<'_> {
    pub fn watch(&self) -> Watch {
        match (&self.state.dialog, &self.state.watched) {
            (Some(Dialog::Review(review)), _) => review.watch(),
            (_, file) => Watch::Place(file.as_ref().unwrap_or(&self.state.host.cwd).clone()),
        }
    }

    /// Scrolls the diff or, where there is none, the text in view.
    pub fn scroll(&mut self, distance: isize) {
        let areas = Areas::of(self.state);
        if self.state.shows_diff() {
            self.with_preview(|preview, size| preview.scroll(distance, size));
        } else {
            self.state.scroll =
                self.state.scroll.saturating_add_signed(distance).min(areas.overflow(self.state));
        }
    }

    pub fn with_preview(&mut self, act: impl FnOnce(&mut Preview, Size)) {
        let Detail::Diff(preview) = &self.state.detail else { return };
        let size = Areas::of(self.state).diff_size(self.state, preview);
        if let Detail::Diff(preview) = &mut self.state.detail {
            act(preview, size);
        }
    }
}

/// Pasted text as one line that is safe to draw.
pub fn one_line(pasted: &str) -> String {
    let words =
        pasted.trim_matches(['\r', '\n']).split(char::is_control).filter(|part| !part.is_empty());
    crate::text::printable(&words.collect::<Vec<_>>().join(" ")).into_owned()
}

pub fn insert(input: &mut tui_input::Input, pasted: &str) {
    let cursor =
        input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at);
    let before = format!("{}{}", &input.value()[..cursor], one_line(pasted));
    *input = tui_input::Input::new(format!("{before}{}", &input.value()[cursor..]))
        .with_cursor(before.chars().count());
}
