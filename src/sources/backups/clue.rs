//! From what a copy's name keeps of a path to the paths that fit it.
//!
//! Only a whole path can be certain. A base name or a relative path may belong to a file that is
//! gone without a trace, so even a single match is a guess until equal bytes bear it out.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::unflatten::{Unflattener, flatten};
use crate::sources::Collector;
use crate::timeline::{Clue, KnownPaths, Lead};

/// Names such as `index.js` fit more files than anyone would read through.
const MAX_GUESSES: usize = 20;
/// `lib_a.txt` reads as `/lib/a.txt` on most systems, so one folder that fits proves nothing.
const TELLING_DEPTH: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum KeptName {
    /// The path as the agent gave it, absolute or not, with `_` for each `/`.
    Flat(String),
    Base(String),
}

/// What is left of one file's path, shared by all its copies. The disk is asked once, by the scan.
#[derive(Debug)]
pub struct PartialPath {
    kept: KeptName,
    project: Option<PathBuf>,
    from_root: OnceLock<Walk>,
    /// Present files whose paths end in this way.
    nearby: OnceLock<Vec<PathBuf>>,
}

#[derive(Debug, Default)]
struct Walk {
    present: Vec<PathBuf>,
    /// The file's place, were it deleted from the deepest folder that fits.
    gone: Option<PathBuf>,
}

impl PartialPath {
    pub fn new(kept: KeptName, project: Option<PathBuf>) -> Self {
        Self { kept, project, from_root: OnceLock::new(), nearby: OnceLock::new() }
    }

    pub fn walk_from_root(&self, unflattener: &Unflattener) {
        let KeptName::Flat(flat) = &self.kept else { return };
        self.from_root.get_or_init(|| {
            let readings = unflattener.absolute(flat).into_iter();
            let (present, gone): (Vec<_>, Vec<_>) = readings.partition(|it| it.path.is_file());
            let deepest = gone.into_iter().min_by_key(|reading| reading.rest.len());
            Walk {
                present: present.into_iter().map(|reading| reading.path).collect(),
                gone: deepest.filter(|it| it.rest != flat).map(|reading| reading.path),
            }
        });
    }

    /// The name without what was `./` or `../`.
    fn ending(&self) -> &str {
        match &self.kept {
            KeptName::Flat(flat) => flat.trim_start_matches("._").trim_start_matches(".._"),
            KeptName::Base(name) => name,
        }
    }

    /// What the first name in the ending may be.
    fn first_names(&self) -> impl Iterator<Item = &str> {
        let ending = self.ending();
        let slashes = ending.match_indices('_').filter(|_| matches!(self.kept, KeptName::Flat(_)));
        slashes.map(|(at, _)| &ending[..at]).chain([ending])
    }

    fn as_whole_path(&self, known: &KnownPaths) -> Option<Lead> {
        let (KeptName::Flat(flat), Some(walk)) = (&self.kept, self.from_root.get()) else {
            return None;
        };
        let paths = distinct(known.find("flat", flatten, flat).iter().chain(&walk.present));
        if !paths.is_empty() {
            return Some(Lead::among(paths));
        }
        let places = walk.deep_place().cloned().into_iter().chain(in_known_folder(flat, known));
        let gone = places.min_by_key(|path| path.file_name().map(OsStr::len))?;
        // A deleted folder reads the same as an underscore in the file's name.
        let is_plain = !gone.file_name()?.as_encoded_bytes().contains(&b'_');
        Some(if is_plain { Lead::Certain(gone) } else { Lead::Guesses(vec![gone]) })
    }

    fn guesses(&self, known: &KnownPaths) -> Vec<PathBuf> {
        let mut mentioned = known.find("last word", last_word, &last_word(self.ending()));
        mentioned.retain(|path| self.allows(path));
        let mut guesses = distinct(mentioned.iter().chain(self.nearby.get().into_iter().flatten()));
        if guesses.is_empty() {
            guesses.extend(self.from_root.get().and_then(|walk| walk.gone.clone()));
            guesses.extend(self.project.iter().map(|project| project.join(self.ending())));
        }
        guesses
    }
}

