//! Keeping the list, the detail and the watch in step with the selection.

use std::path::Path;

use super::turn::Turn;
use crate::content::Content;
use crate::timeline::{Sighting, Version};
use crate::tui::dialog::{Dialog, Review, Watch};
use crate::tui::list::Item;
use crate::tui::message::Effect;
use crate::tui::preview::Subject;
use crate::tui::rows;
use crate::tui::state::{Detail, State, View, Wanted, WantedStep};
use crate::tui::views::Areas;
use crate::words::say;
use crate::writers::Survey;

impl Turn<'_> {
    /// Makes the rows afresh. A row that the user chose stays selected, on the same line of the screen.
    pub(super) fn rebuild_list(&mut self) {
        let state = &mut *self.state;
        let above = state.list.selected.unwrap_or(0).saturating_sub(state.list.top);
        state.list = rows::list(state);
        if let Some(place) =
            state.chosen[state.view as usize].as_ref().and_then(|anchor| state.list.find(anchor))
        {
            state.list.selected = Some(place);
            state.list.top = place.saturating_sub(above);
        }
    }

    pub(super) fn follow_selection(&mut self) {
        let height = Areas::of(self.state).list_height();
        self.state.list.keep_in_view(height.into());
        if self.state.view.is_searched() {
            let list = &self.state.list;
            let path = list
                .loss()
                .and_then(|loss| loss.path.clone())
                .or_else(|| list.version()?.path.clone());
            self.state.watched = path.filter(|path| path.is_absolute());
        }
        match (wanted(self.state), &mut self.state.detail) {
            (wanted, _) if wanted != self.state.wanted.0 => self.request_detail(),
            // The diff stands, but more may have been learnt of when and where the copy was kept.
            (Some(Wanted::Diff(subject)), Detail::Diff(preview)) if preview.subject == *subject => {
                preview.subject = *subject;
            }
            _ => {}
        }
        self.request_paint();
    }

    pub(super) fn request_detail(&mut self) {
        let state = &mut *self.state;
        state.wanted = (wanted(state), state.wanted.1 + 1);
        state.awaits_detail = state.wanted.0.is_some();
        match state.wanted.clone() {
            (Some(wanted), number) => {
                let as_document = state.shows_document && state.dialog.is_none();
                self.effects.push(Effect::Detail {
                    number,
                    wanted,
                    picture: state.list.picture.clone(),
                    as_document,
                });
            }
            (None, _) => state.detail = Detail::Nothing,
        }
    }

    pub(super) fn show_detail(&mut self, detail: Detail) {
        if let Detail::Step(diff) = &detail {
            let counts = diff
                .files
                .iter()
                .filter_map(|it| Some(((diff.step.clone(), it.place), it.counts?)));
            self.state.line_counts.extend(counts);
        }
        self.state.detail = detail;
        self.state.awaits_detail = false;
        self.with_preview(|preview, size| preview.open_at_match(size));
    }

    fn request_paint(&mut self) {
        let Some(preview) = self.state.preview().filter(|_| !self.state.awaits_paint) else {
            return;
        };
        let lines = preview.unpainted(Areas::of(self.state).diff_size(self.state, preview));
        if !lines.is_empty() {
            let file = preview.subject.version.likely_paths().next().map(Path::to_owned);
            self.effects.push(Effect::Paint { diff: preview.diff.clone(), file, lines });
            self.state.awaits_paint = true;
        }
    }

    pub(super) fn surveyed(&mut self, watch: &Watch, survey: Survey) {
        if *watch != self.watch() {
            return;
        }
        match &mut self.state.dialog {
            Some(Dialog::Review(review)) => {
                if review.is_blocked() && survey.blockers.is_empty() {
                    review.problem = None;
                }
                review.survey = Some(survey);
            }
            _ => {
                self.state.survey = survey;
                if self.state.view == View::Writers {
                    self.rebuild_list();
                }
            }
        }
    }
}

fn wanted(state: &State) -> Option<Wanted> {
    if let Some(Dialog::Review(review)) = &state.dialog
        && review.shows_diff
    {
        return planned_subject(state, review).map(|subject| Wanted::Diff(subject.into()));
    }
    let list = &state.list;
    match (list.item(), list.step()) {
        (Some(Item::Passage(lost)), _) => {
            return Some(Wanted::Diff(Subject::plain(lost.result.clone()).into()));
        }
        (Some(Item::File { .. }), _) | (_, None) => {}
        (_, Some((step, file))) => return Some(Wanted::Step(WantedStep(step.clone(), file))),
    }
    let Some(version) = list.version() else {
        let is_empty = list.items.is_empty() && state.view.is_searched() && state.is_settled();
        // Someone who has just got everything back needs no advice on undelete tools.
        let is_mended = state.has_written && !state.search.is_on();
        return ((is_empty && !is_mended) || list.loss().is_some())
            .then(|| Wanted::NoCopy(list.loss().and_then(|loss| loss.path.clone())));
    };
    let line = match list.item() {
        Some(Item::Version(found)) => found.hit.as_ref().map(|hit| hit.line),
        _ => None,
    };
    let base = state.pinned.clone().filter(|base| base.id != version.id);
    let stores = state.words.stores_of(&list.picture.timeline, version);
    let loss = list.loss().filter(|_| base.is_none());
    let damage = loss.map(|loss| loss.damage.clone()).unwrap_or_default();
    let remarks =
        loss.into_iter().flat_map(|it| [Some(state.words.reason(it)), state.words.outdated(it)]);
    let (version, remarks) = (
        loss.map_or_else(|| version.clone(), |it| version.at(it.path.as_deref())),
        remarks.flatten().collect(),
    );
    Some(Wanted::Diff(Subject { version, stores, base, line, damage, remarks }.into()))
}

/// What the plan would do to the file under the cursor.
fn planned_subject(state: &State, review: &Review) -> Option<Subject> {
    let row = review.plan.rows().get(review.row)?;
    let (content, mode) = row
        .new
        .clone()
        .map_or((Content::from_bytes(Vec::new()), None), |new| (new.content, new.mode));
    let sighting = Sighting {
        fidelity: row.fidelity,
        mode,
        ..Sighting::new(
            row.path.clone(),
            row.time.or(review.plan.restored_at()).unwrap_or(state.now),
        )
    };
    let advice = match (review.has_conflict_here(), review.is_picking()) {
        (true, true) => Some(say!(state.words, "pick-advice")),
        (true, false) => Some(say!(state.words, "pick-side-advice")),
        (false, _) => None,
    };
    let version = Version::unlisted(row.path.clone(), content, sighting);
    Some(Subject { remarks: Vec::from_iter(advice), ..Subject::plain(version) })
}
