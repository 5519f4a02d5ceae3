use super::motion::Watch;
use super::*;
use crate::host::{PathMap, Wsl};
use crate::testing::{Running, TestHome};

const NOTES: &str = "work/notes.md";

fn home_with_notes() -> TestHome {
    let home = TestHome::new();
    home.write(NOTES, "mine\n");
    home
}

fn survey(home: &TestHome, target: &str) -> Survey {
    check(&home.host(), &Targets::new([home.path(target)]), &[], Duration::ZERO)
}

fn blockers(home: &TestHome, target: &str) -> Vec<(&'static str, Option<u32>)> {
    survey(home, target).blockers.iter().map(|blocker| (blocker.reason(), blocker.pid())).collect()
}

/// Starts a program that stays alive by waiting for input, and waits until it has taken over.
fn exec(home: &TestHome, folder: &str, command: &str) -> Running {
    let running = home.start(&format!("cd {folder}; echo; exec {command}"));
    let is_shell = || {
        let processes = Processes::read(&home.host()).unwrap();
        processes.get(running.pid()).unwrap().args.first().is_none_or(|program| program == "bash")
    };
    while is_shell() {
        std::thread::yield_now();
    }
    running
}

#[test]
fn a_writer_blocks_under_any_name_of_the_file_and_only_while_it_lives() {
    let home = home_with_notes();
    let writer = home.start("ln work/notes.md alias; exec 3>>alias");
    assert_eq!(blockers(&home, NOTES), [("open-for-writing", Some(writer.pid()))]);
    drop(writer);
    assert_eq!(blockers(&home, NOTES), []);
}

#[test]
fn a_reader_an_idle_shell_and_the_writer_of_a_neighbour_never_block() {
    let home = home_with_notes();
    let _shell = home.start("cd work; exec 3<notes.md 4>other.log");
    let survey = survey(&home, NOTES);
    assert_eq!((survey.blockers, survey.notes), (vec![], vec![]));
}

#[test]
fn a_confined_run_sees_no_process_that_works_elsewhere_and_says_so() {
    let home = home_with_notes();
    let _outsider = home.start("exec 3>>work/notes.md; cd ..");
    let insider = home.start("true");

    let processes = Processes::read(&home.host()).unwrap();
    assert_eq!(processes.others().map(|process| process.pid).collect::<Vec<_>>(), [insider.pid()]);
    assert_eq!(processes.ancestors(insider.pid()).count(), 0);
    let survey = survey(&home, NOTES);
    assert_eq!((survey.blockers, survey.blind_spots), (vec![], vec![BlindSpot::OutsideHome]));
}

#[test]
fn a_dismissed_process_is_noted_and_others_still_block() {
    let home = home_with_notes();
    let [first, second] = [(); 2].map(|()| home.start("exec 3>>work/notes.md"));
    let targets = Targets::new([home.path(NOTES)]);
    let survey = check(&home.host(), &targets, &[first.pid()], Duration::ZERO);
    assert_eq!(Vec::from_iter(survey.blockers.iter().map(Blocker::pid)), [Some(second.pid())]);
    assert_eq!(Vec::from_iter(survey.notes.iter().map(Note::pid)), [Some(first.pid())]);
}

#[test]
fn a_running_rm_blocks_what_it_covers_even_through_a_link() {
    let home = home_with_notes();
    home.sh("ln -s work shortcut");
    let rm = exec(&home, ".", "rm -ri work 2>/dev/null");
    for covered in [NOTES, "work/gone/already.md", "shortcut/notes.md"] {
        assert_eq!(blockers(&home, covered), [("destructive-command", Some(rm.pid()))]);
    }
    assert_eq!(blockers(&home, "workshop/notes.md"), []);
}

#[test]
fn git_blocks_its_work_tree_only_while_it_changes_files() {
    let home = home_with_notes();
    home.sh("git init -q work");
    let _reading = exec(&home, "work", "git cat-file --batch");
    assert_eq!(blockers(&home, NOTES), []);
    let cleaning = exec(&home, "work", "git -c color.ui=never clean -i");
    assert_eq!(blockers(&home, NOTES), [("destructive-command", Some(cleaning.pid()))]);
}

