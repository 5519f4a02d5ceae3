use std::io::Write;
use std::path::PathBuf;

use super::context::print_json;
use super::gated::GateArgs;
use super::listing::stdout;
use super::plan_json::PlanJson;
use super::wanted::{self, Wanted, WantedArgs};
use super::{Context, Exit, Failure, plan_text, progress, restore};
use crate::restore::{RestoreRequest, SaveError};
use crate::words::say;

/// Write a copy of a version, or of what a folder lost, at a new path. It never overwrites
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    wanted: WantedArgs,
    /// Where the copy goes. Its own original place takes a restore, which asks first
    #[arg(long, value_name = "NEW")]
    to: PathBuf,
    /// The token of the restore, if the copy goes to its own original place
    #[arg(long, value_name = "TOKEN")]
    confirm: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    let Context { host, words, .. } = context;
    let to = host.absolute(&args.to);
    let (timeline, request) = match args.wanted.find(false, context)? {
        (timeline, Wanted::Folder(request)) => (timeline, request),
        (timeline, Wanted::Version(version)) => {
            let own_place = version.path.clone().unwrap_or(to.clone());
            (timeline, RestoreRequest::Version(version, own_place))
        }
    };
    let saved = match progress::while_writing(words, |it| request.save(&to, timeline, host, it)) {
        Ok(saved) if saved.files.is_empty() && saved.is_complete() => {
            return Err(wanted::nothing_for(&request, timeline, context));
        }
        Ok(saved) => saved,
        Err(error @ SaveError::OwnPlace) => {
            context.note(&words.save_error(&error));
            let gate = GateArgs::confirming(args.confirm);
            return restore::carry_out(&request, &gate, timeline, context);
        }
        Err(error @ SaveError::Failed(..)) => return Err(Failure::error(words.save_error(&error))),
        Err(error) => return Err(Failure::Told(Exit::Refused, words.save_error(&error))),
    };

    let mut out = stdout();
    if context.json {
        print_json(&mut out, &PlanJson::of_saved(&saved))?;
    } else {
        plan_text::print_saved(&mut out, context, &saved, &to)?;
    }
    out.flush()?;
    if saved.files.is_empty() {
        return Err(Failure::Told(Exit::NothingFound, say!(words, "save-nothing")));
    }
    Ok(Exit::Done)
}
