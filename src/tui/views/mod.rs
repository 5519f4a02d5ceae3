//! The screen as a function of the state. Nothing here touches the disk.

mod bars;
mod detail;
mod dialog;
mod diff;
mod help;
mod list;
mod page;
mod plan;

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Position, Rect, Size};
use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType, Paragraph};
use unicode_width::UnicodeWidthStr;

use super::keys::Command;
use super::preview::Preview;
use super::state::{Detail, Focus, State, View};
use crate::words::say;

/// From this width the list and the diff stand side by side.
const WIDE: u16 = 110;
const SMALLEST: Size = Size::new(40, 12);

/// Where everything is. Scrolling and the mouse need to know, as drawing does.
pub struct Areas {
    status: Rect,
    search: Rect,
    pub list: Rect,
    pub detail: Rect,
    banner: Rect,
    footer: Rect,
}

/// What is under the mouse.
pub enum Spot {
    Tab(View),
    Row(usize),
    Detail,
    Hint(Command),
    Button(usize),
}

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

impl Areas {
    pub fn of(state: &State) -> Self {
        use Constraint::{Fill, Length};
        let banner = bars::banner(state, state.size.width.into()).len() as u16;
        let [status, search, body, banner, footer] =
            Layout::vertical([Length(1), Length(1), Fill(1), Length(banner), Length(1)])
                .areas(state.size.into());
        let [list, detail] = match state.focus {
            _ if body.width >= WIDE => {
                Layout::horizontal([Length((body.width * 2 / 5).clamp(52, 76)), Fill(1)])
            }
            // The banner takes its lines from the detail, so the list stays where it is.
            Focus::List => Layout::vertical([Length((body.height + banner.height) / 2), Fill(1)]),
            Focus::Detail => Layout::vertical([Length(3), Fill(1)]),
        }
        .areas(body);
        Self { status, search, list, detail, banner, footer }
    }

    pub fn list_height(&self) -> u16 {
        self.list.height.saturating_sub(2)
    }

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

    /// All between the status and the footer, which is a dialog's to use.
    fn body(&self) -> Rect {
        self.search.union(self.detail).union(self.banner)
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

/// Which of some things that stand side by side, from the second column on, is at this column.
fn under(column: usize, spots: impl IntoIterator<Item = (Spot, usize)>) -> Option<Spot> {
    let mut end = 1;
    spots.into_iter().find_map(|(spot, width)| {
        end += width;
        (column < end).then_some(spot)
    })
}

fn pane(state: &State, has_focus: bool) -> Block<'static> {
    let style = if has_focus { state.theme.accent() } else { state.theme.frame() };
    Block::bordered().border_type(BorderType::Rounded).border_style(style)
}

/// A note for a frame's lower edge, if `lines` do not fit in `height`.
fn more_below(state: &State, lines: usize, height: usize) -> Line<'static> {
    let below = lines.saturating_sub(height);
    let note = say!(state.words, "position-more", count = below, lines = state.words.count(below));
    Line::styled(if below > 0 { format!(" {note} ") } else { String::new() }, state.theme.faint())
        .right_aligned()
}
