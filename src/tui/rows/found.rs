//! The list during a search: matching lines under their files, and matching prompts and commands.

use std::path::Path;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::story::by_day;
use super::{FoundFile, Group, GroupKind, Item, Row, RowId, Rows, ScanResult};
use crate::diff::Side;
use crate::disk;
use crate::history::{Bytes, FileChange, History, Loss, Step};
use crate::restore::Passage;
use crate::search::{Found, Query};
use crate::timeline::{Fidelity, Version};
use crate::tui::state::Context;
use crate::tui::text::Ink;
use crate::words::say;

/// Each file is read from the disk, to tell whether it still has its lines.
const MAX_FILES: usize = 300;
const MAX_STEPS: usize = 100;
const LINES_OF_A_FILE: usize = 3;
/// In this many files, lost passages are searched too, as the index has only each copy's first match.
const FILES_WITH_PASSAGES: usize = 10;

/// A line that matches.
pub struct FoundLine {
    /// Its copy is one that has the line.
    pub file: FoundFile,
    /// A long line is cut down to the match.
    pub text: Arc<str>,
    /// Its place in the copy, from 0.
    pub number: usize,
    pub is_gone: bool,
    /// What went with it, if that has been worked out.
    pub passage: Option<Passage>,
    /// The step that took it away, and the place of its file in that step.
    pub removed_by: Option<(Arc<Step>, usize)>,
}

/// In the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Gone,
    Steps,
    Present,
    Elsewhere,
    Near,
}

/// The copies of one file that match, best first.
#[derive(Default)]
struct Matches<'s> {
    path: Option<&'s Path>,
    copies: Vec<(&'s Version, &'s Found)>,
    loss: Option<&'s Loss>,
}

struct Search<'s> {
    query: &'s Query,
    scan: &'s ScanResult,
    context: &'s Context,
}

impl Rows {
    /// Only a thorough search works out the passages that files have lost.
    pub fn of_search(
        query: &Query,
        found: &[Found],
        is_thorough: bool,
        scan: &ScanResult,
        context: &Context,
    ) -> Self {
        let (search, Context { host, words, .. }) = (Search { query, scan, context }, context);
        let mut files = search.by_file(found);
        files.sort_by_key(|file| search.section(file, true));
        let more = files.split_off(files.len().min(MAX_FILES)).len();
        let with_lines = files.iter().filter(|it| it.copies.iter().any(|(_, it)| it.hit.is_some()));
        let deep: Vec<_> = with_lines.filter_map(|it| it.path).take(FILES_WITH_PASSAGES).collect();
        let history = (is_thorough && !deep.is_empty())
            .then(|| History::of_files(&scan.timeline, host, |path| deep.contains(&path)));
        let mut sections: Vec<_> =
            files.par_iter().map(|file| search.file(file, history.as_ref())).collect();
        sections.extend(search.steps().into_iter().map(|row| (Section::Steps, row)));
        sections.sort_by_key(|(section, _)| *section);

        let mut roots = Vec::new();
        for rows in sections.chunk_by(|a, b| a.0 == b.0) {
            roots.extend((!roots.is_empty()).then(|| Row::heading(String::new())));
            let (section, rows) = (rows[0].0, rows.iter().map(|(_, row)| row.clone()));
            let title = match section {
                Section::Gone => say!(words, "heading-gone"),
                Section::Present => say!(words, "heading-present"),
                Section::Near => say!(words, "heading-near"),
                Section::Elsewhere => {
                    say!(words, "heading-elsewhere", folder = words.path(&host.cwd))
                }
                Section::Steps => {
                    roots.extend(by_day(rows, Some(say!(words, "heading-steps")), context));
                    continue;
                }
            };
            roots.extend([Row::heading(title)].into_iter().chain(rows));
        }
        let more = (more > 0).then(|| Ink::Faint.on(say!(words, "and-more", count = more)));
        roots.extend(more.map(Row::remark));
        let likeliest = sections.first().map(|(_, row)| match (&row.item, row.summary.first()) {
            (Item::File(_), Some(line)) => line.id,
            _ => row.id,
        });
        Self { roots, likeliest }
    }
}

