//! Changes to a text as the editor spells them: a range of lines and columns, and what goes there.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct TextEdit {
    range: Range,
    text: Option<String>,
}

/// Lines and columns count from 1, columns in UTF-16 units.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Range {
    start_line_number: usize,
    start_column: usize,
    end_line_number: usize,
    end_column: usize,
}

/// The text after edits that were made at once, unless they overlap.
pub fn apply(text: &str, edits: &[TextEdit]) -> Option<String> {
    let placed = edits.iter().map(|TextEdit { range, text: new }| {
        let start = offset(text, range.start_line_number, range.start_column);
        (start, offset(text, range.end_line_number, range.end_column), new.as_deref())
    });
    let mut placed: Vec<_> = placed.collect();
    placed.sort_by_key(|&(start, end, _)| (start, end));
    let (mut edited, mut done) = (String::new(), 0);
    for (start, end, new) in placed {
        edited.extend([text.get(done..start)?, new.unwrap_or_default()]);
        done = end.max(start);
    }
    Some(edited + &text[done..])
}

/// A position past the end of its line, or of the text, stands for that end.
fn offset(text: &str, line: usize, column: usize) -> usize {
    let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let mut units = 1;
    let ahead = text[start..].lines().next().unwrap_or_default().chars().take_while(|letter| {
        units += letter.len_utf16();
        units <= column
    });
    start + ahead.map(char::len_utf8).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edit([a, b, c, d]: [usize; 4], text: &str) -> TextEdit {
        let range =
            Range { start_line_number: a, start_column: b, end_line_number: c, end_column: d };
        TextEdit { range, text: Some(text.into()) }
    }

    #[test]
    fn columns_count_as_the_editor_does_and_stop_at_the_end_of_a_line() {
        let edits = [edit([2, 2, 9, 1], "!"), edit([1, 3, 1, 99], "ñ")];
        assert_eq!(apply("😀 old\r\nab\r\n", &edits).unwrap(), "😀ñ\r\na!");
        assert_eq!(apply("abc", &[edit([1, 1, 1, 3], ""), edit([1, 2, 1, 4], "")]), None);
    }
}
