//! The pane that shows what a restore would do.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph};

use super::frame::pane;
use crate::diff::{self, Row};
use crate::timeline::Fidelity;
use crate::tui::fit;
use crate::tui::preview::{Preview, hunk_of};
use crate::tui::state::{Focus, State};
use crate::words::say;

/// Search matches are marked in this much of a line.
const MARKED_BYTES: usize = 20_000;

pub fn draw(frame: &mut Frame, state: &State, preview: &Preview, area: Rect) {
    let block = pane(state, state.focus == Focus::Detail).title(title(state, preview, area.width));
    let (summary, [summary_area, rows_area]) = split(state, preview, area);
    let size = rows_area.as_size();
    frame.render_widget(block.title_bottom(position(state, preview, size)), area);
    frame.render_widget(Paragraph::new(summary), summary_area);
    let lines =
        preview.in_view(size).flat_map(|row| lines(state, preview, preview.rows[row], size));
    let lines: Vec<_> = lines.skip(preview.top.1).take(size.height.into()).collect();
    frame.render_widget(Paragraph::new(lines), rows_area);
}

/// The room that the rows have in a pane of this area.
pub fn rows_size(state: &State, preview: &Preview, area: Rect) -> Size {
    split(state, preview, area).1[1].as_size()
}

fn split(state: &State, preview: &Preview, area: Rect) -> (Vec<Line<'static>>, [Rect; 2]) {
    let inner = Block::bordered().inner(area);
    let mut summary = summary(state, preview, usize::from(inner.width).saturating_sub(1));
    summary.extend((inner.height > 14).then(Line::default));
    let height = (summary.len() as u16).min(inner.height * 2 / 3);
    (summary, Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(inner))
}

fn title(state: &State, preview: &Preview, width: u16) -> Line<'static> {
    let (words, version) = (&state.words, &preview.subject.version);
    let copy = words.when(version.time(), state.now);
    let course = match &preview.subject.base {
        _ if preview.stands_alone() => say!(words, "title-document", copy = copy),
        Some(base) => {
            say!(words, "title-between", base = words.when(base.time(), state.now), copy = copy)
        }
        None if preview.diff.old.exists => say!(words, "title-from-disk", copy = copy),
        None => say!(words, "title-from-nothing", copy = copy),
    };
    let course = Span::styled(format!(" · {course} "), Style::reset());
    let name = fit::end(
        &words.version_name(version),
        usize::from(width).saturating_sub(course.width() + 3),
    );
    Line::from(vec![Span::styled(format!(" {name}"), Style::reset().bold()), course])
}

fn summary(state: &State, preview: &Preview, width: usize) -> Vec<Line<'static>> {
    let (words, theme, version) = (&state.words, state.theme, &preview.subject.version);
    let wrap = |text: &str, style| fit::wrap(" ".into(), text, style, width);
    let is_whole = preview.stands_alone();
    let headline = match preview.merge {
        _ if is_whole => words.extent(version),
        Some((_, true)) => say!(words, "diff-conflict"),
        Some((counts, false)) => words.line_counts(counts),
        None => words.diff_summary(&preview.diff),
    };
    let mut lines = wrap(&headline, Style::new().bold());
    lines.extend(preview.subject.remarks.iter().flat_map(|remark| wrap(remark, Style::new())));

    let quality = if version.fidelity == Fidelity::Exact { theme.good() } else { theme.caution() };
    let quality = Span::styled(fit::start(&format!(" {}", words.quality(version)), width), quality);
    let origin = [
        Some(preview.subject.stores.clone()).filter(|it| !it.is_empty()),
        version.occasion().map(|it| say!(words, "occasion", occasion = it)),
    ];
    let origin: String =
        origin.into_iter().flatten().flat_map(|part| [" · ".into(), part]).collect();
    let origin =
        Span::styled(fit::start(&origin, width.saturating_sub(quality.width())), theme.faint());
    lines.push(Line::from(vec![quality, origin]));

    if let Some(extraction) = words.extraction(&preview.diff.new) {
        lines.extend(wrap(&extraction, theme.caution()));
    }
    if version.path.is_none() && version.guessed_paths.len() > 1 {
        let guesses: Vec<_> = version.guessed_paths.iter().map(|guess| words.path(guess)).collect();
        lines.extend(wrap(&say!(words, "guesses", paths = guesses.join(", ")), theme.caution()));
    }
    let asides: Vec<_> = preview.diff.asides.iter().map(|aside| words.aside(aside)).collect();
    if !asides.is_empty() && !preview.is_document {
        lines.extend(wrap(&asides.join(" "), theme.caution()));
    }
    lines
}

