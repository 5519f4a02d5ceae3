//! Dialogs: text that can scroll, above a question that is always in view.

use ratatui::Frame;
use ratatui::layout::{Constraint, Flex, Layout, Position, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use unicode_width::UnicodeWidthStr;

use super::areas::{Areas, Spot, under};
use super::frame::{more_below, pane};
use super::page::Page;
use super::sheet::Sheet;
use super::{bars, diff, help, plan};
use crate::tui::dialog::{Dialog, Place, PlaceFor, Report, Working};
use crate::tui::keys::{Command, Motion};
use crate::tui::state::{Detail, State};
use crate::words::say;

const WIDEST: u16 = 104;

struct Frames {
    outer: Rect,
    body: Rect,
    foot: Rect,
    last_line: Rect,
}

pub fn draw(frame: &mut Frame, state: &State, dialog: &Dialog, areas: &Areas) {
    let sheet = sheet(state, dialog, areas);
    let hints = sheet.hints.iter().map(|(command, name)| (command.label(), name.clone()));
    frame.render_widget(bars::footer(state, hints), areas.footer);
    if let (true, Detail::Diff(preview)) = (state.shows_diff(), &state.detail) {
        return diff::draw(frame, state, preview, areas.body());
    }

    let frames = Frames::of(&sheet, dialog, areas);
    let top = first_line(state, &sheet, &frames);
    let more = more_below(
        state,
        sheet.body.lines.len() - top + sheet.unwritten,
        frames.body.height.into(),
    );
    let title = Span::styled(format!(" {} ", sheet.title), Style::reset().bold());
    frame.render_widget(pane(state, true).title(title).title_bottom(more), frames.outer);
    frame.render_widget(Paragraph::new(sheet.body.lines[top..].to_vec()), frames.body);
    if let Some(line) = sheet.foot.lines.last().filter(|_| sheet.takes_typing) {
        frame.set_cursor_position(Position::new(
            frames.foot.x + line.width() as u16,
            frames.foot.bottom().saturating_sub(1),
        ));
    }
    frame.render_widget(Paragraph::new(sheet.foot.lines), frames.foot);
    match (dialog, dialog.choice()) {
        (Dialog::Place(place), _) => {
            bars::input(frame, state, &place.input, ("", true), frames.last_line)
        }
        (_, Some(choice)) => {
            frame.render_widget(buttons(state, &sheet.buttons, choice.selected), frames.last_line)
        }
        _ => {}
    }
}

pub fn overflow(state: &State, dialog: &Dialog, areas: &Areas) -> usize {
    let sheet = sheet(state, dialog, areas);
    let frames = Frames::of(&sheet, dialog, areas);
    sheet
        .body
        .lines
        .len()
        .saturating_sub(usize::from(frames.body.height) + above_cursor(&sheet, &frames))
}

pub fn spot(state: &State, dialog: &Dialog, areas: &Areas, at: Position) -> Option<Spot> {
    let sheet = sheet(state, dialog, areas);
    let last_line = Frames::of(&sheet, dialog, areas).last_line;
    if areas.footer.contains(at) {
        under(
            at.x.into(),
            sheet.hints.iter().map(|hint| (Spot::Hint(hint.0), bars::hint_width(hint))),
        )
    } else {
        let buttons = sheet
            .buttons
            .iter()
            .enumerate()
            .map(|(button, name)| (Spot::Button(button), name.width() + 7));
        under(at.x.saturating_sub(last_line.x).into(), buttons)
            .filter(|_| last_line.contains(at) && !state.shows_diff())
    }
}

fn first_line(state: &State, sheet: &Sheet, frames: &Frames) -> usize {
    (above_cursor(sheet, frames) + state.scroll)
        .min(sheet.body.lines.len().saturating_sub(frames.body.height.into()))
}

/// How many lines must scroll away for the cursor to be in view.
fn above_cursor(sheet: &Sheet, frames: &Frames) -> usize {
    sheet
        .cursor
        .as_ref()
        .map_or(0, |cursor| cursor.end.saturating_sub(frames.body.height.into()).min(cursor.start))
}

impl Frames {
    fn of(sheet: &Sheet, dialog: &Dialog, areas: &Areas) -> Self {
        use Constraint::{Fill, Length};
        let last_line = u16::from(!sheet.buttons.is_empty() || matches!(dialog, Dialog::Place(_)));
        let foot = sheet.foot.lines.len() as u16;
        let gap = u16::from(foot + last_line > 0);
        let height = (sheet.body.lines.len().min(1000) as u16) + gap + foot + last_line + 2;
        let [outer] =
            Layout::horizontal([Length(width(areas))]).flex(Flex::Center).areas(areas.body());
        // Below the status and not in the middle, so that it keeps still while its height changes.
        let [_, outer, _] = Layout::vertical([
            Constraint::Max(u16::from(height < outer.height)),
            Length(height),
            Fill(1),
        ])
        .areas(outer);
        let inner = outer.inner(ratatui::layout::Margin::new(1, 1));
        let [body, _, foot, last_line] =
            Layout::vertical([Fill(1), Length(gap), Length(foot), Length(last_line)]).areas(inner);
        Self { outer, body, foot, last_line }
    }
}

fn width(areas: &Areas) -> u16 {
    areas.body().width.min(WIDEST)
}

fn buttons(state: &State, names: &[String], selected: usize) -> Line<'static> {
    let spans = names.iter().enumerate().flat_map(|(button, name)| {
        let (marker, style) = if button == selected {
            ("▶", state.theme.accent().reversed().bold())
        } else {
            (" ", Style::new())
        };
        [
            Span::styled(format!(" {marker}"), state.theme.accent()),
            Span::styled(format!("[ {name} ]"), style),
            " ".into(),
        ]
    });
    spans.collect()
}

