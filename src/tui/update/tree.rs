//! Opening and closing rows, dismissing them, and following one file's story.

use std::path::Path;
use std::sync::Arc;

use super::turn::Turn;
use crate::tui::list::{Anchor, LostPassage};
use crate::tui::message::Effect;
use crate::tui::state::{Focus, Notice, Story, View};
use crate::words::say;

impl Turn<'_> {
    pub(super) fn toggle_row(&mut self) {
        self.step(0);
        if let Some(row) = self.state.list.anchor()
            && !self.state.opened.remove(&row)
        {
            self.state.opened.insert(row);
        }
        self.rebuild_list();
    }

    /// Closes the selected row or, if that is not open, goes to the one that it is under.
    pub(super) fn close_row(&mut self) {
        let list = &self.state.list;
        if list.anchor().is_some_and(|row| self.state.is_open(&row)) {
            return self.toggle_row();
        }
        let Some((place, item)) = list.selected.zip(list.item()) else { return };
        if let Some(parent) =
            list.items[..place].iter().rposition(|it| it.can_open() && it.depth() < item.depth())
        {
            self.state.list.select(parent, false);
            self.step(0);
        }
    }

    /// Puts a loss, or all of an incident, out of sight for this run.
    pub(super) fn dismiss(&mut self) {
        let state = &mut *self.state;
        let losses =
            state.list.incident().into_iter().flat_map(|it| &it.losses).chain(state.list.loss());
        let rows: Vec<_> = losses.filter_map(Anchor::of_loss).collect();
        if rows.is_empty() {
            return;
        }
        state.notice = Some(Notice::Done(say!(state.words, "dismissed", count = rows.len())));
        state.dismissed.extend(rows);
        let place = state.list.selected.unwrap_or(0);
        self.rebuild_list();
        self.state.list.select(place, true);
        self.step(0);
    }

    pub(super) fn show_story(&mut self) {
        let (state, list) = (&*self.state, &self.state.list);
        let path = list.change().map(|change| change.last_name.as_path());
        let path =
            path.or_else(|| list.loss()?.place()).or_else(|| list.version()?.likely_paths().next());
        let Some(path) = path.map(Path::to_owned).filter(|_| state.story.is_none()) else { return };
        let row = list.version().map(|it| Anchor::Version(it.id)).or_else(|| list.anchor());
        self.step(0);
        let state = &mut *self.state;
        let came_from = (state.view, state.chosen[View::Timeline as usize].take());
        state.story = Some(Story { path, passages: Vec::new(), came_from });
        (state.view, state.focus) = (View::Timeline, Focus::List);
        state.chosen[View::Timeline as usize] = row;
        self.rebuild_list();
        self.request_passages();
    }

    pub(super) fn leave_story(&mut self) {
        if let Some(Story { came_from: (view, row), .. }) = self.state.story.take() {
            (self.state.view, self.state.chosen[View::Timeline as usize]) = (view, row);
            self.rebuild_list();
        }
    }

    pub(super) fn request_passages(&mut self) {
        let (story, picture) = (&self.state.story, &self.state.picture);
        self.effects
            .extend(story.iter().map(|it| Effect::Passages(it.path.clone(), picture.clone())));
    }

    pub(super) fn show_passages(&mut self, path: &Path, passages: Vec<Arc<LostPassage>>) {
        if let Some(story) = self.state.story.as_mut().filter(|story| story.path == path) {
            story.passages = passages;
            self.rebuild_list();
        }
    }
}
