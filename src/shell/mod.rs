//! Reads shell commands without running them, and without touching the disk.
//!
//! [`read`] turns a script into its simple commands, and [`Script::harms`] says what those would
//! do to files. Whatever depends on running something, such as `$(…)`, stays unknown. The history,
//! the gate and the guard all go by this one reading.

mod bash;
mod command;
mod find;
mod harm;
mod harms;
mod options;
mod outside;
mod programs;
mod quick;
#[cfg(test)]
mod tests;
mod tokens;
mod word;

pub use bash::read;
pub use command::{Command, Flow, Runs, Script, Surroundings};
pub use find::{Find, FindAction, FoundEntry};
pub use harm::{Clean, Discard, Harm, Placement, Transfer, Work};
pub use options::Options;
pub use quick::{may_harm, may_write};
pub use tokens::mentions;
pub use word::{Place, Word, matcher, quoted};

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    let (root, text) = (Some(std::path::Path::new("/home/dev")), String::from_utf8_lossy(bytes));
    let script = read(&text, Surroundings { cwd: root, home: root, ..Surroundings::default() });
    drop((script.harms(), script.outside_effects(), may_write(&text)));
}
