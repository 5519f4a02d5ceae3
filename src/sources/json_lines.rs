//! Logs with one JSON object a line, as coding agents write them, and whole JSON documents.
//!
//! A log is streamed, and a line is parsed only if its reader asks, so most of a large log costs
//! no more than finding the line ends. A bad line never costs more than itself.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use jiff::Timestamp;
use regex::bytes::{Captures, Regex};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::Reporter;
use crate::timeline::Trouble;

/// The longest line that is read. The longest real ones, which hold images, are a third of this.
const LINE_LIMIT: usize = 96 << 20;
/// Small enough to stay in the processor's cache between the read and the search.
const BUFFER_SIZE: usize = 128 << 10;

/// Shows `each` the records of a log file, and reports whatever had to be skipped.
pub fn read_file(store: Reporter, file: &Path, each: impl FnMut(&Line)) {
    if let Some((open, metadata)) = store.open(file) {
        // A log that keeps growing must not keep us reading.
        read(open.take(metadata.len()), each).report(store, file);
    }
}

/// Shows `each` the lines that look like whole objects.
pub fn read(log: impl Read, each: impl FnMut(&Line)) -> Damage {
    read_within(LINE_LIMIT, log, each)
}

fn read_within(limit: usize, log: impl Read, mut each: impl FnMut(&Line)) -> Damage {
    let mut damage = Damage::default();
    let mut log = BufReader::with_capacity(BUFFER_SIZE, log);
    // Only a line that straddles two reads is copied.
    let mut straddling = Vec::new();
    let (mut offset, mut length) = (0, 0);
    loop {
        let buffer = match log.fill_buf() {
            Ok(buffer) => buffer,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Damage { failure: Some(error), ..damage },
        };
        let newline = memchr::memchr(b'\n', buffer);
        let piece = &buffer[..newline.map_or(buffer.len(), |at| at + 1)];
        let (used, at_end) = (piece.len(), buffer.is_empty());
        length += used;
        if length > limit {
            damage.over_limit = Some(limit);
        } else if newline.is_some() && straddling.is_empty() {
            damage.show(piece, offset, &mut each);
        } else {
            straddling.extend_from_slice(piece);
            if newline.is_some() || at_end {
                damage.show(&straddling, offset, &mut each);
            }
        }
        if at_end {
            return damage;
        }
        if newline.is_some() {
            offset += std::mem::take(&mut length) as u64;
            straddling.clear();
        }
        log.consume(used);
    }
}

/// One line of a log, which starts and ends as an object does.
pub struct Line<'a> {
    pub bytes: &'a [u8],
    /// Where `bytes` starts in the log.
    pub offset: u64,
    mended: OnceCell<Vec<u8>>,
    flaw: Cell<Option<Flaw>>,
}

#[derive(Clone, Copy)]
enum Flaw {
    Damaged,
    NotUnderstood,
}

impl Line<'_> {
    /// The record. If there is none, the line is counted as damaged or as not understood.
    pub fn parse<'a, T: Deserialize<'a>>(&'a self) -> Option<T> {
        let mended = || self.mended.get_or_init(|| mend(self.bytes).into_owned());
        // Checking the whole line at once is far quicker than letting the parser check each string.
        let text = simdutf8::basic::from_utf8(self.bytes).unwrap_or_default();
        let record = serde_json::from_str(text).or_else(|_| serde_json::from_slice(mended()));
        let flaw = |error: serde_json::Error| {
            self.flaw.set(Some(if error.is_data() { Flaw::NotUnderstood } else { Flaw::Damaged }));
        };
        record.map_err(flaw).ok()
    }

    /// The value that starts this far into the line, if it is sound. What lies before is not read.
    pub fn parse_at<'a, T: Deserialize<'a>>(&'a self, start: usize) -> Option<T> {
        let text = simdutf8::basic::from_utf8(self.bytes.get(start..)?).ok()?;
        T::deserialize(&mut serde_json::Deserializer::from_str(text)).ok()
    }

    /// A part of the record that was left unparsed. If it does not fit, the line is not understood.
    pub fn parse_part<'a, T: Deserialize<'a>>(&self, part: &'a RawValue) -> Option<T> {
        serde_json::from_str(part.get()).map_err(|_| self.not_understood()).ok()
    }

    /// Counts this line as whole but of an unknown shape.
    pub fn not_understood(&self) {
        self.flaw.set(Some(Flaw::NotUnderstood));
    }
}

/// A string that is unescaped only when it is needed, and may hold half a surrogate pair.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(transparent)]
pub struct Text<'a>(#[serde(borrow)] &'a RawValue);

impl<'a> Text<'a> {
    /// The string, unless the value is of another type.
    pub fn get(self) -> Option<Cow<'a, str>> {
        let escaped = self.escaped()?;
        if memchr::memchr(b'\\', escaped.as_bytes()).is_none() {
            return Some(escaped.into());
        }
        let json = self.0.get();
        let text = serde_json::from_str(json);
        text.or_else(|_| serde_json::from_slice(&mend(json.as_bytes()))).ok().map(Cow::Owned)
    }

    /// What stands between the quotes, as it is in the log.
    pub fn escaped(self) -> Option<&'a str> {
        self.0.get().strip_prefix('"')?.strip_suffix('"')
    }
}

/// One JSON value, such as a whole file.
pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Trouble> {
    let json = without_mark(json);
    let parsed = serde_json::from_slice(json).or_else(|_| serde_json::from_slice(&mend(json)));
    parsed.map_err(|it| if it.is_data() { Trouble::NotUnderstood(1) } else { Trouble::Damaged(1) })
}

