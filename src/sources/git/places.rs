//! Paths as git records them, turned into places on this machine.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;

use crate::disk;
use crate::host::Host;
use crate::sources::Reporter;
use crate::timeline::{Label, Name};

/// The folder that a repository's paths start from. A bare repository has none.
#[derive(Clone, Default)]
pub struct Root(Option<Arc<Path>>);

impl Root {
    pub fn new(folder: Option<&Path>) -> Self {
        Self(folder.map(Arc::from))
    }

    pub fn folder(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// The place of a tracked path, unless it would lead out of the work tree or into `.git`.
    pub fn join(&self, tracked: &[u8]) -> Option<PathBuf> {
        let mut place = self.folder()?.to_owned();
        for part in tracked.to_path().ok()?.components() {
            match part {
                Component::Normal(name) if !name.eq_ignore_ascii_case(".git") => place.push(name),
                _ => return None,
            }
        }
        (!tracked.is_empty()).then_some(place)
    }

    pub fn name(&self, tracked: &[u8]) -> Name {
        let unplaced = || Name::Clue(Arc::new(Label(tracked.to_str_lossy().into_owned())));
        self.join(tracked).map_or_else(unplaced, Name::Path)
    }
}

/// A path from one of git's own files, which may be relative to `base`.
pub fn resolve(host: &Host, base: &Path, recorded: &[u8]) -> Option<PathBuf> {
    let recorded = recorded.trim_ascii().to_path().ok().filter(|it| !it.as_os_str().is_empty())?;
    host.map.local(recorded).or_else(|| Some(disk::normalise(&base.join(recorded))))
}

/// One of the many files that a repository need not have.
pub fn read_if_present(store: Reporter, file: &Path) -> Option<Vec<u8>> {
    disk::may_exist(file).then(|| store.read(file))?.map(|(bytes, _)| bytes)
}
