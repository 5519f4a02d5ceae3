//! The commands that only look, as programs and people use them.

use std::path::MAIN_SEPARATOR;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::TestHome;
use crate::stage::{EDITOR_SETTINGS, minutes_ago};

struct Answer {
    code: i32,
    out: String,
    said: String,
}

/// `plan.md` was committed, saved twice in an editor and emptied. `docs/año.md` was removed.
fn accident() -> TestHome {
    let home = TestHome::new();
    home.write("project/plan.md", "first plan\n");
    home.git_commit("project", minutes_ago(180));
    home.save_in_editor(
        "project/plan.md",
        "first plan\nthe tensor contraction\n",
        minutes_ago(179),
    );
    home.save_in_editor("project/docs/año.md", "회의록\r\n", minutes_ago(178));
    home.write("project/plan.md", "");
    home.remove("project/docs/año.md");
    home
}

fn ask(home: &TestHome, args: &[&str]) -> Answer {
    let output = home.unlose(args).output().unwrap();
    let [out, said] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Answer { code: output.status.code().unwrap(), out, said }
}

fn objects(home: &TestHome, args: &[&str]) -> Vec<Value> {
    let Answer { code, out, said } = ask(home, &[args, &["--json"]].concat());
    assert_eq!(code, i32::from(out.is_empty()), "{args:?}: {said}");
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The sizes tell the versions apart: 11 bytes in git, 34 in the editor, and 11 of Korean.
fn found(home: &TestHome, args: &[&str]) -> Vec<String> {
    let describe = |version: Value| {
        format!(
            "{} {}",
            version["path"].as_str().unwrap().rsplit(MAIN_SEPARATOR).next().unwrap(),
            version["size"]
        )
    };
    objects(home, args).into_iter().map(describe).collect()
}

fn id_of(home: &TestHome, args: &[&str]) -> String {
    objects(home, args)[0]["id"].as_str().unwrap().into()
}

#[test]
fn list_gives_every_version_newest_first_with_the_promised_fields() {
    let home = accident();
    assert_eq!(found(&home, &["list"]), ["año.md 11", "plan.md 34", "plan.md 11"]);
    let mut oldest = objects(&home, &["list", "project/plan.md"]).remove(1);
    assert!(oldest["time"].take().as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
    assert_eq!(oldest["id"].take().as_str().unwrap().len(), 14);
    let expected = json!({
        "id": null, "time": null, "path": home.path("project/plan.md"), "guessed_paths": [],
        "size": 11, "fidelity": "exact", "sources": ["git"],
        "sha256": "206169b704a6c4dbbddbf078201bf005fe6d4986e45a0e4069db9a726833d623",
    });
    assert_eq!(oldest, expected);
}

#[test]
fn filters_narrow_by_store_path_and_time() {
    let home = accident();
    assert_eq!(found(&home, &["list", "--source", "vs"]), ["año.md 11", "plan.md 34"]);
    assert_eq!(found(&home, &["list", "--path", "docs"]), ["año.md 11"]);
    assert_eq!(found(&home, &["search", "first", "--source", "git"]), ["plan.md 11"]);
    assert_eq!(found(&home, &["list", "--since", "1h"]), [""; 0]);
    assert_eq!(found(&home, &["list", "--until", "-1h"]).len(), 3);
    // A loss counts by when it happened, however old its copy is.
    assert_eq!(found(&home, &["lost", "--since", "1h", "--path", "plan.*"]), ["plan.md 34"]);
}

#[test]
fn search_finds_lines_and_names_and_near_matches_only_on_request() {
    let home = accident();
    let hit = &objects(&home, &["search", "TENSOR", "contraction"])[0];
    assert_eq!(hit["matches"], json!([{ "line": 2, "text": "the tensor contraction" }]));
    assert_eq!(objects(&home, &["search", "ano.md"])[0]["matches"], json!([]));
    assert_eq!(found(&home, &["search", "--regex", "ten.or"]), ["plan.md 34"]);
    assert_eq!(found(&home, &["search", "contraction tensro"]), [""; 0]);
    assert_eq!(objects(&home, &["search", "--fuzzy", "contraction tensro"])[0]["near"], true);
    assert_eq!(ask(&home, &["회의록"]).out, ask(&home, &["search", "회의록"]).out);
}

#[test]
fn lost_names_the_state_and_the_good_copy() {
    let home = accident();
    let emptied = &objects(&home, &["lost", "project/plan.md"])[0];
    assert_eq!((&emptied["state"], &emptied["size"]), (&json!("emptied"), &json!(34)));
    assert_eq!(objects(&home, &["lost", "project/docs"])[0]["state"], "missing");
    assert!(
        ask(&home, &[])
            .out
            .replace(MAIN_SEPARATOR, "/")
            .contains("exact    ~/project/docs/año.md  (deleted)")
    );
}

#[test]
fn lost_names_the_command_that_did_it_and_the_files_with_no_copy() {
    let home = TestHome::with_sample("claude-2.1.358");
    let loss = &objects(&home, &["lost", "orchard/never-touched.txt"])[0];
    assert_eq!((&loss["id"], &loss["sources"]), (&Value::Null, &json!([])));
    let cause = &loss["cause"];
    assert_eq!((&cause["actor"], &cause["action"]), (&json!("Claude"), &json!("command")));
    assert!(cause["command"].as_str().unwrap().starts_with("rm -rf ref enc"));
}

#[test]
fn show_and_diff_give_bytes_and_patches_for_the_start_of_an_id() {
    let home = accident();
    assert_eq!(ask(&home, &["show", &id_of(&home, &["list"])[..5]]).out, "회의록\r\n");
    let saved = id_of(&home, &["search", "tensor"]);
    let committed = id_of(&home, &["list", "--source", "git"]);
    let changes =
        |args: &[&str]| ask(&home, args).out.lines().skip(2).collect::<Vec<_>>().join("|");
    assert_eq!(changes(&["diff", &committed]), "@@ -0,0 +1 @@|+first plan");
    assert_eq!(
        changes(&["diff", &saved, &committed]),
        "@@ -1,2 +1 @@| first plan|-the tensor contraction"
    );
}

#[test]
fn sources_tells_full_absent_and_damaged_stores_apart() {
    let home = accident();
    home.write(".claude/projects/p/s.jsonl", "{\"type\":\"user\",\"toolUseResult\": damaged\n{}\n");
    let stores = objects(&home, &["sources"]);
    let state = |source: &str| {
        let store = stores.iter().find(|store| store["source"] == source).unwrap();
        json!([store["found"], store["versions"], store["problem_count"]])
    };
    assert_eq!(state("vscode-history"), json!([true, 2, 0]));
    assert_eq!(state("claude-transcript"), json!([true, 0, 1]));
    assert_eq!(state("codex"), json!([false, 0, 0]));
}

#[test]
fn another_home_is_read_where_it_now_lies() {
    let home = accident();
    [EDITOR_SETTINGS, "project"].iter().for_each(|it| home.rename(it, &format!("old/{it}")));
    let [from, to] = ["project", "old/project"].map(|it| home.path(it).display().to_string());
    let args = ["lost", "--home", "old", "--map", &format!("{from}={to}"), "--path", "docs"];
    assert_eq!(objects(&home, &args)[0]["path"], json!(home.path("old/project/docs/año.md")));
}

#[test]
fn a_repository_off_the_beaten_track_is_read_when_named() {
    let home = accident();
    home.remove(EDITOR_SETTINGS);
    home.rename("project", ".a/node_modules/project");
    assert_eq!(found(&home, &["list"]), [""; 0]);
    assert_eq!(found(&home, &["list", "--repo", ".a/node_modules/project"]), ["plan.md 11"]);
}

#[test]
fn bad_input_gets_its_cause_and_the_next_step() {
    let home = TestHome::new();
    let cases: &[(&[&str], i32, &str)] = &[
        (&["lost"], 1, "Where unlose looked"),
        (&["list"], 1, "No copy of any file was found."),
        (&["search", "anything"], 1, "add --fuzzy"),
        (&["lost", "darfts"], 1, "darfts does not exist, and no store knows of a file there"),
        (&["restore", "darfts"], 2, "no store knows of a file at"),
        (&["list", "--source", "cluade"], 1, "starts with \"cluade\". They are: claude-"),
        (&["udno"], 1, "If you meant the command, it is: unlose undo"),
        (&["restore", "7k2m"], 2, "No version has the id \"7k2m\""),
        (&["show", "7k2m"], 2, "No version has the id \"7k2m\""),
        (&["diff", "7k2m"], 2, "No version has the id \"7k2m\""),
        (&["list", "--since", "yesturday"], 2, "\"yesturday\" is not a time"),
        (&["list", "--since", "1m", "--until", "1h"], 2, "--since is later than --until"),
        (&["list", "--home", "nowhere"], 2, "--home needs a folder that exists"),
        (&["list", "--map", "half"], 2, "--map needs two paths"),
        (&["list", "--path", "[a"], 2, "--path cannot use the pattern"),
        (&["search", " "], 2, "There is nothing to search for"),
        (&["search", "--regex", "("], 2, "is not a regular expression"),
        (&["sources", "--since", "1h"], 2, "Run this command without them"),
    ];
    for &(args, expected, message) in cases {
        let Answer { code, out, said } = ask(&home, args);
        assert!(said.contains(message), "{args:?}: {said}");
        assert_eq!((code, &*out), (expected, ""), "{args:?}");
    }
    assert!(!home.path(".local").exists());
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let home = accident();
    let id = id_of(&home, &["list"]);
    for args in [&["list"][..], &["lost"], &["sources"], &["show", &id], &["diff", &id]] {
        let (_, closed) = std::io::pipe().unwrap();
        let output = home.unlose(args).stdout(closed).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{args:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_removed_project_comes_back_from_three_stores_to_a_shell_that_is_still_in_it() {
    let home = TestHome::new();
    home.play(
        "step git init -qb main
         step save ch/intro.md <<< 'from the editor'
         step put ch/method.md <<< 'from a hook'; step back_up ch/method.md
         step commit start",
    );
    let (path, text) = (home.path("project/refs.bib"), "from the agent\n");
    let call = json!({ "type": "tool_use", "id": "1", "name": "Write", "input": { "file_path": path, "content": text } });
    let answer = json!({ "type": "tool_result", "tool_use_id": "1", "content": "" });
    let record = |role, block| {
        json!({
            "type": role, "timestamp": jiff::Timestamp::now(), "sessionId": "s",
            "message": { "role": role, "content": [block] },
            "toolUseResult": { "type": "create", "filePath": path, "content": text },
        })
    };
    let log = format!("{}\n{}\n", record("assistant", call), record("user", answer));
    home.write(".claude/projects/p/s.jsonl", log);

    let unlose = env!("CARGO_BIN_EXE_unlose");
    let said = home.sh(&format!(
        r#"cd project; rm -rf ../project
           plan=$('{unlose}' restore . --dry-run)
           '{unlose}' restore . --confirm "${{plan##* }}" 2>&1"#
    ));
    let texts =
        ["ch/intro.md", "ch/method.md", "refs.bib"].map(|it| home.read(format!("project/{it}")));
    assert_eq!(texts, ["from the editor\n", "from a hook\n", text]);
    assert!(said.contains(&format!("run: cd \"{}\"", home.path("project").display())), "{said}");
}
