//! Throwaway homes for tests.

mod fuzz;
mod home;
mod sample;

use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::test_runner::{Config, RngSeed};

#[cfg(unix)]
pub use home::Running;
pub use home::TestHome;
pub use sample::Sample;

use crate::content::Contents;
use crate::history::{History, Loss};
use crate::host::Host;
use crate::scan::Scan;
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

/// Real input with a few bytes changed, and half of the time cut short.
pub fn mangled(real: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![Just(0), Just(0x7f), Just(0xff), any::<u8>()];
    let changes = proptest::collection::vec((0..real.len(), byte), 0..24);
    (changes, 0..2 * real.len()).prop_map(move |(changes, length)| {
        let mut bytes = real.clone();
        changes.into_iter().for_each(|(place, byte)| bytes[place] = byte);
        bytes.truncate(length);
        bytes
    })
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
    scan.into_timeline()
}

impl Timeline {
    pub fn sure_losses(&self, host: &Host) -> Vec<Loss> {
        History::new(self, host).losses().into_iter().filter(Loss::is_sure).collect()
    }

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
