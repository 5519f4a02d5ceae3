//! Files that nobody meant to keep.

use std::ffi::OsStr;
use std::path::Path;

use super::transition::Transition;
use crate::disk;
use crate::history::state::{Cause, Holds, State};
use crate::history::suspects::Suspects;
use crate::timeline::{Action, Effect, Event, Target};

const TEMPORARY_FOLDERS: [&str; 3] = ["tmp", "temp", "scratch"];
const TEMPORARY_WORDS: [&str; 7] = ["tmp", "temp", "scratch", "debug", "repro", "log", "bak"];
const BACKUP_ENDINGS: [&str; 6] = [".bak", ".orig", ".old", ".backup", ".rej", "~"];

/// An agent also removes what it wrote for the user, so being its own file is not enough.
pub fn is_scratch(step: &Transition, suspects: &Suspects) -> bool {
    let (path, Some((made, cleared))) = (&step.file.path, made_and_cleared(step)) else {
        return false;
    };
    let name = disk::name(path);
    let was_run = || {
        let between = suspects.between(path, made.time, cleared.time);
        let mut scripts = between.iter().filter(|it| it.reach.effect == Effect::Unknown);
        scripts.any(|it| {
            let mentions = it.event.command().map_or(0, |command| command.matches(name).count());
            mentions > usize::from(**it.event == *cleared)
        })
    };
    let is_by_name = cleared.command().is_none_or(|command| command.contains(name))
        && cleared.removed().any(|target| *target == Target::Path(path.clone()));
    let is_for_one_prompt = made.prompt.is_some() && made.prompt == cleared.prompt;
    has_temporary_name(path) || (is_by_name && (is_for_one_prompt || was_run()))
}

/// Whether one of the session's own programs wrote the file, which the session then removed.
pub fn is_output_of_a_program(step: &Transition) -> bool {
    let is_by_program = |state: &State| state.cause.effect() == Some(Effect::Unknown);
    made_and_cleared(step).is_some() && life(step).all(is_by_program)
}

pub fn is_backup_of_a_living_file(path: &Path) -> bool {
    let originals =
        BACKUP_ENDINGS.iter().filter_map(|ending| disk::name(path).strip_suffix(ending));
    originals.into_iter().any(|name| !name.is_empty() && path.with_file_name(name).is_file())
}

/// The events with which one session made the file and damaged it, if nobody else had a hand in it.
fn made_and_cleared<'t>(step: &Transition<'_, 't>) -> Option<(&'t Event, &'t Event)> {
    let cleared = step.cause().event().filter(|event| event.session.is_some())?;
    let is_its_own = |state: &State| {
        !state.is_committed() && state.cause.event().is_some_and(|it| it.session == cleared.session)
    };
    let Cause::Event(made, effect) = life(step).last()?.cause else { return None };
    let is_new =
        made.action == Action::Created || (made.command().is_some() && effect != Effect::Edits);
    (is_new && life(step).all(is_its_own)).then_some((made, cleared))
}

/// The states since the file came to be, newest first.
fn life<'f, 't>(step: &Transition<'f, 't>) -> impl Iterator<Item = &'f State<'t>> {
    let states = step.earlier().iter().copied().chain([step.before()]).rev();
    states.take_while(|state| state.holds != Holds::Nothing && state.since != jiff::Timestamp::MIN)
}

fn has_temporary_name(path: &Path) -> bool {
    let lower = |name: Option<&OsStr>| name.unwrap_or_default().to_string_lossy().to_lowercase();
    let (name, folder) = (lower(path.file_name()), lower(path.parent().and_then(Path::file_name)));
    TEMPORARY_FOLDERS.contains(&&*folder)
        || name.split(|c: char| !c.is_alphabetic()).any(|word| TEMPORARY_WORDS.contains(&word))
}
