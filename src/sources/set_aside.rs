//! Reading that a focused scan has not done, and may yet have to.

use std::path::Path;
use std::sync::Arc;

pub struct SetAside {
    pub kind: Unread,
    /// Those that it is about.
    pub files: Box<[Arc<Path>]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    Copies,
    /// Copies that were met in the deep pass, and so are read within its budget.
    OldCopies,
    /// A file that takes long to hash.
    LargeFile,
    Session,
}
