//! Git repositories. Nothing in one is ever written, and the git program is never run.

mod attributes;
mod blobs;
mod commit;
mod config;
mod cursor;
mod index;
mod inventory;
mod objects;
mod places;
mod shadow;
mod strays;
mod tree;

pub use shadow::{read_shadow, shadow_work_tree};
