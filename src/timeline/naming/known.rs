//! The paths that the stores mention, looked up by what another store kept of them.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};

use hashbrown::{HashMap, HashSet};

use crate::timeline::{Fact, Findings, Name, Target};

/// Every path that some store mentions. Nothing is worked out until a clue asks.
pub struct KnownPaths<'a> {
    findings: &'a Findings,
    /// Each local path with each way that it may have been recorded, sorted.
    forms: OnceCell<Vec<(&'a Path, String)>>,
    indexes: RefCell<HashMap<String, Index<'a>>>,
}

type Index<'a> = HashMap<String, Vec<&'a Path>>;

impl<'a> KnownPaths<'a> {
    pub(super) fn new(findings: &'a Findings) -> Self {
        Self { findings, forms: OnceCell::new(), indexes: RefCell::default() }
    }

    /// The local paths that `spell` turns into `wanted`, sorted.
    ///
    /// `spell` gets paths as stores may have recorded them, and gives what its store keeps of one,
    /// such as a hash. It runs once for all the clues that use the same name for their `spelling`.
    pub fn find(
        &self,
        spelling: &str,
        spell: impl Fn(&str) -> String,
        wanted: &str,
    ) -> Vec<PathBuf> {
        let mut indexes = self.indexes.borrow_mut();
        if !indexes.contains_key(spelling) {
            indexes.insert(spelling.to_owned(), self.index(spell));
        }
        indexes[spelling].get(wanted).into_iter().flatten().map(PathBuf::from).collect()
    }

    fn index(&self, spell: impl Fn(&str) -> String) -> Index<'a> {
        let mut index = Index::new();
        for (local, recorded) in self.forms.get_or_init(|| forms(self.findings)) {
            let paths = index.entry(spell(recorded)).or_default();
            if paths.last() != Some(local) {
                paths.push(local);
            }
        }
        index
    }
}

fn forms(findings: &Findings) -> Vec<(&Path, String)> {
    let forms = distinct_paths(findings).flat_map(|local| {
        let recorded = findings.map.recorded(local).into_iter();
        recorded.filter_map(move |form| Some((local, form.into_os_string().into_string().ok()?)))
    });
    forms.collect()
}

/// In order, so that nothing depends on which store was read first.
pub(super) fn distinct_paths(findings: &Findings) -> impl Iterator<Item = &Path> {
    let distinct: HashSet<_> = mentioned(findings).map(Path::as_os_str).collect();
    let mut paths = Vec::from_iter(distinct);
    paths.sort_unstable();
    paths.into_iter().map(Path::new)
}

pub(super) fn mentioned(findings: &Findings) -> impl Iterator<Item = &Path> {
    let sighted = findings.seen.iter().filter_map(|seen| match &seen.sighting.name {
        Name::Path(path) => Some(path),
        _ => None,
    });
    let traced = findings.traces.iter().flat_map(|trace| match &trace.fact {
        Fact::MovedTo(to) => [Some(&trace.path), Some(to)],
        _ => [Some(&trace.path), None],
    });
    let targets = findings.events.iter().flat_map(|event| event.targets());
    let harmed = targets.filter_map(|target| match target {
        Target::Path(path) => Some(path),
        Target::Glob(_) => None,
    });
    sighted
        .chain(traced.flatten())
        .chain(harmed)
        .map(PathBuf::as_path)
        .chain(findings.set_aside.iter().map(|file| &**file))
}
