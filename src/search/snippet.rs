//! A matching line, cut down to fit among results.

use super::query::Query;

/// How many bytes of a long line are shown, and how many of them come before the match.
const SNIPPET: usize = 400;
const LEAD_IN: usize = 60;

/// A line as it is shown among results.
pub fn snippet(line: &str, query: &Query) -> String {
    let line = line.trim_end_matches(['\r', '\n']);
    if line.len() <= SNIPPET {
        return line.into();
    }
    // Locating is slow, so it is done only in the piece that holds the match.
    let pieces = (0..line.len()).step_by(SNIPPET).map(|start| line.floor_char_boundary(start));
    let mut pieces =
        pieces.map(|start| (start, &line[start..line.floor_char_boundary(start + 2 * SNIPPET)]));
    let (start, piece) = pieces.find(|(_, piece)| query.is_in(piece)).unwrap_or((0, ""));
    around(line, start + query.locate(piece).first().map_or(0, |range| range.start))
}

/// The part of a line around a place in it.
pub fn around(line: &str, place: usize) -> String {
    if line.len() <= SNIPPET {
        return line.into();
    }
    let start = line.floor_char_boundary(place.saturating_sub(LEAD_IN));
    let end = line.floor_char_boundary(start + SNIPPET);
    let mark = |cut: bool| if cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), &line[start..end], mark(end < line.len()))
}
