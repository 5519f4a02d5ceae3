//! The help screen, made from the table of keys.

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::page::Page;
use crate::timeline::Fidelity;
use crate::tui::keys::{BINDINGS, Binding};
use crate::tui::state::State;
use crate::words::{pad, say};

pub fn write(page: &mut Page, state: &State) {
    let words = &state.words;
    page.text(&say!(words, "help-intro"), Style::new());

    page.heading(&say!(words, "help-keys"));
    let groups = BINDINGS.chunk_by(|_, next| next.help.is_none());
    let keys: Vec<_> = groups
        .map(|group| {
            (
                group.iter().map(Binding::label).collect::<Vec<_>>().join(" "),
                group[0].help.unwrap_or_default(),
            )
        })
        .collect();
    let width = keys.iter().map(|(labels, _)| labels.width()).max().unwrap_or(0) + 2;
    for (labels, help) in keys {
        let first = page.lines.len();
        page.item(&pad(&labels, width), &say!(words, help), Style::new());
        page.lines[first].spans[0].style = state.theme.accent();
    }

    page.heading(&say!(words, "help-fidelity"));
    for fidelity in Fidelity::ALL {
        page.item(
            &pad(&words.fidelity(fidelity), width),
            &words.fidelity_explained(fidelity),
            Style::new(),
        );
    }
}
