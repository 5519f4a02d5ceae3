//! From what is selected to what the user wants back.

use std::path::{Path, PathBuf};

use tui_input::Input;

use super::Turn;
use crate::content::Content;
use crate::timeline::{Fidelity, Version};
use crate::tui::dialog::{Choice, Dialog, Order, Place, PlaceFor, Working};
use crate::tui::list::Item;
use crate::tui::message::{Effect, Job};
use crate::tui::preview::Preview;
use crate::tui::state::{Notice, State};
use crate::words::say;

impl Turn<'_> {
    pub(super) fn restore(&mut self) {
        self.step(0);
        let state = &mut *self.state;
        if let Some(Item::Session(session)) = state.list.item() {
            let dialog = Dialog::Stop(session.clone(), Choice::among(2, state.now));
            return self.open(dialog);
        }
        match order(state) {
            Ok(Order::Version(version, path)) if !path.is_absolute() => {
                let guesses = version.guessed_paths.iter().filter(|guess| guess.is_absolute());
                let mut suggestions: Vec<_> =
                    guesses.map(|guess| state.words.path(guess)).collect();
                suggestions.push(state.words.path(&state.host.cwd.join(file_name(&version))));
                self.ask_place(PlaceFor::Restoring(version), suggestions);
            }
            Ok(order) => self.plan(order),
            Err(problem) => state.notice = problem.map(Notice::Problem),
        }
    }

    /// In the timeline, a folder is restored as it was at the selected moment.
    pub(super) fn restore_folder(&mut self) {
        let (state, list) = (&*self.state, &self.state.list);
        let (inside, time) = match list.item() {
            Some(Item::Event(event)) => {
                let event = &list.picture.timeline.events[*event];
                (event.targets().next().map(|target| target.base()), Some(event.time))
            }
            Some(Item::Version(_)) => (
                list.version().and_then(|it| it.path.as_deref()),
                list.version().map(Version::time),
            ),
            _ => (
                list.loss().or_else(|| list.incident()?.1.first()).and_then(|loss| loss.place()),
                None,
            ),
        };
        let folders = inside.into_iter().flat_map(|path| path.ancestors().skip(1));
        let folders =
            folders.chain([state.host.cwd.as_path()]).filter(|folder| folder.is_absolute());
        let mut suggestions: Vec<_> =
            folders.take_while(|folder| !state.host.home.starts_with(folder)).collect();
        suggestions.push(&state.host.cwd);
        suggestions.dedup();
        let suggestions = suggestions.into_iter().map(|folder| state.words.path(folder)).collect();
        self.ask_place(PlaceFor::Folder(time), suggestions);
    }

    pub(super) fn save(&mut self) {
        match order(self.state) {
            Ok(order) => self.ask_where_to_save(order),
            Err(problem) => self.state.notice = problem.map(Notice::Problem),
        }
    }

    /// The suggestion is in the home, which outlives whatever is happening to the project.
    pub(super) fn ask_where_to_save(&mut self, order: Order) {
        let state = &*self.state;
        let stamp = state.host.zone.to_datetime(state.now).strftime("%Y%m%d-%H%M%S");
        let mut place = state.host.home.join(format!("recovered-{stamp}"));
        if let Order::Version(version, _) | Order::Changes { version, .. } = &order {
            place.push(file_name(version));
        }
        self.ask_place(PlaceFor::Saving(order), vec![state.words.path(&place)]);
    }

    fn ask_place(&mut self, purpose: PlaceFor, suggestions: Vec<String>) {
        let input = Input::new(suggestions.first().cloned().unwrap_or_default());
        self.open(Dialog::Place(Place { purpose, input, suggestions, problem: None }.into()));
    }

    pub(super) fn plan(&mut self, order: Order) {
        self.open(Dialog::Planning(None));
        self.effects.push(Effect::Write(Job::Plan(order), self.state.picture.clone()));
    }

    pub(super) fn work(&mut self, job: Job, title: String) {
        let came_from = self.state.dialog.take().map(Box::new);
        self.open(Dialog::Working(Working { title, progress: None, came_from }));
        self.effects.push(Effect::Write(job, self.state.picture.clone()));
    }

    pub(super) fn open(&mut self, dialog: Dialog) {
        self.state.dialog = Some(dialog);
        self.state.scroll = 0;
    }
}

/// Ticked changes, else ticked files, else the selection. An error may have something to say.
fn order(state: &State) -> Result<Order, Option<String>> {
    if let Some(preview) = state.preview().filter(|preview| !preview.ticked.is_empty()) {
        return changes(state, preview).map_err(Some);
    }
    if !state.ticked.is_empty() {
        return Ok(Order::Versions(state.ticked.clone()));
    }
    match (state.list.version(), state.list.incident()) {
        (Some(version), _) => {
            Ok(Order::Version(version.clone(), version.path.clone().unwrap_or_default()))
        }
        (None, Some((_, losses))) if losses.iter().any(|loss| loss.copy.is_some()) => {
            Ok(Order::Losses(losses.to_vec()))
        }
        (None, Some(_)) => Err(Some(say!(state.words, "order-no-copies"))),
        (None, None) => Err(state.list.loss().map(|_| say!(state.words, "order-no-copies"))),
    }
}

fn changes(
    state: &State,
    Preview { subject, diff, ticked, .. }: &Preview,
) -> Result<Order, String> {
    let version = subject.version.clone();
    // The gaps of a partial copy would read as lines to remove.
    let comparable = subject.base.is_none() && version.fidelity != Fidelity::Partial;
    let path = version.path.clone().filter(|path| comparable && path.is_absolute());
    let path = path.ok_or_else(|| say!(state.words, "changes-not-of-disk"))?;
    if diff.is_extracted() {
        return Err(say!(state.words, "changes-of-document"));
    }
    let result = diff.with_hunks(ticked).ok_or_else(|| say!(state.words, "changes-encoding"))?;
    Ok(Order::Changes {
        version,
        path,
        base: diff.old.digest(),
        result: Content::from_bytes(result),
    })
}

fn file_name(version: &Version) -> PathBuf {
    let name = version.likely_paths().find_map(Path::file_name);
    name.map_or_else(|| format!("recovered-{}", version.id).into(), PathBuf::from)
}
