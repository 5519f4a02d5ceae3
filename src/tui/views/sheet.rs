//! A dialog's content.

use super::page::Page;
use crate::tui::keys::Command;

pub struct Sheet {
    pub title: String,
    pub body: Page,
    /// The lines of the body that must be in view.
    pub cursor: Option<std::ops::Range<usize>>,
    /// How many more lines the body has, far out of view, that were not worded.
    pub unwritten: usize,
    pub foot: Page,
    pub buttons: Vec<String>,
    /// Whether the foot's last line ends in a field that takes typing.
    pub takes_typing: bool,
    pub hints: Vec<(Command, String)>,
}
