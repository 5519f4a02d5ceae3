//! All texts in memory, for answering as fast as someone types.
//!
//! Versions share most of their lines. So each distinct line is folded and tested once, and a text
//! only refers to its lines. Nothing here is ever written to disk.

use std::cmp::Reverse;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use memchr::memmem;
use parking_lot::RwLock;
use rayon::prelude::*;

use super::fold::fold_onto;
use super::near::Near;
use super::pattern::{Hit, Hits, Pattern, snippet};
use super::query::Query;
use crate::content::{Content, Digest, LineNumber, LinePool, Passages, PooledText, TextObserver};
use crate::document::View;

/// Texts that arrive after this many bytes are in use are read from their stores for each search.
const BUDGET: usize = 320 << 20;
/// A match that runs over a line end is looked for by up to this many of its first words.
const OPENING_WORDS: usize = 6;
const NEAR_LINES: usize = 200;

pub struct Index {
    texts: RwLock<Texts>,
    budget: usize,
}

#[derive(Default)]
struct Texts {
    pool: LinePool,
    /// The pool's lines, folded, each followed by a newline.
    folded: String,
    folded_ends: Vec<usize>,
    /// A second scan meets the same texts again.
    known: HashSet<(Digest, View)>,
    /// Of the views of one content, the best comes first. Searches go backwards, so it wins.
    pooled: Vec<(Digest, View, PooledText)>,
    pooled_size: usize,
    unpooled: Vec<Content>,
}

impl Default for Index {
    fn default() -> Self {
        Self::within(BUDGET)
    }
}

impl Index {
    pub(super) fn within(budget: usize) -> Self {
        Self { texts: RwLock::default(), budget }
    }

    /// Fills the index as a scan goes by.
    pub fn observer(self: &Arc<Self>) -> TextObserver {
        let index = self.clone();
        Box::new(move |content, view, text| index.add(content, view, text))
    }

    fn add(&self, content: &Content, view: View, text: &str) {
        let passages = Passages::of(text.as_bytes());
        let texts = &mut *self.texts.write();
        if !texts.known.insert((content.digest(), view)) {
            return;
        }
        if texts.size() + text.len() * 2 > self.budget {
            return texts.unpooled.push(content.clone());
        }
        let pooled = texts.pool.add(passages);
        texts.pooled_size += pooled.size();
        texts.pooled.push((content.digest(), view, pooled));
        for new in texts.folded_ends.len()..texts.pool.len() {
            fold_onto(
                &mut texts.folded,
                &String::from_utf8_lossy(texts.pool.line(new as LineNumber)),
            );
            texts.folded.push('\n');
            texts.folded_ends.push(texts.folded.len());
        }
    }

    /// The first literal match in each text that is held in memory.
    pub fn literal(&self, query: &Query) -> Hits {
        let texts = self.texts.read();
        let may_open = texts.lines_that_may_open(&query.folded);
        let mut shown = HashMap::new();
        let first_matches = texts.pooled.iter().rev().filter_map(|&(digest, view, ref text)| {
            let mut lines = texts.pool.lines(text).enumerate();
            let (at, line) = loop {
                let (at, line) = lines.find(|&(_, line)| may_open[line as usize])?;
                if texts.opens(line, lines.clone().map(|(_, later)| later), &query.folded) {
                    break (at, line);
                }
            };
            let text: &Arc<str> = shown.entry(line).or_insert_with(|| texts.snippet(line, query));
            Some((digest, Hit { view, line: at, text: text.clone(), nearness: None }))
        });
        first_matches.collect()
    }

    /// The first literal match in each text that did not fit in memory, while `wanted` holds.
    pub fn literal_on_disk(&self, query: &Query, wanted: impl Fn() -> bool) -> Hits {
        let unpooled = self.texts.read().unpooled.clone();
        let first_match = |content: &Content| {
            Some((
                content.digest(),
                content.find_in_views(|view, text| query.first_hit(view, text))?,
            ))
        };
        unpooled.iter().take_while(|_| wanted()).filter_map(first_match).collect()
    }

