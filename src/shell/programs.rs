//! Programs that only run another program, and programs that destroy nothing.

use std::path::Path;

use super::command::Command;
use super::options::{Options, is_among};
use super::word::Word;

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

/// Programs that write no file, however they are called.
pub(super) const READ_ONLY: &str = "
    : [ basename bat break cat cd cmp column comm continue cut date df diff dig dirname du echo egrep
    exit expr false fgrep file fold free getopts grep head hexdump hostname id jobs jq kill ls lsof
    man mapfile md5sum more nl nproc od paste pgrep ping popd printenv printf ps pushd pwd read
    readarray readlink realpath return rev rg seq set sha1sum sha256sum shasum shift shopt sleep stat
    strings tac tail test tr true type ulimit umask uname uptime wait wc which whoami
    Get-Content Write-Output";

/// Programs that may write, but by custom leave what people wrote alone.
const HARMLESS: &str = "alias chmod chown less mkdir mktemp mypy pytest rmdir touch tree tsc uniq";

/// Tools that run a project's own tasks, and the tasks that by custom leave its sources alone.
const TASK_RUNNERS: &str = "cargo go make just npm pnpm yarn bun dotnet mvn gradle";
const HARMLESS_TASKS: &str = "test check build lint vet typecheck bench doc list ls tree";

impl Command {
    /// A process that is running: its shell has already expanded every word.
    pub(super) fn from_argv(
        argv: impl IntoIterator<Item = impl Into<String>>,
        cwd: Option<&Path>,
    ) -> Self {
        let words = argv.into_iter().map(|word| Word::Literal(word.into())).collect();
        let mut command = Self { words, cwd: cwd.into(), ..Self::default() };
        unwrap(&mut command);
        command
    }
}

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
        _ => is_among(program, READ_ONLY) || is_among(program, HARMLESS) || words.eq(["--version"]),
    }
}
