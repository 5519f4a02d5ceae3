use std::time::{Duration, SystemTime};

use proptest::prelude::*;

use super::*;
use crate::testing::{Sample, TestHome};
use crate::timeline::{Timeline, Version};

/// Scans a home that its hooks knew as `/home/dev`.
fn scan(home: &TestHome) -> Timeline {
    let mut host = home.host();
    host.map.add("/home/dev", home.root().into());
    crate::testing::scan(host)
}

fn back_up(home: &TestHome, flat: &str, text: &str) -> PathBuf {
    home.write(format!(".claude/file-backups/{flat}.20260131-140500"), text)
}

fn holding<'a>(timeline: &'a Timeline, text: &str) -> &'a Version {
    timeline.versions.iter().find(|version| version.text().contains(text)).unwrap()
}

#[test]
fn every_version_in_the_sample_is_recovered() {
    Sample::open("hook-backups").assert_recovered();
}

#[test]
fn a_name_that_fits_two_files_offers_both() {
    let sample = Sample::open("hook-backups");
    let timeline = sample.scan();
    for (text, paths) in [
        ("flat file named a_b", ["lib/a/b.txt", "lib/a_b.txt"]),
        ("which index is this", ["api/index.js", "web/index.js"]),
    ] {
        let mut guesses = holding(&timeline, text).guessed_paths.clone();
        guesses.sort();
        assert_eq!(guesses, paths.map(|path| sample.home.path("work/my_app").join(path)));
    }
}

#[cfg(unix)]
#[test]
fn a_copy_keeps_its_mode_and_stands_for_what_was_about_to_go() {
    let sample = Sample::open("hook-backups");
    let timeline = sample.scan();
    let script = holding(&timeline, "deploying to canary");
    assert_eq!(script.mode(), Some(crate::timeline::Mode::File(0o755)));
    assert_eq!(script.sightings().next().unwrap().kind, CopyKind::BeforeChange);
}

#[test]
fn a_deleted_files_path_is_certain_only_if_it_reads_one_way() {
    let home = TestHome::new();
    home.write("my_app/other", "");
    back_up(&home, "home_dev_my_app_gone.py", "plain");
    back_up(&home, "home_dev_my_app_old_gone.py", "doubtful");
    let timeline = scan(&home);
    assert_eq!(holding(&timeline, "plain").path, Some(home.path("my_app/gone.py")));
    assert_eq!(holding(&timeline, "doubtful").guessed_paths, [home.path("my_app/old_gone.py")]);

    home.write("my_app/.claude-backups/old/gone.py.1700000000.bak", "another store knows it");
    assert_eq!(holding(&scan(&home), "doubtful").path, Some(home.path("my_app/old/gone.py")));
}

#[test]
fn a_base_name_is_a_guess_within_its_project_until_equal_bytes_bear_it_out() {
    let home = TestHome::new();
    let file = home.write("shop/src/cart.js", "");
    home.write("blog/cart.js", "");
    home.write("shop/.claude/backups/cart.js.20260131_140500.bak", "the cart before the edit");
    assert_eq!(scan(&home).versions[0].guessed_paths, [file.as_path()]);

    home.write("shop/src/cart.js.backup.1700000000", "the cart before the edit");
    assert_eq!(Vec::from_iter(scan(&home).versions.iter().map(|it| it.path.clone())), [Some(file)]);
}

#[test]
fn settings_and_commands_go_back_to_their_places_and_account_files_are_left_alone() {
    let home = TestHome::new();
    home.write(".claude/settings-backups/settings.local-20260131-140500.json", "local");
    home.write(".claude/settings-backups/settings.json.baseline", "shared");
    home.write("shop/.claude/commands-backup/review.md", "command");
    home.write(".claude/backups/.claude.json.backup.1769868300123", "account");
    home.write(".claude.json.backup.1769868300", "account");
    home.write(".claude/checkpoints/notes.md", "a session's notes");
    let timeline = scan(&home);
    assert_eq!(timeline.texts_of(&home.path(".claude/settings.local.json")), ["local"]);
    assert_eq!(timeline.texts_of(&home.path(".claude/settings.json")), ["shared"]);
    assert_eq!(timeline.texts_of(&home.path("shop/.claude/commands/review.md")), ["command"]);
    assert_eq!(timeline.versions.len(), 3);
}

#[test]
fn a_copy_with_an_unknown_kind_of_name_is_still_found() {
    let home = TestHome::new();
    home.write(".claude/file-backups/my own scheme", "kept");
    assert_eq!(holding(&scan(&home), "kept").label.as_deref(), Some("my own scheme"));
}

#[test]
fn the_stamp_dates_a_copy_only_if_its_own_time_was_reset() {
    let home = TestHome::new();
    let copy = back_up(&home, "home_dev_a", "text");
    let stamped = 1_769_868_300;
    let in_nepal = stamped - (5 * 60 + 45) * 60 + 1;
    for (modified, expected) in [(in_nepal, in_nepal), (stamped + 400, stamped), (4 << 30, stamped)]
    {
        let file = std::fs::File::options().write(true).open(&copy).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(modified)).unwrap();
        assert_eq!(scan(&home).versions[0].time().as_second(), expected.cast_signed());
    }
}

#[cfg(unix)]
#[test]
fn pipes_loops_and_odd_names_cost_only_themselves() {
    let home = TestHome::new();
    back_up(&home, "home_dev_line\nbreak\x1b[2J", "odd");
    back_up(&home, "home_dev_..", "dots");
    back_up(&home, &format!("home_dev_{}end", "a_".repeat(100)), "endless");
    home.sh("ln -s . a; ln -s . a_a; mkfifo .claude/file-backups/pipe.20260131-140500");
    home.sh("mkdir -p .claude/snapshots/1; ln -s .. .claude/snapshots/1/loop");
    let timeline = scan(&home);
    assert_eq!(holding(&timeline, "odd").path, Some(home.path("line\nbreak\x1b[2J")));
    assert_eq!(holding(&timeline, "dots").path, None);
    assert_eq!((timeline.versions.len(), timeline.troubles().len()), (3, 2));
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn exactly_one_stamp_comes_off_any_name(
        name in r"[a-zé_.\n]{0,6}a(\.20240101-000000|\.bak)?",
        stamp in r"\.[0-9]{8}[-_][0-9]{6}(\.bak)?|\.backup\.[0-9]{10}|\.[0-9]{6}",
        cut in any::<prop::sample::Index>(),
    ) {
        let copy = format!("{name}{stamp}");
        prop_assert_eq!(stamp::strip(&copy).map(|(name, _)| name), Some(name.as_str()));
        fuzz(copy.as_bytes());
        fuzz(&copy.as_bytes()[..cut.index(copy.len())]);
    }
}

#[test]
fn a_name_made_on_windows_has_lost_the_colon_of_its_drive() {
    let home = TestHome::new();
    home.write("app/notes.md", "later\n");
    home.write(".claude/file-backups/C__Users_dev_app_notes.md.20260101-100000", "before\n");
    let mut host = home.host();
    host.map.add(r"C:\Users\dev", home.root().into());
    assert_eq!(crate::testing::scan(host).texts_of(&home.path("app/notes.md")), ["before\n"]);
}
