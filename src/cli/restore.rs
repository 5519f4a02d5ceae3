use std::path::PathBuf;

use super::gated::{self, GateArgs};
use super::wanted::{self, Wanted, WantedArgs};
use super::{Context, Exit, Failure};
use crate::restore::{Plan, RestoreRequest};
use crate::timeline::{Timeline, Version};
use crate::words::say;

/// Put back a version or what a folder lost, or go back in time. It shows its plan and asks first
///
/// It refuses while something may still write there. Whatever it replaces is kept, and `unlose undo`
/// reverses it.
#[derive(clap::Args)]
#[command(mut_arg("what", |what| what.required(false).required_unless_present("finish")))]
pub struct Args {
    #[command(flatten)]
    wanted: Option<WantedArgs>,
    /// With --at, also remove newer files and put permissions back
    #[arg(long, requires = "at")]
    exact: bool,
    /// Put the version here and not at its own path
    #[arg(long, value_name = "PATH")]
    to: Option<PathBuf>,
    /// Complete a restore that was interrupted
    #[arg(long, conflicts_with_all = ["what", "at", "to"])]
    finish: bool,
    #[command(flatten)]
    gate: GateArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let Some(wanted) = args.wanted else { return finish(&args.gate, context) };
    let to = context.place(args.to.as_ref());
    let (timeline, wanted) = wanted.find(args.exact, context)?;
    let request = match wanted {
        Wanted::Version(version) => request_for(version, to, context)?,
        Wanted::Folder(_) if to.is_some() => {
            return Err(Failure::error(say!(context.words, "restore-to-needs-id")));
        }
        Wanted::Folder(request) => request,
    };
    carry_out(&request, &args.gate, timeline, context)
}

pub fn carry_out(
    request: &RestoreRequest,
    gate: &GateArgs,
    timeline: &Timeline,
    context: &Context,
) -> Result<Exit, Failure> {
    let plan = request.plan(timeline, &context.host);
    match plan.map_err(|error| Failure::error(context.words.vault_error(&error)))? {
        Some(plan) if !plan.is_empty() => gated::run(&plan, gate, Some(timeline), context),
        _ => Err(wanted::nothing_for(request, timeline, context)),
    }
}

fn finish(gate: &GateArgs, context: &Context) -> Result<Exit, Failure> {
    let words = &context.words;
    match Plan::finish(&context.host).map_err(|error| Failure::error(words.vault_error(&error)))? {
        Some(plan) => gated::run(&plan, gate, None, context),
        None => Err(Failure::Told(Exit::NothingFound, say!(words, "restore-nothing-interrupted"))),
    }
}

fn request_for(
    version: Version,
    to: Option<PathBuf>,
    context: &Context,
) -> Result<RestoreRequest, Failure> {
    let to = to.map(|to| match version.likely_paths().next().and_then(|path| path.file_name()) {
        Some(name) if to.is_dir() => to.join(name),
        _ => to,
    });
    if let Some(path) = to.or(version.path.clone()) {
        return Ok(RestoreRequest::Version(version, path));
    }
    let (words, id) = (&context.words, version.id.as_str());
    let guesses: Vec<_> = version.likely_paths().take(4).map(|guess| words.path(guess)).collect();
    Err(Failure::error(if guesses.is_empty() {
        say!(words, "restore-needs-to", id = id)
    } else {
        say!(words, "restore-needs-choice", id = id, guesses = guesses.join(", "))
    }))
}
