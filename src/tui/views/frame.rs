//! The frame around a pane or a dialog.

use ratatui::text::Line;
use ratatui::widgets::{Block, BorderType};

use crate::tui::state::State;
use crate::words::say;

pub fn pane(state: &State, has_focus: bool) -> Block<'static> {
    let style = if has_focus { state.theme.accent() } else { state.theme.frame() };
    Block::bordered().border_type(BorderType::Rounded).border_style(style)
}

/// A note for a frame's lower edge, if `lines` do not fit in `height`.
pub fn more_below(state: &State, lines: usize, height: usize) -> Line<'static> {
    let below = lines.saturating_sub(height);
    let note = say!(state.words, "position-more", count = below, lines = state.words.count(below));
    Line::styled(if below > 0 { format!(" {note} ") } else { String::new() }, state.theme.faint())
        .right_aligned()
}
