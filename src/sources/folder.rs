//! One of the user's folders, as the readers are shown it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use crate::disk;

/// A folder, listed once for all the sources.
pub struct Folder {
    pub path: PathBuf,
    /// The names of everything but folders.
    pub files: Vec<OsString>,
    pub folders: Vec<OsString>,
}

impl Folder {
    pub fn list(path: &Path) -> Option<Self> {
        Self::try_list(path).ok()
    }

    pub fn try_list(path: &Path) -> io::Result<Self> {
        if disk::is_in_cloud(path) {
            return Err(disk::InCloud.into());
        }
        let mut folder = Self { path: path.to_owned(), files: Vec::new(), folders: Vec::new() };
        for entry in std::fs::read_dir(path)?.flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { &mut folder.folders } else { &mut folder.files }.push(entry.file_name());
        }
        Ok(folder)
    }

    /// The path of the file or folder of this name, if there is one.
    pub fn child(&self, name: &str) -> Option<PathBuf> {
        self.folders
            .iter()
            .chain(&self.files)
            .any(|child| child == name)
            .then(|| self.path.join(name))
    }
}
