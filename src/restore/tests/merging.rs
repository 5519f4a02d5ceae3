//! Putting lines back into a file that has been worked on.

use proptest::prelude::*;

use super::super::merge::{Reversal, repair, reverse};
use super::*;
use crate::history::{Bytes, Change, DamageKind, Holds, Repair};
use crate::timeline::{Sighting, Version};

const CONFLICT: &str = "(conflict)";

fn copy(bytes: impl AsRef<[u8]>, fidelity: Fidelity) -> Bytes {
    Bytes { fidelity, ..Bytes::on_disk(Content::from_bytes(bytes.as_ref().into()), None) }
}

fn change(ends: [&[u8]; 2], fidelity: Fidelity) -> Change {
    let [before, after] = ends.map(|it| Holds::Bytes(copy(it, fidelity)));
    Change { before, after }
}

fn file(bytes: &[u8]) -> FileData {
    FileData { content: Content::from_bytes(bytes.into()), mode: None }
}

fn result(reversal: &Reversal) -> Vec<u8> {
    let bytes = || reversal.holds.bytes().unwrap().content.load().unwrap();
    if reversal.has_conflict() { CONFLICT.into() } else { bytes() }
}

/// What `now` becomes when the change from `good` to `base` is undone.
fn undone([good, base, now]: [&[u8]; 3], fidelity: Fidelity) -> Vec<u8> {
    result(&reverse(&[change([good, base], fidelity)], Some(&file(now))))
}

fn repaired(kind: DamageKind, [good, base, now]: [&[u8]; 3], attempts: Option<&str>) -> Reversal {
    let attempts = attempts.map(|it| copy(it, Fidelity::Exact));
    repair(
        &[Repair { change: change([good, base], Fidelity::Exact), kind, attempts }],
        Some(&file(now)),
    )
}

/// Each case is the good copy, the state after the change, today's file and the result.
fn assert_undone(fidelity: Fidelity, cases: &[[&str; 4]]) {
    for &[good, base, now, expected] in cases {
        let result = undone([good, base, now].map(str::as_bytes), fidelity);
        assert_eq!(String::from_utf8(result).unwrap(), expected, "{good:?} {base:?} {now:?}");
    }
}

