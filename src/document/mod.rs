//! The text inside office documents and notebooks, for searching and showing. It is never restored.
//!
//! A document is known by its bytes and not by its name, as many copies have none.

mod markup;
mod no_text;
mod notebook;
mod office;
#[cfg(test)]
mod tests;
mod views;

pub use no_text::NoText;
pub use office::UNPACKED_LIMIT;
pub use views::{View, extract, find_in_views};

/// Reads the bytes as a document, and as one of its parts, which a packed one would hide from damage.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    use markup::Dialect::{Excel, OpenSheet, OpenText, Runs};
    find_in_views(bytes, None, |_, _| None::<()>);
    if let Ok(xml) = str::from_utf8(bytes) {
        let dialect = [Excel, OpenSheet, OpenText, Runs][bytes.len() % 4];
        let _ = markup::lines(xml, dialect, &["shared".into()], &mut (1 << 20));
    }
}
