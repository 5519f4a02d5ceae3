//! A hint at which texts may be versions of one file, taken without reading them through.

use xxhash_rust::xxh3::xxh3_64;

const AT_EACH_END: usize = 4;
/// Shorter lines, such as `}` and `end`, are in every file.
const TELLING_LENGTH: usize = 8;

/// Hashes of a text's first and last few lines. An edit seldom touches all of them.
#[derive(Clone, Copy)]
pub struct EdgeLines([u32; 2 * AT_EACH_END]);

impl EdgeLines {
    pub(super) fn of(text: &str) -> Self {
        let mut lines = text.lines().map(str::trim).filter(|line| line.len() >= TELLING_LENGTH);
        Self(std::array::from_fn(|place| {
            let line = if place < AT_EACH_END { lines.next() } else { lines.next_back() };
            line.map_or(0, |line| xxh3_64(line.as_bytes()) as u32)
        }))
    }

    /// Whether two texts have a line in common at their starts, and one at their ends.
    pub fn are_shared_with(self, other: Self) -> bool {
        let mut ends = self.0.chunks(AT_EACH_END).zip(other.0.chunks(AT_EACH_END));
        ends.all(|(own, others)| own.iter().any(|hash| *hash != 0 && others.contains(hash)))
    }

    pub fn hashes(self) -> impl Iterator<Item = u32> {
        self.0.into_iter().filter(|&hash| hash != 0)
    }
}
