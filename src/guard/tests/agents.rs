//! The other agents, on requests that the real programs sent while they tidied a folder.

use super::*;
use crate::agents::hook::{Answer, HookEvent, ToolCall};
use crate::guard::setup::{Launch, Settings};
use crate::testing::mangled;

const COPILOT: &str = include_str!("../../../testdata/hook-requests/copilot.jsonl");
const AS_CLAUDE: &str = include_str!("../../../testdata/hook-requests/copilot-as-claude.jsonl");
const GEMINI: &str = include_str!("../../../testdata/hook-requests/gemini.jsonl");
const CODEX: &str = include_str!("../../../testdata/hook-requests/codex.jsonl");

struct Garden {
    home: TestHome,
    host: Host,
    agent: &'static HookFormat,
    requests: &'static str,
}

impl Garden {
    fn new(agent: &str, requests: &'static str) -> Self {
        let home = TestHome::new();
        for name in ["read", "edit", "over", "move", "target", "del", "drafts/ch1", "drafts/ch2"] {
            home.write_long_ago(&format!("garden/{name}.md"), prose(name, 8));
        }
        Self { host: home.host(), home, agent: HookFormat::named(agent).unwrap(), requests }
    }

    /// The first request with this in it, which is the one from before the call, or the next.
    fn request(&self, part: &str, is_done: bool) -> String {
        let mut requests = self.requests.lines().filter(|request| request.contains(part));
        let root = self.home.root().to_str().unwrap().replace('\\', "/");
        requests.nth(is_done.into()).unwrap().replace("/home/dev", &root)
    }

    fn send(&self, request: &str) -> Value {
        let guard = Guard::new(request.as_bytes(), self.agent, &self.host);
        assert!(Failures::of(&self.host).latest().is_empty());
        let Some(guard) = guard else { return Value::Null };
        match &guard.answer(Installation::Settings)[..] {
            [] => Value::Null,
            questions => guard.ask(questions, &self.home.words()),
        }
    }

    fn before(&self, part: &str) -> Value {
        self.send(&self.request(part, false))
    }

    fn after(&self, part: &str) {
        assert_eq!(self.send(&self.request(part, true)), Value::Null);
    }

    /// Has the files lost, and says who did what, in order.
    fn lose(&self, names: &[&str]) -> Vec<(String, Action)> {
        for name in names {
            let file = format!("garden/{name}.md");
            std::fs::remove_file(self.home.path(&file)).unwrap();
            assert_eq!(kept(&self.home, &file), [prose(name, 8)]);
        }
        self.home
            .scan()
            .events
            .iter()
            .rev()
            .map(|it| (it.actor.to_string(), it.action.clone()))
            .collect()
    }
}

fn says(answer: &Value, field: &str, text: &str) -> bool {
    answer[field].as_str().is_some_and(|it| it.contains(text))
}

#[test]
fn copilot_is_asked_before_a_delete_whose_files_are_kept() {
    let garden = Garden::new("copilot", COPILOT);
    assert_eq!(garden.before("old_str"), Value::Null);
    let answer = garden.before("rm -r");
    assert_eq!(answer["permissionDecision"], "ask");
    assert!(says(&answer, "permissionDecisionReason", "would delete 2 files"), "{answer}");

    let steps = garden.lose(&["edit", "drafts/ch1", "drafts/ch2"]);
    assert!(matches!(&steps[..], [(_, Action::Edited), (_, Action::Ran(_))]), "{steps:?}");
    assert!(steps.iter().all(|(actor, _)| actor == "Copilot"));
}

#[test]
fn what_copilot_has_read_or_made_is_not_asked_about() {
    let garden = Garden::new("copilot", COPILOT);
    let runs =
        |command| garden.send(&garden.request("nope", false).replace("pwd; ls nope", command));
    garden.after("read.md");
    garden.after("view_range");
    garden.home.write("garden/new.md", "made by the agent\n");
    garden.after("new.md");
    garden.after("stub");

    assert_eq!([runs("echo x > read.md"), runs("rm new.md")], [Value::Null, Value::Null]);
    assert!(says(&runs("echo x > edit.md"), "permissionDecisionReason", "read only 3"));
    assert!(says(&runs("echo x > over.md"), "permissionDecisionReason", "has not read"));
}

#[test]
fn a_subagents_call_belongs_to_copilots_session() {
    let garden = Garden::new("copilot", COPILOT);
    let request: Value = serde_json::from_str(&garden.request("parentAgentId", false)).unwrap();
    garden.send(&request.to_string());
    garden.lose(&["del"]);
    assert_eq!(garden.home.scan().events[0].session.as_deref(), request["parentAgentId"].as_str());
}

