//! Finds the files that belong to each session, and plays them in the order of their clocks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;

use super::entry::{Activity, Agent, Entry};
use super::log::Log;
use super::play::play;
use super::replay::{AcrossSessions, Replay};
use super::snapshots::Snapshots;
use super::transcript::{self, Release};
use crate::disk;
use crate::sources::{Reporter, agent};
use crate::timeline::Trouble;

/// How many folders deep transcripts are looked for, below a session's or a hook's own.
const MAX_DEPTH: usize = 4;

/// By session id.
#[derive(Default)]
pub struct Sessions<'a>(HashMap<OsString, Session<'a>>);

#[derive(Default)]
struct Session<'a> {
    transcripts: Vec<Log<'a>>,
    /// The longest copy that a hook made. Transcripts only grow, so it holds all the others.
    copy: Option<Log<'a>>,
    subagents: Vec<Log<'a>>,
    snapshot_folders: Vec<(Reporter<'a>, PathBuf)>,
}

impl<'a> Sessions<'a> {
    pub fn add_snapshots(&mut self, store: Reporter<'a>, history: &Path) {
        for folder in store.list(history) {
            self.named(folder.file_name()).snapshot_folders.push((store, folder.clone()));
        }
    }

    pub fn add_projects(&mut self, store: Reporter<'a>, projects: &Path) {
        for entry in store.list(projects).iter().flat_map(|project| store.list(project)) {
            if is_transcript(&entry) {
                self.named(entry.file_stem()).transcripts.push(log(store, &entry));
            } else {
                let subagents = logs_below(store, &entry.join("subagents"));
                self.named(entry.file_name()).subagents.extend(subagents);
            }
        }
    }

    pub fn add_copies(&mut self, store: Reporter<'a>, folder: &Path) {
        for copy in logs_below(store, folder) {
            // A copy that is named for its time lies in a folder that is named for its session.
            let is_stamp = |stem: &&OsStr| {
                stem.as_encoded_bytes().iter().all(|byte| matches!(byte, b'0'..=b'9' | b'-'))
            };
            let stem = copy.file.file_stem().filter(|stem| !is_stamp(stem));
            let session = self.named(stem.or_else(|| copy.file.parent()?.file_name()));
            if session.transcripts.iter().chain(&session.copy).all(|log| log.size < copy.size) {
                session.copy = Some(copy);
            }
        }
    }

    /// Reads the newest first, since a fresh loss is likeliest to be there.
    pub fn read(self) {
        let mut sessions: Vec<_> = self.0.into_values().collect();
        sessions
            .sort_by_cached_key(|it| Reverse(it.transcripts.iter().map(|it| it.modified).max()));
        let across = AcrossSessions::default();
        let newest_client = sessions.into_iter().par_bridge().filter_map(|it| it.read(&across));
        if let Some((release, log)) = newest_client.max_by_key(|(it, log)| (*it, log.modified))
            && release > Release::NEWEST_TESTED
        {
            log.store.problem(&log.file, Trouble::NewerProgram(release.to_string()));
        }
        across.finish();
    }

    fn named(&mut self, id: Option<&OsStr>) -> &mut Session<'a> {
        self.0.entry(id.unwrap_or_default().to_owned()).or_default()
    }
}

impl<'a> Session<'a> {
    /// Returns the newest client that took part, and a log that it wrote.
    fn read(self, across: &AcrossSessions<'a>) -> Option<(Release, Log<'a>)> {
        let mut snapshots = Snapshots::default();
        for (store, folder) in &self.snapshot_folders {
            snapshots.add_folder(*store, folder);
        }
        let mut transcripts: Vec<_> = self.transcripts.iter().chain(&self.copy).map(Some).collect();
        if transcripts.is_empty() {
            transcripts.push(None);
        }
        let played = transcripts.into_iter().filter_map(|transcript| {
            let log = transcript.or(self.subagents.first())?;
            let replay = Replay::new(log.store, &mut snapshots, across);
            Some((Player::new(replay, &self.subagents).play(transcript)?, log.clone()))
        });
        let newest_client = played.max_by_key(|(release, _)| *release);
        snapshots.finish();
        newest_client
    }
}

/// Streams the main transcript, and slips in whatever else happened at its proper time.
///
/// Subagents edit the same files meanwhile, and a fork lists its snapshots ahead of its talk.
struct Player<'a, 's> {
    replay: Replay<'a, 's>,
    /// The next to start is last. Each is read only then, so few are in memory at once.
    subagents: Vec<(Timestamp, Agent, &'s Log<'a>)>,
    waiting: BTreeMap<(Timestamp, usize), Entry>,
    arrivals: usize,
    newest_client: Option<Release>,
}

impl<'a, 's> Player<'a, 's> {
    fn new(replay: Replay<'a, 's>, subagents: &'s [Log<'a>]) -> Self {
        let numbered = subagents.iter().zip((1..).map(Agent));
        let mut subagents: Vec<_> = numbered.map(|(log, it)| (log.start(), it, log)).collect();
        subagents.sort_by_key(|(start, ..)| Reverse(*start));
        Self { replay, subagents, waiting: BTreeMap::new(), arrivals: 0, newest_client: None }
    }

    fn play(mut self, main: Option<&Log>) -> Option<Release> {
        let client = main.and_then(|log| {
            transcript::read(log, Agent::MAIN, |entry| match entry.activity {
                Activity::BackedUp(..) => self.hold(entry),
                Activity::Entered(_) => play(&mut self.replay, entry),
                Activity::Prompted(_) | Activity::Touched(..) | Activity::Ran(_) => {
                    self.catch_up(entry.time);
                    play(&mut self.replay, entry);
                }
            })
        });
        self.catch_up(Timestamp::MAX);
        self.replay.finish();
        client.max(self.newest_client)
    }

    fn hold(&mut self, entry: Entry) {
        self.arrivals += 1;
        self.waiting.insert((entry.time, self.arrivals), entry);
    }

    fn catch_up(&mut self, now: Timestamp) {
        while let Some((start, agent, log)) = self.subagents.pop_if(|(start, ..)| *start <= now) {
            self.play_waiting(start);
            let client = transcript::read(log, agent, |entry| self.hold(entry));
            self.newest_client = self.newest_client.max(client);
        }
        self.play_waiting(now);
    }

    fn play_waiting(&mut self, until: Timestamp) {
        while let Some(next) = self.waiting.first_entry().filter(|next| next.key().0 <= until) {
            play(&mut self.replay, next.remove());
        }
    }
}

fn is_transcript(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "jsonl")
}

/// A file that cannot be looked at now is reported when it is opened.
fn log<'a>(store: Reporter<'a>, file: &Path) -> Log<'a> {
    let facts = file.metadata().map(|metadata| (metadata.len(), disk::modified(&metadata)));
    let (size, modified) = facts.unwrap_or_default();
    Log { store, file: file.to_owned(), size, modified }
}

fn logs_below<'a>(store: Reporter<'a>, folder: &Path) -> impl Iterator<Item = Log<'a>> + use<'a> {
    let files = agent::logs_below(store, folder, MAX_DEPTH).into_iter();
    files.filter(|file| is_transcript(file)).map(move |file| log(store, &file))
}
