//! `restore`, `save` and `undo`, as programs and people use them.

use serde_json::{Value, json};

use crate::TestHome;
use crate::stage::minutes_ago;

/// A home in which git has `mine` and the file has been emptied, and the id of that copy.
fn accident() -> (TestHome, String) {
    let home = TestHome::new();
    home.write("w/notes.md", "mine\n");
    home.write("w/sub/a", "deep\n");
    home.git_commit("w", minutes_ago(1));
    home.write("w/notes.md", "");
    let (_, version) = run(&home, &["list", "w/notes.md"]);
    let id = version["id"].as_str().unwrap().to_owned();
    (home, id)
}

pub fn run(home: &TestHome, args: &[&str]) -> (i32, Value) {
    let output = home.unlose(args).arg("--json").output().unwrap();
    (output.status.code().unwrap(), serde_json::from_slice(&output.stdout).unwrap_or_default())
}

pub fn confirm(home: &TestHome, args: &[&str], plan: &Value) -> (i32, Value) {
    run(home, &[args, &["--confirm", plan["token"].as_str().unwrap()]].concat())
}

#[test]
fn without_a_terminal_a_restore_and_its_undo_each_take_their_token() {
    let (home, id) = accident();
    let (code, plan) = run(&home, &["restore", &id]);
    assert_eq!((code, &plan["status"]), (3, &json!("planned")));
    let file = &plan["files"][0];
    assert_eq!(file["path"], json!(home.path("w/notes.md")));
    assert_eq!((&file["action"], &file["id"]), (&json!("replace"), &json!(id)));
    assert_eq!((&plan["no_copy"], &plan["blockers"]), (&json!([]), &json!([])));
    assert_eq!(home.read("w/notes.md"), "");
    assert!(!home.path(".local").exists());

    let (code, done) = confirm(&home, &["restore", &id], &plan);
    assert_eq!((code, &done["status"]), (0, &json!("done")));
    assert_eq!(home.read("w/notes.md"), "mine\n");

    let (code, undo) = run(&home, &["undo", "--dry-run"]);
    assert_eq!((code, confirm(&home, &["undo"], &undo).0), (0, 0));
    assert_eq!(home.read("w/notes.md"), "");
    assert_eq!(run(&home, &["undo"]).0, 1);
}

#[test]
fn a_folder_is_found_in_another_letter_case_or_unicode_form() {
    let home = TestHome::new();
    home.write("w/Cafe\u{301} Notes/a.md", "mine\n");
    home.sh("cd w; git init -q; git config core.precomposeUnicode false; git add -A; rm -r Caf*");
    for typed in ["w/Caf\u{e9} Notes", "w/CAF\u{c9} notes"] {
        let (code, plan) = run(&home, &["restore", typed, "--dry-run"]);
        let path = json!(home.path("w/Cafe\u{301} Notes/a.md"));
        assert_eq!((code, &plan["files"][0]["path"]), (0, &path), "{typed}");
    }
    assert_eq!(run(&home, &["list", "--path", "caf\u{e9}*"]).0, 0);
}

#[test]
fn a_short_name_is_not_silently_taken_for_the_id_of_a_file_elsewhere() {
    let (home, id) = accident();
    home.sh("mkdir other");
    let restore = |typed: &str| {
        let mut command = home.unlose(&["restore", typed, "--dry-run"]);
        let output = command.current_dir(home.path("other")).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(said.contains(&format!("other/{typed}")) && said.contains(&id), "{said}");
        output.status.code()
    };
    assert_eq!((restore(&id[..3]), restore(&id[..6])), (Some(2), Some(0)));
}

