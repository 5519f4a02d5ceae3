//! Mixing the lines of several states of one text file. Today's encoding and line ends are kept.

use std::collections::HashMap;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use similar::{Algorithm, DiffTag, MergeResolution, TextMerge};

use crate::content::Content;
use crate::text;

/// Lines of raw bytes, in an encoding in which a line feed is one byte.
pub struct TextFile {
    body: Vec<u8>,
    /// That of the file, which for UTF-16 is not that of `body`.
    encoding: &'static Encoding,
    mark: Vec<u8>,
}

pub struct Merged {
    pub bytes: Vec<u8>,
    /// Both sides changed some of the same lines. There, the good copy's were taken.
    pub has_conflict: bool,
}

/// How a plan changes the lines of a file that is there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineCounts {
    pub coming: usize,
    pub going: usize,
    /// Those written since the damage that stay.
    pub kept: usize,
}

/// Lines to take from one side of a merge.
enum Run {
    Now(Range<usize>),
    Old(Range<usize>),
}

impl TextFile {
    pub fn of(content: &Content) -> Option<Self> {
        let bytes = content.load().ok().filter(|bytes| !text::is_binary(bytes))?;
        let encoding = text::encoding(&bytes);
        let (mark, body) =
            bytes.split_at(Encoding::for_bom(&bytes).map_or(0, |(_, length)| length));
        let body = recode(body, encoding, encoding.output_encoding())?;
        Some(Self { body, encoding, mark: mark.to_vec() })
    }

    /// Takes back the change from `good` to `base`, and keeps what this file has changed since.
    /// Without a base, all that the two have in common stands for it.
    pub fn merged(&self, base: Option<&Self>, good: &Self, is_good_exact: bool) -> Option<Merged> {
        let form = if self.is_ascii() { good } else { self };
        let (now, old) = (self.body_like(form)?, good.body_like(form)?);
        let (now_bare, old_bare) = (bare(&now), bare(&old));
        let base_bare = match base {
            Some(base) => bare(&base.body_like(form)?),
            None => common_lines(&old_bare, &now_bare),
        };
        let (runs, has_conflict) = merge(&base_bare, &now_bare, &old_bare);

        // Line ends are merged too: the damage may have been to them.
        let undoes = |has: fn(&Self) -> bool| {
            is_good_exact
                && base.is_some_and(|base| has(base) == has(self) && has(base) != has(good))
        };
        let has_crlf = self.has_crlf() != undoes(Self::has_crlf);
        let (now, old): (Vec<_>, Vec<_>) = (lines(&now).collect(), lines(&old).collect());
        let mut body = Vec::new();
        for run in runs {
            let (lines, is_old) = match run {
                Run::Now(range) => (&now[range], false),
                Run::Old(range) => (&old[range], true),
            };
            for line in lines {
                let is_as_it_was = !is_old && has_crlf == self.has_crlf() && line.ends_with(b"\n");
                body.extend(if is_as_it_was { line.to_vec() } else { ended(line, has_crlf) });
            }
        }
        if self.lacks_last_line_end() != undoes(Self::lacks_last_line_end) {
            body.truncate(without_line_end(&body).len());
        }
        Some(Merged { bytes: form.bytes_with(&body)?, has_conflict })
    }

    /// The file's bytes, with these lines put in after the first `place` of its own.
    pub fn with_lines(&self, place: usize, new: &[String]) -> Option<Vec<u8>> {
        let (own, has_crlf): (Vec<_>, _) = (lines(&self.body).collect(), self.has_crlf());
        let (before, after) = own.split_at_checked(place)?;
        let mut body = before.concat();
        if !body.is_empty() && !body.ends_with(b"\n") {
            body.extend(ended(b"", has_crlf));
        }
        for line in new {
            body.extend(ended(
                &recode(line.as_bytes(), UTF_8, self.encoding.output_encoding())?,
                has_crlf,
            ));
        }
        self.bytes_with(&[body, after.concat()].concat())
    }

    /// How many of its lines `other` has fewer of.
    pub fn count_missing_in(&self, other: &Self) -> usize {
        let other = other.body_like(self).unwrap_or_default();
        let mut spare: HashMap<_, usize> = HashMap::new();
        lines(&other).for_each(|line| *spare.entry(without_line_end(line)).or_default() += 1);
        let is_missing = |line: &&[u8]| {
            let spare = spare.get_mut(without_line_end(line)).filter(|spare| **spare > 0);
            spare.map(|spare| *spare -= 1).is_none()
        };
        lines(&self.body).filter(is_missing).count()
    }

    fn is_ascii(&self) -> bool {
        self.mark.is_empty() && self.body.is_ascii()
    }

    fn has_crlf(&self) -> bool {
        lines(&self.body).next().is_some_and(|line| line.ends_with(b"\r\n"))
    }

