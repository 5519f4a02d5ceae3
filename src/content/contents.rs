//! Where a scan takes in the bytes that it meets.

use std::io;
use std::path::Path;
use std::sync::Arc;

use hashbrown::HashMap;
use parking_lot::{Mutex, RwLock};
use xxhash_rust::xxh3::xxh3_128;

use super::digest::Digest;
use super::handle::{Content, LOAD_LIMIT};
use super::in_memory::InMemory;
use super::line_pool::LinePool;
use crate::document::{self, View};
use crate::{disk, text};

/// Sees each view of each distinct content once, while it is in memory anyway. This is how search reads.
pub type TextObserver = Box<dyn Fn(&Content, View, &str) + Send + Sync>;

/// All the distinct contents of one scan.
#[derive(Default)]
pub struct Contents {
    known: Mutex<HashMap<Digest, Content>>,
    /// By a hash that is far quicker than the digest, as most bytes are met in several stores.
    met: Mutex<HashMap<u128, Content>>,
    pool: Arc<RwLock<LinePool>>,
    observers: Vec<TextObserver>,
}

impl Contents {
    pub fn observed_by(observers: impl IntoIterator<Item = TextObserver>) -> Self {
        Self { observers: observers.into_iter().collect(), ..Self::default() }
    }

    fn is_observed(&self) -> bool {
        !self.observers.is_empty()
    }

    /// Bytes that were worked out from a log. They stay in memory, sharing their lines with others.
    pub fn derived(&self, bytes: &[u8]) -> Content {
        self.keep(bytes, || None)
    }

    /// Like [`Self::derived`], and much quicker if the bytes differ little from those of `base`.
    pub fn derived_from(&self, bytes: &[u8], base: &Content, base_bytes: &[u8]) -> Content {
        self.keep(bytes, || InMemory::as_change(base.in_memory()?, base_bytes, bytes))
    }

    fn keep(&self, bytes: &[u8], as_change: impl FnOnce() -> Option<InMemory>) -> Content {
        let content = self.identify(bytes);
        if content.in_memory().is_none() {
            content.also_in_memory(
                as_change().unwrap_or_else(|| InMemory::as_lines(&self.pool, bytes)),
            );
        }
        content
    }

    /// Bytes that `fetch` can read again.
    pub fn fetchable(
        &self,
        bytes: &[u8],
        fetch: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Content {
        let content = self.identify(bytes);
        content.also_from(fetch);
        content
    }

    /// Like [`Self::fetchable`] for an image or the like, which is not searched even if it lacks a NUL.
    pub fn fetchable_binary(
        &self,
        bytes: &[u8],
        fetch: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Content {
        let content = self.binary(Digest::of(bytes), bytes.len() as u64);
        content.also_from(fetch);
        content
    }

    /// The whole of a file that has been read.
    pub fn in_file(&self, bytes: &[u8], file: &Path) -> Content {
        let content = self.identify(bytes);
        content.also_at(file.to_owned());
        content
    }

    /// The whole of a file that is binary or too large to load. It is loaded only for observers.
    pub fn streamed(&self, file: &Path) -> io::Result<Content> {
        if self.is_observed() && file.metadata()?.len() <= LOAD_LIMIT {
            return Ok(self.in_file(&disk::read(file, LOAD_LIMIT)?, file));
        }
        let (digest, size) = Digest::of_file(file)?;
        let content = self.binary(digest, size);
        content.also_at(file.to_owned());
        Ok(content)
    }

    fn binary(&self, digest: Digest, size: u64) -> Content {
        self.known.lock().entry(digest).or_insert_with(|| Content::new(digest, size, None)).clone()
    }

    fn identify(&self, bytes: &[u8]) -> Content {
        let hash = xxh3_128(bytes);
        if let Some(met) = self.met.lock().get(&hash) {
            return met.clone();
        }
        let content = self.by_digest(bytes);
        self.met.lock().insert(hash, content.clone());
        content
    }

    fn by_digest(&self, bytes: &[u8]) -> Content {
        let digest = Digest::of(bytes);
        if let Some(known) = self.known.lock().get(&digest) {
            return known.clone();
        }
        let text = text::decode(bytes);
        let content = Content::new(digest, bytes.len() as u64, text.as_deref());
        if self.is_observed() {
            document::find_in_views(bytes, text.as_deref(), |view, text| {
                self.observers.iter().for_each(|observer| observer(&content, view, text));
                None::<()>
            });
        }
        self.known.lock().entry(digest).or_insert(content).clone()
    }
}
