use super::gated::{self, GateArgs};
use super::{Context, Exit, Failure};
use crate::restore::Plan;
use crate::words::say;

/// Reverse the last restore, or roll back an interrupted one. It shows its plan and asks first
///
/// Run it again to reverse the restore before that.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    gate: GateArgs,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let words = &context.words;
    match Plan::undo(&context.host).map_err(|error| Failure::error(words.vault_error(&error)))? {
        Some(plan) => gated::run(&plan, &args.gate, None, context),
        None => Err(Failure::Told(Exit::NothingFound, say!(words, "undo-nothing"))),
    }
}
