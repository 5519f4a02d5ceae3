//! The git directories in which Gemini CLI, Cline, Roo Code and a checkpointing hook for Claude
//! Code keep snapshots of a project. The layouts are from those programs' source.

use std::path::{Path, PathBuf};

use super::{Collector, Home, Reporter, Source, git, vscode};
use crate::content::Digest;
use crate::disk;
use crate::timeline::{Store, StoreKind};

const MAX_PATH: u64 = 8192;
/// No tool shortens the hash of a project's path to fewer digits.
const SHORTEST_HASH: usize = 12;

pub struct ShadowRepos;

impl Source for ShadowRepos {
    fn read_home(&self, collector: &Collector, home: &Home) {
        read_gemini(collector, home);
        read_checkpointing_hook(collector, home);
        for editor in vscode::data_roots(home) {
            for extension in folders_in(&editor.path.join("User/globalStorage")) {
                read_extension(collector, &extension);
            }
        }
    }
}

fn read_gemini(collector: &Collector, home: &Home) {
    let place = home.var("GEMINI_CLI_HOME").unwrap_or(home.path.clone()).join(".gemini/history");
    let store = snapshots("gemini-checkpoints", "Gemini", &place);
    let Some(store) = collector.look_for(store) else { return };
    for folder in store.list(&place).into_iter().filter(|it| git::is_git_dir(&it.join(".git"))) {
        let recorded = disk::read_text(&folder.join(".project_root"), MAX_PATH);
        let recorded = recorded.and_then(|it| collector.host.map.local(it.trim()));
        with_project(store, recorded, folder, |store, folder, project| {
            git::read_shadow(store, &folder.join(".git"), project);
        });
    }
}

/// The hook clones the project, and never removes a file from that clone.
fn read_checkpointing_hook(collector: &Collector, home: &Home) {
    let place = home.path.join(".claude/checkpoints");
    let git_dir = |folder: &Path| folder.join("worktree/.git");
    // Other hooks keep notes here, so the folder alone does not show that this one is in use.
    let folders: Vec<_> = folders_in(&place).filter(|it| git::is_git_dir(&git_dir(it))).collect();
    if folders.is_empty() {
        return;
    }
    let store = collector.report(snapshots("checkpointing-hook", "Claude Code hook", &place));
    for folder in folders {
        let recorded = git::cloned_from(store, &git_dir(&folder));
        with_project(store, recorded, folder, move |store, folder, project| {
            git::read_mirror(store, &git_dir(folder), project, "CHECKPOINT: ");
        });
    }
}

/// Cline and its forks keep a repository for each project or for each task.
fn read_extension(collector: &Collector, extension: &Path) {
    let of_projects = folders_in(&extension.join("checkpoints")).map(|it| it.join(".git"));
    let of_tasks = folders_in(&extension.join("tasks")).map(|it| it.join("checkpoints/.git"));
    let git_dirs: Vec<_> = of_projects.chain(of_tasks).filter(|it| git::is_git_dir(it)).collect();
    if git_dirs.is_empty() {
        return;
    }
    let name = extension.file_name().unwrap_or_default().to_string_lossy();
    let (source, program) = match name.rsplit('.').next().unwrap_or_default() {
        "claude-dev" => ("cline", "Cline"),
        "roo-cline" | "roo-code-nightly" => ("roo", "Roo Code"),
        fork => ("cline-fork", fork),
    };
    let store = collector.report(snapshots(source, program, extension));
    git_dirs.iter().for_each(|git_dir| git::read_shadow(store, git_dir, None));
}

/// Calls `read` with the recorded project, or else with the one whose path's hash names `folder`.
fn with_project(
    store: Reporter,
    recorded: Option<PathBuf>,
    folder: PathBuf,
    read: impl FnOnce(Reporter, &Path, Option<PathBuf>) + Send + 'static,
) {
    if recorded.is_some() {
        return read(store, &folder, recorded);
    }
    store.later(move |store| read(store, &folder, project_hashed_as(store.collector, &folder)));
}

fn project_hashed_as(collector: &Collector, folder: &Path) -> Option<PathBuf> {
    let hash = folder.file_name()?.to_str().filter(|name| name.len() >= SHORTEST_HASH)?;
    let fits = |path: &PathBuf| {
        Digest::of(path.as_os_str().as_encoded_bytes()).to_string().starts_with(hash)
    };
    // The current folder counts even when it is the very thing that was deleted.
    let listed = collector.folders().into_iter().map(|folder| folder.path.clone());
    let mut known = collector.host.cwd.ancestors().map(PathBuf::from).chain(listed);
    known.find(|project| collector.host.map.recorded(project).iter().any(fits))
}

fn snapshots(source: &'static str, program: &str, place: &Path) -> Store {
    Store::new(source, program, StoreKind::Snapshots, place)
}

/// For looking around in folders that may well belong to something else.
fn folders_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    disk::entries(folder)
        .filter(|it| it.file_type().is_ok_and(|kind| !kind.is_file()))
        .map(|it| it.path())
}
