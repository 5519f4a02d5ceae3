//! The lines above and below the panes: status, search, warnings and keys.

use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use tui_input::Input;
use unicode_width::UnicodeWidthStr;

use crate::tui::fit;
use crate::tui::keys::Command;
use crate::tui::list::Item;
use crate::tui::outline::GroupKind;
use crate::tui::state::{Detail, Focus, Notice, State, View};
use crate::words::say;
use crate::writers::Blocker;

const PROMPT: &str = " › ";
const BETWEEN_HINTS: usize = 2;
const BANNER_LINES: usize = 3;

pub fn status(state: &State, width: usize) -> Line<'static> {
    let (words, timeline) = (&state.words, &state.picture.timeline);
    let stores = say!(
        words,
        "status-stores",
        count = timeline.visits.iter().filter(|visit| visit.found).count()
    );
    let counts = format!("{} · {stores}", words.versions(timeline.versions.len()));
    let troubled = timeline.visits.iter().filter(|visit| visit.problem_count > 0).count();
    let progress = match troubled {
        _ if !state.is_settled() => Some(say!(words, "status-reading")),
        0 => None,
        _ => Some(say!(words, "status-troubled", count = troubled)),
    };
    let promise = if state.has_written {
        say!(words, "status-undoable")
    } else {
        say!(words, "status-looking")
    };
    let mut right: Vec<_> = progress
        .map(|it| Span::styled(format!(" · {it}"), state.theme.caution()))
        .into_iter()
        .collect();
    let name = Span::styled(" unlose", state.theme.accent().bold());
    let room =
        width.saturating_sub(name.width() + right.iter().map(Span::width).sum::<usize>() + 1);
    let promise = fit::start(&format!(" · {promise}"), room);
    if promise.width() + counts.width() < room {
        right.insert(0, Span::styled(counts, state.theme.faint()));
    }
    fit::spread(vec![name, promise.into()], right, width.saturating_sub(1))
}

pub fn search(frame: &mut Frame, state: &State, area: Rect) {
    let hint = say!(state.words, "search-hint");
    let has_cursor = state.dialog.is_none();
    input(frame, state, &state.search.input, (&hint, has_cursor), area);
}

/// A line that is being typed, or a hint in its place.
pub fn input(
    frame: &mut Frame,
    state: &State,
    input: &Input,
    (hint, has_cursor): (&str, bool),
    area: Rect,
) {
    let prompt = PROMPT.width() as u16;
    let field = Rect { x: area.x + prompt, width: area.width.saturating_sub(prompt), ..area }
        .intersection(area);
    let scroll = input.visual_scroll(usize::from(field.width).saturating_sub(1));
    let text = match input.value() {
        "" => Span::styled(hint, state.theme.faint()),
        typed => typed.bold(),
    };
    frame.render_widget(Span::styled(PROMPT, state.theme.accent().bold()), area);
    frame.render_widget(Paragraph::new(text).scroll((0, scroll as u16)), field);
    if has_cursor {
        frame.set_cursor_position(Position::new(
            field.x + input.visual_cursor().saturating_sub(scroll) as u16,
            field.y,
        ));
    }
}

/// The most pressing thing to tell, if there is any.
pub fn banner(state: &State, width: usize) -> Vec<Line<'static>> {
    let (words, theme) = (&state.words, state.theme);
    let busy =
        state.survey.blockers.iter().find(|blocker| matches!(blocker, Blocker::Agent { .. }));
    let first = state.picture.incidents.first().filter(|incident| incident.is_sure());
    let is_by_agent = first.and_then(|it| it.cause.as_ref()).is_some_and(|it| it.session.is_some());
    let (mark, text, style) = match (&state.notice, busy) {
        (Some(Notice::Done(text)), _) => (" ✓ ", text.clone(), theme.good()),
        (Some(Notice::Problem(text)), _) => (" ! ", text.clone(), theme.caution()),
        (None, Some(busy)) => {
            let advice = [words.blocker(busy), words.cure(busy), say!(words, "banner-no-rewind")];
            (" ⚠ ", advice.join(" "), theme.caution())
        }
        (None, None) if let Some(base) = &state.pinned => {
            let (name, time) = (words.version_name(base), words.when(base.time(), state.now));
            (" ⇄ ", say!(words, "banner-comparing", name = name, time = time), theme.accent())
        }
        (None, None) if let Some(tip) = &state.tip => (" › ", tip.clone(), theme.accent()),
        (None, None) if is_by_agent && state.view == View::Lost && !state.has_written => {
            (" ! ", say!(words, "banner-no-rewind"), theme.caution())
        }
        (None, None) => return Vec::new(),
    };
    let mut lines = fit::wrap(Span::styled(mark, style), &text, style, width.saturating_sub(1));
    lines.truncate(BANNER_LINES);
    lines
}

