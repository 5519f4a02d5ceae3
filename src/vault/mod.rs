//! Our own private store: what a restore replaced, the guard's copies, and evidence that was about
//! to vanish.
//!
//! Bytes are kept once, under their digest. What they are copies of is told by batches of records,
//! each in a file that only one process ever writes. `docs/architecture.md` has the format.

mod batch;
pub mod durable;
mod error;
pub mod journal;
mod location;
mod lock;
mod prune;
pub mod repository;
mod rescue;
pub mod stored;
mod stored_path;
#[cfg(test)]
mod tests;
mod writer;

pub use batch::{Batch, Occasion, Record, Why};
pub use error::VaultError;
pub use location::Vault;
pub use lock::Lock;
pub use prune::{Usage, prune_during_recovery};
pub use rescue::{Rescue, RescueScope, rescue};
pub use writer::BatchWriter;

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    Batch::parse(bytes);
    let _ = journal::Entry::parse(bytes);
}
