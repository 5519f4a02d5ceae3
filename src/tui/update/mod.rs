//! From a message to the next state, and to what must be done about it. Nothing here touches the disk.

mod browse;
mod dialog;
mod follow;
mod order;
mod search;
mod tree;
mod turn;

use std::sync::Arc;

use crossterm::event::{Event, KeyEventKind};
use ratatui::layout::Size;

use self::turn::Turn;
use super::dialog::{Choice, Dialog};
use super::keys::Command;
use super::message::{Effect, Message};
use super::state::{Detail, State};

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
                self.request_passages();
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
            Message::Passages(path, passages) => self.show_passages(&path, passages),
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
}
