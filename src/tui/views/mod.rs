//! The screen as a function of the state. Nothing here touches the disk.

mod areas;
mod bars;
mod detail;
mod dialog;
mod diff;
mod frame;
mod help;
mod list;
mod page;
mod plan;
mod sheet;
mod steps;

use ratatui::Frame;
use ratatui::layout::{Position, Size};
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use self::areas::under;
pub use self::areas::{Areas, Spot};
use super::preview::Preview;
use super::state::{Detail, State};
use crate::words::say;

const SMALLEST: Size = Size::new(40, 12);

pub fn draw(frame: &mut Frame, state: &State) {
    if state.size.width < SMALLEST.width || state.size.height < SMALLEST.height {
        let plea = Paragraph::new(say!(state.words, "too-small")).wrap(Default::default());
        return frame.render_widget(plea, frame.area());
    }
    let (areas, width) = (Areas::of(state), usize::from(state.size.width));
    frame.render_widget(bars::status(state, width), areas.status);
    if let Some(dialog) = &state.dialog {
        return dialog::draw(frame, state, dialog, &areas);
    }
    bars::search(frame, state, areas.search);
    list::draw(frame, state, areas.list);
    match &state.detail {
        Detail::Diff(preview) => diff::draw(frame, state, preview, areas.detail),
        _ => detail::draw(frame, state, areas.detail),
    }
    frame.render_widget(Paragraph::new(bars::banner(state, width)), areas.banner);
    let hints =
        bars::hints(state, width).into_iter().map(|(command, name)| (command.label(), name));
    frame.render_widget(bars::footer(state, hints), areas.footer);
}

/// What only the parts of the screen themselves can tell.
impl Areas {
    pub fn diff_size(&self, state: &State, preview: &Preview) -> Size {
        diff::rows_size(
            state,
            preview,
            if state.dialog.is_some() && state.shows_diff() { self.body() } else { self.detail },
        )
    }

    /// How far a page key scrolls the dialog or the detail.
    pub fn page_height(&self, state: &State) -> u16 {
        match &state.detail {
            Detail::Diff(preview) if state.shows_diff() => self.diff_size(state, preview).height,
            _ if state.dialog.is_some() => self.body().height / 2,
            _ => self.detail.height.saturating_sub(2),
        }
    }

    /// How far the dialog or the detail can scroll.
    pub fn overflow(&self, state: &State) -> usize {
        match &state.dialog {
            Some(dialog) => dialog::overflow(state, dialog, self),
            None => detail::overflow(state, self.detail),
        }
    }

    pub fn spot(&self, state: &State, at: Position) -> Option<Spot> {
        let column = usize::from(at.x);
        if let Some(dialog) = &state.dialog {
            dialog::spot(state, dialog, self, at)
        } else if self.footer.contains(at) {
            let hints = bars::hints(state, state.size.width.into());
            under(column, hints.iter().map(|hint| (Spot::Hint(hint.0), bars::hint_width(hint))))
        } else if self.detail.contains(at) {
            Some(Spot::Detail)
        } else if at.y == self.list.y {
            under(column, list::tabs(state).map(|(view, name)| (Spot::Tab(view), name.width() + 1)))
        } else {
            let line =
                at.y.checked_sub(self.list.y + 1).filter(|&line| line < self.list_height())?;
            state.list.at_line(line.into()).map(Spot::Row)
        }
    }
}
