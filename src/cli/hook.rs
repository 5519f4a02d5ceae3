//! `unlose hook`, which exits 0 whatever happens: any other code can block the agent's tools.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::panic::{self, AssertUnwindSafe};

use super::Exit;
use super::context::note;
use crate::content::LOAD_LIMIT;
use crate::guard::{Failures, Guard, Installation, Question, Task};
use crate::host::Host;
use crate::words::{Language, Words, say};

/// The hook's own arguments, if it is what was called. They never reach clap, which exits 2.
pub fn called_by(args: &[OsString]) -> Option<&[OsString]> {
    let command =
        args.iter().skip(1).position(|arg| !arg.as_encoded_bytes().starts_with(b"-"))? + 1;
    let own = &args[command + 1..];
    let wants_help = own.iter().any(|arg| arg == "--help" || arg == "-h");
    (args[command] == "hook" && !(wants_help && own.len() == 1)).then_some(own)
}

pub fn run(args: &[OsString], host: &Host) -> Exit {
    let failures = Failures::of(host);
    if let Some(unknown) = args.iter().find(|arg| *arg != "--plugin") {
        failures.note(Task::Arguments, unknown.display());
    }
    let via = if args.iter().any(|arg| arg == "--plugin") {
        Installation::Plugin
    } else {
        Installation::Settings
    };
    let crashes = failures.clone();
    panic::set_hook(Box::new(move |crash| crashes.note(Task::Crash, crash)));
    if let Ok(outcome) = panic::catch_unwind(AssertUnwindSafe(|| answer(via, host))) {
        failures.check(Task::Request, outcome);
    }
    Exit::Done
}

fn answer(via: Installation, host: &Host) -> io::Result<()> {
    let words = Words::new(Language::of_locales(&host.locales), host);
    if io::stdin().is_terminal() {
        note(&say!(words, "guard-hook-by-hand"));
        return Ok(());
    }
    let mut input = Vec::new();
    io::stdin().take(LOAD_LIMIT).read_to_end(&mut input)?;
    let Some(guard) = Guard::new(&input, host) else { return Ok(()) };
    let questions = guard.answer(via);
    if questions.is_empty() {
        guard.tidy();
        return Ok(());
    }
    // No tidying now: Claude Code waits for us to exit, and drops the question if that takes long.
    let reason = Question::reason(&questions, &words);
    let mut answer = serde_json::json!({ "hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "ask",
        "permissionDecisionReason": reason,
    }});
    if guard.may_go_unasked() {
        answer["systemMessage"] = reason.into();
    }
    writeln!(io::stdout(), "{answer}")
}
