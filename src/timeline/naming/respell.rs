//! Giving the paths in all the findings another spelling.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::known::distinct_paths;
use crate::timeline::{Fact, Findings, Name, Seen, Sighting};

/// `better` is given each path with the time at which it was used. Returns the paths as they are then.
pub fn respell(
    findings: &mut Findings,
    better: impl Fn(&Path, Timestamp) -> Option<PathBuf>,
) -> Vec<PathBuf> {
    for seen in &mut findings.seen {
        if let Name::Path(path) = &seen.sighting.name
            && let Some(better) = better(path, seen.sighting.time)
        {
            let sighting = Sighting { name: better.into(), ..seen.sighting.clone() };
            *seen = Arc::new(Seen { store: seen.store, content: seen.content.clone(), sighting });
        }
    }
    for trace in findings.traces.iter_mut().map(Arc::make_mut) {
        let moved_to = if let Fact::MovedTo(to) = &mut trace.fact { Some(to) } else { None };
        for path in moved_to.into_iter().chain([&mut trace.path]) {
            if let Some(better) = better(path, trace.time) {
                *path = better;
            }
        }
    }
    // A rename that changed only the spelling has moved nothing.
    findings.traces.retain(|trace| !matches!(&trace.fact, Fact::MovedTo(to) if *to == trace.path));
    for event in findings.events.iter_mut().chain(&mut findings.echoes).map(Arc::make_mut) {
        for target in event.reach.iter_mut().map(|reach| &mut reach.target) {
            if let Some(it) = better(target.base(), event.time).and_then(|it| target.with_base(it))
            {
                *target = it;
            }
        }
    }
    distinct_paths(findings)
}
