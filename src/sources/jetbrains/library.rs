//! Telling the user's own files from the libraries and SDKs that outnumber them in a cache.

use std::collections::HashSet;
use std::path::Path;

use super::change_set::{Change, ChangeSet};
use crate::disk;
use crate::host::Host;

/// Folders that tools fill, wherever they are.
#[rustfmt::skip]
const INSTALLED: &[&str] = &[
    "node_modules", "bower_components", "site-packages", "dist-packages", "python_stubs",
    "remote_sources", "typeshed", ".git", ".idea", ".m2", ".ivy2", ".gradle", ".nuget", ".dotnet",
    ".rustup", ".cargo/registry", ".cargo/git", "go/pkg", ".pub-cache", ".gem", ".rbenv", ".rvm",
    ".pyenv", ".conda", "anaconda3", "miniconda3", "miniforge3", ".nvm", ".sdkman", ".jdks",
    ".konan", "uv/python", "Android/Sdk", "Android/sdk", "JetBrains/Toolbox", ".cache/JetBrains",
    "Caches/JetBrains", "Local/JetBrains", "Local/Programs", "Program Files", "Program Files (x86)",
];
/// Folders that usually hold other people's code, though a project may be inside one.
#[rustfmt::skip]
const USUALLY_INSTALLED: &[&str] = &[
    "vendor", "Pods", ".cache", "/usr", "/opt", "/snap", "/nix", "/Applications", "/Library",
    "/System",
];

pub struct Libraries {
    /// The folders above the current one, and above each file that the user edited in the IDE.
    worked_in: HashSet<String>,
}

impl Libraries {
    pub fn new(host: &Host, history: &[ChangeSet]) -> Self {
        let changes = history.iter().filter(|set| !set.is_external).flat_map(|set| &set.changes);
        let edited = changes.filter_map(|change| match change {
            Change::Edited { path, .. } => Some(path.clone()),
            _ => None,
        });
        let current = host.map.recorded(&host.cwd).into_iter();
        let current = current.map(|folder| folder.to_string_lossy().replace('\\', "/") + "/");
        let paths: HashSet<_> = edited.chain(current).collect();
        let worked_in = paths.iter().flat_map(|path| folders_above(path)).map(str::to_owned);
        Self { worked_in: worked_in.collect() }
    }

    /// Whether this folder is where a library begins. The folders above it are not looked at.
    pub fn begin_at(&self, folder: &str) -> bool {
        let is = |name: &&str| {
            let above = folder.strip_suffix(name);
            above.is_some_and(|above| above.is_empty() || above.ends_with('/'))
        };
        let is_output = Path::new(folder).file_name().is_some_and(disk::is_rebuildable);
        let is_suspect = is_output || USUALLY_INSTALLED.iter().any(is);
        INSTALLED.iter().any(is) || (is_suspect && !self.worked_in.contains(folder))
    }

    pub fn hold(&self, path: &str) -> bool {
        folders_above(path).any(|folder| self.begin_at(folder))
    }
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}
