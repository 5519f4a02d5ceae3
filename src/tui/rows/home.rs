//! The list while nothing is searched for: what is lost, and then who did what.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;

use super::story::by_day;
use super::{Fold, Group, GroupKind, Item, Row, Rows, names};
use crate::disk;
use crate::history::{self, FileChange, History, Incident, Loss, Projects, Step, Steps, prompt_id};
use crate::shell::{Check, CheckKind, Dialect};
use crate::timeline::Timeline;
use crate::tui::state::Context;
use crate::tui::text::{Ink, Paragraph};
use crate::words::say;

/// With more than this, the history would be out of sight.
const INCIDENTS_SHOWN: usize = 5;
const PROBLEMS_SHOWN: usize = 3;

/// What is known at one moment of a scan.
#[derive(Default)]
pub struct ScanResult {
    pub timeline: Arc<Timeline>,
    /// The sure ones come first.
    pub incidents: Vec<Arc<Incident>>,
    pub steps: Steps,
    pub rows: Rows,
    /// The last test run in the current folder that passed.
    pub last_pass: Option<Arc<Row>>,
    /// Whether every store has been read.
    pub is_complete: bool,
}

impl ScanResult {
    /// Holds the timeline against the disk. The user does not want to see the `hidden` losses.
    pub fn new(
        timeline: Arc<Timeline>,
        hidden: &HashSet<PathBuf>,
        is_complete: bool,
        context: &Context,
    ) -> Self {
        let Context { host, words, filter } = context;
        let history = History::new(&timeline, host);
        let (mut losses, mut steps) = (history.losses(), history.steps().with_commands(&timeline));
        drop(history);
        losses.retain(|it| it.passes(filter, &timeline) && !hidden.contains(&it.hidden_as()));
        steps.0.retain(|step| {
            step.files.is_empty() && filter.admits_time(step.time) || step.passes(filter, &timeline)
        });
        let incidents: Vec<_> = history::incidents(losses).into_iter().map(Arc::new).collect();

        let mut roots = lost(&incidents, context);
        let accident =
            roots.iter().find(|row| matches!(row.item, Item::Incident(_))).map(|it| it.id);
        if accident.is_none() && is_complete {
            let unseen = words.unseen_work(&timeline);
            let remark = unseen.unwrap_or_else(|| say!(words, "list-nothing-lost"));
            roots.insert(0, Row::remark(Paragraph::plain(remark)));
        }
        let (work, last_pass) = Outline::new(context).rows(&steps);
        let latest = work.iter().find(|row| matches!(row.item, Item::Group(_))).map(|row| row.id);
        roots.extend(work);
        let copies = timeline.versions.iter().filter(|it| filter.admits(&timeline, it)).count();
        if copies > 0 {
            roots.extend([Row::heading(String::new()), fold(Fold::AllCopies, copies, Vec::new())]);
        }
        let rows = Rows { roots, likeliest: accident.or(latest) };
        Self { timeline, incidents, steps, rows, last_pass, is_complete }
    }

    pub fn losses(&self) -> impl Iterator<Item = &Loss> {
        self.incidents.iter().flat_map(|incident| &incident.losses)
    }

    /// The project that a step worked in. For a command, that is where its session last wrote.
    pub fn project_of(&self, step: &Step, Context { host, .. }: &Context) -> PathBuf {
        let earlier =
            self.steps.0.iter().filter(|it| it.session() == step.session() && it.at <= step.at);
        let projects = Projects::new(&self.timeline, host);
        let files = step.files.iter().chain(earlier.flat_map(|step| &step.files));
        let mut files = files.map(|file| &file.path).filter(|path| !projects.is_temporary(path));
        let own = step
            .files
            .is_empty()
            .then(|| files.clone().find(|it| it.starts_with(&host.cwd)))
            .flatten();
        own.or_else(|| files.next())
            .map_or(host.cwd.as_path(), |file| projects.root(file))
            .to_owned()
    }

    /// The changes to the file with this last name, as step and place in the step. Newest first.
    pub fn changes_to<'s>(&'s self, path: &Path) -> impl Iterator<Item = (&'s Arc<Step>, usize)> {
        let is_to_it = move |file: &FileChange| file.last_name.as_os_str() == path.as_os_str();
        self.steps.0.iter().filter_map(move |it| Some((it, it.files.iter().position(is_to_it)?)))
    }
}

impl Loss {
    /// What a loss is known by when the user hides it.
    pub fn hidden_as(&self) -> PathBuf {
        let nameless = || Some(self.copy.as_ref()?.id.as_str().into());
        self.path.clone().or_else(nameless).unwrap_or_default()
    }
}

fn fold(fold: Fold, count: usize, children: Vec<Arc<Row>>) -> Arc<Row> {
    Row { children, ..Row::new(fold, Item::Fold(fold, count)) }.into()
}

