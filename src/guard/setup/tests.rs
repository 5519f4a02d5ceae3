use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use serde_json::{Value, json};

use super::json::without_hooks;
use super::settings::encode;
use super::*;
use crate::testing::TestHome;

const FILE: &str = ".claude/settings.json";
const WITH_OTHERS: &str = r#"{
    "model" : "x\u00e9",
    "hooks": {
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit unlose hook"}]}
        ]
    },
    "n": 1.50
}"#;

fn launch() -> Launch {
    Launch { program: "/opt/bin/unlose".into(), ..Launch::by_name() }
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn installing_and_uninstalling_leave_every_other_byte() {
    let home = TestHome::new();
    let settings = Settings::of_user(&home.host());
    let crlf = WITH_OTHERS.replace('\n', "\r\n");
    let marks = [None, Some(UTF_8), Some(UTF_16LE), Some(UTF_16BE)];
    for text in ["{\n\t\"a\": [1,2]\n}\n", WITH_OTHERS, &crlf] {
        for saved in marks.map(|mark| encode(text, mark)) {
            home.write(FILE, &saved);
            let installed = settings.install(&launch()).unwrap().after;
            assert_eq!(settings.hooks().unwrap().iter().filter(|hook| hook.is_ours).count(), 3);
            assert_eq!(
                installed.matches('\r').count() == installed.matches('\n').count(),
                text == crlf
            );
            assert_eq!(settings.install(&launch()).unwrap().after, installed);

            settings.uninstall().unwrap();
            assert_eq!(std::fs::read(home.path(FILE)).unwrap(), saved, "{text}");
        }
    }
}

#[test]
fn settings_on_one_line_keep_their_values() {
    for text in ["{}", r#"{"a":1}"#, r#"{"hooks":{"PreToolUse":[{"hooks":[]}],"Stop":[]}}"#] {
        assert_eq!(
            json(&without_hooks(&with_hooks(text, &launch()).unwrap()).unwrap()),
            json(text)
        );
    }
}

#[test]
fn a_hook_from_a_program_that_has_moved_is_replaced_in_either_form() {
    for uses_shell in [true, false] {
        let old = Launch { program: r"C:\old place\unlose.exe".into(), uses_shell, ..launch() };
        let old = with_hooks("", &old).unwrap();
        assert_eq!(
            json(&old)["hooks"]["PreToolUse"][0]["hooks"][0]["args"] == json!(["hook"]),
            !uses_shell
        );
        assert_eq!(
            json(&with_hooks(&old, &launch()).unwrap()),
            json(&with_hooks("", &launch()).unwrap())
        );
    }
}

#[test]
fn the_hooks_of_the_first_release_are_ours_and_known_to_miss_newer_tools() {
    let group = |matcher| json!([{"matcher": matcher, "hooks": [{"type": "command", "command": "/bin/unlose hook", "timeout": 60}]}]);
    let first = json!({"hooks": {
        "PreToolUse": group("Write|Edit|MultiEdit|NotebookEdit|Bash"),
        "PostToolUse": group("Write|Edit|MultiEdit|NotebookEdit|Bash|Read"),
        "PostToolUseFailure": group("Bash"),
    }});
    let missing = |settings| {
        let hooks = Hook::all_in(&settings);
        assert!(hooks.len() == 3 && hooks.iter().all(|hook| hook.is_ours));
        unguarded_tools(&Vec::from_iter(&hooks))
    };
    assert_eq!(missing(first.clone()), ["ExitWorktree", "Monitor", "PowerShell"]);
    assert_eq!(missing(json(&with_hooks(&first.to_string(), &launch()).unwrap())), [""; 0]);
}

#[test]
fn a_program_in_a_cache_is_copied_to_a_place_that_lasts() {
    let home = TestHome::new();
    let copy = |file| lasting_copy(&home.write(file, file), &home.host()).unwrap();
    assert_eq!(copy("bin/unlose"), None);
    for cached in [".npm/_npx/1f/node_modules/unlose/unlose", "uv/archive-v0/a/bin/unlose"] {
        assert_eq!(home.read(copy(cached).unwrap()), cached);
    }
}

#[test]
fn the_skill_comes_and_goes_unless_the_user_has_made_it_their_own() {
    let home = TestHome::new();
    let skill = Skill::beside(&Settings::of_user(&home.host()));
    assert!(skill.install(&launch()).unwrap() && !skill.install(&launch()).unwrap());
    assert!(home.read(&skill.0).contains("`/opt/bin/unlose lost --json --limit 20`"));
    assert!(skill.uninstall().unwrap() && !home.path(".claude/skills").exists());

    home.write(&skill.0, "mine");
    assert!(!skill.install(&launch()).unwrap() && !skill.uninstall().unwrap());
    assert_eq!(home.read(&skill.0), "mine");
}

#[test]
fn another_hook_in_our_group_stays() {
    let text = r#"{"hooks":{"Stop":[{"hooks":[{"command":"unlose hook"}, {"command":"x"}]}]}}"#;
    assert_eq!(
        json(&without_hooks(text).unwrap()),
        json!({"hooks":{"Stop":[{"hooks":[{"command":"x"}]}]}})
    );
}

#[test]
fn settings_that_cannot_be_read_are_left_alone() {
    let home = TestHome::new();
    for saved in [
        &b"{\"a\": 1,}"[..],
        b"[]",
        b"{\"hooks\": []}",
        b"{\"hooks\": {\"PreToolUse\": 1}}",
        b"{\"a\xf1o\": 1}",
    ] {
        home.write(FILE, saved);
        assert!(Settings::of_user(&home.host()).install(&launch()).is_err());
        assert_eq!(std::fs::read(home.path(FILE)).unwrap(), saved);
    }
}

#[cfg(unix)]
#[test]
fn linked_settings_stay_linked_and_keep_their_mode() {
    let home = TestHome::new();
    home.sh("mkdir .claude; echo {} > mine; chmod 640 mine; ln -s ../mine .claude/settings.json");
    Settings::of_user(&home.host()).install(&launch()).unwrap();
    assert!(home.path(FILE).is_symlink() && home.read("mine").contains("/opt/bin/unlose hook"));
    assert_eq!(crate::disk::permissions(&home.path("mine").metadata().unwrap()), Some(0o640));
}

#[test]
fn the_plugin_has_the_same_hooks_and_version() {
    let hooks = include_str!("../../../assets/plugin/hooks/hooks.json");
    assert_eq!(
        json(hooks),
        json(
            &with_hooks("", &Launch { arguments: &["hook", "--plugin"], ..Launch::by_name() })
                .unwrap()
        )
    );
    let manifest = json(include_str!("../../../assets/plugin/.claude-plugin/plugin.json"));
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
