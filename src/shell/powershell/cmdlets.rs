//! What each cmdlet does, as Unix commands, and what it passes down the pipeline.

use super::arguments::{Argument, Arguments};
use crate::shell::command::{Command, Flow, Heredoc, Redirect};
use crate::shell::options::is_among;
use crate::shell::windows::{below, command, path, renamed, wildcards};
use crate::shell::word::Word;

type Meaning = fn(&Call) -> Outcome;

/// Each with its aliases, and the parameters whose names may be left out.
const CMDLETS: &[(&str, &str, Meaning)] = &[
    ("remove-item ri rm del erase rd rmdir", "path", remove),
    ("move-item mi mv move", "path destination", move_items),
    ("copy-item cpi cp copy", "path destination", copy_items),
    ("rename-item rni ren", "path newname", rename),
    ("set-content out-file", "path value", set_content),
    ("tee-object tee export-csv epcsv export-clixml", "path", export),
    ("add-content ac", "path value", |call| call.writes(call.paths(), Flow::Append, None)),
    ("clear-content clc", "path", |call| call.writes(call.paths(), Flow::Truncate, Some(&[]))),
    ("new-item ni", "path", new_item),
    ("invoke-webrequest iwr invoke-restmethod irm", "uri", download),
    ("get-childitem gci ls dir", "path filter", list),
    ("get-item gi resolve-path rvpa", "path", |call| Outcome::giving(call.paths())),
    ("get-content gc cat type", "path", show),
    ("join-path", "path childpath", join),
    ("write-output write echo", "value", |call| Outcome::giving(call.arguments.values("value"))),
    ("set-location sl cd chdir", "path", |call| Outcome::of(command("cd", call.paths()))),
    ("push-location pushd", "path", |call| Outcome::of(command("pushd", call.paths()))),
    ("pop-location popd", "", |_| Outcome::of(command("popd", []))),
];

/// By PowerShell's rules of naming, cmdlets with these verbs only look.
const LOOKING_VERBS: &str = "
    get test select sort group measure compare format write where split resolve convertto
    convertfrom";
const ONLY_LOOK: &str = "
    ? % foreach foreach-object where select sort group measure ft fl sls pwd gl gcm md mkdir sleep
    start-sleep out-null out-string out-host";

#[derive(Default)]
pub(super) struct Outcome {
    pub commands: Vec<Command>,
    /// What goes down the pipeline, if that is known.
    pub output: Option<Vec<Word>>,
}

struct Call<'a> {
    arguments: Arguments,
    input: Option<&'a [Word]>,
}

/// Gives nothing for a program, a script, or a cmdlet that is not known. `name` is in lower case.
pub(super) fn call(name: &str, given: &[Argument], input: Option<&[Word]>) -> Option<Outcome> {
    let Some((_, positional, meaning)) = CMDLETS.iter().find(|(names, ..)| is_among(name, names))
    else {
        let verb = name.split_once('-').filter(|_| !name.contains('.')).map(|(verb, _)| verb);
        let only_looks = verb.is_some_and(|it| is_among(it, LOOKING_VERBS));
        return (only_looks || is_among(name, ONLY_LOOK)).then(Outcome::default);
    };
    let call = Call { arguments: Arguments::bind(given, positional), input };
    Some(if call.arguments.has("whatif") { Outcome::default() } else { meaning(&call) })
}

/// A call of .NET's, such as `[IO.File]::Delete($path)`. `owner` and `name` are in lower case.
pub(super) fn method(owner: &str, name: &str, arguments: &[Word]) -> Vec<Command> {
    let paths = || arguments.iter().map(path);
    let is_of_files = owner.ends_with("io.file]") || owner.ends_with("io.directory]");
    let writes = |flow| paths().take(1).map(|file| write(file, flow, None)).collect();
    match name {
        "delete" if is_of_files => vec![command("rm -r --", paths().take(1))],
        "move" if is_of_files => vec![command("mv -T --", paths().take(2))],
        "copy" if is_of_files => vec![command("cp -T --", paths().take(2))],
        _ if is_of_files && name.starts_with("writeall") => writes(Flow::Truncate),
        _ if is_of_files && name.starts_with("appendall") => writes(Flow::Append),
        "delete" | "moveto" | "copyto" | "save" | "saveas" => vec![command(name, [])],
        _ => Vec::new(),
    }
}

/// Text written to a file. Its bytes are not known: they depend on PowerShell's version.
pub(super) fn write(file: Word, flow: Flow, lines: Option<&[Word]>) -> Command {
    let line = |word: &Word| Some(format!("{}\n", word.literal()?));
    let body = lines.and_then(|lines| lines.iter().map(line).collect::<Option<String>>());
    Command {
        redirects: vec![Redirect { descriptor: 1, flow, file }],
        heredoc: body.map(|body| Heredoc { body, is_literal: false }),
        ..command("Write-Output", [])
    }
}

impl Outcome {
    fn of(command: Command) -> Self {
        Self { commands: vec![command], output: None }
    }

    fn giving(output: Vec<Word>) -> Self {
        Self { commands: Vec::new(), output: Some(output) }
    }
}

