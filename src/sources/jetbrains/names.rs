//! The names of files, by id. The file table and the newest histories refer to them.

use super::log::Log;
use crate::sources::binary::ReadAt;
use crate::timeline::Trouble;

/// The name of a root can be a whole path.
const NAME_LIMIT: usize = 4096;

/// Longer than any system allows.
const PATH_LIMIT: usize = 32 << 10;

/// Empty if the cache has no log of names.
#[derive(Default)]
pub struct Names(Option<Log>);

impl Names {
    pub fn open(file: Box<dyn ReadAt>) -> Result<Self, Trouble> {
        Log::open(file).map(|log| Self(Some(log)))
    }

    pub fn get(&self, id: u32) -> Option<String> {
        String::from_utf8(self.0.as_ref()?.record(id, NAME_LIMIT).ok()?).ok()
    }
}

/// The recorded path of a child, unless its name would lead out of the folder.
pub fn join(folder: &str, name: &str) -> Option<String> {
    let is_plain = !matches!(name, "" | "." | "..") && !name.contains(['/', '\\', '\0']);
    (is_plain && folder.len() + name.len() < PATH_LIMIT).then(|| format!("{folder}/{name}"))
}
