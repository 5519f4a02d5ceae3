//! Taking some hunks of a diff and leaving the rest.

use std::collections::BTreeSet;

use encoding_rs::Encoding;

use super::compare::Diff;
use super::side::{LineEnds, Side};

impl Diff {
    /// The old side's bytes with only these hunks applied.
    ///
    /// Lines move as raw bytes, so there is no result unless both sides are in one encoding,
    /// and none for the extracted text of a document.
    pub fn with_hunks(&self, chosen: &BTreeSet<usize>) -> Option<Vec<u8>> {
        let (old, new) = (RawLines::of(&self.old)?, RawLines::of(&self.new)?);
        if old.encoding != new.encoding && !old.is_ascii && !new.is_ascii {
            return None;
        }
        let line_end: &[u8] =
            if self.old.line_ends() == Some(LineEnds::Windows) { b"\r\n" } else { b"\n" };
        let mut lines: Vec<Vec<u8>> = Vec::new();
        let mut next = 0;
        for hunk in chosen.iter().filter_map(|&number| self.hunks.get(number)) {
            lines.extend(old.lines[next..hunk.old.start].iter().map(|line| line.to_vec()));
            lines.extend(new.lines[hunk.new.clone()].iter().map(|line| {
                match line.strip_suffix(b"\n") {
                    Some(body) => [body.strip_suffix(b"\r").unwrap_or(body), line_end].concat(),
                    None => line.to_vec(),
                }
            }));
            next = hunk.old.end;
        }
        lines.extend(old.lines[next..].iter().map(|line| line.to_vec()));
        // What was a last line without a line end may be followed by others now.
        for line in lines.iter_mut().rev().skip(1).filter(|line| !line.ends_with(b"\n")) {
            line.extend(line_end);
        }
        Some([old.mark, &lines.concat()].concat())
    }

    /// The lines that these hunks would bring back.
    pub fn text_of_hunks(&self, chosen: &BTreeSet<usize>) -> String {
        let lines = chosen
            .iter()
            .filter_map(|&number| self.hunks.get(number))
            .flat_map(|hunk| hunk.new.clone());
        lines.flat_map(|line| [self.new.line(line), "\n"]).collect()
    }
}

struct RawLines<'a> {
    mark: &'a [u8],
    lines: Vec<&'a [u8]>,
    encoding: &'static Encoding,
    is_ascii: bool,
}

impl<'a> RawLines<'a> {
    fn of(side: &'a Side) -> Option<Self> {
        let bytes = side.bytes.as_deref().filter(|_| side.own_text().is_some())?;
        let encoding = side.encoding().map_or(encoding_rs::UTF_8, |(encoding, _)| encoding);
        let (mark, body) = bytes.split_at(Encoding::for_bom(bytes).map_or(0, |(_, length)| length));
        let lines: Vec<_> = body.split_inclusive(|&byte| byte == b'\n').collect();
        let splits_cleanly = encoding.is_ascii_compatible() && lines.len() == side.line_count();
        splits_cleanly.then_some(Self { mark, lines, encoding, is_ascii: bytes.is_ascii() })
    }
}
