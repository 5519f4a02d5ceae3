//! Bash: the copies of what a command would destroy, and the question about its blast radius.

use std::path::Path;

use super::blast::{Blast, Fate, Victim};
use super::notes::{Entry, Key};
use super::question::Deletion;
use super::{Guard, Question, Via};
use crate::config::AskDelete;
use crate::disk;
use crate::shell::{self, Harm, Place, Script, Surroundings};
use crate::vault::{Occasion, Why};

impl Guard<'_> {
    pub(super) fn before_command(&self, text: &str, via: Via) -> Option<Question> {
        let surroundings = Surroundings {
            dialect: shell::Dialect::Bash,
            cwd: Some(&self.request.cwd),
            home: Some(&self.host.home),
            vars: Some(&self.host.vars),
            is_folder: Some(Path::is_dir),
        };
        let script = shell::read(text, surroundings);
        let mut harms = script.harms();
        let removes = |harm: &Harm| matches!(harm, Harm::Removes { .. });
        let may_hide_rm = script.has_gaps && shell::mentions(text, &["rm"]) && !text.contains("<<");
        if may_hide_rm && !harms.iter().any(removes) {
            harms.push(Harm::Removes { place: Place::Unknown("rm".into()), recursive: true });
        }
        let question = (!harms.is_empty() && self.claim(via)).then(|| self.face(&script, &harms));
        self.note_shown_files(&script);
        self.note_timed(|now| Entry::Began(self.call_key(), now));
        question.flatten().map(Question::Deletion)
    }

    pub(super) fn after_command(&self) {
        self.note_timed(|now| Entry::Ended(self.call_key(), now));
    }

    fn face(&self, script: &Script, harms: &[Harm]) -> Option<Deletion> {
        let blast = Blast::of(harms, &self.request.cwd, self.host.now());
        let victims = blast.by_worth();
        let (removes, changes) = (blast.aims(Fate::Deleted), blast.aims(Fate::Changed));
        let occasion = Occasion { removes, changes, ..self.occasion(Why::Command) };
        // Copies would go with the vault, so none may be promised.
        let takes_vault = occasion.removes.iter().any(|gone| self.real_vault.starts_with(gone));
        let copies = match takes_vault {
            true => vec![None; victims.len()],
            false => self.copy(&victims, occasion, self.budget()),
        };

        let (mut files, mut predating) = (Vec::new(), Vec::new());
        for (victim, copy) in victims.into_iter().zip(copies) {
            if victim.is_rebuildable || self.has_made(&victim.path) {
                continue;
            }
            if victim.fate != Fate::Deleted {
                predating.push(Key::of(&victim.path));
            }
            if victim.fate != Fate::Changed {
                files.push((Victim::clone(victim), copy.is_some()));
            }
        }
        if blast.is_unsure {
            predating.extend(self.take_precautions(script).iter().map(Key::of));
        }
        if !predating.is_empty() {
            self.note(Entry::Predate(predating));
        }
        blast.created.iter().for_each(|path| self.note(Entry::Made(Key::of(path))));

        let is_open_ended = !blast.unknown.is_empty() || blast.is_cut_short;
        let asks = match self.config.ask.delete {
            AskDelete::Always => is_open_ended || !files.is_empty(),
            AskDelete::WhenUncopied => is_open_ended || files.iter().any(|(_, has_copy)| !has_copy),
            AskDelete::Never => false,
        };
        asks.then(|| Deletion::new(files, blast))
    }

    /// Whether the session created the file, and nobody else has changed it since.
    pub(super) fn has_made(&self, path: &Path) -> bool {
        if self.request.session.is_none() {
            return false;
        }
        let Ok(metadata) = path.symlink_metadata() else { return false };
        let key = Key::of(path);
        let born = disk::created(&metadata);
        let mut finished = self.notes.commands().iter().filter(|span| span.ended.is_some());
        let is_born_of_command = born.is_some_and(|born| finished.any(|span| span.holds(born)))
            && !self.notes.predating().contains(&key);
        (is_born_of_command || self.notes.made().contains(&key))
            && self.last_changer(path, disk::modified(&metadata)).is_none()
    }

    fn note_shown_files(&self, script: &Script) {
        let shown = script.commands.iter().filter(|command| {
            let is_seen = !command.piped && command.redirects.iter().all(|to| to.descriptor != 1);
            command.program() == Some("cat") && is_seen
        });
        let files = shown.flat_map(|cat| cat.arguments().iter().filter_map(|word| cat.path(word)));
        files.for_each(|file| self.before_cat(&file));
    }

    fn call_key(&self) -> Option<Key> {
        self.request.call_id.as_ref().map(Key::of)
    }
}
