//! Checks that are far cheaper than parsing, for sifting thousands of commands.

use super::options::is_among;

const DESTROYERS: &str = "rm unlink shred rimraf mv cp install ln rsync tee dd truncate -delete";
const EDITORS: &str = "sed gsed perl sort curl wget";
const GIT_DESTROYERS: &str = "clean reset checkout restore switch remove";

/// False only if the text has no harm to find other than [`super::Harm::CannotTell`].
pub fn may_harm(text: &str) -> bool {
    let (mut is_git, mut previous) = (false, "");
    let destroys = tokens(text).any(|token| {
        is_git |= token == "git";
        let is_subcommand = token == "install" && is_among(previous, "npm pnpm yarn pip cargo");
        previous = token;
        (is_among(token, DESTROYERS) && !is_subcommand)
            || is_among(token, EDITORS)
            || (is_git && is_among(token, GIT_DESTROYERS))
    });
    destroys || text.split('>').skip(1).any(may_be_file)
}

/// Whether one of these programs is named anywhere in the text.
pub fn mentions(text: &str, programs: &[&str]) -> bool {
    tokens(text).any(|token| programs.contains(&token))
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
        .filter(|token| !token.is_empty())
}

fn may_be_file(after_arrow: &str) -> bool {
    let target = after_arrow.trim_start();
    !["&1", "&2", "/dev/null"].iter().any(|harmless| target.starts_with(harmless))
}
