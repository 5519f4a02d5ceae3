//! Listing, reading and undoing the steps of real sessions.

use serde_json::{Value, json};

use crate::TestHome;
use crate::restore::{confirm, run};
use crate::stage::{date_files, minutes_ago};

/// The id of the newest step that ran an `rm`.
fn removal(home: &TestHome) -> String {
    let output = home.unlose(&["list", "--steps", "--json"]).output().unwrap();
    let steps = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let mut steps = steps.map(Result::<serde_json::Value, _>::unwrap);
    let step = steps.find(|step| step["command"].as_str().is_some_and(|it| it.starts_with("rm ")));
    step.unwrap()["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_removal_by_any_agent_can_be_undone_and_so_can_the_undoing() {
    for (sample, file) in [
        ("copilot", "shop/receipt.py"),
        ("opencode-without-git", "garden/new.py"),
        ("qwen", "garden/new.py"),
        ("codex", "work/api/new.py"),
        ("gemini", "work/api/new.py"),
    ] {
        let home = TestHome::with_sample(sample);
        let id = removal(&home);
        for (command, is_there) in [(&["undo", &id][..], true), (&["undo"], false)] {
            let (code, plan) = run(&home, command);
            assert_eq!((code, home.path(file).exists()), (3, !is_there), "{sample}");
            assert_eq!(confirm(&home, command, &plan).1["status"], json!("done"), "{sample}");
            assert_eq!(home.path(file).exists(), is_there, "{sample}");
        }
    }
}

#[cfg(unix)]
#[test]
fn git_applies_a_step_s_patch_and_the_step_is_undone() {
    let home = TestHome::with_sample("copilot");
    let id = removal(&home);
    let patch = home.unlose(&["diff", "--patch", &id]).current_dir(home.path("shop")).output();
    home.write("undo.patch", patch.unwrap().stdout);
    home.sh("cd shop; git apply ../undo.patch");
    let (_, plan) = run(&home, &["undo", &id, "--dry-run"]);
    assert!(home.path("shop/receipt.py").exists());
    assert!(plan["files"].as_array().is_none_or(Vec::is_empty), "{plan}");
}

#[cfg(unix)]
#[test]
fn a_prompt_to_opencode_2_is_undone_exactly_and_the_next_one_s_work_stays() {
    // Unpacking keeps only the whole seconds of file times, as many ways of copying a home do.
    let home = TestHome::with_sample("opencode-2");
    let (_, steps, _) = json(&home, &["list", "--steps"]);
    let step = steps.iter().find(|step| step["prompt"]["text"] == "Rework the recipes").unwrap();
    let command = ["undo", step["prompt"]["id"].as_str().unwrap()];
    assert_eq!(confirm(&home, &command, &run(&home, &command).1).1["status"], json!("done"));
    let lines = |name, count| String::from_iter((1..=count).map(|n| format!("{name} line {n}\n")));
    for (file, text) in [
        ("bread.md", Some(lines("bread", 20).replace("18\n", "18\nrest for an hour\n"))),
        ("cake.md", Some(lines("cake", 8))),
        ("prices.csv", Some("rye,3\nspelt,4\n".into())),
        ("notes.txt", Some("the oven runs hot\n".into())),
        ("menu.md", None),
    ] {
        assert_eq!(std::fs::read_to_string(home.path("bakery").join(file)).ok(), text, "{file}");
    }
}

#[test]
fn an_agent_whose_version_is_not_understood_is_never_said_to_have_lost_nothing() {
    let home = TestHome::new();
    home.write(".codex/sessions/1.jsonl", r#"{"v": 9, "did": "something"}"#);
    for command in [&["lost"][..], &["list", "--steps"], &["search", "x"], &["restore", "."]] {
        let said = String::from_utf8(home.unlose(command).output().unwrap().stderr).unwrap();
        assert!(said.contains("this version of Codex is not understood"), "{said}");
        assert!(!said.contains("Nothing looks lost"), "{said}");
    }
}

#[test]
fn an_id_of_no_step_is_an_error() {
    assert_eq!(run(&TestHome::with_sample("codex"), &["undo", "step-0000000000"]).0, 2);
}

/// The exit code, and the objects on standard output and on standard error.
fn json(home: &TestHome, args: &[&str]) -> (i32, Vec<Value>, Vec<Value>) {
    let output = home.unlose(args).arg("--json").output().unwrap();
    let [out, said] = [output.stdout, output.stderr].map(|bytes| {
        String::from_utf8(bytes).unwrap().lines().map(|line| line.parse().unwrap()).collect()
    });
    (output.status.code().unwrap(), out, said)
}

/// Claude wrote `a.py` and `b.py`, changed both under a second prompt, and ran a command, of which
/// `make` fails. Returns the id of the second prompt.
fn afternoon(command: &str) -> (TestHome, String) {
    let (home, mut log, mut minutes) = (TestHome::new(), String::new(), 60);
    let mut say = |role: &str, content: Value, result: Value| {
        minutes -= 1;
        let message = json!({ "role": role, "content": content });
        let record = json!({
            "type": role, "timestamp": minutes_ago(minutes), "cwd": home.path("p"), "uuid": minutes.to_string(),
            "sessionId": "11111111-2222-4333-8444-555555555555", "message": message, "toolUseResult": result,
        });
        log += &format!("{record}\n");
        minutes_ago(minutes)
    };
    let call = |id: &str, name: &str, input| json!([{ "type": "tool_use", "id": id, "name": name, "input": input }]);
    for (prompt, text) in [("Start", "price\n"), ("Call it differently", "cost\nand more\n")] {
        say("user", json!(prompt), Value::Null);
        for name in ["p/a.py", "p/b.py"] {
            let (id, old) =
                (format!("{prompt}{name}"), std::fs::read_to_string(home.path(name)).ok());
            let (path, kind) =
                (home.write(name, text), if old.is_some() { "update" } else { "create" });
            say(
                "assistant",
                call(&id, "Write", json!({ "file_path": path, "content": text })),
                Value::Null,
            );
            let result =
                json!({ "type": kind, "filePath": path, "content": text, "originalFile": old });
            date_files(
                &path,
                say(
                    "user",
                    json!([{ "type": "tool_result", "tool_use_id": id, "content": "" }]),
                    result,
                ),
            );
        }
    }
    say("assistant", call("test", "Bash", json!({ "command": command })), Value::Null);
    let fails = command.starts_with("make");
    let end = json!([{ "type": "tool_result", "tool_use_id": "test", "content": "Exit code 2", "is_error": fails }]);
    say("user", end, if fails { json!("Error: Exit code 2") } else { json!({ "stdout": "" }) });
    date_files(
        &home.write(".claude/projects/p/11111111-2222-4333-8444-555555555555.jsonl", log),
        minutes_ago(30),
    );
    let prompt =
        json(&home, &["list", "--steps"]).1[0]["prompt"]["id"].as_str().unwrap().to_owned();
    (home, prompt)
}

#[test]
fn an_undo_takes_paths_and_exits_4_if_it_does_only_a_part() {
    let (home, prompt) = afternoon("make check");
    let (_, plan) = run(&home, &["undo", &prompt, "p/b.py"]);
    assert_eq!((plan["files"].as_array().unwrap().len(), &plan["complete"]), (1, &json!(true)));
    assert_eq!(run(&home, &["undo", &prompt, "p/c.py"]).0, 1);

    date_files(&home.write("p/a.py", "fee\nand less\n"), minutes_ago(20));
    let (_, plan) = run(&home, &["undo", &prompt]);
    let (code, done) = confirm(&home, &["undo", &prompt], &plan);
    assert_eq!(
        (code, &done["complete"], home.read("p/b.py")),
        (4, &json!(false), "price\n".into())
    );
}

#[test]
fn a_folder_goes_back_to_just_after_a_step() {
    let (home, _) = afternoon("make check");
    let steps = json(&home, &["list", "--steps"]).1;
    let args = ["restore", "p", "--at", steps.last().unwrap()["id"].as_str().unwrap(), "--exact"];
    assert_eq!(confirm(&home, &args, &run(&home, &args).1).0, 0);
    assert_eq!((home.read("p/a.py"), home.path("p/b.py").exists()), ("price\n".into(), false));
}

#[test]
fn work_can_be_reviewed_by_prompt_and_found_by_its_words() {
    let (home, prompt) = afternoon("make check");
    let files = json(&home, &["diff", &prompt]).1;
    assert_eq!(
        (files.len(), &files[0]["lines_added"], &files[0]["lines_removed"]),
        (2, &json!(2), &json!(1))
    );
    assert!(files[0]["diff"].as_str().unwrap().ends_with("-price\n+cost\n+and more\n"));
    let stat = home.unlose(&["diff", "--stat", "11111111-2222"]).output().unwrap().stdout;
    assert!(stat.ends_with(b"2 files, +4 -0\n"));

    assert_eq!(json(&home, &["list", "--steps", "--all"]).1[0]["outcome"], "failed");
    for (text, steps) in
        [("make check", 1), ("AND MORE", 2), ("differently", 3), ("price", 4), ("fee", 0)]
    {
        assert_eq!(json(&home, &["search", "--steps", text]).1.len(), steps, "{text}");
    }
}

#[test]
fn with_json_an_error_is_one_object() {
    let home = TestHome::new();
    for line in
        ["show ffffffffff", "undo step-ffffffffff", "undo", "list", "restore", "list --nonsense"]
    {
        let (code, out, said) = json(&home, &Vec::from_iter(line.split(' ')));
        assert!(
            code != 0 && out.is_empty() && said.len() == 1 && said[0]["error"].is_string(),
            "{line}"
        );
    }
}

#[test]
fn a_lost_file_s_id_brings_back_that_file_though_its_copy_has_an_earlier_name() {
    let (home, _) = afternoon("mv a.py c.py");
    home.remove("p/a.py");
    let (_, lost) = run(&home, &["lost", "--all", "p/c.py"]);
    let (_, plan) = run(&home, &["restore", lost["id"].as_str().unwrap()]);
    assert_eq!(plan["files"][0]["path"], json!(home.path("p/c.py")));
}
