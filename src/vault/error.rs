use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum VaultError {
    #[error("the vault is in format {0}, which needs a newer unlose")]
    UnknownFormat(String),
    #[error("the vault is locked by another process")]
    Busy,
    #[error("the vault at {} is out of reach", .0.display())]
    OutOfReach(PathBuf),
    #[error(transparent)]
    Io(#[from] io::Error),
}
