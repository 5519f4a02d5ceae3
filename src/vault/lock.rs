//! Locks between processes. The system lets go of them when their holder dies.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use super::VaultError;

const RETRY: Duration = Duration::from_millis(5);

#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    pub fn exclusive(file: &Path, patience: Duration) -> Result<Self, VaultError> {
        Self::take(file, patience, File::try_lock)
    }

    pub fn shared(file: &Path, patience: Duration) -> Result<Self, VaultError> {
        Self::take(file, patience, File::try_lock_shared)
    }

    fn take(
        file: &Path,
        patience: Duration,
        try_lock: fn(&File) -> Result<(), TryLockError>,
    ) -> Result<Self, VaultError> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(file)?;
        let deadline = Instant::now() + patience;
        loop {
            match try_lock(&file) {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(_) if Instant::now() >= deadline => return Err(VaultError::Busy),
                Err(_) => std::thread::sleep(RETRY),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is starting up shares the descriptor.
        let _ = self.0.unlock();
    }
}
