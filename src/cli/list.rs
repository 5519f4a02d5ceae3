use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::context::print_json;
use super::listing::{VersionJson, stdout, version_line};
use super::steps::{self, Listing};
use super::{Context, Exit, Failure};
use crate::search;
use crate::timeline::Version;
use crate::words::say;

/// List every version, or every step that changed a file, newest first
#[derive(clap::Args)]
pub struct Args {
    /// Only this file, or the files in this folder. It need not exist any more
    path: Option<PathBuf>,
    /// List the steps that changed files, with the ids that `undo` and `diff` take
    #[arg(long)]
    steps: bool,
    /// With --steps, also the commands that changed no file
    #[arg(long, requires = "steps")]
    all: bool,
    /// Show no more than this many
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let place = context.place(args.path.as_ref());
    let limit = args.limit.map_or(usize::MAX, NonZeroUsize::get);
    let timeline = context.timeline_around(place.as_deref());
    if args.steps {
        let listing =
            Listing { place: place.as_deref(), all: args.all, limit, is_wanted: &|_| true };
        return steps::list(listing, say!(context.words, "no-steps"), timeline, context);
    }
    let within = place.as_deref().map(search::within);
    let is_there =
        |version: &Version| within.as_ref().is_none_or(|within| version.likely_paths().any(within));
    let versions = timeline
        .versions
        .iter()
        .filter(|version| is_there(version) && context.filter.admits(timeline, version));
    let versions: Vec<_> = versions.take(limit).collect();
    if versions.is_empty() {
        let headline = match &place {
            Some(place) => {
                say!(context.words, "no-versions-of", path = context.words.full_path(place))
            }
            None => say!(context.words, "no-versions"),
        };
        return Err(context.nothing_found(headline, timeline, place.as_deref()));
    }

    let mut out = stdout();
    for version in versions {
        if context.json {
            print_json(&mut out, &VersionJson::new(timeline, version))?;
        } else {
            writeln!(out, "{}", version_line(context, timeline, version))?;
        }
    }
    out.flush()?;
    Ok(Exit::Done)
}
