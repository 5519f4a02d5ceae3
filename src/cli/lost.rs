use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::Serialize;

use super::context::{note, print_json};
use super::listing::{VersionJson, action_name, fidelity_column, stdout};
use super::{Context, Exit, Failure};
use crate::history::{self, Certainty, Incident, Loss, LossState};
use crate::search;
use crate::timeline::Timeline;
use crate::words::{Language, Words, pad, say};

/// Show what was lost, newest first and the current folder first
#[derive(Default, clap::Args)]
pub struct Args {
    /// Only this file, or the files in this folder. It need not exist any more
    path: Option<PathBuf>,
    /// Also show the losses that may have been meant
    #[arg(long)]
    all: bool,
    /// Show no more than this many
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
}

#[derive(Serialize)]
struct LossJson<'l> {
    #[serde(flatten)]
    copy: VersionJson<'l>,
    state: LossState,
    lost_at: Timestamp,
    cause: Option<CauseJson<'l>>,
    certainty: Certainty,
    reason: String,
    lines_lost: Option<usize>,
    later_changes: usize,
}

#[derive(Serialize)]
struct CauseJson<'l> {
    time: Timestamp,
    actor: &'l str,
    action: &'static str,
    command: Option<&'l str>,
    session: Option<&'l str>,
    suspected: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit, Failure> {
    super::gated::mention_interrupted(context);
    let (place, words) = (context.place(args.path.as_ref()), &context.words);
    let (timeline, mut losses) = find(place.as_deref(), context);
    // A copy that was taken under an earlier name gets the id that restores it to this one.
    for loss in losses.iter_mut().filter(|it| it.path.is_some()) {
        loss.copy = loss.copy.as_ref().map(|copy| copy.at(loss.path.as_deref()));
    }
    let possible = losses.extract_if(.., |loss| !args.all && !loss.is_sure()).count();
    let possible = (possible > 0).then(|| say!(words, "lost-possible", count = possible));
    if losses.is_empty() {
        let headline = match (possible, &place) {
            (Some(possible), _) => format!("{} {possible}", say!(words, "no-sure-losses")),
            _ if let Some(unseen) = words.unseen_work(timeline) => unseen,
            (None, Some(place)) => say!(words, "no-losses-in", path = words.full_path(place)),
            (None, None) => say!(words, "no-losses"),
        };
        return Err(context.nothing_found(headline, timeline, place.as_deref()));
    }
    let limit = args.limit.map_or(losses.len(), NonZeroUsize::get);
    let more = losses.len().saturating_sub(limit);

    let mut out = stdout();
    if context.json {
        // JSON is the same in every language.
        let english = Words::new(Language::English, &context.host);
        let mut shown = losses.iter().take(limit).map(|it| LossJson::new(timeline, it, &english));
        shown.try_for_each(|loss| print_json(&mut out, &loss))?;
    } else {
        print_incidents(&mut out, context, &history::incidents(losses), limit)?;
        possible.iter().try_for_each(|possible| writeln!(out, "{possible}"))?;
        if io::stdout().is_terminal() {
            writeln!(out, "{}", say!(words, "lost-next-steps"))?;
        }
    }
    out.flush()?;
    if more > 0 {
        note(&say!(words, "and-more", count = more));
    }
    Ok(Exit::Done)
}

fn find(place: Option<&Path>, context: &Context) -> (&'static Timeline, Vec<Loss>) {
    let timeline = context.timeline_around(place);
    let mut losses = search::losses_in(place, timeline, &context.host);
    losses.retain(|loss| loss.passes(&context.filter, timeline));
    (timeline, losses)
}

fn print_incidents(
    out: &mut impl Write,
    Context { words, host, .. }: &Context,
    incidents: &[Incident],
    mut limit: usize,
) -> io::Result<()> {
    for incident in incidents {
        if limit == 0 {
            break;
        }
        let time = words.when(incident.time, host.now());
        writeln!(out, "{time}  {}: {}", words.incident(incident), words.toll(incident))?;
        if let Some(prompt) = incident.cause.as_ref().and_then(|cause| cause.prompt.as_ref()) {
            writeln!(out, "  {}", words.prompt(prompt))?;
        }
        for loss in incident.losses.iter().take(limit) {
            let copy = match &loss.copy {
                Some(copy) => format!("{:14}  {}", copy.id, fidelity_column(words, copy)),
                None => pad(&say!(words, "no-copy"), 16 + words.fidelity_width()),
            };
            writeln!(out, "  {copy}  {}  ({})", words.loss_name(loss), words.damage(loss))?;
            let is_plain =
                loss.is_sure() && matches!(loss.state, LossState::Missing | LossState::Emptied);
            let remarks =
                (!is_plain).then(|| words.reason(loss)).into_iter().chain(words.outdated(loss));
            remarks.into_iter().try_for_each(|remark| writeln!(out, "      {remark}"))?;
        }
        limit = limit.saturating_sub(incident.losses.len());
        writeln!(out)?;
    }
    Ok(())
}

impl<'l> LossJson<'l> {
    fn new(timeline: &Timeline, loss: &'l Loss, words: &Words) -> Self {
        let copy = loss.copy.as_ref().map(|copy| VersionJson::new(timeline, copy));
        let cause = loss.cause.as_deref().map(|event| {
            let ((action, command), session) =
                (action_name(&event.action), event.session.as_deref());
            let suspected = loss.is_cause_suspected;
            CauseJson { time: event.time, actor: &event.actor, action, command, session, suspected }
        });
        Self {
            copy: copy.unwrap_or_default().at(loss.path.as_deref()),
            state: loss.state,
            lost_at: loss.time,
            cause,
            certainty: loss.reason.certainty(),
            reason: words.reason(loss),
            lines_lost: loss.lines_lost,
            later_changes: loss.later_changes,
        }
    }
}
