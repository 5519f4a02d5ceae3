//! The plan of a restore, the state of the gate, and the question.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::page::Page;
use super::sheet::Sheet;
use crate::history::Work;
use crate::restore::Row;
use crate::tui::dialog::{Order, Review};
use crate::tui::fit;
use crate::tui::keys::Command;
use crate::tui::state::State;
use crate::words::say;

/// Each list below the rows shows this many paths. `unlose restore --dry-run` prints them all.
const PATHS_SHOWN: usize = 300;
const BLOCKERS_SHOWN: usize = 2;

pub fn write(sheet: &mut Sheet, state: &State, review: &Review, height: usize) {
    let plan = &review.plan;
    sheet.title = state.words.plan_title(plan, state.now);
    if let Order::Work(Work { steps, .. }) = &review.order
        && let [step] = &steps[..]
    {
        sheet
            .body
            .text(&state.words.step_title(step, &state.picture.timeline), state.theme.faint());
    }
    // Of thousands of rows, only those that can be in view are worded.
    let first = review.row.saturating_sub(height);
    for (place, row) in plan.rows().iter().enumerate().skip(first).take(2 * height) {
        let start = sheet.body.lines.len();
        self::row(&mut sheet.body, state, review, row, place == review.row);
        if place == review.row {
            sheet.cursor = Some(start..sheet.body.lines.len());
        }
    }
    sheet.unwritten = plan.rows().len().saturating_sub(first + 2 * height);
    if sheet.unwritten == 0 {
        left_out(&mut sheet.body, state, review);
    }

    gate(&mut sheet.foot, state, review);
    review
        .problem
        .iter()
        .for_each(|problem| sheet.foot.item("! ", problem, state.theme.caution().bold()));
    match plan.number() {
        _ if plan.rows().is_empty() && plan.is_idle() => {}
        Some(number) => {
            let question =
                format!(" {} ", say!(state.words, "review-type-number", number = number));
            sheet.foot.lines.push(Line::from(vec![
                question.bold(),
                Span::styled(review.typed.clone(), state.theme.accent().bold()),
            ]));
            sheet.takes_typing = true;
        }
        None => {
            sheet.buttons = vec![say!(state.words, "button-cancel"), say!(state.words, "button-go")]
        }
    }
    sheet.hints = hints(state, review);
}

fn row(page: &mut Page, state: &State, review: &Review, row: &Row, has_cursor: bool) {
    let (words, theme) = (&state.words, state.theme);
    let is_alone = review.plan.rows().len() == 1 && row.included;
    let lead = match (is_alone, has_cursor, row.included) {
        (true, ..) => "",
        (_, true, true) => "▶ [✓] ",
        (_, true, false) => "▶ [ ] ",
        (_, false, true) => "  [✓] ",
        (_, false, false) => "  [ ] ",
    };
    let (path, action) = (words.full_path(&row.path), words.plan_action(row.action()));
    let indent = " ".repeat(lead.chars().count() + 2);
    let style = if row.included { Style::new() } else { theme.faint() };
    if has_cursor {
        page.item(lead, &path, style.bold());
        page.item(&indent, &words.plan_now(row, state.now), style);
        let new = match (&review.order, &row.new) {
            (Order::Changes { .. }, Some(held)) => words.plan_new_mixed(held),
            _ => words.plan_new(row, state.now),
        };
        page.item(&indent, &new, style);
        row.lines.iter().for_each(|lines| page.item(&indent, &words.line_counts(*lines), style));
    } else {
        let action = Span::styled(
            format!(" {action}"),
            if row.now.is_some() { theme.caution() } else { theme.faint() },
        );
        let path = fit::end(&path, page.width.saturating_sub(indent.len() + action.width()));
        page.lines.push(fit::spread(
            vec![Span::styled(format!(" {lead}{path}"), style)],
            vec![action],
            page.width,
        ));
    }
    for caveat in &row.caveats {
        page.item(&format!("{indent}! "), &words.caveat(caveat, state.now), theme.caution());
    }
}

