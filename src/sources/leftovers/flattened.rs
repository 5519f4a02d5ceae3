//! Whole paths squeezed into one file name, as editors do in a central folder.

use std::path::PathBuf;

use bstr::ByteSlice;

use crate::host::Host;

/// The path that a name stands for, if it is such a name.
pub fn path(host: &Host, name: &[u8]) -> Option<PathBuf> {
    let recorded = match name {
        [b'!', ..] => from_emacs(name),
        [b'%', rest @ ..] => from_vim(host, Vec::new(), rest),
        [drive, b'%', b'%', rest @ ..] if drive.is_ascii_alphabetic() => {
            from_vim(host, vec![*drive, b':'], rest)
        }
        _ => return None,
    };
    let climbs = recorded.split_str("/").any(|part| part == b"..");
    host.map.local(recorded.to_path_lossy()).filter(|_| !climbs)
}

/// Emacs writes `!` for a slash, and doubles a real one.
fn from_emacs(name: &[u8]) -> Vec<u8> {
    let parts: Vec<_> = name.split_str("!!").map(|part| part.replace("!", "/")).collect();
    let path = parts.join(&b'!');
    match path.strip_prefix(b"/drive_") {
        Some([drive, rest @ ..]) if rest.starts_with(b"/") => [&[*drive, b':'], rest].concat(),
        _ => path,
    }
}

/// Vim writes `%` for a slash and for itself. It is a slash unless the disk shows otherwise.
fn from_vim(host: &Host, mut path: Vec<u8>, name: &[u8]) -> Vec<u8> {
    let parts: Vec<_> = name.split_str("%").collect();
    let mut rest = &parts[..];
    while !rest.is_empty() {
        let longer = |count: usize| [&path[..], &rest[..count].join(&b'%')].join(&b'/');
        let exists = |&count: &usize| {
            let place = host.map.local(longer(count).to_path_lossy());
            place.is_some_and(|place| place.is_absolute() && place.symlink_metadata().is_ok())
        };
        let count = (1..=rest.len()).find(exists).unwrap_or(1);
        (path, rest) = (longer(count), &rest[count..]);
    }
    path
}

pub fn is_file_name(name: &[u8]) -> bool {
    !matches!(name, b"" | b"." | b"..")
}
