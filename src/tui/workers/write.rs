//! The one worker that writes. It goes through the same plans and gate as the command line.

use std::io;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::Shared;
use crate::content::Contents;
use crate::restore::{Cause, Caveat, Confirmed, Gate, Plan, Progress, RestoreRequest, WriteStep};
use crate::scan::Scan;
use crate::timeline::Timeline;
use crate::tui::dialog::Report;
use crate::tui::message::{Effect, Job, Message};
use crate::tui::text::{Ink, Paragraph};
use crate::vault::{self, RescueScope};
use crate::words::say;
use crate::writers::{self, Session};

/// The screen is told of this many steps of progress in each stage.
const PROGRESS_STEPS: usize = 50;

/// Returns what was said of each thing that was written, to be left on the terminal.
pub fn serve(shared: &Shared, requests: &Receiver<Effect>) -> Vec<String> {
    let mut record = Vec::new();
    for request in requests {
        let Effect::Write(job, scan) = request else { continue };
        let leaves_a_record = matches!(job, Job::Restore(..) | Job::Save(..));
        let answer = match job {
            Job::Restore(agreed, ignored) => restore(shared, &agreed.0, agreed.1, ignored),
            Job::Save(request, to) => save(shared, &request, &to, &scan.timeline),
            Job::Stop(session) => stop(shared, &session),
            Job::KeepLarge => keep_large(shared, &scan.timeline),
        };
        if let (true, Message::Finished(report)) = (leaves_a_record, &answer) {
            let lines = report.text.iter().filter(|it| !it.text.is_empty());
            record.extend(lines.map(|it| format!("{}{}", it.lead, it.text)));
        }
        shared.answer(answer);
    }
    record
}

fn restore(shared: &Shared, plan: &Plan, confirmed: Confirmed, dismissed: Vec<u32>) -> Message {
    let cleared = match (Gate { dismissed, ..Gate::new(&shared.context.host) }).clear(confirmed) {
        Ok(cleared) => cleared,
        Err(refusal) => return Message::Refused(refusal),
    };
    let stopped = match cleared.apply(&|progress| observe(shared, progress)) {
        Ok(receipt) => return Message::Finished(Report::of(plan, &receipt, &shared.context)),
        Err(stopped) => stopped,
    };
    match &stopped.cause {
        Cause::Refused(refusal) if stopped.changed == 0 && !stopped.is_open => {
            Message::Refused(refusal.clone())
        }
        _ => Message::Finished(Report {
            text: shared
                .context
                .words
                .stopped(&stopped)
                .into_iter()
                .map(|it| Ink::Caution.marked(it))
                .collect(),
            advice: None,
            changed_files: stopped.changed > 0,
            can_undo: stopped.is_open,
        }),
    }
}

/// Passes progress on. Cancelling works until the first file is swapped; after that it is quicker to finish.
fn observe(shared: &Shared, progress: Progress) -> io::Result<()> {
    if progress.done.is_multiple_of((progress.total / PROGRESS_STEPS).max(1)) {
        shared.answer(Message::Progress(progress));
    }
    let can_stop = matches!(
        progress.step,
        WriteStep::Keep | WriteStep::Journal | WriteStep::Stage | WriteStep::Recheck
    );
    if can_stop && shared.is_write_cancelled.load(Ordering::Relaxed) {
        return Err(io::Error::other(say!(shared.context.words, "working-cancelled")));
    }
    Ok(())
}

fn save(shared: &Shared, request: &RestoreRequest, to: &Path, timeline: &Timeline) -> Message {
    let (host, words) = (&shared.context.host, &shared.context.words);
    let saved = match request.save(to, timeline, host, &|progress| observe(shared, progress)) {
        Ok(saved) => saved,
        Err(error) => return Message::NotSaved(words.save_error(&error)),
    };
    let no_copy =
        saved.no_copy.iter().map(|it| format!("{}: {}", words.path(it), say!(words, "no-copy")));
    let barred = saved.left_alone.iter().map(|(path, obstacle)| words.obstacle(path, obstacle));
    let doubts = saved.files.iter().flat_map(|file| {
        let gaps =
            file.caveats.iter().filter(|it| matches!(it, Caveat::Partial | Caveat::Outdated(_)));
        gaps.map(|it| format!("{}: {}", words.path(&file.path), words.caveat(it, host.now())))
    });
    let left: Vec<_> = no_copy.chain(barred).chain(doubts).map(Paragraph::plain).collect();
    let ink = if left.is_empty() { Ink::Good } else { Ink::Caution };
    let text = [vec![ink.marked(words.saved(&saved, to))], left].concat();
    Message::Finished(Report { text, ..Report::default() })
}

/// The agent may have made temporary copies since the app opened, so the stores are read afresh.
fn stop(shared: &Shared, session: &Session) -> Message {
    let (host, words) = (&shared.context.host, &shared.context.words);
    let read_and_rescue = |budget| {
        let scan = Scan::new(host.clone(), Contents::default());
        scan.run(Some(Duration::from_secs(budget)));
        vault::rescue(&scan.into_timeline(), host, RescueScope::SmallFiles)
    };
    let rescue = match read_and_rescue(1) {
        Ok(rescue) if rescue.skipped.is_empty() && !rescue.covers(session.agent) => {
            read_and_rescue(30)
        }
        outcome => outcome,
    };
    let rescue = match rescue {
        Ok(rescue) if rescue.skipped.is_empty() => rescue,
        Ok(_) => return failure(say!(words, "stop-would-lose")),
        Err(error) => return failure(words.vault_error(&error)),
    };
    if shared.is_write_cancelled.load(Ordering::Relaxed) {
        return failure(say!(words, "stop-cancelled", agent = session.agent));
    }
    match writers::stop(host, session, &rescue) {
        Ok(()) => success(say!(words, "stop-done", agent = session.agent)),
        Err(error) => failure(words.stop_error(session, &error)),
    }
}

fn keep_large(shared: &Shared, timeline: &Timeline) -> Message {
    let (host, words) = (&shared.context.host, &shared.context.words);
    let rescue = match vault::rescue(timeline, host, RescueScope::AllFiles) {
        Ok(rescue) => rescue,
        Err(error) => return failure(words.vault_error(&error)),
    };
    shared.answer(Message::AtRisk(0));
    match rescue.copied.len() {
        _ if !rescue.missed.is_empty() => failure(words.rescue(&rescue).join(" ")),
        0 => success(say!(words, "keep-nothing")),
        count => success(say!(words, "notice-kept", count = count)),
    }
}

fn success(sentence: String) -> Message {
    Message::Finished(Report { text: vec![Ink::Good.marked(sentence)], ..Report::default() })
}

fn failure(sentence: String) -> Message {
    Message::Finished(Report { text: vec![Ink::Caution.marked(sentence)], ..Report::default() })
}
