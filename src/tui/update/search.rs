//! Typing, which always searches.

use tui_input::{Input, InputRequest};

use super::turn::{Turn, insert, one_line};
use crate::search::Query;
use crate::tui::message::Effect;
use crate::tui::state::{Focus, View};

impl Turn<'_> {
    pub(super) fn edit_search(&mut self, request: InputRequest) {
        if self.state.search.input.handle(request).is_some_and(|change| change.value) {
            self.search_changed();
        }
    }

    pub(super) fn paste(&mut self, text: &str) {
        insert(&mut self.state.search.input, text);
        self.search_changed();
    }

    pub(super) fn search_for(&mut self, text: &str) {
        self.state.search.input = Input::new(one_line(text));
        self.search_changed();
    }

    fn search_changed(&mut self) {
        let state = &mut *self.state;
        let was_on = state.search.is_on();
        state.search.query = Query::new(state.search.input.value(), &state.host);
        (state.focus, state.story) = (Focus::List, None);
        state.chosen[View::Timeline as usize] = None;
        if !state.search.is_on() {
            state.view = state.search.came_from.take().unwrap_or(state.view);
        } else if !was_on || !state.view.is_searched() {
            state.search.came_from.get_or_insert(state.view);
            state.view = View::Timeline;
        }
        self.search_again();
    }

    /// The list stays as it is until the answer comes, so that it does not flicker.
    pub(super) fn search_again(&mut self) {
        let state = &mut *self.state;
        state.search.number += 1;
        if state.search.is_on() {
            let (number, query) = (state.search.number, state.search.query.clone());
            self.effects.push(Effect::Search { number, query, picture: state.picture.clone() });
        } else {
            state.search.results = None;
        }
        if !state.search.is_on() || !state.view.is_searched() {
            self.rebuild_list();
        }
    }
}
