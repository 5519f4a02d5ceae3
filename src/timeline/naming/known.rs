//! The paths that the stores mention.

use std::path::{Path, PathBuf};

use hashbrown::HashSet;

use super::clue::Forms;
use crate::timeline::{Fact, Findings, Name, Target};

pub(super) fn forms(findings: &Findings) -> Forms<'_> {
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
