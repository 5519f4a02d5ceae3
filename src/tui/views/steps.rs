//! The pane beside the list, for a session, a prompt, a step or a file's story.

use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::page::Page;
use crate::history::Step;
use crate::text;
use crate::timeline::{Action, Event};
use crate::tui::fit;
use crate::tui::outline::{Group, GroupKind};
use crate::tui::state::State;
use crate::tui::step_diff::StepDiff;
use crate::words::say;

const LINES_SHOWN: usize = 200;

pub fn group_title(state: &State, group: &Group) -> String {
    let words = &state.words;
    match &group.kind {
        GroupKind::Session(agent, Some(first)) => format!("{agent} · {}", words.prompt(first)),
        GroupKind::Session(agent, None) => text::printable(agent).into(),
        GroupKind::Prompt(prompt) => words.prompt(prompt),
        GroupKind::Day => say!(words, "group-day"),
    }
}

pub fn group(page: &mut Page, state: &State, group: &Group) {
    page.text(&group_title(state, group), Style::new().bold());
    if !matches!(group.kind, GroupKind::Day) {
        page.text(&text::printable(&group.id), state.theme.faint());
    }
    page.gap();
    let steps = group.steps.iter().map(|&step| &*state.list.picture.steps.0[step]);
    list(
        page,
        state,
        steps.map(|step| (step, say!(state.words, "files-exactly", files = step.files.len()))),
    );
}

/// Every change to the selected file, and who made it.
pub fn story(page: &mut Page, state: &State) {
    let (picture, Some(file)) = (&state.list.picture, state.list.change()) else { return };
    page.text(
        &say!(state.words, "heading-story", file = state.short_path(&file.last_name)),
        Style::new().bold(),
    );
    page.text(&say!(state.words, "story-advice"), state.theme.faint());
    page.gap();
    let changes = picture.outline.changes_of(&file.last_name).iter().map(|&(step, file)| {
        let step = &*picture.steps.0[step];
        (step, state.words.change(&step.files[file]))
    });
    list(page, state, changes);
}

fn list<'s>(
    page: &mut Page,
    state: &State,
    steps: impl ExactSizeIterator<Item = (&'s Step, String)>,
) {
    let (words, more) = (&state.words, steps.len().saturating_sub(LINES_SHOWN));
    for (step, remark) in steps.take(LINES_SHOWN) {
        let title = words.step_title(step, &state.list.picture.timeline);
        page.item(
            &format!("{} ", words.when(step.time, state.now)),
            &format!("{title} · {remark}"),
            Style::new(),
        );
    }
    if more > 0 {
        page.text(&say!(words, "and-more", count = more), state.theme.faint());
    }
}

pub fn step(page: &mut Page, state: &State, diff: &StepDiff) {
    let (words, theme) = (&state.words, state.theme);
    let Some((step, only)) = state.list.step().filter(|(step, _)| step.id == diff.step) else {
        return;
    };
    page.text(&words.step_title(step, &state.list.picture.timeline), Style::new().bold());
    match step.event() {
        Some(event) => circumstances(page, state, event),
        None => page.text(&words.moment(step.time), theme.faint()),
    }
    for shown in &diff.files {
        let Some(file) = step.files.get(shown.place) else { continue };
        let what = shown
            .counts
            .filter(|_| file.moved_from.is_none())
            .map_or_else(|| words.change(file), counts);
        page.heading(&format!("{}  {what}", state.short_path(&file.path)));
        if shown.counts.is_none() && file.moved_from.is_none() {
            page.text(&say!(words, "change-not-recorded"), theme.faint());
        }
        for (sign, line) in &shown.rows {
            let style = match sign {
                '+' => theme.coming().0,
                '-' => theme.going().0,
                _ => theme.faint(),
            };
            let piece = 0..fit::prefix(line, page.width.saturating_sub(3));
            let text = fit::styled(line, piece.clone(), &[(piece, style)]);
            page.lines.push(Line::from_iter(
                [Span::styled(format!(" {sign} "), style)].into_iter().chain(text),
            ));
        }
    }
    if let (None, more @ 1..) = (only, step.files.len().saturating_sub(diff.files.len())) {
        page.text(&say!(words, "and-more", count = more), theme.faint());
    }
}

/// When it happened, what had been asked for, and all of a long command.
pub fn circumstances(page: &mut Page, state: &State, event: &Event) {
    let (words, faint) = (&state.words, state.theme.faint());
    let prompt = event.prompt.as_ref().map(|prompt| words.prompt(prompt));
    page.text(
        &std::iter::once(words.moment(event.time)).chain(prompt).collect::<Vec<_>>().join(" · "),
        faint,
    );
    match &event.action {
        Action::Ran(told) if !told.contains('\n') => {}
        Action::Ran(told) | Action::Git(_, told) => {
            told.lines()
                .take(LINES_SHOWN)
                .for_each(|line| page.item("│ ", &text::printable(line), faint));
        }
        _ => {}
    }
}

pub fn counts((added, removed): (usize, usize)) -> String {
    format!("+{added} -{removed}")
}
