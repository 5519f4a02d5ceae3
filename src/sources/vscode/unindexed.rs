//! Naming a history that has no index yet, from its folder's name: a hash of the file's URI.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::sources::Collector;
use crate::timeline::{Clue, KnownPaths, Lead, Name};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');
const LOCAL: &str = "file://";

/// The histories of one editor that lack an index.
pub struct UnindexedHistories {
    /// What its URIs may start with.
    origins: Arc<BTreeSet<String>>,
    histories: Vec<Arc<Unindexed>>,
}

#[derive(Debug)]
struct Unindexed {
    hash: String,
    origins: Arc<BTreeSet<String>>,
    /// Copies keep the file's extension, which guards against a collision of so short a hash.
    extensions: Vec<Option<OsString>>,
    on_disk: OnceLock<PathBuf>,
}

impl UnindexedHistories {
    /// `resources` are URIs by which this editor has named other files of this machine.
    pub fn new<'a>(resources: impl Iterator<Item = &'a str>) -> Self {
        let remote = resources.filter_map(|resource| {
            let (authority, _) = resource.strip_prefix("vscode-remote://")?.split_once('/')?;
            Some(format!("vscode-remote://{authority}"))
        });
        Self { origins: Arc::new(remote.chain([LOCAL.into()]).collect()), histories: Vec::new() }
    }

    pub fn add(&mut self, hash: &str, copies: &[PathBuf]) -> Name {
        let history = Arc::new(Unindexed {
            hash: hash.to_owned(),
            origins: self.origins.clone(),
            extensions: copies.iter().map(|copy| copy.extension().map(Into::into)).collect(),
            on_disk: OnceLock::new(),
        });
        if !copies.is_empty() {
            self.histories.push(history.clone());
        }
        Name::Clue(history)
    }

    /// Tries the user's present files too, once their folders have been listed.
    pub fn look_on_disk(self, collector: &Collector) {
        if !self.histories.is_empty() {
            collector.later(move |collector| self.try_listed_files(collector));
        }
    }

    fn try_listed_files(&self, collector: &Collector) {
        let by_hash: HashMap<_, _> = self.histories.iter().map(|it| (&it.hash, it)).collect();
        let extensions: HashSet<Option<&OsStr>> =
            self.histories.iter().flat_map(|it| &it.extensions).map(Option::as_deref).collect();
        for folder in collector.folders() {
            let names = folder.files.iter().map(Path::new);
            for name in names.filter(|name| extensions.contains(&name.extension())) {
                let file = folder.path.join(name);
                let forms = collector.host.map.recorded(&file);
                let uris = forms
                    .iter()
                    .filter_map(|form| form.to_str())
                    .flat_map(|form| self.origins.iter().map(move |origin| uri(origin, form)));
                let histories = uris.filter_map(|uri| by_hash.get(&hash(&uri)));
                for history in histories.filter(|history| history.allows(&file)) {
                    history.on_disk.get_or_init(|| file.clone());
                }
            }
        }
    }
}

impl Clue for Unindexed {
    fn follow(&self, known: &KnownPaths) -> Lead {
        let fitting = self.origins.iter().flat_map(|origin| {
            known.find(origin, |recorded| hash(&uri(origin, recorded)), &self.hash)
        });
        let fitting = fitting.filter(|path| self.allows(path)).chain(self.on_disk.get().cloned());
        Lead::among(Vec::from_iter(fitting.collect::<BTreeSet<_>>()))
    }

    fn allows(&self, path: &Path) -> bool {
        self.extensions.iter().any(|extension| extension.as_deref() == path.extension())
    }
}

/// The URI that the editor makes of a path.
fn uri(origin: &str, path: &str) -> String {
    let escaped = |part: &str| utf8_percent_encode(part, ESCAPED).to_string();
    if path.starts_with('/') {
        return format!("{origin}{}", escaped(path));
    }
    let path = path.replace('\\', "/");
    let (slash, path) = path.strip_prefix("//").map_or(("/", path.as_str()), |share| ("", share));
    let (drive_or_server, rest) = path.split_at(path.find('/').unwrap_or(0));
    format!("{origin}{slash}{}{}", escaped(&drive_or_server.to_lowercase()), escaped(rest))
}

/// The editor's string hash, in signed hexadecimal.
pub fn hash(uri: &str) -> String {
    let hash = uri
        .encode_utf16()
        .fold(149_417_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    format!("{}{:x}", if hash < 0 { "-" } else { "" }, hash.unsigned_abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folder_names_are_those_that_the_editor_makes() {
        assert_eq!(hash(&uri(LOCAL, "/home/dev/a.txt")), "7a28a433");
        let remote = uri("vscode-remote://wsl%2Bubuntu", "/home/dev/work/shop/notes/quick.txt");
        assert_eq!(hash(&remote), "-178655b");
        assert_eq!(uri(LOCAL, r"C:\Users\año 1.txt"), "file:///c%3A/Users/a%C3%B1o%201.txt");
        assert_eq!(uri(LOCAL, r"\\wsl$\Ubuntu\a"), "file://wsl%24/Ubuntu/a");
    }
}
