//! Shell commands that really ran: what they destroyed, wrote, printed and listed.

mod diff;
mod listed;
mod printed;
mod written;

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};

use self::diff::Changes;
use super::entry::Agent;
use super::names::ACTOR;
use super::replay::Replay;
use super::run::{Ending, Run};
use crate::shell::{self, Command, Harm};
use crate::sources::Ran;
use crate::timeline::Among;

/// Whether the command's output is worth reading, to judge by its words alone.
pub fn may_tell_of_files(command: &str) -> bool {
    shell::may_harm(command)
        || shell::mentions(command, printed::PRINTERS)
        || shell::mentions(command, listed::LISTERS)
}

/// `time` is when the command ended, so every copy taken ahead of it is earlier.
pub fn replay(run: &Run, replay: &mut Replay, agent: Agent, time: Timestamp) {
    let prompt = replay.prompt.clone();
    let ran = Ran {
        command: &run.command,
        dialect: run.dialect,
        cwd: run.cwd.as_deref(),
        began: run.began.map_or(time, |began| began.min(time)),
        time,
        actor: ACTOR,
        session: run.call.session.as_deref(),
        prompt: prompt.as_ref(),
    };
    if replay.claim(&run.call) {
        report_event(run, replay, ran);
    }
    let script = may_tell_of_files(&run.command).then(|| ran.script(&replay.store.collector.host));
    let script = script.unwrap_or_default();
    // The states that one command leads through get a nanosecond each, to keep their order.
    let moment =
        |place: usize| time.checked_add(SignedDuration::from_nanos(place as i64)).unwrap_or(time);
    let changes = Changes::before(replay, &run.diff, time);
    if let Some(hint) = &run.stale_hint {
        replay.forget(|it| it.file_name().is_some_and(|it| hint.contains(&*it.to_string_lossy())));
    }
    for (place, command) in script.commands.iter().enumerate() {
        let written = written::by(run, &script, place);
        let base = written.as_ref().and_then(|it| it.base(replay, time));
        forget_changed(replay, command);
        if let Some(written) = written {
            written.report(replay, base, moment(place));
        }
    }
    changes.after(replay, moment(script.commands.len()));
    printed::report(run, &script, replay, agent, time);
    listed::report(run, &script, replay, time);
}

fn report_event(run: &Run, replay: &Replay, ran: Ran) {
    // What a program of its own did is known only from the client's diff.
    let told = diff::reach(replay, &run.diff);
    let event = replay.store.event_of(ran).or_else(|| (!told.is_empty()).then(|| ran.event()));
    let Some(mut event) = event else { return };
    if run.ending == Ending::Failed {
        let sweeping = event.reach.iter_mut().filter(|reach| reach.among == Among::All);
        sweeping.for_each(|reach| reach.among = Among::Some);
    }
    replay.store.event(event.reaching(told));
}

/// A removal needs no forgetting, as whatever brings the file back is seen in its turn.
fn forget_changed(replay: &mut Replay, command: &Command) {
    let changes = command.harms().into_iter().filter(|harm| match harm {
        Harm::Removes { .. } | Harm::RemovesTracked(_) => false,
        Harm::Stashes { .. } | Harm::AppliesStash { .. } | Harm::Switches { .. } => false,
        Harm::Finds(find) => !find.removes,
        _ => true,
    });
    let places = changes.flat_map(|harm| harm.reach()).filter_map(|place| replay.local(place));
    let places: HashSet<_> = places.collect();
    places.iter().for_each(|place| replay.forget_under(place));
}
