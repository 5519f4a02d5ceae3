//! The commands that mark a point in an agent's work: test runs, builds and commits.

use super::Surroundings;
use super::command::{Command, Dialect, Runs};
use super::harms::git;
use super::options::{Options, is_among};
use super::word::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    pub kind: CheckKind,
    /// Whether the script's success is the check's. After `pytest | tail` it is that of `tail`.
    pub decides_outcome: bool,
}

/// A script that does several counts as the first of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckKind {
    Test,
    Commit,
    Build,
}

const TEST_PROGRAMS: &str =
    "pytest py.test unittest tox nox jest vitest mocha ava rspec phpunit pest ctest bats prove";
const BUILD_PROGRAMS: &str = "make ninja tsc latexmk pdflatex xelatex msbuild";
/// Programs that take the name of a task.
const TASK_PROGRAMS: &str = "cargo go npm pnpm yarn bun deno dotnet mvn mvnw gradle gradlew make \
    just task swift mix rake rails zig flutter dart bazel cabal stack sbt composer playwright";
/// Programs that run another, and the word that they may need for it.
const LAUNCHERS: &str = "npx bunx uvx uv poetry pipenv pdm hatch bundle npm pnpm yarn bun";
const LAUNCH_WORDS: &str = "run exec dlx run-script";
/// Every check has one of these in its text, and most other commands are spared the parsing.
const SIGNS: &str =
    "test spec tox nox jest mocha ava unit pest bats prove commit build check make ninja tsc tex";

impl Check {
    pub fn of(text: &str, dialect: Dialect) -> Option<Self> {
        SIGNS.split(' ').find(|sign| text.contains(sign))?;
        let script = super::read(text, Surroundings { dialect, ..Surroundings::default() });
        let commands = &script.commands[..];
        let checks = commands.iter().enumerate().filter_map(|(at, it)| Some((kind(it)?, at)));
        let (kind, at) = checks.min()?;
        let decides_outcome = !script.has_gaps
            && !commands[at].piped
            && commands[at].runs != Runs::Perhaps
            && commands[at + 1..].iter().all(|later| later.runs == Runs::OnSuccess);
        Some(Self { kind, decides_outcome })
    }
}

fn kind(command: &Command) -> Option<CheckKind> {
    let program = command.program()?;
    if program == "git" {
        let verb = git::global_options(command).operands.first()?.literal()? == "commit";
        return verb.then_some(CheckKind::Commit);
    }
    let options = Options::parse(command.arguments(), "");
    if options.has("--help --version --dry-run --no-run --collect-only --list --listTests") {
        return None;
    }
    let words = options.operands.iter().map(Word::spelling).filter(|it| !it.starts_with('+'));
    let mut words = words.skip_while(|word| is_among(word, LAUNCH_WORDS)).peekable();
    let launches = is_among(program, LAUNCHERS) || program.starts_with("python") || program == "py";
    let launched = words.peek().copied().filter(|_| launches);
    if launched.is_some_and(|it| it.starts_with("python")) {
        words.next();
    }
    let first = words.next().unwrap_or_default();
    let is = |programs| is_among(program, programs) || launches && is_among(first, programs);
    let task = first.split(':').next().filter(|_| is_among(program, TASK_PROGRAMS));
    match task {
        _ if is(TEST_PROGRAMS) => Some(CheckKind::Test),
        Some("test" | "tests" | "nextest" | "spec") => Some(CheckKind::Test),
        _ if program == "node" && options.has("--test") => Some(CheckKind::Test),
        _ if first.ends_with("manage.py") && words.next() == Some("test") => Some(CheckKind::Test),
        Some("build" | "check") => Some(CheckKind::Build),
        Some(task) if program == "make" && !is_among(task, "all") && !task.is_empty() => None,
        _ => is(BUILD_PROGRAMS).then_some(CheckKind::Build),
    }
}

#[cfg(test)]
mod tests {
    use super::CheckKind::{Build, Commit, Test};
    use super::*;

    #[test]
    fn checks_are_told_by_their_program_and_believed_only_if_they_end_the_script() {
        for (text, wanted) in [
            ("python3 -m unittest", Some((Test, true))),
            ("cd api && uv run python -m pytest -q 2>&1", Some((Test, true))),
            ("cargo +nightly test && git commit -am done", Some((Test, true))),
            ("npm run test:unit", Some((Test, true))),
            ("npx vitest run", Some((Test, true))),
            ("pytest | tail -5", Some((Test, false))),
            ("go test ./... || true", Some((Test, false))),
            ("npm test; echo done", Some((Test, false))),
            ("git add -A && git -C . commit -m 'add a test'", Some((Commit, true))),
            ("cargo build --release", Some((Build, true))),
            ("make", Some((Build, true))),
            ("make clean", None),
            ("cargo test --no-run", None),
            ("pip install pytest", None),
            ("npm install jest", None),
            ("grep -r pytest tests", None),
            ("test -f Makefile", None),
        ] {
            assert_eq!(
                Check::of(text, Dialect::Bash).map(|it| (it.kind, it.decides_outcome)),
                wanted,
                "{text}"
            );
        }
    }
}
