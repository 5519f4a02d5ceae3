//! Rows in everyday words.

use std::path::Path;

use super::{Counts, Fold, FoundFile, Group, GroupKind, Item, Row, ScanResult};
use crate::history::{Actor, ChangeKind, Incident, Loss, LossState, Step};
use crate::shell::CheckKind;
use crate::text;
use crate::timeline::{Fidelity, Outcome, Target};
use crate::tui::state::Context;
use crate::tui::text::{Ink, Paragraph};
use crate::words::{Words, say};

const NAMES_SHOWN: usize = 2;

impl Row {
    pub fn title(&self, scan: &ScanResult, context: &Context) -> String {
        let words = &context.words;
        let one_line = |text: &str| text::printable(text.trim()).into_owned();
        match &self.item {
            Item::Heading(text) | Item::Remark(Paragraph { text, .. }) => text.clone(),
            Item::Fold(Fold::MoreLosses, count) => say!(words, "fold-more", count = *count),
            Item::Fold(Fold::PossibleLosses, count) => say!(words, "fold-possible", count = *count),
            Item::Fold(Fold::AllCopies, _) => say!(words, "fold-copies"),
            Item::Incident(incident) => incident_title(incident, words),
            Item::Loss(incident, place) => match &incident.losses[*place].path {
                Some(path) => context.path_from(&incident.folder, path),
                None => words.loss_name(&incident.losses[*place]),
            },
            Item::Group(group) => group_title(group, words),
            Item::LastPass(step) => {
                say!(words, "row-last-pass", day = words.day(step.time, context.host.now()))
            }
            Item::Step(step, Some(_))
                if let Some(command) = step.event().and_then(|it| it.command()) =>
            {
                one_line(&command.split_whitespace().take(40).collect::<Vec<_>>().join(" "))
            }
            Item::Step(step, _) | Item::Change { step, is_in_story: true, .. } => {
                words.step_title(step, &scan.timeline)
            }
            Item::Change { step, file, .. } => {
                let file = &step.files[*file];
                context.moved_path(file.moved_from.as_deref(), &file.path)
            }
            Item::Line(line) => one_line(&line.text),
            Item::Passage(_, passage) => {
                one_line(passage.lines.iter().find(|it| !it.trim().is_empty()).map_or("", |it| it))
            }
            Item::File(_) | Item::Copy(_) => match (self.copy(), self.path()) {
                (Some(copy), _) if copy.path.is_none() => words.version_name(copy),
                (_, path) => path.map(|path| context.short_path(path)).unwrap_or_default(),
            },
        }
    }

    /// What a sheet or a pane for it is about.
    pub fn subject(&self, scan: &ScanResult, context: &Context) -> String {
        match (&self.item, self.path()) {
            (Item::Line(_) | Item::Passage(..), Some(path)) => context.short_path(path),
            _ => self.title(scan, context),
        }
    }

    /// The few words at the end of its line.
    pub fn note(&self, counts: Option<Counts>, scan: &ScanResult, context: &Context) -> Paragraph {
        let words = &context.words;
        let counted =
            |with_files| counts.map(|it| it.in_words(with_files, words)).unwrap_or_default();
        Ink::Faint.on(match &self.item {
            Item::Heading(_) | Item::Remark(_) => String::new(),
            Item::Fold(Fold::AllCopies, count) => words.count(*count),
            Item::Fold(..) => String::new(),
            Item::Incident(incident) => return prospects(&incident.losses, words),
            Item::Loss(incident, place) => return incident.losses[*place].prospect(words),
            Item::Group(_) => counted(true),
            Item::LastPass(_) => counts
                .map(|it| say!(words, "note-changed-since", count = it.files))
                .unwrap_or_default(),
            Item::Step(step, Some(check)) if let Some(has_succeeded) = self.has_succeeded() => {
                let is_last =
                    |row: &Row| matches!(&row.item, Item::LastPass(it) if it.id == step.id);
                return match (has_succeeded, check.kind) {
                    (false, _) => Ink::Harm.on(say!(words, "note-failed")),
                    _ if scan.last_pass.as_deref().is_some_and(is_last) => {
                        Ink::Good.on(say!(words, "note-last-pass"))
                    }
                    (true, CheckKind::Test) => Ink::Faint.on(say!(words, "note-passed")),
                    (true, CheckKind::Build) => Ink::Faint.on(say!(words, "note-built")),
                    (true, CheckKind::Commit) => Ink::Faint.on(say!(words, "note-committed")),
                };
            }
            Item::Step(step, _) => match &step.files[..] {
                [file] if file.kind() == ChangeKind::Moved => say!(words, "note-moved"),
                files => counted(files.len() > 1),
            },
            Item::Change { .. } => counted(false),
            Item::File(file) => return file.note(words),
            Item::Line(line) if !line.is_gone => say!(words, "note-still-there"),
            Item::Line(line) => {
                return Ink::Caution.on(match &line.removed_by {
                    Some((step, _)) => {
                        let time = words.when(step.time, context.host.now());
                        say!(words, "note-removed-by", actor = actor(step, words), time = time)
                    }
                    None => say!(words, "note-gone"),
                });
            }
            Item::Passage(_, passage) => say!(words, "passage-lines", count = passage.lines.len()),
            Item::Copy(copy) if copy.fidelity == Fidelity::Partial => {
                return Ink::Caution.on(words.quality(copy));
            }
            Item::Copy(copy) => words.extent(copy),
        })
    }

