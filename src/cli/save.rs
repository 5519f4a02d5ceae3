use std::io::Write;
use std::path::PathBuf;

use super::context::{note, print_json};
use super::gated::{self, GateArgs};
use super::listing::stdout;
use super::plan_json::PlanJson;
use super::wanted::{Wanted, WantedArgs};
use super::{Context, Exit, Failure, plan_text, progress};
use crate::restore::{self, FileRequest, Plan, Request, SaveError};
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
    let (timeline, wanted) = args.wanted.find(context)?;
    let outcome = match &wanted {
        Wanted::Version(version) => restore::save_version(version, &to, &timeline, host),
        Wanted::Folder(request) => progress::while_writing(words, |observer| {
            restore::save_folder(request.clone(), &to, &timeline, host, observer)
        }),
    };
    let saved = match outcome {
        Ok(saved) => saved,
        Err(error @ SaveError::OwnPlace) => {
            note(&words.save_error(&error));
            let request = match wanted {
                Wanted::Version(version) => Request::one(FileRequest::chosen(
                    &version,
                    version.path.as_ref().unwrap_or(&to),
                )),
                Wanted::Folder(request) => request,
            };
            let plan = Plan::new(request, &timeline, host);
            return gated::run(
                &plan,
                &GateArgs::confirming(args.confirm),
                Some(&timeline),
                context,
            );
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
