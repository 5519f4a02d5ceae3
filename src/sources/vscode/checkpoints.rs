//! Cursor's checkpoints: for each request to its agent, the files as they were before.
//!
//! Written from public descriptions of the format, and not seen against Cursor itself.

use std::path::Path;

use rayon::prelude::*;
use serde::Deserialize;

use super::roots::DataRoot;
use crate::disk;
use crate::sources::json_lines::{from_millis, read_document};
use crate::sources::{Collector, Reporter};
use crate::timeline::{CopyKind, Fidelity, Sighting, Store, StoreKind};

const KEEPERS: [&str; 2] = ["anysphere.cursor-commits", "anysphere.cursor-retrieval"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Checkpoint {
    start_tracking_date_unix_milliseconds: Option<f64>,
    request_files: Vec<Tracked>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tracked {
    file_uuid: String,
    fs_path: String,
}

pub fn read(collector: &Collector, root: &DataRoot) {
    let storage = root.path.join("User/globalStorage");
    let places = KEEPERS.map(|keeper| storage.join(keeper).join("checkpoints"));
    for place in places.iter().filter(|place| place.exists()) {
        let store = Store::new("vscode-chat", &root.program, StoreKind::Snapshots, place);
        let store = collector.report(store);
        store.list(place).par_iter().for_each(|folder| read_checkpoint(store, folder));
    }
}

fn read_checkpoint(store: Reporter, folder: &Path) {
    let mut copies = store.list(&folder.join("files"));
    // An empty one stands for a file that the request made.
    copies.retain(|copy| copy.metadata().map_or(true, |metadata| metadata.len() > 0));
    if copies.is_empty() {
        return;
    }
    let checkpoint: Checkpoint =
        read_document(store, &folder.join("metadata.json")).unwrap_or_default();
    let began = checkpoint.start_tracking_date_unix_milliseconds.and_then(from_millis);
    for copy in &copies {
        let tracked = checkpoint.request_files.iter().find(|it| it.file_uuid == disk::name(copy));
        let path = tracked.and_then(|tracked| store.collector.host.map.local(&tracked.fs_path));
        store.saw_file(copy, |copy| Sighting {
            fidelity: Fidelity::Text,
            kind: CopyKind::BeforeChange,
            ..Sighting::new(path, began.unwrap_or(copy.modified))
        });
    }
}
