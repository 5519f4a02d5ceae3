//! The Claude Code hook: a copy before every overwrite or delete, and a question before the
//! dangerous ones.
//!
//! It stays silent or asks. It never allows and never denies, and whatever goes wrong in it is
//! noted for `guard status` while the agent carries on.

mod answer;
mod append_only;
mod at_risk;
mod command;
mod copies;
mod deadline;
mod edit;
mod failures;
mod hook;
mod notes;
mod precaution;
mod question;
mod reading;
mod repository;
mod request;
pub mod setup;
#[cfg(test)]
mod tests;
mod uncommitted;
mod upkeep;

pub use failures::{Failures, Task};
pub use hook::Guard;
pub use notes::{Installation, notes_folder};
pub use question::Question;
#[cfg(any(test, fuzzing))]
pub use request::fuzz;
