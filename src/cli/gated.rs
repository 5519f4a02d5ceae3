//! Taking a plan through the gate: by token for programs, by a question for people.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use crossterm::{event, terminal};

use super::context::print_json;
use super::listing::stdout;
use super::plan_json::{PlanJson, Status};
use super::{Context, Exit, Failure, plan_text, progress};
use crate::restore::{self, Cause, Confirmed, Consent, Gate, Plan, Purpose, Refusal, Stopped};
use crate::timeline::Timeline;
use crate::vault::{self, RescueScope};
use crate::words::say;
use crate::writers::{Blocker, Survey};

/// How many files of a list are shown above a question.
const SCREENFUL: usize = 20;

#[derive(clap::Args)]
pub struct GateArgs {
    /// Carry out the plan that printed this token. It fails if anything has changed since
    #[arg(long, value_name = "TOKEN")]
    confirm: Option<String>,
    /// Print the plan and stop
    #[arg(long, conflicts_with = "confirm")]
    dry_run: bool,
    /// Do not wait for this process, as you know that it will not write there
    #[arg(long, value_name = "PID")]
    ignore_pid: Vec<u32>,
}

impl GateArgs {
    pub fn confirming(token: Option<String>) -> Self {
        Self { confirm: token, dry_run: false, ignore_pid: Vec::new() }
    }
}

struct Passage<'a> {
    plan: &'a Plan,
    gate: Gate,
    timeline: Option<&'a Timeline>,
    context: &'a Context,
}

pub fn run(
    plan: &Plan,
    args: &GateArgs,
    timeline: Option<&Timeline>,
    context: &Context,
) -> Result<Exit, Failure> {
    let gate = Gate { dismissed: args.ignore_pid.clone(), ..Gate::new(&context.host) };
    let passage = Passage { plan, gate, timeline, context };
    let is_stuck = plan.purpose() == Purpose::Restore && mention_interrupted(context);
    let can_ask = !context.json && io::stdin().is_terminal() && io::stdout().is_terminal();
    if is_stuck && !args.dry_run {
        return passage.refuse(&Refusal::Unfinished);
    }
    if plan.is_idle() {
        return passage.explain_idleness();
    }
    match &args.confirm {
        Some(token) => match plan.confirm(Consent::Token(token)) {
            Ok(confirmed) => passage.carry_out(confirmed),
            Err(refusal) => passage.preview(Some(&refusal), Exit::Refused),
        },
        None if args.dry_run => passage.preview(None, Exit::Done),
        None if can_ask => passage.ask(),
        None => passage.preview(None, Exit::Refused),
    }
}

/// Offers to finish or roll back an interrupted restore, and says whether there is one.
pub fn mention_interrupted(context: &Context) -> bool {
    let Context { host, words, .. } = context;
    restore::interrupted(host).is_some_and(|interrupted| {
        context.note(&words.interrupted(&interrupted, host.now()));
        context.note(&say!(words, "interrupted-offer"));
        true
    })
}

