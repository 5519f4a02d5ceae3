//! Edits whose own session had not shown the whole file.
//!
//! A later call, another session, git, an editor or the disk may show it. From any such state the
//! edits chain forwards and backwards, for as long as each one's lines are there. Of an edit that
//! no chain reaches, the lines that it shows are a partial copy.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use rayon::prelude::*;

use super::file::{When, report_lines, with_crlf, without_crlf};
use crate::agents::{Edit, FileText, NumberedLines};
use crate::content::{Content, Digest, Tolerance};
use crate::sources::{Collector, Reporter};
use crate::timeline::{CopyKind, Effect, Fidelity, Findings, InFile, Side, Sighting, StoreId};
use crate::{disk, text};

const MAX_SIZE: u64 = 4 << 20;
/// How long after a call's logged end its write may be dated.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_secs(1);

pub struct LooseEdit {
    pub store: StoreId,
    /// Where the file was before and after.
    pub sides: [(PathBuf, When); 2],
    pub edit: Edit,
    /// What had been read of the file. A base that lacks these lines is out of date.
    pub pages: NumberedLines,
    /// The state before it has been reported.
    pub has_before: bool,
}

pub enum Link {
    Edit(Arc<LooseEdit>),
    /// Something else changed the file then.
    Changed,
    Known(Content),
    /// Something else changed the file at some time after that.
    Broken,
}

/// All that is known of one file's changes.
pub type Chain = Vec<(When, Link)>;

/// A text with bare newlines, and whether the file had CRLF.
type Base = (FileText, bool);

pub fn rebuild(collector: &Collector, all: Vec<(PathBuf, Chain)>) {
    let mut chains: BTreeMap<PathBuf, Chain> = BTreeMap::new();
    for (path, chain) in all {
        chains.entry(path).or_default().extend(chain);
    }
    if !chains.is_empty() {
        add_findings(&collector.findings.lock(), &mut chains);
    }
    chains.into_par_iter().for_each(|(path, chain)| follow(collector, &path, chain));
}

fn add_findings(findings: &Findings, chains: &mut BTreeMap<PathBuf, Chain>) {
    // Most sightings are of other files, and hashing tells that sooner than comparing paths does.
    let mut by_name: hashbrown::HashMap<_, _> =
        chains.iter_mut().map(|(path, chain)| (path.as_os_str(), chain)).collect();
    for seen in &findings.seen {
        let Sighting { name, time, order, call, fidelity, kind, in_file, .. } = &seen.sighting;
        if let Some(chain) = name.path().and_then(|path| by_name.get_mut(path.as_os_str()))
            && *fidelity != Fidelity::Partial
            && *kind != CopyKind::Unsaved
            && *in_file != InFile::Never
        {
            let usual = if *kind == CopyKind::BeforeChange { Side::Before } else { Side::After };
            let side = call.as_ref().map_or(usual, |(_, side)| *side);
            chain
                .push((When::new(*time, *order, None).on(side), Link::Known(seen.content.clone())));
        }
    }
    drop(by_name);
    for event in findings.events.iter().filter(|event| event.session.is_some()) {
        let is_known = |effect| !matches!(effect, Effect::Unknown | Effect::DropsStash);
        for reach in event.reach.iter().filter(|reach| is_known(reach.effect)) {
            let base = reach.target.base();
            let from_there = chains.range_mut::<Path, _>((Bound::Included(base), Bound::Unbounded));
            let below = from_there.take_while(|(path, _)| path.starts_with(base));
            for (_, chain) in below.filter(|(path, _)| reach.target.covers(path)) {
                let when = When::new(event.time, event.order, event.call);
                chain.push((when.on(Side::During(reach.part)), Link::Changed));
            }
        }
    }
}

fn follow(collector: &Collector, path: &Path, mut chain: Chain) {
    // The events of these very edits are no breaks.
    let edits = chain.iter().filter(|(_, link)| link.is_edit());
    let own: hashbrown::HashSet<_> = edits.map(|(it, _)| (it.time, it.call)).collect();
    chain.retain(|(it, link)| !matches!(link, Link::Changed) || !own.contains(&(it.time, it.call)));
    chain.sort_by_key(|(when, link)| (when.time, when.order, when.side, link.rank()));
    // A fork repeats the edits of its parent.
    chain.dedup_by(|(a, first), (b, second)| match (first, second) {
        (Link::Edit(first), Link::Edit(second)) => a.time == b.time && first.edit == second.edit,
        _ => false,
    });

    let last_edit = chain.iter().rfind(|(_, link)| link.is_edit());
    let last_edit = last_edit.map_or(Timestamp::MIN, |(when, _)| when.time);
    let now = unwritten_since(collector, path, last_edit);
    let end = When::new(Timestamp::MAX, 0, None);
    chain.extend(now.map(|content| (end, Link::Known(content))));

    // A file that nothing has written since the last edit is surer than any older state.
    let mut done = vec![false; chain.len()];
    let sure = chain
        .iter()
        .rev()
        .take_while(|(when, link)| when.time == Timestamp::MAX || link.is_edit())
        .count();
    let links = || chain.iter().map(|(_, link)| link).enumerate();
    walk(collector, path, links().rev().take(sure), Side::After, &mut done);
    walk(collector, path, links(), Side::Before, &mut done);
    walk(collector, path, links().rev(), Side::After, &mut done);
    for (_, link) in links().filter(|(place, _)| !done[*place]) {
        if let Link::Edit(edit) = link {
            edit.report_parts(Reporter::new(collector, edit.store), path);
        }
    }
}

