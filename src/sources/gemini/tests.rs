use serde_json::{Value, json};

use crate::testing::{Sample, TestHome};
use crate::timeline::{self, Action, LossState, Trouble};

const CHAT: &str = ".gemini/tmp/app/chats/session-1.jsonl";

fn wrote(home: &TestHome, status: &str, text: &str) -> Value {
    json!({"timestamp": "2026-01-01T10:00:00Z", "toolCalls": [{
        "id": text, "name": "write_file", "status": status, "timestamp": "2026-01-01T10:00:05Z",
        "args": {"file_path": home.path("a.py"), "content": text},
        "resultDisplay": {"originalContent": "mine\n", "newContent": text},
    }]})
}

#[test]
fn an_overwrite_and_a_removal_are_losses_with_their_causes() {
    let sample = Sample::open("gemini");
    sample.assert_recovered();
    let losses = timeline::losses(&sample.scan(), &sample.host);
    let loss = |name: &str| {
        let loss = losses.iter().find(|it| it.place().unwrap().ends_with(name)).unwrap();
        (loss.state, loss.cause.as_ref().unwrap().action.clone())
    };
    assert_eq!(
        loss("over.py"),
        (LossState::Replaced, Action::Overwrote(crate::timeline::HadRead::Unknown))
    );
    assert_eq!(loss("new.py"), (LossState::Missing, Action::Ran("rm rm.py del.py new.py".into())));
}

#[test]
fn a_write_counts_once_and_only_if_it_happened() {
    let home = TestHome::new();
    let calls = [
        ("cancelled", "refused\n"),
        ("error", "failed\n"),
        ("success", "done\n"),
        ("success", "done\n"),
    ];
    home.write(
        CHAT,
        calls.map(|(status, text)| format!("{}\n", wrote(&home, status, text))).concat(),
    );
    let timeline = home.scan();
    assert_eq!(timeline.texts_of(&home.path("a.py")), ["done\n", "mine\n"]);
    assert_eq!(timeline.versions[0].sightings().count(), 1);
}

#[test]
fn a_chat_of_an_earlier_release_is_read() {
    let home = TestHome::new();
    let chat = json!({"sessionId": "old", "messages": [wrote(&home, "success", "done\n")]});
    home.write(".gemini/tmp/0a1b/chats/session-1.json", format!("{chat:#}"));
    let timeline = home.scan();
    assert_eq!(timeline.texts_of(&home.path("a.py")), ["done\n", "mine\n"]);
    assert_eq!(timeline.events[0].session.as_deref(), Some("old"));
}

#[test]
fn damaged_lines_cost_only_themselves() {
    let home = TestHome::new();
    let half_an_emoji =
        wrote(&home, "success", "cut HALF\n").to_string().replace("HALF", r"\ud83d");
    let deep = format!(r#"{{"toolCalls":[],"messages":{}[]}}"#, r#"[{"messages":"#.repeat(5_000));
    home.write(CHAT, format!("[]\n{deep}\n{half_an_emoji}\n{{\"toolCalls\":[{{\"id"));
    let timeline = home.scan();
    assert_eq!(timeline.texts_of(&home.path("a.py")), ["cut \u{fffd}\n", "mine\n"]);
    assert_eq!(timeline.troubles(), [Trouble::Damaged(3)]);
}
