//! Git commands that throw away work which is not committed.

use super::options::{Options, is_among};
use super::{Command, Folder, Harm, Place, Word, harm};

#[derive(Clone, Debug)]
pub struct Discard {
    /// Where git runs: anywhere in the work tree.
    pub folder: Place,
    /// The files concerned; with none, the whole work tree.
    pub paths: Vec<Place>,
    pub work: Work,
    /// In `git checkout x`, `x` is a path only if it is not a revision.
    pub unless_revision: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Work {
    Untracked(Clean),
    /// Changes that are not staged.
    Unstaged,
    /// Changes, staged or not, and untracked files in the way of the revision's.
    Uncommitted {
        revision: Option<String>,
        /// Files that the revision lacks are left alone, as by `git checkout HEAD -- .`.
        spares_new: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clean {
    pub enters_folders: bool,
    pub takes_unignored: bool,
    pub takes_ignored: bool,
    pub takes_repositories: bool,
    /// Further patterns to ignore.
    pub excludes: Vec<String>,
}

/// Subcommands that leave uncommitted work alone, or refuse to run over it.
const HARMLESS: &str = "
    add blame branch cat-file check-ignore cherry-pick clone commit config describe diff fetch grep
    init log ls-files ls-remote ls-tree merge merge-base pull push rebase reflog remote rev-list
    rev-parse revert shortlog show show-ref stash status tag version";

pub(super) fn harms(command: &Command) -> Vec<Harm> {
    let global = Options::leading(command.arguments(), "-C -c --git-dir --work-tree");
    let folders = global.values("-C").chain(global.values("--work-tree"));
    let cwd = folders.fold(command.cwd.clone(), |cwd, folder| cwd.enter(folder));
    let Some((name, arguments)) = global.operands.split_first() else { return Vec::new() };
    let name = name.spelling();
    let valued = match name {
        "clean" => "-e --exclude",
        "restore" => "-s --source",
        _ => "-b -B -c -C --orphan",
    };
    let options = Options::parse(arguments, valued);
    let is_forced = options.has("-f --force --discard-changes");
    let first = options.operands.first();
    let harm = match name {
        _ if options.has("-n --dry-run -h --help") || cwd == Folder::Scratch => None,
        "clean" => Some(clean(&cwd, &options)),
        "reset" => options.has("--hard").then(|| discard(&cwd, &[], uncommitted(first))),
        "switch" => is_forced.then(|| discard(&cwd, &[], uncommitted(first))),
        "checkout" => checkout(&cwd, &options, is_forced),
        "restore" => restore(&cwd, &options),
        "rm" => (is_forced && !options.has("--cached") && first.is_some())
            .then(|| discard(&cwd, &options.operands, uncommitted(None))),
        "mv" => harm::transfer(&Command { cwd, ..Command::default() }, &options)
            .map(|transfer| Harm::Moves(harm::Transfer { replaces: is_forced, ..transfer })),
        "worktree" => match &options.operands[..] {
            [verb, tree] if verb.spelling() == "remove" && is_forced => {
                Some(Harm::Removes { place: cwd.place(tree), recursive: true })
            }
            _ => None,
        },
        _ if is_among(name, HARMLESS) && !options.has("--abort --skip") => None,
        _ => Some(Harm::CannotTell),
    };
    harm.into_iter().collect()
}

fn clean(cwd: &Folder, options: &Options) -> Harm {
    let has_paths = !options.operands.is_empty();
    let work = Work::Untracked(Clean {
        enters_folders: options.has("-d") || has_paths,
        takes_unignored: !options.has("-X"),
        takes_ignored: options.has("-x -X"),
        takes_repositories: options.count("-f --force") > 1,
        excludes: options.values("-e --exclude").map(|word| word.spelling().into()).collect(),
    });
    match options.has("-f --force -i --interactive") {
        // It refuses, unless the repository is set to need no force.
        false => Harm::CannotTell,
        true if has_paths => discard(cwd, &options.operands, work),
        true => discard(cwd, &[Word::Literal(".".into())], work),
    }
}

fn checkout(cwd: &Folder, options: &Options, is_forced: bool) -> Option<Harm> {
    let operands = &options.operands[..];
    let makes_branch = options.has("-b -B --orphan --detach");
    let (revision, paths) = match (options.before_dashes, operands) {
        (Some(count), _) => (operands[..count].first(), &operands[count..]),
        _ if makes_branch => (operands.first(), &[][..]),
        (None, []) => (None, operands),
        (None, [first, rest @ ..]) if !looks_like_path(first) => (Some(first), rest),
        (None, _) => (None, operands),
    };
    match (revision, paths) {
        (_, []) if is_forced => Some(discard(cwd, &[], uncommitted(revision))),
        (Some(Word::Literal(name)), []) if options.before_dashes.is_none() && !makes_branch => {
            let unless_revision = Some(name.clone());
            Some(Harm::Discards(Discard { unless_revision, ..new(cwd, operands, Work::Unstaged) }))
        }
        (_, []) => None,
        (None, _) => Some(discard(cwd, paths, Work::Unstaged)),
        // The first word may be a path too. If it is not, it matches no file.
        (Some(revision @ Word::Literal(_)), _) if options.before_dashes.is_none() => {
            Some(discard(cwd, operands, overlay(revision)))
        }
        (Some(revision), _) => Some(discard(cwd, paths, overlay(revision))),
    }
}

/// Whether git would refuse the word as the name of a branch.
fn looks_like_path(word: &Word) -> bool {
    let text = word.spelling();
    text.starts_with(['.', '/', ':']) || text.ends_with('/') || text.contains('*')
}

fn restore(cwd: &Folder, options: &Options) -> Option<Harm> {
    let (source, is_staged) = (options.value("-s --source"), options.has("-S --staged"));
    if options.operands.is_empty() || (is_staged && !options.has("-W --worktree")) {
        return None;
    }
    let work = if is_staged || source.is_some() { uncommitted(source) } else { Work::Unstaged };
    Some(discard(cwd, &options.operands, work))
}

fn uncommitted(revision: Option<&Word>) -> Work {
    Work::Uncommitted {
        revision: revision.and_then(Word::literal).map(Into::into),
        spares_new: false,
    }
}

fn overlay(revision: &Word) -> Work {
    Work::Uncommitted { revision: revision.literal().map(Into::into), spares_new: true }
}

fn discard(cwd: &Folder, paths: &[Word], work: Work) -> Harm {
    Harm::Discards(new(cwd, paths, work))
}

fn new(cwd: &Folder, paths: &[Word], work: Work) -> Discard {
    let place = |word: &Word| match word {
        // Git matches what the shell did not, and its `*` reaches into folders.
        Word::Literal(text) if text.contains(['*', '?']) => {
            let (folder, name) = text.split_at(text.rfind('/').map_or(0, |at| at + 1));
            let any_depth = if name.starts_with('*') { "**/" } else { "" };
            cwd.place(&Word::Glob(format!("{folder}{any_depth}{name}")))
        }
        _ => cwd.place(word),
    };
    // Magic such as `:/` or `:!x` is taken to mean everything.
    let has_magic = paths.iter().any(|word| word.spelling().starts_with(':'));
    Discard {
        folder: cwd.place(&Word::Literal(".".into())),
        paths: paths.iter().filter(|_| !has_magic).map(place).collect(),
        work,
        unless_revision: None,
    }
}
