//! A shell command: the copies of what it would destroy, and the questions about that.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::at_risk::{AtRisk, Damage, FileAtRisk};
use super::copies::{Budget, Copies, MAX_NAMED};
use super::hook::Guard;
use super::notes::{Installation, NameHash, Note};
use super::question::{Deletion, Question};
use super::watch::Expected;
use crate::config::AskDelete;
use crate::disk;
use crate::shell::{self, Command, Dialect, Discard, Harm, Place, Script, Surroundings, Word};
use crate::vault::repository::{Extent, Summary, Threat};
use crate::vault::{Occasion, Why};

/// Up to this many committed files may go without a question.
const FEW_FILES: usize = 10;
/// A command may name thousands, in a loop.
const MAX_NAMES: usize = 200;
const KEY_EXTENSIONS: [&str; 4] = ["pem", "key", "p12", "pfx"];
/// What removing a work tree costs. The rest of it is in the repository.
const DISCARD_ALL: &str = "git reset --hard; git clean -ffdx";

impl Guard<'_> {
    pub(super) fn before_command(
        &self,
        text: &str,
        dialect: Dialect,
        via: Installation,
    ) -> Vec<Question> {
        let script = self.read_script(text, dialect, &self.request.cwd);
        let questions = self.before_script(&script, via);
        self.note_shown_files(&script);
        questions
    }

    /// A tool that we do not know is like a script that names nothing.
    pub(super) fn before_other_tool(&self, via: Installation) {
        if self.claim(via) {
            self.begin_command(Expected::default(), &Copies::new());
        }
    }

    pub(super) fn after_command(&self, command: Option<(&str, Dialect)>, failed: bool) {
        if !self.end_watching(failed) {
            return;
        }
        self.note_timed(|now| Note::Ended(self.call_hash(), now));
        if let Some((text, dialect)) = command.filter(|(text, _)| shell::may_harm(text)) {
            for (file, _) in self.read_script(text, dialect, &self.request.cwd).texts_written() {
                self.note(Note::Knows(NameHash::of(disk::real(&file))));
            }
        }
    }

    pub(super) fn before_removing_work_tree(&self, via: Installation) -> Vec<Question> {
        let root = disk::work_tree_around(&self.request.cwd);
        // The tool removes only a linked one, whose `.git` is a file.
        let Some(root) = root.filter(|root| root.join(".git").is_file()) else { return Vec::new() };
        self.before_script(&self.read_script(DISCARD_ALL, Dialect::Bash, root), via)
    }

    fn read_script(&self, text: &str, dialect: Dialect, cwd: &Path) -> Script {
        let surroundings = Surroundings {
            dialect,
            cwd: Some(cwd),
            home: Some(&self.host.home),
            vars: Some(&self.host.vars),
            is_folder: Some(Path::is_dir),
        };
        shell::read(text, surroundings)
    }

    fn before_script(&self, script: &Script, via: Installation) -> Vec<Question> {
        let mut harms = script.harms();
        let removes =
            |harm: &Harm| matches!(harm, Harm::Removes { .. } | Harm::Discards(_) | Harm::Finds(_));
        if script.may_hide_removal && (script.is_cut_short || !harms.iter().any(removes)) {
            harms.push(Harm::Removes { place: Place::Unknown("…".into()), recursive: true });
        }
        if (harms.is_empty() && script.commands.iter().all(only_reads)) || !self.claim(via) {
            return Vec::new();
        }
        let at_risk = self.at_risk(&harms);
        let (histories, copies) = self.keep(&at_risk);
        at_risk.created.iter().for_each(|path| self.note(Note::Made(NameHash::of(path))));
        let is_project_kept = self.begin_command(
            expected(script, &harms, &at_risk, &copies, &disk::real(&self.host.home)),
            &copies,
        );

        let overwrites = script.texts_written().into_iter().filter_map(|(file, text)| {
            let file = at_risk.file(&disk::real(&file)).filter(|it| !it.is_build_output)?;
            self.blind_redirect(&file.path, &text, copies.contains_key(&file.path))
        });
        let histories =
            histories.into_iter().filter_map(|(it, kept)| self.history(&at_risk, it, kept));
        self.losses(&at_risk, &copies, is_project_kept).chain(histories).chain(overwrites).collect()
    }

    fn begin_command(&self, expected: Expected, copies: &Copies) -> bool {
        let is_project_kept = self.begin_watching(Why::Command, expected, copies);
        self.note_timed(|now| Note::Began(self.call_hash(), now));
        is_project_kept
    }

    pub(super) fn at_risk(&self, harms: &[Harm]) -> AtRisk<'_> {
        AtRisk::of(harms, &self.request.cwd, self.host.now(), self.git())
    }

    /// Gives what was kept of each repository, and of the files.
    fn keep(&self, at_risk: &AtRisk) -> (Vec<(PathBuf, Summary)>, Copies) {
        let (removes, changes) =
            (at_risk.covering(Damage::Deleted), at_risk.covering(Damage::Changed));
        let mut repositories = Vec::from_iter(at_risk.repositories.clone());
        // A large one may use up the time, so it comes last.
        repositories.sort_by_cached_key(|(git_dir, _)| size_of_packs(git_dir));
        let repositories = repositories.into_iter();
        // Copies would go with the vault, so none may be promised.
        if at_risk.removes_folder(&self.real_vault) {
            let histories = repositories.map(|(it, threat)| (it, Summary::new(threat)));
            return (histories.collect(), Copies::new());
        }
        // Histories get up to half, so that neither they nor the files crowd the other out.
        let mut half = self.budget().half();
        let for_files = half;
        let keep = |(git_dir, threat): (PathBuf, Threat)| {
            let summary = self.keep_repository(&git_dir, threat, &mut half);
            (git_dir, summary)
        };
        let histories = repositories.map(keep).collect();
        let budget =
            Budget { time: for_files.time + half.time, bytes: for_files.bytes + half.bytes };
        let occasion = Occasion { removes, changes, ..self.occasion(Why::Command) };
        (histories, self.copy(&at_risk.by_worth(), occasion, budget))
    }

    fn is_work(&self, file: &FileAtRisk) -> bool {
        !file.is_build_output && !self.has_made(&file.path)
    }

    /// The questions about what is deleted, and about what is overwritten with no copy.
    ///
    /// A target that cannot be worked out is taken to lie in the project.
    pub(super) fn losses(
        &self,
        at_risk: &AtRisk,
        copies: &Copies,
        is_project_kept: bool,
    ) -> impl Iterator<Item = Question> + use<> {
        let is_irreplaceable = |file: &FileAtRisk| {
            let is_in_git =
                || at_risk.repositories.is_empty() && self.git().is_committed(&file.path);
            !copies.contains_key(&file.path) && file.size > 0 && !is_in_git()
        };
        let lost = at_risk.files().filter(|it| it.damage != Damage::Changed && self.is_work(it));
        let files: Vec<_> = lost.map(|it| (it.clone(), copies.contains_key(&it.path))).collect();
        let is_open_ended = !at_risk.unknown.is_empty() || at_risk.is_cut_short;
        let is_uncopied = is_open_ended || files.iter().any(|(_, has_copy)| !has_copy);
        let is_tidying = || {
            (at_risk.repositories.is_empty() && files.len() <= FEW_FILES)
                && files.iter().all(|(file, _)| self.git().is_committed(&file.path))
        };
        let asks = self.asks(is_uncopied) && (is_uncopied || !(files.is_empty() || is_tidying()));
        let deletion = asks.then(|| {
            let is_for_good = at_risk.is_cut_short
                || (is_open_ended && !is_project_kept)
                || files.iter().any(|(file, _)| is_irreplaceable(file));
            Deletion { is_for_good, ..Deletion::within(files, at_risk) }
        });

        let changed =
            at_risk.files().filter(|it| it.damage == Damage::Changed && !is_log(&it.path));
        let changed =
            changed.filter(|it| self.asks(true) && is_irreplaceable(it) && self.is_work(it));
        let files: Vec<_> = changed.map(|file| (file.clone(), false)).collect();
        let overwrite = (!files.is_empty()).then(|| Deletion {
            files,
            is_for_good: true,
            ..Deletion::default()
        });
        deletion.into_iter().chain(overwrite).map(Question::Deletion)
    }

    fn history(&self, at_risk: &AtRisk, git_dir: PathBuf, kept: Summary) -> Option<Question> {
        let root = git_dir.parent()?.to_owned();
        // Such as a clone that the session made to look at.
        let is_scratch = at_risk.removes_folder(&root) && self.has_made(&git_dir);
        let asks = self.asks(kept.extent != Extent::Whole) && !is_scratch;
        asks.then_some(Question::History { root, kept })
    }

    fn asks(&self, is_uncopied: bool) -> bool {
        match self.config.ask.delete {
            AskDelete::Always => true,
            AskDelete::WhenUncopied => is_uncopied,
            AskDelete::Never => false,
        }
    }

    /// Whether the session created the file, and nobody else has changed it since.
    pub(super) fn has_made(&self, path: &Path) -> bool {
        if self.request.session.is_none() {
            return false;
        }
        let Ok(metadata) = path.symlink_metadata() else { return false };
        let hash = NameHash::of(path);
        let born = disk::created(&metadata);
        let mut finished = self.notes.commands().iter().filter(|span| span.ended.is_some());
        let is_born_of_command = born.is_some_and(|born| finished.any(|span| span.holds(born)))
            && !self.notes.predating().contains(&hash);
        (is_born_of_command || self.notes.made().contains(&hash))
            && self.last_changer(path, disk::modified(&metadata)).is_none()
    }

    fn note_shown_files(&self, script: &Script) {
        let shown = script.commands.iter().filter(|command| {
            let is_seen = !command.piped && command.redirects.iter().all(|to| to.descriptor != 1);
            matches!(command.program(), Some("cat" | "Get-Content")) && is_seen
        });
        let files = shown.flat_map(|cat| cat.arguments().iter().filter_map(|word| cat.path(word)));
        files.for_each(|file| self.before_cat(&file));
    }

    fn call_hash(&self) -> Option<NameHash> {
        Some(NameHash::of(&self.request.call_key))
    }
}