impl Passage<'_> {
    /// Shows the plan with its token, and what stands in its way.
    fn preview(&self, refusal: Option<&Refusal>, exit: Exit) -> Result<Exit, Failure> {
        let (survey, words) = (self.gate.survey(self.plan), &self.context.words);
        self.rescue_if_blocked(&survey.blockers);
        let is_refused = refusal.is_some() || (exit != Exit::Done && !survey.blockers.is_empty());
        let status = if is_refused { Status::Refused } else { Status::Planned };
        self.show(PlanJson::new(self.plan, status, &survey, refusal), |out| {
            plan_text::print_plan(out, self.context, self.plan, usize::MAX)?;
            plan_text::print_survey(out, words, &survey)?;
            writeln!(
                out,
                "\n{}",
                match survey.blockers[..] {
                    [] => say!(words, "confirm-with-token", token = self.plan.token()),
                    _ => say!(words, "confirm-blocked", token = self.plan.token()),
                }
            )
        })?;
        refusal.iter().for_each(|refusal| self.context.note(&words.refusal(refusal)));
        Ok(exit)
    }

    fn ask(&self) -> Result<Exit, Failure> {
        let (words, out) = (&self.context.words, &mut io::stdout());
        plan_text::print_plan(out, self.context, self.plan, SCREENFUL)?;
        self.wait_for_writers(out)?;
        if let Some(row) = self.plan.stale_row() {
            return self.refuse(&Refusal::TargetChanged(row.path.clone()));
        }
        let answer = prompt(&match self.plan.number() {
            Some(number) => say!(words, "confirm-number", number = number),
            None => say!(words, "confirm-yes"),
        })?;
        let is_yes = words.means_yes(&answer);
        match self.plan.confirm(if is_yes { Consent::Given } else { Consent::Number(&answer) }) {
            Ok(confirmed) => self.carry_out(confirmed),
            Err(_) => Err(Failure::Told(Exit::Refused, say!(words, "confirm-cancelled"))),
        }
    }

    /// Tells who is in the way, again whenever that changes, until nobody is.
    fn wait_for_writers(&self, out: &mut dyn Write) -> io::Result<()> {
        let (words, mut told) = (&self.context.words, None);
        loop {
            let survey = self.gate.survey(self.plan);
            let causes: Vec<_> = survey.blockers.iter().map(|it| (it.reason(), it.pid())).collect();
            if told.is_none() {
                self.rescue_if_blocked(&survey.blockers);
            }
            if told.as_ref() != Some(&causes) {
                plan_text::print_survey(out, words, &survey)?;
                if causes.is_empty() {
                    return Ok(());
                }
                writeln!(out, "{}", say!(words, "confirm-waiting"))?;
                told = Some(causes);
            }
        }
    }

    fn carry_out(&self, confirmed: Confirmed) -> Result<Exit, Failure> {
        let words = &self.context.words;
        let outcome =
            progress::while_writing(words, |observer| self.gate.clear(confirmed)?.apply(observer));
        let receipt = match outcome {
            Ok(receipt) => receipt,
            Err(stopped) => return self.report(&stopped),
        };
        let nobody = Survey::default();
        let json = PlanJson::new(self.plan, Status::Done, &nobody, None);
        self.show(json.with_cleanup(&receipt.cleanup), |out| {
            plan_text::print_repositories(out, self.context, self.plan, true)?;
            words.receipt(&receipt).iter().try_for_each(|line| writeln!(out, "{line}"))?;
            plan_text::print_shortfall(out, self.context, self.plan, SCREENFUL)?;
            if receipt.files.is_empty() {
                return Ok(());
            }
            match receipt.purpose {
                Purpose::Undo | Purpose::RollBack => Ok(()),
                _ => writeln!(out, "{}", say!(words, "receipt-undo-hint")),
            }
        })?;
        Ok(if self.plan.steps > 0 && receipt.tally.missed > 0 { Exit::Partial } else { Exit::Done })
    }

    fn refuse(&self, refusal: &Refusal) -> Result<Exit, Failure> {
        self.report(&Box::<Stopped>::from(refusal.clone()))
    }

    fn report(&self, stopped: &Stopped) -> Result<Exit, Failure> {
        let words = &self.context.words;
        let mut lines = words.stopped(stopped);
        lines.extend(stopped.is_open.then(|| say!(words, "interrupted-offer")));
        let Cause::Refused(refusal) = &stopped.cause else {
            return Err(Failure::error(lines.join("\n")));
        };
        let mut survey = Survey::default();
        if let Refusal::Blocked(blockers) = refusal {
            self.rescue_if_blocked(blockers);
            survey.blockers.clone_from(blockers);
        }
        let json = PlanJson::new(self.plan, Status::Refused, &survey, Some(refusal));
        self.show(json.with_cleanup(&stopped.cleanup), |out| {
            plan_text::print_survey(out, words, &survey)
        })?;
        Err(Failure::Told(Exit::Refused, lines.join("\n")))
    }

    fn explain_idleness(&self) -> Result<Exit, Failure> {
        let (plan, words) = (self.plan, &self.context.words);
        let is_whole = plan.left_alone.is_empty() && plan.rows().is_empty();
        let (exit, verdict) = match plan.purpose() {
            Purpose::Undo => (Exit::NothingFound, say!(words, "undo-nothing-to-do")),
            _ if !is_whole => (Exit::Refused, say!(words, "stopped-untouched")),
            _ if !plan.is_complete() || (plan.unchanged.is_empty() && !plan.newer.is_empty()) => {
                (Exit::NothingFound, say!(words, "restore-nothing-to-do"))
            }
            _ => (Exit::Done, say!(words, "restore-nothing-to-do")),
        };
        let status = if exit == Exit::Done { Status::Done } else { Status::Refused };
        self.show(PlanJson::new(plan, status, &Survey::default(), None), |out| {
            plan_text::print_rest(out, self.context, plan, usize::MAX)
        })?;
        Err(Failure::Told(exit, verdict))
    }

    fn rescue_if_blocked(&self, blockers: &[Blocker]) {
        if !blockers.is_empty() {
            rescue(self.context, self.timeline);
        }
    }

    fn show(
        &self,
        json: PlanJson,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let mut out = stdout();
        if self.context.json {
            print_json(&mut out, &json)?;
        } else {
            text(&mut out)?;
        }
        Ok(out.flush()?)
    }
}

/// Reads one line. What was typed before the question was there is no answer to it.
fn prompt(question: &str) -> io::Result<String> {
    terminal::enable_raw_mode()?;
    while event::poll(Duration::from_millis(10)).unwrap_or(false) && event::read().is_ok() {}
    terminal::disable_raw_mode()?;

    let mut out = io::stdout();
    write!(out, "\n{question} ")?;
    out.flush()?;
    let mut answer = Vec::new();
    io::BufRead::read_until(&mut io::stdin().lock(), b'\n', &mut answer)?;
    Ok(String::from_utf8_lossy(&answer).into_owned())
}

/// Keeps short-lived copies before anyone is told to stop the program that holds them. A failure
/// is told, and stops nothing.
pub fn rescue(context: &Context, timeline: Option<&Timeline>) {
    let rescue =
        |timeline: &Timeline| vault::rescue(timeline, &context.host, RescueScope::SmallFiles);
    match timeline.map_or_else(|| rescue(context.timeline()), rescue) {
        Ok(rescue) => context.words.rescue(&rescue).iter().for_each(|line| context.note(line)),
        Err(error) => context.note(&context.words.vault_error(&error)),
    }
}
