use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use crossterm::style::Stylize;
use rayon::prelude::*;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::context::print_json;
use super::{Context, Exit, Failure, steps};
use crate::diff::{self, Diff, LineStat, NetChange, Side};
use crate::history::{Bytes, Change, ChangeKind, Holds, Steps, Work};
use crate::restore::{FileData, Plan};
use crate::timeline::{Timeline, Version};
use crate::words::{pad, say};
use crate::{disk, text};

/// Show what restoring a version would change, compare two versions, or show what a step, a prompt or a session did
#[derive(clap::Args)]
pub struct Args {
    /// One version, to go from the file on disk to it; two, to go from the first to the second; or a step, a prompt or a session
    #[arg(value_name = "ID", required = true, num_args = 1..=2)]
    ids: Vec<String>,
    /// Print a patch that `git apply` takes in the project's folder. For a step, it undoes the step
    #[arg(long)]
    patch: bool,
    /// Only count the lines that were added and removed in each file
    #[arg(long, conflicts_with = "patch")]
    stat: bool,
}

#[derive(Serialize)]
struct FileJson<'a> {
    path: Option<Cow<'a, str>>,
    change: ChangeKind,
    moved_from: Option<Cow<'a, str>>,
    before: Option<&'a str>,
    after: Option<&'a str>,
    suspected: bool,
    lines_added: Option<usize>,
    lines_removed: Option<usize>,
    diff: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    if let [id] = &args.ids[..]
        && Steps::may_name(id)
    {
        let timeline = context.whole_timeline(None);
        let work = steps::in_places(steps::find(id, timeline, context)?, &[], context)?;
        return match args.patch {
            true => undoing(&work, timeline, context),
            false => print_files(&NetChange::of(&work), args.stat, context),
        };
    }
    let ids: Vec<_> = args.ids.iter().map(String::as_str).collect();
    let timeline = context.timeline_with(&ids, None);
    let versions =
        ids.iter().map(|id| context.version(timeline, id)).collect::<Result<Vec<_>, _>>()?;
    let (first, last) = (&versions[0], &versions[versions.len() - 1]);
    let new = stored(context, last)?;
    let old = if versions.len() == 2 { stored(context, first)? } else { on_disk(context, first)? };
    let (words, path) = (&context.words, last.path.as_ref().or(first.path.as_ref()));
    if args.patch {
        let nameless = || Failure::error(say!(words, "patch-needs-path", id = last.id.as_str()));
        let path = path.ok_or_else(nameless)?;
        if !print_patch(path, &old.1, &new.1, context)? {
            return Err(Failure::error(say!(words, "patch-not-text", path = words.path(path))));
        }
    } else if args.stat || context.json {
        let now = || path.and_then(|path| FileData::at(path).ok()?);
        let before = match versions.len() {
            2 => Some(Bytes::of(first)),
            _ => now().map(|now| Bytes::on_disk(now.content, now.mode)),
        };
        let (before, after) =
            (before.map_or(Holds::Nothing, Holds::Bytes), Holds::Bytes(Bytes::of(last)));
        let (path, changes) = (path.cloned().unwrap_or_default(), vec![Change { before, after }]);
        let file = NetChange { path, moved_from: None, changes, is_suspected: false };
        print_files(&[file], args.stat, context)?;
    } else {
        print_diff(old, new, context)?;
    }
    Ok(Exit::Done)
}

fn print_files(files: &[NetChange], stat: bool, context: &Context) -> Result<Exit, Failure> {
    let words = &context.words;
    if stat && !context.json {
        writeln!(io::stdout(), "{}", stat_lines(files, context).join("\n"))?;
        return Ok(Exit::Done);
    }
    for file in files {
        let pairs = file.changes.iter().map(|change| sides(file, change, context));
        let pairs: Option<Vec<_>> = pairs.collect::<Result<_, _>>()?;
        if context.json {
            print_json(&mut io::stdout(), &FileJson::new(file, pairs.filter(|_| !stat)))?;
            continue;
        }
        let name = words.full_path(&file.path);
        if let Some(from) = &file.moved_from {
            context
                .note(&format!("{name}: {}", say!(words, "change-moved", path = words.path(from))));
        }
        match pairs {
            Some(pairs) => {
                pairs.into_iter().try_for_each(|[old, new]| print_diff(old, new, context))?
            }
            None => context.note(&format!("{name}: {}", say!(words, "change-not-recorded"))),
        }
    }
    Ok(Exit::Done)
}

