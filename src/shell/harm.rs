//! What a command would destroy.

use std::path::PathBuf;

use super::options::{Options, is_among};
use super::{Command, Discard, Find, Flow, Place, Word, find, git, programs};

#[derive(Clone, Debug)]
pub enum Harm {
    /// A folder goes only if the removal is recursive.
    Removes {
        place: Place,
        recursive: bool,
    },
    /// A file is emptied, or replaced as a whole.
    Overwrites(Place),
    /// A file is changed in place.
    Edits(Place),
    Moves(Transfer),
    Copies(Transfer),
    /// `find` removes or edits what it finds.
    Finds(Find),
    /// Git throws away work that is not committed.
    Discards(Discard),
    /// A script or an unknown program, which may do anything.
    CannotTell,
}

#[derive(Clone, Debug)]
pub struct Transfer {
    pub from: Vec<Place>,
    pub to: Place,
    pub landing: Landing,
    /// Files at the destination are replaced. `mv -n` spares them.
    pub replaces: bool,
    /// Files at the destination that the source lacks are removed, as by `rsync --delete`.
    pub mirrors: bool,
}

/// Where the sources of a transfer end up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landing {
    /// In the destination, under their own names.
    Inside,
    /// As the destination itself.
    Onto,
    /// Inside the destination if that is a folder, and otherwise onto it.
    Either,
}

impl Harm {
    /// The deepest paths that hold all that may be written or removed, where those are known.
    pub fn reach(&self) -> Vec<PathBuf> {
        let places = match self {
            Self::Removes { place, .. } | Self::Overwrites(place) | Self::Edits(place) => {
                vec![place]
            }
            Self::Moves(transfer) => transfer.from.iter().chain([&transfer.to]).collect(),
            Self::Copies(transfer) => vec![&transfer.to],
            Self::Finds(find) => find.roots.iter().collect(),
            Self::Discards(discard) if discard.paths.is_empty() => vec![&discard.folder],
            Self::Discards(discard) => discard.paths.iter().collect(),
            Self::CannotTell => Vec::new(),
        };
        places.into_iter().filter_map(Place::base).collect()
    }
}

/// `feeder` is the command whose output this one reads.
pub(super) fn of(command: &Command, feeder: Option<&Command>) -> Vec<Harm> {
    let truncated = command.redirects.iter().filter(|redirect| redirect.flow == Flow::Truncate);
    let mut harms = each(command, truncated.map(|redirect| &redirect.file), Harm::Overwrites);
    harms.extend(of_program(command, feeder));
    let is_device = |path: &PathBuf| path.starts_with("/dev") && !path.starts_with("/dev/shm");
    harms.retain(|harm| !matches!(harm, Harm::Overwrites(Place::Path(path)) if is_device(path)));
    harms
}

fn of_program(command: &Command, feeder: Option<&Command>) -> Vec<Harm> {
    let Some(program) = command.program() else {
        return command.words.first().map(|_| Harm::CannotTell).into_iter().collect();
    };
    let options = |valued| Options::parse(command.arguments(), valued);
    let overwrites = |words: &[Word]| each(command, words, Harm::Overwrites);
    let output = |valued, names| each(command, options(valued).values(names), Harm::Overwrites);
    match program {
        _ if command.arguments().first().is_some_and(|word| word.spelling() == "--help") => vec![],
        "rm" | "unlink" | "rimraf" => {
            let options = options("");
            let recursive = program == "rimraf" || options.has("-r -R --recursive");
            each(command, &options.operands, |place| Harm::Removes { place, recursive })
        }
        "shred" => {
            let files = options("-n -s --iterations --size").operands;
            each(command, &files, |place| Harm::Removes { place, recursive: false })
        }
        "mv" => transfer(command, &options(TRANSFER_VALUES)).map(Harm::Moves).into_iter().collect(),
        "cp" | "install" | "ln" => copy(command, program).map(Harm::Copies).into_iter().collect(),
        "rsync" => rsync(command),
        "tee" if options("").has("-a --append") => Vec::new(),
        "tee" => overwrites(&options("").operands),
        "truncate" => overwrites(&options("-s --size -r --reference").operands),
        "sort" => output("-o --output -k -t", "-o --output"),
        "curl" => output("-o --output -H -X -d -u -A -w", "-o --output"),
        "wget" => output("-O --output-document", "-O --output-document"),
        "dd" => overwrites(&command.arguments().iter().filter_map(dd_output).collect::<Vec<_>>()),
        "sed" | "gsed" | "perl" => edit_in_place(command, program),
        "find" => find::harms(command, None),
        "xargs" => xargs(command, feeder),
        "git" => git::harms(command),
        _ if programs::is_harmless(command) => Vec::new(),
        _ => vec![Harm::CannotTell],
    }
}

