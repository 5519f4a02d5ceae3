#![cfg(unix)]

use serde_json::{Value, json};

use crate::TestHome;

fn rows(json: &str) -> Vec<Value> {
    json.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn writers(home: &TestHome, path: &str) -> (Option<i32>, Vec<Value>) {
    let output = home.unlose(&["writers", path, "--json"]).output().unwrap();
    (output.status.code(), rows(str::from_utf8(&output.stdout).unwrap()))
}

#[test]
fn the_writer_of_a_file_in_a_folder_is_named_until_it_ends() {
    let home = TestHome::new();
    let log = home.write("work/logs/today.log", "");
    let confined =
        json!({ "kind": "cannot-see", "reason": "outside-home", "pid": null, "path": null });

    let writer = home.start("exec 3>>work/logs/today.log");
    let blocker = json!({ "kind": "blocker", "reason": "open-for-writing", "pid": writer.pid(), "path": log });
    assert_eq!(writers(&home, "work"), (Some(0), vec![blocker, confined.clone()]));

    drop(writer);
    assert_eq!(writers(&home, "work"), (Some(1), vec![confined]));
}

#[test]
fn the_agent_that_runs_unlose_is_no_blocker_but_its_colleague_is() {
    let home = TestHome::new();
    let colleague = home.start_as("claude", "bash -c 'echo; read -r _'");
    let tool_call =
        format!("bash -c '\"$0\" writers --json; true' '{}'", env!("CARGO_BIN_EXE_unlose"));
    let _agent = home.start_as("claude", &format!("{tool_call} >.tmp/answer"));

    let answer = rows(&home.read(".tmp/answer"));
    let blockers = answer.iter().filter(|row| row["kind"] == "blocker");
    assert_eq!(blockers.map(|row| &row["pid"]).collect::<Vec<_>>(), [colleague.pid()]);
    assert_eq!(answer.iter().filter(|row| row["runs_unlose"] == true).count(), 1);
}
