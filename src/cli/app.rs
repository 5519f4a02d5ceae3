//! Plain `unlose`.

use super::{Context, Exit, Failure, lost, search};

pub fn run(text: Vec<String>, context: &Context) -> Result<Exit, Failure> {
    if text.is_empty() {
        lost::run(lost::Args::default(), context)
    } else {
        search::run(search::Args::literal(text), context)
    }
}
