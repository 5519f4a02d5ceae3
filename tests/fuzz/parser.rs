//! Fuzzes the parser that `UNLOSE_PARSER` names. One target serves all, so it is linked once.
#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let wanted = std::env::var("UNLOSE_PARSER").expect("UNLOSE_PARSER names a parser");
    unlose::parsers().find(|(name, _)| *name == wanted).expect("a parser has this name").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));
