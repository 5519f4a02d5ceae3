//! Recognising a raw copy in text that passed through a log.

use std::borrow::Cow;

use memchr::memchr;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Content;

/// What a log may have done to a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blur {
    /// Line endings, byte order mark and encoding.
    #[default]
    Spelling,
    /// Those, and also white space at either end and tabs that indent.
    Spacing,
}

impl Blur {
    /// Whether `raw` could have come out of the log as `logged`.
    pub fn turns(self, raw: &Content, logged: &Content) -> bool {
        let (Some(raw), Some(logged)) = (raw.0.shape, logged.0.shape) else { return false };
        raw.likeness == logged.likeness && (self == Self::Spacing || raw.wording == logged.wording)
    }

    /// A number that is equal for the texts which this blur makes equal.
    pub(super) fn key(self, text: &str) -> u64 {
        xxh3_64(self.apply(text).as_bytes())
    }

    /// The text without everything that this blur leaves in doubt.
    fn apply(self, text: &str) -> Cow<'_, str> {
        let text = if self == Self::Spacing { text.trim() } else { text };
        let tabs = self == Self::Spacing && memchr(b'\t', text.as_bytes()).is_some();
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

#[cfg(test)]
mod tests {
    use super::*;

    fn turns(blur: Blur, raw: &str, logged: &str) -> bool {
        blur.turns(&Content::from_bytes(raw.into()), &Content::from_bytes(logged.into()))
    }

    #[test]
    fn only_what_the_log_may_have_changed_is_overlooked() {
        assert!(turns(Blur::Spelling, "\u{feff}a\r\nb\r\n", "a\nb\n"));
        assert!(!turns(Blur::Spelling, "a\n", "a"));
        assert!(!turns(Blur::Spelling, "all:\n\tcc\n", "all:\n  cc\n"));
        assert!(turns(Blur::Spacing, "\nall:\r\n\tcc\r\n", "all:\n  cc"));
        assert!(!turns(Blur::Spacing, "a b\n", "a  b\n"));
    }
}
