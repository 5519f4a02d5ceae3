//! Dependencies point down the list of top folders, and no files import each other in a circle.
//!
//! A name is followed through every `use` to the file that defines it, so a `mod.rs` that only
//! passes names on depends on nothing. Code for tests is left out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Each may use only those after it. `docs/architecture.md` says what they are for.
const TOP_DOWN: &[&str] = &[
    "cli", "tui", "guard", "demo", "words", "restore", "search", "diff", "writers", "history",
    "scan", "sources", "vault", "timeline", "shell", "config", "content", "document", "host",
    "disk", "text",
];

/// A module or an item, as `["vault", "journal"]`.
type Name = Vec<String>;
/// For each file, those that it uses.
type Imports = BTreeMap<String, BTreeSet<String>>;

#[test]
fn dependencies_point_down() {
    let rank = |file: &str| {
        let top = file.split(['/', '.']).next().unwrap();
        TOP_DOWN.iter().position(|it| *it == top).unwrap_or_else(|| panic!("{top} is not listed"))
    };
    let mut upwards = Vec::new();
    for (file, used) in Crate::read().imports().iter().filter(|(file, _)| *file != "lib.rs") {
        let above = used.iter().filter(|used| rank(used) < rank(file));
        upwards.extend(above.map(|used| format!("{file} uses {used}")));
    }
    assert!(upwards.is_empty(), "\n{}", upwards.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let links = links_in_circles(&Crate::read().imports());
    assert!(links.is_empty(), "\n{}", links.join("\n"));
}

#[test]
fn a_circle_is_seen_through_re_exports_and_macros_but_not_through_tests() {
    let mut sample = Crate::default();
    sample.add("a/mod.rs", "mod x; mod y; mod z; pub use x::X; pub use self::{y::Y as W, z::Z};");
    sample.add("a/x.rs", "use super::{W, Z}; pub struct X(W, Z);");
    sample.add("a/y.rs", "pub struct Y; fn f() { dbg!(crate::a::X::new()); }");
    sample.add("a/z.rs", "pub struct Z; #[cfg(test)] mod tests { use crate::a::X; }");
    assert_eq!(links_in_circles(&sample.imports()), ["a/x.rs uses a/y.rs", "a/y.rs uses a/x.rs"]);
}

fn links_in_circles(imports: &Imports) -> Vec<String> {
    let leads_to = |from: &String, to: &String| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![from]);
        while let Some(file) = pending.pop() {
            pending.extend(imports.get(file).into_iter().flatten().filter(|it| seen.insert(*it)));
        }
        seen.contains(to)
    };
    let links = imports.iter().flat_map(|(file, used)| used.iter().map(move |used| (file, used)));
    let circular = links.filter(|(file, used)| leads_to(used, file));
    circular.map(|(file, used)| format!("{file} uses {used}")).collect()
}

#[derive(Default)]
struct Crate {
    /// The file that each module is written in.
    files: BTreeMap<Name, String>,
    /// What a name that a module imports stands for. There may be one for each system.
    aliases: BTreeMap<(Name, String), Vec<Name>>,
    /// Each path that a module spells, other than to pass it on.
    mentions: BTreeSet<(Name, Name)>,
}

impl Crate {
    fn read() -> Self {
        let (mut this, src) = (Self::default(), Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        for entry in walkdir::WalkDir::new(&src).into_iter().map(Result::unwrap) {
            let file =
                entry.path().strip_prefix(&src).unwrap().to_str().unwrap().replace('\\', "/");
            let is_left_out = |part| ["tests", "testing", "main"].contains(&part);
            if file.ends_with(".rs") && !file.split(['/', '.']).any(is_left_out) {
                this.add(&file, &std::fs::read_to_string(entry.path()).unwrap());
            }
        }
        this
    }

    fn add(&mut self, file: &str, code: &str) {
        let parts = file.trim_end_matches(".rs").split('/');
        let module: Name =
            parts.filter(|it| !["mod", "lib"].contains(it)).map(Into::into).collect();
        self.files.insert(module.clone(), file.into());
        self.add_code(&module, code.parse().unwrap());
    }

    fn add_code(&mut self, module: &Name, code: TokenStream) {
        let tokens = Vec::from_iter(code);
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            rest = match rest {
                [TokenTree::Group(attribute), item @ ..] if is_for_tests(attribute.stream()) => {
                    &item[item.iter().position(ends_item).map_or(item.len(), |end| end + 1)..]
                }
                [word, name, TokenTree::Group(body), rest @ ..] if is(word, "mod") => {
                    let inner = [module.clone(), vec![name.to_string()]].concat();
                    self.files.insert(inner.clone(), self.files[module].clone());
                    self.add_code(&inner, body.stream());
                    rest
                }
                [public, word, tree @ ..] | [public, _, word, tree @ ..]
                    if is(public, "pub") && is(word, "use") =>
                {
                    self.add_use(module, tree, false)
                }
                // The other `use` is that of a return type, as in `impl Iterator + use<>`.
                [word, tree @ ..] if is(word, "use") && !is(&tree[0], "<") => {
                    self.add_use(module, tree, true)
                }
                [before, TokenTree::Ident(_), rest @ ..]
                    if is(before, ".") || is(before, "mod") =>
                {
                    rest
                }
                [TokenTree::Ident(_), ..] => {
                    let (path, rest) = split_path(rest);
                    // A name by itself is local, or else counts where it is imported.
                    self.mentions.extend((path.len() > 1).then(|| (module.clone(), path)));
                    rest
                }
                [TokenTree::Group(group), rest @ ..] => {
                    self.add_code(module, group.stream());
                    rest
                }
                _ => &rest[1..],
            };
        }
    }

