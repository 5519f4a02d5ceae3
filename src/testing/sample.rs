//! The homes in `testdata`, checked against the truth files beside them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Deserialize;

use super::TestHome;
use crate::content::Digest;
use crate::host::Host;
use crate::text;
use crate::timeline::{Fidelity, Timeline, Version};

const RECORDED_HOME: &str = "/home/dev";

pub struct Sample {
    pub home: TestHome,
    pub host: Host,
    truth: Truth,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Truth {
    versions: Vec<Claim>,
    cache_only: Vec<Claim>,
    nameless: Vec<Claim>,
    never: Vec<Claim>,
    must_not_attribute: Vec<Claim>,
    no_content: Vec<Claim>,
    /// With `versions`, every state that the files ever had.
    lost: Option<Vec<Claim>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Claim {
    path: Option<PathBuf>,
    was: Option<PathBuf>,
    guess_ok: bool,
    sha256: Option<Digest>,
    line: Option<String>,
    expect: String,
}

impl Sample {
    pub fn open(name: &str) -> Self {
        let home = TestHome::with_sample(name);
        let mut host = home.host();
        host.map.add(RECORDED_HOME, home.root().into());
        host.vars.insert("CLAUDE_CODE_TMPDIR".into(), home.path(".tmp").into());
        let truth =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("testdata/{name}.truth.json"));
        Self { home, host, truth: serde_json::from_slice(&std::fs::read(truth).unwrap()).unwrap() }
    }

    pub fn scan(&self) -> Timeline {
        super::scan(self.host.clone())
    }

    /// The bytes that a file is known to have held, in the truth file's order.
    #[cfg(unix)]
    pub fn states_of(&self, recorded: &str) -> Vec<Digest> {
        let claims = self
            .truth
            .versions
            .iter()
            .filter(|claim| claim.path.as_deref() == Some(Path::new(recorded)));
        claims.filter_map(|claim| claim.sha256).collect()
    }

    /// Asserts that every true version is found, that nothing false is, and that looking changed nothing.
    pub fn assert_recovered(&self) {
        let before = self.fingerprint();
        let timeline = self.scan();
        let Truth { versions, cache_only, nameless, .. } = &self.truth;
        let wanted = versions.iter().chain(cache_only).chain(nameless);
        let missed = wanted
            .filter(|claim| !timeline.versions.iter().any(|version| self.recovers(version, claim)));
        let mut failures: Vec<_> = missed.map(|claim| format!("missed {claim:?}")).collect();
        let wrong = timeline.versions.iter().filter(|version| self.is_wrong(version));
        failures.extend(
            wrong.map(|version| format!("wrong {:?}: {:.200?}", version.path, version.text())),
        );
        assert!(failures.is_empty(), "{}", failures.join("\n"));
        assert!(before == self.fingerprint(), "looking changed the home");
    }

    fn recovers(&self, version: &Version, claim: &Claim) -> bool {
        let named = match self.local(&claim.path) {
            Some(path) if claim.guess_ok => version.likely_paths().any(|likely| likely == path),
            Some(path) => version.path == Some(path),
            None => {
                version.path.is_none()
                    || claim.was.is_none()
                    || version.path == self.local(&claim.was)
            }
        };
        named
            && match claim.expect.as_str() {
                "exact" => {
                    claim.sha256 == Some(version.content.digest()) && version.content.load().is_ok()
                }
                _ => holds_line(version, claim),
            }
    }

    fn is_wrong(&self, version: &Version) -> bool {
        let here =
            |claim: &&Claim| version.path.is_some() && version.path == self.local(&claim.path);
        let has_bytes =
            |claim: &Claim| claim.sha256.unwrap_or(Digest::of(b"")) == version.content.digest();
        let Truth { versions, never, must_not_attribute, no_content, lost, .. } = &self.truth;
        let states: Vec<_> =
            lost.iter().flat_map(|lost| lost.iter().chain(versions)).filter(here).collect();
        never.iter().filter(here).any(|claim| holds_line(version, claim))
            || must_not_attribute.iter().chain(no_content).filter(here).any(has_bytes)
            || (version.fidelity == Fidelity::Exact
                && !states.is_empty()
                && !states.into_iter().any(has_bytes))
    }

    fn local(&self, recorded: &Option<PathBuf>) -> Option<PathBuf> {
        self.host.map.local(recorded.as_ref()?)
    }

    fn fingerprint(&self) -> BTreeMap<PathBuf, (u64, SystemTime)> {
        let entries = walkdir::WalkDir::new(self.home.root()).into_iter().map(Result::unwrap);
        let stamp = |path: &Path| {
            path.symlink_metadata().map(|it| (it.len(), it.modified().unwrap())).unwrap()
        };
        entries.map(|entry| (entry.path().to_owned(), stamp(entry.path()))).collect()
    }
}

fn holds_line(version: &Version, claim: &Claim) -> bool {
    let bytes = version.content.load().unwrap();
    claim
        .line
        .as_ref()
        .is_none_or(|line| text::decode(&bytes).is_some_and(|text| text.contains(line)))
}
