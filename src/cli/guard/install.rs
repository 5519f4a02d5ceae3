//! `unlose guard install` and `uninstall`.

use std::io::{self, Write};
use std::path::Path;

use crate::cli::context::print_json;
use crate::cli::listing::stdout;
use crate::cli::{Context, Exit, Failure};
use crate::guard::setup::{self, Change, Launch, Settings, SettingsError, Skill};
use crate::text;
use crate::words::{Words, say};

pub fn install(settings: &Settings, is_shared: bool, context: &Context) -> Result<Exit, Failure> {
    let Context { host, words, .. } = context;
    let program = std::env::current_exe()?;
    let copy = setup::lasting_copy(&program, host).map_err(failed(&host.data_dir, words))?;
    let launch = Launch::of(copy.as_ref().unwrap_or(&program), host, is_shared);
    let change = settings.install(&launch).map_err(left_alone(settings, words))?;
    let skill = Skill::beside(settings);
    let has_new_skill = skill.install(&launch).map_err(failed(&skill.0, words))?;

    let file = words.path(&settings.0);
    let lines = [
        Some(match (change.before != change.after, has_new_skill) {
            (false, false) => say!(words, "guard-already-installed", file = file),
            (false, true) => say!(words, "guard-is-on", files = file),
            (true, _) => say!(words, "guard-installed", file = file),
        }),
        has_new_skill.then(|| say!(words, "guard-skill-installed", file = words.path(&skill.0))),
        copy.map(|copy| say!(words, "guard-program-copied", file = words.path(&copy))),
    ];
    report(settings, &change, has_new_skill, &lines, context)
}

pub fn uninstall(settings: &Settings, context: &Context) -> Result<Exit, Failure> {
    let (words, skill) = (&context.words, Skill::beside(settings));
    let change = settings.uninstall().map_err(left_alone(settings, words))?;
    let had_skill = skill.uninstall().map_err(failed(&skill.0, words))?;

    let file = words.path(&settings.0);
    let lines = [
        match change.before != change.after {
            true => Some(say!(words, "guard-uninstalled", file = file)),
            false => (!had_skill).then(|| say!(words, "guard-was-not-installed", file = file)),
        },
        had_skill.then(|| say!(words, "guard-skill-removed", file = words.path(&skill.0))),
    ];
    report(settings, &change, had_skill, &lines, context)
}

fn report(
    settings: &Settings,
    change: &Change,
    has_changed_skill: bool,
    lines: &[Option<String>],
    context: &Context,
) -> Result<Exit, Failure> {
    let mut out = stdout();
    if context.json {
        let changed = change.before != change.after || has_changed_skill;
        print_json(
            &mut out,
            &serde_json::json!({ "path": settings.0.to_string_lossy(), "changed": changed }),
        )?;
    } else {
        write!(out, "{}", text::printable_lines(&changed_lines(change)))?;
        lines.iter().flatten().try_for_each(|line| writeln!(out, "{line}"))?;
    }
    out.flush()?;
    Ok(Exit::Done)
}

fn left_alone(settings: &Settings, words: &Words) -> impl Fn(SettingsError) -> Failure {
    move |error| {
        let trouble = trouble(&settings.0, &error, words);
        Failure::error(format!("{trouble} {}", say!(words, "guard-left-alone")))
    }
}

fn failed(file: &Path, words: &Words) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::error(trouble(file, &error.into(), words))
}

/// Without the lines around them, as settings may hold keys.
fn changed_lines(Change { before, after }: &Change) -> String {
    let diff = similar::TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(before, after);
    let changes =
        diff.iter_all_changes().filter(|change| change.tag() != similar::ChangeTag::Equal);
    changes.map(|change| format!("{} {}\n", change.tag(), change.value().trim_end())).collect()
}

pub fn trouble(file: &Path, error: &SettingsError, words: &Words) -> String {
    let file = words.path(file);
    match error {
        SettingsError::NotJson { line, column, reason } => {
            say!(
                words,
                "guard-settings-not-json",
                file = file,
                line = *line,
                column = *column,
                reason = reason
            )
        }
        SettingsError::WrongShape(name) => {
            say!(words, "guard-settings-shape", file = file, name = name)
        }
        SettingsError::WrongEncoding => say!(words, "guard-settings-encoding", file = file),
        SettingsError::Io(error) => {
            say!(words, "guard-settings-io", file = file, reason = error.to_string())
        }
    }
}
