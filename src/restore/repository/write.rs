//! Making a `.git` where there is none. It appears whole, or not at all.

use std::path::Path;
use std::{fs, io};

use walkdir::WalkDir;

use super::lost::LostRepository;
use crate::restore::system;
use crate::vault::durable;

pub fn put_back(repository: &LostRepository) -> io::Result<()> {
    let Some(copy) = repository.copy.as_ref().filter(|_| repository.comes_back()) else {
        return Ok(());
    };
    let root = &repository.root;
    if crate::disk::real(root) != *root {
        return Err(io::Error::other("a link now leads elsewhere"));
    }
    fs::create_dir_all(root)?;
    let draft = tempfile::Builder::new().prefix(".unlose-").tempdir_in(root)?;
    let filled = draft.path().join("history");
    fs::create_dir(&filled)?;
    copy.0.unpack(&filled)?;

    let entries = WalkDir::new(&filled).max_open(16).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    durable::sync(&files.map(|entry| entry.into_path()).collect::<Vec<_>>())?;
    rename_new(&filled, &root.join(".git"))?;
    durable::sync_folders([root.as_path()])
}

/// Where the system cannot refuse to replace, a plain rename still spares a folder that holds
/// anything.
fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    system::rename_new(from, to).or_else(|_| match to.symlink_metadata() {
        Ok(_) => Err(io::ErrorKind::AlreadyExists.into()),
        Err(_) => fs::rename(from, to),
    })
}