fn lost(incidents: &[Arc<Incident>], context: &Context) -> Vec<Arc<Row>> {
    let (sure, possible) = incidents.split_at(incidents.partition_point(|it| it.is_sure()));
    let (shown, more) = sure.split_at(sure.len().min(INCIDENTS_SHOWN));
    let mut rows = incident_rows(shown, true, context);
    for (kind, folded) in [(Fold::MoreLosses, more), (Fold::PossibleLosses, possible)] {
        let count = folded.iter().map(|incident| incident.losses.len()).sum();
        rows.extend((count > 0).then(|| fold(kind, count, incident_rows(folded, false, context))));
    }
    rows
}

fn incident_rows(incidents: &[Arc<Incident>], is_pinned: bool, context: &Context) -> Vec<Arc<Row>> {
    let Context { host, words, .. } = context;
    let (mut rows, mut last_heading) = (Vec::new(), String::new());
    for (place, incident) in incidents.iter().enumerate() {
        let heading = [
            is_pinned.then(|| say!(words, "heading-lost")),
            (incident.folder != host.cwd).then(|| words.path(&incident.folder)),
            Some(words.day(incident.time, host.now())),
        ];
        let heading = Vec::from_iter(heading.into_iter().flatten()).join(" · ");
        if heading != last_heading {
            rows.push(Row::heading(heading.clone()));
            last_heading = heading;
        }
        let first = incident.losses.first().and_then(Loss::place);
        let mut row = Row::new((incident.time, first), Item::Incident(incident.clone()));
        if incident.losses.len() > 1 {
            let loss = |(place, loss): (usize, &Loss)| {
                Row::new(("loss", loss.hidden_as()), Item::Loss(incident.clone(), place)).into()
            };
            row.children = incident.losses.iter().enumerate().map(loss).collect();
        }
        if is_pinned && place == 0 && incident.losses.len() > 1 {
            row.summary = summary(incident, context).into_iter().map(Row::remark).collect();
        }
        rows.push(row.into());
    }
    rows
}

/// The files that can come back whole, and then each that cannot.
fn summary(incident: &Incident, Context { words, .. }: &Context) -> Vec<Paragraph> {
    let (whole, others): (Vec<_>, Vec<_>) =
        incident.losses.iter().partition(|loss| loss.has_complete_copy());
    let whole: Vec<_> = whole.into_iter().map(|loss| loss.file_name(words)).collect();
    let mut lines =
        Vec::from_iter((!whole.is_empty()).then(|| Ink::Faint.on(names(&whole, words))));
    lines.extend(others.iter().take(PROBLEMS_SHOWN).map(|loss| {
        let problem = loss.prospect(words);
        Paragraph { text: format!("{}: {}", loss.file_name(words), problem.text), ..problem }
    }));
    if let more @ 1.. = others.len().saturating_sub(PROBLEMS_SHOWN) {
        lines.push(Ink::Caution.on(say!(words, "and-more", count = more)));
    }
    lines
}

/// Sorts steps under their sessions and prompts.
struct Outline<'c> {
    context: &'c Context,
    /// The repository of the current folder.
    repository: Option<PathBuf>,
    places: HashMap<&'c Path, Place>,
    checks: HashMap<(&'c str, Dialect), Option<Check>>,
}

#[derive(Clone, Default)]
struct Place {
    is_here: bool,
    work_tree: Option<Arc<str>>,
}

impl<'c> Outline<'c> {
    fn new(context: &'c Context) -> Self {
        let repository = repository_around(&context.host.cwd).map(|(main, _)| main);
        Self { context, repository, places: HashMap::new(), checks: HashMap::new() }
    }

    /// The sessions and days, those of the current folder first, and the last passing test run.
    fn rows(mut self, steps: &'c Steps) -> (Vec<Arc<Row>>, Option<Arc<Row>>) {
        let Context { host, words, .. } = self.context;
        let mut groups: HashMap<String, (bool, Vec<&Arc<Step>>)> = HashMap::new();
        for step in &steps.0 {
            let is_here = step.files.iter().any(|file| self.place(&file.path).is_here);
            let day = || format!("{} {is_here}", host.zone.to_datetime(step.time).date());
            let group = groups.entry(step.session().map_or_else(day, Into::into)).or_default();
            group.0 |= is_here;
            group.1.push(step);
        }
        let mut groups = Vec::from_iter(groups);
        groups.retain(|(_, (_, steps))| steps.iter().any(|step| !step.files.is_empty()));
        groups.sort_by(|(a, (a_is_here, a_steps)), (b, (b_is_here, b_steps))| {
            (b_is_here, b_steps[0].time, b).cmp(&(a_is_here, a_steps[0].time, a))
        });

        let (mut rows, mut last_heading) = (Vec::new(), String::new());
        let (mut tests, mut has_open_session) = (Vec::new(), false);
        for (name, (is_here, steps)) in groups {
            let title = match is_here {
                true => say!(words, "heading-history"),
                false => say!(words, "heading-elsewhere", folder = words.path(&host.cwd)),
            };
            let heading = format!("{title} · {}", words.day(steps[0].time, host.now()));
            if heading != last_heading {
                rows.extend([Row::heading(String::new()), Row::heading(heading.clone())]);
                last_heading = heading;
            }
            let mut row = self.session(name, &steps);
            row.starts_open = steps[0].session().is_some() && !has_open_session;
            has_open_session |= row.starts_open;
            let own = row.children.iter().filter(|it| is_here && it.work_tree.is_none());
            let own = own.flat_map(|prompt| prompt.children.iter().chain([prompt]));
            tests.extend(own.filter_map(|row| row.test_run()).map(|(it, has)| (it.clone(), has)));
            rows.push(row.into());
        }

        let passes = tests.iter().filter(|(_, has_passed)| *has_passed);
        let last_pass = passes.map(|(step, _)| step).max_by_key(|step| step.at);
        let is_broken = tests.iter().any(|(step, _)| Some(step.at) > last_pass.map(|it| it.at));
        let last_pass = last_pass.map(|it| Arc::new(Row::new("pass", Item::LastPass(it.clone()))));
        if let Some(row) = last_pass.clone().filter(|_| is_broken) {
            rows.insert(2, row);
        }
        (rows, last_pass)
    }

