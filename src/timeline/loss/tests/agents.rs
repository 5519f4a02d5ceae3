//! An agent's accidents, beside its ordinary work.

use serde_json::{Value, json};

use super::*;

/// A Claude Code session in `~/project`, whose calls are both carried out and logged.
struct Session {
    home: TestHome,
    log: String,
    clock: Timestamp,
}

impl Session {
    fn after(story: &str) -> Self {
        let home = TestHome::new();
        home.play(story);
        Self { home, log: String::new(), clock: Timestamp::now() - SignedDuration::from_hours(1) }
    }

    fn write(&mut self, name: &str, text: &str) -> &mut Self {
        let path = self.home.path("project").join(name);
        let before = std::fs::read_to_string(&path).ok();
        self.home.write(&path, text);
        let file = std::fs::File::options().write(true).open(&path).unwrap();
        let since_epoch = self.clock.duration_since(Timestamp::UNIX_EPOCH).unsigned_abs();
        file.set_modified(std::time::UNIX_EPOCH + since_epoch).unwrap();
        let kind = if before.is_some() { "update" } else { "create" };
        let result =
            json!({ "type": kind, "filePath": path, "content": text, "originalFile": before });
        let input = json!({ "file_path": path, "content": text });
        self.call("Write", &input, &result, SignedDuration::from_millis(50))
    }

    fn run(&mut self, command: &str) -> &mut Self {
        self.home.sh(&format!("cd project\n{command}"));
        self.log_command(command, SignedDuration::from_secs(1))
    }

    fn log_command(&mut self, command: &str, takes: SignedDuration) -> &mut Self {
        self.call("Bash", &json!({ "command": command }), &json!({ "stdout": "" }), takes)
    }

    fn call(
        &mut self,
        tool: &str,
        input: &Value,
        result: &Value,
        takes: SignedDuration,
    ) -> &mut Self {
        let (id, cwd) = (self.log.len().to_string(), self.home.path("project"));
        let record = |role, time, block| {
            let message = json!({ "role": role, "content": [block] });
            json!({ "type": role, "timestamp": time, "cwd": cwd, "sessionId": "s", "message": message })
        };
        let call = json!({ "type": "tool_use", "id": id, "name": tool, "input": input });
        let answer = json!({ "type": "tool_result", "tool_use_id": id, "content": "" });
        let mut answer = record("user", self.clock + takes, answer);
        answer["toolUseResult"] = result.clone();
        self.log += &format!("{}\n{answer}\n", record("assistant", self.clock, call));
        self.clock += takes + SignedDuration::from_secs(10);
        self
    }

    fn lost(&self) -> Vec<String> {
        self.home.write(".claude/projects/p/s.jsonl", &self.log);
        let words = self.home.words();
        let describe = |loss: Loss| {
            let name = loss.path.as_ref().unwrap().file_name().unwrap().display();
            format!("{name} {:?}: {}", loss.state, words.event(loss.cause.as_ref().unwrap()))
        };
        losses(&self.home.scan(), &self.home.host()).into_iter().map(describe).collect()
    }
}

#[test]
fn scratch_files_that_the_agent_made_and_cleared_away_are_no_loss() {
    let mut session = Session::after("");
    session.write("tmp_check.py", "print(1)\n").run("rm tmp_check.py");
    session.write("tmp/rows.csv", "a,b\n").run("rm tmp/rows.csv");
    session.write("count.sh", "echo 1\n").run("sh ./count.sh && rm count.sh");
    session.run("cat > look.sh <<'END'\necho 2\nEND\nsh look.sh; rm look.sh");
    assert_eq!(session.lost(), [""; 0]);
}

#[test]
fn what_the_agent_wrote_for_the_user_is_lost_when_it_removes_that() {
    let mut session = Session::after("step put debug.md <<< 'my own notes'");
    session.write("debug.md", "my own notes, tidied\n").run("rm debug.md");
    session.write("report.md", "the findings\n").run("rm report.md");
    session.write("checks/test_tax.py", "assert tax\n").run("rm -r checks");
    assert_eq!(
        session.lost(),
        [
            "test_tax.py Missing: Claude ran `rm -r checks`",
            "report.md Missing: Claude ran `rm report.md`",
            "debug.md Missing: Claude ran `rm debug.md`"
        ]
    );
}

#[test]
fn a_tiny_file_may_be_written_anew_if_git_has_the_old_one() {
    let story = "step put VERSION <<< 1.0.0; step commit version; step put pin <<< '12 34 56'";
    let mut session = Session::after(&format!("{COMMITTED} {story}"));
    session.write("VERSION", "2.1.3\n").write("pin", "to be set\n");
    assert_eq!(session.lost(), ["pin Replaced: Claude overwrote pin"]);
}

#[test]
fn an_edit_that_was_committed_afterwards_is_not_taken_for_a_step_back() {
    let mut session = Session::after(COMMITTED);
    let text = "one two three four five six seven eight nine ten eleven twelve\n";
    session.write("new.md", &format!("{text}draft")).write("new.md", &format!("{text}final"));
    session.run("git add new.md; git commit -qm new");
    assert_eq!(session.lost(), [""; 0]);
}

#[test]
fn a_long_command_is_blamed_for_what_it_removed_at_its_start() {
    let mut session = Session::after("step save a.md < <(essay a); step rm a.md");
    session.clock = disk::modified(&session.home.path("project").metadata().unwrap());
    session.log_command("rm a.md && npm install", SignedDuration::from_mins(5));
    assert_eq!(session.lost(), ["a.md Missing: Claude ran `rm a.md && npm install`"]);
}
