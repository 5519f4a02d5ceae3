//! One entry of Local History: what happened to which paths, and when.
//!
//! Seen against history versions 6 and 7, in the three `jetbrains-*` samples.

use jiff::Timestamp;

use crate::sources::binary::Cursor;

/// How deeply the folders of a deleted tree may nest.
const DEPTH_LIMIT: usize = 256;
/// Times are stored as milliseconds since this one.
const EPOCH: i64 = 1_040_688_000_000;

/// A place in the content store. Zero is stored for "never captured", and is never one of these.
pub type ContentId = std::num::NonZeroU32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Up to 2023.3.
    Six,
    Seven,
}

#[derive(Debug, PartialEq, Eq)]
pub struct ChangeSet {
    pub name: Option<String>,
    pub time: Timestamp,
    /// Another program made the changes, and `time` is only when the IDE noticed them.
    pub is_external: bool,
    pub changes: Vec<Change>,
}

/// Paths are absolute, with `/` on every system.
#[derive(Debug, PartialEq, Eq)]
pub enum Change {
    Edited { path: String, before: StoredFile },
    Moved { from: String, to: String },
    Deleted { path: String, node: Node },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoredFile {
    pub content: Option<ContentId>,
    pub written: Option<Timestamp>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Node {
    File(StoredFile),
    Folder(Vec<(EntryName, Node)>),
}

#[derive(Debug, PartialEq, Eq)]
pub enum EntryName {
    Spelled(String),
    /// From 2026.2, a record of the cache's log of names.
    Id(u32),
}

impl ChangeSet {
    /// Sets have no checksum, so one that does not end with its last byte is taken as damaged.
    pub fn parse(bytes: &[u8], format: Format) -> Option<Self> {
        let mut input = Input(Cursor(bytes));
        let has_activity = format == Format::Seven && input.number()? >= 1;
        let _id = input.number()?;
        let name = input.optional_text()?;
        let time = Timestamp::from_millisecond(input.time()?).ok()?;
        let is_external = if has_activity {
            let (activity, _provider) = (input.optional_text()?, input.optional_text()?);
            activity.as_deref() == Some("ExternalChange")
        } else {
            name.as_deref() == Some("External change")
        };
        let mut changes = Vec::new();
        for _ in 0..input.number()? {
            changes.extend(input.change()?);
        }
        input.0.0.is_empty().then_some(Self { name, time, is_external, changes })
    }
}

impl StoredFile {
    pub fn new(content: u32, written: i64) -> Self {
        let written = Timestamp::from_millisecond(written).ok().filter(|_| written > 0);
        Self { content: ContentId::new(content), written }
    }
}

struct Input<'a>(Cursor<'a>);

impl Input<'_> {
    /// The inner option is empty for a change that says nothing about lost bytes.
    fn change(&mut self) -> Option<Option<Change>> {
        const FILE_CREATED: u64 = 1;
        const FOLDER_CREATED: u64 = 2;
        const EDITED: u64 = 3;
        const RENAMED: u64 = 4;
        const LOCKED: u64 = 5;
        const MOVED: u64 = 6;
        const DELETED: u64 = 7;
        const LABEL: u64 = 8;
        const COLOURED_LABEL: u64 = 9;

        let (kind, _id, path) = (self.number()?, self.number()?, self.text()?);
        Some(match kind {
            EDITED => {
                Some(Change::Edited { path, before: StoredFile::new(self.id()?, self.time()?) })
            }
            RENAMED => {
                let (folder, _) = path.rsplit_once('/').unwrap_or_default();
                Some(Change::Moved { from: format!("{folder}/{}", self.text()?), to: path })
            }
            MOVED => Some(Change::Moved { from: self.text()?, to: path }),
            DELETED => Some(Change::Deleted { path, node: self.entry(0)?.1 }),
            FILE_CREATED | FOLDER_CREATED => None,
            LOCKED => self.flag().map(|_| None)?,
            LABEL => self.text().map(|_| None)?,
            COLOURED_LABEL => self.text().and(self.number()).map(|_| None)?,
            _ => return None,
        })
    }

