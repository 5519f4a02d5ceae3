//! The diff that other programs read.

use std::io;

use similar::{Algorithm, TextDiff};

use super::compare::{CONTEXT, TIME_LIMIT};
use super::side::Side;

/// A unified diff, or nothing if a side is binary.
///
/// It is of the raw bytes, so that `patch` can apply it, unless `as_text` asks for something to
/// read or an encoding has no lines of bytes. Only `as_text` gives the extracted text of documents.
pub fn unified(sides: [&Side; 2], names: [&str; 2], as_text: bool) -> io::Result<Option<Vec<u8>>> {
    if !as_text && !sides.iter().all(|side| side.is_text_file()) {
        return Ok(None);
    }
    let as_text = as_text
        || sides
            .iter()
            .any(|side| side.encoding().is_some_and(|(it, _)| !it.is_ascii_compatible()));
    let [Some(old), Some(new)] = sides.map(|side| {
        let text = side.text()?;
        if as_text { Some(text.as_bytes()) } else { side.bytes.as_deref() }
    }) else {
        return Ok(None);
    };
    let diff = TextDiff::configure()
        .algorithm(Algorithm::Histogram)
        .timeout(TIME_LIMIT * 20)
        .diff_lines(old, new);
    let mut patch = Vec::new();
    diff.unified_diff().context_radius(CONTEXT).header(names[0], names[1]).to_writer(&mut patch)?;
    Ok(Some(patch))
}
