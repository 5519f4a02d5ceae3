//! Bash, and the shells that are written like it.

mod builtins;
mod expand;
mod reader;
mod redirects;

use super::command::{Script, Surroundings};

pub(super) fn read(text: &str, surroundings: Surroundings) -> Script {
    reader::Reader::new(surroundings).finish(text)
}