    /// The nearest line in each text that has one of the nearest lines overall, while `wanted` holds.
    pub fn near(&self, query: &Query, wanted: impl Fn() -> bool + Sync) -> Hits {
        let (texts, near) = (self.texts.read(), Near::new(&query.folded));
        let numbers =
            (0..texts.folded_ends.len() as LineNumber).into_par_iter().filter(|_| wanted());
        let mut scored: Vec<_> =
            numbers.filter_map(|line| Some((near.score(texts.line(line))?, line))).collect();
        scored.retain(|&(_, line)| !texts.line(line).contains(&query.folded));
        scored.sort_unstable_by_key(|&(score, line)| {
            (Reverse(score), texts.line(line).len(), texts.line(line))
        });
        scored.truncate(NEAR_LINES * 5);
        for (score, line) in &mut scored {
            *score += near.closeness(texts.line(*line));
        }
        scored.sort_by_key(|&(score, _)| Reverse(score));

        let mut nearness = vec![0; texts.folded_ends.len()];
        for &(score, line) in scored.iter().take(NEAR_LINES) {
            nearness[line as usize] = score;
        }
        let nearest_lines = texts.pooled.iter().rev().filter_map(|&(digest, view, ref text)| {
            let lines = texts.pool.lines(text).enumerate();
            let scores = lines.map(|(at, line)| (nearness[line as usize], at, line));
            let (score, at, line) =
                scores.filter(|it| it.0 > 0).min_by_key(|&(score, ..)| Reverse(score))?;
            let text = texts.snippet(line, query);
            Some((digest, Hit { view, line: at, text, nearness: Some(score) }))
        });
        nearest_lines.collect()
    }
}

impl Texts {
    fn size(&self) -> usize {
        self.pool.size() + self.pooled_size + self.folded.len() + size_of_val(&*self.folded_ends)
    }

    /// A folded line.
    fn line(&self, number: LineNumber) -> &str {
        let number = number as usize;
        let start = number.checked_sub(1).map_or(0, |previous| self.folded_ends[previous]);
        &self.folded[start..self.folded_ends[number] - 1]
    }

    fn snippet(&self, number: LineNumber, query: &Query) -> Arc<str> {
        snippet(&String::from_utf8_lossy(self.pool.line(number)), query).into()
    }

    /// For each line, whether it holds the query's opening words or ends in the first few of them.
    fn lines_that_may_open(&self, query: &str) -> Vec<bool> {
        let mut cuts = query.match_indices(' ').map(|(space, _)| &query[..space]);
        let mut needles: Vec<_> =
            cuts.by_ref().take(OPENING_WORDS - 1).map(|start| format!("{start}\n")).collect();
        needles.push(cuts.next().unwrap_or(query).to_owned());

        let mut may_open = vec![false; self.folded_ends.len()];
        for needle in needles.iter().filter(|needle| !needle.is_empty()) {
            let (finder, mut line, mut from) = (memmem::Finder::new(needle), 0, 0);
            while let Some(found) = finder.find(&self.folded.as_bytes()[from..]) {
                line += self.folded_ends[line..].partition_point(|&end| end <= from + found);
                may_open[line] = true;
                from = self.folded_ends[line];
            }
        }
        may_open
    }

    /// Whether a match starts on this line, given those that follow it.
    fn opens(
        &self,
        line: LineNumber,
        later: impl Iterator<Item = LineNumber> + Clone,
        query: &str,
    ) -> bool {
        let first = self.line(line);
        first.contains(query)
            || query.match_indices(' ').any(|(space, _)| {
                let later = later.clone().map(|it| self.line(it)).filter(|it| !it.is_empty());
                let later = later.flat_map(|line| std::iter::once(b' ').chain(line.bytes()));
                first.ends_with(&query[..space])
                    && later.take(query.len() - space).eq(query[space..].bytes())
            })
    }
}
