//! Listing, reading and undoing the steps of real sessions.

use serde_json::json;

use crate::TestHome;
use crate::restore::{confirm, run};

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

#[test]
fn an_id_of_no_step_is_an_error() {
    assert_eq!(run(&TestHome::with_sample("codex"), &["undo", "step-0000000000"]).0, 2);
}
