//! Edits whose own session never showed the whole file.
//!
//! Another session, git, an editor or the disk may have. From any such state the edits chain
//! forwards and backwards, for as long as each one's lines are where its patch says.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::edit::Edit;
use super::file_text::FileText;
use crate::content::{Content, Digest, Tolerance};
use crate::sources::Reporter;
use crate::timeline::{CopyKind, Effect, Fidelity, InFile, Name, Sighting};
use crate::{disk, text};

const MAX_SIZE: u64 = 4 << 20;

/// One session's, to one file.
pub struct BaselessEdits {
    pub path: PathBuf,
    pub edits: Vec<(Timestamp, Edit)>,
    /// When it last held each state that the session then lost track of.
    pub passed: Vec<Timestamp>,
}

enum Link {
    Known(Content),
    /// With whether it has been rebuilt.
    Edit(Edit, bool),
    /// Something else changed the file.
    Broken,
}

impl Link {
    /// Orders the links of one moment.
    fn rank(&self) -> (u8, Option<Digest>) {
        match self {
            Self::Edit(..) => (0, None),
            Self::Known(content) => (1, Some(content.digest())),
            Self::Broken => (2, None),
        }
    }
}

/// In the order of time.
type Chain = Vec<(Timestamp, Link)>;

pub fn rebuild(store: Reporter, all: impl Iterator<Item = BaselessEdits>) {
    let mut chains: BTreeMap<PathBuf, Chain> = BTreeMap::new();
    for BaselessEdits { path, edits, passed } in all {
        let links = edits.into_iter().map(|(time, edit)| (time, Link::Edit(edit, false)));
        let breaks = passed.into_iter().map(|time| (time, Link::Broken));
        chains.entry(path).or_default().extend(links.chain(breaks));
    }
    // A fork repeats the edits of its parent.
    for chain in chains.values_mut() {
        chain.sort_by_key(|(time, link)| (*time, link.rank()));
        chain.dedup_by_key(|(time, link)| (*time, link.rank()));
    }
    add_known_states(store, &mut chains);
    add_commands(store, &mut chains);
    for (path, mut chain) in chains {
        chain.sort_by_key(|(time, link)| (*time, link.rank()));
        rebuild_forwards(store, &path, &mut chain);
        rebuild_backwards(store, &path, &chain);
    }
}

fn add_known_states(store: Reporter, chains: &mut BTreeMap<PathBuf, Chain>) {
    for seen in &store.collector.findings.lock().seen {
        let Sighting { name, time, fidelity, kind, in_file, .. } = &seen.sighting;
        if let Name::Path(path) = name
            && let Some(chain) = chains.get_mut(path)
            && *fidelity != Fidelity::Partial
            && *kind != CopyKind::Unsaved
            && *in_file != InFile::Never
        {
            chain.push((*time, Link::Known(seen.content.clone())));
        }
    }
    for (path, chain) in chains {
        let is_ours = store.collector.host.may_read(path);
        let on_disk = is_ours.then(|| disk::read(path, MAX_SIZE).ok()).flatten();
        chain.extend(on_disk.map(|it| (Timestamp::MAX, Link::Known(Content::from_bytes(it)))));
    }
}

/// No chain leads across a command that is known to write the file.
fn add_commands(store: Reporter, chains: &mut BTreeMap<PathBuf, Chain>) {
    let findings = store.collector.findings.lock();
    for event in findings.events.iter().filter(|event| event.command().is_some()) {
        for reach in event.reach.iter().filter(|reach| reach.effect != Effect::Unknown) {
            let base = reach.target.base();
            let from_there = chains.range_mut::<Path, _>((Bound::Included(base), Bound::Unbounded));
            let below = from_there.take_while(|(path, _)| path.starts_with(base));
            let reached = below.filter(|(path, _)| reach.target.covers(path));
            reached.for_each(|(_, chain)| chain.push((event.time, Link::Broken)));
        }
    }
}

fn rebuild_forwards(store: Reporter, path: &Path, chain: &mut Chain) {
    let mut base = None;
    for (time, link) in chain {
        base = match link {
            Link::Known(content) => Some(content.clone()),
            Link::Broken => None,
            Link::Edit(edit, is_rebuilt) => {
                base.as_ref().and_then(text_of).and_then(|(old, crlf)| {
                    let new = edit.replay(&old, Tolerance::LineEnds)?;
                    *is_rebuilt = true;
                    let old = FileText::rebuilt(old, Tolerance::LineEnds);
                    report(store, path, *time, CopyKind::BeforeChange, old, crlf);
                    Some(report(store, path, *time, CopyKind::OnDisk, new, crlf))
                })
            }
        };
    }
}

fn rebuild_backwards(store: Reporter, path: &Path, chain: &Chain) {
    let mut result = None;
    for (time, link) in chain.iter().rev() {
        result = match link {
            Link::Known(content) => Some(content.clone()),
            Link::Broken => None,
            Link::Edit(_, true) => None,
            Link::Edit(edit, false) => result.as_ref().and_then(text_of).and_then(|(new, crlf)| {
                let old = edit.reverse(&new)?;
                let new = FileText::rebuilt(new, Tolerance::LineEnds);
                report(store, path, *time, CopyKind::OnDisk, new, crlf);
                Some(report(store, path, *time, CopyKind::BeforeChange, old, crlf))
            }),
        };
    }
}

/// The text with bare newlines, as the tools see it, and whether it had CRLF.
fn text_of(content: &Content) -> Option<(String, bool)> {
    let bytes = (content.size() <= MAX_SIZE).then(|| content.load().ok())??;
    let text = text::decode(&bytes)?;
    Some((text.replace("\r\n", "\n"), text.contains("\r\n")))
}

fn report(
    store: Reporter,
    path: &Path,
    time: Timestamp,
    kind: CopyKind,
    FileText { text, fidelity, tolerance }: FileText,
    crlf: bool,
) -> Content {
    let text = if crlf { text.replace('\n', "\r\n") } else { text };
    let content = store.collector.contents.derived(text.as_bytes());
    let sighting = Sighting { kind, fidelity, tolerance, ..Sighting::new(path.to_owned(), time) };
    store.saw(content.clone(), sighting);
    content
}
