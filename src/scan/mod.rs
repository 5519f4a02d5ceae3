//! Running the readers: over all the stores, or over as much as one question needs.

mod access;
mod focused;
mod projects;
mod run;

pub use focused::FocusedScan;
pub use run::Scan;
