//! Running text for a pane or a dialog.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::tui::fit;

pub struct Page {
    pub lines: Vec<Line<'static>>,
    pub width: usize,
}

impl Page {
    pub fn new(width: u16) -> Self {
        Self { lines: Vec::new(), width: usize::from(width).saturating_sub(1) }
    }

    pub fn text(&mut self, text: &str, style: Style) {
        self.item("", text, style);
    }

    /// Text that hangs under its own start, after a bullet or a label.
    pub fn item(&mut self, lead: &str, text: &str, style: Style) {
        self.lines.extend(fit::wrap(
            Span::styled(format!(" {lead}"), style),
            text,
            style,
            self.width,
        ));
    }

    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.text(text, Style::new().bold());
    }

    /// An empty line, but never first or after another.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|line| line.width() > 0) {
            self.lines.push(Line::default());
        }
    }
}
