//! Bytes that are kept as one small change to other bytes.

use super::{Content, LoadError, Origin};

/// How many splices may stand on one another. Loading one loads all those below it.
const MAX_DEPTH: usize = 4;
/// Comparing this many bytes at a time is far quicker than comparing each.
const CHUNK: usize = 64;

pub(super) struct Splice {
    base: Content,
    /// How many bytes of the base stay, at its start and at its end.
    head: usize,
    tail: usize,
    middle: Box<[u8]>,
    depth: usize,
}

impl Splice {
    /// The change from `old`, which are the bytes of `base`, to `new`, if it is worth keeping.
    pub(super) fn between(base: &Content, old: &[u8], new: &[u8]) -> Option<Self> {
        let head = shared_length(old.chunks(CHUNK), new.chunks(CHUNK));
        let tail = shared_length(old[head..].rchunks(CHUNK), new[head..].rchunks(CHUNK));
        let middle = &new[head..new.len() - tail];
        let depth = match base.0.origins.lock().first()? {
            Origin::Splice(below) => below.depth + 1,
            _ => 1,
        };
        (depth <= MAX_DEPTH && middle.len() <= new.len() / 3).then(|| Self {
            base: base.clone(),
            head,
            tail,
            middle: middle.into(),
            depth,
        })
    }

    pub(super) fn load(&self) -> Result<Vec<u8>, LoadError> {
        let old = self.base.load()?;
        Ok([&old[..self.head], &self.middle, &old[old.len() - self.tail..]].concat())
    }
}

fn shared_length<'a>(
    old: impl Iterator<Item = &'a [u8]>,
    new: impl Iterator<Item = &'a [u8]>,
) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(chunk, _)| chunk.len()).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::content::Contents;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn edited_bytes_come_back_unchanged(
            edits in prop::collection::vec((0..900usize, 0..9usize, "[ab]{0,9}"), 1..12),
        ) {
            let (contents, mut old) = (Contents::default(), "a".repeat(1000));
            let mut content = contents.derived(old.as_bytes());
            for (at, length, text) in edits {
                let mut new = old.clone();
                new.replace_range(at..at + length, &text);
                content = contents.derived_from(new.as_bytes(), &content, old.as_bytes());
                prop_assert_eq!(content.load().unwrap(), new.as_bytes());
                old = new;
            }
        }
    }
}