pub fn is_log(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "log")
}

/// For a command in which no harm was found. Tests and builds do none by custom, but they write.
fn only_reads(command: &Command) -> bool {
    let words = || command.words.iter().map(Word::spelling);
    match command.program() {
        None | Some("sed" | "awk" | "sort" | "tree" | "less") => true,
        // The repository's own hooks may format files.
        Some("git") if words().any(|word| word == "commit" || word == "push") => false,
        Some("git" | "find") => !shell::may_write(&words().collect::<Vec<_>>().join(" ")),
        Some(program) => !shell::may_write(program),
    }
}

fn expected(
    script: &Script,
    harms: &[Harm],
    at_risk: &AtRisk,
    copies: &Copies,
    home: &Path,
) -> Expected {
    let runs_in = |harm: &Harm| match harm {
        Harm::CannotTell { folder }
        | Harm::Discards(Discard { folder, .. })
        | Harm::Stashes { folder, .. }
        | Harm::AppliesStash { folder }
        | Harm::Switches { folder, .. } => folder.base(),
        _ => None,
    };
    let is_quiet = |it: &&Command| it.harms().is_empty() && !only_reads(it);
    let quiet = script.commands.iter().filter(is_quiet).filter_map(|it| it.cwd.path());
    let folders: BTreeSet<_> =
        harms.iter().filter_map(runs_in).chain(quiet.map(Into::into)).collect();

    let named = harms.iter().filter(|harm| runs_in(harm).is_none()).flat_map(Harm::reach);
    let names: BTreeSet<_> = named.map(|path| disk::real(&path)).collect();
    let appended = harms.iter().filter(|it| matches!(it, Harm::Appends(_))).flat_map(Harm::reach);
    let harmed = at_risk.files().filter(|it| !it.is_gits_own() || it.path.ends_with(".git"));
    let harmed = harmed.filter(|it| !it.is_build_output || copies.contains_key(&it.path));
    // Of a move into or out of the project, a look at the project sees only one end.
    let project = disk::work_tree_around(&at_risk.cwd).unwrap_or(&at_risk.cwd);
    let crosses =
        |(from, to): &&(PathBuf, PathBuf)| from.starts_with(project) != to.starts_with(project);
    let moved = at_risk.moves.iter().filter(crosses).flat_map(|(from, to)| {
        let counts = |it: &walkdir::DirEntry| {
            it.file_name() != ".git" && !disk::is_rebuildable(it.file_name())
        };
        let entries = WalkDir::new(from).into_iter().filter_entry(counts).flatten();
        let outside = if from.starts_with(project) { to } else { from };
        let files = entries.filter(|it| !it.file_type().is_dir());
        files.filter_map(move |file| disk::rebase(file.path(), from, outside))
    });
    let files = (at_risk.created.iter().cloned().chain(appended.map(|it| disk::real(&it))))
        .chain(harmed.map(|file| file.path.clone()))
        .chain(moved);
    Expected {
        folders: folders.into_iter().collect(),
        names: names.into_iter().take(MAX_NAMES).collect(),
        files: BTreeSet::from_iter(files.take(MAX_NAMED)).into_iter().collect(),
        arguments: files_among_arguments(script, home),
        removed_folders: at_risk.folders.clone(),
    }
}

