use std::io::{self, IsTerminal, Write};

use serde::Serialize;

use super::context::print_json;
use super::listing::VersionJson;
use super::{Context, Exit, Failure};
use crate::content::LoadError;
use crate::diff::Side;
use crate::text;
use crate::timeline::Fidelity;
use crate::words::say;

/// Print a version. Piped or redirected, its bytes are unchanged
#[derive(clap::Args)]
pub struct Args {
    /// A version's id, or enough of its start
    id: String,
}

#[derive(Serialize)]
struct ShownJson<'a> {
    #[serde(flatten)]
    version: VersionJson<'a>,
    text: Option<&'a str>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let timeline = context.timeline_with(&[&args.id], None);
    let version = &context.version(timeline, &args.id)?;
    let mut out = io::stdout().lock();
    if context.json {
        let side = Side::of_version(version).map_err(|error| context.unloadable(&error))?;
        let shown = ShownJson { version: VersionJson::new(timeline, version), text: side.text() };
        print_json(&mut out, &shown)?;
        return Ok(Exit::Done);
    }
    if out.is_terminal() {
        let side = Side::of_version(version).map_err(|error| context.unloadable(&error))?;
        context.words.extraction(&side).inspect(|extraction| context.note(extraction));
        match side.text() {
            Some(text) => writeln!(out, "{}", text::printable_lines(text).trim_end_matches('\n'))?,
            None => {
                let size = context.words.size(version.content.size());
                context.note(&say!(
                    context.words,
                    "show-binary",
                    size = size,
                    id = version.id.as_str()
                ));
            }
        }
    } else {
        let mut output = Output { out: &mut out, has_failed: false };
        version.content.write_to(&mut output).map_err(|error| match error {
            LoadError::Io(error) if output.has_failed => Failure::Output(error),
            error => context.unloadable(&error),
        })?;
    }
    out.flush()?;
    if version.fidelity != Fidelity::Exact {
        context.note(&say!(
            context.words,
            "show-not-exact",
            quality = context.words.quality(version)
        ));
    }
    Ok(Exit::Done)
}

/// Tells a failure to write from a failure to read the copy, which look alike.
struct Output<W> {
    out: W,
    has_failed: bool,
}

impl<W: Write> Write for Output<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write_all(bytes).map(|()| bytes.len()).inspect_err(|_| self.has_failed = true)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
