//! Which lines of two texts belong together: those that are the same, and those that were reworded.

use std::hash::Hash;
use std::ops::Range;
use std::time::Instant;

use hashbrown::HashMap;
use similar::{Algorithm, DiffTag};
use xxhash_rust::xxh3::xxh3_64;

use crate::text;

/// Two lines that share this much of their words are one line, reworded.
const ALIKE: f32 = 0.6;
/// This much is enough where their places agree too.
const ALIKE_IN_PLACE: f32 = 0.5;
/// How many old lines are tried as the earlier form of a new one.
const CANDIDATES: usize = 64;
/// How much of a line is compared.
const COMPARED_BYTES: usize = 4000;
/// A longer word is a clause of a script without spaces, and is compared in parts.
const LONG_WORD: usize = 24;
const WORD_PART: usize = 6;

/// Lines of the old side, and the lines of the new side that take their place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Hunk {
    fn up_to(&self, later: &Self) -> Self {
        Self { old: self.old.start..later.old.end, new: self.new.start..later.new.end }
    }

    /// The same, in sequences with this much more ahead of them.
    pub(super) fn shifted(self, (old, new): (usize, usize)) -> Self {
        Self {
            old: old + self.old.start..old + self.old.end,
            new: new + self.new.start..new + self.new.end,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.old.is_empty() && self.new.is_empty()
    }
}

/// Where two sequences differ. Past a deadline the answer is right, but not the shortest.
pub fn changes<T: Eq + Hash>(old: &[T], new: &[T], deadline: Option<Instant>) -> Vec<Hunk> {
    let (mut hunks, mut at) = (Vec::new(), (0, 0));
    for step in text::diff(Algorithm::Histogram, old, new, deadline) {
        let end = (at.0 + step.old_range().len(), at.1 + step.new_range().len());
        hunks.extend(
            (step.tag() != DiffTag::Equal).then_some(Hunk { old: at.0..end.0, new: at.1..end.1 }),
        );
        at = end;
    }
    slid(hunks, old, new)
}

/// Among repeated lines a hunk could lie in several places. It joins a neighbour if it can reach
/// one, and else lies as low as it can, so that two diffs agree on where one change is.
fn slid<T: Eq>(hunks: Vec<Hunk>, old: &[T], new: &[T]) -> Vec<Hunk> {
    let (mut done, mut rest) = (Vec::<Hunk>::new(), hunks.into_iter().peekable());
    while let Some(mut hunk) = rest.next() {
        loop {
            let Hunk { old: a, new: b } = hunk.clone();
            hunk = match done.pop_if(|above| above.old.end == a.start) {
                Some(above) => above.up_to(&hunk),
                None if a.start == 0 || old[a.end - 1] != new[b.end - 1] => break,
                None => Hunk { old: a.start - 1..a.end - 1, new: b.start - 1..b.end - 1 },
            };
        }
        loop {
            let Hunk { old: a, new: b } = hunk.clone();
            hunk = match rest.next_if(|below| below.old.start == a.end) {
                Some(below) => hunk.up_to(&below),
                None if a.end == old.len() || old[a.start] != new[b.start] => break,
                None => Hunk { old: a.start + 1..a.end + 1, new: b.start + 1..b.end + 1 },
            };
        }
        done.push(hunk);
    }
    done
}

/// Makes one hunk of each two that `belong_together`.
pub fn joined(mut hunks: Vec<Hunk>, belong_together: impl Fn(&Hunk, &Hunk) -> bool) -> Vec<Hunk> {
    hunks.dedup_by(|later, first| {
        let is_part = belong_together(first, later);
        if is_part {
            *first = first.up_to(later);
        }
        is_part
    });
    hunks
}

/// The lines of a text that can be told from all its others.
pub struct Landmarks<'a>(HashMap<&'a [u8], bool>);

impl<'a> Landmarks<'a> {
    pub fn of(lines: &[&'a [u8]]) -> Self {
        let mut is_unique = HashMap::new();
        for line in lines.iter().filter(|line| has_words(line)) {
            is_unique.entry(line.trim_ascii()).and_modify(|it| *it = false).or_insert(true);
        }
        Self(is_unique)
    }

    pub fn has(&self, line: &[u8]) -> bool {
        self.0.get(line.trim_ascii()) == Some(&true)
    }
}

/// The runs of letters and digits. Whatever is not ASCII counts as letters, in any encoding.
pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let parts = line.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    parts.filter(|word| !word.is_empty())
}

pub fn has_words(line: &[u8]) -> bool {
    words(line).next().is_some()
}

