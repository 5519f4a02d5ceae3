use std::fs;
use std::time::{Duration, SystemTime};

use jiff::Timestamp;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use super::read_compressed;
use crate::agents::LogWriter;
use crate::content::Contents;
use crate::scan::Scan;
use crate::testing::{Sample, TestHome};
use crate::timeline::{Action, Fidelity, HadRead, Store, StoreKind, Target, Timeline, Trouble};

const LOG: &str = ".codex/sessions/2026/01/01/rollout-1.jsonl";
const REQUEST: &str = "*** Begin Patch\n*** Add File: a.txt\n+one\n+two\n*** Update File: a.txt\n\
    *** Move to: b.txt\n@@\n one\n-two\n+2\n*** Delete File: old.txt\n*** End Patch\n";

/// A log whose records are one second apart.
fn log(home: &TestHome, payloads: &[Value]) -> String {
    let head = ("session_meta", &json!({"id": "s", "cwd": home.root()}));
    let records = [head].into_iter().chain(payloads.iter().map(|it| ("event_msg", it)));
    let line = |(second, (kind, payload))| {
        let timestamp = Timestamp::from_second(second).unwrap();
        format!("{}\n", json!({"timestamp": timestamp, "type": kind, "payload": payload}))
    };
    (1_700_000_000..).zip(records).map(line).collect()
}

fn scan(payloads: &[Value]) -> (TestHome, Timeline) {
    let home = TestHome::new();
    home.write(LOG, log(&home, payloads));
    let timeline = home.scan();
    (home, timeline)
}

fn changed(status: &str, change: Value) -> Value {
    let item = json!({"type": "FileChange", "status": status, "changes": {"a.txt": change}});
    json!({"type": "item_completed", "item": item})
}

fn added(text: &str) -> Value {
    changed("completed", json!({"type": "add", "content": text}))
}

fn second_line(old: &str, new: &str) -> Value {
    let diff = format!("@@ -2 +2 @@\n-{old}\n+{new}\n");
    changed("completed", json!({"type": "update", "unified_diff": diff}))
}

fn ran(status: &str, command: &[&str]) -> Value {
    let item = json!({"type": "CommandExecution", "status": status, "command": command});
    json!({"type": "item_completed", "item": item})
}

fn states(home: &TestHome, timeline: &Timeline) -> Vec<(String, Fidelity)> {
    timeline.versions_of(&home.path("a.txt")).map(|it| (it.text(), it.fidelity)).collect()
}

#[test]
fn a_command_with_an_absurd_pattern_costs_only_itself() {
    let nested = format!("git restore '{}*{}'", "{a,b".repeat(95), "}".repeat(95));
    let long = format!("rm {}", "a*".repeat(120_000));
    let commands = [nested, long].map(|command| ran("completed", &["sh", "-c", &command]));
    let (home, timeline) = scan(&[&commands[..], &[added("one\n")]].concat());
    assert_eq!(timeline.texts_of(&home.path("a.txt")), ["one\n"]);
}

#[test]
fn a_confined_run_rebuilds_nothing_from_a_file_outside_its_home() {
    let (home, other) = (TestHome::new(), TestHome::new());
    let file = other.write("a.txt", "private\nnew\n");
    let written = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_001);
    fs::File::options().write(true).open(&file).unwrap().set_modified(written).unwrap();
    let edit = log(&other, &[second_line("old", "new")]);
    home.write(LOG, &edit);
    other.write(LOG, &edit);
    assert_eq!(other.scan().texts_of(&file), ["private\nnew\n", "private\nold\n"]);
    assert_eq!(home.scan().texts_of(&file), ["new\n", "old\n"]);
}

#[test]
fn what_codex_added_deleted_and_ran_comes_back_once() {
    let sample = Sample::open("codex");
    sample.assert_recovered();
    let timeline = sample.scan();
    let acts: Vec<_> = timeline.events.iter().filter(|it| it.removed().next().is_some()).collect();
    let actions: Vec<_> = acts.iter().map(|it| it.action.clone()).collect();
    assert_eq!(actions, [Action::Ran("rm rm.py new.py".into()), Action::Edited]);
    assert_eq!(acts[0].reach[1].target, Target::Path(sample.home.path("work/api/new.py")));
    assert_eq!(timeline.troubles(), []);
}

#[test]
fn an_edit_is_undone_on_the_file_only_if_nothing_wrote_it_since() {
    let sample = Sample::open("codex");
    let path = sample.home.path("work/api/edit.py");
    let oldest_if_written_at = |time: &str| {
        let time = time.parse::<Timestamp>().unwrap().try_into().unwrap();
        fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        let version = sample.scan().versions_of(&path).last().unwrap().clone();
        assert!(version.text().contains("before the edit"));
        (version.fidelity, version.content.lines())
    };
    assert_eq!(oldest_if_written_at("2026-12-25T17:37:39.183Z"), (Fidelity::Rebuilt, Some(7)));
    assert_eq!(oldest_if_written_at("2026-12-25T17:37:45Z"), (Fidelity::Partial, Some(3)));
}

