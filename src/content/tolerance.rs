//! Recognising a raw copy in text that passed through a log.

use std::borrow::Cow;

use memchr::memchr;
use xxhash_rust::xxh3::xxh3_64;

/// The differences to overlook, because a log may have made them in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tolerance {
    /// Line endings, byte order mark and encoding.
    #[default]
    LineEnds,
    /// Those, and also white space at either end and tabs that indent.
    WhiteSpace,
}

impl Tolerance {
    /// A number that is equal for the texts which this tolerance makes equal.
    pub(super) fn key(self, text: &str) -> u64 {
        xxh3_64(self.apply(text).as_bytes())
    }

    /// The text without everything that this tolerance leaves in doubt.
    fn apply(self, text: &str) -> Cow<'_, str> {
        let text = if self == Self::WhiteSpace { text.trim() } else { text };
        let tabs = self == Self::WhiteSpace && memchr(b'\t', text.as_bytes()).is_some();
        if !tabs && memchr(b'\r', text.as_bytes()).is_none() {
            return text.into();
        }
        let mut plain = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            let body = if tabs { line.trim_start_matches('\t') } else { line };
            plain.extend(std::iter::repeat_n("  ", line.len() - body.len()));
            match body.strip_suffix("\r\n") {
                Some(body) => plain.extend([body, "\n"]),
                None => plain.push_str(body),
            }
        }
        plain.into()
    }
}
