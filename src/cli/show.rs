use std::io::{self, IsTerminal, Write};

use super::context::note;
use super::{Context, Exit, Failure};
use crate::content::LoadError;
use crate::text;
use crate::timeline::Fidelity;
use crate::words::say;

/// Print a version. Piped or redirected, its bytes are unchanged
#[derive(clap::Args)]
pub struct Args {
    /// A version's id, or enough of its start
    id: String,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let timeline = context.timeline_with(&[&args.id], None);
    let version = context.version(&timeline, &args.id)?;
    let mut out = io::stdout().lock();
    if out.is_terminal() {
        let bytes = version.content.lines().map(|_| version.content.load()).transpose();
        let bytes = bytes.map_err(|error| context.unloadable(&error))?;
        match bytes.as_deref().and_then(text::decode) {
            Some(text) => writeln!(out, "{}", text::printable_lines(&text).trim_end_matches('\n'))?,
            None => {
                let size = context.words.size(version.content.size());
                note(&say!(context.words, "show-binary", size = size, id = version.id.as_str()));
            }
        }
    } else {
        version.content.write_to(&mut out).map_err(|error| match error {
            LoadError::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                Failure::Output(error)
            }
            error => context.unloadable(&error),
        })?;
    }
    out.flush()?;
    if version.fidelity != Fidelity::Exact {
        note(&say!(context.words, "show-not-exact", quality = context.words.quality(version)));
    }
    Ok(Exit::Done)
}
