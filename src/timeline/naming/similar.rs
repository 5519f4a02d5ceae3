//! Guesses for bytes that nothing names: the known files that read most like them.
//!
//! Comparing means loading, so only a few versions are tried for each nameless one: those that
//! begin or end with the same lines and, failing that, those of about its size.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{allows, is_telling};
use crate::content::{Content, Digest, EdgeLines};
use crate::timeline::{Fidelity, Timeline, Version};
use crate::{disk, text};

const MAX_GUESSES: usize = 5;
/// Unrelated files of one project share up to about a fifth of their word pairs.
const SIMILAR_PERCENT: usize = 40;
/// How many files are tried for one nameless version, in each of the two ways.
const MAX_TRIED: usize = 12;
/// A line that so many versions start or end with is a licence or a common import.
const MAX_SHARERS: usize = 1000;
/// How far to look on each side, in order of size, for a file that the clue allows.
const SIZE_WINDOW: usize = 500;
const MAX_TEXT: u64 = 1 << 20;
/// The bounds of the whole step. The newest nameless versions are served first.
const MAX_NAMELESS: usize = 1000;
const MAX_LOADS: usize = 3000;
const MAX_LOADED_BYTES: u64 = 16 << 20;

impl Timeline {
    /// Adds guesses to nameless versions that have none, and ranks those that have several.
    pub fn with_guesses(mut self) -> Self {
        let wants_help = |version: &Version| {
            version.path.is_none() && version.guessed_paths.len() != 1 && is_comparable(version)
        };
        let nameless = self.versions.iter().enumerate().filter(|(_, version)| wants_help(version));
        let nameless: Vec<_> = nameless.take(MAX_NAMELESS).collect();
        if nameless.is_empty() {
            return self;
        }
        let known = Known::new(&self.versions, nameless.iter().map(|&(_, version)| version));
        let mut reader = Reader::default();
        let guesses = nameless.into_iter().filter_map(|(place, version)| {
            let words = reader.read(&version.content)?;
            let guesses = if version.guessed_paths.is_empty() {
                known.most_like(version, &words, &mut reader)
            } else {
                self.ranked(version, &words, &mut reader)
            };
            Some((place, guesses))
        });
        for (place, guesses) in guesses.collect::<Vec<_>>() {
            self.versions[place].guessed_paths = guesses;
        }
        self
    }

    fn ranked(&self, nameless: &Version, words: &WordPairs, reader: &mut Reader) -> Vec<PathBuf> {
        let mut guesses = nameless.guessed_paths.clone();
        guesses.sort_by_cached_key(|path| {
            let versions = self.versions_of(path).filter(|version| is_comparable(version));
            let other = match versions.min_by_key(|version| size_gap(version, nameless)) {
                Some(nearest) => reader.read(&nearest.content),
                None => reader.read_file(path),
            };
            Reverse(other.map(|other| words.percent_shared(&other)))
        });
        guesses
    }
}

/// The versions that have a path, arranged to find likely relatives without loading any.
struct Known<'a> {
    by_size: Vec<&'a Version>,
    /// Places in `by_size`, for the edge lines of nameless versions only.
    by_edge_line: HashMap<u32, Vec<usize>>,
}

impl<'a> Known<'a> {
    fn new(versions: &'a [Version], nameless: impl Iterator<Item = &'a Version>) -> Self {
        let mut by_size: Vec<_> =
            versions.iter().filter(|it| it.path.is_some() && is_comparable(it)).collect();
        by_size.sort_by_cached_key(|version| version.content.size());
        let mut by_edge_line: HashMap<_, _> =
            nameless.flat_map(edge_lines).map(|edge_line| (edge_line, Vec::new())).collect();
        for (place, version) in by_size.iter().enumerate() {
            for edge_line in edge_lines(version) {
                by_edge_line.entry(edge_line).and_modify(|sharers| sharers.push(place));
            }
        }
        by_edge_line.retain(|_, sharers| sharers.len() <= MAX_SHARERS);
        Self { by_size, by_edge_line }
    }

