//! Putting lines back into a file that has been worked on.

use super::super::merge::reverse;
use super::*;
use crate::history::{Bytes, Change, Holds};

/// What `now` becomes when the change from `good` to `damaged` is reversed, unless they conflict.
fn merged(good: &[u8], damaged: &[u8], now: &[u8]) -> Option<Vec<u8>> {
    let content = |bytes: &[u8]| Content::from_bytes(bytes.into());
    let [before, after] = [good, damaged].map(|it| Holds::Bytes(Bytes::on_disk(content(it), None)));
    let reversal =
        reverse(&[Change { before, after }], Some(&FileData { content: content(now), mode: None }));
    (!reversal.has_conflict).then(|| reversal.holds.bytes().unwrap().content.load().unwrap())
}

#[test]
fn later_work_stays_even_on_the_next_line_and_the_same_line_is_a_conflict() {
    assert_eq!(merged(b"a\nb\nc\n", b"a\nX\nc\n", b"a\nX\nC\n").unwrap(), b"a\nb\nC\n");
    assert_eq!(merged(b"a\nb\nc\n", b"a\nX\nc\n", b"a\nY\nc\n"), None);
    assert_eq!(merged(b"\0a", b"\0b", b"\0c"), None);
}

#[test]
fn today_s_line_ends_stay_unless_they_were_the_damage() {
    assert_eq!(merged(b"a\nb\nc\n", b"a\nc\n", b"a\r\nc\r\nd").unwrap(), b"a\r\nb\r\nc\r\nd");
    assert_eq!(merged(b"a\r\nb\r\n", b"a\nb\n", b"a\nb\nc\n").unwrap(), b"a\r\nb\r\nc\r\n");
    assert_eq!(merged(b"a\rb\nc\nd\n", b"a\rb\nd\n", b"a\rb\nd\ne\n").unwrap(), b"a\rb\nc\nd\ne\n");
}

#[test]
fn today_s_encoding_stays_whatever_the_copy_s() {
    let [good, damaged, now, expected] = [
        "첫째 줄입니다\n둘째 줄입니다\n셋째 줄입니다\n",
        "첫째 줄입니다\n셋째 줄입니다\n",
        "첫째 줄입니다\n셋째 줄입니다\n나중에 쓴 줄입니다\n",
        "첫째 줄입니다\n둘째 줄입니다\n셋째 줄입니다\n나중에 쓴 줄입니다\n",
    ];
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| encoding_rs::EUC_KR.encode(text).0.into(),
    ];
    for encode in encodings {
        assert_eq!(merged(good.as_bytes(), &encode(damaged), &encode(now)), Some(encode(expected)));
    }
}

#[test]
fn the_plan_counts_what_comes_back_what_goes_and_what_stays() {
    let [now, new, good] = ["a\n…\nz\nlater\n", "a\nb\nc\nz\nlater\n", "a\nb\nc\nz\n"]
        .map(|it| Content::from_bytes(it.into()));
    let counts = LineCounts::between(&now, &new, Some(&good)).unwrap();
    assert_eq!(
        TestHome::new().words().line_counts(counts),
        "2 lines come back. 1 line goes. Your 1 later line stays."
    );
}
