//! A project that was renamed or moved by hand, which no store records.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use hashbrown::HashMap;
use jiff::Timestamp;

use super::is_telling;
use super::respell::respell;
use crate::content::{Content, Tolerance};
use crate::disk;
use crate::host::Host;
use crate::timeline::{CopyKind, Effect, Fidelity, Findings, SLACK, Says, Seen};

/// How many of a folder's files, the last seen first, are looked for in each candidate.
const FILES_COMPARED: usize = 16;
const MAX_SIZE: u64 = 1 << 20;
const MAX_NEIGHBOURS: usize = 1_000;

/// A folder that is gone, with what the stores saw in it.
struct GoneFolder<'f> {
    /// The newest copy of each file, by its path from the folder.
    files: HashMap<&'f Path, &'f Seen>,
    first_seen: Timestamp,
    last_seen: Timestamp,
}

impl Findings {
    /// Puts all that is known of a project under the name that it has now. It is looked for only
    /// in folders that `may_explore`.
    pub fn follow_renamed_projects(&mut self, host: &Host, may_explore: &dyn Fn(&Path) -> bool) {
        let gone =
            self.gone_folders().into_iter().filter(|(folder, _)| self.is_project(folder, host));
        let renames = gone.filter_map(|(old, gone)| {
            Some((old.to_owned(), self.new_name(old, &gone, host, may_explore)?))
        });
        let renames: HashMap<PathBuf, PathBuf> =
            renames.filter(|(old, _)| !self.explains(old)).collect();
        if renames.is_empty() {
            return;
        }
        let renamed = |path: &Path| {
            let (old, new) = path.ancestors().find_map(|folder| renames.get_key_value(folder))?;
            disk::rebase(path, old, new)
        };
        self.projects = self.projects.iter().map(|it| renamed(it).unwrap_or(it.clone())).collect();
        respell(self, |path, _| renamed(path));
    }

    /// Only the outermost ones.
    fn gone_folders(&self) -> HashMap<&Path, GoneFolder<'_>> {
        let (mut outermost, mut all) = (HashMap::new(), HashMap::new());
        for (path, (first_seen, newest)) in self.seen_files() {
            let (path, last_seen) = (Path::new(path), newest.sighting.time);
            let Some(folder) = path.parent() else { continue };
            let find = || folder.ancestors().take_while(|it| !disk::may_exist(it)).last();
            let Some(top) = *outermost.entry(folder.as_os_str()).or_insert_with(find) else {
                continue;
            };
            let files = HashMap::new();
            let gone = all.entry(top).or_insert(GoneFolder { files, first_seen, last_seen });
            (gone.first_seen, gone.last_seen) =
                (gone.first_seen.min(first_seen), gone.last_seen.max(last_seen));
            gone.files.insert(path.strip_prefix(top).unwrap_or(path), newest);
        }
        all
    }

    /// When each file was first seen whole, and its newest whole copy.
    fn seen_files(&self) -> HashMap<&OsStr, (Timestamp, &Seen)> {
        let place = |Seen { sighting: it, .. }: &Seen| {
            (it.time, it.order, Reverse(it.kind == CopyKind::BeforeChange))
        };
        let mut files = HashMap::new();
        for seen in self.seen.iter().filter(|it| it.sighting.fidelity != Fidelity::Partial) {
            let Some(path) = seen.sighting.name.path() else { continue };
            let time = seen.sighting.time;
            let (first, newest) = files.entry(path.as_os_str()).or_insert((time, &**seen));
            *first = time.min(*first);
            if place(seen) > place(newest) {
                *newest = seen;
            }
        }
        files
    }

    /// Whether people work in the folder, and it is no part of a larger project.
    fn is_project(&self, folder: &Path, host: &Host) -> bool {
        let mut above = folder.ancestors().skip(1).take_while(|it| !host.home.starts_with(it));
        (folder.starts_with(&host.home) || self.projects.iter().any(|it| it.starts_with(folder)))
            && !above.any(|it| self.projects.contains(it) || it.join(".git").exists())
    }

    /// Whether a known step may have removed the folder, or moved it.
    fn explains(&self, folder: &Path) -> bool {
        let mut reach = self.events.iter().chain(&self.echoes).flat_map(|event| &event.reach);
        self.facts.iter().any(|it| matches!(it.says, Says::MovedTo(_)) && it.path == folder)
            || reach.any(|it| match &it.transfer {
                Some(transfer) => transfer.is_move && transfer.from.covers(folder),
                None => it.effect == Effect::Removes && it.target.covers(folder),
            })
    }

    /// Whether an agent acted in a folder before a time. It had that name already, then.
    fn was_worked_in(&self, folder: &Path, before: Timestamp) -> bool {
        let earlier = self.events.iter().filter(|it| it.session.is_some() && it.time < before);
        earlier.flat_map(|it| it.targets()).any(|it| it.base().starts_with(folder))
    }

    fn new_name(
        &self,
        old: &Path,
        gone: &GoneFolder,
        host: &Host,
        may_explore: &dyn Fn(&Path) -> bool,
    ) -> Option<PathBuf> {
        let mut files: Vec<_> =
            gone.files.iter().filter(|(_, seen)| is_telling(&seen.content)).collect();
        files.sort_by_key(|(path, seen)| (Reverse(seen.sighting.time), *path));
        files.truncate(FILES_COMPARED);
        let neighbours = old
            .parent()
            .filter(|it| host.reaches(it) && may_explore(it))
            .into_iter()
            .flat_map(disk::children);
        let known = host.cwd.ancestors().chain(self.projects.iter().map(PathBuf::as_path));
        let mut candidates: Vec<_> =
            neighbours.take(MAX_NEIGHBOURS).chain(known.map(Path::to_owned)).collect();
        candidates.sort();
        candidates.dedup();
        candidates.retain(|it| {
            !old.starts_with(it) && host.reaches(it) && may_explore(it) && gone.fits_times_of(it)
        });
        let mut scored: Vec<_> = candidates
            .into_iter()
            .filter_map(|folder| {
                let verdicts =
                    files.iter().map(|(name, seen)| compare(&folder.join(name), seen, gone, host));
                let verdicts: Vec<_> = verdicts.collect();
                let same = verdicts.iter().filter(|it| **it == Some(true)).count();
                let there = files.iter().filter(|(name, _)| disk::may_exist(&folder.join(name)));
                let is_it = (same > 0 && !verdicts.contains(&Some(false)))
                    && there.count() * 2 >= files.len()
                    && !self.was_worked_in(&folder, gone.last_seen);
                is_it.then_some((same, folder))
            })
            .collect();
        scored.sort();
        let (best, folder) = scored.pop()?;
        scored.last().is_none_or(|(next, _)| *next < best).then_some(folder)
    }
}

