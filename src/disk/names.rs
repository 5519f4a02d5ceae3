//! What the name of a file or folder says about its worth.

use std::ffi::OsStr;

/// Folders that a build or a package manager can make again.
const REBUILDABLE: &[&str] = &[
    "node_modules",
    "target",
    "dist",
    "build",
    "coverage",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".tox",
    ".venv",
    "venv",
    ".next",
    ".nuxt",
    ".turbo",
    ".gradle",
    ".parcel-cache",
];

/// How the names of journals, locks, swap files, half-written files and compiler output look.
const TRANSIENT_PREFIXES: &[&str] = &[".#", "~$", ".~lock.", ".tmp", ".goutputstream", ".nfs"];
const TRANSIENT_SUFFIXES: &[&str] = &[
    "-journal",
    "-wal",
    "-shm",
    ".lock",
    ".lck",
    ".pid",
    ".sock",
    ".tmp",
    ".temp",
    ".swp",
    ".swx",
    ".part",
    ".crdownload",
    "~",
    "#",
    ".o",
    ".obj",
    ".pyc",
    ".class",
    ".aux",
    ".synctex(busy)",
];

/// Whether a folder of this name holds output that can be made again.
pub fn is_rebuildable(name: &OsStr) -> bool {
    name.to_str().is_some_and(|name| REBUILDABLE.contains(&name))
}

/// Whether a file of this name is one that programs make and remove in their ordinary work.
pub fn is_transient(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    name.contains(".tmp.")
        || TRANSIENT_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || TRANSIENT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

pub fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}
