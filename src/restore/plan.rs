//! What a restore would do to each file, and the user's agreement to exactly that.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::bounds::Bounds;
use super::file_data::entry_at;
use super::repository::LostRepository;
use super::{Caveat, FileData, FileRequest, Obstacle, Refusal, Request, system};
use crate::content::{Digest, Tolerance};
use crate::disk::{self, Stamp};
use crate::host::Host;
use crate::timeline::{Fidelity, Id, Mode, Timeline};
use crate::vault::journal::{Entry, EntryFile, FileState};

const TOKEN_BYTES: usize = 6;

/// Making one reads the disk and changes nothing.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) purpose: Purpose,
    pub(super) rows: Vec<Row>,
    /// The journal entry that is being finished or undone.
    pub(super) resumed: Option<(EntryFile, Entry)>,
    /// Files that cannot be written, and why.
    pub left_alone: Vec<(PathBuf, Obstacle)>,
    /// Files that already hold what they should.
    pub unchanged: Vec<PathBuf>,
    /// Files that are known to have existed, and of which no store has a copy.
    pub no_copy: Vec<PathBuf>,
    /// Those that have lost their history, whether or not it can come back.
    pub repositories: Vec<LostRepository>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Restore,
    Undo,
    /// Completes a restore that was interrupted.
    Finish,
    /// Takes back a restore that was interrupted.
    RollBack,
}

/// One file of a plan.
#[derive(Clone, Debug)]
pub struct Row {
    pub path: PathBuf,
    pub now: Option<FileData>,
    /// When what is there now was written.
    pub modified: Option<Timestamp>,
    /// `None` removes the file, which the vault then keeps.
    pub new: Option<FileData>,
    pub id: Option<Id>,
    /// When the file was last known to hold the new bytes.
    pub time: Option<Timestamp>,
    pub fidelity: Fidelity,
    pub caveats: Vec<Caveat>,
    pub included: bool,
    /// The path with the links in its folders resolved.
    pub(super) place: PathBuf,
    /// Taken before `now` was read. While it stays the same, the file need not be read again.
    pub(super) stamp: Option<Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Create,
    Replace,
    Remove,
}

/// How the user agreed.
#[derive(Clone, Copy, Debug)]
pub enum Consent<'a> {
    /// They chose to go ahead, which is enough for a plan without a number.
    Given,
    Number(&'a str),
    Token(&'a str),
}

/// A plan that the user has seen and agreed to. Only [`Plan::confirm`] makes one.
#[derive(Clone, Debug)]
pub struct Confirmed(pub(super) Plan);

impl Plan {
    pub fn new(request: Request, timeline: &Timeline, host: &Host) -> Self {
        let Request { mut files, mut no_copy, repositories, folder } = request;
        let bounds = Bounds::new(folder.as_deref(), timeline, host);
        files.sort_by(FileRequest::by_path);
        no_copy.sort();
        let rows = files.into_par_iter().map(|wanted| (wanted.path.clone(), row(wanted, &bounds)));
        Self { no_copy, repositories, ..Self::of_rows(Purpose::Restore, rows.collect()) }
    }

    /// Sorts out what is to be done, what cannot be, and (`None`) what need not be.
    pub(super) fn of_rows(
        purpose: Purpose,
        outcomes: Vec<(PathBuf, Result<Option<Row>, Obstacle>)>,
    ) -> Self {
        let (mut rows, mut left_alone, mut unchanged) = (Vec::new(), Vec::new(), Vec::new());
        let places = outcomes.iter().filter_map(|(_, row)| row.as_ref().ok()?.as_ref());
        let folders: HashSet<_> = places.flat_map(|row| row.place.ancestors().skip(1)).collect();
        let folders: HashSet<_> = folders.into_iter().map(Path::to_owned).collect();
        let mut taken = HashSet::new();
        for (path, outcome) in outcomes {
            match outcome {
                // This also keeps a restored link from leading other files astray.
                Ok(Some(row)) if folders.contains(&row.place) => {
                    left_alone.push((path, Obstacle::IsFolder));
                }
                Ok(Some(row)) => rows.extend(taken.insert(row.place.clone()).then_some(row)),
                Ok(None) => unchanged.push(path),
                Err(obstacle) => left_alone.push((path, obstacle)),
            }
        }
        let (no_copy, repositories) = Default::default();
        Self { purpose, rows, resumed: None, left_alone, unchanged, no_copy, repositories }
    }

    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// Every file that could be written, those left out included.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn included(&self) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(|row| row.included)
    }

    /// Puts a row in or leaves it out, which changes the token and the number.
    pub fn set_included(&mut self, row: usize, included: bool) {
        if let Some(row) = self.rows.get_mut(row) {
            row.included = included;
        }
    }

    /// Whether carrying it out would do nothing. An interrupted restore is always there to close.
    pub fn is_idle(&self) -> bool {
        matches!(self.purpose, Purpose::Restore | Purpose::Undo)
            && self.included().next().is_none()
            && !self.repositories.iter().any(LostRepository::comes_back)
    }

    /// Stands for the paths, the new bytes and what each target holds, and for nothing else.
    pub fn token(&self) -> String {
        hex::encode(&self.fingerprint().0[..TOKEN_BYTES])
    }

    /// What must be typed, unless all that happens is that one missing file comes back whole.
    pub fn number(&self) -> Option<u32> {
        let is_harmless = |row: &Row| row.action() == Action::Create && row.caveats.is_empty();
        let is_simple = self.included().nth(1).is_none() && self.included().all(is_harmless);
        let is_simple = is_simple && !self.repositories.iter().any(LostRepository::comes_back);
        (!is_simple).then(|| 10 + u32::from(self.fingerprint().0[TOKEN_BYTES]) % 90)
    }

    pub fn confirm(&self, consent: Consent) -> Result<Confirmed, Refusal> {
        // Some input methods type full-width digits.
        let is_number = |typed: &str| typed.trim().nfkc().collect::<String>().parse().ok();
        let (agreed, otherwise) = match consent {
            Consent::Given => (self.number().is_none(), Refusal::NotConfirmed),
            Consent::Number(typed) => (
                self.number().is_some_and(|it| is_number(typed) == Some(it)),
                Refusal::NotConfirmed,
            ),
            Consent::Token(token) => {
                (token.trim().eq_ignore_ascii_case(&self.token()), Refusal::StaleToken)
            }
        };
        if agreed { Ok(Confirmed(self.clone())) } else { Err(otherwise) }
    }

    fn fingerprint(&self) -> Digest {
        let state = |held: &Option<FileData>| held.as_ref().map(FileData::state);
        let rows = self.included().map(|row| {
            (row.place.as_os_str().as_encoded_bytes(), state(&row.now), state(&row.new))
        });
        let entry = self.resumed.as_ref().map(|(_, entry)| entry.time);
        let histories: Vec<_> =
            self.repositories.iter().filter_map(LostRepository::fingerprint).collect();
        let covered = (self.purpose, entry, rows.collect::<Vec<_>>(), histories);
        Digest::of(&serde_json::to_vec(&covered).unwrap_or_default())
    }
}

