use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::Serialize;

use super::context::print_json;
use super::listing::{VersionJson, fidelity_column, stdout};
use super::{Context, Exit, Failure};
use crate::search;
use crate::timeline::{self, Action, Event, GitMove, Loss, LossState, Timeline};
use crate::words::{pad, say};

/// Show what was lost, newest first and the current folder first
#[derive(Default, clap::Args)]
pub struct Args {
    /// Only this file, or the files in this folder. It need not exist any more
    path: Option<PathBuf>,
}

#[derive(Serialize)]
struct LossJson<'l> {
    #[serde(flatten)]
    copy: VersionJson<'l>,
    state: LossState,
    lost_at: Timestamp,
    cause: Option<CauseJson<'l>>,
}

#[derive(Serialize)]
struct CauseJson<'l> {
    time: Timestamp,
    actor: &'l str,
    action: &'static str,
    /// The shell command, or git's own record of what it did.
    command: Option<&'l str>,
    session: Option<&'l str>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    super::gated::mention_interrupted(context);
    let place = context.place(args.path.as_ref());
    let timeline = context.timeline_around(place.as_deref());
    let mut losses = timeline::losses(&timeline, &context.host);
    let within = place.as_deref().map(search::within);
    losses.retain(|loss| {
        within.as_ref().is_none_or(|within| loss.place().is_some_and(within))
            && context.filter.admits_loss(&timeline, loss)
    });
    if losses.is_empty() {
        let headline = match &place {
            Some(place) => {
                say!(context.words, "no-losses-in", path = context.words.full_path(place))
            }
            None => say!(context.words, "no-losses"),
        };
        return Err(context.nothing_found(headline, &timeline, place.as_deref()));
    }

    let mut out = stdout();
    if context.json {
        losses.iter().try_for_each(|loss| print_json(&mut out, &LossJson::new(&timeline, loss)))?;
    } else {
        print_incidents(&mut out, context, &losses)?;
    }
    out.flush()?;
    Ok(Exit::Done)
}

fn print_incidents(
    out: &mut impl Write,
    context: &Context,
    losses: &[Loss],
) -> std::io::Result<()> {
    let Context { words, host, .. } = context;
    for (incident, losses) in timeline::incidents(losses) {
        let time = words.when(losses[0].time, host.now());
        writeln!(
            out,
            "{time}  {}: {}",
            words.incident(&incident),
            words.toll(losses.iter().copied())
        )?;
        for loss in losses {
            let copy = match &loss.copy {
                Some(copy) => format!("{:14}  {}", copy.id, fidelity_column(words, copy)),
                None => pad(&say!(words, "no-copy"), 16 + words.fidelity_width()),
            };
            writeln!(out, "  {copy}  {}  ({})", words.loss_name(loss), words.damage(loss))?;
        }
        writeln!(out)?;
    }
    if std::io::stdout().is_terminal() {
        writeln!(out, "{}", say!(words, "lost-next-steps"))?;
    }
    Ok(())
}

impl<'l> LossJson<'l> {
    fn new(timeline: &Timeline, loss: &'l Loss) -> Self {
        let copy = match &loss.copy {
            Some(copy) => VersionJson::new(timeline, copy),
            None => VersionJson::without_copy(loss.path.as_deref()),
        };
        Self {
            copy,
            state: loss.state,
            lost_at: loss.time,
            cause: loss.cause.as_deref().map(CauseJson::new),
        }
    }
}

impl<'l> CauseJson<'l> {
    fn new(event: &'l Event) -> Self {
        let (action, command) = match &event.action {
            Action::Ran(command) => ("command", Some(command)),
            Action::Overwrote(_)
            | Action::Created
            | Action::Edited
            | Action::Rewound
            | Action::Restored => ("overwrite", None),
            Action::Deleted | Action::SawDeletion => ("delete", None),
            Action::Git(GitMove::Reset, message) => ("reset", Some(message)),
            Action::Git(GitMove::Checkout, message) => ("checkout", Some(message)),
            Action::Git(GitMove::Rebase, message) => ("rebase", Some(message)),
            Action::Git(GitMove::Stash, message) => ("stash", Some(message)),
        };
        let (command, session) = (command.map(String::as_str), event.session.as_deref());
        Self { time: event.time, actor: &event.actor, action, command, session }
    }
}
