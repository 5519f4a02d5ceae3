//! What `.gitattributes` and the settings make git do to a file on its way into a blob.

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;
use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

use super::config::Config;
use super::objects::Objects;
use super::places;
use super::tree::Blob;
use crate::sources::Reporter;

/// How a file on disk may differ from its blob.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Conversion {
    /// A checkout writes CRLF where the blob has LF.
    pub crlf: bool,
    /// Git changed the encoding, or took out `$Id$` values.
    pub respelled: bool,
    /// Another program rewrote it, and may have encrypted it or left parts out.
    pub filtered: bool,
}

#[derive(Default)]
pub struct Attributes {
    patterns: GlobSet,
    /// One for each pattern. Later ones prevail.
    rules: Vec<Vec<Setting>>,
    autocrlf: bool,
    text_is_crlf: bool,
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
    /// Reads the attribute files among the tracked ones, as those on disk may be what was lost.
    pub fn read<'a>(
        store: Reporter,
        objects: &Arc<Objects>,
        git_dir: &Path,
        config: &Config,
        tracked: impl Iterator<Item = (&'a [u8], Blob)>,
    ) -> Self {
        let read = |(path, blob): (&'a [u8], Blob)| {
            let folder = path.strip_suffix(b".gitattributes")?;
            let is_whole_name = folder.is_empty() || folder.ends_with(b"/");
            Some((folder, is_whole_name.then(|| objects.get(store, blob.id))??.bytes))
        };
        let mut files: Vec<_> = tracked.filter_map(read).collect();
        files.sort_by_key(|(folder, _)| folder.len());
        let local = places::read_if_present(store, &git_dir.join("info/attributes"));
        files.extend(local.map(|text| (&b""[..], text)));

        let autocrlf = config.is_on("core.autocrlf");
        let is = |key, value: &[u8]| config.bytes(key).is_some_and(|it| it == value);
        let native_is_crlf = std::path::MAIN_SEPARATOR == '\\' && !is("core.eol", b"lf");
        let eol_is_crlf = native_is_crlf || is("core.eol", b"crlf");
        let text_is_crlf = autocrlf || (eol_is_crlf && !is("core.autocrlf", b"input"));
        Self { autocrlf, text_is_crlf, ..Self::parse(&files) }
    }

    fn parse(files: &[(&[u8], Vec<u8>)]) -> Self {
        let (mut patterns, mut rules) = (GlobSetBuilder::new(), Vec::new());
        for (folder, text) in files {
            let text = crate::text::decode(text).unwrap_or_default();
            for (pattern, rule) in text.lines().filter_map(|line| rule(folder, line)) {
                patterns.add(pattern);
                rules.push(rule);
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
        Conversion { crlf, respelled: ident || encoded, filtered }
    }
}

fn rule(folder: &[u8], line: &str) -> Option<(Glob, Vec<Setting>)> {
    let line = Some(line.trim()).filter(|line| !line.starts_with('#'))?;
    let (pattern, words) = match line.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"')?,
        None => line.split_once(char::is_whitespace)?,
    };
    let settings: Vec<_> = words.split_whitespace().filter_map(setting).collect();
    let anywhere = if pattern.contains('/') { "" } else { "**/" };
    let folder = globset::escape(&folder.to_str_lossy());
    let pattern = format!("{folder}{anywhere}{}", pattern.trim_start_matches('/'));
    let glob = GlobBuilder::new(&pattern).literal_separator(true).backslash_escape(true).build();
    Some((glob.ok().filter(|_| !settings.is_empty())?, settings))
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