impl Row {
    /// A row that so far tells only what is at `place`.
    pub(super) fn survey(path: PathBuf, place: PathBuf) -> Result<Self, Obstacle> {
        let entry = entry_at(&place)?;
        let mut caveats = Vec::new();
        if !is_same_spelling(&path, &place) {
            caveats.push(Caveat::LandsAt(place.clone()));
        }
        if entry.as_ref().is_some_and(Metadata::is_symlink) {
            let leads_to = place.with_file_name(fs::read_link(&place)?);
            caveats.push(Caveat::ReplacesLink(disk::normalise(&leads_to)));
        }
        if entry.as_ref().is_some_and(system::has_other_names) {
            caveats.push(Caveat::HardLinked);
        }
        Ok(Self {
            now: FileData::at(&place)?,
            modified: entry.as_ref().map(disk::modified),
            stamp: entry.as_ref().map(Stamp::of),
            new: None,
            id: None,
            time: None,
            fidelity: Fidelity::Exact,
            included: true,
            caveats,
            path,
            place,
        })
    }

    pub fn action(&self) -> Action {
        match (&self.now, &self.new) {
            (None, _) => Action::Create,
            (Some(_), Some(_)) => Action::Replace,
            (Some(_), None) => Action::Remove,
        }
    }

    /// Sets what is to be written. A file that is replaced keeps its permissions, but for those
    /// of people to whom the copy was closed.
    pub(super) fn writing(self, new: FileData) -> Self {
        let mode = match (self.now.as_ref().and_then(|now| now.mode), new.mode) {
            (_, Some(Mode::Symlink)) => new.mode,
            (Some(Mode::File(now)), Some(Mode::File(copy))) => {
                let closed = [0o070, 0o007].into_iter().filter(|people| copy & people == 0);
                Some(Mode::File(now & 0o777 & !closed.sum::<u32>()))
            }
            (Some(Mode::File(bits)), _) | (_, Some(Mode::File(bits))) => {
                Some(Mode::File(bits & 0o777))
            }
            _ => None,
        };
        Self { new: Some(FileData { mode, ..new }), ..self }
    }

    /// Whether the target still holds what was shown.
    pub(super) fn is_as_planned(&self) -> bool {
        let Ok(entry) = entry_at(&self.place) else { return false };
        let now = self.now.as_ref().map(FileData::state);
        entry.as_ref().map(Stamp::of) == self.stamp
            || FileState::at(&self.place).is_ok_and(|found| found == now)
    }
}

fn row(wanted: FileRequest, bounds: &Bounds) -> Result<Option<Row>, Obstacle> {
    let place = bounds.admit(&wanted.path)?;
    let mut row = Row::survey(wanted.path.clone(), place)?;
    if is_fulfilled(&wanted, &row) {
        return Ok(None);
    }
    let included = !wanted.needs_choice();
    let FileRequest { copy, id, time, fidelity, caveats, .. } = wanted;
    row.caveats.splice(..0, caveats);
    Ok(Some(Row { id, time, fidelity, included, ..row.writing(copy) }))
}

fn is_fulfilled(wanted: &FileRequest, row: &Row) -> bool {
    // Most stores copy what a link leads to, under the link's name.
    let beyond_link = || FileData::at(&dunce::canonicalize(&row.place).ok()?).ok()?;
    let now = match &row.now {
        Some(now) if now.is_link() && !wanted.copy.is_link() => beyond_link(),
        now => now.clone(),
    };
    now.is_some_and(|now| {
        // Never trade a file for a log's inexact copy of it, unless asked to.
        let may_be_inexact = !wanted.chosen && wanted.fidelity != Fidelity::Exact;
        now.state().is_like(wanted.copy.state())
            || (may_be_inexact && Tolerance::WhiteSpace.matches(&now.content, &wanted.copy.content))
    })
}

fn is_same_spelling(path: &Path, place: &Path) -> bool {
    path == place || path.as_os_str().eq_ignore_ascii_case(place)
}
