//! However a file was saved, a remembered line finds it and its bytes come back unchanged.

use std::process::Output;

use encoding_rs::{EUC_KR, Encoding, SHIFT_JIS, WINDOWS_1252};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::TestHome;

/// A locale and a time zone. The zones are spelt out, so that they need no database.
type Setting = (&'static str, &'static str);

const SETTINGS: [Setting; 2] = [("C", "PST8"), ("ko_KR.UTF-8", "KST-9")];

struct Saved {
    name: String,
    bytes: Vec<u8>,
    remembered: &'static str,
}

fn saved(name: &str, bytes: impl Into<Vec<u8>>, remembered: &'static str) -> Saved {
    Saved { name: name.into(), bytes: bytes.into(), remembered }
}

fn legacy(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
}

fn decomposed(text: &str) -> String {
    text.nfd().collect()
}

fn run(home: &TestHome, (locale, zone): Setting, args: &[&str]) -> Output {
    home.unlose(args).env("LANG", locale).env("TZ", zone).output().unwrap()
}

fn json(home: &TestHome, setting: Setting, args: &[&str]) -> Value {
    let output = run(home, setting, &[args, &["--json"]].concat());
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{args:?}: {output:?}"))
}

/// Loses the files, and gets each back. One setting finds it, and the other uses the id.
fn assert_come_back(files: &[Saved]) {
    let home = TestHome::new();
    for file in files {
        home.write(format!("w/{}", file.name), &file.bytes);
    }
    home.git_add("w");
    files.iter().for_each(|file| home.remove(&format!("w/{}", file.name)));
    let [one, other] = SETTINGS;
    for (file, (one, other)) in files.iter().zip([(one, other), (other, one)].into_iter().cycle()) {
        let found = json(&home, one, &["search", file.remembered]);
        assert_eq!(found["path"], home.path("w").join(&file.name).to_str().unwrap());
        assert_eq!(found, json(&home, other, &["search", file.remembered]));
        assert_eq!(run(&home, other, &["show", found["id"].as_str().unwrap()]).stdout, file.bytes);
    }
    let plan = json(&home, one, &["restore", "w"]);
    let done = json(&home, other, &["restore", "w", "--confirm", plan["token"].as_str().unwrap()]);
    assert_eq!(done["status"], "done");
    for file in files {
        assert_eq!(std::fs::read(home.path("w").join(&file.name)).unwrap(), file.bytes);
    }
}

#[test]
fn line_ends_and_byte_order_marks_are_kept() {
    assert_come_back(&[
        saved("crlf.txt", "Dear Ana,\r\nthe ferry leaves at noon\r\n", "ferry leaves at noon"),
        saved("mixed.txt", "one\r\nbring the\r\nblue tent\n", "bring the blue tent"),
        saved("bom.txt", "\u{feff}Minutes of May\n", "minutes of may"),
        saved("unended.txt", "first\nthe very last word", "the very last word"),
        saved("little.txt", utf16("회의는 금요일\r\n", u16::to_le_bytes), "회의는 금요일"),
        saved("big.txt", utf16("a\nmañana a las diez", u16::to_be_bytes), "mañana a las diez"),
    ]);
}

#[test]
fn legacy_encodings_are_searched_as_text() {
    let korean = "회의록\r\n다음 배포는 금요일 오후로 미룬다.\r\n";
    let spanish = "Querida Ana:\r\n“El año de la cosecha” costó 20 €.\r\n";
    let japanese = "議事録\r\n次の会議は金曜日の午後に行います。\r\n";
    assert_come_back(&[
        saved("ko.txt", legacy(EUC_KR, korean), "금요일 오후로"),
        saved("es.txt", legacy(WINDOWS_1252, spanish), "el año de la cosecha"),
        saved("ja.txt", legacy(SHIFT_JIS, japanese), "金曜日の午後"),
    ]);
}

#[test]
fn so_are_legacy_files_of_a_few_words() {
    assert_come_back(&[
        saved("ko.txt", legacy(EUC_KR, "우유 사기"), "우유 사기"),
        saved("ko.py", legacy(EUC_KR, "total = 0  # 합계\n"), "합계"),
        saved("es.txt", legacy(WINDOWS_1252, "un año\n"), "un año"),
        saved("fr.txt", legacy(WINDOWS_1252, "café"), "café"),
        saved("ja.txt", legacy(SHIFT_JIS, "牛乳を買う\n"), "牛乳を買う"),
    ]);
}

#[test]
fn decomposed_accents_match_composed_ones_in_text_and_in_names() {
    assert_come_back(&[
        saved("es.txt", decomposed("la canción del verano\n"), "canción del verano"),
        saved("ko.txt", decomposed("한글 메모\n"), "한글 메모"),
        saved(&decomposed("résumé.txt"), "one\n", "résumé"),
        saved(&decomposed("보고서.txt"), "two\n", "보고서"),
    ]);
}
