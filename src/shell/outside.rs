//! What commands do beyond the project's files, where no restore can reach.

use super::command::{Command, Script};
use super::harms::git;
use super::options::{Options, is_among};
use super::word::Word;

/// Programs, each with the words that make it act elsewhere. With none, it always may.
const ACT_ELSEWHERE: &[(&str, &str)] = &[
    ("npm pnpm yarn bun", "install i ci add remove uninstall update publish unpublish deploy"),
    (
        "pip pip3 pipx uv poetry conda mamba gem bundle composer cargo go",
        "install uninstall sync publish push yank",
    ),
    (
        "apt apt-get dnf yum zypper apk brew winget choco scoop snap",
        "install uninstall remove purge upgrade add del",
    ),
    ("twine", "upload"),
    ("gh glab", "create merge close delete edit comment upload"),
    ("docker podman docker-compose", "push run up down rm rmi prune stop kill"),
    ("kubectl helm", "apply create delete patch scale rollout install upgrade uninstall"),
    ("terraform tofu pulumi cdk", "apply destroy up deploy"),
    ("vercel netlify fly flyctl firebase wrangler serverless sam", "deploy publish delete destroy"),
    ("aws gcloud gsutil az heroku", "deploy create update delete rm mv cp sync"),
    (
        "prisma drizzle-kit supabase alembic rails rake",
        "migrate push reset upgrade downgrade db:migrate db:reset db:drop",
    ),
    ("systemctl launchctl service", "start stop restart enable disable load unload"),
    ("psql mysql mariadb mongo mongosh redis-cli dropdb createdb pg_restore", ""),
    ("ssh scp sftp sendmail", ""),
];

impl Script {
    /// The commands whose effects lie outside files, each once and in short: `git push`.
    pub fn outside_effects(&self) -> Vec<String> {
        let mut effects = Vec::new();
        for effect in self.commands.iter().filter_map(outside_effect) {
            if !effects.contains(&effect) {
                effects.push(effect);
            }
        }
        effects
    }
}

fn outside_effect(command: &Command) -> Option<String> {
    let program = command.program()?;
    let options = Options::parse(command.arguments(), "");
    if options.has("--help --version --dry-run") {
        return None;
    }
    let verb = match program {
        "git" => git::global_options(command)
            .operands
            .first()?
            .literal()
            .filter(|it| *it == "push")?
            .into(),
        "curl" => return sends_data(command).then(|| program.into()),
        "rsync" => return options.operands.last()?.is_remote().then(|| program.into()),
        "python" | "python3" | "py" if options.has("-m") => {
            return outside_effect(&Command { words: options.operands, ..Command::default() });
        }
        _ => {
            let (_, verbs) = ACT_ELSEWHERE.iter().find(|(names, _)| is_among(program, names))?;
            let words: Vec<_> = options.operands.iter().take(3).map(Word::spelling).collect();
            match words.iter().position(|word| is_among(word, verbs)) {
                Some(last) => words[..=last].join(" "),
                None => return verbs.is_empty().then(|| program.into()),
            }
        }
    };
    Some(format!("{program} {verb}"))
}

fn sends_data(curl: &Command) -> bool {
    let options = Options::parse(curl.arguments(), "-X --request -H -o -u -A -w -d -F -T");
    match options.value("-X --request") {
        Some(method) => !is_among(method.spelling(), "GET HEAD OPTIONS"),
        None => options.has("-d --data --data-raw --data-binary --json -F --form -T --upload-file"),
    }
}
