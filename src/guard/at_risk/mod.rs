//! The files on disk that a command's harms would reach. This only reads.

mod build_folders;
mod discard;
mod finds;
mod harms;
mod list;
mod places;
mod repositories;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod transfer;
mod work_tree;

pub use list::{AtRisk, Damage, FileAtRisk};
pub use work_tree::WorkTree;
