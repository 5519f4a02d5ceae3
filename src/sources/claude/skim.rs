//! Whether a session can matter to a focused scan, told from its bytes without parsing them.
//!
//! Every word that a replay can come up with stands whole in some record or snapshot, as a patch
//! holds whole lines. An edit without a patch may make a word of two halves, so its session matters.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use hashbrown::HashSet;
use memchr::memmem::{self, Finder};
use serde::Deserialize;

use super::marks::{CWD, quoted};
use super::snapshots::joined;
use crate::content::LOAD_LIMIT;
use crate::disk;
use crate::host::Host;
use crate::shell::{Dialect, Harm};
use crate::sources::json_lines::Text;
use crate::sources::{Focus, Ran};

/// Small enough to stay in the processor's cache while it is searched several times.
const BUFFER_SIZE: u64 = 128 << 10;

/// In `filePath`, `trackingPath` and `structuredPatch`, which one search then finds.
static PATH_OR_PATCH: LazyLock<Finder> = LazyLock::new(|| Finder::new("Pat"));
/// One that the agent ran, and one that the user typed.
static COMMAND: LazyLock<[Finder; 2]> =
    LazyLock::new(|| [r#""command":"#, r#""<bash-input>"#].map(Finder::new));
static ASKED_PATH: LazyLock<Finder> = LazyLock::new(|| Finder::new(r#""file_path""#));

/// The session must be read. That is also the way to report a file of it that cannot be.
pub struct Matters;

/// The local places that a session which does not matter names.
pub struct Places {
    pub folders: Vec<PathBuf>,
    pub files: Vec<PathBuf>,
}

pub struct Skim<'f> {
    focus: &'f Focus,
    /// As they are in the log, with their quotes.
    folders: Vec<Vec<u8>>,
    files: HashSet<Vec<u8>>,
    /// Those that may act outside the folder that they began in, each with that folder.
    commands: HashSet<(String, Dialect, Option<PathBuf>)>,
}

/// What one log has shown so far.
#[derive(Default)]
struct Shown {
    file_call: bool,
    file_outcome: bool,
}

impl<'f> Skim<'f> {
    pub fn new(focus: &'f Focus) -> Self {
        Self { focus, folders: Vec::new(), files: HashSet::new(), commands: HashSet::new() }
    }

    pub fn log(&mut self, file: &Path) -> Result<(), Matters> {
        let word = self.focus.word_in_logs().ok_or(Matters)?;
        let mut shown = Shown::default();
        in_whole_lines(file, |lines| {
            if word(lines) { Err(Matters) } else { self.lines(lines, &mut shown) }
        })?;
        // Old subagents logged no outcomes, and so no patches.
        if shown.file_call && !shown.file_outcome { Err(Matters) } else { Ok(()) }
    }

    /// A folder of plain copies that belong to the session.
    pub fn copies(&self, folder: &Path) -> Result<(), Matters> {
        if self.focus.word().is_none() {
            return Ok(());
        }
        let entries = match std::fs::read_dir(folder) {
            Err(error) if disk::is_absent(&error) => return Ok(()),
            entries => entries?,
        };
        for entry in entries {
            if !self.focus.rules_out_by_text(&disk::read(&entry?.path(), LOAD_LIMIT)?) {
                return Err(Matters);
            }
        }
        Ok(())
    }

    pub fn places(self, host: &Host) -> Result<Places, Matters> {
        let unquote = |json: &Vec<u8>| serde_json::from_slice::<String>(json).map_err(|_| Matters);
        let recorded: Vec<_> = self.folders.iter().map(unquote).collect::<Result<_, _>>()?;
        let folders: Vec<_> = recorded.iter().filter_map(|folder| host.map.local(folder)).collect();
        let mut files = Vec::new();
        for file in self.files.iter().map(unquote) {
            let file = file?;
            let from_start = || host.map.local(joined(recorded.first()?, &file));
            files.extend(host.map.local(&file).or_else(from_start));
        }
        if folders.iter().chain(&files).any(|place| self.focus.wants(place))
            || (self.focus.lies_above.is_some() && self.may_have_acted_there(&folders, host))
        {
            return Err(Matters);
        }
        Ok(Places { folders, files })
    }

    /// A script reaches all that is below its folder, and git its whole work tree.
    fn may_have_acted_there(&self, folders: &[PathBuf], host: &Host) -> bool {
        let reached = self.commands.iter().flat_map(|(command, dialect, cwd)| {
            let script = Ran::read(command, *dialect, cwd.as_deref(), host);
            let folders = script.commands.iter().filter_map(|it| it.cwd.path().map(Path::to_owned));
            let harmed = script.harms().iter().flat_map(Harm::reach).collect::<Vec<_>>();
            Vec::from_iter(folders.chain(harmed).filter_map(|place| host.map.local(place)))
        });
        let places: HashSet<_> = reached.chain(folders.iter().cloned()).collect();
        places.iter().any(|it| self.focus.is_affected_by(disk::work_tree_around(it).unwrap_or(it)))
    }

    fn note_commands(&mut self, lines: &[u8]) -> Result<(), Matters> {
        let [called, typed] = &*COMMAND;
        if typed.find(lines).is_some() {
            return Err(Matters);
        }
        for at in called.find_iter(lines) {
            let command = first_string(&lines[at + called.needle().len()..]);
            let Some(command) = command.filter(|it| Ran::may_name_places(it)) else { continue };
            let line = line_around(lines, at);
            let cwd = CWD.find(line).and_then(|at| value(&line[at + CWD.needle().len()..]));
            let is_powershell = memmem::find(line, br#""PowerShell""#).is_some();
            let dialect = if is_powershell { Dialect::PowerShell } else { Dialect::Bash };
            self.commands.insert((command, dialect, cwd.and_then(first_string).map(Into::into)));
        }
        Ok(())
    }

    fn lines(&mut self, lines: &[u8], shown: &mut Shown) -> Result<(), Matters> {
        for at in CWD.find_iter(lines) {
            let folder = value(&lines[at + CWD.needle().len()..]).and_then(quoted);
            if let Some(folder) =
                folder.filter(|it| !self.folders.iter().rev().any(|known| known == it))
            {
                self.folders.push(folder.into());
            }
        }
        for at in PATH_OR_PATCH.find_iter(lines) {
            let (before, after) = lines.split_at(at);
            let value_of = |start: &[u8], end: &[u8]| {
                value(after.strip_prefix(end).filter(|_| before.ends_with(start))?)
            };
            let outcome = value_of(b"\"file", b"Path\"");
            shown.file_outcome |= outcome.is_some();
            if let Some(file) =
                outcome.or_else(|| value_of(b"\"tracking", b"Path\"")).and_then(quoted)
            {
                self.files.get_or_insert_with(file, <[u8]>::to_vec);
            } else if value_of(b"\"structured", b"Patch\"").is_some_and(|it| it.starts_with(b"[]"))
                && memmem::find(line_around(lines, at), br#""oldString""#).is_some()
            {
                return Err(Matters);
            }
        }
        shown.file_call = shown.file_call || ASKED_PATH.find(lines).is_some();
        if self.focus.lies_above.is_some() { self.note_commands(lines) } else { Ok(()) }
    }
}

impl From<io::Error> for Matters {
    fn from(_: io::Error) -> Self {
        Self
    }
}

/// Shows `each` a log in pieces that end where a line does.
fn in_whole_lines(
    log: &Path,
    mut each: impl FnMut(&[u8]) -> Result<(), Matters>,
) -> Result<(), Matters> {
    let (log, metadata) = disk::open(log)?;
    // A log that keeps growing must not keep us reading.
    let mut log = log.take(metadata.len());
    let mut buffer = vec![0; BUFFER_SIZE.min(metadata.len() + 1) as usize];
    let mut filled = 0;
    while filled as u64 <= LOAD_LIMIT {
        if filled == buffer.len() {
            buffer.resize(filled + BUFFER_SIZE as usize, 0);
        }
        let room = buffer.len().min(filled + BUFFER_SIZE as usize);
        let length = log.read(&mut buffer[filled..room])?;
        if length == 0 {
            return each(&buffer[..filled]);
        }
        let newline = memchr::memrchr(b'\n', &buffer[filled..][..length]).map(|at| filled + at);
        filled += length;
        if let Some(newline) = newline {
            each(&buffer[..=newline])?;
            buffer.copy_within(newline + 1..filled, 0);
            filled -= newline + 1;
        }
    }
    Err(Matters)
}

/// From the start of the value on, given what follows its key.
fn value(after_key: &[u8]) -> Option<&[u8]> {
    Some(after_key.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start())
}

fn first_string(json: &[u8]) -> Option<String> {
    Text::deserialize(&mut serde_json::Deserializer::from_slice(json)).ok()?.get().map(Into::into)
}

fn line_around(lines: &[u8], at: usize) -> &[u8] {
    let start = memchr::memrchr(b'\n', &lines[..at]).unwrap_or(0);
    &lines[start..memchr::memchr(b'\n', &lines[at..]).map_or(lines.len(), |end| at + end)]
}
