use std::fs;
use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;

use super::test_ide::{Ide, MADE, SYSTEM};
use super::{FUZZ_JOINT, cached_files, fuzz};
use crate::content::Contents;
use crate::host::Host;
use crate::scan::Scan;
use crate::testing::{self, Sample, TestHome, mangled, seeded};
use crate::timeline::{self, Action, CopyKind, Target, Timeline, Trouble, Version};

fn host(home: &TestHome) -> Host {
    let mut host = home.host();
    host.map.add("/home/dev", home.root().into());
    host
}

fn scan(ide: &Ide) -> (TestHome, Timeline) {
    let home = TestHome::new();
    ide.write(&home, SYSTEM);
    let timeline = testing::scan(host(&home));
    (home, timeline)
}

fn texts(timeline: &Timeline) -> Vec<String> {
    timeline.versions.iter().map(Version::text).collect()
}

fn second(version: &Version) -> i64 {
    (version.time().as_millisecond() - MADE) / 1000
}

#[test]
fn everything_in_a_2025_folder_comes_back() {
    Sample::open("jetbrains-2025").assert_recovered();
}

#[test]
fn a_running_ide_costs_only_the_set_that_it_is_writing() {
    let sample = Sample::open("jetbrains-2026-running");
    sample.assert_recovered();
    assert_eq!(sample.scan().troubles(), [Trouble::Damaged(1)]);
}

#[test]
fn a_history_that_outlived_its_cache_names_no_bytes() {
    let sample = Sample::open("jetbrains-legacy");
    sample.assert_recovered();
    assert_eq!(sample.scan().troubles(), [Trouble::Mismatched]);
}

#[test]
fn a_deleted_tree_is_one_event_and_a_moved_file_is_no_loss() {
    let sample = Sample::open("jetbrains-2025");
    let (timeline, shop) = (sample.scan(), sample.home.path("shop"));
    let losses = timeline.sure_losses(&sample.host);
    let loss = |path: &str| losses.iter().find(|loss| loss.path == Some(shop.join(path)));

    let cause = loss("importer/core/Engine.py").unwrap().cause.as_ref().unwrap();
    assert_eq!((&*cause.actor, &cause.action), ("PyCharm", &Action::SawDeletion));
    assert_eq!(cause.reach[0].target, Target::Path(shop.join("importer")));
    assert!(loss("importer/core/never_opened.py").unwrap().copy.is_none());
    assert!(loss("lib/helpers_v2.py").is_some());
    let moves = timeline::Says::MovedTo(shop.join("lib/helpers_v2.py"));
    assert!(findings(&sample.host).facts.iter().any(|fact| fact.says == moves));
}

fn findings(host: &Host) -> timeline::Findings {
    let scan = Scan::new(host.clone(), Contents::default());
    scan.run(None);
    scan.collector.findings.into_inner()
}

#[test]
fn only_the_ides_own_changes_prove_how_long_a_text_lasted() {
    let mut ide = Ide::new();
    let (saved, overwritten) = (ide.store("saved over\n"), ide.store("overwritten from outside\n"));
    ide.edited("/home/dev/a.rs", saved, [10, 20], "Command");
    ide.edited("/home/dev/a.rs", overwritten, [20, 900], "ExternalChange");
    // Changed again before the IDE had read it, so the id is that of the text before.
    ide.edited("/home/dev/a.rs", overwritten, [800, 990], "ExternalChange");

    let (home, timeline) = scan(&ide);
    let path = home.path("a.rs");
    let last = |it: &Version| (it.text(), second(it), it.sightings().next_back().unwrap().kind);
    assert_eq!(
        timeline.versions_of(&path).map(last).collect::<Vec<_>>(),
        [
            ("overwritten from outside\n".into(), 20, CopyKind::OnDisk),
            ("saved over\n".into(), 20, CopyKind::BeforeChange)
        ]
    );
}

#[test]
fn a_cached_copy_that_the_file_has_outgrown_is_not_dated_as_the_file() {
    let mut ide = Ide::new();
    ide.know("/home/dev/first.rs", "first\n", 100, 0);
    ide.know("/home/dev/stale.rs", "as it once was\n", 5000, 0x8);
    let (home, timeline) = scan(&ide);
    assert_eq!(timeline.versions_of(&home.path("stale.rs")).map(second).collect::<Vec<_>>(), [100]);
}

