//! Write, Edit, MultiEdit and NotebookEdit: the copy, the collision and the blind overwrite.

use std::fs::Metadata;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

use super::at_risk::{Damage, FileAtRisk, WorkTree};
use super::notes::{NameHash, Note};
use super::question::Changer;
use super::request::Edit;
use super::{Guard, Installation, Question, Task, setup};
use crate::content::Wording;
use crate::content::{Digest, LOAD_LIMIT};
use crate::vault::Why;
use crate::{disk, text};

/// How long after an edit the user's other hooks may still be formatting the file.
const FORMATTING: SignedDuration = SignedDuration::from_secs(15);
/// A shorter file that a command overwrites is a setting or a marker.
const FEW_LINES: usize = 5;

impl Guard<'_> {
    pub(super) fn before_edit(&self, edit: &Edit, via: Installation) -> Vec<Question> {
        let metadata = match edit.path.metadata() {
            Ok(metadata) if metadata.is_file() && self.claim(via) => metadata,
            Err(error) if disk::is_absent(&error) && edit.is_write => {
                self.note(Note::Made(NameHash::of(&edit.path)));
                return Vec::new();
            }
            _ => return Vec::new(),
        };
        let occasion = self.occasion(if edit.is_write { Why::Overwrite } else { Why::Edit });
        let file = FileAtRisk::new(edit.path.clone(), &metadata, Damage::Changed);
        let has_copy = self.copy(&[&file], occasion, self.budget())[0].is_some();

        let ask = &self.config.ask;
        let collision = ask.collision.then(|| self.collision(&edit.path, &metadata, has_copy));
        let blind = ask.blind_overwrite.then(|| self.blind_write(edit, has_copy));
        [collision, blind].into_iter().flatten().flatten().collect()
    }

    pub(super) fn after_edit(&self, edit: &Edit) {
        let Ok((digest, _)) = Digest::of_file(&edit.path) else { return };
        self.note_changed(&edit.path);
        self.failures.check(Task::Notes, self.notes.note_edit(&edit.path, self.host.now(), digest));
        if edit.is_write {
            let key = NameHash::of(&edit.path);
            self.note(if edit.has_created { Note::Made(key) } else { Note::Knows(key) });
        }
    }

    fn collision(&self, path: &Path, metadata: &Metadata, has_copy: bool) -> Option<Question> {
        // Without a session there is no telling its own changes from anyone else's.
        self.request.session.as_ref()?;
        let (changer, time) = self.last_changer(path, disk::modified(metadata))?;
        let ago = self.host.now().duration_since(time);
        if ago.abs() >= SignedDuration::from_mins(self.config.guard.collision_minutes.into()) {
            return None;
        }
        // Every file of a fresh clone or pull is new, and none holds anybody's unsaved work.
        let is_committed = || {
            WorkTree::around(path).is_ok_and(|tree| tree.is_some_and(|it| it.is_committed(path)))
        };
        if changer == Changer::Outside && is_committed() {
            return None;
        }
        let minutes = ago.as_mins().max(0).cast_unsigned();
        Some(Question::Collision { path: path.to_owned(), changer, minutes, has_copy })
    }

    /// Who last changed the file and when, unless this session did.
    pub(super) fn last_changer(
        &self,
        path: &Path,
        modified: Timestamp,
    ) -> Option<(Changer, Timestamp)> {
        let last_edit = self.notes.last_edit(path);
        if let Some(edit) = &last_edit {
            let is_own = self.notes.client_sessions().contains(&edit.session);
            let is_as_left = Digest::of_file(path).is_ok_and(|(digest, _)| digest == edit.digest)
                || (modified.duration_since(edit.time).abs() < FORMATTING
                    && self.may_be_formatted());
            if is_as_left {
                return (!is_own).then_some((Changer::OtherSession, edit.time));
            }
        }
        let by_own_command = self.notes.commands().iter().any(|span| span.holds(modified));
        // A file that was moved into place keeps its old date, but it came after the edit.
        let time = last_edit.map_or(modified, |edit| modified.max(edit.time));
        (!by_own_command).then_some((Changer::Outside, time))
    }

    fn may_be_formatted(&self) -> bool {
        let project =
            self.host.folder_var("CLAUDE_PROJECT_DIR").unwrap_or_else(|| self.request.cwd.clone());
        let files = setup::Settings::all(self.host, &project);
        let mut hooks = files.iter().flat_map(|file| file.hooks().unwrap_or_default());
        hooks.any(|hook| !hook.is_ours && hook.event == "PostToolUse" && hook.follows_edits())
    }

    fn blind_write(&self, edit: &Edit, has_copy: bool) -> Option<Question> {
        let content = edit.content.as_ref().filter(|_| edit.is_write)?;
        self.blind_overwrite(&edit.path, &edit.spelling, content, has_copy)
    }

    pub(super) fn blind_redirect(
        &self,
        file: &Path,
        text: &str,
        has_copy: bool,
    ) -> Option<Question> {
        let is_log = file.extension().is_some_and(|it| it == "log");
        let question = (self.config.ask.blind_overwrite && !is_log)
            .then(|| self.blind_overwrite(file, &file.to_string_lossy(), text, has_copy))?;
        question.filter(|it| matches!(it, Question::BlindOverwrite { lines: FEW_LINES.., .. }))
    }

    fn blind_overwrite(
        &self,
        file: &Path,
        spelling: &str,
        new: &str,
        has_copy: bool,
    ) -> Option<Question> {
        let bytes = disk::read(file, LOAD_LIMIT).unwrap_or_default();
        let old = text::decode(&bytes).unwrap_or_else(|| String::from_utf8_lossy(&bytes));
        let wording = Wording::of(&old);
        // Half of the lines hold less than half of the wording, as some of it is in every line.
        if wording.lost_in(&Wording::of(new)) * 5 <= wording.amount() * 2 {
            return None;
        }
        let lines = old.lines().count();
        let seen = self.lines_seen(file, spelling, lines);
        let is_blind = seen < lines && !self.has_made(file);
        is_blind.then(|| Question::BlindOverwrite {
            path: file.to_owned(),
            lines,
            seen,
            new_lines: new.lines().count(),
            has_copy,
        })
    }
}
