//! Refs and their logs in the reftable format, which libgit2 does not read.
//!
//! Seen against versions 1 and 2, from git 2.56, in `testdata/git-next.tar.gz`.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;
use git2::ObjectFormat;
use jiff::Timestamp;

use super::refs::{LogEntry, Pointer, Refs};
use crate::content::LOAD_LIMIT;
use crate::sources::Reporter;
use crate::sources::binary::Cursor;
use crate::timeline::Trouble;

/// A block starts with its kind and its length.
const BLOCK_HEADER: usize = 4;
/// The footer repeats the file's header, and adds this much.
const FOOTER_EXTRA: usize = 44;
const MAX_KEY: usize = 4096;

/// A stack of tables, in which later ones replace or delete the records of earlier ones.
#[derive(Default)]
struct Stack {
    pointers: BTreeMap<String, Pointer>,
    /// By the ref's name and the number of the update.
    log: BTreeMap<(String, u64), LogEntry>,
}

pub fn read(store: Reporter, folder: &Path) -> Refs {
    let mut stack = Stack::default();
    let (list, _) = store.read(&folder.join("tables.list")).unwrap_or_default();
    for name in list.lines().filter_map(|line| line.to_path().ok()?.file_name()) {
        let file = folder.join(name);
        if let Some((table, _)) = store.read(&file) {
            store.check(&file, stack.add_table(&table).ok_or(Trouble::Damaged(1)));
        }
    }
    let mut refs = Refs { pointers: stack.pointers, ..Refs::default() };
    for ((name, _), entry) in stack.log {
        refs.logs.entry(name).or_default().push(entry);
    }
    refs
}

impl Stack {
    fn add_table(&mut self, table: &[u8]) -> Option<()> {
        let (header, format) = match table.strip_prefix(b"REFT")?.first()? {
            1 => (24, ObjectFormat::Sha1),
            2 if table.get(24..28)? == b"s256" => (28, ObjectFormat::Sha256),
            2 => (28, ObjectFormat::Sha1),
            _ => return None,
        };
        let mut rest = Cursor(table.get(header..table.len().checked_sub(header + FOOTER_EXTRA)?)?);
        // The first block counts the file's header as part of itself.
        let mut counted = header + BLOCK_HEADER;
        let mut inflated = 0;
        while let Some(&[kind]) = rest.take(1) {
            let length = (rest.number(3)? as usize).checked_sub(counted)?;
            counted = BLOCK_HEADER;
            match kind {
                b'r' => records(rest.take(length)?, |key, kind, value| {
                    self.add_ref(key, kind, value, format)
                })?,
                b'g' => {
                    inflated = Some(inflated + length as u64).filter(|&all| all <= LOAD_LIMIT)?;
                    records(&inflate(&mut rest, length)?, |key, kind, value| {
                        self.add_log_entry(key, kind, value, format)
                    })?;
                }
                // The other blocks are indexes.
                _ => drop(rest.take(length)?),
            }
            rest.take(rest.0.iter().take_while(|&&padding| padding == 0).count())?;
        }
        Some(())
    }

    fn add_ref(
        &mut self,
        key: &[u8],
        kind: usize,
        value: &mut Cursor,
        format: ObjectFormat,
    ) -> Option<()> {
        let name = key.to_str_lossy().into_owned();
        let _update = value.varint()?;
        match kind {
            0 => self.pointers.remove(&name),
            1 => self.pointers.insert(name, Pointer::Id(value.id(format)?)),
            2 => {
                let (_tag, peeled) = (value.id(format)?, value.id(format)?);
                self.pointers.insert(name, Pointer::Id(peeled))
            }
            3 => self.pointers.insert(name, Pointer::Ref(string(value)?.to_str_lossy().into())),
            _ => return None,
        };
        Some(())
    }

    fn add_log_entry(
        &mut self,
        key: &[u8],
        kind: usize,
        value: &mut Cursor,
        format: ObjectFormat,
    ) -> Option<()> {
        let mut key = Cursor(key);
        // The number is stored inverted, so that the newest sorts first.
        let key = (key.until(0)?.to_str_lossy().into_owned(), !key.number(8)?);
        if kind == 0 {
            self.log.remove(&key);
            return Some(());
        }
        let (old, new) = (value.id(format)?, value.id(format)?);
        let (_name, _address) = (string(value)?, string(value)?);
        let time = Timestamp::from_second(value.varint()?.try_into().ok()?).unwrap_or_default();
        let _zone = value.take(2)?;
        self.log.insert(key, LogEntry::new(old, new, time, string(value)?));
        Some(())
    }
}

/// Hands each record's key and kind to `read_value`. A key shares its start with the one before.
fn records(
    block: &[u8],
    mut read_value: impl FnMut(&[u8], usize, &mut Cursor) -> Option<()>,
) -> Option<()> {
    let (block, restarts) = block.split_last_chunk()?;
    let end = block.len().checked_sub(3 * usize::from(u16::from_be_bytes(*restarts)))?;
    let (mut cursor, mut key) = (Cursor(&block[..end]), Vec::new());
    while !cursor.0.is_empty() && key.len() <= MAX_KEY {
        key.truncate(cursor.varint()?);
        let length_and_kind = cursor.varint()?;
        key.extend(cursor.take(length_and_kind >> 3)?);
        read_value(&key, length_and_kind & 7, &mut cursor)?;
    }
    cursor.0.is_empty().then_some(())
}

fn inflate(rest: &mut Cursor, length: usize) -> Option<Vec<u8>> {
    let mut block = Vec::new();
    // Asking for one byte more makes the decoder pass the end of the stream.
    let mut decoder = flate2::bufread::ZlibDecoder::new(&mut rest.0).take(length as u64 + 1);
    (decoder.read_to_end(&mut block).ok()? == length).then_some(block)
}

fn string<'a>(cursor: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let length = cursor.varint()?;
    cursor.take(length)
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    Stack::default().add_table(bytes);
}