#[test]
fn libraries_stay_out_and_a_project_in_a_folder_called_build_stays_in() {
    let mut ide = Ide::new();
    ide.know("/home/dev/app/node_modules/left-pad/index.js", "a package\n", 1, 0);
    ide.know("/home/dev/app/target/debug/out.rs", "build output\n", 1, 0);
    ide.know("/usr/lib/python3/os.py", "the standard library\n", 1, 0);
    ide.know("rt.jar/Object.java", "in an archive\n", 1, 0);
    let removed = ide.store("a removed package\n");
    ide.deleted("/home/dev/app/node_modules", &[("index.js", removed)], 2);
    ide.know("/home/dev/build/mine/main.rs", "mine\n", 3, 0);
    ide.edited("/home/dev/build/mine/lib.rs", 0, [3, 4], "Command");

    let (_home, timeline) = scan(&ide);
    assert_eq!(texts(&timeline), ["mine\n"]);
    assert!(timeline.events.is_empty());
}

#[test]
fn a_flood_of_nameless_records_is_bounded_and_sinks_below_the_users_own() {
    let mut ide = Ide::new();
    ide.know("/home/dev/a.rs", "named\n", 10, 0);
    ide.store("forgotten by the history\n");
    ide.know("/home/dev/b.rs", "named later\n", 20, 0);
    for number in 0..cached_files::BULK_LIMIT + 5 {
        ide.store_plain(&format!("class \0 {number}"));
    }
    ide.store_plain("the newest of the flood\n");

    let (_home, timeline) = scan(&ide);
    let mut found: Vec<_> = timeline.versions.iter().map(|it| (second(it), it.text())).collect();
    found.sort();
    let wanted = [
        (0, "the newest of the flood\n"),
        (10, "forgotten by the history\n"),
        (10, "named\n"),
        (20, "named later\n"),
    ];
    assert_eq!(found, wanted.map(|(second, text)| (second, text.to_owned())));
    assert_eq!(timeline.troubles(), [Trouble::LeftOut(6)]);
}

#[test]
fn a_large_cache_waits_for_the_deep_pass_and_its_history_does_not() {
    let mut ide = Ide::new();
    let old = ide.store("in the history\n");
    ide.edited("/home/dev/a.rs", old, [1, 2], "Command");
    ide.know("/home/dev/a.rs", "in the cache\n", 2, 0);
    ide.contents[16..24].copy_from_slice(&(4_u64 << 30).to_le_bytes());
    let (home, in_full) = scan(&ide);
    assert_eq!(texts(&in_full), ["in the cache\n", "in the history\n"]);

    let hurried = Scan::new(host(&home), Contents::default());
    hurried.run(Some(Duration::ZERO));
    let timeline = hurried.into_timeline();
    assert_eq!(texts(&timeline), ["in the history\n"]);
    assert_eq!(timeline.troubles(), [Trouble::StoppedShort]);
}

#[test]
fn a_damaged_record_costs_only_itself() {
    let mut ide = Ide::new();
    let (altered, unframed) = (ide.store_plain("altered on disk\n"), ide.store("lost its frame\n"));
    ide.edited("/home/dev/a.rs", altered, [1, 2], "Command");
    ide.know("/home/dev/b.rs", "whole\n", 3, 0);
    ide.store("nameless\n");
    let start = |id: u32| 64 + (id as usize - 1) * 4;
    ide.contents[start(altered) + 30] ^= 1;
    ide.contents[start(unframed)..][..4].fill(0);

    let (_home, timeline) = scan(&ide);
    let mut found = texts(&timeline);
    found.sort();
    assert_eq!(found, ["nameless\n", "whole\n"]);
    assert_eq!(timeline.troubles(), [Trouble::MissingCopies(1)]);
}

#[test]
fn a_name_that_leads_out_of_its_folder_names_nothing() {
    let mut ide = Ide::new();
    let (evil, good) = (ide.store("evil\n"), ide.store("good\n"));
    ide.deleted("/home/dev/app", &[("../.bashrc", evil), ("..", evil), ("a\n.rs", good)], 5);
    let (home, timeline) = scan(&ide);
    let paths: Vec<_> = timeline.versions.iter().filter_map(|it| it.path.clone()).collect();
    assert_eq!(paths, [home.path("app/a\n.rs")]);
    assert_eq!(timeline.versions.len(), 2);
}