#[cfg(target_os = "linux")]
#[test]
fn showing_onto_a_full_disk_blames_the_output() {
    let (home, id) = accident();
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = home.unlose(&["show", &id]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(output.stderr.starts_with(b"The output could not be written"), "{output:?}");
}

#[test]
fn a_stale_token_is_refused() {
    let (home, id) = accident();
    let (_, plan) = run(&home, &["restore", &id, "--dry-run"]);
    home.write("w/notes.md", "typed meanwhile");
    let (code, refused) = confirm(&home, &["restore", &id], &plan);
    assert_eq!((code, &refused["status"]), (3, &json!("refused")));
    assert_eq!(home.read("w/notes.md"), "typed meanwhile");
}

#[cfg(target_os = "linux")]
#[test]
fn a_writer_is_named_and_can_be_dismissed_by_its_pid() {
    let (home, id) = accident();
    let writer = home.start("exec 3>>w/notes.md");
    let (_, plan) = run(&home, &["restore", &id]);
    let (code, refused) = confirm(&home, &["restore", &id], &plan);
    assert_eq!((code, &refused["status"]), (3, &json!("refused")));
    assert_eq!(refused["blockers"][0]["pid"], json!(writer.pid()));
    assert_eq!(home.read("w/notes.md"), "");

    assert_eq!(run(&home, &["save", &id, "--to", "copy.md"]).0, 0);
    assert_eq!(home.read("copy.md"), "mine\n");
    let pid = writer.pid().to_string();
    assert_eq!(confirm(&home, &["restore", &id, "--ignore-pid", &pid], &plan).0, 0);
    assert_eq!(home.read("w/notes.md"), "mine\n");
}

#[test]
fn a_folder_comes_back_by_its_name() {
    let (home, _) = accident();
    home.remove("w/sub");
    let (_, plan) = run(&home, &["restore", "w"]);
    assert_eq!(confirm(&home, &["restore", "w"], &plan).0, 0);
    assert_eq!(home.read("w/notes.md") + &home.read("w/sub/a"), "mine\ndeep\n");
    assert_eq!(run(&home, &["restore", "w"]).0, 1);
}

#[test]
fn saving_to_the_original_place_goes_through_the_gate() {
    let (home, id) = accident();
    home.remove("w/notes.md");
    home.write("taken", "theirs\n");
    let (code, plan) = run(&home, &["save", &id, "--to", "w/notes.md"]);
    assert_eq!((code, &plan["status"]), (3, &json!("planned")));
    assert!(!home.path("w/notes.md").exists());
    assert_eq!(run(&home, &["save", &id, "--to", "taken"]).0, 3);
    assert_eq!(home.read("taken"), "theirs\n");
}

#[test]
fn mistakes_are_errors_that_name_the_next_step() {
    let (home, id) = accident();
    for (args, hint) in [
        (&["restore", "zzzzzzzz"][..], "unlose lost"),
        (&["restore", &id, "--at", "10m"], "--at works with a folder"),
        (&["restore", "w", "--at", "teatime"], "Try 10m"),
        (&["restore", "w", "--to", "x"], "unlose save"),
        (&["restore"], "<ID|FOLDER>"),
    ] {
        let output = home.unlose(args).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{args:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(hint), "{output:?}");
    }
    assert_eq!(run(&home, &["restore", "--finish"]).0, 1);
}

/// Types `ahead` at once and then answers the question. Returns the exit code and the number asked for.
#[cfg(unix)]
fn converse(
    home: &TestHome,
    id: &str,
    ahead: &str,
    answer: impl Fn(&str) -> String,
) -> (u32, String) {
    use std::io::{Read, Write};

    use portable_pty::{CommandBuilder, PtySize};

    let terminal = portable_pty::native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_unlose"));
    command.args(["restore", id]);
    command.cwd(home.root());
    command.env_clear();
    home.environment().into_iter().for_each(|(name, value)| command.env(name, value));
    let mut keys = terminal.master.take_writer().unwrap();
    keys.write_all(ahead.as_bytes()).unwrap();
    let mut program = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);

    let (mut reader, mut screen) = (terminal.master.try_clone_reader().unwrap(), Vec::new());
    while !screen.ends_with(b"cancels: ") {
        let mut byte = [0];
        reader.read_exact(&mut byte).unwrap_or_else(|_| panic!("{}", screen.escape_ascii()));
        screen.extend(byte);
    }
    let screen = String::from_utf8_lossy(&screen);
    assert!(screen.contains(home.path("w/notes.md").to_str().unwrap()), "{screen}");
    let number = screen.rsplit_once("Type ").unwrap().1[..2].to_owned();
    keys.write_all(answer(&number).as_bytes()).unwrap();
    let _ = reader.read_to_end(&mut Vec::new());
    (program.wait().unwrap().exit_code(), number)
}

#[cfg(unix)]
#[test]
fn in_a_terminal_enter_cancels_and_typing_ahead_confirms_nothing() {
    let (home, id) = accident();
    let (code, number) = converse(&home, &id, "", |_| "y\n".into());
    assert_eq!(code, 3);
    assert_eq!(converse(&home, &id, &format!("{number}\n{number}"), |_| "\n".into()).0, 3);
    assert_eq!(home.read("w/notes.md"), "");
    assert_eq!(converse(&home, &id, "", |number| format!("{number}\n")).0, 0);
    assert_eq!(home.read("w/notes.md"), "mine\n");
}
