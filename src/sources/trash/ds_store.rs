//! Finder's "Put Back" records, from the B-tree in a `.DS_Store`.
//!
//! The tree is walked, as the free space around it holds records of items that are long gone.
//! Written for the `Bud1` format. Its tests build their own files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use crate::sources::binary::Cursor;

/// Offsets in the file count from the end of this.
const PREFIX: &[u8] = b"\0\0\0\x01";
const FOLDER: [u8; 4] = *b"ptbL";
const NAME: [u8; 4] = *b"ptbN";

#[derive(Default)]
pub struct Origins {
    records: HashMap<(String, [u8; 4]), String>,
    /// How many nodes of the tree could not be read.
    pub damaged: usize,
}

impl Origins {
    /// Where the item of this name came from, counted from its volume.
    pub fn of(&self, item: &str) -> Option<PathBuf> {
        let record = |tag| self.records.get(&(item.nfc().collect(), tag));
        Some(Path::new(record(FOLDER)?).join(record(NAME).map_or(item, String::as_str)))
    }

    /// Takes in a node's records, and notes its children.
    fn read_node(&mut self, mut node: Cursor, children: &mut Vec<usize>) -> Option<()> {
        let last_child = Some(node.length()?).filter(|&child| child != 0);
        children.extend(last_child);
        for _ in 0..node.length()? {
            if last_child.is_some() {
                children.push(node.length()?);
            }
            let (item, tag) = (node.utf16()?, node.array()?);
            let size = match &node.array()? {
                b"ustr" => {
                    self.records.insert((item.nfc().collect(), tag), node.utf16()?);
                    continue;
                }
                b"bool" => 1,
                b"long" | b"shor" | b"type" => 4,
                b"comp" | b"dutc" => 8,
                b"blob" => node.length()?,
                _ => return None,
            };
            node.take(size)?;
        }
        Some(())
    }
}

pub fn origins(file: &[u8]) -> Origins {
    let mut origins = Origins::default();
    let Some((mut blocks, root)) = Blocks::open(file) else {
        return Origins { damaged: 1, ..origins };
    };
    let mut waiting = vec![root];
    while let Some(node) = waiting.pop() {
        let read = blocks.take(node).and_then(|node| origins.read_node(node, &mut waiting));
        origins.damaged += usize::from(read.is_none());
    }
    origins
}

struct Blocks<'a> {
    body: &'a [u8],
    /// Each is an offset, with the logarithm of the size in its low five bits.
    addresses: Vec<usize>,
    /// Blocks do not overlap, so a tree that covers more than the file has a loop in it.
    unread: usize,
}

impl<'a> Blocks<'a> {
    /// The blocks, and the number of the tree's root.
    fn open(file: &'a [u8]) -> Option<(Self, usize)> {
        let body = file.strip_prefix(PREFIX)?;
        let mut list = Cursor(body.get(Cursor(body.strip_prefix(b"Bud1")?).length()?..)?);
        let (count, _) = (list.length()?, list.length()?);
        let addresses = (0..count.checked_next_multiple_of(256)?).map(|_| list.length());
        let mut blocks =
            Self { body, addresses: addresses.collect::<Option<_>>()?, unread: body.len() };
        for _ in 0..list.length()? {
            let length = list.byte()?.into();
            if let (b"DSDB", tree) = (list.take(length)?, list.length()?) {
                let root = blocks.take(tree)?.length()?;
                return Some((blocks, root));
            }
        }
        None
    }

    fn take(&mut self, number: usize) -> Option<Cursor<'a>> {
        let address = *self.addresses.get(number)?;
        let rest = self.body.get(address & !0x1f..)?;
        let block = &rest[..rest.len().min(1 << (address & 0x1f))];
        self.unread = self.unread.checked_sub(block.len())?;
        Some(Cursor(block))
    }
}