impl GoneFolder<'_> {
    /// A rename changes a folder's status. One that was made while the other was in use is a copy.
    fn fits_times_of(&self, folder: &Path) -> bool {
        let is_before = |one: Timestamp, other: Timestamp| other.duration_since(one) > SLACK;
        folder.symlink_metadata().is_ok_and(|it| {
            it.is_dir()
                && disk::status_changed(&it)
                    .is_none_or(|changed| !is_before(changed, self.last_seen))
                && disk::created(&it).is_none_or(|made| {
                    !is_before(self.first_seen, made) || !is_before(made, self.last_seen)
                })
        })
    }
}

/// Whether this is the very file that was seen. One that is missing, or written since, tells nothing.
fn compare(file: &Path, seen: &Seen, gone: &GoneFolder, host: &Host) -> Option<bool> {
    let written = disk::modified(
        &file.symlink_metadata().ok().filter(|it| it.is_file() && host.may_read(file))?,
    );
    (written.duration_since(gone.last_seen) <= SLACK).then_some(())?;
    let now = Content::from_bytes(disk::read(file, MAX_SIZE).ok()?);
    let is_same = now == seen.content || Tolerance::WhiteSpace.matches(&now, &seen.content);
    (is_same || seen.sighting.time.duration_since(written) > SLACK).then_some(is_same)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use crate::testing::TestHome;

    fn lost_after(story: &str) -> Vec<String> {
        let home = TestHome::new();
        home.play(&format!("for it in a b c; do step save $it.md < <(essay $it); done; {story}"));
        let paths = home.scan().sure_losses(&home.host()).into_iter().filter_map(|it| it.path);
        let mut lost: Vec<_> =
            paths.map(|it| it.strip_prefix(home.root()).unwrap().display().to_string()).collect();
        lost.sort();
        lost
    }

    #[test]
    fn a_renamed_project_is_still_the_project() {
        assert_eq!(lost_after("step rm c.md; now; mv ../project ../thesis"), ["thesis/c.md"]);
    }

    #[test]
    fn a_neighbour_that_shares_one_file_is_not_the_deleted_project() {
        let story = "now; mkdir ../other; cp -p a.md ../other; rm -r ../project";
        assert!(lost_after(story).ends_with(&["project/b.md".into(), "project/c.md".into()]));
    }

    #[test]
    fn an_older_copy_does_not_stand_in_for_a_deleted_project() {
        let story =
            "cp -pR . ../backup; step save c.md < <(essay c; essay more); now; rm -r ../project";
        assert!(lost_after(story).contains(&"project/c.md".into()));
    }
}
