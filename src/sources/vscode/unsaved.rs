//! Text that was typed and never saved, which the editor keeps for as long as its tab is open.
//!
//! Seen against VS Code 1.114, in `testdata/vscode.tar.gz`.

use std::path::Path;
use std::sync::Arc;

use super::roots::DataRoot;
use crate::host::Uri;
use crate::sources::{Collector, Reporter};
use crate::timeline::{CopyKind, Fidelity, Label, Name, Sighting, Store, StoreKind, Trouble};

/// A line with the URI and, after a space, details of the file on disk; then the text in UTF-8.
pub struct Buffer<'a> {
    pub uri: Uri,
    text: &'a [u8],
}

impl<'a> Buffer<'a> {
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let (header, rest) = bytes.split_at(memchr::memchr(b'\n', bytes)?);
        let uri = str::from_utf8(header.split(|&byte| byte == b' ').next()?).ok()?;
        Some(Self { uri: Uri::parse(uri)?, text: &rest[1..] })
    }
}

pub fn read(collector: &Collector, root: &DataRoot) {
    let places = ["Backups", "User/Backups"].map(|folder| root.path.join(folder));
    for place in places.iter().filter(|place| place.exists()) {
        let store = Store::new("vscode-unsaved", &root.program, StoreKind::Unsaved, place);
        let store = collector.report(Store { short_lived: true, ..store });
        let schemes = store.list(place).into_iter().flat_map(|window| store.list(&window));
        let files = schemes.flat_map(|scheme| store.list(&scheme));
        for file in files.filter(|file| !file.ends_with(".DS_Store")) {
            read_buffer(store, root, &file);
        }
    }
}

fn read_buffer(store: Reporter, root: &DataRoot, file: &Path) {
    let Some((bytes, modified)) = store.read(file) else { return };
    let Some(Buffer { uri, text }) = Buffer::parse(&bytes) else {
        return store.problem(file, Trouble::Damaged(1));
    };
    // Editors for pictures and the like leave a header only.
    if text.is_empty() {
        return;
    }
    let name = match root.locate(&uri, &store.collector.host.map) {
        Some(path) => Name::Path(path),
        None => Name::Clue(Arc::new(Label(uri.path))),
    };
    let sighting = Sighting {
        fidelity: Fidelity::Text,
        kind: CopyKind::Unsaved,
        ..Sighting::new(name, modified)
    };
    // Held in memory, as the next key press rewrites the file.
    store.saw(store.collector.contents.derived(text), sighting);
}