fn sheet(state: &State, dialog: &Dialog, areas: &Areas) -> Sheet {
    let (words, width) = (&state.words, width(areas).saturating_sub(2));
    let (body, foot) = (Page::new(width), Page::new(width));
    let mut sheet = Sheet {
        title: String::new(),
        body,
        cursor: None,
        unwritten: 0,
        foot,
        buttons: Vec::new(),
        takes_typing: false,
        hints: Vec::new(),
    };
    let cancel = (Command::Back, say!(words, "hint-cancel"));
    let choose = [
        (Command::IntoDiff, say!(words, "hint-choose")),
        (Command::Restore, say!(words, "hint-confirm")),
        cancel.clone(),
    ];
    match dialog {
        Dialog::Help => {
            sheet.title = say!(words, "help-title");
            help::write(&mut sheet.body, state);
            sheet.hints = vec![
                (Command::Move(Motion::Down), say!(words, "hint-scroll")),
                (Command::Back, say!(words, "hint-close")),
            ];
        }
        Dialog::Place(place) => self::place(&mut sheet, state, place),
        Dialog::Planning(_) => {
            sheet.title = say!(words, "review-title");
            sheet.body.text(&say!(words, "working-planning"), Style::new());
            sheet.hints = vec![cancel];
        }
        Dialog::Review(review) => {
            plan::write(&mut sheet, state, review, areas.body().height.into())
        }
        Dialog::Stop(session, _) => {
            sheet.title = say!(words, "stop-title", agent = session.agent);
            let (name, folder) = (words.session(session), words.folder_of(session));
            sheet.body.text(
                &say!(words, "stop-question", session = name, pid = session.pid(), folder = folder),
                Style::new().bold(),
            );
            sheet.body.gap();
            sheet.body.text(&say!(words, "stop-advice"), Style::new());
            sheet.buttons = vec![say!(words, "button-cancel"), say!(words, "button-stop")];
            sheet.hints = choose.into();
        }
        Dialog::Interrupted(restore, _) => {
            sheet.title = say!(words, "interrupted-title");
            sheet.body.text(&words.interrupted(restore, state.now), Style::new());
            sheet.body.text(&say!(words, "interrupted-choice"), Style::new());
            sheet.buttons = vec![
                say!(words, "button-later"),
                say!(words, "button-finish"),
                say!(words, "button-roll-back"),
            ];
            sheet.hints = choose.into();
        }
        Dialog::Working(working) => self::working(&mut sheet, state, working),
        Dialog::Report(report) => self::report(&mut sheet, state, report),
    }
    let mut room = usize::from(state.size.width);
    let essential = sheet.hints.last().map_or(0, bars::hint_width);
    sheet.hints.retain(|hint| {
        let fits = hint.0 == Command::Back || bars::hint_width(hint) + essential <= room;
        room -= if fits { bars::hint_width(hint).min(room) } else { 0 };
        fits
    });
    sheet
}

