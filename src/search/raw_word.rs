//! Whether a word may be in some bytes, told at about the speed of reading them.
//!
//! The bytes are UTF-8 text, or JSON that holds such text. A yes may be wrong, and a no never is.

use wide::u8x16;

use super::fold::fold;

/// A shorter word is in every file.
const SHORTEST: usize = 3;
/// How many places are tested at once, and how many of those tests go by without a branch.
const LANES: usize = 16;
const BLOCK: usize = 4 * LANES;
/// Set in a lower-case letter.
const LOWER: u8 = 0x20;

/// A folded word of letters, digits and underscores, none of which JSON has a short escape for.
#[derive(Clone, Debug)]
pub struct RawWord(String);

impl RawWord {
    pub fn longest_in(folded: &str) -> Option<Self> {
        let words = folded.split(|c: char| !c.is_alphanumeric() && c != '_');
        let word = words.max_by_key(|word| word.len()).filter(|word| word.len() >= SHORTEST)?;
        Some(Self(word.into()))
    }

    pub fn may_be_in(&self, bytes: &[u8]) -> bool {
        (self.0.is_ascii() && self.is_plainly_in(bytes)) || self.is_spelled_otherwise_in(bytes)
    }

    fn is_plainly_in(&self, bytes: &[u8]) -> bool {
        let word = self.0.as_bytes();
        let offsets = [0, word.len() / 2, word.len() - 1];
        let wanted = offsets.map(|offset| u8x16::splat(word[offset] | LOWER));
        let fits = |rows: [u8x16; 3]| {
            let is = |row: usize| (rows[row] | u8x16::splat(LOWER)).simd_eq(wanted[row]);
            is(0) & is(1) & is(2)
        };
        let mut from = 0;
        while let Some(at) = find(bytes, from, offsets, fits) {
            if bytes.get(at..at + word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word)) {
                return true;
            }
            from = at + 1;
        }
        false
    }

    /// Only what lies beyond ASCII, or is escaped, can fold to other than its lower case. The
    /// escapes of control characters are passed over, as logs are full of them.
    fn is_spelled_otherwise_in(&self, bytes: &[u8]) -> bool {
        let is_unusual = |[a, b, c, d, e]: [u8x16; 5]| {
            let is = |row: u8x16, byte| row.simd_eq(u8x16::splat(byte));
            let is_control = is(c | d | (e & u8x16::splat(!1)), b'0');
            a | (is(a, b'\\') & is(b, b'u') & !is_control)
        };
        let mut from = 0;
        while let Some(at) = find(bytes, from, [0, 1, 2, 3, 4], is_unusual) {
            let start = memchr::memrchr2(b' ', b'\n', &bytes[..at]).map_or(0, |space| space + 1);
            from = memchr::memchr2(b' ', b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end);
            let run = String::from_utf8_lossy(&bytes[start..from]);
            if fold(&run).contains(&self.0)
                || (run.contains("\\u") && fold(&unescape(&run)).contains(&self.0))
            {
                return true;
            }
        }
        false
    }
}

/// The first place, from `from` on, for which `fits` sets the top bit. It is shown the bytes at
/// these rising offsets from each place, which are zero past the end.
fn find<const N: usize>(
    bytes: &[u8],
    from: usize,
    offsets: [usize; N],
    fits: impl Fn([u8x16; N]) -> u8x16,
) -> Option<usize> {
    let reach = BLOCK + offsets[N - 1];
    let first_in = |window: &[u8]| {
        let mut rows = [&[[0; LANES]; BLOCK / LANES][..]; N];
        for (row, offset) in rows.iter_mut().zip(offsets) {
            *row = window[offset..][..BLOCK].as_chunks().0;
        }
        let marks = (0..BLOCK / LANES).fold(0, |marks, part| {
            let found = fits(std::array::from_fn(|row| u8x16::from_array(rows[row][part])));
            marks | u64::from(found.to_bitmask()) << (part * LANES)
        });
        (marks != 0).then(|| marks.trailing_zeros() as usize)
    };
    let mut last;
    for start in (from..bytes.len()).step_by(BLOCK) {
        let mut window = &bytes[start..];
        if window.len() < reach {
            last = window.to_vec();
            last.resize(reach, 0);
            window = &last;
        }
        if let Some(at) = first_in(window) {
            return Some(start + at);
        }
    }
    None
}

/// Reads each `\uXXXX`, however many backslashes it has: a notebook in a log is JSON within JSON.
fn unescape(text: &str) -> String {
    let mut pieces = text.split("\\u");
    let mut units: Vec<_> = pieces.next().unwrap_or_default().encode_utf16().collect();
    for piece in pieces {
        let escape = piece.split_at_checked(4);
        let escape =
            escape.and_then(|(hex, rest)| Some((u16::from_str_radix(hex, 16).ok()?, rest)));
        let (unit, rest) = escape.unwrap_or((b'u'.into(), piece));
        while units.pop_if(|last| *last == u16::from(b'\\')).is_some() {}
        units.push(unit);
        units.extend(rest.encode_utf16());
    }
    String::from_utf16_lossy(&units)
}