    fn add_use<'t>(
        &mut self,
        module: &Name,
        tree: &'t [TokenTree],
        is_own: bool,
    ) -> &'t [TokenTree] {
        let (tree, rest) = tree.split_at(tree.iter().position(|it| is(it, ";")).unwrap_or(0));
        for (alias, path) in imported(&[], tree) {
            self.mentions.extend(is_own.then(|| (module.clone(), path.clone())));
            self.aliases.entry((module.clone(), alias)).or_default().push(path);
        }
        rest
    }

    fn imports(&self) -> Imports {
        let mut imports = Imports::new();
        for (module, path) in &self.mentions {
            let file = &self.files[module];
            let used = self.definitions(module, path, true, MAX_STEPS).into_iter();
            let used = used.filter(|used| used != "lib.rs");
            imports.entry(file.clone()).or_default().extend(used.filter(|used| used != file));
        }
        imports
    }

    /// The files that define what `path` names in `module`. A module by itself is defined nowhere.
    fn definitions(
        &self,
        module: &[String],
        path: &[String],
        is_start: bool,
        steps: u32,
    ) -> Vec<String> {
        let (Some((first, rest)), Some(steps)) = (path.split_first(), steps.checked_sub(1)) else {
            return Vec::new();
        };
        let child = [module, &path[..1]].concat();
        let is_child = self.files.contains_key(&child);
        let aliases = self.aliases.get(&(module.to_vec(), first.clone()));
        let targets: Vec<_> =
            aliases.into_iter().flatten().filter(|it| it[..] != path[..1]).collect();
        match first.as_str() {
            "crate" => self.definitions(&[], rest, false, steps),
            "self" => self.definitions(module, rest, false, steps),
            "super" => self.definitions(&module[..module.len() - 1], rest, false, steps),
            _ if is_child && (!rest.is_empty() || targets.is_empty()) => {
                self.definitions(&child, rest, false, steps)
            }
            _ if targets.is_empty() => {
                Vec::from_iter((!is_start).then(|| self.files[module].clone()))
            }
            _ => (targets.into_iter())
                .flat_map(|target| self.definitions(module, &[target, rest].concat(), true, steps))
                .collect(),
        }
    }
}

/// Ends the search at another crate's item that has its crate's name.
const MAX_STEPS: u32 = 24;

/// The names that a `use` tree brings in, each with its path.
fn imported(prefix: &[String], tree: &[TokenTree]) -> Vec<(String, Name)> {
    let (path, rest) = split_path(tree);
    let mut path = [prefix, &path].concat();
    path.pop_if(|last| last == "self" && !prefix.is_empty());
    match rest {
        [.., TokenTree::Group(list)] => Vec::from_iter(list.stream())
            .split(|token| is(token, ","))
            .filter(|branch| !branch.is_empty())
            .flat_map(|branch| imported(&path, branch))
            .collect(),
        [.., star] if is(star, "*") => vec![("*".into(), [path, vec!["*".into()]].concat())],
        [.., alias] => vec![(alias.to_string(), path)],
        [] => Vec::from_iter(path.last().map(|last| (last.clone(), path.clone()))),
    }
}

/// The path that the tokens start with, and what follows it.
fn split_path(tokens: &[TokenTree]) -> (Name, &[TokenTree]) {
    match tokens {
        [TokenTree::Ident(first), a, b, rest @ ..] if is(a, ":") && is(b, ":") => {
            let (path, rest) = split_path(rest);
            ([vec![first.to_string()], path].concat(), rest)
        }
        [TokenTree::Ident(last), rest @ ..] => (vec![last.to_string()], rest),
        _ => (Name::new(), tokens),
    }
}

fn is_for_tests(attribute: TokenStream) -> bool {
    let starts_with_cfg = attribute.clone().into_iter().next().is_some_and(|it| is(&it, "cfg"));
    let condition = || attribute.to_string().replace(' ', "");
    starts_with_cfg
        && ["cfg(test)", "cfg(fuzzing)", "cfg(any(test,fuzzing))"].contains(&&*condition())
}

fn ends_item(token: &TokenTree) -> bool {
    is(token, ";")
        || matches!(token, TokenTree::Group(body) if body.delimiter() == Delimiter::Brace)
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(word) => word == text,
        TokenTree::Punct(mark) => text.as_bytes() == [mark.as_char() as u8],
        _ => false,
    }
}
