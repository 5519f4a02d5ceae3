//! An agent for tests.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::history::{History, Loss, Steps};
use crate::host::Host;
use crate::testing::TestHome;
use crate::timeline::Timeline;

pub const COMMITTED: &str = "
    step git init -qb main
    step put plan.md < <(essay plan)
    step put src/tax.py < <(essay tax)
    step commit start
";

/// The twenty lines that the shell function of this name prints.
pub fn essay(topic: &str) -> String {
    (1..=20).map(|n| format!("{topic} point {n} of {topic} is {topic}{n}\n")).collect()
}

/// A Claude Code session in `~/project`, whose calls are both carried out and logged.
pub struct Session {
    pub home: TestHome,
    log: String,
}

impl Session {
    pub fn after(story: &str) -> Self {
        let home = TestHome::new();
        home.play(story);
        Self { home, log: String::new() }
    }

    pub fn prompt(&mut self, text: &str) -> &mut Self {
        self.record("user", Timestamp::now(), &json!(text), &Value::Null)
    }

    pub fn text(&self, name: &str) -> String {
        self.home.read(format!("project/{name}"))
    }

    pub fn read(&mut self, name: &str, limit: usize) -> &mut Self {
        let (path, text) = (self.home.path("project").join(name), self.text(name));
        let lines: Vec<_> = text.split('\n').collect();
        let shown = lines[..limit.min(lines.len())].join("\n");
        let file = json!({ "filePath": path, "content": shown, "startLine": 1, "totalLines": lines.len() });
        self.call(
            "Read",
            &json!({ "file_path": path }),
            |_| json!({ "type": "text", "file": file }),
        )
    }

    pub fn write(&mut self, name: &str, text: &str) -> &mut Self {
        let path = self.home.path("project").join(name);
        let before = std::fs::read_to_string(&path).ok();
        let kind = if before.is_some() { "update" } else { "create" };
        self.call("Write", &json!({ "file_path": path }), |home| {
            home.write(&path, text);
            json!({ "type": kind, "filePath": path, "content": text, "originalFile": before })
        })
    }

    pub fn edit(&mut self, name: &str, old: &str, new: &str) -> &mut Self {
        let (path, before) = (self.home.path("project").join(name), self.text(name));
        self.call("Edit", &json!({ "file_path": path }), |home| {
            home.write(&path, before.replacen(old, new, 1));
            json!({ "filePath": path, "oldString": old, "newString": new, "originalFile": before, "structuredPatch": [] })
        })
    }

    pub fn run(&mut self, command: &str) -> &mut Self {
        let run = |home: &TestHome| json!({ "stdout": home.sh(&format!("cd project\n{command}")) });
        self.call("Bash", &json!({ "command": command }), run)
    }

    /// Logs a command of PowerShell's, and has bash do the same.
    pub fn run_powershell(&mut self, command: &str, in_bash: &str) -> &mut Self {
        let run = |home: &TestHome| json!({ "stdout": home.sh(&format!("cd project\n{in_bash}")) });
        self.call("PowerShell", &json!({ "command": command }), run)
    }

    /// Logs a command that began then and took five minutes, without running it.
    pub fn log_long_command(&mut self, command: &str, began: Timestamp) -> &mut Self {
        let times = [began, began + SignedDuration::from_mins(5)];
        self.log_call("Bash", &json!({ "command": command }), &json!({ "stdout": "" }), times)
    }

    /// The pauses keep the calls apart on clocks that tick slowly.
    fn call(
        &mut self,
        tool: &str,
        input: &Value,
        act: impl FnOnce(&TestHome) -> Value,
    ) -> &mut Self {
        std::thread::sleep(std::time::Duration::from_millis(50));
        let (began, result) = (Timestamp::now(), act(&self.home));
        self.log_call(tool, input, &result, [began, Timestamp::now()])
    }

    fn log_call(
        &mut self,
        tool: &str,
        input: &Value,
        result: &Value,
        times: [Timestamp; 2],
    ) -> &mut Self {
        let id = self.log.len().to_string();
        let call = json!([{ "type": "tool_use", "id": id, "name": tool, "input": input }]);
        let answer = json!([{ "type": "tool_result", "tool_use_id": id, "content": "" }]);
        self.record("assistant", times[0], &call, &Value::Null)
            .record("user", times[1], &answer, result)
    }

    fn record(
        &mut self,
        role: &str,
        time: Timestamp,
        content: &Value,
        result: &Value,
    ) -> &mut Self {
        let (message, cwd) =
            (json!({ "role": role, "content": content }), self.home.path("project"));
        let record = json!({
            "type": role, "timestamp": time, "cwd": cwd, "sessionId": "session-1", "message": message,
            "toolUseResult": result,
        });
        self.log += &format!("{record}\n");
        self
    }

    pub fn host(&self) -> Host {
        Host { cwd: self.home.path("project"), ..self.home.host() }
    }

    pub fn timeline(&self) -> Timeline {
        self.home.write(".claude/projects/p/session-1.jsonl", &self.log);
        crate::testing::scan(self.host())
    }

    pub fn losses(&self) -> Vec<Loss> {
        History::new(&self.timeline(), &self.host()).losses()
    }

    pub fn steps(&self) -> (Steps, Timeline) {
        let timeline = self.timeline();
        let steps = History::new(&timeline, &self.host()).steps();
        (steps, timeline)
    }

    /// The sure losses, each with its state and its cause.
    pub fn lost(&self) -> Vec<String> {
        let describe = |loss: Loss| {
            let cause = loss.cause.as_ref().map(|cause| self.home.words().event(cause));
            format!("{} {:?}: {}", name(&loss), loss.state, cause.unwrap_or_default())
        };
        self.losses().into_iter().filter(Loss::is_sure).map(describe).collect()
    }

    /// Every loss, with why it ranks as it does.
    pub fn reasons(&self) -> Vec<String> {
        let mut all: Vec<_> =
            self.losses().iter().map(|it| format!("{} {:?}", name(it), it.reason)).collect();
        all.sort();
        all
    }
}

fn name(loss: &Loss) -> &str {
    crate::disk::name(loss.path.as_ref().unwrap())
}