fn unwritten_since(collector: &Collector, path: &Path, time: Timestamp) -> Option<Content> {
    let (file, metadata) = collector.host.may_read(path).then(|| disk::open(path).ok())??;
    (disk::modified(&metadata).duration_since(time) <= CLOCK_SLACK).then_some(())?;
    disk::read_open(&file, metadata.len(), MAX_SIZE).ok().map(Content::from_bytes)
}

/// Replays each edit from the state that the walk meets on the side it comes `from`.
fn walk<'c>(
    collector: &Collector,
    path: &Path,
    links: impl Iterator<Item = (usize, &'c Link)>,
    from: Side,
    done: &mut [bool],
) {
    // A known state is loaded only if an edit follows it.
    let (mut known, mut base): (Option<&Content>, Option<Base>) = (None, None);
    for (place, link) in links {
        (known, base) = match link {
            Link::Known(content) => (Some(content), None),
            Link::Edit(edit) if !done[place] && edit.side(from).0 == path => {
                let base = base.or_else(|| load(known?));
                let next =
                    base.and_then(|it| edit.replay(Reporter::new(collector, edit.store), it, from));
                done[place] = next.is_some();
                (None, next.filter(|_| edit.sides[0].0 == edit.sides[1].0))
            }
            _ => (None, None),
        };
    }
}

fn load(content: &Content) -> Option<Base> {
    let bytes = (content.size() <= MAX_SIZE).then(|| content.load().ok())??;
    let (text, crlf) = without_crlf(text::decode(&bytes)?.into());
    Some((FileText::rebuilt(text, Tolerance::LineEnds), crlf))
}

impl Link {
    pub fn is_edit(&self) -> bool {
        matches!(self, Self::Edit(_))
    }

    /// Orders the links of one moment.
    fn rank(&self) -> (u8, Option<Digest>) {
        match self {
            Self::Edit(_) | Self::Changed => (0, None),
            Self::Known(content) => (1, Some(content.digest())),
            Self::Broken => (2, None),
        }
    }
}

impl LooseEdit {
    pub fn moment(&self) -> When {
        self.sides[1].1
    }

    fn side(&self, side: Side) -> &(PathBuf, When) {
        &self.sides[usize::from(side != Side::Before)]
    }

    fn sighting(&self, side: Side, fidelity: Fidelity) -> Sighting {
        let kind = if side == Side::Before { CopyKind::BeforeChange } else { CopyKind::OnDisk };
        let (path, when) = self.side(side);
        when.sighting(path, fidelity, kind)
    }

    /// Reports both sides, and returns the one that was worked out.
    fn replay(&self, store: Reporter, (given, crlf): Base, from: Side) -> Option<Base> {
        let other = self.edit.turn(&given.text, from, given.tolerance);
        // What a shell appends has bare newlines in any file.
        let other = other.filter(|_| !(crlf && self.edit.appends()))?;
        let (old, new) =
            if from == Side::Before { (given, other.clone()) } else { (other.clone(), given) };
        if !self.pages.fit(&old.text) {
            return None;
        }
        let [old, new] = [old, new].map(|it| if crlf { with_crlf(it) } else { it });
        let contents = &store.collector.contents;
        let before = contents.derived(old.text.as_bytes());
        let after = contents.derived_from(new.text.as_bytes(), &before, old.text.as_bytes());
        for (side, content, state) in [(Side::Before, before, old), (Side::After, after, new)] {
            let sighting = self.sighting(side, Fidelity::Rebuilt);
            if side == Side::After || !self.has_before {
                store.saw(content, Sighting { tolerance: state.tolerance, ..sighting });
            }
        }
        Some((other, crlf))
    }

    fn report_parts(&self, store: Reporter, path: &Path) {
        for side in [Side::Before, Side::After] {
            if self.side(side).0 != path || (side == Side::Before && self.has_before) {
                continue;
            }
            let (sighting, text) =
                (self.sighting(side, Fidelity::Partial), self.edit.passages(side));
            if !self.edit.patch.is_empty() {
                report_lines(store, NumberedLines::of_patch(&self.edit.patch, side), sighting);
            } else if !text.trim().is_empty() {
                store.saw(store.collector.contents.derived(text.as_bytes()), sighting);
            }
        }
    }
}