/// The keys that do something now, most useful first, as many as fit. Help and the way out always do.
pub fn hints(state: &State, width: usize) -> Vec<(Command, String)> {
    let hint = |(command, key): (Command, &str)| {
        (command, say!(state.words, key, count = state.tick_count()))
    };
    let way_out = if state.can_go_back() { "hint-back" } else { "hint-quit" };
    let always = [(Command::Help, "hint-help"), (Command::Back, way_out)].map(hint);
    let mut room = width.saturating_sub(always.iter().map(hint_width).sum::<usize>());
    let fitting = possible(state)
        .into_iter()
        .map(hint)
        .take_while(|hint| room.checked_sub(hint_width(hint)).map(|left| room = left).is_some());
    fitting.chain(always).collect()
}

pub fn hint_width((command, name): &(Command, String)) -> usize {
    command.label().width() + 1 + name.width() + BETWEEN_HINTS
}

fn possible(state: &State) -> Vec<(Command, &'static str)> {
    let has_copy = state.list.version().is_some();
    let has_copies = state
        .list
        .incident()
        .is_some_and(|incident| incident.losses.iter().any(|loss| loss.copy.is_some()));
    let (in_diff, is_document) = match &state.detail {
        Detail::Diff(preview) => (state.focus == Focus::Detail, preview.is_document),
        _ => (false, false),
    };
    let enter = match state.list.item() {
        Some(Item::Session(_)) => Some("hint-stop"),
        _ if state.tick_count() > 0 => Some("hint-restore-ticked"),
        Some(Item::Fold(..) | Item::Group { .. }) if state.can_open_row() => Some("hint-open"),
        Some(Item::Fold(..) | Item::Group { .. }) => Some("hint-close"),
        Some(Item::Step { .. } | Item::Change { .. }) => Some("hint-undo-step"),
        Some(Item::File { .. }) => Some("hint-history"),
        Some(Item::Passage(_)) => Some("hint-bring-back"),
        _ if has_copies => Some("hint-restore-all"),
        _ => has_copy.then_some("hint-restore"),
    };
    let in_list = state.focus == Focus::List;
    let can_undo_all = state.list.group().is_some_and(|it| !matches!(it.kind, GroupKind::Day));
    let is_step = in_list && matches!(state.list.item(), Some(Item::Step { .. }));
    let candidates = [
        (Command::Restore, enter),
        (Command::UndoStep, can_undo_all.then_some("hint-undo-all")),
        (
            Command::IntoDiff,
            is_step.then_some(if state.can_open_row() { "hint-files" } else { "hint-read" }),
        ),
        (Command::Tick, (in_diff && !is_document).then_some("hint-tick-change")),
        (Command::NextChange, (in_diff && !is_document).then_some("hint-next-change")),
        (Command::Save, (has_copy || has_copies).then_some("hint-save")),
        (Command::NextView, in_list.then_some("hint-view")),
        (Command::Undo, state.has_written.then_some("hint-undo")),
        (
            Command::IntoDiff,
            (in_list && (has_copy || state.list.loss().is_some())).then_some("hint-read"),
        ),
        (
            Command::Document,
            has_copy.then_some(if is_document { "hint-changes" } else { "hint-document" }),
        ),
        (Command::RestoreFolder, (in_list && has_copy).then_some("hint-folder")),
        (Command::History, (in_list && has_copy).then_some("hint-history")),
        (Command::Dismiss, state.list.loss().map(|_| "hint-hide")),
        (Command::View, has_copy.then_some("hint-open")),
        (Command::Copy, has_copy.then_some("hint-copy")),
        (Command::Refresh, (!has_copy).then_some("hint-refresh")),
    ];
    candidates.into_iter().filter_map(|(command, key)| Some((command, key?))).collect()
}

pub fn footer(state: &State, hints: impl IntoIterator<Item = (String, String)>) -> Line<'static> {
    let spans = hints.into_iter().flat_map(|(key, name)| {
        [
            Span::styled(key, state.theme.accent().bold()),
            Span::styled(format!(" {name}{:BETWEEN_HINTS$}", ""), Style::new()),
        ]
    });
    std::iter::once(Span::raw(" ")).chain(spans).collect()
}