    fn session(&mut self, name: String, steps: &[&'c Arc<Step>]) -> Row {
        let mut prompts: Vec<Vec<_>> = Vec::new();
        let mut places = HashMap::new();
        for &step in steps {
            let Some(row) = self.step(step) else { continue };
            // A subagent may still be at work under one prompt when the next has begun.
            let known = step.prompt().map(|it| *places.entry(it.time).or_insert(prompts.len()));
            match known.and_then(|place| prompts.get_mut(place)) {
                Some(members) => members.push((step, row)),
                None => prompts.push(vec![(step, row)]),
            }
        }
        let children = prompts.into_iter().map(|members| {
            let (steps, rows): (Vec<_>, Vec<_>) = members.into_iter().unzip();
            let Some(prompt) = steps[0].prompt() else { return rows[0].clone() };
            let mut row = group(prompt_id(prompt), GroupKind::Prompt(prompt.clone()), &steps);
            row.work_tree = rows.iter().find_map(|step| step.work_tree.clone());
            row.summary = Vec::from_iter(rows.iter().find(|it| it.test_run().is_some()).cloned());
            Row { children: rows, ..row }.into()
        });
        let kind = if steps[0].session().is_some() { GroupKind::Session } else { GroupKind::Day };
        let day = |time| self.context.host.zone.to_datetime(time).date();
        let children = match steps.iter().all(|step| day(step.time) == day(steps[0].time)) {
            true => children.collect(),
            false => by_day(children, None, self.context),
        };
        Row { children, ..group(name, kind, steps) }
    }

    /// Nothing, for a command that changed no file and is no test run, build or commit.
    fn step(&mut self, step: &'c Arc<Step>) -> Option<Arc<Row>> {
        let check = step.event().and_then(|event| {
            *self.checks.entry((event.command()?, event.dialect)).or_insert_with(|| event.check())
        });
        let work_tree = step.files.first().and_then(|file| self.place(&file.path).work_tree);
        let is_shown = check.is_some() || !step.files.is_empty();
        is_shown.then(|| Row { work_tree, ..Row::of_step(step, check) }.into())
    }

    /// The linked work trees of a repository belong to one project, wherever they lie.
    fn place(&mut self, file: &'c Path) -> Place {
        let (folder, cwd) = (file.parent().unwrap_or(file), &self.context.host.cwd);
        let place = self.places.entry(folder).or_insert_with(|| {
            let (main, linked) = repository_around(folder).unzip();
            let is_other_tree = disk::work_tree_around(folder) != disk::work_tree_around(cwd);
            let is_sibling = is_other_tree && main.is_some() && main == self.repository;
            let work_tree = linked.flatten().filter(|_| is_other_tree);
            Place { is_here: folder.starts_with(cwd) || is_sibling, work_tree }
        });
        place.clone()
    }
}

fn group(name: String, kind: GroupKind, steps: &[&Arc<Step>]) -> Row {
    let steps = steps.iter().copied().cloned().collect();
    Row::new(name, Item::Group(Group { kind, steps }))
}

impl Row {
    /// A run of the tests whose outcome is known, and whether they passed.
    fn test_run(&self) -> Option<(&Arc<Step>, bool)> {
        match &self.item {
            Item::Step(step, Some(Check { kind: CheckKind::Test, .. })) => {
                Some((step, self.has_succeeded()?))
            }
            _ => None,
        }
    }
}

/// The git folder that all the work trees of a repository share, and the name of a linked one.
fn repository_around(folder: &Path) -> Option<(PathBuf, Option<Arc<str>>)> {
    let top = disk::work_tree_around(folder)?;
    let pointer = disk::read_text(&top.join(".git"), 8192);
    let own = pointer.and_then(|it| Some(top.join(it.strip_prefix("gitdir:")?.trim())));
    Some(match own.as_deref().and_then(Path::parent).filter(|it| it.ends_with("worktrees")) {
        Some(all) => (disk::real(all.parent()?), Some(disk::name(top).into())),
        None => (disk::real(&top.join(".git")), None),
    })
}
