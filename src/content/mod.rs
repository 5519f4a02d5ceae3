//! Bytes that some store holds, known by their digest and loaded again on demand.

mod contents;
mod digest;
mod handle;
mod in_memory;
mod likeness;
mod line_pool;
mod loss;
#[cfg(test)]
mod tests;

pub use contents::{Contents, TextObserver};
pub use digest::Digest;
pub use handle::{Content, LOAD_LIMIT, LoadError};
pub use likeness::{EdgeLines, Tolerance};
pub use line_pool::{LineNumber, LinePool, Passages, PooledText};
pub use loss::{Gone, LineCache, Lines};
