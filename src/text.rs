//! Text as a view of bytes, for searching and showing.

use std::borrow::Cow;
use std::hash::Hash;
use std::time::Instant;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use hashbrown::HashMap;
use similar::{Algorithm, DiffOp};

/// As in git, a NUL this early makes a file binary.
pub const SNIFF_LENGTH: usize = 8000;
const GUESS_LENGTH: usize = 64 * 1024;

pub fn is_binary(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(SNIFF_LENGTH)];
    Encoding::for_bom(start).is_none() && memchr::memchr(0, start).is_some()
}

/// The text of one of the user's files, without any byte order mark. Binary files have none.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    (!is_binary(bytes)).then(|| encoding(bytes).decode(bytes).0)
}

/// The text of JSON or TOML, which is UTF-8 unless a byte order mark says otherwise. Nothing is
/// guessed, so bytes that spell no such text give none.
pub fn decode_unicode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed).then_some(text)
}

/// The encoding that [`decode`] reads the bytes in.
pub fn encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    if Encoding::utf8_valid_up_to(bytes) == bytes.len() {
        return encoding_rs::UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let length = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + GUESS_LENGTH);
    detector.feed(&bytes[..length], length == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// How many lines there are, an unfinished last one included.
pub fn count_lines(text: &[u8]) -> usize {
    let is_unfinished = text.last().is_some_and(|&last| last != b'\n');
    memchr::memchr_iter(b'\n', text).count() + usize::from(is_unfinished)
}

/// The steps from one sequence to another. Past a deadline they are right, but not the fewest.
pub fn diff<T: Eq + Hash>(
    algorithm: Algorithm,
    old: &[T],
    new: &[T],
    deadline: Option<Instant>,
) -> Vec<DiffOp> {
    // The algorithms are large, and would be compiled anew for each type of item.
    let mut numbers = HashMap::new();
    let [old, new] = [old, new].map(|items| {
        Vec::from_iter(items.iter().map(|item| {
            let next = numbers.len() as u32;
            *numbers.entry(item).or_insert(next)
        }))
    });
    similar::capture_diff_slices_deadline(algorithm, &old, &new, deadline)
}

/// The text with a bare newline for each CRLF.
pub fn without_returns(text: &str) -> Cow<'_, str> {
    match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").into(),
        None => text.into(),
    }
}

/// One line that a terminal will show and not obey: control characters become pictures of themselves.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(|c| stand_in(c).is_some()) {
        return text.into();
    }
    text.chars().map(|c| stand_in(c).unwrap_or(c)).collect()
}

/// Like [`printable`], but line ends and tabs keep working.
pub fn printable_lines(text: &str) -> String {
    let keep = |c| matches!(c, '\n' | '\t');
    without_returns(text).chars().map(|c| stand_in(c).filter(|_| !keep(c)).unwrap_or(c)).collect()
}

fn stand_in(c: char) -> Option<char> {
    match c {
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(c)),
        '\x7f' => Some('␡'),
        // C1 controls, line separators, and the marks that reorder what follows them.
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_the_same_however_it_was_saved() {
        let korean = "다음 배포는 금요일 오후로 미룬다\n";
        let utf16 = format!("\u{feff}{korean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let with_bom = format!("\u{feff}{korean}").into_bytes();
        for bytes in [utf16, with_bom, encoding_rs::EUC_KR.encode(korean).0.into_owned()] {
            assert_eq!(decode(&bytes).unwrap(), korean);
        }
        assert_eq!(decode(b"el a\xf1o de la cosecha\n").unwrap(), "el año de la cosecha\n");
        assert_eq!(decode(b"un caf\xe9").unwrap(), "un café");
        assert_eq!(decode(b"\x89PNG\0\0"), None);
        assert_eq!(decode_unicode(b"a\xc3\xb1o \xff"), None);
    }

    #[test]
    fn escape_codes_are_shown_and_not_obeyed() {
        assert_eq!(printable("a\x1b[2Jb\n\u{9b}c"), "a␛[2Jb␊\u{fffd}c");
        assert_eq!(printable_lines("a\x07\r\n\tb\r"), "a␇\n\tb␍");
    }
}
