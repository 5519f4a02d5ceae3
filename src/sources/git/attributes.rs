//! What `.gitattributes` and the settings make git do to a file on its way into a blob.

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};
use hashbrown::{HashMap, HashSet};

use super::config::Config;
use super::objects::Objects;
use super::places::{self, Root};
use super::tree::Blob;
use crate::sources::Reporter;

const FILE_NAME: &[u8] = b".gitattributes";
/// The folder that holds the whole work tree.
const TOP: &[u8] = b"";
/// Starts a line that gives a name to a list of attributes.
const MACRO: &str = "[attr]";

type Macros<'a> = HashMap<&'a str, &'a str>;

/// How a file on disk may differ from its blob.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conversion {
    /// A checkout writes CRLF where the blob has LF.
    pub crlf: bool,
    /// Git changed the encoding, or took out `$Id$` values.
    pub respelled: bool,
    /// Another program rewrote it, and may have encrypted it or left parts out.
    pub filtered: bool,
    /// A link is checked out as a plain file that holds where it leads, as is usual on Windows.
    pub links_are_files: bool,
}

#[derive(Default)]
pub struct Attributes {
    patterns: GlobSet,
    /// One for each pattern. Later ones prevail.
    rules: Vec<Vec<Setting>>,
    autocrlf: bool,
    text_is_crlf: bool,
    links_are_files: bool,
}

/// An attribute that matters here. `None` takes back what an earlier line said.
#[derive(Clone, Copy)]
enum Setting {
    Text(Option<bool>),
    Crlf(Option<bool>),
    Ident(bool),
    Encoded(bool),
    Filtered(bool),
}

impl Attributes {
    /// Reads the tracked attribute files as well as those on disk, which may be what was lost.
    pub fn read<'a>(
        store: Reporter,
        objects: &Arc<Objects>,
        (git_dir, root): (&Path, &Root),
        config: &Config,
        tracked: impl Iterator<Item = (&'a [u8], Blob)>,
    ) -> Self {
        let (mut files, mut folders) = (Vec::new(), HashSet::new());
        for (path, blob) in tracked {
            let (folder, name) = path.split_at(path.rfind_byte(b'/').map_or(0, |slash| slash + 1));
            if name == FILE_NAME {
                files.extend(objects.get(store, blob.id).map(|object| (folder, object.bytes)));
            }
            if folders.insert(folder) {
                let above = folder.find_iter("/").map(|slash| &folder[..=slash]);
                folders.extend(above.chain([TOP]));
            }
        }
        let on_disk = |folder: &'a [u8]| {
            Some((
                folder,
                places::read_if_present(store, &root.join(&[folder, FILE_NAME].concat())?)?,
            ))
        };
        files.extend(folders.into_iter().filter_map(on_disk));
        files.sort_by_key(|&(folder, _)| (folder.len(), folder));
        files.dedup();
        let for_all = |file: &Path| Some((TOP, places::read_if_present(store, file)?));
        let global = config.attribute_files(&store.collector.host);
        files.splice(..0, global.iter().filter_map(|file| for_all(file)));
        files.extend(for_all(&git_dir.join("info/attributes")));

