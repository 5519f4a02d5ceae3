//! Programs that only run another program, and programs that destroy nothing.

use super::options::{Options, is_among};
use super::{Command, Word};

/// Each with its options that take a value.
const WRAPPERS: &[(&str, &str)] = &[
    ("sudo", "-u -g -C -D -h -p -T -U --user --group --chdir"),
    ("doas", "-u -C"),
    ("env", "-u -C --unset --chdir"),
    ("nice", "-n --adjustment"),
    ("ionice", "-c -n"),
    ("timeout", "-s -k --signal --kill-after"),
    ("stdbuf", "-i -o -e"),
    ("time", "-f -o"),
    ("npx", "-p --package"),
    ("nohup", ""),
    ("command", ""),
    ("builtin", ""),
    ("exec", "-a"),
    ("busybox", ""),
];

const HARMLESS: &str = "
    : [ alias basename bat break cat cd chmod chown cmp column comm continue cut date df diff dig
    dirname du echo egrep exit expr false fgrep file fold free getopts grep head hexdump hostname id
    jobs jq kill less ls lsof man mapfile md5sum mkdir mktemp more mypy nl nproc od paste pgrep ping
    popd printenv printf ps pushd pwd pytest read readarray readlink realpath return rev rg rmdir seq
    set sha1sum sha256sum shasum shift shopt sleep stat strings tac tail test touch tr tree true tsc
    type ulimit umask uname uniq uptime wait wc which whoami";

/// Tools that run a project's own tasks, and the tasks that by custom leave its sources alone.
const TASK_RUNNERS: &str = "cargo go make just npm pnpm yarn bun dotnet mvn gradle";
const HARMLESS_TASKS: &str = "test check build lint vet typecheck bench doc list ls tree";

/// Takes away `sudo` and its like, so that the real program comes first.
pub(super) fn unwrap(command: &mut Command) {
    let wrapper =
        |command: &Command| WRAPPERS.iter().find(|(name, _)| command.program() == Some(name));
    while let Some(&(name, valued)) = wrapper(command) {
        let options = Options::leading(command.arguments(), valued);
        if name == "command" && options.has("-v -V") {
            command.words = vec![Word::Literal("type".into())];
            return;
        }
        if let Some(folder) = options.value(if name == "env" { "-C --chdir" } else { "-D --chdir" })
        {
            command.cwd = command.cwd.enter(folder);
        }
        let rest = options.operands.into_iter().skip(usize::from(name == "timeout"));
        command.words = rest.skip_while(|word| word.spelling().contains('=')).collect();
    }
}

pub(super) fn is_harmless(command: &Command) -> bool {
    let program = command.program().unwrap_or_default();
    let mut words = command.arguments().iter().map(Word::spelling);
    let has = |text| words.clone().any(|word| word.contains(text));
    match program {
        // `./test` is somebody's script.
        _ if command.words[0].spelling().starts_with('.') => false,
        "awk" => !has("inplace") && !has("system") && !has(">"),
        _ if is_among(program, TASK_RUNNERS) => {
            let is_clean = has("clean");
            let task = words.find(|word| !word.starts_with('-') && *word != "run");
            !is_clean && task.is_some_and(|task| is_among(task, HARMLESS_TASKS))
        }
        _ => is_among(program, HARMLESS) || words.eq(["--version"]),
    }
}
