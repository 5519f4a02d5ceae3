//! Programs that move or copy files from some places to another.

use crate::shell::command::Command;
use crate::shell::harm::{Harm, Placement, Transfer};
use crate::shell::options::Options;
use crate::shell::word::{Place, Word};

const TRANSFER_VALUES: &str = "-t --target-directory -S --suffix";

pub(super) fn mv(command: &Command) -> Option<Transfer> {
    between(command, &Options::parse(command.arguments(), TRANSFER_VALUES))
}

pub(super) fn between(command: &Command, options: &Options) -> Option<Transfer> {
    let (to, from, placement) = match options.value("-t --target-directory") {
        Some(folder) => (folder, &options.operands[..], Placement::Inside),
        None => {
            let (to, from) = options.operands.split_last()?;
            let placement = match from {
                [] => return None,
                _ if options.has("-T --no-target-directory") => Placement::Onto,
                [Word::Literal(_)] => Placement::Either,
                [_, _, ..] => Placement::Inside,
                [_] if to.spelling().ends_with('/') => Placement::Inside,
                [_] => Placement::Either,
            };
            (to, from, placement)
        }
    };
    Some(Transfer {
        from: from.iter().map(|word| command.cwd.place(word)).collect(),
        to: command.cwd.place(to),
        placement,
        replaces: !options.has("-n --no-clobber -b --backup"),
        mirrors: false,
    })
}

pub(super) fn copy(command: &Command, program: &str) -> Option<Transfer> {
    let valued = match program {
        "install" => "-t --target-directory -m --mode -o --owner -g --group",
        _ => TRANSFER_VALUES,
    };
    let options = Options::parse(command.arguments(), valued);
    let transfer = between(command, &options)?;
    match program {
        "ln" => options.has("-f --force").then_some(Transfer { replaces: true, ..transfer }),
        "install" if options.has("-d --directory") => None,
        _ => Some(transfer).filter(|transfer| transfer.replaces),
    }
}

pub(super) fn rsync(command: &Command) -> Vec<Harm> {
    let valued = "-e --rsh --exclude --include -f --filter --exclude-from --files-from";
    let options = Options::parse(command.arguments(), valued);
    let Some((to, from)) = options.operands.split_last() else { return Vec::new() };
    if options.has("-n --dry-run") || to.is_remote() {
        return Vec::new();
    }
    let mirrors = options.has("--delete --del --delete-before --delete-during --delete-after");
    let copy = |source: &Word| {
        let placement =
            if source.spelling().ends_with('/') { Placement::Onto } else { Placement::Either };
        let source = if source.is_remote() {
            Place::Unknown(source.spelling().into())
        } else {
            command.cwd.place(source)
        };
        let to = command.cwd.place(to);
        Harm::Copies(Transfer { from: vec![source], to, placement, replaces: true, mirrors })
    };
    from.iter().map(copy).collect()
}