    fn most_like(
        &self,
        nameless: &Version,
        words: &WordPairs,
        reader: &mut Reader,
    ) -> Vec<PathBuf> {
        let mut best_of = |candidates: Vec<&Version>| {
            let mut tried = HashSet::new();
            let mut alike: Vec<_> = (candidates.into_iter())
                .filter_map(|version| Some((version.path.as_ref()?, &version.content)))
                .filter(|&(path, _)| tried.insert(path.as_os_str()))
                .filter(|(path, _)| nameless.seen.iter().any(|seen| allows(seen, path)))
                .take(MAX_TRIED)
                .filter_map(|(path, it)| Some((words.percent_shared(&*reader.read(it)?), path)))
                .filter(|&(percent, _)| percent >= SIMILAR_PERCENT)
                .collect();
            alike.sort_by_key(|&(percent, path)| (Reverse(percent), path));
            alike.into_iter().take(MAX_GUESSES).map(|(_, path)| path.clone()).collect::<Vec<_>>()
        };
        let guesses = best_of(self.sharing_edge_lines(nameless));
        if guesses.is_empty() { best_of(self.near_in_size(nameless)) } else { guesses }
    }

    /// Those that share the most and the rarest edge lines come first.
    fn sharing_edge_lines(&self, nameless: &Version) -> Vec<&'a Version> {
        let mut votes: HashMap<usize, usize> = HashMap::new();
        for sharers in
            edge_lines(nameless).filter_map(|edge_line| self.by_edge_line.get(&edge_line))
        {
            for &place in sharers {
                *votes.entry(place).or_default() += MAX_SHARERS / sharers.len();
            }
        }
        let mut ranked: Vec<_> = (votes.into_iter())
            .map(|(place, votes)| (Reverse(votes), size_gap(self.by_size[place], nameless), place))
            .collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., place)| self.by_size[place]).collect()
    }

    fn near_in_size(&self, nameless: &Version) -> Vec<&'a Version> {
        let at = self.by_size.partition_point(|it| it.content.size() < nameless.content.size());
        let window =
            self.by_size.iter().take(at + SIZE_WINDOW).skip(at.saturating_sub(SIZE_WINDOW));
        let mut near: Vec<_> = window.copied().collect();
        near.sort_by_key(|version| size_gap(version, nameless));
        near
    }
}

fn is_comparable(version: &Version) -> bool {
    let Version { content, fidelity, .. } = version;
    let is_whole_text = content.lines().is_some() && *fidelity != Fidelity::Partial;
    is_whole_text && is_telling(content) && content.size() <= MAX_TEXT
}

fn edge_lines(version: &Version) -> impl Iterator<Item = u32> {
    version.content.edge_lines().into_iter().flat_map(EdgeLines::hashes)
}

fn size_gap(a: &Version, b: &Version) -> u64 {
    a.content.size().abs_diff(b.content.size())
}

/// Loads each text once, until the bounds are reached.
#[derive(Default)]
struct Reader {
    read: HashMap<Digest, Option<Rc<WordPairs>>>,
    loads: usize,
    bytes: u64,
}

impl Reader {
    fn read(&mut self, content: &Content) -> Option<Rc<WordPairs>> {
        if let Some(known) = self.read.get(&content.digest()) {
            return known.clone();
        }
        let words = self.load(|| content.load().ok());
        self.read.insert(content.digest(), words.clone());
        words
    }

    fn read_file(&mut self, path: &Path) -> Option<Rc<WordPairs>> {
        self.load(|| disk::read(path, MAX_TEXT).ok())
    }

    fn load(&mut self, bytes: impl FnOnce() -> Option<Vec<u8>>) -> Option<Rc<WordPairs>> {
        self.loads += 1;
        let bytes = (self.loads <= MAX_LOADS && self.bytes < MAX_LOADED_BYTES).then(bytes)??;
        self.bytes += bytes.len() as u64;
        Some(Rc::new(WordPairs::of(&text::decode(&bytes)?)))
    }
}

/// Hashes of each two words in a row, sorted. Unlike lines, these survive reflowing and indenting.
struct WordPairs(Vec<u32>);

impl WordPairs {
    fn of(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words = words.filter(|word| !word.is_empty()).map(|word| xxh3_64(word.as_bytes()));
        let words: Vec<_> = words.collect();
        let pairs = words.windows(2).map(|pair| (pair[0].rotate_left(1) ^ pair[1]) as u32);
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_unstable();
        pairs.dedup();
        Self(pairs)
    }

    fn percent_shared(&self, other: &Self) -> usize {
        let (fewer, more) =
            if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        let shared = fewer.0.iter().filter(|pair| more.0.binary_search(pair).is_ok()).count();
        (200 * shared).checked_div(self.0.len() + other.0.len()).unwrap_or(0)
    }
}
