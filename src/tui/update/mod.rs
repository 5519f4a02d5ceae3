//! From a message to the next state, and to what must be done about it. Nothing here touches the disk.

mod browse;
mod dialog;
mod follow;
mod order;
mod search;

use std::sync::Arc;

use crossterm::event::{Event, KeyEventKind};
use ratatui::layout::Size;

use super::dialog::{Choice, Dialog};
use super::keys::Command;
use super::message::{Effect, Message, Watch};
use super::state::{Detail, State};
use super::views::Areas;

/// The state, and the effects that the message at hand has led to so far.
struct Turn<'s> {
    state: &'s mut State,
    effects: Vec<Effect>,
}

pub fn start(state: &mut State, search: &str) -> Vec<Effect> {
    let mut turn = Turn { state, effects: vec![Effect::Scan] };
    turn.effects.push(Effect::Watch(turn.watch()));
    turn.search_for(search);
    turn.effects
}

pub fn update(state: &mut State, message: Message) -> Vec<Effect> {
    let mut turn = Turn { state, effects: Vec::new() };
    let watch = turn.watch();
    turn.receive(message);
    turn.follow_selection();
    if turn.watch() != watch {
        turn.effects.push(Effect::Watch(turn.watch()));
    }
    turn.effects
}

impl Turn<'_> {
    fn receive(&mut self, message: Message) {
        let state = &mut *self.state;
        match message {
            Message::Input(event) => self.input(event),
            Message::TerminalGone => self.effects.push(Effect::Quit),
            Message::Clock(now) => state.now = now,
            Message::Scanned(picture) => {
                state.is_scanning = !picture.complete;
                state.picture = picture;
                self.search_again();
            }
            Message::Searched(results) if results.number == state.search.number => {
                // The stages of one search only add rows, and often add none.
                let stage = (results.number, results.found.len());
                let before = state.search.results.replace(results);
                if before.is_none_or(|before| (before.number, before.found.len()) != stage) {
                    self.rebuild_list();
                }
            }
            Message::Detailed(number, detail) if number == state.wanted.1 => {
                self.show_detail(detail)
            }
            Message::Searched(_) | Message::Detailed(..) => {}
            Message::Painted(diff, paints) => {
                state.awaits_paint = false;
                if let Detail::Diff(preview) = &mut state.detail
                    && Arc::ptr_eq(&preview.diff, &diff)
                {
                    preview.paints.extend(paints);
                }
            }
            Message::Surveyed(watch, survey) => self.surveyed(&watch, survey),
            Message::Notice(notice) => state.notice = Some(notice),
            Message::Interrupted(restore) => {
                state
                    .dialog
                    .get_or_insert(Dialog::Interrupted(restore, Choice::among(3, state.now)));
            }
            Message::Planned(order, plan) => self.planned(order, *plan),
            Message::Progress(progress) => {
                if let Some(Dialog::Working(working)) = &mut state.dialog {
                    working.progress = Some(progress);
                }
            }
            Message::Refused(refusal) => self.refused(refusal),
            Message::NotSaved(problem) => self.not_saved(problem),
            Message::Finished(report) => self.finished(report),
        }
    }

    fn input(&mut self, event: Event) {
        let has_dialog = self.state.dialog.is_some();
        match event {
            Event::Resize(width, height) => self.state.size = Size::new(width, height),
            Event::Key(key) if key.kind == KeyEventKind::Release => {}
            Event::Key(key) if Command::of(key) == Some(Command::Quit) => {
                self.effects.push(Effect::Quit)
            }
            Event::Key(key) if has_dialog => self.dialog_key(key),
            Event::Key(key) => self.key(key),
            Event::Paste(text) if has_dialog => self.dialog_paste(&text),
            Event::Paste(text) => self.paste(&text),
            Event::Mouse(mouse) => self.mouse(mouse),
            Event::FocusGained | Event::FocusLost => {}
        }
    }

    fn watch(&self) -> Watch {
        match (&self.state.dialog, &self.state.watched) {
            (Some(Dialog::Review(review)), _) => review.watch(),
            (_, file) => Watch::Place(file.as_ref().unwrap_or(&self.state.host.cwd).clone()),
        }
    }

    /// Scrolls the diff or, where there is none, the text in view.
    fn scroll(&mut self, distance: isize) {
        let areas = Areas::of(self.state);
        if self.state.shows_diff() {
            self.with_preview(|preview, size| preview.scroll(distance, size));
        } else {
            self.state.scroll =
                self.state.scroll.saturating_add_signed(distance).min(areas.overflow(self.state));
        }
    }

    fn with_preview(&mut self, act: impl FnOnce(&mut super::preview::Preview, Size)) {
        let Detail::Diff(preview) = &self.state.detail else { return };
        let size = Areas::of(self.state).diff_size(self.state, preview);
        if let Detail::Diff(preview) = &mut self.state.detail {
            act(preview, size);
        }
    }
}

/// Pasted text as one line that is safe to draw.
fn one_line(pasted: &str) -> String {
    let words =
        pasted.trim_matches(['\r', '\n']).split(char::is_control).filter(|part| !part.is_empty());
    crate::text::printable(&words.collect::<Vec<_>>().join(" ")).into_owned()
}

fn insert(input: &mut tui_input::Input, pasted: &str) {
    let cursor =
        input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at);
    let before = format!("{}{}", &input.value()[..cursor], one_line(pasted));
    *input = tui_input::Input::new(format!("{before}{}", &input.value()[cursor..]))
        .with_cursor(before.chars().count());
}
