//! A step, a prompt or a session, as one piece of work that an id stands for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashSet;

use super::steps::{FileChange, Step, Steps, prompt_id};
use crate::timeline::{Event, Prompt, Timeline};

/// A shorter start of an id could be any word.
const SHORTEST_ID: usize = 6;

/// A step, or all the steps of a prompt or a session.
#[derive(Clone, Debug)]
pub struct Work {
    /// Newest first.
    pub steps: Vec<Arc<Step>>,
    /// The commands, those that changed no file included.
    pub commands: Vec<Arc<Event>>,
}

/// What a piece of work did to one file.
pub struct FileWork<'w> {
    /// Oldest first, and never empty.
    pub changes: Vec<&'w FileChange>,
    /// Whether something else may have made one of them.
    pub is_suspected: bool,
}

impl<'w> FileWork<'w> {
    /// A change that calls share counts once, and is beyond doubt if they are all here.
    fn new(changes: &[&'w FileChange]) -> Self {
        let distinct = || changes.chunk_by(|a, b| a.shared_by.is_some() && a.order == b.order);
        Self {
            changes: distinct().map(|same| same[0]).collect(),
            is_suspected: distinct()
                .any(|same| same[0].is_suspected && same[0].shared_by != Some(same.len())),
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum StepError {
    Unknown,
    Ambiguous(Vec<String>),
}

impl Steps {
    /// Whether the text is shaped like the id of a step, a prompt or a session, and not of a version.
    pub fn may_name(typed: &str) -> bool {
        typed.contains(['-', '_'])
    }

    /// The step, prompt or session whose id starts with this text.
    pub fn find(&self, typed: &str, timeline: &Timeline) -> Result<Work, StepError> {
        let typed = typed.trim().to_ascii_lowercase();
        let fits = |id: &&str| {
            let start = id.get(..typed.len()).filter(|_| typed.len() >= SHORTEST_ID);
            start.is_some_and(|it| it.eq_ignore_ascii_case(&typed))
        };
        let prompts = self.prompts().take_while(|_| typed.starts_with("prompt"));
        let prompts: Vec<_> = prompts.map(|it| prompt_id(it)).collect();
        let own = self.0.iter().flat_map(|step| [Some(&*step.id), step.session()]).flatten();
        let ids = own.chain(prompts.iter().map(String::as_str)).filter(fits);
        let mut ids: Vec<_> = ids.map(String::from).collect();
        ids.sort();
        ids.dedup();
        match &ids[..] {
            [] => Err(StepError::Unknown),
            [id] => Ok(self.work(id, timeline)),
            _ => Err(StepError::Ambiguous(ids)),
        }
    }

    /// The step, prompt or session with this very id.
    pub fn work(&self, id: &str, timeline: &Timeline) -> Work {
        if let Some(step) = self.0.iter().find(|step| step.id == id) {
            return Work::of_step(step, None);
        }
        let prompt =
            self.prompts().take_while(|_| id.starts_with("prompt-")).find(|it| prompt_id(it) == id);
        let is_part = |event: &Arc<Event>| match prompt {
            Some(prompt) => event.prompt.as_ref() == Some(prompt),
            None => event.session.as_deref() == Some(id),
        };
        let steps = self.0.iter().filter(|step| step.event().is_some_and(is_part)).cloned();
        let commands = timeline.events.iter().filter(|event| is_part(event)).cloned();
        Work { steps: steps.collect(), commands: commands.collect() }
    }

    /// Each once.
    fn prompts(&self) -> impl Iterator<Item = &Arc<Prompt>> {
        let mut met = HashSet::new();
        self.0.iter().filter_map(|step| step.prompt()).filter(move |it| met.insert(Arc::as_ptr(it)))
    }
}

impl Work {
    /// One step, or what it did to the file at this place.
    pub fn of_step(step: &Arc<Step>, file: Option<usize>) -> Self {
        let Some(file) = file.and_then(|file| step.files.get(file)) else {
            return Self {
                steps: vec![step.clone()],
                commands: Vec::from_iter(step.event().cloned()),
            };
        };
        let files = vec![file.clone()];
        let part = Step { id: step.id.clone(), actor: step.actor.clone(), files, ..**step };
        Self { steps: vec![part.into()], commands: Vec::new() }
    }

    /// What was done to the files that have had one of the wanted names.
    pub fn only_files(&self, is_wanted: impl Fn(&Path) -> bool) -> Self {
        let files = self.steps.iter().flat_map(|step| &step.files);
        let named = files.filter(|file| file.names().any(&is_wanted));
        let wanted: HashSet<_> = named.map(|file| &file.last_name).collect();
        let steps = self.steps.iter().filter_map(|step| {
            let files = step.files.iter().filter(|file| wanted.contains(&file.last_name));
            let (id, actor, files) =
                (step.id.clone(), step.actor.clone(), Vec::from_iter(files.cloned()));
            (!files.is_empty()).then(|| Step { id, actor, files, ..**step }.into())
        });
        Self { steps: steps.collect(), commands: Vec::new() }
    }

    /// In the order of the files' last names.
    pub fn by_file(&self) -> Vec<FileWork<'_>> {
        let mut changes: Vec<_> = self.steps.iter().flat_map(|step| &step.files).collect();
        changes.sort_by_key(|it| (&it.last_name, it.order));
        changes.chunk_by(|a, b| a.last_name == b.last_name).map(FileWork::new).collect()
    }

    /// What the commands did beyond files, in a word or two each.
    pub fn outside_effects(&self) -> Vec<String> {
        let scripts = self.commands.iter().filter_map(|event| event.script());
        let mut effects: Vec<_> = scripts.flat_map(|it| it.outside_effects()).collect();
        effects.sort();
        effects.dedup();
        effects
    }
}

/// Gemini names a log after only this much of its session's id.
const ID_START: usize = 8;

/// The files and folders that the steps of each session could reach.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct SessionPlaces(BTreeMap<String, BTreeSet<PathBuf>>);

impl SessionPlaces {
    pub fn new(timeline: &Timeline) -> Self {
        let mut all: BTreeMap<String, BTreeSet<_>> = BTreeMap::new();
        for event in &timeline.events {
            if let Some(id) = event.session.as_deref() {
                let places = all.entry(id.get(..ID_START).unwrap_or(id).into()).or_default();
                places.extend(event.targets().map(|target| target.base().to_owned()));
            }
        }
        Self(all)
    }

    /// Those of the session that writes this log. Agents name the log, or its folder, after it.
    pub fn of_log(&self, log: &Path) -> impl Iterator<Item = PathBuf> {
        let names = log.iter().rev().take(2).map(|name| name.to_string_lossy());
        let names: Vec<_> = names.collect();
        let own = self.0.iter().filter(move |(id, _)| names.iter().any(|it| it.contains(*id)));
        own.flat_map(|(_, places)| places).cloned()
    }
}
