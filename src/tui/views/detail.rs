//! The pane beside the list, for whatever is not a diff.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::frame::{more_below, pane};
use super::page::Page;
use super::steps;
use crate::history::Incident;
use crate::timeline::StoreId;
use crate::tui::list::{Fold, Item};
use crate::tui::state::{Detail, Focus, State, View};
use crate::words::{Section, say};

/// More files than this are left to the plan, which lists them all.
const FILES_SHOWN: usize = 200;

pub fn draw(frame: &mut Frame, state: &State, area: Rect) {
    let lines = page(state, area).lines;
    let block = pane(state, state.focus == Focus::Detail);
    let block = block.title_bottom(more_below(
        state,
        lines.len().saturating_sub(state.scroll),
        block_height(area),
    ));
    frame.render_widget(
        Paragraph::new(Vec::from_iter(lines.into_iter().skip(state.scroll))).block(block),
        area,
    );
}

/// How far the pane can scroll.
pub fn overflow(state: &State, area: Rect) -> usize {
    page(state, area).lines.len().saturating_sub(block_height(area))
}

fn block_height(area: Rect) -> usize {
    area.height.saturating_sub(2).into()
}

fn page(state: &State, area: Rect) -> Page {
    let mut page = Page::new(area.width.saturating_sub(2));
    match (&state.detail, state.list.item()) {
        _ if state.view == View::Writers => writers(&mut page, state),
        (_, Some(Item::Store { store, versions })) => {
            self::store(&mut page, state, *store, *versions)
        }
        (_, Some(Item::Fold(Fold::PossibleLosses, _))) => {
            page.text(&say!(state.words, "fold-possible-explained"), Style::new());
        }
        (_, Some(Item::Fold(Fold::AllVersions, _))) => {
            page.text(&say!(state.words, "fold-versions-explained"), Style::new());
        }
        _ if let Some(incident) = state.list.incident() => {
            self::incident(&mut page, state, incident)
        }
        _ if let Some(group) = state.list.group() => steps::group(&mut page, state, group),
        (_, Some(Item::File { .. })) => steps::story(&mut page, state),
        (Detail::Step(diff), _) => steps::step(&mut page, state, diff),
        (Detail::NoCopy(sections), _) => no_copy(&mut page, state, sections),
        (Detail::Failed(reason), _) => page.text(reason, state.theme.caution()),
        (Detail::Diff(_) | Detail::Nothing, _) => {}
    }
    page
}

fn incident(page: &mut Page, state: &State, incident: &Incident) {
    let (words, theme, losses) = (&state.words, state.theme, &incident.losses);
    page.text(&words.incident(incident), Style::new().bold());
    incident.cause.iter().for_each(|event| steps::circumstances(page, state, event));
    page.gap();
    page.text(&words.toll(incident), Style::new());
    for loss in losses.iter().take(FILES_SHOWN) {
        let (mark, copy, style) = match &loss.copy {
            Some(copy) if loss.has_complete_copy() => {
                ("✓ ", words.fidelity(copy.fidelity), Style::new())
            }
            Some(copy) => {
                ("! ", words.outdated(loss).unwrap_or_else(|| words.quality(copy)), theme.caution())
            }
            None => ("✖ ", say!(words, "no-copy"), theme.harm()),
        };
        page.item(mark, &format!("{} · {copy}", words.loss_name(loss)), style);
    }
    if losses.len() > FILES_SHOWN {
        page.text(&say!(words, "and-more", count = losses.len() - FILES_SHOWN), theme.faint());
    }
}

fn no_copy(page: &mut Page, state: &State, sections: &[Section]) {
    if let Some(loss) = state.list.loss() {
        page.text(
            &say!(state.words, "no-versions-of", path = state.words.loss_name(loss)),
            Style::new().bold(),
        );
    }
    for section in sections {
        page.heading(&section.heading);
        section.items.iter().for_each(|item| page.item("· ", item, Style::new()));
    }
}

fn store(page: &mut Page, state: &State, store: StoreId, versions: usize) {
    let (words, theme, visit) =
        (&state.words, state.theme, state.list.picture.timeline.visit(store));
    page.text(
        &format!("{}: {}", words.store(&visit.store), words.holdings(visit, versions)),
        Style::new().bold(),
    );
    page.text(&words.full_path(&visit.store.place), Style::new());
    page.text(&format!("--source {}", visit.store.source), theme.faint());
    page.gap();
    if visit.found && visit.store.short_lived {
        page.text(&say!(words, "store-short-lived"), theme.caution());
    }
    if visit.problem_count > 0 {
        page.heading(&say!(words, "page-unreadable"));
        words.problems(visit).iter().for_each(|problem| page.item("! ", problem, theme.caution()));
    } else if visit.found && state.picture.complete {
        page.text(&say!(words, "store-read-whole"), theme.good());
    }
}

fn writers(page: &mut Page, state: &State) {
    let (words, theme, survey) = (&state.words, state.theme, &state.survey);
    let place = words.path(state.watched.as_deref().unwrap_or(&state.host.cwd));
    page.heading(&say!(words, "writers-of", place = place));
    if survey.blockers.is_empty() {
        page.item("✓ ", &say!(words, "writers-clear"), theme.good());
    }
    for blocker in &survey.blockers {
        page.item("✖ ", &words.blocker(blocker), theme.harm());
        page.item("  ", &words.cure(blocker), Style::new());
    }
    survey.notes.iter().for_each(|note| page.item("· ", &words.note(note), Style::new()));
    survey
        .blind_spots
        .iter()
        .for_each(|spot| page.item("? ", &words.blind_spot(spot), theme.faint()));
    page.lines.push(Line::default());
    page.text(&say!(words, "writers-advice"), theme.faint());
}