/// The user's own files that a script is given, or that its text spells out. Keys are given to
/// programs too, so nothing hidden or named like one counts.
fn files_among_arguments(script: &Script, home: &Path) -> Vec<PathBuf> {
    let is_unread = |it: &&Command| {
        !only_reads(it) && it.harms().iter().all(|harm| matches!(harm, Harm::CannotTell { .. }))
    };
    let spelled = script.commands.iter().filter(is_unread).flat_map(|command| {
        let texts = command.arguments().iter().map(Word::spelling);
        let texts = texts.chain(command.heredoc.as_ref().map(|it| &*it.body));
        let pieces = texts.flat_map(|text| text.split(['\'', '"', '=', '\n'])).take(MAX_NAMES);
        pieces.filter_map(|piece| match piece.strip_prefix("~/") {
            Some(below) => Some(home.join(below)),
            None => Some(command.cwd.path()?.join(piece)),
        })
    });
    let is_own = |file: &PathBuf| {
        let is_private =
            |part: &OsStr| disk::is_hidden(part) || part == "Library" || part == "AppData";
        file.strip_prefix(home).is_ok_and(|below| !below.iter().any(is_private))
            && file.extension().is_none_or(|it| !KEY_EXTENSIONS.iter().any(|key| it == *key))
    };
    // Asking about a share on another machine would go over the network.
    let nearby = spelled.map(|it| disk::normalise(&it)).filter(is_own);
    let files = nearby.filter(|it| it.is_file()).map(|it| disk::real(&it)).filter(is_own);
    BTreeSet::from_iter(files).into_iter().collect()
}

fn size_of_packs(git_dir: &Path) -> u64 {
    let packs = disk::entries(&git_dir.join("objects/pack"));
    packs.filter_map(|pack| pack.metadata().ok()).map(|pack| pack.len()).sum()
}
