//! Files that a command printed, in whole or in part.
//!
//! Output is put down to a file only if nothing else in the script can have added to it or
//! altered it. Otherwise it stays nameless, with the files that it may be from as guesses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use crate::shell::{Command, Options, Script, Word};
use crate::sources::claude::entry::{Agent, Touch};
use crate::sources::claude::file_text::FileText;
use crate::sources::claude::lines::{self, Lines};
use crate::sources::claude::replay::Replay;
use crate::sources::claude::run::{Ending, Run};
use crate::text;
use crate::timeline::{Clue, CopyKind, Fidelity, KnownPaths, Lead, Name, Sighting};

pub const PRINTERS: &[&str] = &["cat", "nl", "head", "tail", "sed", "grep", "rg"];
const GREP_VALUED: &str = "-e -A -B -C -m";
/// The options that choose lines and leave them as they are.
const GREP_CHOOSERS: &str = "-n -i -E -F -P -w -x -v -a -s -I -S -e -A -B -C -m --line-number";

/// What a command shows of the files that it is given.
#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Whole,
    /// Each line after its number and a tab.
    WholeNumbered,
    /// Some lines, each after its number and a tab.
    Numbered,
    /// At most `count` lines, from this one on.
    Range {
        first: usize,
        count: usize,
    },
    /// Some lines, each after its number and a colon or a dash.
    Matches,
    /// Some lines.
    Somewhere,
}

pub fn report(run: &Run, script: &Script, replay: &mut Replay, agent: Agent, time: Timestamp) {
    if run.output.is_empty() || text::is_binary(run.output.as_bytes()) {
        return;
    }
    let is_clean = run.ending == Ending::Succeeded && run.complaints(script).next().is_none();
    let Some((view, files)) = sole_printer(script, replay).filter(|_| is_clean) else {
        return report_mixed(run, script, replay, time);
    };
    let output = sure_output(run);
    let touch = match (view, &files[..]) {
        (View::Matches, _) => {
            for (spelled, path) in &files {
                let lines = matches(output, (files.len() > 1).then_some(spelled));
                replay.touched(path, Touch::ReadLines(lines), agent, time);
            }
            return;
        }
        (View::Whole, [(_, path)]) => return report_whole(run, replay, path, time),
        (View::WholeNumbered, [(_, path)]) if !run.is_cut_short => {
            let Some(text) = Lines::numbered(output).ending_the_file().whole() else { return };
            return replay.file(path).printed(text.trim_end(), time);
        }
        (View::WholeNumbered | View::Numbered, [_]) => Touch::ReadLines(Lines::numbered(output)),
        // Blank lines that were dropped from the start would shift the numbers.
        (View::Range { first, count }, [_]) if output.lines().count() == count => {
            Touch::ReadLines(Lines::from(first, output, None))
        }
        (_, [_]) => Touch::Glimpsed(format!("{output}\n")),
        _ => return report_mixed(run, script, replay, time),
    };
    replay.touched(&files[0].1, touch, agent, time);
}

fn report_whole(run: &Run, replay: &mut Replay, path: &Path, time: Timestamp) {
    let store = replay.store;
    let file = replay.file(path);
    let spilled =
        run.spill.as_ref().filter(|(spill, _)| spill.exists()).and_then(|(spill, size)| {
            store
                .read(spill)
                .filter(|(bytes, _)| Some(bytes.len() as u64) == *size)
                .zip(Some(spill))
        });
    match spilled {
        Some(((bytes, _), spill)) => match str::from_utf8(&bytes) {
            Ok(text) => file.held(FileText::exact(text.to_owned()), time, CopyKind::OnDisk),
            Err(_) => {
                file.held_bytes(
                    store.collector.contents.in_file(&bytes, spill),
                    Fidelity::Exact,
                    time,
                );
            }
        },
        None if run.is_cut_short => file.held_somewhere(sure_output(run), time),
        None => file.printed(&run.output, time),
    }
}

/// The output up to where it was cut.
fn sure_output(run: &Run) -> &str {
    match run.output.split_once("\n... [") {
        _ if !run.is_cut_short => &run.output,
        _ if run.spill.is_none() && run.output.starts_with('<') => "",
        cut => cut.map_or(&*run.output, |(start, _)| start).rsplit_once('\n').unwrap_or_default().0,
    }
}

