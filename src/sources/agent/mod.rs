//! What the logs of coding agents have in common.
//!
//! A reader turns its agent's records into calls on a [`Session`]: the user asked, the agent read,
//! changed or ran something. The session reports each as an event, with the files' texts around it.

pub mod apply_patch;
mod change;
mod logs;
mod replay;
mod session;
mod shell_text;

pub use change::{Before, Change, Edit, FileChange, Replacement, Span};
pub use logs::logs_below;
pub use session::Session;
#[cfg(any(test, fuzzing))]
pub use session::fuzz_session;
pub use shell_text::{Ending, Output};
