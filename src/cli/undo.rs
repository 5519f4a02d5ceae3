use std::path::PathBuf;

use super::gated::{self, GateArgs};
use super::{Context, Exit, Failure, steps};
use crate::restore::Plan;
use crate::words::say;

/// Undo a step, a prompt or a session, or else the last restore. It shows its plan and asks first
///
/// Work that came after the step is kept. Without an id it reverses the last restore, or rolls back
/// an interrupted one; run it again to reverse the restore before that.
#[derive(clap::Args)]
pub struct Args {
    /// The id of a step, a prompt or a session, from `unlose list --steps`
    id: Option<String>,
    /// Only these of its files, or those in these folders
    paths: Vec<PathBuf>,
    #[command(flatten)]
    gate: GateArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    if let Some(id) = &args.id {
        let timeline = context.whole_timeline(None);
        let work = steps::in_places(steps::find(id, timeline, context)?, &args.paths, context)?;
        let plan = Plan::undoing(&work, timeline, &context.host);
        if !context.json {
            steps::print_titles(&work, timeline, context)?;
        }
        return gated::run(&plan, &args.gate, Some(timeline), context);
    }
    let words = &context.words;
    match Plan::undo(&context.host).map_err(|error| Failure::error(words.vault_error(&error)))? {
        Some(plan) => gated::run(&plan, &args.gate, None, context),
        None => Err(Failure::Told(Exit::NothingFound, say!(words, "undo-nothing"))),
    }
}
