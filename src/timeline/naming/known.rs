//! The paths that the stores mention.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use hashbrown::HashSet;

use super::clue::Forms;
use crate::host::PathMap;
use crate::timeline::{Fact, Findings, Target};

pub(super) fn forms<'a>(paths: &'a [PathBuf], map: &PathMap) -> Forms<'a> {
    let forms = paths.iter().flat_map(|local| {
        let recorded = map.recorded(local).into_iter().map(PathBuf::into_os_string);
        recorded.filter_map(move |form| Some((local.as_path(), form.into_string().ok()?)))
    });
    forms.collect()
}

/// In order, so that nothing depends on which store was read first.
pub(super) fn distinct_paths(findings: &Findings) -> Vec<PathBuf> {
    let (mut distinct, others) =
        rayon::join(|| set_of(sighted(findings)), || set_of(others(findings)));
    distinct.extend(others);
    let mut paths = Vec::from_iter(distinct);
    paths.sort_unstable();
    paths.into_iter().map(PathBuf::from).collect()
}

fn set_of<'a>(paths: impl Iterator<Item = &'a Path>) -> HashSet<&'a OsStr> {
    paths.map(Path::as_os_str).collect()
}

fn sighted(findings: &Findings) -> impl Iterator<Item = &Path> {
    findings.seen.iter().filter_map(|seen| seen.sighting.name.path())
}

fn others(findings: &Findings) -> impl Iterator<Item = &Path> {
    let traced = findings.traces.iter().flat_map(|trace| match &trace.fact {
        Fact::MovedTo(to) => [Some(&trace.path), Some(to)],
        _ => [Some(&trace.path), None],
    });
    let targets = findings.events.iter().flat_map(|event| event.targets());
    let harmed = targets.filter_map(|target| match target {
        Target::Path(path) => Some(path),
        Target::Glob(_) => None,
    });
    traced
        .flatten()
        .chain(harmed)
        .map(PathBuf::as_path)
        .chain(findings.set_aside.iter().map(|file| &**file))
}
