//! Listing the user's folders without surprising them, and telling which went unread.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::disk;
use crate::host::Host;
use crate::sources::{Collector, Folder};
use crate::timeline::{Store, StoreKind, Trouble};

/// The folders of a home for which macOS puts a question on the screen.
const PROTECTED: [&str; 6] = ["Desktop", "Documents", "Downloads", "Movies", "Music", "Pictures"];
/// What macOS answers when the user has not agreed. A file's own permissions give `EACCES`.
const EPERM: i32 = 1;

pub struct Access {
    /// The home, and the folders that the user named. Others are not ours to complain of.
    own: Vec<PathBuf>,
    /// The protected folders that nothing has pointed to so far.
    unasked: Mutex<HashSet<PathBuf>>,
    unread: Mutex<BTreeMap<PathBuf, Trouble>>,
}

impl Access {
    pub fn new(host: &Host) -> Self {
        // macOS refuses the Trash without a question, unless the terminal may already go anywhere.
        let trash = host.home.join(".Trash").read_dir();
        let asks = trash.is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied);
        let protected = PROTECTED.iter().filter(|_| asks).map(|name| host.home.join(name));
        let is_named = |folder: &PathBuf| host.repos.iter().any(|repo| repo.starts_with(folder));
        Self {
            own: [&host.home].into_iter().chain(&host.repos).cloned().collect(),
            unasked: Mutex::new(protected.filter(|folder| !is_named(folder)).collect()),
            unread: Mutex::default(),
        }
    }

    /// Lists a folder that the user or a store points to.
    pub fn list(&self, path: &Path) -> Option<Folder> {
        self.unasked.lock().remove(path);
        let listed = Folder::try_list(path).map_err(|error| {
            if !disk::is_absent(&error) && self.own.iter().any(|own| path.starts_with(own)) {
                self.unread.lock().insert(path.into(), trouble(error));
            }
        });
        listed.ok()
    }

    /// Whether a folder may be listed just on the chance that it holds projects.
    pub fn may_explore(&self, path: &Path) -> bool {
        !self.unasked.lock().contains(path) && !disk::belongs_to_system(path)
    }

    /// Lists the unread folders as the problems of one store, if there are any.
    pub fn report(&self, collector: &Collector) {
        let mut unread = std::mem::take(&mut *self.unread.lock());
        let unasked = std::mem::take(&mut *self.unasked.lock());
        unread
            .extend(unasked.into_iter().filter(|it| it.exists()).map(|it| (it, Trouble::WouldAsk)));
        if !unread.is_empty() {
            let store = Store::new("folders", "", StoreKind::Folders, &collector.host.home);
            let store = collector.report(store);
            unread.into_iter().for_each(|(folder, trouble)| store.problem(&folder, trouble));
        }
    }
}

fn trouble(error: io::Error) -> Trouble {
    match error.raw_os_error() {
        Some(EPERM) if cfg!(target_os = "macos") => Trouble::NeedsFolderAccess,
        _ => error.into(),
    }
}