impl Walk {
    fn deep_place(&self) -> Option<&PathBuf> {
        self.gone.as_ref().filter(|path| is_telling(path))
    }
}

impl Clue for PartialPath {
    fn label(&self) -> Option<String> {
        let (KeptName::Flat(name) | KeptName::Base(name)) = &self.kept;
        Some(name.clone())
    }

    fn follow(&self, known: &KnownPaths) -> Lead {
        self.as_whole_path(known).unwrap_or_else(|| Lead::Guesses(self.guesses(known)))
    }

    fn allows(&self, path: &Path) -> bool {
        let ends_so = match &self.kept {
            KeptName::Base(name) => path.file_name() == Some(name.as_ref()),
            KeptName::Flat(_) => {
                path.to_str().is_some_and(|path| ends_flattened(path, self.ending()))
            }
        };
        ends_so && self.project.as_ref().is_none_or(|project| path.starts_with(project))
    }
}

/// Looks among the user's present files for the names that no walk from the root has placed.
pub fn look_in_listed_folders(partial_paths: &[Arc<PartialPath>], collector: &Collector) {
    let is_placed = |walk: &Walk| !walk.present.is_empty() || walk.deep_place().is_some();
    let unplaced: Vec<_> =
        partial_paths.iter().filter(|it| !it.from_root.get().is_some_and(is_placed)).collect();
    let first_names = unplaced.iter().flat_map(|partial_path| partial_path.first_names());
    let mut holders: HashMap<&OsStr, Vec<&Path>> =
        first_names.map(|name| (name.as_ref(), Vec::new())).collect();
    let folders = if unplaced.is_empty() { Vec::new() } else { collector.folders() };
    for folder in &folders {
        for name in folder.files.iter().chain(&folder.folders) {
            holders.entry(name).and_modify(|holders| holders.push(&folder.path));
        }
    }
    let unflattener = Unflattener::new(&collector.host);
    for partial_path in unplaced {
        let starts = partial_path.first_names().flat_map(|name| &holders[OsStr::new(name)]);
        let readings = starts.flat_map(|folder| unflattener.below(folder, partial_path.ending()));
        let paths = readings.map(|reading| reading.path);
        let mut paths: Vec<_> =
            paths.filter(|it| partial_path.allows(it) && it.is_file()).collect();
        paths.sort_by_cached_key(|path| (path.components().count(), path.clone()));
        partial_path.nearby.get_or_init(|| distinct(paths.iter()));
    }
}

/// The file's place in the deepest folder that fits, among those of which another store knows a file.
fn in_known_folder(flat: &str, known: &KnownPaths) -> Option<PathBuf> {
    let folder_of = |path: &str| flatten(path.rsplit_once(['/', '\\']).unwrap_or_default().0);
    flat.rmatch_indices('_').find_map(|(at, _)| {
        let name = &flat[at + 1..];
        let neighbour = known.find("flat folder", folder_of, &flat[..at]).into_iter().next()?;
        let is_name = at > 0 && Path::new(name).file_name() == Some(name.as_ref());
        Some(neighbour.with_file_name(name)).filter(|path| is_name && is_telling(path))
    })
}

fn is_telling(path: &Path) -> bool {
    path.ancestors().skip(1).count() > TELLING_DEPTH
}

/// Whether the last few whole names of a path flatten to `ending`.
fn ends_flattened(path: &str, ending: &str) -> bool {
    let split = path.len().checked_sub(ending.len()).and_then(|at| path.split_at_checked(at));
    split.is_some_and(|(start, end)| start.ends_with(['/', '\\']) && flatten(end) == ending)
}

/// The part of a path that is the same whether or not it was flattened.
fn last_word(path: &str) -> String {
    path.rsplit(['/', '\\', '_']).next().unwrap_or_default().to_owned()
}

fn distinct<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    let mut met = HashSet::new();
    paths.filter(|path| met.insert(*path)).take(MAX_GUESSES).cloned().collect()
}
