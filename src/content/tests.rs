use proptest::prelude::*;

use super::*;
use crate::testing::TestHome;

#[test]
fn a_store_that_changed_since_the_scan_gives_an_error_and_not_other_bytes() {
    let home = TestHome::new();
    let content = Contents::default().in_file(b"mine\n", &home.write("copy", "mine\n"));
    home.write("copy", "other\n");
    assert!(matches!(content.load(), Err(LoadError::Changed)));

    content.also_at(home.write("second copy", "mine\n"));
    assert_eq!(content.load().unwrap(), b"mine\n");
}

#[test]
fn text_from_a_log_outlives_the_copy_that_it_was_based_on() {
    let (home, contents) = (TestHome::new(), Contents::default());
    let old = "a line of the chapter\n".repeat(50);
    let new = format!("{old}one more\n");
    let copy = home.write("copy", &old);
    let base = contents.in_file(old.as_bytes(), &copy);
    let edited = contents.derived_from(new.as_bytes(), &base, old.as_bytes());
    let logged = contents.derived(old.as_bytes());
    std::fs::remove_file(copy).unwrap();

    assert_eq!(edited.load().unwrap(), new.as_bytes());
    assert_eq!(logged.load().unwrap(), old.as_bytes());
}

fn matches(tolerance: Tolerance, raw: &str, logged: &str) -> bool {
    tolerance.matches(&Content::from_bytes(raw.into()), &Content::from_bytes(logged.into()))
}

#[test]
fn only_what_the_log_may_have_changed_is_overlooked() {
    assert!(matches(Tolerance::LineEnds, "\u{feff}a\r\nb\r\n", "a\nb\n"));
    assert!(!matches(Tolerance::LineEnds, "a\n", "a"));
    assert!(!matches(Tolerance::LineEnds, "all:\n\tcc\n", "all:\n  cc\n"));
    assert!(matches(Tolerance::WhiteSpace, "\nall:\r\n\tcc\r\n", "all:\n  cc"));
    assert!(!matches(Tolerance::WhiteSpace, "a b\n", "a  b\n"));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn edited_bytes_come_back_unchanged(
        edits in prop::collection::vec((0..900usize, 0..9usize, "[ab]{0,9}"), 1..12),
    ) {
        let (contents, mut old) = (Contents::default(), "a".repeat(1000));
        let mut content = contents.derived(old.as_bytes());
        for (at, length, text) in edits {
            let mut new = old.clone();
            new.replace_range(at..at + length, &text);
            content = contents.derived_from(new.as_bytes(), &content, old.as_bytes());
            prop_assert_eq!(content.load().unwrap(), new.as_bytes());
            old = new;
        }
    }
}