impl<'s> Search<'s> {
    fn by_file(&self, found: &'s [Found]) -> Vec<Matches<'s>> {
        let (scan, timeline) = (self.scan, &self.scan.timeline);
        let changes = scan.steps.0.iter().flat_map(|step| &step.files);
        let mut moved: HashMap<_, _> = HashMap::new();
        for change in changes.filter(|it| it.moved_from.is_some() || it.path != it.last_name) {
            for name in change.names().filter(|name| *name != change.last_name) {
                moved.entry(name.as_os_str()).or_insert(change.last_name.as_path());
            }
        }
        moved.retain(|name, _| !disk::may_exist(Path::new(name)));

        let mut files: Vec<Matches> = Vec::new();
        let mut places = HashMap::new();
        let mut place_of = |path: Option<&'s Path>, copy: Option<&Version>, files: &mut Vec<_>| {
            let nameless = copy.filter(|_| path.is_none()).map(|copy| copy.id);
            *places.entry((path.map(Path::as_os_str), nameless)).or_insert_with(|| {
                files.push(Matches { path, ..Matches::default() });
                files.len() - 1
            })
        };
        for found in found {
            let copy = &timeline.versions[found.version];
            if self.context.filter.admits(timeline, copy) {
                let path = copy.path.as_deref();
                let path = path.map(|it| moved.get(it.as_os_str()).copied().unwrap_or(it));
                let place = place_of(path, Some(copy), &mut files);
                let file = &mut files[place];
                // A file with a literal match has no use for near ones.
                if file.copies.first().is_none_or(|(_, first)| first.near == found.near) {
                    file.copies.push((copy, found));
                }
            }
        }
        let ids: HashSet<_> = found.iter().map(|it| timeline.versions[it.version].id).collect();
        for loss in scan.losses() {
            if loss.copy.as_ref().is_some_and(|copy| ids.contains(&copy.id))
                || loss.place().is_some_and(|place| self.query.is_in_path(place))
            {
                let place = place_of(loss.path.as_deref(), loss.copy.as_ref(), &mut files);
                files[place].loss.get_or_insert(loss);
            }
        }
        files
    }

    fn section(&self, file: &Matches, is_gone: bool) -> (Section, bool) {
        let guess = || file.copies.first()?.0.likely_paths().next();
        let is_here =
            file.path.or_else(guess).is_some_and(|it| it.starts_with(&self.context.host.cwd));
        let section = match file.copies.first() {
            Some((_, found)) if found.near => Section::Near,
            _ if !is_here && !file.loss.is_some_and(Loss::is_sure) => Section::Elsewhere,
            _ if is_gone => Section::Gone,
            _ => Section::Present,
        };
        // Near matches stay in the order of their nearness.
        (section, section != Section::Near && !file.loss.is_some_and(Loss::is_sure))
    }

    fn file(&self, matches: &Matches, history: Option<&History>) -> (Section, Arc<Row>) {
        let is_there = matches.path.is_some_and(disk::may_exist);
        let copy = matches.copies.first().map(|(copy, _)| copy.at(matches.path));
        let path = matches.path.map(Path::to_owned);
        let file = FoundFile { path, is_there, loss: matches.loss.cloned(), copy };
        let mut lines = self.lines(matches, &file, history);
        lines.sort_by_key(|line| !line.is_gone);
        lines.truncate(LINES_OF_A_FILE);

        let is_lost = file.loss.as_ref().is_some_and(Loss::is_sure) || !is_there;
        let (section, _) = self.section(matches, lines.first().map_or(is_lost, |it| it.is_gone));
        let id = match (&file.path, &file.copy) {
            (Some(path), _) => RowId::of_file(path),
            (None, copy) => RowId::of(("file", copy.as_ref().map(|copy| copy.id))),
        };
        let line =
            |line: FoundLine| Row::new((id, line.text.clone()), Item::Line(line.into())).into();
        let summary = lines.into_iter().map(line).collect();
        (section, Row { id, summary, ..Row::new((), Item::File(file.into())) }.into())
    }

