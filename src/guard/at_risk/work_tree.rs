//! What git knows of the files in a work tree. Nothing is written, not even the index.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use git2::{Index, Repository, Status, StatusOptions};

use crate::disk;

pub struct WorkTree {
    repository: Repository,
    index: Index,
    root: PathBuf,
}

impl WorkTree {
    /// Outside any work tree this gives nothing, without the cost of starting libgit2.
    pub fn around(path: &Path) -> Result<Option<Self>, git2::Error> {
        let Some(root) = disk::work_tree_around(path) else {
            return Ok(None);
        };
        let repository = Repository::open(root)?;
        Ok(Some(Self { index: repository.index()?, repository, root: root.to_owned() }))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where the history is, which for a linked work tree is in the main one.
    pub fn git_dir(&self) -> PathBuf {
        disk::real(self.repository.commondir())
    }

    /// How many files are tracked.
    pub fn size(&self) -> usize {
        self.index.len()
    }

    pub fn tracked(&self) -> impl Iterator<Item = PathBuf> {
        self.index.iter().map(|entry| self.place(&entry.path))
    }

    /// Whether the index has this file, or any below this folder.
    pub fn tracks(&self, path: &Path) -> bool {
        let Some(name) = self.name(path) else { return false };
        let is_staged = |stage| self.index.get_path(Path::new(&name), stage).is_some();
        name.is_empty()
            || (0..=3).any(is_staged)
            || self.index.find_prefix(format!("{name}/")).is_ok()
    }

    pub fn ignores(&self, path: &Path) -> bool {
        self.name(path).is_some_and(|name| self.repository.is_path_ignored(name).unwrap_or(false))
    }

    pub fn is_committed(&self, file: &Path) -> bool {
        let status = self.name(file).map(|name| self.repository.status_file(Path::new(&name)));
        status == Some(Ok(Status::CURRENT))
    }

    pub fn is_revision(&self, name: &str) -> bool {
        self.repository.revparse_single(name).is_ok()
    }

    /// A test of whether a revision has a file. One that we cannot find is taken to be `HEAD`.
    pub fn files_of(&self, revision: Option<&str>) -> impl Fn(&Path) -> bool {
        let tree = |name| self.repository.revparse_single(name).ok()?.peel_to_tree().ok();
        let tree = revision.and_then(tree).or_else(|| tree("HEAD"));
        move |file| {
            let entry = tree.as_ref().zip(self.name(file));
            entry.is_some_and(|(tree, name)| tree.get_path(Path::new(&name)).is_ok())
        }
    }

    /// Every file that differs from the checked-out commit, but for ignored ones. With no path to
    /// keep within, the whole work tree is looked at.
    pub fn statuses(
        &self,
        within: &[PathBuf],
        with_untracked: bool,
    ) -> Result<Vec<(PathBuf, Status)>, git2::Error> {
        let mut options = StatusOptions::new();
        options
            .include_untracked(with_untracked)
            .recurse_untracked_dirs(true)
            .exclude_submodules(true);
        let names: Option<Vec<_>> = within.iter().map(|path| self.name(path)).collect();
        for name in names.filter(|names| !names.contains(&String::new())).unwrap_or_default() {
            options.pathspec(name).disable_pathspec_match(true);
        }
        let statuses = self.repository.statuses(Some(&mut options))?;
        Ok(statuses.iter().map(|entry| (self.place(entry.path_bytes()), entry.status())).collect())
    }

    /// The modified and untracked files, without a build's output that nobody has ignored yet.
    pub fn uncommitted(&self) -> Result<Vec<PathBuf>, git2::Error> {
        let work = self
            .statuses(&[], true)?
            .into_iter()
            .filter(|(path, it)| !(it.is_wt_new() && disk::is_build_output(path, &self.root)));
        Ok(work.map(|(path, _)| path).collect())
    }

    fn place(&self, name: &[u8]) -> PathBuf {
        self.root.join(name.to_path_lossy()).components().collect()
    }

    /// The path as git spells it.
    fn name(&self, path: &Path) -> Option<String> {
        let parts = path.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str());
        Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
    }
}
