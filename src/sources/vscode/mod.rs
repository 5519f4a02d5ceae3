//! VS Code and its forks: local history, unsaved text and the edits of their chat agents.

mod roots;

pub use roots::data_roots;
