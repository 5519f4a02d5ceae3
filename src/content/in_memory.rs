//! Bytes that only a log holds, kept in little memory: as a change to others, or as lines that
//! many versions share. They never depend on a file, which may go.

use std::sync::Arc;

use parking_lot::RwLock;

use super::line_pool::{LinePool, Passages, PooledText};

/// How many changes may stand on one another. Loading one loads all those below it.
const MAX_DEPTH: usize = 10;
/// Comparing this many bytes at a time is far quicker than comparing each.
const CHUNK: usize = 64;

pub(super) enum InMemory {
    Lines(Arc<RwLock<LinePool>>, PooledText),
    /// `head` and `tail` are how many bytes of the base stay, at its start and at its end.
    Change {
        base: Arc<Self>,
        head: usize,
        middle: Box<[u8]>,
        tail: usize,
    },
}

impl InMemory {
    pub(super) fn as_lines(pool: &Arc<RwLock<LinePool>>, bytes: &[u8]) -> Self {
        let passages = Passages::of(bytes);
        Self::Lines(pool.clone(), pool.write().add(passages))
    }

    /// The change from `old`, which are the bytes of `base`, to `new`, if it is worth keeping.
    pub(super) fn as_change(base: Arc<Self>, old: &[u8], new: &[u8]) -> Option<Self> {
        let head = shared_length(old.chunks(CHUNK), new.chunks(CHUNK));
        let tail = shared_length(old[head..].rchunks(CHUNK), new[head..].rchunks(CHUNK));
        let middle = &new[head..new.len() - tail];
        (base.depth() < MAX_DEPTH && middle.len() <= new.len() / 3).then(|| Self::Change {
            base,
            head,
            middle: middle.into(),
            tail,
        })
    }

    pub(super) fn load(&self) -> Vec<u8> {
        match self {
            Self::Lines(pool, lines) => pool.read().join(lines),
            Self::Change { base, head, middle, tail } => {
                let old = base.load();
                [&old[..*head], middle, &old[old.len() - tail..]].concat()
            }
        }
    }

    fn depth(&self) -> usize {
        match self {
            Self::Lines(..) => 0,
            Self::Change { base, .. } => base.depth() + 1,
        }
    }
}

fn shared_length<'a>(
    old: impl Iterator<Item = &'a [u8]>,
    new: impl Iterator<Item = &'a [u8]>,
) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(chunk, _)| chunk.len()).sum()
}