#[test]
fn an_editor_and_a_sync_folder_are_noted_and_do_not_block() {
    let home = TestHome::new();
    home.write("Dropbox/notes.md", "mine\n");
    let _editor = home.start_as("vim", "exec 3<Dropbox/notes.md");
    let survey = survey(&home, "Dropbox/notes.md");
    assert_eq!(survey.blockers, []);
    let notes: Vec<_> = survey.notes.iter().map(Note::reason).collect();
    assert_eq!(notes, ["open-in-editor", "sync-folder"]);
}

#[test]
fn a_windows_drive_is_a_place_whose_writers_wsl_cannot_see() {
    let home = TestHome::new();
    let notes = home.write("mnt/c/work/notes.md", "mine\n");
    let map = PathMap::inside(Wsl::new(home.path("mnt"), None));
    let survey = check(&Host { map, ..home.host() }, &Targets::new([notes]), &[], Duration::ZERO);
    assert_eq!(survey.blind_spots[0], BlindSpot::WindowsPrograms(home.path("mnt/c/work")));
}

#[test]
fn a_displaced_file_counts_as_held_until_its_writer_lets_go() {
    let home = home_with_notes();
    let writer = home.start("exec 3>>work/notes.md; mv work/notes.md work/displaced");
    let files = [home.path("work/displaced"), home.write(NOTES, "restored\n")];
    assert_eq!(still_held(&home.host(), &files), Some([files[0].clone()].into()));
    drop(writer);
    assert_eq!(still_held(&home.host(), &files), Some(HashSet::new()));
}

/// The motion seen when the disk is looked at after each of these scripts.
fn motion(home: &TestHome, scripts: &[&str]) -> Vec<Blocker> {
    let targets = Targets::new([home.path(NOTES)]);
    let mut watch = Watch::start(&targets);
    for script in scripts {
        home.sh(&format!("cd work; {script}"));
        watch.look();
    }
    watch.blockers()
}

#[test]
fn a_target_that_changes_blocks_however_well_that_is_hidden() {
    let same_size_and_date =
        "cp -p notes.md new; echo ours >new; touch -r notes.md new; mv new notes.md";
    for scripts in [&["echo more >>notes.md"][..], &[same_size_and_date], &["rm notes.md"]] {
        let home = home_with_notes();
        assert_eq!(
            motion(&home, scripts),
            [Blocker::Changing { path: home.path(NOTES), others: 0 }]
        );
    }
}

#[test]
fn neighbours_that_go_for_good_block_and_those_that_come_and_go_do_not() {
    let home = home_with_notes();
    home.sh("cd work; mkdir build; touch a.md b.md bundle.js app.db-journal");
    let ordinary_work =
        ["rm -r bundle.js app.db-journal build; touch new", "touch bundle.js", "rm bundle.js new"];
    assert_eq!(motion(&home, &ordinary_work), []);

    let first = home.path("work/a.md");
    assert_eq!(
        motion(&home, &["rm a.md", "rm b.md"]),
        [Blocker::Vanishing { path: first, others: 1 }]
    );
}

#[test]
fn a_loop_that_keeps_rewriting_the_target_cannot_be_dismissed() {
    let home = home_with_notes();
    let writer = home.start("echo; while :; do echo $RANDOM >work/notes.md; done");
    let targets = Targets::new([home.path(NOTES)]);
    let watch = Duration::from_millis(100);
    // A busy machine may leave the loop no turn during one watch.
    let mut surveys = (0..100).map(|_| check(&home.host(), &targets, &[writer.pid()], watch));
    let survey = surveys.find(|survey| !survey.blockers.is_empty()).unwrap();
    assert_eq!(survey.blockers, [Blocker::Changing { path: home.path(NOTES), others: 0 }]);
}