fn place(sheet: &mut Sheet, state: &State, place: &Place) {
    let words = &state.words;
    let (title, question, go) = match &place.purpose {
        PlaceFor::Saving(_) => {
            (say!(words, "save-title"), say!(words, "save-question"), say!(words, "hint-save-here"))
        }
        PlaceFor::Restoring(_) => (
            say!(words, "where-title"),
            say!(words, "where-question"),
            say!(words, "hint-see-plan"),
        ),
        PlaceFor::Folder(time) => {
            let question = match time {
                Some(time) => say!(words, "folder-question-at", time = words.moment(*time)),
                None => say!(words, "folder-question"),
            };
            (say!(words, "folder-title"), question, say!(words, "hint-see-plan"))
        }
    };
    sheet.title = title;
    sheet.body.text(&question, Style::new());
    if place.suggestions.len() > 1 {
        sheet.body.gap();
        for suggestion in &place.suggestions {
            let is_current = suggestion == place.input.value();
            sheet.body.item(
                if is_current { "▶ " } else { "  " },
                suggestion,
                if is_current { Style::new() } else { state.theme.faint() },
            );
        }
    }
    place.problem.iter().for_each(|problem| sheet.foot.item("! ", problem, state.theme.caution()));
    sheet.hints.push((Command::Restore, go));
    sheet.hints.extend(
        (place.suggestions.len() > 1)
            .then(|| (Command::Move(Motion::Down), say!(words, "hint-suggestion"))),
    );
    sheet.hints.push((Command::Back, say!(words, "hint-cancel")));
}

fn working(sheet: &mut Sheet, state: &State, working: &Working) {
    sheet.title = working.title.clone();
    match working.progress {
        Some(progress) => {
            let width = sheet.body.width.saturating_sub(2);
            let filled = width * progress.done / progress.total.max(progress.done).max(1);
            let count = format!(
                "{}/{}",
                state.words.count(progress.done),
                state.words.count(progress.total)
            );
            sheet.body.text(&format!("{} {count}", state.words.step(progress.step)), Style::new());
            sheet.body.text(
                &format!("{}{}", "█".repeat(filled), "░".repeat(width - filled)),
                state.theme.accent(),
            );
        }
        None => sheet.body.text(&say!(state.words, "working-wait"), Style::new()),
    }
    sheet.hints.push((Command::Back, say!(state.words, "hint-cancel")));
}

fn report(sheet: &mut Sheet, state: &State, report: &Report) {
    let (words, theme) = (&state.words, state.theme);
    sheet.title =
        if report.succeeded { say!(words, "report-done") } else { say!(words, "report-not-done") };
    let (mark, style) = if report.succeeded {
        ("✓ ", theme.good().bold())
    } else {
        ("! ", theme.caution().bold())
    };
    for (number, sentence) in report.sentences.iter().enumerate() {
        if number == 0 {
            sheet.body.item(mark, sentence, style)
        } else {
            sheet.body.item("  ", sentence, Style::new())
        }
    }
    sheet.hints.extend(report.can_undo.then(|| (Command::Undo, say!(words, "hint-undo"))));
    sheet.hints.push((Command::Back, say!(words, "hint-close")));
}
