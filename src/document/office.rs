//! Documents that are a zip of XML parts: Word, Excel, PowerPoint, OpenDocument and Hangul.
//!
//! Seen against files from LibreOffice 7.4 and pandoc 2.17, in `testdata/documents`. The Hangul
//! (`.hwpx`) reader follows the layout of the format, and has not met a file from Hancom's editor.

use std::io::{Cursor, Read};

use memchr::memmem;
use zip::ZipArchive;
use zip::result::ZipError;

use super::markup::{self, Dialect};
use super::no_text::NoText;
use crate::text;

/// The most XML that is unpacked from one document, and the most text that is made of it.
pub const UNPACKED_LIMIT: u64 = 64 << 20;

const ZIP: &[u8] = b"PK\x03\x04";
/// Office wraps a document that has a password in a compound file, as one named stream.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const ENCRYPTED_STREAM: &[u8] = b"E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0";
/// What still shows of a document whose zip cannot be opened.
const TRACES: [&str; 5] = [
    "[Content_Types].xml",
    "_rels/.rels",
    "xl/_rels/",
    "mimetypeapplication/vnd.oasis.opendocument",
    "mimetypeapplication/hwp+zip",
];

/// The parts that hold text, in the order of reading. Each name may go on with a number.
const WORD: &[&str] = &[
    "word/document",
    "word/footnotes",
    "word/endnotes",
    "word/comments",
    "word/header",
    "word/footer",
];
const POWERPOINT: &[&str] = &["ppt/slides/slide", "ppt/notesSlides/notesSlide"];
const EXCEL: &[&str] = &["xl/worksheets/sheet"];
const EXCEL_STRINGS: &[&str] = &["xl/sharedStrings"];
const HANGUL: &[&str] = &["Contents/section"];
/// Headers and footers are kept with the styles.
const OPEN_TEXT: &[&str] = &["content", "styles"];
const OPEN_OTHER: &[&str] = &["content"];

pub fn text(bytes: &[u8]) -> Option<Result<String, NoText>> {
    let holds = |mark: &[u8]| memmem::find(bytes, mark).is_some();
    if bytes.starts_with(COMPOUND_FILE) {
        return holds(ENCRYPTED_STREAM).then_some(Err(NoText::Encrypted));
    }
    if !bytes.starts_with(ZIP) {
        return None;
    }
    match ZipArchive::new(Cursor::new(bytes)) {
        Ok(zip) => Package { zip, room: UNPACKED_LIMIT }.text().transpose(),
        Err(_) => TRACES.iter().any(|it| holds(it.as_bytes())).then_some(Err(NoText::Damaged)),
    }
}

struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// How many more bytes may be unpacked.
    room: u64,
}

impl Package<'_> {
    fn text(&mut self) -> Result<Option<String>, NoText> {
        let media_type = self.read_if_there("mimetype")?;
        let open_kind = media_type.trim().strip_prefix("application/vnd.oasis.opendocument.");
        let has = |parts| !self.numbered(parts).is_empty();
        let (dialect, parts) = match open_kind {
            Some(kind) if kind.starts_with("spreadsheet") => (Dialect::OpenSheet, OPEN_OTHER),
            Some(kind) if kind.starts_with("text") => (Dialect::OpenText, OPEN_TEXT),
            Some(_) => (Dialect::OpenText, OPEN_OTHER),
            None if has(WORD) => (Dialect::Runs, WORD),
            None if has(POWERPOINT) => (Dialect::Runs, POWERPOINT),
            None if has(EXCEL) => (Dialect::Excel, EXCEL),
            None if has(HANGUL) => (Dialect::Runs, HANGUL),
            None => return Ok(None),
        };
        if self.read_if_there("META-INF/manifest.xml")?.contains("encryption-data") {
            return Err(NoText::Encrypted);
        }
        let mut strings = Vec::new();
        for part in self.numbered(EXCEL_STRINGS) {
            strings = markup::lines(&self.read(part)?, Dialect::Excel, &[], &mut self.room)?;
        }
        let mut texts = Vec::new();
        for part in self.numbered(parts) {
            let lines = markup::lines(&self.read(part)?, dialect, &strings, &mut self.room)?;
            let lines = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
            texts.push(lines.flat_map(|line| [line, "\n"]).collect::<String>());
        }
        texts.retain(|text| !text.is_empty());
        Ok(Some(texts.join("\n")))
    }

    /// The places in the zip of the parts with these names, in that order and then by number.
    fn numbered(&self, names: &[&str]) -> Vec<usize> {
        let rank = |part: &[u8]| {
            let part = str::from_utf8(part).ok()?.strip_suffix(".xml")?;
            let name = part.trim_end_matches(|c: char| c.is_ascii_digit());
            Some((names.iter().position(|it| *it == name)?, part[name.len()..].parse::<u32>().ok()))
        };
        let parts = self.zip.file_names_raw().enumerate();
        let mut parts: Vec<_> = parts.filter_map(|(at, part)| Some((rank(part)?, at))).collect();
        parts.sort_unstable();
        parts.into_iter().map(|(_, at)| at).collect()
    }

    fn read_if_there(&mut self, name: &str) -> Result<String, NoText> {
        self.zip.index_for_name(name).map_or(Ok(String::new()), |part| self.read(part))
    }

    fn read(&mut self, part: usize) -> Result<String, NoText> {
        let packed = self.zip.by_index(part).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => NoText::Encrypted,
            _ => NoText::Damaged,
        })?;
        let size = packed.size();
        self.room = self.room.checked_sub(size).ok_or(NoText::TooLarge)?;
        let mut bytes = Vec::new();
        match packed.take(size + 1).read_to_end(&mut bytes) {
            Ok(length) if length as u64 == size => {
                Ok(text::decode(&bytes).ok_or(NoText::Damaged)?.into())
            }
            _ => Err(NoText::Damaged),
        }
    }
}
