//! What the stores hold, in a form that anyone may see: our own names for things, and numbers.
//!
//! It is for the maintainers, so it reads the same in every language.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::fmt;

use serde::Serialize;

use crate::host::Host;
use crate::timeline::{Timeline, Trouble};

#[derive(Serialize)]
pub struct BugReport {
    version: &'static str,
    system: &'static str,
    processor: &'static str,
    sources: BTreeMap<&'static str, Tally>,
}

#[derive(Default, Serialize)]
struct Tally {
    stores: usize,
    versions: usize,
    /// How many places have each kind of problem.
    problems: BTreeMap<String, usize>,
}

impl BugReport {
    pub fn new(timeline: &Timeline, host: &Host) -> Self {
        let mut sources = BTreeMap::<_, Tally>::new();
        for (id, versions) in timeline.tally() {
            let visit = timeline.visit(id);
            let tally = sources.entry(visit.store.source).or_default();
            tally.stores += usize::from(visit.found);
            tally.versions += versions;
            let listed = visit.problems.iter().map(|problem| (label(&problem.trouble), 1));
            let unlisted = ("other".into(), visit.problem_count - visit.problems.len());
            for (label, count) in listed.chain([unlisted]).filter(|(_, count)| *count > 0) {
                *tally.problems.entry(label).or_default() += count;
            }
        }
        let system = if host.map.wsl().is_some() { "wsl" } else { OS };
        Self { version: env!("CARGO_PKG_VERSION"), system, processor: ARCH, sources }
    }
}

/// The kind of a problem. Its details may quote a store, so only a plain version number comes along.
fn label(trouble: &Trouble) -> String {
    let json = serde_json::to_value(trouble).unwrap_or_default();
    let kind = json["kind"].as_str().unwrap_or_default();
    let is_number = |text: &str| text.split('.').all(|part| part.parse::<u16>().is_ok());
    match trouble {
        Trouble::NewerProgram(version) | Trouble::UnknownFormat(version) if is_number(version) => {
            format!("{kind} {version}")
        }
        _ => kind.into(),
    }
}

impl fmt::Display for BugReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "unlose {} on {} ({})", self.version, self.system, self.processor)?;
        for (source, Tally { stores, versions, problems }) in &self.sources {
            write!(f, "{source}: stores={stores} versions={versions}")?;
            problems.iter().try_for_each(|(label, count)| write!(f, " [{label}]={count}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_a_problem_only_its_kind_and_a_version_number_are_told() {
        assert_eq!(label(&Trouble::NewerProgram("2.2.0".into())), "newer_program 2.2.0");
        assert_eq!(label(&Trouble::UnknownFormat("my diary".into())), "unknown_format");
        assert_eq!(label(&Trouble::Unreadable("/home/ana/diary".into())), "unreadable");
    }
}
