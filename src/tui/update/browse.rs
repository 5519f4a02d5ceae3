//! Keys and the mouse while no dialog is open.

use std::collections::BTreeSet;

use crossterm::event::{KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

use super::turn::Turn;
use crate::tui::dialog::{Dialog, Order};
use crate::tui::keys::{self, Command, Motion};
use crate::tui::message::{Effect, Job};
use crate::tui::state::{Detail, Focus, Notice, View};
use crate::tui::views::{Areas, Spot};
use crate::words::say;

const WHEEL_LINES: isize = 3;
/// Terminals drop a longer clipboard request without a word.
const CLIPBOARD_LIMIT: usize = 700_000;

impl Turn<'_> {
    pub(super) fn key(&mut self, key: KeyEvent) {
        self.state.notice = None;
        let (input, in_list) = (&self.state.search.input, self.state.focus == Focus::List);
        let moves_cursor = match Command::of(key) {
            Some(Command::OutOfDiff) => in_list && !input.value().is_empty(),
            Some(Command::IntoDiff) => in_list && input.cursor() < input.value().chars().count(),
            Some(_) => false,
            None => true,
        };
        match (Command::of(key), keys::edit(key)) {
            (_, Some(request)) if moves_cursor => self.edit_search(request),
            (Some(command), _) => self.command(command),
            (None, _) => {}
        }
    }

    pub(super) fn mouse(&mut self, mouse: MouseEvent) {
        let spot = Areas::of(self.state).spot(self.state, Position::new(mouse.column, mouse.row));
        let turn = match mouse.kind {
            MouseEventKind::ScrollUp => -1,
            MouseEventKind::ScrollDown => 1,
            MouseEventKind::Down(MouseButton::Left) => {
                return spot.into_iter().for_each(|spot| self.click(spot));
            }
            _ => return,
        };
        match spot {
            _ if self.state.dialog.is_some() => {
                self.dialog_command(Command::Move(if turn < 0 { Motion::Up } else { Motion::Down }))
            }
            Some(Spot::Detail) => self.scroll(turn * WHEEL_LINES),
            _ => self.step(turn),
        }
    }

    fn click(&mut self, spot: Spot) {
        self.state.notice = None;
        match spot {
            Spot::Tab(view) => self.show_view(view),
            Spot::Row(place) => {
                self.state.focus = Focus::List;
                self.state.list.select(place, true);
                self.step(0);
            }
            Spot::Detail => self.state.focus = Focus::Detail,
            Spot::Hint(command) if self.state.dialog.is_some() => self.dialog_command(command),
            Spot::Hint(command) => self.command(command),
            Spot::Button(button) => self.press(button),
        }
    }

    fn command(&mut self, command: Command) {
        let (state, views) = (&mut *self.state, View::ALL.len());
        match command {
            Command::Move(step) if state.focus == Focus::Detail => self.scroll_by(step),
            Command::Move(step) => {
                let page = Areas::of(state).list_height();
                self.step(step.distance(page));
            }
            Command::IntoDiff if state.focus == Focus::List && state.can_open_row() => {
                self.toggle_row()
            }
            Command::OutOfDiff if state.focus == Focus::List => self.close_row(),
            Command::IntoDiff => {
                state.focus = Focus::Detail;
                self.step(0);
            }
            Command::OutOfDiff => state.focus = Focus::List,
            Command::NextChange => self.step_hunk(1),
            Command::PreviousChange => self.step_hunk(-1),
            Command::NextView => self.show_view(View::ALL[(self.state.view as usize + 1) % views]),
            Command::PreviousView => {
                self.show_view(View::ALL[(self.state.view as usize + views - 1) % views])
            }
            Command::Document => {
                state.shows_document = !state.shows_document;
                self.request_detail();
            }
            Command::Compare => {
                state.pinned = state.list.version().filter(|_| state.pinned.is_none()).cloned();
            }
            Command::History => self.show_story(),
            Command::Tick => self.tick(),
            Command::Copy => self.copy(),
            Command::Restore => self.restore(),
            Command::RestoreFolder => self.restore_folder(),
            Command::Save => self.save(),
            Command::Undo => self.plan(Order::Undo),
            Command::KeepLarge => {
                self.work(Job::KeepLarge, say!(self.state.words, "working-keeping"))
            }
            Command::Refresh => {
                self.effects.push(Effect::Watch(self.watch()));
                self.rescan();
            }
            Command::Help => self.open(Dialog::Help),
            Command::Back => self.back(),
            Command::Quit => self.effects.push(Effect::Quit),
            Command::Dismiss => self.dismiss(),
            Command::UndoStep => self.undo_selection(),
            Command::View => self.effects.extend(state.list.version().cloned().map(Effect::View)),
        }
    }

    pub(super) fn scroll_by(&mut self, step: Motion) {
        let page = Areas::of(self.state).page_height(self.state);
        self.scroll(step.distance(page));
    }

    pub(super) fn rescan(&mut self) {
        self.state.is_scanning = true;
        self.effects.push(Effect::Scan);
        self.request_detail();
    }

    /// Moves the selection, which from now on is the user's own.
    pub(super) fn step(&mut self, distance: isize) {
        let state = &mut *self.state;
        state.list.move_by(distance);
        state.chosen[state.view as usize] = state.list.anchor();
        state.scroll = 0;
    }

    pub(super) fn step_hunk(&mut self, distance: isize) {
        let is_arriving = self.state.dialog.is_none()
            && std::mem::replace(&mut self.state.focus, Focus::Detail) == Focus::List;
        self.step(0);
        self.with_preview(|preview, size| {
            preview.go_to_hunk(
                preview.hunk.saturating_add_signed(if is_arriving { 0 } else { distance }),
                size,
            );
        });
    }

    fn show_view(&mut self, view: View) {
        (self.state.view, self.state.focus, self.state.scroll) = (view, Focus::List, 0);
        self.state.search.came_from = None;
        self.state.story = None;
        self.rebuild_list();
    }

    fn tick(&mut self) {
        if self.state.focus == Focus::Detail {
            return self.tick_hunk();
        }
        let state = &mut *self.state;
        let Some(version) = state.list.version().cloned() else { return };
        if version.path.is_none() {
            state.notice = Some(Notice::Problem(say!(state.words, "tick-nameless")));
            return;
        }
        let was_ticked = state.ticked.iter().any(|ticked| ticked.id == version.id);
        state.ticked.retain(|ticked| ticked.path != version.path);
        state.ticked.extend((!was_ticked).then_some(version));
        self.step(1);
    }

    pub(super) fn tick_hunk(&mut self) {
        let has_hunks =
            self.state.preview().is_some_and(|it| !it.is_document && !it.diff.hunks.is_empty());
        if let (true, Detail::Diff(preview)) = (has_hunks, &mut self.state.detail)
            && !preview.ticked.remove(&preview.hunk)
        {
            preview.ticked.insert(preview.hunk);
        }
    }

    fn copy(&mut self) {
        let Some(preview) = self.state.preview() else { return };
        let in_changes = self.state.focus == Focus::Detail
            && !preview.is_document
            && !preview.diff.hunks.is_empty();
        let text = match &preview.ticked {
            ticked if !ticked.is_empty() => Some(preview.diff.text_of_hunks(ticked)),
            _ if in_changes => Some(preview.diff.text_of_hunks(&BTreeSet::from([preview.hunk]))),
            _ => preview.diff.new.text().map(String::from),
        };
        let words = &self.state.words;
        self.state.notice = Some(match text {
            Some(text) if text.is_empty() => Notice::Problem(say!(words, "copy-nothing")),
            Some(text) if text.len() <= CLIPBOARD_LIMIT => {
                let notice = Notice::Done(say!(words, "copy-done", lines = text.lines().count()));
                self.effects.push(Effect::Clipboard(text));
                notice
            }
            _ => Notice::Problem(say!(words, "copy-unfit")),
        });
    }

    fn back(&mut self) {
        let state = &mut *self.state;
        if state.focus == Focus::Detail {
            state.focus = Focus::List;
        } else if state.pinned.is_some() {
            state.pinned = None;
        } else if state.story.is_some() {
            self.leave_story();
        } else if !state.search.input.value().is_empty() {
            self.search_for("");
        } else if !state.ticked.is_empty() {
            state.ticked.clear();
        } else {
            self.effects.push(Effect::Quit);
        }
    }
}