    /// Where it happened, if not in the main work tree or not in the agent's own conversation.
    pub fn tags(&self, words: &Words) -> String {
        let is_by_subagent = match &self.item {
            Item::Step(step, _) => step.event().is_some_and(|event| event.subagent.is_some()),
            _ => false,
        };
        let work_tree = self.work_tree.iter().map(|name| text::printable(name).into_owned());
        let tags = work_tree.chain(is_by_subagent.then(|| say!(words, "tag-subagent")));
        tags.map(|tag| format!(" [{tag}]")).collect()
    }

    /// How a test run, a build or a commit ended, if that is known.
    pub fn has_succeeded(&self) -> Option<bool> {
        match &self.item {
            Item::LastPass(_) => Some(true),
            Item::Step(step, Some(check)) if check.decides_outcome => {
                Some(step.event()?.outcome? == Outcome::Succeeded)
            }
            _ => None,
        }
    }

    /// What Enter does on it, for the footer. Nothing, if it only shows what is in the row.
    pub fn offer(&self, words: &Words) -> Option<String> {
        let with_copy = self.losses().iter().filter(|loss| loss.copy.is_some());
        Some(match (&self.item, self.losses()) {
            (Item::Line(line), _) if !line.is_gone => return None,
            (_, [_, ..]) if with_copy.count() == 0 => say!(words, "hint-advice"),
            (_, losses @ [_, _, ..]) => {
                say!(words, "hint-get-files-back", count = returning(losses))
            }
            (Item::Line(_) | Item::Passage(..), _) => say!(words, "hint-put-back"),
            (Item::File(file), []) if file.is_there => return None,
            (_, [_]) | (Item::File(_) | Item::Copy(_), _) => say!(words, "hint-get-back"),
            (Item::Group(Group { kind: GroupKind::Day, .. }), _) => return None,
            (Item::Group(group), _) if group.steps.iter().all(|step| step.files.is_empty()) => {
                say!(words, "hint-go-back")
            }
            (Item::LastPass(_), _) => say!(words, "hint-go-back"),
            (Item::Step(step, _), _) if step.files.is_empty() => say!(words, "hint-go-back"),
            (Item::Group(_) | Item::Step(..) | Item::Change { .. }, _) => {
                say!(words, "hint-undo-this")
            }
            _ => return None,
        })
    }
}

impl Counts {
    pub fn in_words(self, with_files: bool, words: &Words) -> String {
        let Self { files, deleted, added, removed } = self;
        let parts = match with_files {
            true if files > 0 && deleted == files => {
                return say!(words, "note-deleted", count = files);
            }
            false if deleted > 0 => return say!(words, "damage-missing"),
            _ => [
                with_files.then(|| say!(words, "files-exactly", files = files)),
                (added > 0).then(|| format!("+{added}")),
                (removed > 0).then(|| format!("-{removed}")),
            ],
        };
        Vec::from_iter(parts.into_iter().flatten()).join(" ")
    }
}

impl FoundFile {
    fn note(&self, words: &Words) -> Paragraph {
        match &self.loss {
            Some(loss) if !loss.has_complete_copy() => loss.prospect(words),
            Some(loss) if loss.is_sure() => Ink::Caution.on(words.damage(loss)),
            _ if self.is_there || self.path.is_none() => Paragraph::default(),
            _ => Ink::Caution.on(say!(words, "damage-missing")),
        }
    }
}

impl Loss {
    pub fn file_name(&self, words: &Words) -> String {
        match self.place().and_then(Path::file_name) {
            Some(name) => words.full_path(name.as_ref()),
            None => words.loss_name(self),
        }
    }