/// A hunk in its parts, and for each whether it is one reworded line.
pub fn parts(hunk: &Hunk, old: &[&[u8]], new: &[&[u8]]) -> Vec<(Hunk, bool)> {
    if hunk.old.is_empty() || hunk.new.is_empty() {
        return vec![(hunk.clone(), false)];
    }
    let bags = |lines: &[&[u8]]| Vec::from_iter(lines.iter().map(|line| WordBag::of(line)));
    let (old, new) = (bags(&old[hunk.old.clone()]), bags(&new[hunk.new.clone()]));
    let place = |old, new| Hunk { old, new }.shifted((hunk.old.start, hunk.new.start));
    let (mut parts, mut from) = (Vec::new(), (0, 0));
    for (a, b) in best_pairs(&old, &new).into_iter().chain([(old.len(), new.len())]) {
        if a - from.0 == b - from.1 {
            parts.extend((from.0..a).zip(from.1..b).map(|(a, b)| {
                (place(a..a + 1, b..b + 1), old[a].likeness(&new[b]) >= ALIKE_IN_PLACE)
            }));
        } else {
            parts.push((place(from.0..a, from.1..b), false));
        }
        parts.extend((a < old.len()).then(|| (place(a..a + 1, b..b + 1), true)));
        from = (a + 1, b + 1);
    }
    parts.retain(|(part, _)| !part.is_empty());
    parts.dedup_by(|(later, is_reworded), (first, was_reworded)| {
        let is_part = !*is_reworded && !*was_reworded;
        if is_part {
            *first = first.up_to(later);
        }
        is_part
    });
    parts
}

/// The lines that are each other's one best match, as far as they keep their order. A row that is
/// as like one row as another is a new row.
fn best_pairs(old: &[WordBag], new: &[WordBag]) -> Vec<(usize, usize)> {
    let mut lines_with: HashMap<u64, Vec<usize>> = HashMap::new();
    for (line, bag) in old.iter().enumerate() {
        bag.0.iter().for_each(|&word| lines_with.entry(word).or_default().push(line));
    }
    let (mut for_old, mut for_new) = (vec![(0.0, None); old.len()], vec![(0.0, None); new.len()]);
    let offer = |best: &mut (f32, Option<usize>), likeness: f32, line| {
        if likeness >= best.0 {
            *best = (likeness, (likeness > best.0).then_some(line));
        }
    };
    for (b, bag) in new.iter().enumerate() {
        let mut rarest: Vec<_> = bag.0.iter().filter_map(|word| lines_with.get(word)).collect();
        rarest.sort_by_key(|lines| lines.len());
        let mut tried: Vec<_> = rarest.into_iter().flatten().copied().take(CANDIDATES).collect();
        tried.sort_unstable();
        tried.dedup();
        for a in tried {
            let likeness = old[a].likeness(bag);
            offer(&mut for_old[a], likeness, b);
            offer(&mut for_new[b], likeness, a);
        }
    }
    let pairs = for_new.iter().enumerate().filter_map(|(b, &(likeness, a))| {
        let a = a.filter(|&a| for_old[a].1 == Some(b))?;
        let is_in_place = a == b || old.len() - a == new.len() - b;
        (likeness >= if is_in_place { ALIKE_IN_PLACE } else { ALIKE }).then_some((a, b))
    });
    let by_new: Vec<_> = pairs.collect();
    let mut by_old = by_new.clone();
    by_old.sort_unstable();
    let steps = text::diff(Algorithm::Myers, &by_old, &by_new, None);
    let in_order = steps.iter().filter(|step| step.tag() == DiffTag::Equal);
    in_order.flat_map(|step| &by_old[step.old_range()]).copied().collect()
}

/// The hashes of a line's words, sorted. A line without words has its marks for one.
struct WordBag(Vec<u64>);

impl WordBag {
    fn of(line: &[u8]) -> Self {
        let start = line[..line.len().min(COMPARED_BYTES)].to_ascii_lowercase();
        let parts = words(&start).flat_map(|word| {
            word.windows(if word.len() > LONG_WORD { WORD_PART } else { word.len() })
        });
        let mut hashes: Vec<_> = parts.map(xxh3_64).collect();
        if hashes.is_empty() {
            hashes.push(xxh3_64(line.trim_ascii()));
        }
        hashes.sort_unstable();
        hashes.dedup();
        Self(hashes)
    }

    fn likeness(&self, other: &Self) -> f32 {
        let shared = self.0.iter().filter(|word| other.0.binary_search(word).is_ok()).count();
        (2 * shared) as f32 / (self.0.len() + other.0.len()) as f32
    }
}