#[test]
fn copilots_input_may_be_json_in_a_string() {
    let garden = Garden::new("copilot", COPILOT);
    let mut request: Value = serde_json::from_str(&garden.request("rm -r", false)).unwrap();
    request["toolArgs"] = request["toolArgs"].to_string().into();
    assert_eq!(garden.send(&request.to_string())["permissionDecision"], "ask");
}

#[test]
fn a_hook_that_copilot_borrows_from_claude_serves_until_it_has_its_own() {
    let mut garden = Garden::new("claude", AS_CLAUDE);
    garden.host.vars.insert("COPILOT_CLI".into(), "1".into());
    assert_eq!(garden.before("old_str"), Value::Null);
    assert_eq!(garden.lose(&["edit"]), [("Copilot".into(), Action::Edited)]);
    assert_eq!(garden.before("rm -r")["permissionDecision"], "ask");

    let own = Settings::of_user(HookFormat::named("copilot").unwrap(), &garden.host);
    own.save(&own.with_guard(&Launch::by_name(own.agent)).unwrap()).unwrap();
    assert_eq!(garden.before("rm -r"), Value::Null);
    let from_claude = garden.request("rm -r", false).replace("timestamp", "transcript_path");
    assert!(garden.send(&from_claude)["hookSpecificOutput"].is_object());
}

#[test]
fn gemini_is_told_of_a_delete_in_the_folder_that_it_names_and_never_asked() {
    let garden = Garden::new("gemini", GEMINI);
    assert_eq!([garden.before("old_string"), garden.before("over.md")], [Value::Null, Value::Null]);
    let answer = garden.before("dir_path");
    assert!(says(&answer, "systemMessage", "ch1.md (copy kept)"), "{answer}");
    assert_eq!(answer.as_object().unwrap().len(), 1);

    let steps = garden.lose(&["edit", "over", "drafts/ch1"]);
    assert!(steps.len() == 3 && steps.iter().all(|(actor, _)| actor == "Gemini"), "{steps:?}");
}