    /// How much of the file can come back.
    pub fn prospect(&self, words: &Words) -> Paragraph {
        match &self.copy {
            None => Ink::Harm.marked(say!(words, "no-copy")),
            Some(copy) if copy.fidelity == Fidelity::Partial => {
                Ink::Caution.marked(words.quality(copy))
            }
            Some(_) if self.later_changes > 0 => {
                Ink::Caution.marked(say!(words, "note-older-copy"))
            }
            Some(_) => Ink::Good.on(say!(words, "note-can-return", count = 1)),
        }
    }
}

fn returning(losses: &[Loss]) -> usize {
    losses.iter().flat_map(|loss| &loss.copy).filter(|it| it.fidelity != Fidelity::Partial).count()
}

fn prospects(losses: &[Loss], words: &Words) -> Paragraph {
    let (count, total) = (returning(losses), losses.len());
    match losses.iter().find(|loss| !loss.has_complete_copy()) {
        None => Ink::Good.on(say!(words, "note-can-return", count = total)),
        Some(loss) if total == 1 || count == total => loss.prospect(words),
        Some(_) => Ink::Caution.on(say!(words, "note-some-return", count = count, total = total)),
    }
}

fn incident_title(incident: &Incident, words: &Words) -> String {
    let Incident { cause, losses, .. } = incident;
    let sure = cause.as_ref().filter(|_| !incident.is_cause_suspected);
    // An editor or the Trash only saw it happen.
    let actor = sure.filter(|it| !matches!(it.action, crate::timeline::Action::SawDeletion));
    let actor = actor.map_or_else(|| say!(words, "actor-unknown"), |event| event.actor.to_string());
    let folder = common_folder(losses.iter().filter_map(Loss::place));
    let removed = match cause {
        Some(event) => event.removed().find_map(|target| match target {
            Target::Path(path) if folder?.starts_with(path) => Some(path.as_path()),
            _ => None,
        }),
        None => folder.filter(|_| incident.may_be_larger),
    };
    let are_deleted = losses.iter().all(|loss| loss.state == LossState::Missing);
    match (&losses[..], removed.and_then(Path::file_name)) {
        ([loss], _) => {
            let file = loss.file_name(words);
            match (loss.state, loss.lines_lost) {
                (LossState::Missing, _) => say!(words, "lost-deleted", actor = actor, file = file),
                (LossState::Emptied, _) => say!(words, "lost-emptied", actor = actor, file = file),
                (_, Some(count)) => {
                    say!(words, "lost-lines", actor = actor, file = file, count = count)
                }
                (_, None) => say!(words, "lost-replaced", actor = actor, file = file),
            }
        }
        (_, Some(name)) if are_deleted => {
            say!(words, "lost-folder", actor = actor, folder = name.to_string_lossy())
        }
        _ if are_deleted => say!(words, "lost-files", actor = actor, count = losses.len()),
        _ => say!(words, "lost-work", actor = actor, count = losses.len()),
    }
}

fn group_title(Group { kind, steps, .. }: &Group, words: &Words) -> String {
    match (kind, steps.first().zip(steps.last())) {
        (GroupKind::Prompt(prompt), _) => words.prompt(prompt),
        (GroupKind::Session, Some((last, first))) => {
            let start = first.prompt().map_or(first.time, |prompt| prompt.time);
            let start = words.when(start, last.time);
            say!(words, "row-session", agent = actor(last, words), start = start)
        }
        _ if steps.iter().all(|step| matches!(step.actor, Actor::Editor(_))) => {
            say!(words, "row-saves", count = steps.len())
        }
        _ => say!(words, "row-others"),
    }
}

fn actor(step: &Step, words: &Words) -> String {
    match &step.actor {
        Actor::Event(event) => event.actor.to_string(),
        Actor::Editor(_) => say!(words, "actor-editor"),
        Actor::Unknown => say!(words, "actor-unknown"),
    }
}

/// The first few names, and how many more there are.
pub fn names(names: &[String], words: &Words) -> String {
    match names.split_at_checked(NAMES_SHOWN) {
        Some((first, more @ [_, _, ..])) => {
            say!(words, "names-and-more", names = first.join(", "), count = more.len())
        }
        _ => names.join(", "),
    }
}

/// The deepest folder that holds all the files.
pub fn common_folder<'p>(mut files: impl Iterator<Item = &'p Path>) -> Option<&'p Path> {
    let first = files.next()?.parent()?;
    files.try_fold(first, |folder, file| folder.ancestors().find(|it| file.starts_with(it)))
}