fn position(state: &State, preview: &Preview, size: Size) -> Line<'static> {
    let (words, hunks) = (&state.words, preview.diff.hunks.len());
    let change = (state.focus == Focus::Detail && hunks > 0 && !preview.is_document)
        .then(|| say!(words, "position-change", number = preview.hunk + 1, total = hunks));
    let ticked = (!preview.ticked.is_empty())
        .then(|| say!(words, "position-ticked", count = preview.ticked.len()));
    let below = preview.rows.len() - preview.in_view(size).end;
    let more = (below > 0)
        .then(|| say!(words, "position-more", count = below, lines = words.count(below)));
    let parts: Vec<_> =
        [change, ticked, more].into_iter().flatten().map(|part| format!(" {part} ")).collect();
    Line::styled(parts.join("·"), state.theme.faint()).right_aligned()
}

fn lines(state: &State, preview: &Preview, row: Row, size: Size) -> Vec<Line<'static>> {
    let theme = state.theme;
    let (line, sign, (tint, emphasis)) = match row {
        Row::Skipped(count) => {
            let skipped = format!(" ⋯ {}", say!(state.words, "diff-skipped", count = count));
            return vec![Line::styled(skipped, theme.faint())];
        }
        Row::Same { new, .. } => (diff::Line::New(new), "  ", Default::default()),
        Row::Changed { line: line @ diff::Line::Old(_), .. } => (line, "- ", theme.going()),
        Row::Changed { line, .. } if preview.diff.old.line_count() == 0 => {
            (line, "+ ", Default::default())
        }
        Row::Changed { line, .. } => (line, "+ ", theme.coming()),
    };
    let text = preview.diff.text(line);
    let mut styles = vec![(0..text.len(), tint)];
    if let Some(paint) = preview.paints.get(&line) {
        styles.extend(paint.tones.iter().map(|(range, tone)| (range.clone(), theme.tone(*tone))));
        styles.extend(paint.changed.iter().map(|range| (range.clone(), emphasis)));
    }
    let marked = &text[..text.floor_char_boundary(MARKED_BYTES)];
    let is_the_match = preview.subject.line.map(diff::Line::New) == Some(line);
    if state.search.is_on() && (is_the_match || state.search.query.is_in(marked)) {
        styles.extend(
            state.search.query.locate(marked).into_iter().map(|range| (range, theme.matched())),
        );
    }

    let width = preview.text_width(size);
    let numbers = numbers(preview, row, size);
    let sign_style = tint.patch(if sign == "- " { theme.harm() } else { theme.good() }).bold();
    let pieces = fit::breaks(text, width).into_iter().enumerate();
    let drawn = pieces.map(|(number, piece)| {
        let numbers = if number == 0 { numbers.clone() } else { " ".repeat(numbers.len()) };
        let mut spans = vec![
            marker(state, preview, row),
            Span::styled(numbers, theme.faint()),
            Span::styled(sign, sign_style),
        ];
        spans.extend(fit::styled(text, piece, &styles));
        let used: usize = spans.iter().map(Span::width).sum();
        spans.push(Span::styled(" ".repeat(usize::from(size.width).saturating_sub(used)), tint));
        Line::from(spans)
    });
    drawn.collect()
}

fn marker(state: &State, preview: &Preview, row: Row) -> Span<'static> {
    let is_current = state.focus == Focus::Detail && hunk_of(row) == Some(preview.hunk);
    match hunk_of(row) {
        Some(hunk) if preview.ticked.contains(&hunk) => Span::styled(
            "✓",
            if is_current { state.theme.good().reversed() } else { state.theme.good() },
        ),
        _ if is_current => Span::styled("▌", state.theme.accent()),
        _ => Span::raw(" "),
    }
}

fn numbers(preview: &Preview, row: Row, size: Size) -> String {
    let (old, new) = match row {
        Row::Same { old, new } => (Some(old), Some(new)),
        Row::Changed { line: diff::Line::Old(old), .. } => (Some(old), None),
        Row::Changed { line: diff::Line::New(new), .. } => (None, Some(new)),
        Row::Skipped(_) => (None, None),
    };
    let (old, new) =
        (old.map(|old| old + 1), new.map(|new| preview.subject.version.line_in_file(new + 1)));
    let (columns, digits) = preview.numbering(size);
    let column = |number: Option<usize>| {
        format!("{:>digits$} ", number.map(|it| it.to_string()).unwrap_or_default())
    };
    if columns == 2 { column(old) + &column(new) } else { column(new.or(old)) }
}
