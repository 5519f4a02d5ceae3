//! Changing one target without destroying anything, even what arrives at the last moment.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::Timestamp;

use super::file_data::entry_at;
use super::{Cause, FileData, Refusal, Row, system};
use crate::content::Digest;
use crate::disk;
use crate::vault::journal::FileState;

/// The two names beside a target that a restore uses. The journal is enough to find them again.
pub(super) struct TempNames {
    pub staged: PathBuf,
    pub spare: PathBuf,
}

/// Which renames to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Renames {
    /// Those that exchange or refuse to replace, where the file system has them.
    Atomic,
    /// Only those that NFS and WSL's Windows drives have.
    #[cfg(test)]
    Plain,
}

impl TempNames {
    pub fn new(target: &Path, entry: Timestamp) -> Self {
        let name = target.file_name().unwrap_or_default().as_encoded_bytes();
        let key = Digest::of(&[entry.as_nanosecond().to_string().as_bytes(), name].concat());
        let named = |ending| {
            target.with_file_name(format!(".unlose-{}.{ending}", hex::encode(&key.0[..8])))
        };
        Self { staged: named("new"), spare: named("old") }
    }
}

impl Renames {
    /// Carries out a row whose new file is staged. After an error the target is not ours.
    ///
    /// `displaced` is called at the most delicate moment, when the old file has left its place.
    pub fn swap(
        self,
        row: &Row,
        TempNames { staged, spare }: &TempNames,
        displaced: &dyn Fn() -> io::Result<()>,
    ) -> Result<(), Cause> {
        let (target, expected) = (&row.place, row.now.as_ref().map(FileData::state));
        let is_expected = |old: &Path| FileState::at(old).is_ok_and(|found| found == expected);
        let swapped = match (&row.now, &row.new) {
            (None, _) => self.create(staged, target).map(|()| true),
            (Some(_), Some(_)) => self.replace(staged, target, spare, displaced).map(|old| {
                is_expected(old) || {
                    // Should this fail, both files are still kept: one in place, one by the clean-up.
                    let free = if old == spare { staged } else { spare };
                    let _ = self.replace(old, target, free, &|| Ok(()));
                    false
                }
            }),
            (Some(_), None) => fs::rename(target, spare).and_then(|()| {
                let outcome = displaced().map(|()| is_expected(spare));
                if !matches!(outcome, Ok(true)) {
                    let _ = self.create(spare, target);
                }
                outcome
            }),
        };
        match swapped {
            Ok(true) => Ok(()),
            Err(error) if !disk::is_absent(&error) && !is_taken(&error) => {
                Err(Cause::Disk(row.path.clone(), error))
            }
            _ => Err(Refusal::TargetChanged(row.path.clone()).into()),
        }
    }

    /// Renames, unless something is at `target`.
    pub fn create(self, from: &Path, target: &Path) -> io::Result<()> {
        if let Some(outcome) = self.attempt(|| system::rename_new(from, target)) {
            return outcome;
        }
        match fs::hard_link(from, target) {
            // The second name is ours, and the clean-up takes it if this does not.
            Ok(()) => fs::remove_file(from).or(Ok(())),
            Err(error) if is_taken(&error) => Err(error),
            Err(_) if entry_at(target)?.is_some() => Err(io::ErrorKind::AlreadyExists.into()),
            // Without links either (FAT), a file made between that look and this rename is lost.
            Err(_) => fs::rename(from, target),
        }
    }

    /// Puts `from` at `target`, and returns where the file that was there lies now.
    fn replace<'a>(
        self,
        from: &'a Path,
        target: &Path,
        spare: &'a Path,
        displaced: &dyn Fn() -> io::Result<()>,
    ) -> io::Result<&'a Path> {
        if let Some(outcome) = self.attempt(|| system::exchange(from, target, spare)) {
            // The change is made, so it is too late for this one to fail.
            return outcome.inspect(|_| drop(displaced()));
        }
        fs::rename(target, spare)?;
        let placed = displaced().and_then(|()| self.create(from, target));
        placed.map(|()| spare).inspect_err(|_| drop(self.create(spare, target)))
    }

    fn attempt<T>(self, atomic: impl FnOnce() -> io::Result<T>) -> Option<io::Result<T>> {
        let is_unsupported = |error: &io::Error| error.kind() == io::ErrorKind::Unsupported;
        (self == Self::Atomic).then(atomic).filter(|it| !it.as_ref().is_err_and(is_unsupported))
    }
}

fn is_taken(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::AlreadyExists
}
