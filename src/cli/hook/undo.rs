//! `/unlose`, typed inside an agent: the prompt's hook answers it, and the model never sees it.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::agents::hook::{Answer, Request};
use crate::cli::{Context, diff, gated};
use crate::diff::NetChange;
use crate::guard::{Failures, Offer, Task, UndoNotes, Undone};
use crate::history::{History, Steps, Work, prompt_id};
use crate::restore::{self, Cause, Consent, Gate, Plan, Purpose, Refusal};
use crate::timeline::Timeline;
use crate::words::say;
use crate::writers::Blocker;

/// How many items of a list are shown. Claude Code cuts an answer off at 10,000 characters.
const SHOWN: usize = 15;

#[derive(Debug, PartialEq)]
enum UndoCommand {
    /// Shows the plan that undoes this many prompts.
    Offer(usize),
    Yes(Option<u32>),
    Back,
}

struct SessionUndo<'a> {
    context: &'a Context,
    session: &'a str,
    /// How the command is typed in this agent.
    command: &'static str,
    notes: &'a mut UndoNotes,
}

/// Answers the command. At any other prompt, it tells the model what the command has changed.
pub fn answer(prompt: &str, request: &Request, context: &Context) -> Option<Answer> {
    let Context { host, words, .. } = context;
    let (session, command) = (request.session.as_deref()?, request.agent.undo_command?);
    let Some(typed) = UndoCommand::parse(prompt) else {
        return UndoNotes::exist(host, session).then(|| tell_model(session, context))?;
    };
    let key = request.prompt_key.as_ref().map(|key| format!("{key} {typed:?}"));
    let outcome = UndoNotes::change(host, session, |notes| {
        let earlier = notes.answered.take().filter(|(of, _)| key.as_ref() == Some(of));
        let text = earlier.map_or_else(
            || SessionUndo { context, session, command, notes }.run(&typed).join("\n"),
            |(_, text)| text,
        );
        notes.answered = key.map(|key| (key, text.clone()));
        text
    });
    let text = match outcome {
        Ok((text, Ok(()))) => text,
        Ok((text, Err(error))) => {
            format!(
                "{text}\n{}",
                say!(words, "agent-undo-unsaved", reason = words.io_reason(&error))
            )
        }
        Err(error) => words.vault_error(&error),
    };
    Some(Answer::TellUser(format!("unlose: {text}")))
}

fn tell_model(session: &str, Context { host, words, .. }: &Context) -> Option<Answer> {
    let outcome = UndoNotes::change(host, session, |notes| {
        notes.offer = None;
        std::mem::take(&mut notes.untold)
    });
    let (files, _) = Failures::of(host).check(Task::Notes, outcome)?;
    let more = files.len().checked_sub(4 * SHOWN).filter(|more| *more > 0);
    let more = more.map(|count| say!(words, "and-more", count = count));
    let files = Vec::from_iter(files.into_iter().take(4 * SHOWN).chain(more));
    let text = format!("{}\n{}", say!(words, "agent-undo-tell-model"), files.join("\n"));
    (!files.is_empty()).then_some(Answer::TellModel(text))
}

impl UndoCommand {
    /// Gives nothing for a sentence that only starts like the command, which is for the model.
    fn parse(prompt: &str) -> Option<Self> {
        // Some input methods type full-width letters and digits.
        let start: String = prompt.trim().chars().take(64).nfkc().collect();
        let start = start.trim_start_matches(['/', '$']).to_lowercase();
        let words: Vec<_> = start.split_whitespace().collect();
        // A plugin's skill has the second name.
        let ["unlose" | "unlose:unlose", arguments @ ..] = &words[..] else { return None };
        match arguments {
            [] => Some(Self::Offer(1)),
            ["back"] => Some(Self::Back),
            ["yes"] => Some(Self::Yes(None)),
            ["yes", number] => Some(Self::Yes(number.parse().ok())),
            [count] => count.parse().ok().map(|count: usize| Self::Offer(count.max(1))),
            _ => None,
        }
    }
}

