//! The history of each file, put together once from the timeline's facts and the disk.
//!
//! A file's history is its states, each with the step that led to it. What was lost, what a folder
//! held at some moment and who did what are all questions put to that.

mod as_of;
mod build;
mod cause;
mod evidence;
mod files;
mod folders;
mod limits;
mod loss;
mod moves;
mod projects;
mod state;
mod steps;
mod suspects;
#[cfg(test)]
pub(crate) mod tests;
mod work;

pub use as_of::{Doubt, Then, Was, time_on_disk};
pub use files::History;
pub use loss::{
    Certainty, DamageKind, Incident, Loss, LossState, Reason, Repair, incidents, is_placeholder,
};
pub use projects::{Projects, widest_project};
pub use state::{Bytes, Change, Holds};
pub use steps::{Actor, ChangeKind, FileChange, Step, Steps, prompt_id};
pub use work::{FileWork, SessionPlaces, StepError, Work};