/// What the script shows of which files, if that is all that it prints.
fn sole_printer(script: &Script, replay: &Replay) -> Option<(View, Vec<(String, PathBuf)>)> {
    let mut commands = script.commands.iter().filter(|command| command.program() != Some("cd"));
    let first = commands.next().filter(|_| !script.has_gaps)?;
    let (mut view, operands) = printer(first)?;
    let mut is_piped = first.piped;
    for filter in commands {
        let (part, _) = printer(filter).filter(|(_, files)| filter.fed && files.is_empty())?;
        view = match (view, part) {
            (View::Whole, _) => part,
            (_, View::Whole) => view,
            (_, View::WholeNumbered | View::Matches) => return None,
            (View::WholeNumbered, _) => View::Numbered,
            (View::Numbered | View::Matches, _) => view,
            _ => View::Somewhere,
        };
        is_piped = filter.piped;
    }
    let locate = |word: &Word| Some((word.spelling().into(), replay.local(first.path(word)?)?));
    let files: Option<Vec<_>> = operands.iter().map(locate).collect();
    Some((view, files.filter(|files| !files.is_empty() && !is_piped)?))
}

/// What the command shows of the files that it names, if it shows them unaltered.
fn printer(command: &Command) -> Option<(View, Vec<Word>)> {
    if command.redirects.iter().any(|it| it.descriptor != 2) || command.heredoc.is_some() {
        return None;
    }
    let program = command.program()?;
    let mut arguments = command.arguments().to_vec();
    if let ("head" | "tail", Some(Word::Literal(first))) = (program, arguments.first_mut())
        && first.strip_prefix('-').is_some_and(|count| count.parse::<usize>().is_ok())
    {
        first.insert(1, 'n');
    }
    let parse =
        |valued, allowed| Some(Options::parse(&arguments, valued)).filter(|it| it.only(allowed));
    Some(match program {
        "cat" => {
            let options = parse("", "-n")?;
            (if options.has("-n") { View::WholeNumbered } else { View::Whole }, options.operands)
        }
        "nl" => {
            let numbers_all = |it: &Options| it.value("-b").and_then(Word::literal) == Some("a");
            (View::WholeNumbered, parse("-b", "-b").filter(numbers_all)?.operands)
        }
        "head" => {
            let options = parse("-n", "-n")?;
            let count = options.value("-n").map_or("10", Word::spelling).parse().ok()?;
            (View::Range { first: 1, count }, options.operands)
        }
        "tail" => (View::Somewhere, parse("-n", "-n")?.operands),
        "sed" => {
            let options = parse("", "-n").filter(|options| options.has("-n"))?;
            let (program, files) = options.operands.split_first()?;
            let range = program.literal()?.strip_suffix('p')?;
            let (first, last) = range.split_once(',').unwrap_or((range, range));
            let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
            (View::Range { first, count: last.checked_sub(first)?.checked_add(1)? }, files.to_vec())
        }
        "grep" | "rg" => {
            let options = parse(GREP_VALUED, GREP_CHOOSERS)?;
            let files = options.operands.get(usize::from(!options.has("-e"))..)?.to_vec();
            match options.has("-n --line-number") {
                true => (View::Matches, files),
                // Without numbers, a folder's matches cannot be told from a file's.
                false => (program == "grep").then_some((View::Somewhere, files))?,
            }
        }
        _ => return None,
    })
}

/// The lines of one file in grep's output. With several files, each line starts with a name.
fn matches(output: &str, name: Option<&String>) -> Lines {
    let marks = [':', '-'];
    let own = output.lines().filter_map(|line| match name {
        Some(name) => line.strip_prefix(name.as_str())?.strip_prefix(marks),
        None => Some(line),
    });
    own.filter_map(|line| lines::split_number(line, &marks)).collect()
}

/// Keeps output in which whole files or long parts of them are mixed with other things.
fn report_mixed(run: &Run, script: &Script, replay: &Replay, time: Timestamp) {
    let shown = script.commands.iter().filter(|command| !command.piped).filter_map(|command| {
        let (view, files) = printer(command)?;
        let files = files.into_iter().filter_map(|file| replay.local(command.path(&file)?));
        matches!(view, View::Whole | View::Range { .. }).then_some(files)
    });
    let files: Vec<_> = shown.flatten().collect();
    if !files.is_empty() && run.ending == Ending::Succeeded {
        let sighting = Sighting::new(Name::Clue(Arc::new(PrintedFrom(files))), time);
        let content = replay.store.collector.contents.derived(run.output.as_bytes());
        replay.store.saw(content, Sighting { fidelity: Fidelity::Partial, ..sighting });
    }
}

#[derive(Debug)]
struct PrintedFrom(Vec<PathBuf>);

impl Clue for PrintedFrom {
    fn follow(&self, _: &KnownPaths) -> Lead {
        Lead::Guesses(self.0.clone())
    }

    fn allows(&self, path: &Path) -> bool {
        self.0.iter().any(|file| file == path)
    }
}
