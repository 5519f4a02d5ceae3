//! What every command works with.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::time::{self, DayMeans};
use super::{Exit, Failure, failure, progress};
use crate::content::{Contents, LoadError, TextObserver};
use crate::history::History;
use crate::host::Host;
use crate::scan::Scan;
use crate::search;
use crate::sources::PathTest;
use crate::timeline::{Filter, Id, IdError, Timeline, Trouble, Version};
use crate::vault::{Vault, VaultError};
use crate::words::{Words, say};

/// How long the deep pass over old history may take without `--deep`.
const DEEP_PASS_BUDGET: Duration = Duration::from_secs(3);

pub struct Context {
    pub host: Host,
    pub words: Words,
    pub json: bool,
    pub deep: bool,
    pub filter: Filter,
}

/// What a command wants of a scan.
#[derive(Default)]
pub struct Reading<'a> {
    /// Stores in and around it are read too.
    pub place: Option<&'a Path>,
    pub observers: Vec<TextObserver>,
    /// The files whose huge copies matter. By default, those in the place.
    pub huge_files: Option<PathTest>,
}

impl Context {
    /// Reads all the stores.
    pub fn timeline(&self) -> &'static Timeline {
        self.timeline_around(None)
    }

    /// Reads all the stores, and those in and around a place that the user named.
    pub fn timeline_around(&self, place: Option<&Path>) -> &'static Timeline {
        self.timeline_for(Reading { place, ..Reading::default() })
    }

    pub fn timeline_for(&self, reading: Reading) -> &'static Timeline {
        let timeline = self.scan(reading, self.deep);
        if stopped_short(timeline) {
            self.note(&say!(self.words, "stopped-short", seconds = DEEP_PASS_BUDGET.as_secs()));
        }
        timeline
    }

    /// Reads to the end however long it takes, as what is put back must not depend on the clock.
    pub fn whole_timeline(&self, place: Option<&Path>) -> &'static Timeline {
        self.scan(Reading { place, ..Reading::default() }, true)
    }

    /// A timeline that holds these ids if any does: one printed by a deep search needs another.
    pub fn timeline_with(&self, ids: &[&str], place: Option<&Path>) -> &'static Timeline {
        let huge_files: Option<PathTest> = Some(Box::new(|_| false));
        let timeline = self.scan(Reading { place, huge_files, ..Reading::default() }, self.deep);
        if lacks_one(timeline, ids) {
            self.scan(Reading { place, ..Reading::default() }, true)
        } else {
            timeline
        }
    }

    fn scan(
        &self,
        Reading { place, observers, huge_files }: Reading,
        deep: bool,
    ) -> &'static Timeline {
        let mut host = self.host.clone();
        host.repos.extend(place.map(Path::to_owned));
        let mut scan = Scan::new(host, Contents::observed_by(observers));
        scan.collector.huge_files = huge_files.or_else(|| Some(Box::new(search::within(place?))));
        let budget = (!deep).then_some(DEEP_PASS_BUDGET);
        progress::while_scanning(&scan, &self.words, || scan.run(budget));
        keep(scan.into_timeline())
    }

    pub fn version(&self, timeline: &Timeline, id: &str) -> Result<Version, Failure> {
        let unknown = || Failure::error(say!(self.words, "unknown-id", id = id));
        self.known_version(timeline, id)?.ok_or_else(unknown)
    }

    pub fn known_version(&self, timeline: &Timeline, id: &str) -> Result<Option<Version>, Failure> {
        match timeline.find(id) {
            Ok(version) => Ok(Some(version.clone())),
            Err(IdError::Unknown) => Ok(self.version_in_no_store(timeline, id)),
            Err(IdError::Ambiguous(ids)) => {
                let examples: Vec<_> = ids.iter().take(4).map(|id| id.as_str()).collect();
                let (count, examples) = (ids.len(), examples.join(", "));
                let message =
                    say!(self.words, "ambiguous-id", id = id, count = count, examples = examples);
                Err(Failure::error(message))
            }
        }
    }

    /// `lost` lists a copy under the file's last name, and a step may end in what is only on disk.
    fn version_in_no_store(&self, timeline: &Timeline, typed: &str) -> Option<Version> {
        let typed =
            Some(typed.trim().to_ascii_lowercase()).filter(|it| it.len() > Id::FOR_BYTES)?;
        let fits = |version: &Version| version.id.as_str().starts_with(&typed);
        let history = History::new(timeline, &self.host);
        let losses = history.losses().into_iter();
        let mut copies = losses.filter_map(|loss| Some(loss.copy?.at(loss.path.as_deref())));
        copies.find(fits).or_else(|| history.on_disk_alone().find(fits))
    }

    /// Says something beside the output, where a program that reads the output does not meet it.
    pub fn note(&self, message: &str) {
        failure::tell("note", message, self.json);
    }

    pub fn time(&self, typed: &str, day_means: DayMeans) -> Result<Timestamp, Failure> {
        let now = self.host.now().to_zoned_datetime(TimeZone::clone(&self.host.zone));
        time::parse(typed, &now, day_means)
            .ok_or_else(|| Failure::error(say!(self.words, "bad-time", time = typed)))
    }

    pub fn place(&self, typed: Option<&PathBuf>) -> Option<PathBuf> {
        typed.map(|typed| self.host.absolute(typed))
    }

    pub fn unloadable(&self, error: &LoadError) -> Failure {
        Failure::error(self.words.load_error(error))
    }

    /// An empty answer, with where we looked and what to try next.
    pub fn nothing_found(
        &self,
        headline: String,
        timeline: &Timeline,
        place: Option<&Path>,
    ) -> Failure {
        let unreached = Vault::out_of_reach(&self.host).map(VaultError::OutOfReach);
        let headline = match place.filter(|it| unreached.is_none() && is_unknown(it, timeline)) {
            Some(place) => say!(self.words, "unknown-place", path = self.words.full_path(place)),
            None => headline,
        };
        let unseen = self.words.unseen_work(timeline).filter(|it| *it != headline);
        let mut page = Vec::from_iter(unseen.into_iter().chain([headline]));
        page.extend(unreached.map(|error| self.words.vault_error(&error)));
        page.extend(self.unknown_sources(timeline));
        if self.filter.is_set() {
            page.push(say!(self.words, "filters-apply"));
        }
        for section in self.words.no_copy_page(timeline, &self.host, place) {
            page.push(format!("\n{}", section.heading));
            page.extend(section.items.iter().map(|item| format!("  {item}")));
        }
        Failure::Told(Exit::NothingFound, page.join("\n"))
    }

    fn unknown_sources(&self, timeline: &Timeline) -> Vec<String> {
        let names: BTreeSet<_> = timeline.visits.iter().map(|visit| visit.store.source).collect();
        let is_unknown = |typed: &&String| !names.iter().any(|name| name.starts_with(*typed));
        let names = names.iter().copied().collect::<Vec<_>>().join(", ");
        let unknown = self.filter.sources.iter().filter(is_unknown);
        unknown
            .map(|name| say!(self.words, "unknown-source", name = name, names = &names))
            .collect()
    }
}

/// Freeing what a scan has gathered takes a tenth of its time, and the command is about to end.
pub fn keep<'a, T>(large: T) -> &'a T {
    Box::leak(Box::new(large))
}

fn is_unknown(place: &Path, timeline: &Timeline) -> bool {
    let guesses = timeline.versions.iter().flat_map(Version::likely_paths);
    place.symlink_metadata().is_err() && !timeline.paths().chain(guesses).any(search::within(place))
}

fn lacks_one(timeline: &Timeline, ids: &[&str]) -> bool {
    ids.iter().any(|id| matches!(timeline.find(id), Err(IdError::Unknown)))
}

fn stopped_short(timeline: &Timeline) -> bool {
    timeline
        .visits
        .iter()
        .flat_map(|visit| &visit.problems)
        .any(|problem| problem.trouble == Trouble::StoppedShort)
}

/// Says something beside the output, where a program that reads the output does not meet it.
pub fn note(message: &str) {
    // With standard error gone there is nobody to tell.
    let _ = writeln!(std::io::stderr(), "{message}");
}

pub fn print_json(out: &mut impl Write, object: &impl Serialize) -> Result<(), Failure> {
    serde_json::to_writer(&mut *out, object).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}
