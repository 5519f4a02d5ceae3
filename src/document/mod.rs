//! The text inside office documents and notebooks, for searching and showing. It is never restored.
//!
//! A document is known by its bytes and not by its name, as many copies have none.

mod markup;
mod no_text;
mod notebook;
mod office;
#[cfg(test)]
mod tests;
mod views;

pub use no_text::NoText;
pub use office::UNPACKED_LIMIT;
pub use views::{View, extract, find_in_views};