fn prose(topic: &str, count: usize) -> String {
    (0..count)
        .map(|n| format!("{topic}{n} goes with {topic}{}x and {topic}{}y\n", n * 7, n * 3))
        .collect()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_line_that_got_capitals_stays_in_its_place_above_a_lost_passage() {
    let lost = format!("{}  name: matrix\n", prose("job", 8));
    let [good, base] = [format!("name: tests\n{lost}end\n"), "name: Tests\nend\n".into()];
    let merged =
        repaired(DamageKind::Passages, [&good, &base, &base].map(|it| it.as_bytes()), None);
    assert_eq!(String::from_utf8(result(&merged)).unwrap(), format!("name: Tests\n{lost}end\n"));
}

#[test]
fn changes_that_only_touch_are_both_kept() {
    let cases = [
        ["a\nb\nc\n", "a\nX\nc\n", "a\nX\nC\n", "a\nb\nC\n"],
        ["a\nb\nc\n", "a\nX\nc\n", "a\nX\nnew\nc\n", "a\nb\nnew\nc\n"],
        ["a\n", "a\nmine\n", "a\nmine\ntheirs\n", "a\ntheirs\n"],
        ["a\nb\nc\nd\n", "a\nd\n", "a\nc\nd\n", "a\nb\nc\nd\n"],
        ["a\nd\n", "a\nb\nc\nd\n", "a\nb\n", "a\n"],
        [
            "t\n\nE\n\nF\n\nstub\n",
            "t\nx\n\nstub\n",
            "t\nx\n\nfull\n\ntext\n",
            "t\n\nE\n\nF\n\nfull\n\ntext\n",
        ],
        ["a\nb\nc\n", "a\nX\nc\n", "a\nY\nc\n", CONFLICT],
        ["a\nb\nc\n", "a\nc\n", "a\nY\nc\n", CONFLICT],
        ["a\n", "a\nb\nc\n", "a\nb\nnew\nc\n", CONFLICT],
        ["a\n", "a\ndef f():\n  one\n", "a\ndef f():\n  one\n  two\n", CONFLICT],
        ["\0a", "\0b", "\0c", CONFLICT],
    ];
    assert_undone(Fidelity::Exact, &cases);
}

#[test]
fn a_line_that_was_moved_since_goes_or_is_a_conflict() {
    for now in ["top\nadded\nnext\nend\n", "added\ntop\nnext\nend\n", "top\nnext\nend\nadded\n"] {
        let sides = ["top\nnext\nend\n", "top\nnext\nadded\nend\n", now];
        let result = undone(sides.map(str::as_bytes), Fidelity::Exact);
        assert!([CONFLICT, sides[0]].map(str::as_bytes).contains(&&*result), "{now:?}");
    }
}

#[test]
fn whole_words_are_merged_within_a_line() {
    let cases = [
        [
            "the colour of figs\n",
            "the color of figs\n",
            "the color of ripe pears\n",
            "the colour of ripe pears\n",
        ],
        ["x = 1\n", "x = 2\n", "x = 2  # why\n", "x = 1  # why\n"],
        ["needs 0.18.1\n", "needs 0.19.1\n", "needs 0.19.2\n", CONFLICT],
        ["one two\n", "one\n", "one three\n", CONFLICT],
    ];
    assert_undone(Fidelity::Exact, &cases);
}

#[test]
fn white_space_goes_back_only_where_it_was_the_change() {
    let either = [
        ["a:\n\tb\nc:\n\td\n", "a:\n  b\nc:\n\td\n", "a:\n  b\nc:\n\td\n", "a:\n\tb\nc:\n\td\n"],
        ["a:\n  b\nc:\n  d\n", "a:\n  B\nc:\n  d\n", "a:\n\tB\nc:\n\td\n", "a:\n\tb\nc:\n\td\n"],
        ["a\n", "a\n  b\n  c\n", "a\n\tb\n\tc\n", "a\n"],
        ["a\nb", "a\nb\n", "A\nb\n", "A\nb"],
        ["a\nb\nc\n", "a\nc\n", "a\r\nc\r\nd", "a\r\nb\r\nc\r\nd"],
        ["a\r\nb\r\n", "a\nb\n", "a\nb\nc\n", "a\r\nb\r\nc\r\n"],
        ["a\rb\nc\nd\n", "a\rb\nd\n", "a\rb\nd\ne\n", "a\rb\nc\nd\ne\n"],
        [
            "1\n1\r\n2\n2\r\n3\n3\r\n",
            "1\n1\r\n3\n3\r\n",
            "1\n1\r\n3\n3\r\n4\r\n",
            "1\n1\r\n2\n2\r\n3\n3\r\n4\r\n",
        ],
    ];
    assert_undone(Fidelity::Exact, &either);
    assert_undone(Fidelity::Text, &either[..7]);
}

#[test]
fn a_log_s_copy_changes_neither_line_ends_nor_encoding() {
    let cases = [
        ["a\nb\n", "a\nB\n", "a\r\nB\r\n", "a\r\nb\r\n"],
        ["a\nb\nc\n", "a\nB\nc\n", "a\r\nB\nc\r\n", "a\r\nb\nc\r\n"],
        ["a\nb\n", "a\nB\n", "\u{feff}a\nB\n", "\u{feff}a\nb\n"],
    ];
    assert_undone(Fidelity::Text, &cases);
    assert_eq!(
        undone([b"a\nb\n", b"a\nB\n", &utf16("a\r\nB\r\n")], Fidelity::Text),
        utf16("a\r\nb\r\n")
    );
}

#[test]
fn lines_are_recoded_only_between_different_encodings() {
    let [good, base, now, expected] = [
        "첫째 줄입니다\n둘째 줄입니다\n셋째 줄입니다\n",
        "첫째 줄입니다\n셋째 줄입니다\n",
        "첫째 줄입니다\n셋째 줄입니다\n나중에 쓴 줄입니다\n",
        "첫째 줄입니다\n둘째 줄입니다\n셋째 줄입니다\n나중에 쓴 줄입니다\n",
    ];
    let legacy: fn(&str) -> Vec<u8> = |text| encoding_rs::EUC_KR.encode(text).0.into();
    for encode in [|text: &str| format!("\u{feff}{text}").into(), utf16, legacy] {
        let from_log = [good.as_bytes(), base.as_bytes(), &encode(now)];
        assert_eq!(undone(from_log, Fidelity::Text), encode(expected));
        // Here it was the change that saved the file in another encoding.
        assert_eq!(
            undone([&encode(good), base.as_bytes(), now.as_bytes()], Fidelity::Exact),
            encode(expected)
        );
    }
    let unspellable = good.replace("둘째", "🙂");
    assert_eq!(
        undone([unspellable.as_bytes(), base.as_bytes(), &legacy(now)], Fidelity::Text),
        CONFLICT.as_bytes()
    );
    let stray: [&[u8]; 3] =
        [b"a\xc3\xb1o\n\xff\nz\n", b"a\xc3\xb1o\nz\n", b"a\xc3\xb1o\nz\n\xc3\xa9\n"];
    assert_eq!(undone(stray, Fidelity::Exact), b"a\xc3\xb1o\n\xff\nz\n\xc3\xa9\n");
}

#[test]
fn dropped_passages_come_back_and_the_rest_of_the_same_write_stays() {
    let [top, block, middle, other, end] =
        ["top", "block", "middle", "other", "end"].map(|it| prose(it, 12));
    let good = format!("needs 1.46\n{top}{block}{middle}{other}{end}");
    let cases = [
        (format!("needs 1.56\n{top}{middle}{end}new\n"), good.replace("1.46", "1.56") + "new\n"),
        (format!("{top}{middle}{other}{end}"), good.replace("needs 1.46\n", "")),
        (format!("needs 1.46\n{top}… rest unchanged …\n{middle}{other}{end}"), good.clone()),
        (
            format!("needs 1.46\n{top}{end}{other}{middle}"),
            format!("needs 1.46\n{top}{block}{end}{other}{middle}"),
        ),
        (
            format!("needs 1.46\n{top}{middle}{other}{end}")
                .replace("middle0 goes", "middle0 went"),
            good.replace("middle0 goes", "middle0 went"),
        ),
        (good[..good.find("other3 goes w").unwrap() + 13].into(), good.clone()),
    ];
    for (damaged, expected) in cases {
        let reversal = repaired(
            DamageKind::Passages,
            [&good, &damaged, &damaged].map(|it| it.as_bytes()),
            None,
        );
        assert_eq!(String::from_utf8(result(&reversal)).unwrap(), expected);
        let left_out = !damaged.starts_with("needs");
        assert_eq!(reversal.caveats, Vec::from_iter(left_out.then_some(Caveat::RemovalsStay(1))));
    }
}

#[test]
fn an_agent_s_try_at_a_repair_gives_way_and_a_person_s_does_not() {
    let [top, block, end, stub, new] =
        ["top", "block", "end", "stub", "new"].map(|it| prose(it, 12));
    let (good, cut) = (format!("{top}{block}{end}"), format!("{top}{end}"));
    let (noted, older) = (
        format!("{top}(rest unchanged)\n{end}"),
        good.replace("block3 goes with block21x and block9y", "to do"),
    );
    let cases = [
        (
            DamageKind::Passages,
            &cut,
            format!("{top}{}{end}", prose("block", 5).replace("with", "by")),
        ),
        (DamageKind::Passages, &noted, format!("{top}{new}{end}")),
        (
            DamageKind::Passages,
            &noted,
            noted.replace("(rest", &(prose("block", 2) + "and so on\n(rest")),
        ),
        (DamageKind::Other, &older, good.replace("block3 goes", "block3 is to go")),
        (DamageKind::Most, &stub, stub.replace("stub4 ", &new)),
    ];
    for (kind, damaged, tried) in cases {
        let typed = format!("typed\n{tried}");
        let sides = [&good, damaged, &typed].map(|it| it.as_bytes());
        let by_agent = repaired(kind, sides, Some(&tried));
        assert_eq!(String::from_utf8(result(&by_agent)).unwrap(), format!("typed\n{good}"));
        assert!(matches!(by_agent.caveats[..], [Caveat::LaterWorkGoes(_)]));
        assert!(repaired(kind, sides, None).has_conflict());
    }
    // New work in the place where the file was cut off is no repair, whoever did it.
    let went_on = format!("{top}{new}");
    let reversal = repaired(
        DamageKind::Passages,
        [&good, &top, &went_on].map(|it| it.as_bytes()),
        Some(&went_on),
    );
    assert_eq!(result(&reversal), (good + &new).as_bytes());
}

#[test]
fn a_passage_comes_back_alone_whatever_became_of_its_neighbours() {
    let cut = "The keeper counted the ships, and wrote each name in a green book.\n\n";
    let next =
        "In the morning the fog lifted from the harbour, and the men went down as always.\n\n";
    let (top, end) = (prose("top", 3) + "\n", prose("end", 3));
    let path = std::path::PathBuf::from("story.md");
    let old = Content::from_bytes(format!("{top}{cut}{next}{end}").into());
    let version = Version::unlisted(path.clone(), old, Sighting::new(path, jiff::Timestamp::MIN));
    let next_forms =
        [next.into(), next.replace("as always", "as they did"), next.replace(", ", ",\n")];
    for next in next_forms {
        let today = file(format!("{top}{next}{end}an epilogue\n").as_bytes()).content;
        let result = Passage::at_line(&version, 4, &today).unwrap().put_back().unwrap();
        assert_eq!(result.load_text().unwrap(), format!("{top}{cut}{next}{end}an epilogue\n"));
        assert!(Passage::at_line(&version, 6, &today).is_none());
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

/// Few and short lines, so that they repeat, with either line end.
fn repetitive() -> impl Strategy<Value = String> {
    "((ż|ś|a b|\\}|\t)?\r?\n){0,8}"
}

fn saved(text: &str, way: usize) -> Vec<u8> {
    let text = match way % 3 {
        0 => text.to_owned(),
        1 => text.replace('\r', ""),
        _ => text.replace('\r', "").replace('\n', "\r\n"),
    };
    match way / 3 {
        0 => text.into(),
        1 => format!("\u{feff}{text}").into(),
        2 => utf16(&text),
        _ => encoding_rs::ISO_8859_2.encode(&text).0.into(),
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn bytes_outside_the_changed_passage_never_change(
        [top, old, new, middle, was, is, end] in [(); 7].map(|()| repetitive()),
        way in 0..12usize,
    ) {
        // Both line ends, and lines that are found nowhere else, lie between the two changes.
        let apart = format!("one\r\ntwo\n{}{middle}{}", prose("near", 9), prose("far", 9));
        let text = |first: &str, second: &str| saved(&format!("{top}{first}{apart}{second}{end}"), way);
        let result = undone([&text(&old, &was), &text(&new, &was), &text(&new, &is)], Fidelity::Exact);
        prop_assert_eq!(result, text(&old, &is));
    }

    #[test]
    fn a_line_that_only_today_s_file_has_never_goes(
        [top, old, new, rest] in [(); 4].map(|()| repetitive()),
        places in proptest::collection::vec(any::<prop::sample::Index>(), 1..4),
        way in 0..12usize,
        kind in prop::sample::select(&[None, Some(DamageKind::Passages), Some(DamageKind::Most), Some(DamageKind::Other)][..]),
    ) {
        let (good, base) = (format!("{top}{old}{}{rest}", prose("lost", 6)), format!("{top}{new}{rest}"));
        let mut lines: Vec<_> = base.split_inclusive('\n').map(String::from).collect();
        for (number, place) in places.iter().enumerate() {
            lines.insert(place.index(lines.len() + 1), format!("typed{number} by hand\n"));
        }
        let sides = [&good, &base, &lines.concat()].map(|it| saved(it, way));
        let sides = sides.each_ref().map(Vec::as_slice);
        let result = kind.map_or_else(|| undone(sides, Fidelity::Exact), |kind| result(&repaired(kind, sides, None)));
        let text = crate::text::decode(&result).unwrap();
        prop_assert!(text == CONFLICT || text.matches(" by hand").count() == places.len(), "{text}");
    }
}
