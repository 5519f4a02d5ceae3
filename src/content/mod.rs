//! Bytes that some store holds, known by their digest and loaded again on demand.

mod digest;
mod landmarks;
mod line_pool;
mod splice;
mod tolerance;
mod wording;

use std::collections::HashMap;
use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

pub use digest::Digest;
pub use landmarks::Landmarks;
pub use line_pool::{LineNumber, LinePool, Lines};
pub use tolerance::Tolerance;
pub use wording::Wording;

use self::splice::Splice;
use crate::{disk, text};

/// The most that is ever held in memory as one piece. Larger files are streamed, and found by name.
pub const LOAD_LIMIT: u64 = 128 << 20;

/// A cheap handle to some bytes.
#[derive(Clone)]
pub struct Content(Arc<Shared>);

struct Shared {
    digest: Digest,
    size: u64,
    shape: Option<TextShape>,
    origins: Mutex<Vec<Origin>>,
}

#[derive(Clone, Copy)]
struct TextShape {
    lines: usize,
    /// The keys of the wider and of the narrower [`Tolerance`], so that comparing loads nothing.
    likeness: u64,
    wording: u64,
    landmarks: Landmarks,
}

/// A way to get at the bytes again.
#[derive(Clone)]
enum Origin {
    File(PathBuf),
    Fetch(Arc<dyn Fn() -> io::Result<Vec<u8>> + Send + Sync>),
    Pool(Arc<RwLock<LinePool>>, Arc<[LineNumber]>),
    Splice(Arc<Splice>),
}

/// Why bytes that were seen during the scan cannot be had now.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("the store no longer holds these bytes")]
    Changed,
    #[error("too large to load")]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Content {
    /// Bytes that no store holds, such as a file with some of its lines put back.
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        let content =
            Self::new(Digest::of(&bytes), bytes.len() as u64, text::decode(&bytes).as_deref());
        content.0.origins.lock().push(Origin::Fetch(Arc::new(move || Ok(bytes.clone()))));
        content
    }

    fn new(digest: Digest, size: u64, text: Option<&str>) -> Self {
        let shape = text.map(|text| TextShape {
            lines: count_lines(text),
            likeness: Tolerance::WhiteSpace.key(text),
            wording: Tolerance::LineEnds.key(text),
            landmarks: Landmarks::of(text),
        });
        // Nearly all have one origin, and a vector left to itself would make room for four.
        Self(Arc::new(Shared { digest, size, shape, origins: Vec::with_capacity(1).into() }))
    }

    pub fn digest(&self) -> Digest {
        self.0.digest
    }

    pub fn size(&self) -> u64 {
        self.0.size
    }

    /// How many lines there are, unless the bytes are binary or too large to load.
    pub fn lines(&self) -> Option<usize> {
        self.0.shape.map(|shape| shape.lines)
    }

    /// A number that is equal for texts which some [`Tolerance`] might make equal.
    pub fn likeness(&self) -> Option<u64> {
        self.0.shape.map(|shape| shape.likeness)
    }

    pub fn landmarks(&self) -> Option<Landmarks> {
        self.0.shape.map(|shape| shape.landmarks)
    }

    /// Notes another file that holds these bytes, in case the first store goes away.
    pub fn also_at(&self, file: PathBuf) {
        self.0.origins.lock().push(Origin::File(file));
    }

    /// The bytes, checked against their digest.
    pub fn load(&self) -> Result<Vec<u8>, LoadError> {
        if self.size() > LOAD_LIMIT {
            return Err(LoadError::TooLarge);
        }
        self.first_origin_that(|origin| {
            let bytes = match origin {
                Origin::Pool(pool, lines) => pool.read().join(lines),
                Origin::Splice(splice) => return splice.load(),
                Origin::File(file) => disk::read(file, LOAD_LIMIT)?,
                Origin::Fetch(fetch) => fetch()?,
            };
            if Digest::of(&bytes) == self.digest() { Ok(bytes) } else { Err(LoadError::Changed) }
        })
    }

    /// Streams the bytes out, however large. After an error, what was written must not be used.
    pub fn write_to(&self, mut out: impl Write) -> Result<(), LoadError> {
        if self.size() <= LOAD_LIMIT / 16 {
            return Ok(out.write_all(&self.load()?)?);
        }
        let file = self.first_origin_that(|origin| match origin {
            Origin::File(file) => Ok(disk::open(file)?.0),
            _ => Err(LoadError::TooLarge),
        });
        match file {
            Ok(file) if Digest::of_copy(&file, &mut out)?.0 == self.digest() => Ok(()),
            Ok(_) => Err(LoadError::Changed),
            Err(_) => Ok(out.write_all(&self.load()?)?),
        }
    }

    fn first_origin_that<T>(
        &self,
        works: impl Fn(&Origin) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let origins = self.0.origins.lock().clone();
        let mut outcome = Err(LoadError::Changed);
        for origin in &origins {
            outcome = outcome.or_else(|_| works(origin));
        }
        outcome
    }
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

