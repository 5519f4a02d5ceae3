//! The patches in which pre-commit puts all unstaged work while its hooks run. If it is killed then,
//! the work is nowhere else. It never deletes them, and they do not say which project they are of.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::git::{PatchedFile, WorkTrees};
use super::{Collector, Home, Reporter, Source};
use crate::disk;
use crate::timeline::{
    Action, Clue, CopyKind, Effect, Event, KnownPaths, Lead, Name, Sighting, Store, StoreKind,
};

const PROGRAM: &str = "pre-commit";
/// What it runs once the patch is written.
const COMMAND: &str = "git checkout -- .";
/// How far the date of a file that this command wrote may be from the patch's.
const CHECKOUT_DELAY: SignedDuration = SignedDuration::from_secs(5);

pub struct PreCommit;

impl Source for PreCommit {
    fn read_home(&self, collector: &Collector, home: &Home) {
        let usual = home.var_or("XDG_CACHE_HOME", ".cache").join(PROGRAM);
        let place = home.var("PRE_COMMIT_HOME").unwrap_or(usual);
        if disk::may_exist(&place) {
            let store = collector.report(Store::new(PROGRAM, PROGRAM, StoreKind::Backups, &place));
            // By then the user's repositories have been found.
            store.later(move |store| read(store, &place));
        }
    }
}

fn read(store: Reporter, place: &Path) {
    let dated = |file: PathBuf| Some((named_time(disk::name(&file))?, file));
    let mut patches: Vec<_> = store.list(place).into_iter().filter_map(dated).collect();
    patches.sort_by_key(|&(time, _)| Reverse(time));
    let mut work_trees = WorkTrees::listed(store);
    for (named, file) in patches.into_iter().take_while(|_| !store.is_out_of_time(place)) {
        let Some((bytes, written)) = store.read(&file) else { continue };
        // The file's own date is finer, but is lost when a home is copied.
        let time =
            if written.duration_since(named).abs() < CHECKOUT_DELAY { written } else { named };
        if let Some(files) = store.check(&file, work_trees.apply(store, &bytes)) {
            report(store, &files, time);
        }
    }
}

/// A patch is called `patch<seconds>-<pid>`, and in earlier releases `patch<seconds>`.
fn named_time(name: &str) -> Option<Timestamp> {
    Timestamp::from_second(name.strip_prefix("patch")?.split('-').next()?.parse().ok()?).ok()
}

fn report(store: Reporter, files: &[PatchedFile], time: Timestamp) {
    let was_written_then = |place: &&PathBuf| {
        let written = place.symlink_metadata().map(|it| disk::modified(&it));
        written.is_ok_and(|written| written.duration_since(time).abs() < CHECKOUT_DELAY)
    };
    let mut placed = Vec::new();
    let mut was_left_out = false;
    for file in files {
        // Clones of one project all fit. The date tells in which one the command ran.
        let written: Vec<_> = file.places.iter().filter(was_written_then).collect();
        let place = match (&file.places[..], &written[..]) {
            ([place], _) | (_, &[place]) => Some(place),
            _ => None,
        };
        was_left_out |= matches!(written[..], [place] if file.is_unapplied_at(place));
        placed.push((file, place));
    }
    // After a run that ended well, the patch was applied again, and nothing had happened.
    let kind = if was_left_out { CopyKind::BeforeChange } else { CopyKind::OnDisk };
    for &(file, place) in &placed {
        let guesses =
            || Name::Clue(std::sync::Arc::new(InClones(file.name.clone(), file.places.clone())));
        let sighting = Sighting::new(place.cloned().map_or_else(guesses, Name::Path), time);
        let content = store.collector.contents.derived(&file.bytes);
        store.saw(content, Sighting { kind, fidelity: file.fidelity, mode: file.mode, ..sighting });
    }
    if was_left_out {
        let reach =
            placed.iter().filter_map(|(_, place)| Some(Effect::Discards.on((*place)?.clone())));
        store.event(Event::new(time, PROGRAM, Action::Ran(COMMAND.into())).reaching(reach));
    }
}

/// A path within a project, and the places that it may have.
#[derive(Debug)]
struct InClones(String, Vec<PathBuf>);

impl Clue for InClones {
    fn label(&self) -> Option<String> {
        Some(self.0.clone())
    }

    fn follow(&self, _: &KnownPaths) -> Lead {
        Lead::Guesses(self.1.clone())
    }

    fn allows(&self, path: &Path) -> bool {
        path.ends_with(&self.0)
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use crate::testing::TestHome;
    use crate::timeline::{Fidelity, Timeline, Trouble};

    /// Unstaged work in `~/app` goes into a patch, by pre-commit's own commands.
    fn after(script: &str) -> (TestHome, Timeline) {
        let home = TestHome::new();
        home.sh(&format!(
            r"git init -q app; cd app; seq 20 > 'año 1'; printf 'caf\xe9' > latin; printf '\0old' > blob
            git add .; git commit -qm First; git clone -q . ../clone; touch -t 202001010000 ../clone/*
            echo mine >> 'año 1'; printf '\n\xe9' >> latin; printf '\0new' > blob; cp -R . ../.truth
            mkdir -p ~/.cache/pre-commit; patch=~/.cache/pre-commit/patch$(date +%s)-42
            git diff-index --ignore-submodules --binary --no-color --no-ext-diff $(git write-tree) -- > $patch
            git checkout -q -- .; {script}"
        ));
        let timeline = home.scan();
        (home, timeline)
    }

    fn copies(timeline: &Timeline) -> Vec<&crate::timeline::Version> {
        let is_ours = |store| timeline.store(store).source == "pre-commit";
        timeline.versions.iter().filter(|it| it.stores().into_iter().any(is_ours)).collect()
    }

    #[test]
    fn the_work_of_a_killed_run_comes_back_exactly_in_its_own_clone() {
        let (home, timeline) = after("git gc -q");
        assert_eq!(copies(&timeline).len(), 3);
        for copy in copies(&timeline) {
            let name = copy.path.as_ref().unwrap().strip_prefix(home.path("app")).unwrap();
            assert_eq!(
                copy.content.load().unwrap(),
                std::fs::read(home.path(".truth").join(name)).unwrap()
            );
            assert_eq!(copy.fidelity, Fidelity::Exact);
        }
        assert_eq!(
            timeline.events.iter().find(|it| it.actor == "pre-commit").unwrap().reach.len(),
            3
        );
    }

    #[test]
    fn a_run_that_ended_well_is_no_event() {
        let (_home, timeline) = after("git apply $patch");
        assert!(timeline.events.iter().all(|event| event.actor != "pre-commit"));
    }

    #[test]
    fn with_the_project_gone_the_changed_lines_are_still_found() {
        let (_home, timeline) = after("cd; rm -rf app clone");
        let copy =
            copies(&timeline).into_iter().find(|it| it.text().ends_with("20\nmine\n")).unwrap();
        assert_eq!((copy.fidelity, copy.label.as_deref()), (Fidelity::Partial, Some("año 1")));
    }

    #[test]
    fn a_damaged_patch_is_reported() {
        let (_home, timeline) = after("head -n 8 $patch > cut; mv cut $patch");
        assert_eq!(timeline.troubles(), [Trouble::Damaged(1)]);
    }
}
