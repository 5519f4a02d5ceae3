//! Paths, which may no longer lead anywhere.

use std::path::{Component, Path, PathBuf};

/// Resolves `.` and `..` without asking the disk, as the path may no longer exist.
pub fn normalise(path: &Path) -> PathBuf {
    let mut clean = PathBuf::with_capacity(path.as_os_str().len());
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if clean.file_name().is_some() => drop(clean.pop()),
            Component::ParentDir if clean.has_root() => {}
            _ => clean.push(part),
        }
    }
    clean
}

/// Where a path at or below `from` lies once that is at `to`.
pub fn rebase(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    // Unlike `join`, this adds no separator for an empty rest.
    Some(to.components().chain(path.strip_prefix(from).ok()?.components()).collect())
}

/// The path with its symbolic links followed, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|existing| {
        Some(dunce::canonicalize(existing).ok()?.join(path.strip_prefix(existing).ok()?))
    });
    normalise(resolved.as_deref().unwrap_or(path))
}

/// The top of the git work tree that the path is in.
pub fn work_tree_around(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

/// The last part of a path, for comparing with names that programs choose. It is empty unless it
/// is Unicode.
pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_resolved_and_never_climb_above_the_root() {
        assert_eq!(normalise(Path::new("/a/./b/../c/")), Path::new("/a/c"));
        assert_eq!(normalise(Path::new("/../../a")), Path::new("/a"));
        assert_eq!(normalise(Path::new("../../a")), Path::new("../../a"));
    }
}