/// The two sides of a change, each with its name, if there is a copy of both.
fn sides(
    file: &NetChange,
    change: &Change,
    context: &Context,
) -> Result<Option<[(String, Side); 2]>, Failure> {
    let side = |holds, path: &Path| {
        let side = Side::of_state(holds).map_err(|error| context.unloadable(&error))?;
        let name = |side: &Side| {
            if side.exists { context.words.full_path(path) } else { "/dev/null".into() }
        };
        Ok::<_, Failure>(side.map(|side| (name(&side), side)))
    };
    let old = side(&change.before, file.moved_from.as_ref().unwrap_or(&file.path))?;
    Ok(old.zip(side(&change.after, &file.path)?).map(Into::into))
}

/// A line for each file, and one for the total.
pub fn stat_lines(files: &[NetChange], Context { words, host, .. }: &Context) -> Vec<String> {
    let name = |path: &Path| words.path(path.strip_prefix(&host.cwd).unwrap_or(path));
    let names = files.iter().map(|file| match &file.moved_from {
        Some(from) => format!("{} -> {}", name(from), name(&file.path)),
        None => name(&file.path),
    });
    let (names, lines): (Vec<_>, Vec<_>) =
        (names.collect(), files.par_iter().map(NetChange::lines).collect());
    let width = names.iter().map(|it| it.width()).max().unwrap_or(0);
    let rows = files.iter().zip(&names).zip(&lines).map(|((file, name), lines)| {
        let counts = lines.map_or("?".into(), |it| format!("+{} -{}", it.added, it.removed));
        let kind = match file.kind() {
            ChangeKind::Created => say!(words, "change-created"),
            ChangeKind::Deleted => say!(words, "damage-missing"),
            _ => String::new(),
        };
        format!("{}  {counts}  {kind}", pad(name, width)).trim_end().to_owned()
    });
    let LineStat { added, removed } = lines.iter().flatten().copied().sum();
    let total = say!(words, "stat-total", count = files.len(), added = added, removed = removed);
    rows.chain([total]).collect()
}

impl<'a> FileJson<'a> {
    fn new(file: &'a NetChange, pairs: Option<Vec<[(String, Side); 2]>>) -> Self {
        let id = |holds: &'a Holds| Some(holds.bytes()?.id.as_ref()?.as_str());
        let diff = |[(old_name, old), (new_name, new)]: &[(String, Side); 2]| {
            String::from_utf8(diff::unified([old, new], [old_name, new_name], true).ok()??).ok()
        };
        let (path, lines) = (file.path.to_string_lossy(), file.lines());
        Self {
            path: Some(path).filter(|it| !it.is_empty()),
            change: file.kind(),
            moved_from: file.moved_from.as_deref().map(Path::to_string_lossy),
            before: file.changes.first().and_then(|change| id(&change.before)),
            after: file.changes.last().and_then(|change| id(&change.after)),
            suspected: file.is_suspected,
            lines_added: lines.map(|lines| lines.added),
            lines_removed: lines.map(|lines| lines.removed),
            diff: pairs.and_then(|pairs| pairs.iter().map(diff).collect()),
        }
    }
}

