//! Office documents are found by a sentence, and come back as the bytes that they were.
#![cfg(unix)]

use serde_json::Value;

use crate::TestHome;

pub const WORD: &[u8] = include_bytes!("../../testdata/documents/libreoffice.docx");

impl TestHome {
    pub fn trash(&self, name: &str, bytes: &[u8]) {
        let path = self.path(name);
        let info =
            format!("[Trash Info]\nPath={}\nDeletionDate=2026-03-01T12:00:00\n", path.display());
        self.write(format!(".local/share/Trash/info/{name}.trashinfo"), info);
        self.write(format!(".local/share/Trash/files/{name}"), bytes);
    }
}

fn rows(home: &TestHome, args: &[&str]) -> Vec<Value> {
    let output = home.unlose(args).arg("--json").output().unwrap();
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

#[test]
fn a_word_file_is_found_before_a_binary_one_and_restored_byte_for_byte() {
    let home = TestHome::new();
    home.trash("thesis.docx", WORD);
    let large = [&vec![0; 5 << 20][..], b"\x01the tensor contraction of both\xff"].concat();
    home.trash("core", &large);

    let found = rows(&home, &["search", "tensor contraction of both"]);
    let paths: Vec<_> = found.iter().map(|it| it["path"].as_str().unwrap()).collect();
    assert_eq!(paths, ["thesis.docx", "core"].map(|name| home.path(name).display().to_string()));
    assert_eq!(found[0]["matches"][0]["line"], 2);
    assert_eq!(rows(&home, &["search", "tensor contraction", "--limit", "1"]).len(), 1);

    let id = found[0]["id"].as_str().unwrap();
    let diff = String::from_utf8(home.unlose(&["diff", id]).output().unwrap().stdout).unwrap();
    assert!(diff.contains("+++ (extracted text) ") && diff.contains("+Notation\n"), "{diff}");
    let plan = &rows(&home, &["restore", id])[0];
    rows(&home, &["restore", id, "--confirm", plan["token"].as_str().unwrap()]);
    assert_eq!(std::fs::read(home.path("thesis.docx")).unwrap(), WORD);
}

#[test]
fn a_nameless_blob_is_known_for_a_document_by_its_bytes() {
    let home = TestHome::new();
    home.write("w/a", WORD);
    home.sh("cd w; git init -q; git hash-object -w a; rm a");
    assert_eq!(rows(&home, &["search", "텐서의 축약은"])[0]["size"], WORD.len());
}

#[test]
fn a_damaged_document_is_listed_with_the_reason_that_it_has_no_preview() {
    let home = TestHome::new();
    home.trash("thesis.docx", &WORD[..WORD.len() / 2]);
    let found = rows(&home, &["search", "thesis"]);
    let diff = home.unlose(&["diff", found[0]["id"].as_str().unwrap()]).output().unwrap();
    assert!(String::from_utf8_lossy(&diff.stderr).contains("this document is damaged"));
}
