use super::*;
use crate::testing::TestHome;

const FILE: &str = ".claude/settings.json";
const COMMAND: &str = "/opt/bin/unlose hook";
const WITH_OTHERS: &str = r#"{
    "model" : "x\u00e9",
    "hooks": {
        "PreToolUse": [ {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit unlose hook"}]} ]
    },
    "n": 1.50
}"#;

#[test]
fn installing_and_uninstalling_leave_every_other_byte() {
    let home = TestHome::new();
    let settings = Settings::of_user(&home.host());
    let crlf = WITH_OTHERS.replace('\n', "\r\n");
    let marks = [None, Some(UTF_8), Some(UTF_16LE), Some(UTF_16BE)];
    for text in ["{}", r#"{"a":1}"#, "{\n\t\"a\": [1,2]\n}\n", WITH_OTHERS, &crlf] {
        for saved in marks.map(|mark| encode(text, mark)) {
            home.write(FILE, &saved);
            let installed = settings.install(COMMAND).unwrap().after;
            assert_eq!(settings.hooks().unwrap().iter().filter(|hook| hook.is_ours).count(), 3);
            assert_eq!(
                installed.matches('\r').count() == installed.matches('\n').count(),
                text == crlf
            );
            assert_eq!(settings.install(COMMAND).unwrap().after, installed);

            settings.uninstall().unwrap();
            assert_eq!(std::fs::read(home.path(FILE)).unwrap(), saved, "{text}");
        }
    }
}

#[test]
fn a_hook_from_a_program_that_has_moved_is_replaced() {
    let moved = with_hooks(&with_hooks("", "'/old place/unlose' hook").unwrap(), COMMAND).unwrap();
    assert_eq!(moved, with_hooks("", COMMAND).unwrap());
}

#[test]
fn another_hook_in_our_group_stays() {
    let text = r#"{"hooks":{"Stop":[{"hooks":[{"command":"unlose hook"}, {"command":"x"}]}]}}"#;
    assert_eq!(without_hooks(text).unwrap(), r#"{"hooks":{"Stop":[{"hooks":[{"command":"x"}]}]}}"#);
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
        assert!(Settings::of_user(&home.host()).install(COMMAND).is_err());
        assert_eq!(std::fs::read(home.path(FILE)).unwrap(), saved);
    }
}

#[cfg(unix)]
#[test]
fn linked_settings_stay_linked_and_keep_their_mode() {
    let home = TestHome::new();
    home.sh("mkdir .claude; echo {} > mine; chmod 640 mine; ln -s ../mine .claude/settings.json");
    Settings::of_user(&home.host()).install(COMMAND).unwrap();
    assert!(home.path(FILE).is_symlink() && home.read("mine").contains(COMMAND));
    assert_eq!(disk::permissions(&home.path("mine").metadata().unwrap()), Some(0o640));
}

#[test]
fn the_plugin_has_the_same_hooks_and_version() {
    let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let hooks = include_str!("../../../assets/plugin/hooks/hooks.json");
    assert_eq!(json(hooks), json(&with_hooks("", "unlose hook --plugin").unwrap()));
    let manifest = json(include_str!("../../../assets/plugin/.claude-plugin/plugin.json"));
    assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
}
