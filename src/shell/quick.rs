//! Checks that are far cheaper than parsing, for sifting thousands of commands.

use super::harms::git::{self, Kind};
use super::options::is_among;
use super::programs::READ_ONLY;
use super::tokens::tokens;

const DESTROYERS: &str =
    "rm unlink shred rimraf mv cp install ln rsync tee dd truncate -delete git-filter-repo";
const EDITORS: &str = "sed gsed perl sort curl wget";

/// False only if the text has no harm to find other than [`super::Harm::CannotTell`].
pub fn may_harm(text: &str) -> bool {
    let (mut is_git, mut previous) = (false, "");
    let destroys = tokens(text).any(|token| {
        is_git |= token == "git";
        let is_subcommand = token == "install" && is_among(previous, "npm pnpm yarn pip cargo");
        previous = token;
        (is_among(token, DESTROYERS) && !is_subcommand)
            || is_among(token, EDITORS)
            || (is_git && matches!(git::kind_of(token), Some(Kind::Changes(..))))
    });
    destroys || text.split('>').skip(1).any(may_be_file)
}

/// False only if the text surely writes no file outside `.git`, as `ls` and `git status` do not.
pub fn may_write(text: &str) -> bool {
    let Some(bare) = without_quoted_text(text) else { return true };
    let mut commands = bare.split([';', '|', '&', '\n', '(', ')', '`']);
    bare.split('>').skip(1).any(may_be_file) || !commands.all(only_reads)
}

/// Gives nothing where quotes cannot be paired at a glance, or may hold a command.
fn without_quoted_text(text: &str) -> Option<String> {
    if ["<<", "\\\"", "\\'", "$(", "`"].iter().any(|sign| text.contains(sign)) {
        return None;
    }
    let (mut bare, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['"', '\'']) {
        let (before, quoted) = rest.split_at(at);
        let (quote, inside) = quoted.split_at(1);
        bare.extend([before, "''"]);
        rest = inside.split_once(quote)?.1;
    }
    bare.push_str(rest);
    (!bare.contains('#')).then_some(bare)
}

fn only_reads(command: &str) -> bool {
    let mut words = command.split_whitespace();
    match words.next() {
        // What is left of `2>&1`.
        None | Some("1" | "2") => true,
        Some("git") => {
            let mut words = words.skip_while(|word| *word == "--no-pager");
            matches!(words.next().and_then(git::kind_of), Some(Kind::SparesFiles))
                && !words.any(|word| word.starts_with("--output"))
        }
        Some("find") => !words.any(|word| {
            ["-delete", "-exec", "-ok", "-fprint", "-fls"].iter().any(|it| word.starts_with(it))
        }),
        Some(program) => is_among(program, READ_ONLY),
    }
}

fn may_be_file(after_arrow: &str) -> bool {
    let target = after_arrow.trim_start();
    !["&1", "&2", "/dev/null"].iter().any(|harmless| target.starts_with(harmless))
}
