//! What `git clean`, `reset --hard`, `checkout` and `restore` throw away.

use std::path::{Path, PathBuf};

use git2::Status;
use globset::GlobBuilder;

use super::list::{AtRisk, Damage};
use super::places;
use super::work_tree::WorkTree;
use crate::disk;
use crate::guard::deadline;
use crate::shell::{self, Clean, Discard, Place, Work};

const UNSTAGED: Status = Status::WT_MODIFIED.union(Status::WT_TYPECHANGE).union(Status::CONFLICTED);
const STAGED: Status = Status::INDEX_MODIFIED.union(Status::INDEX_TYPECHANGE);

impl AtRisk {
    pub(super) fn discard(&mut self, discard: &Discard) {
        // What a merge left is not told from work done since, so all is copied and nothing asked.
        if discard.work == Work::Unfinished {
            self.is_unsure = true;
            return;
        }
        let damage = Damage::Discarded;
        let mut paths: Vec<_> =
            discard.paths.iter().flat_map(|place| self.pathspec(place)).collect();
        let is_for_nothing = paths.iter().all(|path| path.symlink_metadata().is_err());
        if !discard.paths.is_empty() && is_for_nothing {
            return;
        }
        let Place::Path(folder) = &discard.folder else { return self.cannot_place("git", damage) };
        let outcome = WorkTree::around(&disk::real(folder)).and_then(|tree| {
            let Some(tree) = tree else { return Ok(()) };
            if discard.unless_revision.as_ref().is_some_and(|name| tree.is_revision(name)) {
                return Ok(());
            }
            if discard.paths.is_empty() {
                paths.push(tree.root().to_owned());
            }
            match &discard.work {
                Work::Untracked(clean) => {
                    paths.iter().for_each(|path| self.clean(&tree, path, clean));
                }
                work => self.revert(&tree, &paths, work)?,
            }
            Ok(())
        });
        if outcome.is_err() {
            self.cannot_place("git", damage);
        }
    }

    /// A pattern that the shell cannot match goes to git, which looks in every folder.
    fn pathspec(&mut self, place: &Place) -> Vec<PathBuf> {
        let mut paths = self.expand(place, Damage::Discarded);
        if let (Place::Glob { folder, pattern }, []) = (place, &paths[..]) {
            let deep = Place::Glob { folder: folder.clone(), pattern: format!("**/{pattern}") };
            paths = self.expand(&deep, Damage::Discarded);
        }
        paths.iter().map(|path| places::entry(path)).collect()
    }

    fn revert(
        &mut self,
        tree: &WorkTree,
        paths: &[PathBuf],
        work: &Work,
    ) -> Result<(), git2::Error> {
        let (revision, spares_new) = match work {
            Work::Uncommitted { revision, spares_new } => (revision.as_deref(), *spares_new),
            _ => (None, true),
        };
        let in_revision = tree.files_of(revision);
        let (root, within, with_untracked) =
            (tree.root().to_owned(), paths.to_vec(), revision.is_some());
        let statuses = deadline::until(self.deadline, move || {
            WorkTree::around(&root)?
                .map_or(Ok(Vec::new()), |it| it.statuses(&within, with_untracked))
        });
        for (path, status) in statuses.ok_or_else(|| git2::Error::from_str("too slow"))?? {
            let is_lost = match work {
                _ if !paths.iter().any(|within| path.starts_with(within)) => false,
                Work::Unstaged => status.intersects(UNSTAGED),
                _ if status.is_wt_new() || spares_new => in_revision(&path),
                _ => status.intersects(UNSTAGED | STAGED | Status::INDEX_NEW),
            };
            if let Some(metadata) = is_lost.then(|| path.symlink_metadata().ok()).flatten() {
                self.add(path, &metadata, Damage::Discarded);
            }
        }
        Ok(())
    }

    fn clean(&mut self, tree: &WorkTree, start: &Path, clean: &Clean) {
        let pattern = |text: &String| {
            let text = text.trim_end_matches('/');
            let anywhere = if text.contains('/') { "" } else { "**/" };
            let pattern = format!("{anywhere}{}", text.trim_start_matches('/'));
            shell::matcher(GlobBuilder::new(&pattern).literal_separator(true))
        };
        let excludes: Vec<_> = clean.excludes.iter().filter_map(pattern).collect();
        let mut goes = |path: &Path, is_folder: bool| {
            if path.ends_with(".git") && path.parent() == Some(tree.root()) {
                return false;
            }
            let is_nested = is_folder && path != tree.root() && path.join(".git").exists();
            if tree.tracks(path) {
                return is_folder && !is_nested;
            }
            let inside = path.strip_prefix(tree.root()).unwrap_or(path);
            let is_excluded =
                inside.ancestors().any(|part| excludes.iter().any(|it| it.is_match(part)));
            let is_ignored = || is_excluded || tree.ignores(path);
            match (clean.takes_unignored, clean.takes_ignored) {
                _ if is_nested && !clean.takes_repositories => false,
                // Ignored files are looked for in every folder that is not ignored itself.
                (false, _) if is_folder => clean.enters_folders || !is_ignored(),
                _ if is_folder && !clean.enters_folders => false,
                (false, _) => is_ignored(),
                (true, false) => !is_ignored(),
                (true, true) => !is_excluded,
            }
        };
        let Ok(metadata) = start.symlink_metadata() else { return };
        let mut above = start.ancestors().skip(1).take_while(|it| *it != tree.root());
        if start != tree.root() && above.any(|folder| folder.join(".git").exists()) {
            return;
        }
        let is_ours = start == self.cwd || start == tree.root();
        match metadata.is_dir() {
            is_folder if !is_ours && !goes(start, is_folder) => {}
            true => self.take_below(start.to_owned(), &mut goes),
            false => self.add(start.to_owned(), &metadata, Damage::Deleted),
        }
    }
}