fn each<'a>(
    command: &Command,
    words: impl IntoIterator<Item = &'a Word>,
    harm: impl Fn(Place) -> Harm,
) -> Vec<Harm> {
    let places = words.into_iter().map(|word| command.cwd.place(word));
    places.filter(|place| *place != Place::Scratch).map(harm).collect()
}

fn dd_output(argument: &Word) -> Option<Word> {
    Some(Word::Literal(argument.literal()?.strip_prefix("of=")?.into()))
}

const TRANSFER_VALUES: &str = "-t --target-directory -S --suffix";

pub(super) fn transfer(command: &Command, options: &Options) -> Option<Transfer> {
    let (to, from, landing) = match options.value("-t --target-directory") {
        Some(folder) => (folder, &options.operands[..], Landing::Inside),
        None => {
            let (to, from) = options.operands.split_last()?;
            let landing = match from {
                [] => return None,
                _ if options.has("-T --no-target-directory") => Landing::Onto,
                [Word::Literal(_)] => Landing::Either,
                [_, _, ..] => Landing::Inside,
                [_] if to.spelling().ends_with('/') => Landing::Inside,
                [_] => Landing::Either,
            };
            (to, from, landing)
        }
    };
    Some(Transfer {
        from: from.iter().map(|word| command.cwd.place(word)).collect(),
        to: command.cwd.place(to),
        landing,
        replaces: !options.has("-n --no-clobber -b --backup"),
        mirrors: false,
    })
}

fn copy(command: &Command, program: &str) -> Option<Transfer> {
    let valued = match program {
        "install" => "-t --target-directory -m --mode -o --owner -g --group",
        _ => TRANSFER_VALUES,
    };
    let options = Options::parse(command.arguments(), valued);
    let transfer = transfer(command, &options)?;
    match program {
        "ln" => options.has("-f --force").then_some(Transfer { replaces: true, ..transfer }),
        "install" if options.has("-d --directory") => None,
        _ => Some(transfer).filter(|transfer| transfer.replaces),
    }
}

fn rsync(command: &Command) -> Vec<Harm> {
    let valued = "-e --rsh --exclude --include -f --filter --exclude-from --files-from";
    let options = Options::parse(command.arguments(), valued);
    let is_remote =
        |word: &Word| word.spelling().split('/').next().is_some_and(|s| s.contains(':'));
    let Some((to, from)) = options.operands.split_last() else { return Vec::new() };
    if options.has("-n --dry-run") || is_remote(to) {
        return Vec::new();
    }
    let mirrors = options.has("--delete --del --delete-before --delete-during --delete-after");
    let copy = |source: &Word| {
        let landing =
            if source.spelling().ends_with('/') { Landing::Onto } else { Landing::Either };
        let source = if is_remote(source) {
            Place::Unknown(source.spelling().into())
        } else {
            command.cwd.place(source)
        };
        let to = command.cwd.place(to);
        Harm::Copies(Transfer { from: vec![source], to, landing, replaces: true, mirrors })
    };
    from.iter().map(copy).collect()
}

fn edit_in_place(command: &Command, program: &str) -> Vec<Harm> {
    let scripts = if program == "perl" { "-e -E" } else { "-e --expression -f --file" };
    // `-i` takes the rest of its word as a suffix, and on macOS an empty word after it.
    let in_place = |word: &Word| {
        let text = word.spelling();
        let letters = text.strip_prefix('-').and_then(|letters| letters.split_once('i'));
        text.starts_with("--in-place")
            || letters.is_some_and(|(before, _)| before.chars().all(|c| "Ernszuplaw0".contains(c)))
    };
    if !command.arguments().iter().any(in_place) {
        return (program == "perl").then_some(Harm::CannotTell).into_iter().collect();
    }
    let is_other = |word: &&Word| !in_place(word) && word.literal() != Some("");
    let arguments: Vec<_> = command.arguments().iter().filter(is_other).cloned().collect();
    let options = Options::parse(&arguments, scripts);
    each(command, options.operands.iter().skip(usize::from(!options.has(scripts))), Harm::Edits)
}

fn xargs(command: &Command, feeder: Option<&Command>) -> Vec<Harm> {
    let options = Options::leading(command.arguments(), "-I -n -P -L -d -s -a -E");
    let mut words = options.operands.clone();
    if words.is_empty() {
        return Vec::new();
    }
    let marker = options.value("-I").map_or("{}", Word::spelling);
    if !words.iter().any(|word| word.spelling().contains(marker)) {
        words.push(Word::Literal(marker.into()));
    }
    let (effect, others) = find::effect_on_input(&command.cwd, &words, marker);
    match (effect, feeder.filter(|feeder| is_among(feeder.program().unwrap_or(""), "find"))) {
        (None, _) => others,
        (Some(effect), Some(feeder)) => [find::harms(feeder, Some(effect)), others].concat(),
        (Some(effect), None) => [vec![effect.on(Place::Unknown("xargs".into()))], others].concat(),
    }
}