fn left_out(page: &mut Page, state: &State, Review { plan, .. }: &Review) {
    let words = &state.words;
    let mut list = |heading: String, items: &mut dyn ExactSizeIterator<Item = String>, style| {
        let more = items.len().saturating_sub(PATHS_SHOWN);
        if items.len() > 0 {
            page.heading(&heading);
        }
        items.take(PATHS_SHOWN).for_each(|item| page.item("· ", &item, style));
        (more > 0).then(|| page.text(&say!(words, "and-more", count = more), style));
    };
    let mut no_copy = plan.no_copy.iter().map(|path| words.full_path(path));
    list(say!(words, "plan-no-copy"), &mut no_copy, state.theme.harm());
    let mut barred = plan.left_alone.iter().map(|(path, obstacle)| words.obstacle(path, obstacle));
    list(say!(words, "plan-left-alone"), &mut barred, state.theme.caution());
    for lost in &plan.repositories {
        page.gap();
        for sentence in words.lost_repository(lost, false, state.now) {
            page.text(&sentence, state.theme.caution());
        }
    }
    if let Some(sentence) = words.out_of_reach(plan) {
        page.gap();
        page.text(&sentence, state.theme.caution());
    }
    if !plan.unchanged.is_empty() {
        page.gap();
        page.text(
            &say!(words, "plan-unchanged", count = plan.unchanged.len()),
            state.theme.faint(),
        );
    }
    if plan.rows().is_empty() && plan.is_idle() {
        page.heading(&say!(words, "restore-nothing-to-do"));
    }
}

fn gate(page: &mut Page, state: &State, review: &Review) {
    let (words, theme) = (&state.words, state.theme);
    if review.plan.is_idle() {
        return;
    }
    let Some(survey) = &review.survey else {
        return page.item("… ", &say!(words, "review-watching"), theme.faint());
    };
    survey
        .blind_spots
        .iter()
        .for_each(|spot| page.item("? ", &words.blind_spot(spot), theme.faint()));
    if survey.blockers.is_empty() {
        survey
            .notes
            .iter()
            .take(BLOCKERS_SHOWN)
            .for_each(|note| page.item("· ", &words.note(note), Style::new()));
        page.item("✓ ", &say!(words, "review-clear"), theme.good());
    }
    for blocker in survey.blockers.iter().take(BLOCKERS_SHOWN) {
        page.item(
            "✖ ",
            &format!("{} {}", words.blocker(blocker), words.cure(blocker)),
            theme.harm(),
        );
    }
    if survey.blockers.len() > BLOCKERS_SHOWN {
        page.item(
            "  ",
            &say!(words, "and-more", count = survey.blockers.len() - BLOCKERS_SHOWN),
            theme.harm(),
        );
    }
}

fn hints(state: &State, review: &Review) -> Vec<(Command, String)> {
    let (words, row) = (&state.words, review.plan.rows().get(review.row));
    let has_number = review.plan.number().is_some();
    let has_buttons = row.is_some() && !has_number && !review.has_conflict_here();
    let hints = if review.shows_diff {
        let has_next = review.row + 1 < review.plan.rows().len();
        let (is_picking, ticked) =
            (review.is_picking(), state.preview().map_or(0, |it| it.ticked.len()));
        vec![
            (ticked > 0)
                .then(|| (Command::Restore, say!(words, "hint-use-ticked", count = ticked))),
            is_picking.then(|| (Command::Tick, say!(words, "hint-tick-change"))),
            is_picking.then(|| (Command::NextChange, say!(words, "hint-next-change"))),
            review
                .has_conflict_here()
                .then(|| (Command::RestoreFolder, say!(words, "hint-take-all"))),
            has_next.then(|| (Command::IntoDiff, say!(words, "hint-next-file"))),
            Some((Command::Back, say!(words, "hint-back"))),
        ]
    } else {
        let toggle = row.filter(|row| review.plan.rows().len() > 1 || !row.included);
        let save = review.order.can_be_saved().then(|| (Command::Save, say!(words, "hint-save")));
        vec![
            review.has_conflict_here().then(|| (Command::Restore, say!(words, "hint-pick"))),
            // The way round a blocker must not be the hint that has no room.
            save.clone().filter(|_| review.is_blocked()),
            review
                .dismissable()
                .map(|pid| (Command::Dismiss, say!(words, "hint-dismiss", pid = pid))),
            has_buttons.then(|| (Command::IntoDiff, say!(words, "hint-choose"))),
            has_buttons.then(|| (Command::Restore, say!(words, "hint-confirm"))),
            toggle.map(|row| {
                (
                    Command::Tick,
                    if row.included {
                        say!(words, "hint-toggle-row")
                    } else {
                        say!(words, "hint-include-row")
                    },
                )
            }),
            row.map(|_| {
                (
                    if has_number { Command::IntoDiff } else { Command::Document },
                    say!(words, "hint-see-diff"),
                )
            }),
            save.filter(|_| !review.is_blocked()),
            Some((Command::Back, say!(words, "hint-cancel"))),
        ]
    };
    hints.into_iter().flatten().collect()
}
