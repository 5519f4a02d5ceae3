//! A fault in one reader costs what it was reading, and no more.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use super::Collector;
use crate::timeline::{Store, StoreKind, Trouble};

/// Runs some reading, and turns a panic into a store's trouble.
///
/// What was reported until then stays true, as each report is made in one step.
pub(super) fn catch(read: impl FnOnce()) -> Result<(), Trouble> {
    catch_unwind(AssertUnwindSafe(read)).map_err(|panic| {
        let fixed = panic.downcast_ref::<&str>().copied();
        let message = fixed.or_else(|| panic.downcast_ref::<String>().map(String::as_str));
        Trouble::ReaderFailed(message.unwrap_or_default().chars().take(200).collect())
    })
}

impl Collector {
    /// Runs a reader's work at `place`. If it panics, the reader is listed with that trouble, as
    /// there is no telling which of its stores it was at.
    pub fn contain(&self, reader: &str, place: &Path, read: impl FnOnce()) {
        if let Err(trouble) = catch(read) {
            let store = Store::new("failed-reader", reader, StoreKind::FailedReader, place);
            self.report(store).problem(place, trouble);
        }
    }
}