    fn entry(&mut self, depth: usize) -> Option<(EntryName, Node)> {
        let (kind, name) = (self.number()?, self.entry_name()?);
        let node = match kind {
            0 => {
                let (written, _read_only) = (i64::from_be_bytes(self.0.array()?), self.flag()?);
                Node::File(StoredFile::new(self.id()?, written))
            }
            1 if depth < DEPTH_LIMIT => {
                let children = (0..self.number()?).map(|_| self.entry(depth + 1));
                Node::Folder(children.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some((name, node))
    }

    fn entry_name(&mut self) -> Option<EntryName> {
        let name = self.text()?;
        if name != "<FILE_ID_AND_HASH>" {
            return Some(EntryName::Spelled(name));
        }
        let (id, _hash) = (self.0.array()?, self.0.array::<4>()?);
        Some(EntryName::Id(u32::from_be_bytes(id)))
    }

    /// Like LEB128, except that the first byte stands alone up to 191 and else gives six bits.
    fn number(&mut self) -> Option<u64> {
        let first = self.0.byte()?;
        let Some(mut number) = first.checked_sub(192).map(u64::from) else {
            return Some(first.into());
        };
        for shift in (6..u64::BITS).step_by(7) {
            let byte = self.0.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    fn id(&mut self) -> Option<u32> {
        self.number()?.try_into().ok()
    }

    fn time(&mut self) -> Option<i64> {
        match self.0.byte()? {
            0xff => self.0.array().map(i64::from_be_bytes),
            top => Some(
                EPOCH + (i64::from(top) << 32) + i64::from(u32::from_be_bytes(self.0.array()?)),
            ),
        }
    }

    fn flag(&mut self) -> Option<bool> {
        self.0.byte().filter(|&byte| byte <= 1).map(|byte| byte == 1)
    }

    fn optional_text(&mut self) -> Option<Option<String>> {
        if self.flag()? { self.text().map(Some) } else { Some(None) }
    }

    fn text(&mut self) -> Option<String> {
        let length = match self.0.byte()? {
            0xff => u16::from_be_bytes(self.0.array()?),
            short => short.into(),
        };
        let text = from_java_utf8(self.0.take(length.into())?)?;
        if text == "LONGER_THAN_64K" { self.0.utf16() } else { Some(text) }
    }
}

/// Java spells each UTF-16 unit by itself, so an emoji is not valid UTF-8.
fn from_java_utf8(bytes: &[u8]) -> Option<String> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Some(text.to_owned());
    }
    let (mut rest, mut units) = (Cursor(bytes), Vec::new());
    while let Some(first) = rest.byte() {
        let (bits, more) = match first {
            0x00..=0x7f => (first, 0),
            0xc0..=0xdf => (first & 0x1f, 1),
            0xe0..=0xef => (first & 0x0f, 2),
            _ => return None,
        };
        let add = |unit: u16, byte: &u8| unit << 6 | u16::from(byte & 0x3f);
        units.push(rest.take(more)?.iter().fold(bits.into(), add));
    }
    Some(String::from_utf16_lossy(&units))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input(bytes: &[u8]) -> Input<'_> {
        Input(Cursor(bytes))
    }

    #[test]
    fn numbers_times_and_names_read_as_java_wrote_them() {
        assert_eq!(input(b"\xbf").number(), Some(191));
        assert_eq!(input(b"\xc2\xbe\x17").number(), Some(192_386));
        assert_eq!(input(&[0xff; 20]).number(), None);
        assert_eq!(input(b"\xa7\x7a\x56\x14\x00").time(), Some(1_760_000_000_000));
        assert_eq!(input(b"\xff\0\x08\xc3\xa9\xed\xa0\xbd\xed\xb8\x80").text().unwrap(), "é😀");
        assert_eq!(input(b"\xff\0\x0fLONGER_THAN_64K\0\0\0\x02\0o\0k").text().unwrap(), "ok");
    }

    #[test]
    fn zeros_are_not_a_change_set() {
        assert_eq!(ChangeSet::parse(&[0; 88], Format::Seven), None);
    }

    #[test]
    fn a_tree_nested_without_end_is_refused() {
        let nested = |depth| [b"\x01\x01a\x01".repeat(depth), b"\x01\x01a\x00".to_vec()].concat();
        assert!(input(&nested(200)).entry(0).is_some());
        assert!(input(&nested(100_000)).entry(0).is_none());
    }
}
