//! `file-history/<session>/<16 hex digits>@v<N>`: plain copies of the files that a session edits.
//!
//! The transcript names them. Up to 2.1.345 the digits are also a hash of the path, which names
//! the copies that no record does.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::record::Backup;
use crate::content::{Content, Digest};
use crate::host::PathMap;
use crate::sources::{FileCopy, Reporter};
use crate::timeline::{Clue, CopyKind, Fidelity, KnownPaths, Lead, Mode, Name, Sighting};
use crate::{disk, text};

/// Larger copies are reported without being kept as the base for edits.
const BASE_LIMIT: u64 = 4 << 20;
const HASH_LENGTH: usize = 16;

/// One session's copies, by file name.
#[derive(Default)]
pub struct Snapshots<'a>(BTreeMap<String, Entry<'a>>);

struct Entry<'a> {
    store: Reporter<'a>,
    file: PathBuf,
    is_read: bool,
}

/// A copy that has been read and is yet to be reported.
pub struct Snapshot<'a> {
    store: Reporter<'a>,
    pub content: Content,
    pub sighting: Sighting,
    pub text: Option<String>,
}

impl Snapshot<'_> {
    pub fn report(self) {
        self.store.saw(self.content, self.sighting);
    }
}

impl<'a> Snapshots<'a> {
    pub fn add_folder(&mut self, store: Reporter<'a>, folder: &Path) {
        for file in store.list(folder) {
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            if !name.starts_with('.') {
                let displaced = self.0.insert(name.clone(), Entry { store, file, is_read: false });
                displaced.into_iter().for_each(|entry| entry.read_unnamed(&name));
            }
        }
    }

    pub fn has(&self, copy: &str) -> bool {
        self.0.contains_key(copy)
    }

    /// Reads the copy that a record names. One that is too large to hand back is reported at once.
    pub fn read(&mut self, copy: &str, of: Name, time: Timestamp) -> Option<Snapshot<'a>> {
        let entry = self.0.get_mut(copy)?;
        entry.is_read = true;
        entry.read(copy, of, Some(time))
    }

    /// Reports the copies that no record named.
    pub fn finish(self) {
        for (copy, entry) in self.0.iter().filter(|(_, entry)| !entry.is_read) {
            entry.read_unnamed(copy);
        }
    }
}

impl<'a> Entry<'a> {
    fn read_unnamed(&self, copy: &str) {
        self.read(copy, by_hash(copy, None), None).into_iter().for_each(Snapshot::report);
    }

    fn read(&self, copy: &str, of: Name, time: Option<Timestamp>) -> Option<Snapshot<'a>> {
        let Self { store, file, .. } = self;
        // The first copy is taken for an edit, and later ones when a prompt is sent.
        let kind = if copy.ends_with("@v1") { CopyKind::BeforeChange } else { CopyKind::OnDisk };
        let describe = |FileCopy { modified, mode }| Sighting {
            kind,
            mode,
            ..Sighting::new(of, time.unwrap_or(modified))
        };
        let (open, metadata) = store.open(file)?;
        if metadata.len() > BASE_LIMIT {
            store.saw_file(file, describe);
            return None;
        }
        let bytes = store.check(file, disk::read_open(&open, metadata.len(), BASE_LIMIT))?;
        let mode = disk::permissions(&metadata).map(Mode::File);
        let mut sighting = describe(FileCopy { modified: disk::modified(&metadata), mode });
        let content = store.collector.contents.in_file(&bytes, file);
        let text = String::from_utf8(bytes).ok();
        sighting.fidelity = text.as_deref().map_or(Fidelity::Exact, fidelity);
        let text = text.filter(|_| sighting.fidelity != Fidelity::Partial);
        Some(Snapshot { store: *store, content, sighting, text })
    }
}

/// Old clients copied through a string, which turned whatever was not UTF-8 into U+FFFD.
fn fidelity(copy: &str) -> Fidelity {
    match memchr::memmem::find(copy.as_bytes(), "\u{fffd}".as_bytes()) {
        None => Fidelity::Exact,
        Some(_) if text::is_binary(copy.as_bytes()) => Fidelity::Partial,
        Some(_) => Fidelity::Text,
    }
}

/// The path of a tracked file, whose name is relative to the folder that the client started in.
///
/// That is the first of `folders`, unless the session was resumed somewhere else.
pub fn locate(
    tracked: &str,
    backup: &Backup,
    folders: &[String],
    map: &PathMap,
) -> Option<PathBuf> {
    if let Some(absolute) = map.local(tracked) {
        return Some(absolute);
    }
    let relative = tracked.replace('\\', "/");
    let (parent, name) = relative.rsplit_once('/').unwrap_or(("", &relative));
    // The real parent ends differently if the file was reached through a link.
    let real_parent = backup.real_parent_dir.as_deref().and_then(|folder| map.local(folder));
    if let Some(real_parent) = real_parent.filter(|folder| folder.ends_with(parent)) {
        return Some(disk::normalise(&real_parent.join(name)));
    }
    let copy = backup.backup_file_name.as_deref().unwrap_or_default();
    let is_hashed = |folder: &&String| copy.starts_with(&hash(&joined(folder, tracked)));
    map.local(joined(folders.iter().find(is_hashed).or(folders.first())?, tracked))
}

/// Joins two recorded paths as the system that recorded them would.
pub fn joined(folder: &str, relative: &str) -> String {
    let separator = if folder.starts_with('/') { '/' } else { '\\' };
    format!("{}{separator}{relative}", folder.trim_end_matches(separator))
}

/// A name for a copy whose path is not on record.
pub fn by_hash(copy: &str, tracked: Option<&str>) -> Name {
    let hash = copy.split('@').next().unwrap_or_default().to_owned();
    Name::Clue(Arc::new(PathHash { hash, tracked: tracked.map(str::to_owned) }))
}

fn hash(recorded: &str) -> String {
    hex::encode(&Digest::of(recorded.as_bytes()).0[..HASH_LENGTH / 2])
}

#[derive(Debug)]
struct PathHash {
    hash: String,
    /// The path relative to a folder that is not known.
    tracked: Option<String>,
}

impl Clue for PathHash {
    fn label(&self) -> Option<String> {
        self.tracked.clone()
    }

    fn follow(&self, known: &KnownPaths) -> Lead {
        Lead::among(known.find("claude-path-hash", hash, &self.hash))
    }
}
