//! Throwaway homes for tests.

mod home;
mod sample;

use proptest::test_runner::{Config, RngSeed};

pub use home::{Running, TestHome};
pub use sample::Sample;

use crate::content::Contents;
use crate::host::Host;
use crate::sources::Scan;
use crate::timeline::{Timeline, Trouble, Version};
use crate::words::{Language, Words};

/// Settings that make a property test quick and the same on every run.
pub fn seeded() -> Config {
    Config {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

impl TestHome {
    /// A machine that consists of this home.
    pub fn host(&self) -> Host {
        Host::confined(self.root())
    }

    pub fn words(&self) -> Words {
        Words::new(Language::English, &self.host())
    }

    pub fn scan(&self) -> Timeline {
        scan(self.host())
    }
}

pub fn scan(host: Host) -> Timeline {
    let scan = Scan::new(host, Contents::default());
    scan.run(None);
    scan.timeline()
}

impl Timeline {
    /// The texts that a file had, newest first.
    pub fn texts_of(&self, path: &std::path::Path) -> Vec<String> {
        self.versions_of(path).map(Version::text).collect()
    }

    pub fn troubles(&self) -> Vec<Trouble> {
        self.visits
            .iter()
            .flat_map(|visit| &visit.problems)
            .map(|problem| problem.trouble.clone())
            .collect()
    }
}

impl Version {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.content.load().unwrap()).into_owned()
    }
}
