//! The Claude Code hook: a copy before every overwrite or delete, and a question before the
//! dangerous ones.
//!
//! It stays silent or asks. It never allows and never denies, and whatever goes wrong in it is
//! noted for `guard status` while the agent carries on.

mod blast;
mod command;
mod copies;
mod edit;
mod failures;
mod logbook;
mod notes;
mod precaution;
mod question;
mod reading;
mod request;
pub mod setup;
#[cfg(test)]
mod tests;
mod upkeep;

use std::path::PathBuf;

pub use failures::{Failures, Task};
pub use question::Question;
#[cfg(any(test, fuzzing))]
pub use request::fuzz;

use self::notes::Notes;
use self::request::{Call, Request};
use crate::config::Config;
use crate::disk;
use crate::host::Host;
use crate::vault::{Occasion, Vault, Why};

/// One run of the hook.
pub struct Guard<'a> {
    host: &'a Host,
    request: Request,
    config: Config,
    /// False when the settings are broken. The user may have asked us to keep copies for longer.
    may_prune: bool,
    vault: Vault,
    /// The vault and our data folder with their links followed, as the victims' paths have them.
    real_vault: PathBuf,
    real_data_dir: PathBuf,
    notes: Notes,
    failures: Failures,
}

/// How the hook came to be called. Installed both ways, it is called twice for each request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Settings,
    Plugin,
}

impl<'a> Guard<'a> {
    /// Gives nothing for a request that cannot be read or does not concern us.
    pub fn new(input: &[u8], host: &'a Host) -> Option<Self> {
        let failures = Failures::of(host);
        let request = failures.check(Task::Request, Request::parse(input, host))??;
        let config = failures.check(Task::Config, Config::load(host));
        let (may_prune, config) = (config.is_some(), config.unwrap_or_default());
        let notes = Notes::open(host, request.session.as_deref());
        let vault = Vault::new(host, &config);
        Some(Self {
            real_vault: disk::real(vault.root()),
            real_data_dir: disk::real(&host.data_dir),
            vault,
            host,
            request,
            config,
            may_prune,
            notes,
            failures,
        })
    }

    /// Keeps what is about to be destroyed, notes what was done, and says what to ask.
    pub fn answer(&self, via: Via) -> Vec<Question> {
        match (&self.request.call, self.request.is_done) {
            (Call::Edit(edit), false) => return self.before_edit(edit, via),
            (Call::Command(text), false) => return Vec::from_iter(self.before_command(text, via)),
            (Call::Edit(edit), true) => self.after_edit(edit),
            (Call::Command(_), true) => self.after_command(),
            (Call::Read(path, lines), true) => self.after_read(path, *lines),
            (Call::Read(..), false) => {}
        }
        Vec::new()
    }

    fn occasion(&self, why: Why) -> Occasion {
        Occasion {
            session: self.request.session.clone(),
            tool: Some(self.request.tool.clone()),
            command: match &self.request.call {
                Call::Command(text) => Some(text.clone()),
                _ => None,
            },
            ..Occasion::new(why, self.host.now())
        }
    }
}

/// Where the guard keeps everything but copies. The name carries the version of the format.
pub fn notes_folder(host: &Host) -> PathBuf {
    host.data_dir.join("guard-1")
}