/// A store's JSON file. If there is none to be had, the store is told why.
pub fn read_document<T: DeserializeOwned>(store: Reporter, file: &Path) -> Option<T> {
    store.check(file, parse(&store.read(file)?.0))
}

/// A time as JavaScript counts it.
pub fn from_millis(millis: f64) -> Option<Timestamp> {
    Timestamp::from_millisecond(millis as i64).ok()
}

pub fn without_mark(json: &[u8]) -> &[u8] {
    json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json)
}

/// Replaces each half of a surrogate pair that stands alone with U+FFFD.
///
/// JavaScript logs one when it cuts an emoji in two, and writes U+FFFD when it saves such text.
pub fn mend(json: &[u8]) -> Cow<'_, [u8]> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab]..\\ud[c-f]..|\\ud[89a-f]..").expect("a valid pattern")
    });
    const MENDED: &[u8] = br"\ufffd";
    // Building the pattern would be a quarter of a hook's time.
    if !json.contains_str(r"\ud") && !json.contains_str(r"\uD") {
        return json.into();
    }
    ESCAPES.replace_all(json, |escape: &Captures| {
        if escape[0].len() == MENDED.len() { MENDED } else { &escape[0] }.to_vec()
    })
}

/// What had to be skipped in one log.
#[derive(Debug, Default)]
#[must_use]
pub struct Damage {
    damaged: usize,
    not_understood: usize,
    over_limit: Option<usize>,
    failure: Option<io::Error>,
}

impl Damage {
    pub fn report(self, store: Reporter, log: &Path) {
        self.troubles().for_each(|trouble| store.problem(log, trouble));
    }

    fn troubles(self) -> impl Iterator<Item = Trouble> {
        let troubles = [
            (self.damaged > 0).then_some(Trouble::Damaged(self.damaged)),
            (self.not_understood > 0).then_some(Trouble::NotUnderstood(self.not_understood)),
            self.over_limit.map(|limit| Trouble::TooLarge(limit as u64)),
            self.failure.map(Trouble::from),
        ];
        troubles.into_iter().flatten()
    }

    fn show(&mut self, whole: &[u8], offset: u64, each: &mut impl FnMut(&Line)) {
        // After a power cut, the first new record may follow a run of NULs.
        let start = whole.trim_start_with(|c| c.is_whitespace() || matches!(c, '\u{feff}' | '\0'));
        let bytes = start.trim_ascii_end();
        let flaw = match bytes {
            [] => None,
            [b'{', .., b'}'] => {
                let offset = offset + (whole.len() - start.len()) as u64;
                let line = Line { bytes, offset, mended: OnceCell::new(), flaw: Cell::new(None) };
                each(&line);
                line.flaw.get()
            }
            _ => Some(Flaw::Damaged),
        };
        match flaw {
            Some(Flaw::Damaged) => self.damaged += 1,
            Some(Flaw::NotUnderstood) => self.not_understood += 1,
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Deserialize)]
    struct Record<'a> {
        #[serde(borrow)]
        text: Cow<'a, str>,
    }

    fn texts(limit: usize, log: &[u8]) -> (Vec<String>, Vec<Trouble>) {
        let mut texts = Vec::new();
        let damage = read_within(limit, log, |line| {
            assert!(log[line.offset as usize..].starts_with(line.bytes));
            texts.extend(line.parse::<Record>().map(|record| record.text.into_owned()));
        });
        (texts, damage.troubles().collect())
    }

    #[test]
    fn a_bad_line_costs_only_itself() {
        let deep = format!(r#"{{"deep":{}}}"#, "[".repeat(100_000));
        let lines: [&[u8]; _] = [
            "\u{feff}{\"text\":\"first\"}\r".as_bytes(),
            b"[]",
            b"",
            b"{\"text\":\"\xff\"}",
            deep.as_bytes(),
            br#"{"text":7}"#,
            b"\0\0\0{\"text\":\"last\"}",
            br#"{"text":"cut of"#,
        ];
        let (texts, troubles) = texts(LINE_LIMIT, &lines.join(&b'\n'));
        assert_eq!(texts, ["first", "last"]);
        assert_eq!(troubles, [Trouble::Damaged(4), Trouble::NotUnderstood(1)]);
    }

    #[test]
    fn long_lines_are_read_up_to_the_limit() {
        let line = |length| format!("{{\"text\":\"{}\"}}", "x".repeat(length));
        let log = [line(2 * BUFFER_SIZE), line(5 * BUFFER_SIZE), line(1)].join("\n");
        let (texts, troubles) = texts(3 * BUFFER_SIZE, log.as_bytes());
        assert_eq!(texts.iter().map(String::len).collect::<Vec<_>>(), [2 * BUFFER_SIZE, 1]);
        assert_eq!(troubles, [Trouble::TooLarge(3 * BUFFER_SIZE as u64)]);
    }

    #[test]
    fn half_an_emoji_costs_only_that_character() {
        let string = r#""\ud83d \ud83d\ude00 \\ud83d \ude00""#;
        let mended = "\u{fffd} 😀 \\ud83d \u{fffd}";
        assert_eq!(texts(LINE_LIMIT, format!("{{\"text\":{string}}}").as_bytes()).0, [mended]);
        assert_eq!(serde_json::from_str::<Text>(string).unwrap().get().unwrap(), mended);
    }
}
