//! Attributes, names and open files, as Windows has them.

use std::fs::File;
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};

use serde_json::json;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ATTRIBUTE_HIDDEN, FILE_ATTRIBUTE_OFFLINE, FILE_ATTRIBUTE_READONLY, FILE_ATTRIBUTE_SYSTEM,
};

use super::{carry_out, confirm, first_row, id_of, rows, run};
use crate::TestHome;
use crate::stage::minutes_ago;

/// A home in which the editor has `mine` for `w/notes.md`, and the id of that copy.
fn accident() -> (TestHome, String) {
    let home = TestHome::new();
    home.save_in_editor("w/notes.md", "mine\n", minutes_ago(5));
    home.write("w/notes.md", "damage\n");
    let id = id_of(&home, &["list"]);
    (home, id)
}

/// Gives a file attributes, which std can do only while creating it.
fn mark(home: &TestHome, file: &str, attributes: u32) {
    let text = home.read(file);
    home.remove(file);
    let new =
        File::options().write(true).create_new(true).attributes(attributes).open(home.path(file));
    std::io::Write::write_all(&mut new.unwrap(), text.as_bytes()).unwrap();
}

fn names_in(home: &TestHome, folder: &str) -> Vec<String> {
    let entries = home.path(folder).read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Stages files in git under names that this disk could not hold.
fn stage_in_git(home: &TestHome, files: &[(&str, &str)]) {
    home.write("w/plain.md", "plain\n");
    let repository = home.git_add("w");
    // An index that belongs to no repository takes any name.
    let mut index = git2::Index::open(&repository.path().join("index")).unwrap();
    for (name, text) in files {
        let id = repository.blob(text.as_bytes()).unwrap();
        let like = index.get_path("plain.md".as_ref(), 0).unwrap();
        let (path, file_size) = (name.as_bytes().into(), text.len() as u32);
        index.add(&git2::IndexEntry { id, path, file_size, ..like }).unwrap();
    }
    index.write().unwrap();
    home.remove("w/plain.md");
}

#[test]
fn a_read_only_or_hidden_file_is_restored_over_and_stays_so() {
    let all = FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM;
    for attributes in [FILE_ATTRIBUTE_HIDDEN, all] {
        let (home, id) = accident();
        mark(&home, "w/notes.md", attributes);
        for (args, text) in [(&["restore", &id][..], "mine\n"), (&["undo"], "damage\n")] {
            carry_out(&home, args);
            let now = home.path("w/notes.md").metadata().unwrap().file_attributes() & all;
            assert_eq!((&*home.read("w/notes.md"), now), (text, attributes));
            assert_eq!(names_in(&home, "w"), ["notes.md"]);
        }
    }
}

#[test]
fn a_file_that_is_open_for_writing_holds_up_a_restore() {
    let (home, id) = accident();
    let writer = File::options().append(true).open(home.path("w/notes.md")).unwrap();
    let blocker = first_row(&home, &["writers", "w"]);
    assert_eq!(blocker["reason"], "open-for-writing", "{blocker}");
    assert_eq!(blocker["path"], json!(home.path("w/notes.md")));
    assert_eq!(confirm(&home, &["restore", &id])["status"], "refused");
    assert_eq!(home.read("w/notes.md"), "damage\n");

    drop(writer);
    let _reader = File::open(home.path("w/notes.md")).unwrap();
    assert!(rows(&home, &["writers", "w"]).iter().all(|row| row["kind"] != "blocker"));
}

#[test]
fn names_that_differ_only_in_case_are_one_file_which_keeps_the_name_it_has() {
    let (home, _) = accident();
    home.save_in_editor("W/NOTES.md", "later\n", minutes_ago(4));
    home.write("w/notes.md", "");
    let paths: Vec<_> = rows(&home, &["list"]).iter().map(|it| it["path"].clone()).collect();
    assert_eq!(paths, vec![json!(home.path("w/notes.md")); 2]);
    carry_out(&home, &["restore", "W"]);
    assert_eq!(
        (home.read("w/notes.md"), names_in(&home, "w")),
        ("later\n".into(), vec!["notes.md".into()])
    );
}

#[test]
fn of_two_such_files_in_git_one_is_restored_and_the_other_can_be_saved() {
    let home = TestHome::new();
    stage_in_git(&home, &[("Makefile", "upper\n"), ("makefile", "lower\n")]);
    carry_out(&home, &["restore", "w"]);
    assert_eq!(names_in(&home, "w").len(), 3);
    let other = if home.read("w/makefile") == "upper\n" { "lower" } else { "upper" };
    assert!(run(&home, &["save", &id_of(&home, &["search", other]), "--to", "b"]).status.success());
    assert_eq!(home.read("b").trim(), other);
}

#[test]
fn names_that_windows_reserves_are_left_alone_and_their_copies_can_be_saved() {
    let home = TestHome::new();
    let names = ["nul", "dot.", "space ", "plain.md:stream", "why?.md", "dot./inner.md"];
    stage_in_git(&home, &names.map(|name| (name, "odd\n"))[..5]);
    carry_out(&home, &["restore", "w"]);
    assert_eq!(names_in(&home, "w"), [".git", "plain.md"]);
    assert_eq!(home.read("w/plain.md"), "plain\n");

    let copies = rows(&home, &["search", "odd"]);
    assert_eq!(copies.len(), 5);
    for id in copies.iter().map(|copy| copy["id"].as_str().unwrap()) {
        let plan = first_row(&home, &["restore", id]);
        assert_eq!(plan["left_alone"][0]["reason"], "forbidden-name", "{plan}");
        for name in names {
            let output = run(&home, &["save", id, "--to", name]);
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(said.contains("Windows does not allow the name"), "{name}: {said}");
        }
    }
    let id = copies[0]["id"].as_str().unwrap();
    assert!(run(&home, &["save", id, "--to", "null.md"]).status.success());
    assert_eq!(names_in(&home, ""), [".local", ".tmp", "null.md", "w"]);
}

#[test]
fn a_placeholder_is_neither_read_nor_replaced() {
    let (home, id) = accident();
    mark(&home, "w/notes.md", FILE_ATTRIBUTE_OFFLINE);
    assert_eq!(first_row(&home, &["restore", &id])["left_alone"][0]["reason"], "in-cloud");

    let history = "AppData/Roaming/Code/User/History";
    let copy = format!("{history}/{}/copy", names_in(&home, history)[0]);
    mark(&home, &copy, FILE_ATTRIBUTE_OFFLINE);
    let said = run(&home, &["list"]).stderr;
    assert!(String::from_utf8_lossy(&said).contains("copy: it is only in the cloud"));
}
