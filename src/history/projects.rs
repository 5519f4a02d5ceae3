//! Which project a file belongs to, and what that makes of its path.

use std::path::Path;

use hashbrown::HashMap;
use parking_lot::Mutex;

use crate::disk;
use crate::host::Host;
use crate::timeline::Timeline;

const SYSTEM_TEMPORARY: [&str; 5] =
    ["/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders"];

pub struct Projects<'t> {
    timeline: &'t Timeline,
    host: &'t Host,
    /// For each folder that has been asked about, how many levels up its project is.
    depths: Mutex<HashMap<std::path::PathBuf, usize>>,
}

impl<'t> Projects<'t> {
    pub fn new(timeline: &'t Timeline, host: &'t Host) -> Self {
        Self { timeline, host, depths: Mutex::default() }
    }

    /// The top of the file's repository. Outside one, the folder that the user or an agent works
    /// in, or else the highest folder below the home.
    pub fn root<'p>(&self, file: &'p Path) -> &'p Path {
        let folder = file.parent().unwrap_or(file);
        let known = self.depths.lock().get(folder).copied();
        let depth = known.unwrap_or_else(|| {
            let root = self.find_root(folder);
            let depth = folder.ancestors().position(|it| it == root).unwrap_or(0);
            self.depths.lock().insert(folder.to_owned(), depth);
            depth
        });
        folder.ancestors().nth(depth).unwrap_or(folder)
    }

    fn find_root<'p>(&self, folder: &'p Path) -> &'p Path {
        let own = || below_home(folder, &self.host.home);
        let is_worked_in =
            |it: &&Path| *it == self.host.cwd || self.timeline.projects.contains(*it);
        disk::work_tree_around(folder)
            .or_else(|| own().find(is_worked_in))
            .or_else(|| own().last())
            .unwrap_or(folder)
    }

    /// Whether the file is in a folder that the system or the agent's client clears by itself.
    pub fn is_temporary(&self, file: &Path) -> bool {
        let Host { home, cwd, .. } = self.host;
        let named =
            ["TMPDIR", "TEMP", "CLAUDE_CODE_TMPDIR"].map(|it| self.host.var(it).map(Into::into));
        let usual =
            SYSTEM_TEMPORARY.map(Into::into).into_iter().chain([home.join("AppData/Local/Temp")]);
        let mut folders = usual.chain(named.into_iter().flatten());
        // People do keep a project, or even a home, in one.
        let is_theirs = |folder: &Path| {
            [home, cwd]
                .iter()
                .any(|it| file.starts_with(it) && it.starts_with(folder) && *it != folder)
        };
        file.parent().is_some_and(|folder| folder.ends_with("tool-results"))
            || folders.any(|it| it.is_absolute() && file.starts_with(&it) && !is_theirs(&it))
    }
}

/// The folder that holds all that bears on the losses in a place, as told before any store is read.
pub fn widest_project<'p>(place: &'p Path, home: &Path) -> &'p Path {
    disk::work_tree_around(place).or_else(|| below_home(place, home).last()).unwrap_or(place)
}

/// The folder and those above it, up to the home or the root.
fn below_home<'p>(folder: &'p Path, home: &Path) -> impl Iterator<Item = &'p Path> {
    folder.ancestors().take_while(move |it| !home.starts_with(it))
}
