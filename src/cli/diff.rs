use std::io::{self, IsTerminal, Write};

use crossterm::style::Stylize;

use super::context::note;
use super::{Context, Exit, Failure};
use crate::diff::{self, Diff, Side};
use crate::text;
use crate::timeline::Version;
use crate::words::say;

/// Show what restoring a version would change, or compare two versions
#[derive(clap::Args)]
pub struct Args {
    /// One id, to go from the file on disk to that version; or two, to go from the first to the second
    #[arg(value_name = "ID", required = true, num_args = 1..=2)]
    ids: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let ids: Vec<_> = args.ids.iter().map(String::as_str).collect();
    let timeline = context.timeline_with(&ids, None);
    let versions =
        ids.iter().map(|id| context.version(&timeline, id)).collect::<Result<Vec<_>, _>>()?;
    let (new_name, new) = stored(context, versions[versions.len() - 1])?;
    let (old_name, old) = if versions.len() == 2 {
        stored(context, versions[0])?
    } else {
        on_disk(context, versions[0])?
    };

    let mut out = io::stdout().lock();
    // No patch fits an office document. Its text is given under names that `patch` will not find.
    let is_document = [&old, &new].iter().any(|side| side.is_extracted() && !side.is_text_file());
    let label = is_document.then(|| format!("({}) ", say!(context.words, "extracted-text")));
    let names = [old_name, new_name].map(|name| label.clone().unwrap_or_default() + &name);
    let as_text = is_document || out.is_terminal();
    let patch = diff::unified([&old, &new], [&names[0], &names[1]], as_text)?.unwrap_or_default();
    if out.is_terminal() {
        let coloured = context.host.var("NO_COLOR").is_none();
        for line in text::printable_lines(&String::from_utf8_lossy(&patch)).lines() {
            match line.chars().next().filter(|_| coloured) {
                Some('+') => writeln!(out, "{}", line.dark_green())?,
                Some('-') => writeln!(out, "{}", line.dark_red())?,
                Some('@') => writeln!(out, "{}", line.dark_cyan())?,
                _ => writeln!(out, "{line}")?,
            }
        }
    } else {
        out.write_all(&patch)?;
    }
    out.flush()?;

    let diff = Diff::new(old, new);
    if patch.is_empty() {
        note(&context.words.diff_summary(&diff));
    }
    if as_text || !diff.is_extracted() {
        context.words.extraction(&diff.new).inspect(|extraction| note(extraction));
    }
    diff.asides.iter().for_each(|aside| note(&context.words.aside(aside)));
    Ok(Exit::Done)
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
            reason = error.to_string()
        ))
    })?;
    Ok((if side.exists { name } else { "/dev/null".into() }, side))
}
