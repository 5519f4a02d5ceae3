//! The output of `lsof -F pfaDi`: one field a line, named by its first letter.
//!
//! Seen against lsof 4.95 on Linux; the fixture is `LISTING` below.

use std::io;

use bstr::ByteSlice;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpenFile {
    pub pid: u32,
    pub device: u64,
    pub inode: u64,
    pub writes: bool,
}

/// The files that other processes have open, from a listing that was asked to include our own.
///
/// The exit code is 1 both for a failure and when a process has ended or is another user's. Only a
/// listing that has us in it shows that `lsof` could look.
pub fn others_files(
    exit_code: Option<i32>,
    listing: &[u8],
    own_pid: u32,
) -> io::Result<Vec<OpenFile>> {
    let has_us = listing.lines().any(|line| line == format!("p{own_pid}").as_bytes());
    if !(has_us && matches!(exit_code, Some(0 | 1))) {
        return Err(io::Error::other("lsof could not list open files"));
    }
    Ok(parse(listing).into_iter().filter(|file| file.pid != own_pid).collect())
}

fn parse(listing: &[u8]) -> Vec<OpenFile> {
    let mut pid = None;
    let mut files: Vec<OpenFile> = Vec::new();
    for line in listing.lines() {
        let Some((field, value)) = line.to_str().ok().and_then(|line| line.split_at_checked(1))
        else {
            continue;
        };
        match (field, files.last_mut().filter(|file| Some(file.pid) == pid)) {
            ("p", _) => pid = value.parse().ok(),
            ("f", _) => files.extend(pid.map(|pid| OpenFile { pid, ..OpenFile::default() })),
            ("a", Some(file)) => file.writes = matches!(value, "w" | "u"),
            ("D", Some(file)) => {
                file.device = u64::from_str_radix(value.trim_start_matches("0x"), 16).unwrap_or(0);
            }
            ("i", Some(file)) => file.inode = value.parse().unwrap_or(0),
            _ => {}
        }
    }
    files.retain(|file| file.inode != 0);
    files
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    assert!(parse(bytes).len() <= bytes.lines().count());
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LISTING: &str = "p41\nf0\nar\nD0x1000012\ni77\nf3\nau\nf4\naw\nD0xfe00\ni9\n\
                           p58\nf5\nau\nD0xfe00\ni9\n";

    #[test]
    fn readers_are_told_from_writers_and_sockets_are_left_out() {
        let files = parse(LISTING.as_bytes());
        let files: Vec<_> = files.iter().map(|f| (f.pid, f.device, f.inode, f.writes)).collect();
        assert_eq!(
            files,
            [(41, 0x100_0012, 77, false), (41, 0xfe00, 9, true), (58, 0xfe00, 9, true)]
        );
    }

    #[test]
    fn a_failed_listing_is_not_taken_for_one_without_open_files() {
        assert_eq!(others_files(Some(1), LISTING.as_bytes(), 41).unwrap().len(), 1);
        assert!(others_files(Some(1), b"", 41).is_err());
        assert!(others_files(None, LISTING.as_bytes(), 41).is_err());
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_cut_or_altered_listing_is_survived(end in 0..LISTING.len(), at: usize, byte: u8) {
            let mut listing = LISTING.as_bytes()[..=end].to_vec();
            listing[at % (end + 1)] = byte;
            fuzz(&listing);
        }
    }
}