/// What `undo` would write, so that the patch fits today's files.
fn undoing(work: &Work, timeline: &Timeline, context: &Context) -> Result<Exit, Failure> {
    let (plan, words) = (Plan::undoing(work, timeline, &context.host), &context.words);
    let side = |held: &Option<FileData>| match held {
        Some(held) => {
            Side::of_content(&held.content, held.mode).map_err(|it| context.unloadable(&it))
        }
        None => Ok(Side::absent()),
    };
    for row in plan.included() {
        if !print_patch(&row.path, &side(&row.now)?, &side(&row.new)?, context)? {
            context.note(&say!(words, "patch-not-text", path = words.path(&row.path)));
        }
    }
    for (path, why) in words.shortfall(&plan) {
        context.note(&format!("{}: {why}", words.full_path(&path)));
    }
    Ok(Exit::Done)
}

/// Says whether the file can be put in a patch.
fn print_patch(path: &Path, old: &Side, new: &Side, context: &Context) -> Result<bool, Failure> {
    let here = Some(context.host.cwd.as_path()).filter(|here| path.starts_with(here));
    let project = disk::work_tree_around(path).or(here).or(path.parent()).unwrap_or(path);
    let patch = diff::git_patch(path.strip_prefix(project).unwrap_or(path), old, new)?;
    match patch.as_deref().map(|patch| (patch, str::from_utf8(patch))) {
        Some((patch, _)) if !context.json => print(patch, context)?,
        Some((_, Ok(patch))) => {
            let line = serde_json::json!({ "path": path.to_string_lossy(), "patch": patch });
            print_json(&mut io::stdout(), &line)?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn print(patch: &[u8], context: &Context) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if !out.is_terminal() {
        return out.write_all(patch).and_then(|()| out.flush());
    }
    let coloured = context.host.var("NO_COLOR").is_none();
    for line in text::printable_lines(&String::from_utf8_lossy(patch)).lines() {
        match line.chars().next().filter(|_| coloured) {
            Some('+') => writeln!(out, "{}", line.dark_green())?,
            Some('-') => writeln!(out, "{}", line.dark_red())?,
            Some('@') => writeln!(out, "{}", line.dark_cyan())?,
            _ => writeln!(out, "{line}")?,
        }
    }
    out.flush()
}

fn print_diff(
    (old_name, old): (String, Side),
    (new_name, new): (String, Side),
    context: &Context,
) -> io::Result<()> {
    // No patch fits an office document. Its text is given under names that `patch` will not find.
    let is_document = [&old, &new].iter().any(|side| side.is_extracted() && !side.is_text_file());
    let label = is_document.then(|| format!("({}) ", say!(context.words, "extracted-text")));
    let names = [old_name, new_name].map(|name| label.clone().unwrap_or_default() + &name);
    let as_text = is_document || io::stdout().is_terminal();
    let patch = diff::unified([&old, &new], [&names[0], &names[1]], as_text)?.unwrap_or_default();
    print(&patch, context)?;

    let diff = Diff::new(old, new);
    if patch.is_empty() {
        context.note(&context.words.diff_summary(&diff));
    }
    if as_text || !diff.is_extracted() {
        context.words.extraction(&diff.new).inspect(|extraction| context.note(extraction));
    }
    diff.asides.iter().for_each(|aside| context.note(&context.words.aside(aside)));
    Ok(())
}

fn stored(context: &Context, version: &Version) -> Result<(String, Side), Failure> {
    let name = match &version.path {
        Some(path) => format!("{}\t{}", context.words.full_path(path), version.id),
        None => version.id.to_string(),
    };
    Ok((name, Side::of_version(version).map_err(|error| context.unloadable(&error))?))
}

fn on_disk(context: &Context, version: &Version) -> Result<(String, Side), Failure> {
    let Some(path) = &version.path else { return Ok(("/dev/null".into(), Side::absent())) };
    let name = context.words.full_path(path);
    let side = Side::on_disk(path).map_err(|error| {
        Failure::error(say!(
            context.words,
            "disk-unreadable",
            path = &name,
            reason = context.words.io_reason(&error)
        ))
    })?;
    Ok((if side.exists { name } else { "/dev/null".into() }, side))
}
