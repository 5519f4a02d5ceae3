//! People are answered in their language; programs get the same answer in all of them.

use std::fs::File;

use serde_json::{Value, json};

use crate::TestHome;
use crate::stage::minutes_ago;

#[test]
fn json_and_exit_codes_are_the_same_in_every_language() {
    let home = TestHome::new();
    home.write("w/notes.md", "mine\n");
    home.write("w/gone.md", "more\n");
    home.git_commit("w", minutes_ago(1));
    home.write("w/notes.md", "");
    home.remove("w/gone.md");
    for (args, code) in [
        (&["lost"][..], 0),
        (&["list"], 0),
        (&["search", "mine"], 0),
        (&["sources"], 0),
        (&["restore", "w", "--dry-run"], 0),
        (&["search", "nowhere"], 1),
        (&["undo"], 1),
        (&["show", "ffffffff"], 2),
        (&["restore", "w"], 3),
        (&["restore", "w", "--confirm", "stale"], 3),
    ] {
        let [english, korean, spanish] = ["en", "ko", "es"].map(|language| {
            let output = home.unlose(args).args(["--json", "--lang", language]).output().unwrap();
            (output.status.code(), String::from_utf8(output.stdout).unwrap())
        });
        assert_eq!(english.0, Some(code), "{args:?}");
        assert!(code != 0 || english.1.starts_with('{'), "{args:?}");
        assert_eq!([&korean, &spanish], [&english; 2], "{args:?}");
    }
}

#[test]
fn the_option_wins_over_the_locale() {
    let home = TestHome::new();
    let output = home.unlose(&["undo", "--lang", "es"]).env("LANG", "ko_KR.UTF-8").output();
    let said = String::from_utf8(output.unwrap().stderr).unwrap();
    assert!(said.contains("No hay ninguna restauración que deshacer."), "{said}");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the language comes from the system's settings")]
fn the_guard_asks_in_the_language_of_the_locale() {
    let home = TestHome::new();
    home.write("p/x/a", "text");
    let request =
        json!({"cwd": home.path("p"), "tool_name": "Bash", "tool_input": {"command": "rm -r x"}});
    let request = home.write("request.json", request.to_string());
    let (english, korean, spanish) = ("delete 1 file", "파일 1개", "borraría 1 archivo");
    for (variables, expected) in [
        (&[("LANG", "ko_KR.UTF-8")][..], korean),
        (&[("LANG", "es_MX.utf8")], spanish),
        (&[("LANG", "fr_FR.UTF-8")], english),
        (&[("LANG", "en_US.UTF-8"), ("LC_MESSAGES", "es_ES@euro")], spanish),
        (&[("LC_MESSAGES", "es_ES"), ("LC_ALL", "ko_KR.UTF-8")], korean),
        (&[("LANG", "ko_KR.UTF-8"), ("LC_ALL", ""), ("LANGUAGE", "")], korean),
        (&[("LANG", "ko_KR.UTF-8"), ("LC_ALL", "C")], english),
        (&[("LANG", "ca_ES.UTF-8"), ("LANGUAGE", "ca:es:en")], spanish),
    ] {
        let mut hook = home.command(env!("CARGO_BIN_EXE_unlose"));
        hook.arg("hook").envs(variables.iter().copied()).stdin(File::open(&request).unwrap());
        let answer: Value = serde_json::from_slice(&hook.output().unwrap().stdout).unwrap();
        let answer = &answer["hookSpecificOutput"];
        assert_eq!(answer["permissionDecision"], "ask");
        let question = answer["permissionDecisionReason"].as_str().unwrap();
        assert!(question.contains(expected), "{variables:?}: {question}");
    }
}