impl Call<'_> {
    /// The files that it is given by name, or else through the pipeline.
    fn paths(&self) -> Vec<Word> {
        let mut paths: Vec<_> = self.arguments.values("path").iter().flat_map(wildcards).collect();
        paths.extend(self.arguments.values("literalpath").iter().map(path));
        if paths.is_empty() {
            paths.extend(self.input.into_iter().flatten().flat_map(wildcards));
        }
        // Such as `Env:` and `HKCU:`, which hold no files.
        let is_other_drive = |path: &Word| {
            let drive = path.literal().and_then(|text| text.split_once(':'));
            drive.is_some_and(|(name, _)| name.len() > 1 && name.chars().all(char::is_alphabetic))
        };
        paths.retain(|path| !is_other_drive(path));
        paths
    }

    /// What `-Filter` and `-Include` pick in these folders.
    fn picked_in(&self, folders: &[Word], names: &[Word]) -> Vec<Word> {
        let is_deep = self.arguments.has("recurse");
        let in_folder = |folder| names.iter().flat_map(move |name| below(folder, name, is_deep));
        folders.iter().flat_map(in_folder).collect()
    }

    fn writes(&self, files: Vec<Word>, flow: Flow, lines: Option<&[Word]>) -> Outcome {
        let commands = files.into_iter().map(|file| write(file, flow, lines)).collect();
        Outcome { commands, output: None }
    }

    fn transfers(&self, program: &str) -> Outcome {
        let to = self.arguments.values("destination").pop().unwrap_or(Word::Literal(".".into()));
        Outcome::of(command(program, self.paths().into_iter().chain([path(&to)])))
    }
}

fn show(call: &Call) -> Outcome {
    let is_part = call.arguments.has("totalcount head first tail last");
    Outcome::of(command(if is_part { "head" } else { "Get-Content" }, call.paths()))
}

fn remove(call: &Call) -> Outcome {
    let names = call.arguments.values("filter include");
    let paths = match call.paths() {
        paths if names.is_empty() => paths,
        paths => call.picked_in(&paths.iter().map(without_star).collect::<Vec<_>>(), &names),
    };
    Outcome::of(command(if call.arguments.has("recurse") { "rm -r --" } else { "rm --" }, paths))
}

/// `a\* -Include b` picks in `a`.
fn without_star(path: &Word) -> Word {
    match path {
        Word::Glob(pattern) if pattern == "*" => Word::Literal(".".into()),
        Word::Glob(pattern) => match pattern.strip_suffix("/*") {
            Some(folder) if !folder.contains(['*', '?', '[']) => Word::Literal(folder.into()),
            _ => path.clone(),
        },
        _ => path.clone(),
    }
}

fn move_items(call: &Call) -> Outcome {
    call.transfers(if call.arguments.has("force") { "mv --" } else { "mv -n --" })
}

fn copy_items(call: &Call) -> Outcome {
    call.transfers("cp --")
}

fn rename(call: &Call) -> Outcome {
    let names = call.paths().pop().zip(call.arguments.values("newname").pop());
    Outcome { commands: Vec::from_iter(names.map(|(old, new)| renamed(old, &new))), output: None }
}

fn set_content(call: &Call) -> Outcome {
    let given = call.arguments.values("value inputobject");
    let lines = if given.is_empty() { call.input } else { Some(&given[..]) };
    export(&Call { arguments: call.arguments.clone(), input: lines })
}

fn export(call: &Call) -> Outcome {
    let spares_old = call.arguments.has("append noclobber");
    let files = call.arguments.values("path literalpath").iter().map(path).collect();
    call.writes(files, if spares_old { Flow::Append } else { Flow::Truncate }, call.input)
}

/// With `-Force` it empties a file that is already there.
fn new_item(call: &Call) -> Outcome {
    let kind = call.arguments.values("itemtype type").pop();
    let is_file = kind.is_none_or(|kind| kind.spelling().starts_with(['f', 'F']));
    if !is_file || !call.arguments.has("force") || call.arguments.has("name") {
        return Outcome::default();
    }
    call.writes(call.paths(), Flow::Truncate, Some(&call.arguments.values("value")))
}

fn download(call: &Call) -> Outcome {
    let method = call.arguments.values("method").pop();
    let method = method.map_or("GET".into(), |method| method.spelling().to_uppercase());
    let file = call.arguments.values("outfile").pop();
    let to_file = file.iter().flat_map(|file| [Word::Literal("-o".into()), path(file)]);
    Outcome::of(command("curl -X", [Word::Literal(method)].into_iter().chain(to_file)))
}

fn list(call: &Call) -> Outcome {
    if call.arguments.has("exclude") {
        return Outcome::default();
    }
    let (mut paths, mut names) = (call.paths(), call.arguments.values("filter include"));
    if paths.is_empty() {
        paths.push(Word::Literal(".".into()));
    }
    if names.is_empty() {
        names.push(Word::Literal("*".into()));
    }
    let listed = |path: &Word| match path {
        Word::Glob(pattern) if !call.arguments.has("filter include") => {
            let (folder, name) = pattern.split_at(pattern.rfind('/').map_or(0, |at| at + 1));
            let any_depth = if call.arguments.has("recurse") { "**/" } else { "" };
            vec![Word::Glob(format!("{folder}{any_depth}{name}"))]
        }
        _ => call.picked_in(&[without_star(path)], &names),
    };
    Outcome::giving(paths.iter().flat_map(listed).collect())
}

fn join(call: &Call) -> Outcome {
    let parts = [call.arguments.values("path"), call.arguments.values("childpath")].concat();
    let parts: Option<Vec<_>> = parts.iter().map(Word::literal).collect();
    Outcome { commands: Vec::new(), output: parts.map(|it| vec![Word::Literal(it.join("/"))]) }
}
