//! Programs that tidy source files in place.

use std::sync::LazyLock;

use hashbrown::HashSet;

use super::command::Command;
use super::options::is_among;
use super::word::{Place, Word};

/// Each with the words of which one makes it write. With none, it writes unless told not to.
const FORMATTERS: &[(&str, &str)] = &[
    ("black blue isort rustfmt stylua ktfmt swiftformat oxfmt mdformat", ""),
    ("gofmt goimports gofumpt shfmt prettier", "-w --write"),
    ("clang-format yapf autopep8 autoflake google-java-format", "-i --in-place --replace"),
    ("eslint stylelint oxlint markdownlint golangci-lint swiftlint standard", "--fix"),
    ("rubocop standardrb", "-a -A --autocorrect --autocorrect-all --fix"),
    ("biome", "--write --apply --fix"),
    ("ruff", "format --fix"),
    ("php-cs-fixer", "fix"),
    ("cargo go deno dprint terraform tofu zig dart mix dotnet", "fmt format --fix"),
    ("make just task mise npm pnpm yarn bun", "fmt format prettier lint:fix format:fix --fix"),
];
const ONLY_CHECKS: &str = "--check --check-only --diff --dry-run --verify-no-changes -check";
/// What may stand before a formatter's name.
const LAUNCHERS: &str =
    "python python3 py uv uvx poetry pipx pdm bundle bunx pnpm yarn run exec -m";

impl Command {
    /// If it is a formatter, the files and folders in which it may rewrite any file.
    pub fn formats(&self) -> Option<Vec<Place>> {
        let words = self.program().into_iter().chain(self.arguments().iter().map(Word::spelling));
        let words: Vec<_> = words.collect();
        let launchers = words.iter().take_while(|word| is_among(word, LAUNCHERS)).count();
        let writes = |start: &usize| {
            let Some((program, rest)) = words[*start..].split_first() else { return false };
            let has = |choices| rest.iter().any(|word| is_among(word, choices));
            let mut known = FORMATTERS.iter().filter(|(names, _)| is_among(program, names));
            known.any(|(_, needs)| needs.is_empty() || has(needs)) && !has(ONLY_CHECKS)
        };
        let start = (0..=launchers).rfind(writes)?;
        // Any other word may be a subcommand or an option's value.
        let is_path = |word: &&Word| {
            !word.spelling().starts_with('-') && word.spelling().contains(['.', '/', '*'])
        };
        let arguments = self.arguments().get(start..)?;
        let mut operands = arguments.iter().filter(|word| !word.spelling().starts_with('-'));
        let is_plain = |word: &Word| is_among(word.spelling(), "fmt format check lint fix run");
        let is_exact = operands.all(|it| is_plain(it) || (is_path(&it) && it.literal().is_some()));
        let named = arguments.iter().filter(is_path).filter(|it| !it.spelling().ends_with("..."));
        let named: Vec<_> = named.map(|word| self.cwd.place(word)).collect();
        Some(if is_exact && !named.is_empty() { named } else { vec![self.cwd.as_place()] })
    }
}

/// False only if the text runs no formatter.
pub fn may_format(text: &str) -> bool {
    static SIGNS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let signs =
            FORMATTERS.iter().map(|&(names, needs)| if needs.is_empty() { names } else { needs });
        signs.flat_map(str::split_ascii_whitespace).collect()
    });
    super::quick::tokens(text).any(|token| SIGNS.contains(token))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::shell::{self, Surroundings};

    #[test]
    fn a_formatter_reaches_what_it_names_and_a_check_reaches_nothing() {
        let cases = [
            ("gofmt -w .", Some("/p")),
            ("gofmt -l .", None),
            ("npx prettier --write src/a.ts", Some("/p/src/a.ts")),
            ("uv run ruff format src/a.py tests", Some("/p")),
            ("python3 -m black src/", Some("/p/src")),
            ("cargo fmt --all", Some("/p")),
            ("cargo fmt --check", None),
            ("go fmt ./...", Some("/p")),
            ("pnpm run lint:fix", Some("/p")),
            ("make test", None),
        ];
        for (text, expected) in cases {
            let cwd = Some(Path::new("/p"));
            let script = shell::read(text, Surroundings { cwd, ..Surroundings::default() });
            let place = script.commands[0].formats().and_then(|places| places[0].base());
            assert_eq!(place.as_deref(), expected.map(Path::new), "{text}");
            assert!(expected.is_none() || super::may_format(text), "{text}");
        }
    }
}
