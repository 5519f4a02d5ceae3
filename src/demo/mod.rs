//! A small accident to practise on, written in the real formats of the real stores.
//!
//! A student asks Claude to tidy a thesis. It drops a section of `plan.md`, on which the student
//! then works on. It reads five lines of `notation.md` and overwrites the file, then removes
//! `drafts/`. Most drafts survive somewhere, one survives in part, and one is gone.
//! The thesis and its figures are made up.

mod claude;
mod stage;

use std::path::Path;

use jiff::Timestamp;

use claude::Conversation;
pub use stage::{PROJECT, StageError};
use stage::{Stage, Text};

const HOUR: i64 = 60;
const DAY: i64 = 24 * HOUR;

macro_rules! asset {
    ($name:literal) => {
        Text { name: $name, text: include_str!(concat!("../../assets/demo/", $name)) }
    };
}

const README: Text = asset!("README.md");
const NOTATION: Text = asset!("notation.md");
const NOTATION_BY_CLAUDE: Text = Text { name: NOTATION.name, ..asset!("notation-by-claude.md") };
const PLAN: Text = asset!("plan.md");
const PLAN_BY_CLAUDE: Text = Text { name: PLAN.name, ..asset!("plan-by-claude.md") };
const PLAN_LATER: Text = Text { name: PLAN.name, ..asset!("plan-later.md") };
const INTRODUCTION: Text = asset!("drafts/01-introduction.md");
const BACKGROUND: Text = asset!("drafts/02-background.md");
const RESULTS: Text = asset!("drafts/03-results.md");
const KOREAN_ABSTRACT: Text = asset!("drafts/abstract-ko.md");
const CODE: Text = asset!("drafts/contract.py");
const MEETINGS: Text = asset!("drafts/meeting-notes.md");
const SPANISH_ABSTRACT: Text = asset!("drafts/resumen.md");
/// No program ever keeps a copy of this one.
const PROOF: Text = Text { name: "drafts/whiteboard-proof.md", text: "# The bound for grids\n" };

/// Writes the accident into an empty home. It ended a few minutes before `now`, and nothing else
/// in it varies from run to run.
pub fn stage(home: &Path, now: Timestamp) -> Result<(), StageError> {
    let mut stage = Stage::new(home, now)?;
    write_the_thesis(&mut stage)?;
    ask_claude(&mut stage)
}

fn write_the_thesis(stage: &mut Stage) -> Result<(), StageError> {
    let first = [README, NOTATION.before("## Networks"), INTRODUCTION.before("## Outline")];
    stage.minutes_ago(6 * DAY + 2 * HOUR).commit("Start the thesis", &first)?;
    let second = [
        NOTATION.before("## Truncation"),
        INTRODUCTION,
        BACKGROUND.before("## Why grids"),
        SPANISH_ABSTRACT,
    ];
    stage.minutes_ago(2 * DAY + HOUR).commit("Draft the background and the resumen", &second)?;

    stage.minutes_ago(DAY + 95).save_in_editor(NOTATION.before("## Agreed"))?;
    stage.minutes_ago(DAY + 40).save_in_editor(BACKGROUND)?;
    stage.minutes_ago(4 * HOUR).save_in_editor(PLAN)?;
    stage.minutes_ago(3 * HOUR).save(MEETINGS)?;
    stage.save(PROOF)?;
    stage.minutes_ago(2 * HOUR + 25).save_in_editor(RESULTS.before("## Where greed"))?;
    stage.minutes_ago(HOUR + 50).save_in_editor(KOREAN_ABSTRACT)?;
    stage.minutes_ago(HOUR + 10).save_in_editor(RESULTS)?;
    Ok(stage.minutes_ago(48).save_in_editor(NOTATION)?)
}

fn ask_claude(stage: &mut Stage) -> Result<(), StageError> {
    let mut claude = Conversation::new(stage);

    claude.prompt(31, "Write the greedy algorithm from this week's meeting notes")?;
    claude.read(MEETINGS, 8);
    claude.write(CODE)?;
    claude.reply("I wrote drafts/contract.py.");

    claude.prompt(22, "Give plan.md a better title")?;
    claude.read(PLAN, 3);
    claude.write(PLAN_BY_CLAUDE)?;
    claude.reply("The plan has a new title.");
    claude.stage.minutes_ago(15).save_in_editor(PLAN_LATER)?;

    claude.prompt(9, "Put the symbols in notation.md into a table")?;
    claude.read(NOTATION, 5);
    claude.write(NOTATION_BY_CLAUDE)?;
    claude.reply("The symbols are now in a table.");

    claude.prompt(5, "Clean up any leftover temporary files")?;
    let drafts = [
        INTRODUCTION,
        BACKGROUND,
        RESULTS,
        KOREAN_ABSTRACT,
        CODE,
        MEETINGS,
        SPANISH_ABSTRACT,
        PROOF,
    ];
    claude.remove_folder("drafts/", &drafts)?;
    claude.reply("I removed the drafts folder. The project is tidy now.");
    Ok(claude.end()?)
}

#[cfg(test)]
mod tests;