#[test]
fn without_the_table_to_prove_the_pairing_a_path_is_only_a_guess() {
    let mut ide = Ide::new();
    let old = ide.store("whose?\n");
    ide.edited("/home/dev/a.rs", old, [1, 2], "Command");
    ide.table.clear();
    let (home, timeline) = scan(&ide);
    let [version] = &timeline.versions[..] else { panic!("{:?}", timeline.versions) };
    assert_eq!((&version.path, &version.guessed_paths), (&None, &vec![home.path("a.rs")]));
}

#[test]
fn an_unknown_history_is_reported_and_its_cache_is_still_read() {
    let mut ide = Ide::new();
    ide.know("/home/dev/a.rs", "cached\n", 1, 0);
    ide.index[7] = 8;
    let (_home, timeline) = scan(&ide);
    assert_eq!(texts(&timeline), ["cached\n"]);
    assert_eq!(timeline.troubles(), [Trouble::UnknownFormat("8".into())]);
}

#[test]
fn system_folders_are_found_wherever_ides_put_them() {
    let home = TestHome::new();
    let places = [
        ("Library/Caches/JetBrains/IntelliJIdea2025.1", "IntelliJ IDEA"),
        ("AppData/Local/Google/AndroidStudio2025.1.3", "Android Studio"),
        (".cache/JetBrains/RemoteDev-PY/_home_dev_app", "JetBrains"),
        (".var/app/com.jetbrains.GoLand/cache/JetBrains/GoLand2024.2", "GoLand"),
        (".PyCharm2019.3/system", "PyCharm"),
        ("fast/ide", "JetBrains"),
    ];
    let properties =
        "\u{feff}#idea.system.path=/old\r\nidea.system.path = ${user.home}/fast/ide\r\n";
    home.write(".config/JetBrains/Rider2025.1/idea.properties", properties);
    places.iter().for_each(|(system, _)| Ide::new().write(&home, system));
    let visits = home.scan().visits;
    for (system, program) in places {
        let visit = visits.iter().find(|it| it.store.place == home.path(system).join("caches"));
        assert_eq!(visit.unwrap().store.program, program);
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_in_place_of_the_contents_is_a_problem_and_not_a_wait() {
    let home = TestHome::new();
    Ide::new().write(&home, SYSTEM);
    home.sh(&format!("cd {SYSTEM}/caches && rm content.dat && mkfifo content.dat"));
    assert!(matches!(home.scan().troubles()[..], [Trouble::Unreadable(_)]));
}

/// The pairs of files that the parsers read, without the zeros that fill their pages.
fn real_inputs() -> Vec<Vec<u8>> {
    let (new, old) = (
        TestHome::with_sample("jetbrains-2026-running"),
        TestHome::with_sample("jetbrains-legacy"),
    );
    let new = new.path(".cache/Google/AndroidStudio2026.2.1");
    let old = old.path(".cache/JetBrains/IdeaIC2023.2");
    let pair = |system: &Path, names: [(&str, u64); 2]| {
        let start = |(name, length)| {
            let file = fs::File::open(system.join(name)).unwrap();
            let mut bytes = Vec::new();
            std::io::copy(&mut std::io::Read::take(file, length), &mut bytes).unwrap();
            bytes
        };
        names.map(start).join(FUZZ_JOINT)
    };
    let history = [(super::history::INDEX, 8_000), (super::history::DATA, 8_000)];
    vec![
        pair(&new, history),
        pair(&old, history),
        pair(&new, [("caches/content.dat", 0), ("caches/content.dat", 21_000)]),
        pair(&new, [("caches/records.dat", 1_600), ("caches/names.dat", 1_600)]),
        pair(
            &old,
            [
                ("caches/content.dat.storageRecordIndex", 600),
                ("caches/content.dat.storageData", 4_000),
            ],
        ),
    ]
}

#[test]
fn only_the_cache_of_2024_and_later_is_marked_as_unproven() {
    let unproven = |sample| {
        let visits = Sample::open(sample).scan().visits.into_iter();
        Vec::from_iter(visits.filter(|it| it.store.unproven).map(|it| it.store.source))
    };
    assert_eq!(unproven("jetbrains-2025"), ["jetbrains-cache"]);
    assert_eq!(unproven("jetbrains-legacy"), [""; 0]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 640, ..seeded() })]

    #[test]
    fn damaged_files_never_panic(bytes in prop::sample::select(real_inputs()).prop_flat_map(mangled)) {
        fuzz(&bytes);
    }
}
