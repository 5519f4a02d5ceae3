//! `unlose guard install` and `uninstall`.

use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::setup::{Choice, Setup, io_trouble, trouble};
use crate::cli::context::print_json;
use crate::cli::listing::stdout;
use crate::cli::{Context, Exit, Failure};
use crate::guard::setup::{self, Launch, Settings, SettingsChange, SettingsError, Skill};
use crate::text;
use crate::words::{Words, say};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    choice: Choice,
    /// Use the agent's settings in this folder instead of your own
    #[arg(long)]
    project: bool,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

/// What installing or uninstalling changes.
struct Plan {
    settings: Settings,
    change: SettingsChange,
    /// If that is to be written or removed.
    skill: Option<Skill>,
}

pub fn install(args: &Args, context: &Context) -> Result<Exit, Failure> {
    let Context { host, words, .. } = context;
    let (agent, program) = (args.choice.agent(), std::env::current_exe()?);
    let launch = match args.project {
        true => Launch::for_team(agent, host),
        false => Launch::for_user(&program, agent, host),
    };
    let settings = args.settings(context);
    let plan = Plan::new(settings, |it| it.with_guard(&launch), |it| it.is_due(&launch), words)?;
    if args.dry_run {
        return plan.preview(context);
    }
    if let Some(copy) = &launch.copy {
        setup::copy_program(&program, copy).map_err(failed(&host.data_dir, words))?;
    }
    plan.carry_out(|skill| skill.install(&launch), words)?;

    let (file, name) = (words.path(&plan.settings.file), agent.program);
    let lines = [
        Some(match (plan.changes_settings(), &plan.skill) {
            (false, None) => say!(words, "guard-already-installed", file = file),
            (false, Some(_)) => say!(words, "guard-is-on", files = file),
            (true, _) => say!(words, "guard-installed", file = file, agent = name),
        }),
        plan.skill
            .as_ref()
            .map(|it| say!(words, "guard-skill-installed", file = words.path(&it.0))),
        (!launch.is_found(host)).then(|| say!(words, "guard-not-on-path")),
        (!agent.is_proven).then(|| say!(words, "guard-unproven", agent = name)),
        launch
            .copy
            .as_ref()
            .map(|copy| say!(words, "guard-program-copied", file = words.path(copy))),
        agent
            .undo_command
            .map(|command| say!(words, "guard-how-to-undo", agent = name, command = command)),
        (!agent.can_ask).then(|| say!(words, "guard-cannot-ask", agent = name)),
        // A hook that has changed needs a new approval.
        (plan.changes_settings() && agent.settings.is_approved.is_some()
            || plan.settings.awaits_approval(host))
        .then(|| say!(words, "guard-needs-approval", agent = name)),
    ];
    let unguarded = Setup::of_others(agent, context).into_iter().filter(|it| !it.is_installed());
    plan.report(lines.into_iter().flatten().chain(unguarded.map(|it| it.summary(words))), context)
}

pub fn uninstall(args: &Args, context: &Context) -> Result<Exit, Failure> {
    let (words, agent, settings) = (&context.words, args.choice.agent(), args.settings(context));
    let plan = Plan::new(settings, Settings::without_guard, Skill::is_ours, words)?;
    if args.dry_run {
        return plan.preview(context);
    }
    plan.carry_out(Skill::uninstall, words)?;

    let file = words.path(&plan.settings.file);
    let lines = [
        match (plan.changes_settings(), &plan.skill) {
            (true, _) => Some(say!(words, "guard-uninstalled", file = file)),
            (false, None) => Some(say!(words, "guard-was-not-installed", file = file)),
            (false, Some(_)) => None,
        },
        plan.skill.as_ref().map(|it| say!(words, "guard-skill-removed", file = words.path(&it.0))),
    ];
    let guarded = Setup::of_others(agent, context).into_iter().filter(Setup::is_installed);
    plan.report(lines.into_iter().flatten().chain(guarded.map(|it| it.summary(words))), context)
}

impl Args {
    fn settings(&self, context: &Context) -> Settings {
        let agent = self.choice.agent();
        match self.project {
            true => Settings::of_project(agent, &context.host.cwd),
            false => Settings::of_user(agent, &context.host),
        }
    }
}

impl Plan {
    fn new(
        settings: Settings,
        change: impl FnOnce(&Settings) -> Result<SettingsChange, SettingsError>,
        changes_skill: impl FnOnce(&Skill) -> io::Result<bool>,
        words: &Words,
    ) -> Result<Self, Failure> {
        let change = change(&settings).map_err(left_alone(&settings, words))?;
        let skill = match Skill::beside(&settings) {
            Some(skill) if changes_skill(&skill).map_err(failed(&skill.0, words))? => Some(skill),
            _ => None,
        };
        Ok(Self { settings, change, skill })
    }

    fn changes_settings(&self) -> bool {
        self.change.before != self.change.after
    }

    fn carry_out(
        &self,
        change_skill: impl Fn(&Skill) -> io::Result<()>,
        words: &Words,
    ) -> Result<(), Failure> {
        self.settings.save(&self.change).map_err(left_alone(&self.settings, words))?;
        self.skill.iter().try_for_each(|it| change_skill(it).map_err(failed(&it.0, words)))
    }

    fn preview(&self, context: &Context) -> Result<Exit, Failure> {
        let words = &context.words;
        let files = self.changes_settings().then_some(&self.settings.file).into_iter();
        let files = files.chain(self.skill.as_ref().map(|skill| &skill.0));
        let lines = files.map(|file| say!(words, "guard-would-change", file = words.path(file)));
        self.report(lines.chain([say!(words, "guard-dry-run")]), context)
    }

    fn report(
        &self,
        mut lines: impl Iterator<Item = String>,
        context: &Context,
    ) -> Result<Exit, Failure> {
        let mut out = stdout();
        if context.json {
            let path = self.settings.file.to_string_lossy();
            let changed = self.changes_settings() || self.skill.is_some();
            print_json(&mut out, &serde_json::json!({ "path": path, "changed": changed }))?;
        } else {
            write!(out, "{}", text::printable_lines(&changed_lines(&self.change)))?;
            lines.try_for_each(|line| writeln!(out, "{line}"))?;
        }
        out.flush()?;
        Ok(Exit::Done)
    }
}

fn left_alone(settings: &Settings, words: &Words) -> impl Fn(SettingsError) -> Failure {
    move |error| {
        let trouble = trouble(settings, &error, words);
        Failure::error(format!("{trouble} {}", say!(words, "guard-left-alone")))
    }
}

fn failed(file: &Path, words: &Words) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::error(io_trouble(file, &error, words))
}

/// Without the lines around them, as settings may hold keys.
fn changed_lines(SettingsChange { before, after, .. }: &SettingsChange) -> String {
    let [old, new] = [before, after].map(|it| Vec::from_iter(it.lines().map(str::trim_end)));
    let deadline = Instant::now() + Duration::from_secs(1);
    let mut shown = String::new();
    for step in text::diff(Algorithm::Myers, &old, &new, Some(deadline)) {
        if step.tag() != DiffTag::Equal {
            shown.extend(old[step.old_range()].iter().flat_map(|line| ["- ", line, "\n"]));
            shown.extend(new[step.new_range()].iter().flat_map(|line| ["+ ", line, "\n"]));
        }
    }
    shown
}
