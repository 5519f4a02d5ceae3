//! Our samples, rewritten to look as if their programs had run on Windows.

use std::fs;
use std::path::Path;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{carry_out, first_row, id_of, in_git_bash, rows, run};
use crate::TestHome;
use crate::stage::{date_files, file_uri, history_folder};

const RECORDED_HOME: &str = "/home/dev";

fn claude_home() -> TestHome {
    let home = TestHome::with_sample("claude-2.1.358");
    let project =
        home.path("orchard").to_str().unwrap().replace(|c: char| !c.is_alphanumeric(), "-");
    home.rename(".claude/projects/-home-dev-orchard", &format!(".claude/projects/{project}"));
    rewrite(&home.path(".claude"), "jsonl", |log| {
        let records = log.lines().map(|line| serde_json::from_str(line).unwrap());
        records.map(|record| format!("{}\n", respelled(record, "", &home))).collect()
    });
    home
}

/// Claude Code's tools record `C:\…`, and its commands run in Git Bash, which says `/c/…`.
fn respelled(value: Value, key: &str, home: &TestHome) -> Value {
    let native = |text: String| match text.strip_prefix(RECORDED_HOME) {
        Some(rest) if !rest.contains('\n') => {
            home.path(rest.trim_start_matches('/')).to_str().unwrap().to_owned()
        }
        _ => text,
    };
    match value {
        Value::String(text) if key == "command" => {
            text.replace(RECORDED_HOME, &in_git_bash(home)).into()
        }
        Value::String(text) => native(text).into(),
        Value::Array(items) => items.into_iter().map(|it| respelled(it, key, home)).collect(),
        Value::Object(fields) => {
            let field = |(name, value): (String, Value)| {
                let value = respelled(value, &name, home);
                let is_path = key == "trackedFileBackups";
                (if is_path { native(name).replace('/', r"\") } else { name }, value)
            };
            fields.into_iter().map(field).collect()
        }
        other => other,
    }
}

/// Changes the text of the files of one type below a folder, and not their dates.
fn rewrite(folder: &Path, extension: &str, change: impl Fn(&str) -> String) {
    let files = walkdir::WalkDir::new(folder).into_iter().map(|it| it.unwrap().into_path());
    for file in
        files.filter(|file| file.is_file() && file.extension().unwrap_or_default() == extension)
    {
        let modified = file.metadata().unwrap().modified().unwrap();
        fs::write(&file, change(&fs::read_to_string(&file).unwrap())).unwrap();
        date_files(&file, modified.try_into().unwrap());
    }
}

/// The path below the home and the digest of each version that a sample holds exactly, oldest first.
fn exact_versions(truth: &str) -> Vec<(String, String)> {
    let truth: Value = serde_json::from_str(truth).unwrap();
    let exact = truth["versions"].as_array().unwrap().iter().filter(|it| it["expect"] == "exact");
    let version = |it: &Value| {
        let path = it["path"].as_str()?.strip_prefix("/home/dev/")?;
        Some((path.into(), it["sha256"].as_str()?.into()))
    };
    exact.filter_map(version).collect()
}

fn claude_versions() -> Vec<(String, String)> {
    exact_versions(include_str!("../../../testdata/claude-2.1.358.truth.json"))
}

fn assert_listed(home: &TestHome, wanted: &[(String, String)]) {
    let listed = rows(home, &["list", "--deep"]);
    let is_listed = |(path, digest): &&(String, String)| {
        let path = home.path(path);
        listed.iter().any(|it| it["path"] == path.to_str().unwrap() && it["sha256"] == *digest)
    };
    let missed: Vec<_> = wanted.iter().filter(|version| !is_listed(version)).collect();
    assert!(!wanted.is_empty() && missed.is_empty(), "{missed:?}");
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

#[test]
fn every_exact_version_of_claude_code_is_found_under_its_windows_path() {
    assert_listed(&claude_home(), &claude_versions());
}

#[test]
fn an_overwritten_file_is_found_previewed_restored_and_undone() {
    let (home, file) = (claude_home(), "orchard/notes/ideas.md");
    let (_, good) = claude_versions().into_iter().find(|(path, _)| path == file).unwrap();
    let damage = home.read(file);

    let id = id_of(&home, &["lost", r"orchard\notes\ideas.md"]);
    assert_eq!(digest(&run(&home, &["show", &id]).stdout), good);
    let diff = String::from_utf8(run(&home, &["diff", &id]).stdout).unwrap();
    assert!(diff.contains(&format!("\n-{}", damage.lines().last().unwrap())), "{diff}");
    assert_eq!(home.read(file), damage);

    carry_out(&home, &["restore", &id]);
    assert_eq!(digest(home.read(file).as_bytes()), good);
    carry_out(&home, &["undo"]);
    assert_eq!(home.read(file), damage);
}

#[test]
fn a_removed_folder_comes_back_however_its_path_is_typed() {
    let (home, file) = (claude_home(), "orchard/bin/water.sh");
    let (_, last) = claude_versions().into_iter().rfind(|(path, _)| path == file).unwrap();
    let loss = first_row(&home, &["lost", file]);
    assert!(loss["cause"]["command"].as_str().unwrap().starts_with("rm -rf"), "{loss}");

    let whole = home.path("orchard/bin").to_str().unwrap().to_owned();
    let in_bash = format!("{}/orchard/bin", in_git_bash(&home));
    let token = |typed| first_row(&home, &["restore", typed])["token"].take();
    assert_eq!([token(&whole), token(&in_bash)], [token(r"orchard\bin\"), token("orchard/bin")]);

    carry_out(&home, &["restore", "ORCHARD/BIN"]);
    assert_eq!(digest(home.read(file).as_bytes()), last);
    carry_out(&home, &["undo"]);
    assert!(!home.path("orchard/bin").exists());
}

#[test]
fn vs_code_is_read_in_app_data_and_shown_with_backslashes() {
    let home = TestHome::with_sample("vscode");
    home.rename(".config/Code", "AppData/Roaming/Code");
    let uri = file_uri(home.root());
    for (folder, extension) in [("User", "json"), ("Backups", "")] {
        let folder = home.path("AppData/Roaming/Code").join(folder);
        rewrite(&folder, extension, |it| it.replace("file:///home/dev", &uri));
    }

    let mut versions = exact_versions(include_str!("../../../testdata/vscode.truth.json"));
    // One of these has a copy that is not in its index yet, and the other has no index.
    let files = ["work/desk/main.c", "work/desk/fresh.go"];
    for file in files {
        let [old, new] = ["file:///home/dev", &uri].map(|home| {
            format!(
                "AppData/Roaming/Code/User/History/{}",
                history_folder(&format!("{home}/{file}"))
            )
        });
        home.rename(&old, &new);
    }
    versions.retain(|(path, _)| files.contains(&path.as_str()));
    assert_listed(&home, &versions);
    let stores = String::from_utf8(run(&home, &["sources"]).stdout).unwrap();
    assert!(stores.contains(r"~\AppData\Roaming\Code\User\History"), "{stores}");
}
