//! The hook, on requests as Claude Code sends them on Windows.

use std::io::Write;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::{first_row, in_git_bash, rows};
use crate::TestHome;

/// Starts the hook, which waits for the end of its input.
fn start_hook(home: &TestHome, tool: &str, input: Value) -> Child {
    let request = json!({ "cwd": home.path("Work"), "tool_name": tool, "tool_input": input });
    let mut command = home.command(env!("CARGO_BIN_EXE_unlose"));
    let mut hook =
        command.arg("hook").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    hook.stdin.as_mut().unwrap().write_all(request.to_string().as_bytes()).unwrap();
    hook
}

#[test]
fn a_delete_is_asked_about_and_copied_in_each_shell_and_spelling() {
    for (tool, command) in [
        ("Bash", "rm -rf ~/Work/*"),
        ("Bash", "rm -rf $HOME/Work/*"),
        ("Bash", r#"rm -rf "$PWD"/*"#),
        ("Bash", r#"rm -rf "WINDOWS_HOME\Work"/*"#),
        ("Bash", "rm -rf BASH_HOME/work/*"),
        ("Bash", "cmd //c del plan.md"),
        ("Bash", "powershell -Command Remove-Item plan.md"),
        ("PowerShell", r"Remove-Item -Recurse -Force $env:UserProfile\Work\*"),
    ] {
        let home = TestHome::new();
        home.write("Work/plan.md", "my plan\n");
        let command = command
            .replace("WINDOWS_HOME", home.root().to_str().unwrap())
            .replace("BASH_HOME", &in_git_bash(&home));
        let answer = start_hook(&home, tool, json!({ "command": command })).wait_with_output();
        let answer: Value = serde_json::from_slice(&answer.unwrap().stdout).unwrap_or_default();
        assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "ask", "{command}");
        let copy = first_row(&home, &["search", "my plan"]);
        assert_eq!(copy["path"], json!(home.path("Work/plan.md")), "{command}");
    }
}

#[test]
fn hooks_that_create_the_vault_at_the_same_moment_each_keep_their_copy() {
    let home = TestHome::new();
    let start = |number: u32| {
        let file = home.write(format!("Work/{number}.md"), number.to_string());
        start_hook(&home, "Write", json!({ "file_path": file }))
    };
    let mut hooks: Vec<_> = (0..8).map(start).collect();
    hooks.iter_mut().for_each(|hook| drop(hook.stdin.take()));
    assert!(hooks.iter_mut().all(|hook| hook.wait().unwrap().success()));
    assert_eq!(rows(&home, &["list"]).len(), hooks.len());
}

#[test]
fn another_hooks_backup_is_named_by_its_flattened_path() {
    let home = TestHome::new();
    let file = home.write("Work/plan.md", "");
    let flat = file.to_str().unwrap().replace([':', '\\'], "_");
    home.write(format!(".claude/file-backups/{flat}.20260131-140500"), "my plan\n");
    assert_eq!(rows(&home, &["list"])[0]["path"], json!(file));
}

#[test]
fn a_program_whose_path_has_a_space_is_installed_without_a_shell() {
    let home = TestHome::new();
    let program = home.write("My Programs/unlose.exe", "");
    std::fs::copy(env!("CARGO_BIN_EXE_unlose"), &program).unwrap();
    assert!(home.command(&program).args(["guard", "install"]).output().unwrap().status.success());

    let settings: Value = serde_json::from_str(&home.read(".claude/settings.json")).unwrap();
    let hook = &settings["hooks"]["PreToolUse"][0]["hooks"][0];
    assert_eq!(std::path::Path::new(hook["command"].as_str().unwrap()), program);
    assert_eq!(hook["args"], json!(["hook"]));
}
