//! The text that Vim or Neovim had in a buffer, from its swap file.

use std::borrow::Cow;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use encoding_rs::Encoding;
use jiff::Timestamp;

use super::flattened::is_file_name;
use super::swap::{self, Stretch, Swap};
use crate::content::LOAD_LIMIT;
use crate::disk;
use crate::host::Host;
use crate::sources::Reporter;
use crate::timeline::{CopyKind, Excerpt, Fidelity, Sighting, Trouble};

pub fn read_swap(store: Reporter, file: &Path, home: &Path) {
    let mut start = [0; 8];
    if !store
        .open(file)
        .is_some_and(|(mut it, _)| it.read_exact(&mut start).is_ok() && swap::is_swap(&start))
    {
        return;
    }
    let Some((bytes, synced)) = store.read(file) else { return };
    let Some(swap) = store.check(file, Swap::parse(&bytes)) else { return };
    let path = edited_file(&store.collector.host, &swap, file, home);
    let readable = path.as_deref().filter(|path| store.collector.host.may_read(path));
    let original = readable.and_then(|path| unchanged_original(&swap, path));
    let buffer = Buffer::assemble(&swap, original.as_deref());
    let lost = swap.stretches.iter().filter(|it| matches!(it, Stretch::Lost(_))).count();
    if lost > 0 {
        store.problem(file, Trouble::Damaged(lost));
    }
    // A buffer starts as one empty line, which is all that there is here until it is next synced.
    if buffer.text.trim_ascii().is_empty() {
        return;
    }
    let (kind, time) = match Timestamp::from_second(swap.file_time.into()) {
        Ok(saved) if !swap.is_modified && swap.file_time > 0 => (CopyKind::OnDisk, saved),
        _ => (CopyKind::Unsaved, synced),
    };
    let excerpt = Excerpt { lines: buffer.held, total_lines: Some(buffer.total_lines) };
    let excerpt = (buffer.fidelity == Fidelity::Partial).then(|| Arc::new(excerpt));
    let sighting =
        Sighting { kind, fidelity: buffer.fidelity, excerpt, ..Sighting::new(path, time) };
    store.saw(store.collector.contents.derived(&encoded(&buffer.text, swap.encoding)), sighting);
}

fn edited_file(host: &Host, swap: &Swap, swap_file: &Path, home: &Path) -> Option<PathBuf> {
    let is_slash = |byte: &u8| matches!(byte, b'/' | b'\\');
    let name = swap.path.rsplit(is_slash).next().filter(|name| is_file_name(name))?;
    // Unlike the recorded path, this still holds after the folder has moved.
    let is_named_after_it = swap_file.file_stem()?.as_encoded_bytes().ends_with(name);
    if swap.is_beside_the_file && is_named_after_it {
        return Some(swap_file.with_file_name(name.to_os_str_lossy()));
    }
    match swap.path.strip_prefix(b"~") {
        Some(user_and_rest) => {
            let rest = user_and_rest.splitn(2, is_slash).nth(1)?;
            Some(disk::normalise(&home.join(rest.to_path_lossy())))
        }
        None => host.map.local(swap.path.to_path_lossy()),
    }
}

/// The file's text, if the swap file needs it and it has not been written since the editor read it.
fn unchanged_original(swap: &Swap, path: &Path) -> Option<String> {
    swap.stretches.iter().find(|stretch| matches!(stretch, Stretch::InTheFile(_)))?;
    let (file, metadata) = disk::open(path).ok()?;
    (disk::modified(&metadata).as_second() == i64::from(swap.file_time)).then_some(())?;
    let bytes = disk::read_open(&file, metadata.len(), LOAD_LIMIT).ok()?;
    let (text, _, is_malformed) = swap.encoding.decode(&bytes);
    (!is_malformed).then(|| text.into_owned())
}

/// The text as the editor would have saved it, unless the encoding cannot spell it.
fn encoded<'a>(text: &'a [u8], encoding: &'static Encoding) -> Cow<'a, [u8]> {
    match str::from_utf8(text).map(|text| encoding.encode(text)) {
        Ok((bytes, _, false)) => bytes,
        _ => text.into(),
    }
}

pub struct Buffer {
    text: Vec<u8>,
    /// Never exact: a swap file does not say whether the file has a byte order mark or a last line end.
    fidelity: Fidelity,
    held: Vec<RangeInclusive<usize>>,
    total_lines: usize,
}

impl Buffer {
    pub fn assemble(swap: &Swap, original: Option<&str>) -> Self {
        let lines = original.unwrap_or_default().as_bytes().split_str(swap.line_end);
        let mut original: Vec<_> = lines.collect();
        original.pop_if(|last| last.is_empty());
        let mut unused = 0;
        let mut buffer =
            Self { text: Vec::new(), fidelity: Fidelity::Text, held: Vec::new(), total_lines: 0 };
        for stretch in &swap.stretches {
            match stretch {
                Stretch::Held(lines) => buffer.add(lines, swap.line_end),
                // Unchanged lines keep their order, so none is used twice.
                Stretch::InTheFile(range) => {
                    match original.get(range.clone()).filter(|_| range.start >= unused) {
                        Some(lines) => {
                            buffer.add(lines, swap.line_end);
                            buffer.fidelity = buffer.fidelity.max(Fidelity::Rebuilt);
                            unused = range.end;
                        }
                        None => buffer.skip(range.len()),
                    }
                }
                Stretch::Lost(count) => buffer.skip(*count),
            }
        }
        buffer
    }

    fn add(&mut self, lines: &[&[u8]], line_end: &[u8]) {
        for line in lines {
            // Within a line, Vim lets a line feed stand for NUL.
            self.text.extend(line.iter().map(|&byte| if byte == b'\n' { 0 } else { byte }));
            self.text.extend(line_end);
        }
        let (before, after) = (self.total_lines, self.total_lines.saturating_add(lines.len()));
        let adjoining = self.held.pop_if(|last| *last.end() == before);
        let first = adjoining.map_or(before.saturating_add(1), |last| *last.start());
        self.held.extend((first <= after).then_some(first..=after));
        self.total_lines = after;
    }

    fn skip(&mut self, count: usize) {
        self.fidelity = Fidelity::Partial;
        self.total_lines = self.total_lines.saturating_add(count);
    }
}
