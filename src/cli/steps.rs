//! Steps, as `list --steps` prints them and as `undo` and `diff` are given them.

use std::borrow::Cow;
use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use super::context::{keep, print_json};
use super::listing::{action_name, stdout};
use super::{Context, Exit, Failure};
use crate::history::{Actor, ChangeKind, FileChange, History, Step, StepError, Work, prompt_id};
use crate::timeline::{Outcome, Timeline};
use crate::words::say;
use crate::{restore, search};

/// How many of a step's files, and of a session's steps, are named to people.
const SHOWN: usize = 10;

#[derive(Serialize)]
struct StepJson<'s> {
    id: &'s str,
    time: Timestamp,
    actor: Option<&'s str>,
    action: &'static str,
    command: Option<&'s str>,
    session: Option<&'s str>,
    prompt: Option<PromptJson>,
    outcome: Option<Outcome>,
    subagent: Option<&'s str>,
    guard: Option<WatchJson<'s>>,
    files: Vec<FileJson<'s>>,
    /// What it removed whole, of which no file is known by name.
    removed_unseen: Vec<Cow<'s, str>>,
}

#[derive(Serialize)]
struct WatchJson<'s> {
    whole: bool,
    overlapped: bool,
    uncopied: Vec<Cow<'s, str>>,
}

#[derive(Serialize)]
struct PromptJson {
    id: String,
    text: String,
}

#[derive(Serialize)]
struct FileJson<'s> {
    path: Cow<'s, str>,
    change: ChangeKind,
    before: Option<String>,
    after: Option<String>,
    moved_from: Option<Cow<'s, str>>,
    suspected: bool,
}

/// Which steps to list.
pub struct Listing<'a> {
    pub place: Option<&'a Path>,
    /// Whether the commands that changed no file count.
    pub all: bool,
    pub limit: usize,
    pub is_wanted: &'a (dyn Fn(&Step) -> bool + Sync),
}

/// `nothing` is what to say if no step fits.
pub fn list(
    Listing { place, all, limit, is_wanted }: Listing,
    nothing: String,
    timeline: &Timeline,
    context: &Context,
) -> Result<Exit, Failure> {
    let (known, within) =
        (keep(History::new(timeline, &context.host)).steps(), place.map(search::within));
    let known = keep(if all { known.with_commands(timeline) } else { known });
    let is_there = |step: &Step| {
        within.as_ref().is_none_or(|within| step.files.iter().flat_map(|it| it.names()).any(within))
    };
    // A command that changed no file belongs where it ran, or where its session worked.
    let sessions: HashSet<_> =
        known.0.iter().filter(|it| is_there(it)).map(|it| it.session()).collect();
    let ran_there = |step: &Step| {
        let mut places = step.event().into_iter().flat_map(|event| event.targets());
        (sessions.contains(&step.session())
            || places.any(|it| within.iter().all(|within| within(it.base()))))
            && context.filter.admits_change(step.time, None, std::iter::empty())
    };
    let steps = known.0.par_iter().filter(|step| match step.files[..] {
        [] => ran_there(step),
        _ => is_there(step) && step.passes(&context.filter, timeline),
    });
    let mut steps: Vec<_> = steps.filter(|step| is_wanted(step)).collect();
    steps.truncate(limit);
    if steps.is_empty() {
        return Err(context.nothing_found(nothing, timeline, place));
    }
    let print = |place: usize| {
        let (mut text, last) = (Vec::new(), place.checked_sub(1).map(|it| &**steps[it]));
        match context.json {
            true => print_json(&mut text, &StepJson::new(steps[place], timeline))?,
            false => print_step(&mut text, steps[place], last, timeline, context)?,
        }
        Ok::<_, Failure>(text)
    };
    let mut out = stdout();
    for text in (0..steps.len()).into_par_iter().map(print).collect::<Vec<_>>() {
        out.write_all(&text?)?;
    }
    if !context.json && io::stdout().is_terminal() {
        writeln!(out, "\n{}", say!(context.words, "steps-next"))?;
    }
    out.flush()?;
    Ok(Exit::Done)
}

/// Whether the text starts as the id of a step or a prompt does, or is a session's and no date.
pub fn is_id(typed: &str) -> bool {
    let typed = typed.trim().to_ascii_lowercase();
    let is_uuid = typed.split_once('-').is_some_and(|(start, _)| {
        start.len() == 8 && start.bytes().all(|it| it.is_ascii_hexdigit())
    });
    is_uuid || ["step-", "prompt-", "ses_"].iter().any(|start| typed.starts_with(start))
}

/// What the steps did to the files in these places, or with none to all. It is never nothing.
pub fn in_places(work: Work, typed: &[PathBuf], context: &Context) -> Result<Work, Failure> {
    let (words, mut places) = (&context.words, Vec::new());
    for place in typed.iter().map(|typed| context.host.absolute(typed)) {
        if work.only_files(search::within(&place)).steps.is_empty() {
            let message = say!(words, "step-spared-place", path = words.full_path(&place));
            return Err(Failure::Told(Exit::NothingFound, message));
        }
        places.extend(restore::logs_of(&place).iter().chain([&place]).map(|it| search::within(it)));
    }
    let part =
        work.only_files(|path| places.is_empty() || places.iter().any(|within| within(path)));
    match part.steps[..] {
        [] => Err(Failure::Told(Exit::NothingFound, say!(words, "step-changed-nothing"))),
        _ => Ok(Work { commands: work.commands, ..part }),
    }
}