    fn lines(&self, matches: &Matches, file: &FoundFile, past: Option<&History>) -> Vec<FoundLine> {
        let Matches { path, copies, loss } = matches;
        let mut hits: Vec<_> =
            copies.iter().filter_map(|(it, found)| Some((*it, found.hit.as_ref()?))).collect();
        let Some((_, first)) = hits.first().copied() else { return Vec::new() };
        let digests: HashSet<_> = hits.iter().map(|(copy, _)| copy.content.digest()).collect();
        // The newest copy with the line may be the damage itself.
        let good = loss.and_then(|loss| loss.copy.as_ref()).map(|copy| copy.id);
        hits.sort_by_key(|(copy, _)| (Some(copy.id) != good, copy.fidelity == Fidelity::Partial));

        let today = path.and_then(|path| Side::on_disk(path).ok());
        let today = today.as_ref().and_then(Side::text).unwrap_or_default();
        let has_query = first.nearness.is_none() && self.query.is_in(today);
        let line = |copy: Option<&Version>, text: &str| {
            let loss = loss.filter(|_| good == copy.map(|it| it.id)).cloned();
            let file = FoundFile { copy: copy.map(|it| it.at(*path)), loss, ..file.clone() };
            let (number, is_gone, passage, removed_by) = Default::default();
            FoundLine { file, text: text.into(), number, is_gone, passage, removed_by }
        };
        let step_that = |is_it: &dyn Fn(&FileChange) -> bool| {
            let mut changes = self.scan.changes_to((*path)?);
            changes.find(|(step, it)| is_it(&step.files[*it])).map(|(step, it)| (step.clone(), it))
        };
        let has_line =
            |it: Option<&Bytes>| it.is_some_and(|it| digests.contains(&it.content.digest()));
        let mut lines: Vec<FoundLine> = Vec::new();
        for (copy, hit) in hits {
            let is_gone = !today.contains(hit.text.trim_matches('…').trim());
            // The words are still there, so this is only an earlier wording of their line.
            let is_reworded = is_gone && has_query && Some(copy.id) != good;
            let is_new = lines.iter().all(|line| line.text != hit.text);
            if lines.len() < LINES_OF_A_FILE && is_new && !is_reworded {
                let took_it = |it: &FileChange| it.ends().map(has_line) == [true, false];
                let removed_by = is_gone.then(|| step_that(&took_it)).flatten();
                lines.push(FoundLine {
                    number: hit.line,
                    is_gone,
                    removed_by,
                    ..line(Some(copy), &hit.text)
                });
            }
        }
        let past = past.zip(*path).filter(|_| has_query);
        for passage in past.into_iter().flat_map(|(past, path)| Passage::all_of(past, path)) {
            let Some(text) = passage.lines.iter().find(|it| self.query.is_in(it)) else { continue };
            let copy = copies.iter().map(|(it, _)| *it).find(|it| Some(it.id) == passage.copy.id);
            let removed_by = step_that(&|it| it.change.before.bytes() == Some(&passage.copy));
            lines.retain(|line| *line.text != **text);
            let line = line(copy, text);
            lines.push(FoundLine { is_gone: true, passage: Some(passage), removed_by, ..line });
        }
        if has_query && lines.is_empty() {
            let number = self.query.lines_in(today).first().copied().unwrap_or(0);
            lines.push(line(None, today.lines().nth(number).unwrap_or_default()));
        }
        lines
    }

    /// The prompts and the commands that match, newest first.
    fn steps(&self) -> Vec<Arc<Row>> {
        let prompts = self.scan.rows.roots.par_iter().flat_map_iter(|session| &session.children);
        let prompts = prompts.filter(|row| match &row.item {
            Item::Group(Group { kind: GroupKind::Prompt(it), .. }) => self.query.is_in(&it.text()),
            _ => false,
        });
        let mut rows: Vec<_> = prompts.cloned().collect();
        let commands =
            self.scan.steps.0.par_iter().filter_map(|it| Some((it, it.event()?.command()?)));
        let commands: Vec<_> = commands.filter(|(_, command)| self.query.is_in(command)).collect();
        let under_prompts: HashSet<_> =
            rows.iter().flat_map(|it| &it.summary).map(|it| it.id).collect();
        let commands = commands.into_iter().take(MAX_STEPS);
        let commands =
            commands.map(|(step, _)| Row::of_step(step, step.event().and_then(|it| it.check())));
        rows.extend(commands.filter(|row| !under_prompts.contains(&row.id)).map(Arc::new));
        rows.sort_by_key(|row| std::cmp::Reverse(row.time()));
        rows.truncate(MAX_STEPS);
        rows
    }
}