impl Eq for Content {}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?} ({} bytes)", self.digest(), self.size())
    }
}

fn count_lines(text: &str) -> usize {
    let unfinished = !text.is_empty() && !text.ends_with('\n');
    memchr::memchr_iter(b'\n', text.as_bytes()).count() + usize::from(unfinished)
}

/// Sees each distinct text once, while it is in memory anyway. This is how search reads.
pub type Onlooker = Box<dyn Fn(&Content, &str) + Send + Sync>;

/// All the distinct contents of one scan.
#[derive(Default)]
pub struct Contents {
    known: Mutex<HashMap<Digest, Content>>,
    pool: Arc<RwLock<LinePool>>,
    onlookers: Vec<Onlooker>,
}

impl Contents {
    pub fn watched_by(onlookers: impl IntoIterator<Item = Onlooker>) -> Self {
        Self { onlookers: onlookers.into_iter().collect(), ..Self::default() }
    }

    /// Bytes that were worked out from a log. They stay in memory, sharing their lines with others.
    pub fn derived(&self, bytes: &[u8]) -> Content {
        self.keep(bytes, None)
    }

    /// Like [`Self::derived`], and much quicker if the bytes differ little from those of `base`.
    pub fn derived_from(&self, bytes: &[u8], base: &Content, base_bytes: &[u8]) -> Content {
        self.keep(bytes, Splice::between(base, base_bytes, bytes))
    }

    fn keep(&self, bytes: &[u8], splice: Option<Splice>) -> Content {
        let content = self.identify(bytes);
        let mut origins = content.0.origins.lock();
        // A base has an origin already, so splices can never form a circle.
        if origins.is_empty() {
            origins.push(match splice {
                Some(splice) => Origin::Splice(Arc::new(splice)),
                None => {
                    let lines = Lines::of(bytes);
                    Origin::Pool(self.pool.clone(), self.pool.write().add(lines).into())
                }
            });
        }
        drop(origins);
        content
    }

    /// Bytes that `fetch` can read again.
    pub fn fetchable(
        &self,
        bytes: &[u8],
        fetch: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Content {
        let content = self.identify(bytes);
        content.0.origins.lock().push(Origin::Fetch(Arc::new(fetch)));
        content
    }

    /// Like [`Self::fetchable`] for an image or the like, which is not searched even if it lacks a NUL.
    pub fn fetchable_binary(
        &self,
        bytes: &[u8],
        fetch: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Content {
        let content = self.binary(Digest::of(bytes), bytes.len() as u64);
        content.0.origins.lock().push(Origin::Fetch(Arc::new(fetch)));
        content
    }

    /// The whole of a file that has been read.
    pub fn in_file(&self, bytes: &[u8], file: &Path) -> Content {
        let content = self.identify(bytes);
        content.also_at(file.to_owned());
        content
    }

    /// The whole of a file that is binary or too large to load.
    pub fn streamed(&self, file: &Path) -> io::Result<Content> {
        let (digest, size) = Digest::of_file(file)?;
        let content = self.binary(digest, size);
        content.also_at(file.to_owned());
        Ok(content)
    }

    fn binary(&self, digest: Digest, size: u64) -> Content {
        self.known.lock().entry(digest).or_insert_with(|| Content::new(digest, size, None)).clone()
    }

    fn identify(&self, bytes: &[u8]) -> Content {
        let digest = Digest::of(bytes);
        if let Some(known) = self.known.lock().get(&digest) {
            return known.clone();
        }
        let text = text::decode(bytes);
        let content = Content::new(digest, bytes.len() as u64, text.as_deref());
        if let Some(text) = &text {
            self.onlookers.iter().for_each(|onlooker| onlooker(&content, text));
        }
        self.known.lock().entry(digest).or_insert(content).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestHome;

    #[test]
    fn a_store_that_changed_since_the_scan_gives_an_error_and_not_other_bytes() {
        let home = TestHome::new();
        let content = Contents::default().in_file(b"mine\n", &home.write("copy", "mine\n"));
        home.write("copy", "other\n");
        assert!(matches!(content.load(), Err(LoadError::Changed)));

        content.also_at(home.write("second copy", "mine\n"));
        assert_eq!(content.load().unwrap(), b"mine\n");
    }
}