/// The step, prompt or session that an id stands for. It may have changed no file.
pub fn find(id: &str, timeline: &Timeline, context: &Context) -> Result<Work, Failure> {
    let words = &context.words;
    let history = keep(History::new(timeline, &context.host));
    let steps = keep(history.steps().with_commands(timeline));
    match steps.find(id, timeline) {
        Ok(work) => Ok(work),
        Err(StepError::Unknown) if timeline.find(id).is_ok() => {
            Err(Failure::error(say!(words, "step-is-a-version", id = id)))
        }
        Err(StepError::Unknown) => Err(Failure::error(say!(words, "unknown-step", id = id))),
        Err(StepError::Ambiguous(ids)) => {
            let (count, examples) = (ids.len(), ids[..ids.len().min(4)].join(", "));
            Err(Failure::error(say!(
                words,
                "ambiguous-step",
                id = id,
                count = count,
                examples = examples
            )))
        }
    }
}

/// Says which steps a plan is about.
pub fn print_titles(work: &Work, timeline: &Timeline, context: &Context) -> io::Result<()> {
    let (Context { words, host, .. }, mut out) = (context, io::stdout().lock());
    for step in work.steps.iter().take(SHOWN) {
        writeln!(
            out,
            "{}  {}",
            words.when(step.time, host.now()),
            words.step_title(step, timeline)
        )?;
    }
    if let more @ 1.. = work.steps.len().saturating_sub(SHOWN) {
        writeln!(out, "{}", say!(words, "and-more", count = more))?;
    }
    writeln!(out)
}

fn print_step(
    out: &mut impl Write,
    step: &Step,
    last: Option<&Step>,
    timeline: &Timeline,
    Context { words, .. }: &Context,
) -> io::Result<()> {
    let is_new_session = last.is_none_or(|last| last.session() != step.session());
    let is_new_prompt = is_new_session || last.is_some_and(|last| last.prompt() != step.prompt());
    if is_new_prompt && last.is_some() {
        writeln!(out)?;
    }
    if let Some(session) = step.session().filter(|_| is_new_session) {
        writeln!(out, "{}", say!(words, "event-session", session = session))?;
    }
    if let Some(prompt) = step.prompt().filter(|_| is_new_prompt) {
        writeln!(out, "{}  {}", prompt_id(prompt), words.prompt(prompt))?;
    }
    let failed = step
        .event()
        .filter(|it| it.outcome == Some(Outcome::Failed))
        .map(|_| say!(words, "step-failed"));
    let task = step.event().and_then(|event| event.subagent.as_deref());
    let remarks =
        failed.into_iter().chain(task.map(|task| say!(words, "step-by-subagent", task = task)));
    let remarks: String =
        remarks.map(|remark| format!("  ({remark})")).fold(String::new(), |all, it| all + &it);
    writeln!(
        out,
        "  {}  {}  {}{remarks}",
        step.id,
        words.moment(step.time),
        words.step_title(step, timeline)
    )?;
    for file in step.files.iter().take(SHOWN) {
        writeln!(out, "      {}  ({})", words.path(&file.path), words.change(file))?;
    }
    match step.files.len().saturating_sub(SHOWN) {
        0 => Ok(()),
        more => writeln!(out, "      {}", say!(words, "and-more", count = more)),
    }
}

impl<'s> StepJson<'s> {
    fn new(step: &'s Step, timeline: &'s Timeline) -> Self {
        let (actor, (action, command)) = match &step.actor {
            Actor::Event(event) => (Some(&*event.actor), action_name(&event.action)),
            Actor::Editor(store) => (Some(&*timeline.store(*store).program), ("save", None)),
            Actor::Unknown => (None, ("unknown", None)),
        };
        let file = |file: &'s FileChange| {
            let [before, after] = file.ids().map(|id| Some(id?.to_string()));
            let moved_from = file.moved_from.as_deref().map(Path::to_string_lossy);
            let (path, suspected) = (file.path.to_string_lossy(), file.is_suspected);
            FileJson { path, change: file.kind(), before, after, moved_from, suspected }
        };
        Self {
            id: &step.id,
            time: step.time,
            actor,
            action,
            command,
            session: step.session(),
            prompt: step.prompt().map(|it| PromptJson { id: prompt_id(it), text: it.text() }),
            outcome: step.event().and_then(|event| event.outcome),
            subagent: step.event().and_then(|event| event.subagent.as_deref()),
            guard: step.event().and_then(|event| event.watch.as_deref()).map(|watch| WatchJson {
                whole: watch.is_whole,
                overlapped: watch.is_shared,
                uncopied: watch.uncopied.iter().map(|path| path.to_string_lossy()).collect(),
            }),
            files: step.files.iter().filter(|it| !it.may_be_folder).map(file).collect(),
            removed_unseen: (step.files.iter().filter(|it| it.may_be_folder))
                .map(|it| it.path.to_string_lossy())
                .collect(),
        }
    }
}