        let autocrlf = config.is_on("core.autocrlf");
        let is = |key, value: &[u8]| config.bytes(key).is_some_and(|it| it == value);
        let native_is_crlf = std::path::MAIN_SEPARATOR == '\\' && !is("core.eol", b"lf");
        let eol_is_crlf = native_is_crlf || is("core.eol", b"crlf");
        let text_is_crlf = autocrlf || (eol_is_crlf && !is("core.autocrlf", b"input"));
        let links_are_files = config.is_off("core.symlinks");
        Self { autocrlf, text_is_crlf, links_are_files, ..Self::parse(&files) }
    }

    fn parse(files: &[(&[u8], Vec<u8>)]) -> Self {
        let texts: Vec<_> =
            files.iter().map(|(folder, text)| (*folder, text.to_str_lossy())).collect();
        let lines = texts.iter().flat_map(|(folder, text)| {
            let lines = text.trim_start_matches('\u{feff}').lines().filter_map(split_line);
            lines.map(|(pattern, words)| (*folder, pattern, words))
        });
        let (macros, lines): (Vec<_>, Vec<_>) = lines.partition(|line| line.1.starts_with(MACRO));
        let macros = macros.into_iter().filter(|&(folder, ..)| folder == TOP);
        let macros: Macros = macros.map(|(_, name, words)| (&name[MACRO.len()..], words)).collect();
        let (mut patterns, mut rules) = (GlobSetBuilder::new(), Vec::new());
        for (folder, pattern, words) in lines {
            let settings = settings(words, &macros);
            if let Some(glob) = (!settings.is_empty()).then(|| glob(folder, pattern)).flatten() {
                patterns.add(glob);
                rules.push(settings);
            }
        }
        Self { patterns: patterns.build().unwrap_or_default(), rules, ..Self::default() }
    }

    /// For bytes with no name, only the rules for `*` can be applied.
    pub fn of_any_file(&self) -> Conversion {
        self.conversion(b"-")
    }

    pub fn conversion(&self, path: &[u8]) -> Conversion {
        let (mut text, mut crlf) = (None, None);
        let (mut ident, mut encoded, mut filtered) = (false, false, false);
        for rule in self.patterns.matches(path.to_path_lossy()) {
            for &setting in &self.rules[rule] {
                match setting {
                    Setting::Text(value) => text = value,
                    Setting::Crlf(value) => crlf = value,
                    Setting::Ident(value) => ident = value,
                    Setting::Encoded(value) => encoded = value,
                    Setting::Filtered(value) => filtered = value,
                }
            }
        }
        let crlf = match text {
            Some(true) => crlf.unwrap_or(self.text_is_crlf),
            Some(false) => false,
            None => crlf.unwrap_or(self.autocrlf),
        };
        Conversion {
            crlf,
            respelled: ident || encoded,
            filtered,
            links_are_files: self.links_are_files,
        }
    }
}

/// A line's pattern, and its attributes.
fn split_line(line: &str) -> Option<(&str, &str)> {
    let line = Some(line.trim()).filter(|line| !line.starts_with('#'))?;
    match line.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => line.split_once(char::is_whitespace),
    }
}

fn glob(folder: &[u8], pattern: &str) -> Option<Glob> {
    let anywhere = if pattern.contains('/') { "" } else { "**/" };
    let folder = globset::escape(&folder.to_str_lossy());
    let pattern = format!("{folder}{anywhere}{}", pattern.trim_start_matches('/'));
    GlobBuilder::new(&pattern).literal_separator(true).backslash_escape(true).build().ok()
}

/// Later words prevail, so they are taken last to first, and a macro counts only where it last stands.
fn settings(words: &str, macros: &Macros) -> Vec<Setting> {
    let mut waiting: Vec<_> = words.split_whitespace().collect();
    let (mut settings, mut expanded) = (Vec::new(), HashSet::new());
    while let Some(word) = waiting.pop() {
        match macros.get(word) {
            Some(words) if expanded.insert(word) => waiting.extend(words.split_whitespace()),
            Some(_) => {}
            None => settings.extend(setting(word)),
        }
    }
    settings.reverse();
    settings
}

fn setting(word: &str) -> Option<Setting> {
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    let is_set = !name.starts_with(['-', '!']);
    Some(match name.trim_start_matches(['-', '!']) {
        "text" | "crlf" => Setting::Text((!name.starts_with('!')).then_some(is_set)),
        "binary" if is_set => Setting::Text(Some(false)),
        "eol" => Setting::Crlf(is_set.then_some(value == "crlf")),
        "ident" => Setting::Ident(is_set),
        "working-tree-encoding" => Setting::Encoded(is_set),
        // An LFS pointer is known by its content, and followed.
        "filter" => Setting::Filtered(is_set && value != "lfs"),
        _ => return None,
    })
}

#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    Attributes::parse(&[(b"", bytes.into())]).conversion(b"src/a.txt");
}
