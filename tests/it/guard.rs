use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::TestHome;

impl TestHome {
    /// What the hook prints. It must exit 0 and keep standard error empty, whatever it is given.
    fn hook(&self, args: &[&str], input: impl AsRef<[u8]>) -> String {
        let mut command = self.command(env!("CARGO_BIN_EXE_unlose"));
        command.arg("hook").args(args);
        let pipe = Stdio::piped;
        let mut hook = command.stdin(pipe()).stdout(pipe()).stderr(pipe()).spawn().unwrap();
        hook.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
        let output = hook.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
        String::from_utf8(output.stdout).unwrap()
    }

    fn guard(&self, args: &[&str]) -> String {
        let output = self.unlose(&[&["guard"], args].concat()).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }
}

#[test]
fn a_write_piped_in_by_hand_makes_a_copy() {
    let home = TestHome::new();
    let file = home.write("notes.md", "mine\n");
    let request = json!({"tool_name": "Write", "tool_input": {"file_path": file}});
    assert_eq!(home.hook(&[], request.to_string()), "");

    home.write("notes.md", "");
    let found = home.unlose(&["search", "mine", "--json"]).output().unwrap().stdout;
    let found: Value = serde_json::from_slice(&found).unwrap();
    assert_eq!((&found["path"], &found["fidelity"]), (&json!(file), &json!("exact")));
}

#[test]
fn a_delete_piped_in_by_hand_asks_and_counts() {
    let home = TestHome::new();
    home.write("p/x/a", "text");
    let request =
        json!({"cwd": home.path("p"), "tool_name": "Bash", "tool_input": {"command": "rm -r x"}});
    let answer: Value =
        serde_json::from_str(&home.hook(&[], format!("\u{feff}{request}\r\n"))).unwrap();
    let answer = &answer["hookSpecificOutput"];
    assert_eq!(answer["permissionDecision"], "ask");
    assert!(answer["permissionDecisionReason"].as_str().unwrap().contains("1 file (4 bytes)"));
}

#[test]
fn a_question_that_the_client_would_skip_is_also_shown_as_a_message() {
    let home = TestHome::new();
    home.write(".vscode/a", "text");
    let has_message = |mode| {
        let input = json!({"command": "rm -r .vscode"});
        let request = json!({"permission_mode": mode, "tool_name": "Bash", "tool_input": input});
        home.hook(&[], request.to_string()).contains("systemMessage")
    };
    assert_eq!(["bypassPermissions", "default"].map(has_message), [true, false]);
}

#[test]
fn pruning_spares_what_an_undo_needs() {
    let home = TestHome::new();
    let file = home.write("notes.md", "my own long notation\n");
    let request = json!({"tool_name": "Write", "tool_input": {"file_path": file}});
    home.hook(&[], request.to_string());
    home.write("notes.md", "replaced\n");
    let json = |args: &[&str]| -> Value {
        let output = home.unlose(args).arg("--json").output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap()
    };
    let confirm = |args: &[&str]| {
        let plan = json(args);
        json(&[args, &["--confirm", plan["token"].as_str().unwrap()]].concat())
    };
    confirm(&["restore", json(&["search", "notation"])["id"].as_str().unwrap()]);
    assert_eq!(home.read("notes.md"), "my own long notation\n");

    home.write(".config/unlose/config.toml", "[vault]\nkeep_days = 0\ncap_mb = 0\n");
    std::fs::remove_file(home.path(".local/share/unlose/guard-1/account")).unwrap();
    home.hook(&[], json!({"tool_name": "Bash", "tool_input": {"command": "ls"}}).to_string());
    assert!(home.path(".local/share/unlose/guard-1/account").exists(), "it has pruned");
    confirm(&["undo"]);
    assert_eq!(home.read("notes.md"), "replaced\n");
}

#[test]
fn bad_input_and_arguments_break_nothing_and_show_in_the_status() {
    let home = TestHome::new();
    let deep = "[".repeat(100_000);
    for input in [&b""[..], b"[]", b"{\"tool_name\":\"Bash\"}", b"\xff\0", deep.as_bytes()] {
        assert_eq!(home.hook(&["--no-such-flag", "--since"], input), "");
    }
    let status = home.guard(&["status"]);
    assert!(
        status.contains("failed to read a request") && status.contains("--no-such-flag"),
        "{status}"
    );
}

#[test]
fn installing_shows_the_change_and_the_status_lists_other_hooks_without_running_them() {
    let home = TestHome::new();
    let settings = r#"{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"touch ran"}]}]}}"#;
    home.write(".claude/settings.json", settings);
    assert!(home.guard(&["install"]).contains("\"PreToolUse\""));
    assert!(home.guard(&["install"]).contains("Nothing was changed"));

    let status = home.guard(&["status"]);
    assert!(
        status.starts_with("The guard is installed") && status.contains("Stop: touch ran"),
        "{status}"
    );
    assert!(!status.contains("Problems") && !home.path("ran").exists(), "{status}");
    home.guard(&["uninstall"]);
    let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(json(&home.read(".claude/settings.json")), json(settings));
    assert!(!home.path(".claude/skills").exists());
}
