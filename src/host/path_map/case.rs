//! Disks on which `Notes.md` and `notes.md` are one file.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use unicode_normalization::UnicodeNormalization;

use crate::disk;

/// What is equal for all the spellings of a name on such a disk.
pub(crate) fn fold_case(name: &OsStr) -> OsString {
    match name.to_str() {
        Some(name) if !name.is_ascii() => name.nfc().collect::<String>().to_lowercase().into(),
        _ => name.to_ascii_lowercase(),
    }
}

/// Whether an existing folder also answers to its name in capitals.
pub fn is_ignored_at(folder: &Path) -> bool {
    let capitals = folder.as_os_str().to_ascii_uppercase();
    capitals != folder.as_os_str() && Path::new(&capitals).exists()
}

pub fn strip_prefix<'a>(path: &'a Path, prefix: &Path) -> Option<&'a Path> {
    let mut rest = path.components();
    let mut comes_next = |wanted: Component| {
        rest.next().is_some_and(|part| fold_case(part.as_ref()) == fold_case(wanted.as_ref()))
    };
    prefix.components().all(&mut comes_next).then_some(rest.as_path())
}

/// The names in the folders that have been asked about. Each folder is listed once.
#[derive(Debug, Default)]
pub struct Listings(Mutex<HashMap<PathBuf, Arc<Names>>>);

/// By folded name. A folder can be set to heed case, and may then have several.
type Names = HashMap<OsString, Vec<OsString>>;

impl Listings {
    pub fn find(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        match self.names_in(folder).get(&fold_case(name))?.as_slice() {
            [only] => Some(only.clone()),
            _ => Some(name.to_owned()),
        }
    }

    fn names_in(&self, folder: &Path) -> Arc<Names> {
        if let Some(names) = self.0.lock().get(folder) {
            return names.clone();
        }
        let mut names = Names::new();
        for entry in disk::entries(folder) {
            names.entry(fold_case(&entry.file_name())).or_default().push(entry.file_name());
        }
        self.0.lock().entry(folder.to_owned()).or_insert(names.into()).clone()
    }
}