    fn lacks_last_line_end(&self) -> bool {
        self.body.last().is_some_and(|&last| last != b'\n')
    }

    fn body_like(&self, other: &Self) -> Option<Vec<u8>> {
        recode(&self.body, self.encoding.output_encoding(), other.encoding.output_encoding())
    }

    fn bytes_with(&self, body: &[u8]) -> Option<Vec<u8>> {
        if self.encoding == self.encoding.output_encoding() {
            return Some([&self.mark, body].concat());
        }
        let to_bytes = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        let units = str::from_utf8(body).ok()?.encode_utf16().flat_map(to_bytes);
        Some(self.mark.iter().copied().chain(units).collect())
    }
}

/// The runs that make up the merged text, and whether there was a conflict.
fn merge(base: &[u8], now: &[u8], old: &[u8]) -> (Vec<Run>, bool) {
    let mut config = TextMerge::configure();
    let merge = config.algorithm(Algorithm::Histogram).merge_lines(base, now, old);
    let sides = [base, now, old].map(|side| Vec::from_iter(lines(side)));
    let (mut runs, mut has_conflict) = (Vec::new(), false);
    for region in merge.regions() {
        let ranges = [region.base_range(), region.ours_range(), region.theirs_range()];
        match region.resolution() {
            MergeResolution::Conflict if let Some(both) = side_by_side(&sides, ranges) => {
                runs.extend(both);
            }
            MergeResolution::Conflict | MergeResolution::Theirs => {
                has_conflict |= region.resolution() == MergeResolution::Conflict;
                runs.push(Run::Old(region.theirs_range()));
            }
            _ => runs.push(Run::Now(region.ours_range())),
        }
    }
    (runs, has_conflict)
}

/// A three-way merge calls changes to neighbouring lines a conflict. This takes both.
fn side_by_side(sides: &[Vec<&[u8]>; 3], [base, now, old]: [Range<usize>; 3]) -> Option<Vec<Run>> {
    let changes = |side: usize, range, run: fn(Range<usize>) -> Run| {
        let all = similar::capture_diff(
            Algorithm::Histogram,
            &sides[0],
            base.clone(),
            &sides[side],
            range,
        );
        let changed = all.into_iter().filter(|it| it.tag() != DiffTag::Equal);
        changed.map(move |it| (it.old_range(), run(it.new_range())))
    };
    let mut all: Vec<_> =
        changes(1, now.clone(), Run::Now).chain(changes(2, old, Run::Old)).collect();
    all.sort_by_key(|(place, _)| (place.start, place.end));
    // Lines that were added right beside the other side's change may be another try at it.
    let are_apart = |a: &Range<usize>, b: &Range<usize>| {
        a.end < b.start || (a.end == b.start && !a.is_empty() && !b.is_empty())
    };
    if !all.is_sorted_by(|(a, _), (b, _)| are_apart(a, b)) {
        return None;
    }
    let (mut runs, mut in_base, mut in_now) = (Vec::new(), base.start, now.start);
    for (place, run) in all {
        let unchanged = in_now..in_now + (place.start - in_base);
        in_now = unchanged.end + if let Run::Now(lines) = &run { lines.len() } else { place.len() };
        in_base = place.end;
        runs.extend([Run::Now(unchanged), run]);
    }
    runs.push(Run::Now(in_now..now.end));
    Some(runs)
}

/// Nothing, unless every character makes it across.
fn recode(bytes: &[u8], from: &'static Encoding, to: &'static Encoding) -> Option<Vec<u8>> {
    if from == to {
        return Some(bytes.to_vec());
    }
    let text = from.decode_without_bom_handling_and_without_replacement(bytes)?;
    let (bytes, _, has_errors) = to.encode(&text);
    (!has_errors).then(|| bytes.into_owned())
}

fn lines(body: &[u8]) -> impl Iterator<Item = &[u8]> {
    body.split_inclusive(|&byte| byte == b'\n')
}

fn without_line_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)
}

fn ended(line: &[u8], has_crlf: bool) -> Vec<u8> {
    [without_line_end(line), if has_crlf { b"\r\n" } else { b"\n" }].concat()
}

/// Each line with a line feed alone at its end. A lone carriage return must not count as another.
fn bare(body: &[u8]) -> Vec<u8> {
    let plain = |line| without_line_end(line).iter().map(|&it| if it == b'\r' { 0 } else { it });
    lines(body).flat_map(|line| plain(line).chain([b'\n'])).collect()
}

fn common_lines(one: &[u8], other: &[u8]) -> Vec<u8> {
    let (one, other): (Vec<_>, Vec<_>) = (lines(one).collect(), lines(other).collect());
    let changes = similar::capture_diff_slices(Algorithm::Histogram, &one, &other);
    let same = changes.iter().filter(|change| change.tag() == DiffTag::Equal);
    same.flat_map(|same| one[same.old_range()].concat()).collect()
}