impl SessionUndo<'_> {
    fn run(&mut self, typed: &UndoCommand) -> Vec<String> {
        let Context { host, words, .. } = self.context;
        if let Some(interrupted) = restore::interrupted(host) {
            return vec![
                words.interrupted(&interrupted, host.now()),
                say!(words, "agent-undo-use-app"),
            ];
        }
        match (typed, self.notes.offer.take()) {
            (UndoCommand::Offer(count), _) => self.offer_last(*count),
            (UndoCommand::Yes(number), Some(offer)) => self.accept(offer, *number),
            (UndoCommand::Yes(_), None) => {
                vec![say!(words, "agent-undo-no-offer", command = self.command)]
            }
            (UndoCommand::Back, _) => self.go_back(),
        }
    }

    /// Of this session's prompts, only those count that changed a file and have not been undone.
    fn offer_last(&mut self, count: usize) -> Vec<String> {
        let (timeline, steps) = self.read_steps();
        let own = steps.0.iter().filter(|step| step.session() == Some(self.session));
        let mut prompt_ids = Vec::new();
        for id in own.filter_map(|step| step.prompt()).map(|prompt| prompt_id(prompt)) {
            let is_undone = self.notes.undone.iter().any(|it| it.prompt_ids.contains(&id));
            if prompt_ids.len() < count && !is_undone && !prompt_ids.contains(&id) {
                prompt_ids.push(id);
            }
        }
        if prompt_ids.is_empty() {
            let words = &self.context.words;
            return vec![say!(words, "agent-undo-nothing"), say!(words, "agent-undo-use-app")];
        }
        let work = work_of(&prompt_ids, &steps, timeline);
        self.offer(prompt_ids, &work, &Plan::undoing(&work, timeline, &self.context.host))
    }

    fn offer(&mut self, prompt_ids: Vec<String>, work: &Work, plan: &Plan) -> Vec<String> {
        let (Context { host, words, .. }, count) = (self.context, prompt_ids.len());
        let mut prompts: Vec<_> = work.steps.iter().filter_map(|step| step.prompt()).collect();
        prompts.sort_by_key(|prompt| prompt.time);
        prompts.dedup();
        let prompts = prompts
            .iter()
            .map(|it| format!("{}  {}", words.when(it.time, host.now()), words.prompt(it)));
        let mut lines =
            self.list(say!(words, "agent-undo-prompts", count = count), prompts.collect());
        let mut changes = diff::stat_lines(&NetChange::of(work), self.context);
        let total = changes.pop();
        lines.extend(self.list(say!(words, "agent-undo-changes", count = count), changes));
        lines.extend(total);

        let caveats = plan.included().flat_map(|row| {
            let name = self.name(&row.path);
            row.caveats.iter().map(move |it| format!("{name}: {}", words.caveat(it, host.now())))
        });
        lines.extend(self.list(say!(words, "agent-undo-caveats"), caveats.collect()));
        lines.extend(self.shortfall(plan));
        let (command, number, further) = (self.command, plan.code(), count + 1);
        if plan.is_idle() {
            lines.push(say!(words, "agent-undo-idle", command = command, further = further));
        } else {
            lines.push(say!(
                words,
                "agent-undo-how",
                command = command,
                number = number,
                further = further
            ));
            self.notes.offer = Some(Offer { prompt_ids, number, token: plan.token() });
        }
        lines
    }

    fn accept(&mut self, offer: Offer, number: Option<u32>) -> Vec<String> {
        let (Context { host, words, .. }, (timeline, steps)) = (self.context, self.read_steps());
        let work = work_of(&offer.prompt_ids, &steps, timeline);
        let plan = Plan::undoing(&work, timeline, host);
        let objection = match number == Some(offer.number) {
            true if plan.token() == offer.token => None,
            true => Some(say!(words, "agent-undo-changed")),
            false => Some(say!(words, "agent-undo-wrong-number")),
        };
        if let Some(objection) = objection {
            return [vec![objection], self.offer(offer.prompt_ids, &work, &plan)].concat();
        }
        match self.carry_out(&plan, Some(timeline)) {
            Ok(lines) => {
                let restored_at = Plan::undo(host).ok().flatten().and_then(|it| it.restored_at());
                self.notes.undone.push(Undone { prompt_ids: offer.prompt_ids, restored_at });
                [lines, vec![say!(words, "agent-undo-done", command = self.command)]].concat()
            }
            Err(lines) => {
                self.notes.offer = Some(offer);
                lines
            }
        }
    }

    /// Reverses only this session's own undo, never a restore that was made elsewhere since.
    fn go_back(&mut self) -> Vec<String> {
        let Context { host, words, .. } = self.context;
        let Some(Undone { restored_at, .. }) = self.notes.undone.last() else {
            return vec![say!(words, "agent-undo-no-back", command = self.command)];
        };
        let is_ours =
            |plan: &Plan| plan.purpose() == Purpose::Undo && plan.restored_at() == *restored_at;
        match Plan::undo(host).map(|plan| plan.filter(is_ours)) {
            Err(error) => vec![words.vault_error(&error)],
            Ok(Some(plan)) if !plan.is_idle() => {
                let outcome = self.carry_out(&plan, None);
                self.notes.undone.pop_if(|_| outcome.is_ok());
                outcome.unwrap_or_else(|lines| lines)
            }
            Ok(_) => vec![say!(words, "agent-undo-overtaken")],
        }
    }

    /// Takes the plan through the gate, for which the session that runs us is no writer.
    fn carry_out(
        &mut self,
        plan: &Plan,
        timeline: Option<&Timeline>,
    ) -> Result<Vec<String>, Vec<String>> {
        let Context { host, words, .. } = self.context;
        let cleared =
            plan.confirm(Consent::Token(&plan.token())).and_then(|it| Gate::new(host).clear(it));
        match cleared.map_err(Box::from).and_then(|cleared| cleared.apply(&|_| Ok(()))) {
            Ok(receipt) => {
                self.notes.untold.extend(receipt.files.iter().map(|it| words.full_path(&it.path)));
                Ok([words.receipt(&receipt), self.shortfall(plan)].concat())
            }
            Err(stopped) => {
                let mut lines = words.stopped(&stopped);
                if let Cause::Refused(Refusal::Blocked(blockers)) = &stopped.cause {
                    gated::rescue(self.context, timeline);
                    let told = |it: &Blocker| format!("{} {}", words.blocker(it), words.cure(it));
                    lines.extend(self.list(
                        say!(words, "agent-undo-blocked"),
                        blockers.iter().map(told).collect(),
                    ));
                }
                lines.extend(stopped.is_open.then(|| say!(words, "agent-undo-use-app")));
                Err(lines)
            }
        }
    }

    fn read_steps(&self) -> (&'static Timeline, Steps) {
        let timeline = self.context.timeline();
        let steps = History::new(timeline, &self.context.host).steps();
        (timeline, steps)
    }

    fn shortfall(&self, plan: &Plan) -> Vec<String> {
        let words = &self.context.words;
        let files = words.shortfall(plan).into_iter();
        let files = files.map(|(path, why)| format!("{}: {why}", self.name(&path)));
        let mut lines = self.list(say!(words, "agent-undo-left"), files.collect());
        lines.extend(words.out_of_reach(plan));
        lines
    }

    fn name(&self, path: &Path) -> String {
        self.context.words.path(path.strip_prefix(&self.context.host.cwd).unwrap_or(path))
    }

    /// Nothing, if there are no items.
    fn list(&self, heading: String, items: Vec<String>) -> Vec<String> {
        let more = items.len().checked_sub(SHOWN).filter(|more| *more > 0);
        let more = more.map(|count| say!(self.context.words, "and-more", count = count));
        let heading = (!items.is_empty()).then_some(heading);
        let items = items.into_iter().take(SHOWN).chain(more).map(|item| format!("  {item}"));
        heading.into_iter().chain(items).collect()
    }
}

fn work_of(prompt_ids: &[String], steps: &Steps, timeline: &Timeline) -> Work {
    let mut all = Work { steps: Vec::new(), commands: Vec::new() };
    for Work { steps, commands } in prompt_ids.iter().map(|id| steps.work(id, timeline)) {
        all.steps.extend(steps);
        all.commands.extend(commands);
    }
    all
}

#[cfg(test)]
mod tests {
    use super::UndoCommand::{self, Back, Offer, Yes};

    #[test]
    fn the_command_is_known_however_it_is_typed_and_a_sentence_is_not() {
        for (prompt, command) in [
            ("/unlose", Some(Offer(1))),
            (" $unlose 3\r\n", Some(Offer(3))),
            ("/unlose:unlose BACK", Some(Back)),
            ("Unlose yes ４２", Some(Yes(Some(42)))),
            ("/unlose yes", Some(Yes(None))),
            ("/unlose my thesis", None),
            ("unlose yes 42 was a mistake", None),
            ("run unlose", None),
        ] {
            assert_eq!(UndoCommand::parse(prompt), command, "{prompt}");
        }
    }
}
