//! Git repositories whose history is gone: what became of it, and putting it back.
//!
//! A history comes back only where there is no `.git` at all. It then replaces nothing, so the
//! journal does not know of it, and an undo leaves it there with whatever was committed since.

mod elsewhere;
mod lost;
mod write;

pub use lost::LostRepository;
pub(super) use write::put_back;