#[test]
fn nothing_is_replayed_across_a_command_that_changed_the_file() {
    let sed = ran("completed", &["sed", "-i", "s/a/z z/", "a.txt"]);
    let (home, timeline) = scan(&[added("a\nb\n"), sed, second_line("b", "c")]);
    assert_eq!(states(&home, &timeline)[0], ("c\n".into(), Fidelity::Partial));
    assert_eq!(timeline.events[1].action, Action::Ran("sed -i 's/a/z z/' a.txt".into()));
}

#[test]
fn every_change_is_an_event_of_its_prompt() {
    let (home, timeline) = scan(&[
        json!({"type": "user_message", "message": "start it"}),
        added("a\nb\n"),
        json!({"type": "item_completed", "item": {"type": "UserMessage", "content": [{"text": "fix it"}]}}),
        second_line("b", "c"),
    ]);
    let steps = timeline.events.iter().rev().map(|event| {
        assert_eq!(event.session.as_deref(), Some("s"));
        assert!(event.targets().eq([&Target::Path(home.path("a.txt"))]));
        (&event.action, event.prompt.as_ref().unwrap().text())
    });
    assert!(steps.eq([(&Action::Created, "start it".into()), (&Action::Edited, "fix it".into())]));
}

#[test]
#[cfg_attr(windows, ignore = "in a Windows folder, Codex's commands are PowerShell's")]
fn a_here_document_and_a_printed_file_are_versions() {
    let call = |(id, (command, code, shown)): (usize, (&str, u8, &str))| {
        let (id, arguments) = (id.to_string(), json!({"cmd": command}).to_string());
        let output = format!("Wall time: 0\nProcess exited with code {code}\nOutput:\n{shown}");
        [
            json!({"type": "function_call", "call_id": id, "name": "exec_command", "arguments": arguments}),
            json!({"type": "function_call_output", "call_id": id, "output": output}),
        ]
    };
    let commands = [
        ("cat > a.txt <<'EOF'\nwritten\nEOF", 0, ""),
        ("cat > a.txt <<'EOF'\nrefused\nEOF", 1, "Permission denied"),
        ("cat > a.txt <<EOF\n$expanded\nEOF", 0, ""),
        ("cat a.txt", 0, "printed\n"),
        ("cat a.txt", 1, "No such file"),
        ("cat a.txt b.txt", 0, "mixed\n"),
        ("cat a.txt", 0, "start…9 tokens truncated…end\n"),
        ("sed -n '1,200p' a.txt", 0, "all\nof it\n"),
        ("sed -n '1,2p' a.txt", 0, "first\ntwo\n"),
    ];
    let (home, timeline) = scan(&Vec::from_iter(commands.into_iter().enumerate().flat_map(call)));
    let wanted = [
        ("first\ntwo\n", Fidelity::Partial),
        ("all\nof it\n", Fidelity::Text),
        ("start…9 tokens truncated…end\n", Fidelity::Partial),
        ("printed\n", Fidelity::Text),
        ("written\n", Fidelity::Text),
    ];
    assert_eq!(states(&home, &timeline), wanted.map(|(text, it)| (text.to_owned(), it)));
}

#[test]
fn a_subagent_works_for_its_parents_prompt_and_a_fork_repeats_nothing() {
    let home = TestHome::new();
    let prompt = |text| json!({"type": "user_message", "message": text});
    home.write(LOG, log(&home, &[prompt("tidy up"), added("parent's\n")]));
    let source =
        json!({"subagent": {"thread_spawn": {"parent_thread_id": "s", "agent_nickname": "Ada"}}});
    let head = json!({"id": "t", "cwd": home.root(), "forked_from_id": "s", "source": source});
    let records = [
        (0, "session_meta", head),
        (1, "event_msg", added("parent's\n")),
        (2, "event_msg", prompt("task")),
        (900, "event_msg", added("own\n")),
    ];
    let lines = records.map(|(late, kind, payload)| {
        let timestamp = Timestamp::from_millisecond(1_700_000_050_000 + late).unwrap();
        json!({"timestamp": timestamp, "type": kind, "payload": payload}).to_string()
    });
    home.write(LOG.replace("-1.", "-2."), lines.join("\n"));
    let timeline = home.scan();
    let steps = timeline
        .events
        .iter()
        .map(|it| (it.prompt.as_ref().unwrap().text(), it.subagent.as_deref()));
    assert_eq!(Vec::from_iter(steps), [("tidy up".into(), Some("Ada")), ("tidy up".into(), None)]);
}

#[test]
fn a_command_on_windows_is_the_script_that_powershell_was_given() {
    let mut record =
        ran("completed", &["powershell.exe", "-NoProfile", "-Command", "Remove-Item 'a b'"]);
    record["item"]["cwd"] = r"C:\app".into();
    let (_home, timeline) = scan(&[record]);
    assert_eq!(timeline.events[0].command(), Some("Remove-Item 'a b'"));
    assert!(timeline.events[0].removed().any(|target| target.base().ends_with("app/a b")));
}

