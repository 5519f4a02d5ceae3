//! What Vim, Emacs and Jupyter leave beside a file, or in a folder set aside for it.

mod flattened;
mod swap;
#[cfg(test)]
mod tests;
mod vim;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use rayon::prelude::*;

use self::flattened::is_file_name;
use super::{Collector, Folder, Home, Reporter, Source, guess};
use crate::timeline::{CopyKind, Fidelity, Name, Sighting, Store, StoreKind};

#[cfg(any(test, fuzzing))]
pub use swap::fuzz;

/// Where the editors keep their own files, on any system.
const EDITOR_FOLDERS: &[&str] =
    &[".vim", "vimfiles", ".emacs.d", "AppData/Local/nvim-data", "AppData/Roaming/.emacs.d"];
const XDG_FOLDERS: [(&str, &str); 4] = [
    ("XDG_STATE_HOME", ".local/state"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_CACHE_HOME", ".cache"),
    ("XDG_CONFIG_HOME", ".config"),
];
/// Folders directly in the home that people commonly set aside.
const CENTRAL_FOLDERS: &[&str] =
    &[".saves", ".emacs-saves", ".emacs-backups", ".emacs_backups", ".vim-tmp", ".vimtmp"];
/// Below an editor's folder, only those with one of these in their name are entered.
const HINTS: &[&str] =
    &["swap", "swp", "back", "save", "tmp", "temp", "cache", "var", "files", "local"];
const CENTRAL_DEPTH: usize = 4;

pub struct Leftovers;

/// Where a folder's leftovers came from, unless their names hold a whole path.
#[derive(Clone, Copy, PartialEq)]
enum Originals {
    Beside,
    Anywhere,
}

impl Source for Leftovers {
    fn read_home(&self, collector: &Collector, home: &Home) {
        let xdg = XDG_FOLDERS.iter().map(|(name, usual)| home.var_or(name, usual));
        let xdg = xdg.flat_map(|base| ["nvim", "vim", "emacs"].map(|editor| base.join(editor)));
        let editors = EDITOR_FOLDERS.iter().map(|folder| home.path.join(folder)).chain(xdg);
        let mut level: Vec<_> =
            editors.filter_map(|it| Folder::list(&it)).flat_map(hinted).collect();
        level.extend(CENTRAL_FOLDERS.iter().map(|folder| home.path.join(folder)));
        for _ in 0..CENTRAL_DEPTH {
            let folders = level.iter().filter_map(|folder| Folder::list(folder));
            let read = |folder: &Folder| read(collector, folder, &home.path, Originals::Anywhere);
            level = folders.inspect(read).flat_map(hinted).collect();
        }
    }

    fn read_folder(&self, collector: &Collector, folder: &Folder) {
        read(collector, folder, &collector.host.home, Originals::Beside);
        if let Some(checkpoints) = folder.child(".ipynb_checkpoints") {
            read_checkpoints(collector, &checkpoints, &folder.path);
        }
    }
}

fn hinted(folder: Folder) -> impl Iterator<Item = PathBuf> {
    let Folder { path, folders, .. } = folder;
    let has_hint =
        |name: &std::ffi::OsString| HINTS.iter().any(|it| name.as_encoded_bytes().contains_str(it));
    folders.into_iter().filter(has_hint).map(move |name| path.join(name))
}

fn read(collector: &Collector, folder: &Folder, home: &Path, originals: Originals) {
    let origin = |name: &[u8]| match (flattened::path(&collector.host, name), originals) {
        (Some(path), _) => Name::Path(path),
        (None, Originals::Beside) => Name::Path(folder.path.join(name.to_os_str_lossy())),
        (None, Originals::Anywhere) => guess::by_file_name(&name.to_os_str_lossy()),
    };

    // The two editors name their backups alike.
    let backups =
        || Store::new("tilde-backup", "Vim/Emacs", StoreKind::Backups, folder.path.join("*~"));
    for_each(collector, folder, backups, backed_up, |store, file, name| {
        store.saw_stray_file(file, |copy| Sighting {
            mode: copy.mode,
            ..Sighting::new(origin(name), copy.modified)
        });
    });

    let autosaves =
        || Store::new("emacs-autosave", "Emacs", StoreKind::Unsaved, folder.path.join("#*#"));
    for_each(collector, folder, autosaves, autosaved, |store, file, name| {
        // Emacs writes these in its own encoding, whatever the file's is.
        let (kind, fidelity) = (CopyKind::Unsaved, Fidelity::Text);
        store.saw_stray_file(file, |copy| Sighting {
            kind,
            fidelity,
            ..Sighting::new(origin(name), copy.modified)
        });
    });

    let swaps = || Store::new("vim-swap", "Vim", StoreKind::Unsaved, folder.path.join("*.sw?"));
    for_each(collector, folder, swaps, swapped, |store, file, _| vim::read_swap(store, file, home));
}

/// Reads the files of one kind. `original` knows them, and gives the name that each was made from.
///
/// The store's place is a pattern, since the folder itself may be one of the user's.
fn for_each(
    collector: &Collector,
    folder: &Folder,
    store: impl FnOnce() -> Store,
    original: fn(&[u8]) -> Option<&[u8]>,
    read: impl Fn(Reporter, &Path, &[u8]) + Sync,
) {
    let files =
        folder.files.iter().filter_map(|name| Some((name, original(name.as_encoded_bytes())?)));
    let files: Vec<_> = files.collect();
    if let Some(store) =
        (!files.is_empty()).then(store).filter(|store| collector.claim(&store.place))
    {
        let store = collector.report(store);
        files
            .par_iter()
            .for_each(|(name, original)| read(store, &folder.path.join(name), original));
    }
}

/// `name~`, or the numbered `name.~3~`. Vim's undo files end in a tilde too.
fn backed_up(name: &[u8]) -> Option<&[u8]> {
    let name = name.strip_suffix(b"~").filter(|name| !name.ends_with(b".un"))?;
    let numbered = name.rsplit_once_str(".~").filter(|(_, it)| it.iter().all(u8::is_ascii_digit));
    Some(numbered.map_or(name, |(name, _)| name)).filter(|name| is_file_name(name))
}

fn autosaved(name: &[u8]) -> Option<&[u8]> {
    name.strip_prefix(b"#")?.strip_suffix(b"#").filter(|name| is_file_name(name))
}

/// `.swp` and, for more editors on the same file, the letters before it. `.swf` is Flash.
fn swapped(name: &[u8]) -> Option<&[u8]> {
    match name {
        [name @ .., b'.', b's', b'w', b'g'..=b'p'] => Some(name),
        _ => None,
    }
}

/// Jupyter keeps one copy of each file, as `<stem>-checkpoint<extension>`.
fn read_checkpoints(collector: &Collector, checkpoints: &Path, folder: &Path) {
    let store =
        collector.report(Store::new("jupyter", "Jupyter", StoreKind::Snapshots, checkpoints));
    for file in store.list(checkpoints) {
        let name = file.file_name().map_or(&[][..], OsStr::as_encoded_bytes);
        let parts = name.rsplit_once_str("-checkpoint");
        let name = parts.map(|(stem, extension)| [stem, extension].concat());
        if let Some(name) = name.filter(|name| is_file_name(name)) {
            let path = folder.join(name.to_os_str_lossy());
            store.saw_stray_file(&file, |copy| Sighting {
                mode: copy.mode,
                ..Sighting::new(path, copy.modified)
            });
        }
    }
}