#[test]
fn a_patch_has_each_file_kept_that_it_would_overwrite_move_or_delete() {
    for (agent, requests, field) in
        [("codex", CODEX, "systemMessage"), ("copilot", COPILOT, "permissionDecisionReason")]
    {
        let garden = Garden::new(agent, requests);
        let answer = garden.before("Delete File");
        assert!(says(&answer, field, "del.md (copy kept)"), "{answer}");

        let steps = garden.lose(&["over", "edit", "move", "target", "del"]);
        let actions: Vec<_> = steps.iter().map(|(_, action)| action).collect();
        assert!(
            matches!(
                actions[..],
                [Action::Overwrote(_), Action::Edited, Action::Edited, Action::Deleted]
            ),
            "{steps:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_patch_that_deletes_a_link_has_the_link_kept() {
    let garden = Garden::new("codex", CODEX);
    garden.home.sh("ln -sf read.md garden/del.md");
    assert!(says(&garden.before("Delete File"), "systemMessage", "del.md (copy kept)"));
    assert_eq!(kept(&garden.home, "garden/del.md"), ["read.md"]);
}

#[test]
fn a_patch_for_another_machine_is_passed_over() {
    let garden = Garden::new("codex", CODEX);
    let request = garden.request("Delete File", false).replace("remote\":false", "remote\":true");
    assert_eq!(garden.send(&request), Value::Null);
    assert_eq!(kept(&garden.home, "garden/del.md"), [""; 0]);
}

/// Where no real request is at hand, these follow the agent's documentation or source.
#[test]
fn the_file_that_a_tool_would_destroy_is_kept_whichever_hook_is_called() {
    let cursor = json!({"cursor_version": "3", "workspace_roots": ["HOME/garden"], "cwd": "",
        "hook_event_name": "preToolUse", "conversation_id": "c"});
    let vscode = json!({"timestamp": "2026-12-01T10:00:00Z", "hook_event_name": "PreToolUse",
        "cwd": "HOME/garden", "tool_use_id": "1"});
    let plain = json!({"cwd": "HOME/garden"});
    let (file, patch) =
        ("HOME/garden/drafts/ch1.md", "*** Begin Patch\n*** Delete File: drafts/ch1.md");
    for (hooks, envelope, tool, input, actor) in [
        (
            "claude cursor",
            &cursor,
            "Shell",
            json!({"command": "rm ch1.md", "cwd": "drafts"}),
            "Cursor",
        ),
        ("claude cursor", &cursor, "Write", json!({"file_path": file, "content": ""}), "Cursor"),
        ("cursor", &cursor, "Delete", json!({"file_path": file}), "Cursor"),
        (
            "claude copilot",
            &vscode,
            "run_in_terminal",
            json!({"command": "rm drafts/ch1.md"}),
            "Copilot",
        ),
        ("claude copilot", &vscode, "create_file", json!({"filePath": file}), "Copilot"),
        ("copilot", &vscode, "apply_patch", json!({"input": patch}), "Copilot"),
        (
            "copilot",
            &vscode,
            "multi_replace_string_in_file",
            json!({"replacements": [{"filePath": file}]}),
            "Copilot",
        ),
        (
            "copilot",
            &plain,
            "str_replace_editor",
            json!({"command": "insert", "path": file}),
            "Copilot",
        ),
        ("gemini", &plain, "replace", json!({"file_path": "ch1.md"}), "Gemini"),
        ("gemini", &plain, "write_file", json!({"file_path": "@drafts/ch%31.md"}), "Gemini"),
        (
            "opencode",
            &plain,
            "shell",
            json!({"command": "rm ch1.md", "workdir": "drafts"}),
            "opencode",
        ),
        ("opencode", &plain, "edit", json!({"filePath": file}), "opencode"),
    ] {
        for hook in hooks.split(' ') {
            let (garden, mut request) = (Garden::new(hook, ""), envelope.clone());
            (request["tool_name"], request["tool_input"]) = (tool.into(), input.clone());
            let root = garden.home.root().to_str().unwrap().replace('\\', "/");
            garden.send(&request.to_string().replace("HOME", &root));
            assert_eq!(garden.lose(&["drafts/ch1"])[0].0, actor, "{request}");
        }
    }
}

#[test]
fn each_real_request_after_a_call_has_the_key_of_the_one_before_it() {
    for (agent, requests) in [("copilot", COPILOT), ("gemini", GEMINI), ("codex", CODEX)] {
        let (host, agent) = (TestHome::new().host(), HookFormat::named(agent).unwrap());
        let mut open = None;
        for line in requests.lines() {
            let request = (agent.read)(line, &host).unwrap().unwrap();
            assert!(request.session.is_some());
            match request.event {
                HookEvent::Before(_) => open = Some(request.call_key),
                event => {
                    assert_eq!(open.take(), Some(request.call_key), "{line}");
                    assert_eq!(matches!(event, HookEvent::Failed(_)), line.contains("\"error\""));
                }
            }
        }
    }
}

#[test]
fn every_agent_tells_of_prompts_and_unknown_tools_and_can_be_refused() {
    let host = TestHome::new().host();
    for (agent, prompt_event, search, decision) in [
        ("claude", Some("UserPromptSubmit"), "Grep", "/hookSpecificOutput/permissionDecision"),
        ("codex", Some("UserPromptSubmit"), "web_search", "/hookSpecificOutput/permissionDecision"),
        ("gemini", Some("BeforeAgent"), "glob", "/decision"),
        ("copilot", None, "grep", "/permissionDecision"),
    ] {
        let read = |sent: Value| (HookFormat::named(agent).unwrap().read)(&sent.to_string(), &host);
        let prompt = read(json!({"hook_event_name": prompt_event, "prompt": "tidy"}));
        assert!(matches!(prompt.unwrap().unwrap().event, HookEvent::Prompt(it) if it == "tidy"));

        let call = |tool| read(json!({"tool_name": tool, "tool_input": {"path": 1}})).unwrap();
        assert!(call(search).is_none());
        let request = call("mcp__files__write").unwrap();
        assert!(matches!(request.event, HookEvent::Before(ToolCall::Other)));
        assert_eq!(request.reply(&Answer::Refuse("no".into())).pointer(decision).unwrap(), "deny");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded())]
    #[test]
    fn damaged_requests_never_panic(
        bytes in proptest::sample::select(Vec::from_iter([COPILOT, GEMINI, CODEX].into_iter().flat_map(str::lines)))
            .prop_flat_map(|request| mangled(request.into()))
    ) {
        for agent in HookFormat::all() {
            let _ = (agent.read)(&String::from_utf8_lossy(&bytes), &Host::confined("/nowhere".as_ref()));
        }
    }
}