#[test]
fn what_failed_or_was_declined_never_happened() {
    let (add, rm) = (json!({"type": "add", "content": "never\n"}), r#"{"cmd":"rm a"}"#);
    let (_home, timeline) = scan(&[
        changed("failed", add.clone()),
        json!({"type": "patch_apply_end", "success": false, "changes": {"a.txt": add}}),
        ran("declined", &["bash", "-lc", "rm -rf src"]),
        json!({"type": "custom_tool_call", "call_id": "1", "name": "apply_patch", "input": REQUEST}),
        json!({"type": "custom_tool_call_output", "call_id": "1", "output": "patch rejected"}),
        json!({"type": "function_call", "call_id": "2", "name": "exec_command", "arguments": rm}),
        json!({"type": "function_call_output", "call_id": "2", "output": "exec command rejected"}),
    ]);
    assert_eq!(
        (timeline.versions.len(), timeline.events.len(), timeline.troubles()),
        (0, 0, vec![])
    );
}

#[test]
fn requests_stand_in_where_an_earlier_release_logged_no_outcome() {
    let shell = r#"{"command":["bash","-lc","rm -r out"],"workdir":"app"}"#;
    let applied = "Success. Updated the following files:";
    let (home, timeline) = scan(&[
        json!({"type": "custom_tool_call", "call_id": "1", "name": "apply_patch", "input": REQUEST}),
        json!({"type": "custom_tool_call_output", "call_id": "1", "output": applied}),
        json!({"type": "function_call", "call_id": "2", "name": "shell", "arguments": shell}),
        json!({"type": "function_call_output", "call_id": "2", "output": r#"{"output":"","metadata":{"exit_code":0}}"#}),
    ]);
    assert_eq!(timeline.texts_of(&home.path("a.txt")), ["one\ntwo\n"]);
    assert_eq!(timeline.texts_of(&home.path("b.txt")), ["one\n2\n"]);
    let removed: Vec<_> =
        timeline.events.iter().flat_map(|it| it.removed()).map(Target::base).collect();
    assert_eq!(removed, [home.path("app/out"), home.path("old.txt")]);
}

#[test]
fn an_archived_log_is_read_through_all_its_compressed_frames() {
    let home = TestHome::new();
    let log = log(&home, &[added("first\n"), added("second\n")]);
    let frames = log
        .split_inclusive('\n')
        .flat_map(|it| compress_to_vec(it.as_bytes(), CompressionLevel::Fastest));
    home.write(
        ".codex/archived_sessions/rollout-1.jsonl.zst",
        frames.chain(*b"junk").collect::<Vec<_>>(),
    );
    let timeline = home.scan();
    assert_eq!(timeline.texts_of(&home.path("a.txt")), ["second\n", "first\n"]);
    assert_eq!(
        (&timeline.events[0].action, timeline.troubles().len()),
        (&Action::Overwrote(HadRead::All), 1)
    );
}

#[test]
fn a_compression_bomb_is_refused_at_the_limit() {
    let home = TestHome::new();
    let bomb =
        home.write("bomb", compress_to_vec(&vec![b' '; 1 << 18][..], CompressionLevel::Fastest));
    let scan = Scan::new(home.host(), Contents::default());
    read_compressed(
        &mut LogWriter::new(
            scan.collector.report(Store::new("codex", "Codex", StoreKind::Conversation, &bomb)),
            &mut drop,
        ),
        &bomb,
        1000,
    );
    assert_eq!(scan.into_timeline().troubles(), [Trouble::TooLarge(1000)]);
}

/// A frame with this window descriptor, which unpacks to gigabytes of empty lines.
fn troubles_with_bomb(window: u8, budget: Option<Duration>) -> Vec<Trouble> {
    let home = TestHome::new();
    let blocks = b"\x02\x00\x10\n".repeat(20_000);
    let bomb = [&b"\x28\xb5\x2f\xfd\0"[..], &[window], &blocks].concat();
    home.write(format!("{LOG}.zst"), bomb);
    let scan = Scan::new(home.host(), Contents::default());
    scan.run(budget);
    scan.into_timeline().troubles()
}

#[test]
fn time_can_run_out_in_the_middle_of_a_frame() {
    let troubles = troubles_with_bomb(0x38, Some(Duration::from_millis(100)));
    assert_eq!(troubles, [Trouble::StoppedShort]);
}

#[test]
fn a_frame_that_asks_for_gigabytes_of_memory_is_refused_by_its_header() {
    assert!(matches!(troubles_with_bomb(0xa8, None)[..], [Trouble::Unreadable(_)]));
}

#[cfg(unix)]
#[test]
fn damage_costs_only_the_record_or_the_log_concerned() {
    let home = TestHome::new();
    home.write(LOG, format!("[]\n{}{{\"timestamp", log(&home, &[added("kept\n")])));
    home.sh("cd .codex/sessions && mkfifo pipe.jsonl && ln -s loop loop");
    let timeline = home.scan();
    assert_eq!(timeline.texts_of(&home.path("a.txt")), ["kept\n"]);
    assert_eq!(timeline.troubles().len(), 3);
}
