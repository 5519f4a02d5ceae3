//! How the screen is divided.

use ratatui::layout::{Constraint, Layout, Rect};

use super::bars;
use crate::tui::keys::Command;
use crate::tui::state::{Focus, State, View};

/// From this width the list and the diff stand side by side.
const WIDE: u16 = 110;

/// Where everything is. Scrolling and the mouse need to know, as drawing does.
pub struct Areas {
    pub status: Rect,
    pub search: Rect,
    pub list: Rect,
    pub detail: Rect,
    pub banner: Rect,
    pub footer: Rect,
}

/// What is under the mouse.
pub enum Spot {
    Tab(View),
    Row(usize),
    Detail,
    Hint(Command),
    Button(usize),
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

    /// All between the status and the footer, which is a dialog's to use.
    pub fn body(&self) -> Rect {
        self.search.union(self.detail).union(self.banner)
    }
}

/// Which of some things that stand side by side, from the second column on, is at this column.
pub fn under(column: usize, spots: impl IntoIterator<Item = (Spot, usize)>) -> Option<Spot> {
    let mut end = 1;
    spots.into_iter().find_map(|(spot, width)| {
        end += width;
        (column < end).then_some(spot)
    })
}
