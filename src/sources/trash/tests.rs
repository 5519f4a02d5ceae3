use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use proptest::prelude::*;

use super::fuzz;
use crate::content::Contents;
use crate::scan::Scan;
use crate::sources::volumes;
use crate::testing::{self, TestHome, mangled, seeded};
use crate::timeline::{Action, CopyKind, Target, Trouble, Version};

/// Written by the `ds_store` package for Python: 61 items, so its tree has branches.
const DS_STORE: &[u8] = include_bytes!("../../../testdata/trash.DS_Store");
const INFO: &str = "[Trash Info]\r\nPath=/home/dev/app\r\nDeletionDate=2020-02-03T04:05:06\r\n";

fn with_trashed_app(files: &[&str]) -> (TestHome, crate::host::Host) {
    let home = TestHome::new();
    home.write(".local/share/Trash/info/app.trashinfo", INFO);
    for file in files {
        home.write(format!(".local/share/Trash/files/app/{file}"), file);
    }
    let mut host = home.host();
    host.map.add("/home/dev", home.root().into());
    (home, host)
}

fn recycled(version: u64, path: &str) -> Vec<u8> {
    const START_OF_2021: u64 = 132_539_328_000_000_000;
    let mut path: Vec<u16> = path.encode_utf16().chain([0]).collect();
    let mut record = [version, 0, START_OF_2021].map(u64::to_le_bytes).concat();
    match version {
        1 => path.resize(260, 0),
        _ => record.extend((path.len() as u32).to_le_bytes()),
    }
    record.extend(path.into_iter().flat_map(u16::to_le_bytes));
    record
}

#[cfg(unix)]
#[test]
fn everything_thrown_away_comes_back_and_a_link_stays_a_link() {
    let sample = testing::Sample::open("trash");
    sample.assert_recovered();
    let timeline = sample.scan();
    let link = timeline.versions_of(&sample.home.path("work/app/link")).next().unwrap().clone();
    assert_eq!(link.mode(), Some(crate::timeline::Mode::Symlink));
    assert_eq!((timeline.events.len(), timeline.troubles()), (8, vec![]));
    // The record says 02:36 on the next day, in Seoul.
    assert_eq!(link.time().to_string(), "2026-12-25T17:36:11Z");
}

#[test]
fn each_cloud_service_has_a_trash_of_its_own() {
    let home = TestHome::new();
    for service in ["CloudStorage/OneDrive-Personal", "CloudStorage/Dropbox", "Mobile Documents"] {
        home.write(format!("Library/{service}/.Trash/chapter.md"), service);
    }
    let timeline = home.scan();
    let stores = timeline.versions.iter().map(|it| timeline.store(it.stores()[0]));
    assert_eq!(Vec::from_iter(stores.map(|it| it.unproven)), [true; 3]);
}

#[test]
fn a_folder_is_one_deletion_dated_by_its_record_when_the_home_was_copied() {
    let (home, host) = with_trashed_app(&["src/main.rs", ".git/HEAD"]);
    let record = std::fs::File::options()
        .write(true)
        .open(home.path(".local/share/Trash/info/app.trashinfo"));
    record.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    let timeline = testing::scan(host);
    let deleted: Timestamp = "2020-02-03T04:05:06Z".parse().unwrap();
    let ([version], [event]) = (&timeline.versions[..], &timeline.events[..]) else { panic!() };
    assert_eq!(
        (version.path.clone(), version.time()),
        (Some(home.path("app/src/main.rs")), deleted)
    );
    assert_eq!(version.sightings().next().unwrap().kind, CopyKind::BeforeChange);
    assert_eq!((&event.action, event.time), (&Action::SawDeletion, deleted));
    assert_eq!(event.reach[0].target, Target::Path(home.path("app")));
}

#[test]
fn thrown_away_packages_wait_for_the_deep_pass() {
    let (_home, host) = with_trashed_app(&["src/deep/main.rs", "node_modules/index.js"]);
    let hurried = Scan::new(host.clone(), Contents::default());
    hurried.run(Some(Duration::ZERO));
    let timeline = hurried.into_timeline();
    assert_eq!(
        timeline.versions.iter().map(Version::text).collect::<Vec<_>>(),
        ["src/deep/main.rs"]
    );
    assert_eq!(timeline.troubles(), [Trouble::StoppedShort]);
    assert_eq!(testing::scan(host).versions.len(), 2);
}

#[test]
fn an_item_with_a_damaged_record_is_still_found_by_its_name() {
    let home = TestHome::new();
    home.write("snap/code/187/.local/share/Trash/files/notes.md", "kept\n");
    home.write("snap/code/187/.local/share/Trash/info/notes.md.trashinfo", b"\xff[Trash In");
    let timeline = home.scan();
    assert_eq!(
        (&timeline.versions[0].path, timeline.versions[0].label.as_deref()),
        (&None, Some("notes.md"))
    );
    assert_eq!(timeline.troubles(), [Trouble::Damaged(1)]);
}

#[cfg(unix)]
#[test]
fn paths_in_another_volumes_trash_start_at_that_volume_and_stay_on_it() {
    let home = TestHome::new();
    home.sh(r#"
        trash=usb/.Trash-$(id -u); mkdir -p $trash/{files,info}; cd $trash
        echo mine > files/a; printf '[Trash Info]\nPath=docs/a%%0A%%1B.txt\n' > info/a.trashinfo
        echo evil > files/b; printf '[Trash Info]\nPath=../.bashrc\n' > info/b.trashinfo
        mkdir files/c; mkfifo files/c/pipe; ln -s . files/c/loop; printf 'Path=c\n' > info/c.trashinfo
    "#);
    let timeline = home.scan();
    assert_eq!(timeline.texts_of(&home.path("usb/docs/a\n\x1b.txt")), ["mine\n"]);
    assert_eq!(timeline.texts_of(&home.path("usb/c/loop")), ["."]);
    assert_eq!(timeline.versions_of(&home.path(".bashrc")).count(), 0);
    assert_eq!((timeline.versions.len(), timeline.troubles().len()), (3, 2));
}

#[cfg(target_os = "linux")]
#[test]
fn the_recycle_bin_is_read_from_wsl() {
    use crate::host::{PathMap, Wsl};
    let home = TestHome::new();
    let bin = Path::new(".mnt/c/$Recycle.Bin/S-1-5-21-1001");
    home.write(bin.join("$IOLD001.txt"), recycled(1, r"C:\Users\Ana\año.txt"));
    home.write(bin.join("$ROLD001.txt"), "from Windows 7\n");
    home.write(bin.join("$INEW002"), recycled(2, r"C:\Users\Ana\thesis"));
    home.write(bin.join("$RNEW002/ch1/a.md"), "from Windows 11\n");
    home.write(bin.join("$IPUTBACK"), recycled(2, r"C:\Users\Ana\restored"));
    let mut host = home.host();
    host.map = PathMap::inside(Wsl::new(home.path(".mnt"), None));

    let (timeline, ana) = (testing::scan(host), home.path(".mnt/c/Users/Ana"));
    assert_eq!(timeline.texts_of(&ana.join("año.txt")), ["from Windows 7\n"]);
    assert_eq!(timeline.texts_of(&ana.join("thesis/ch1/a.md")), ["from Windows 11\n"]);
    let times: Vec<_> = timeline.events.iter().map(|event| event.time.to_string()).collect();
    assert_eq!(times, ["2021-01-01T00:00:00Z"; 2]);
}

#[cfg(unix)]
#[test]
fn finder_says_where_its_trash_came_from() {
    let home = TestHome::new();
    home.write(".Trash/.DS_Store", DS_STORE);
    home.write(".Trash/note 7.txt", "seventh\n");
    home.write(".Trash/résumé 10.15.02.md", "renamed on the way in\n");
    home.write(".Trash/unrecorded.txt", "moved here by hand\n");
    let mut host = home.host();
    host.map.add("/Users/dev", home.root().into());

    let timeline = testing::scan(host);
    assert_eq!(timeline.texts_of(&home.path("notes/note 7.txt")), ["seventh\n"]);
    assert_eq!(timeline.texts_of(&home.path("Documents/résumé.md")), ["renamed on the way in\n"]);
    assert!(timeline.versions.iter().any(|it| it.label.as_deref() == Some("unrecorded.txt")));
    assert_eq!(timeline.troubles(), []);
    let origins = super::ds_store::origins(DS_STORE);
    assert!((0..60).all(|number| origins.of(&format!("note {number}.txt")).is_some()));
}

#[cfg(unix)]
#[test]
fn a_trash_that_macos_hides_is_reported_with_its_cure() {
    let home = TestHome::new();
    home.sh("mkdir .Trash && chmod 0 .Trash");
    let is_root = home.path(".Trash").read_dir().is_ok();
    assert_eq!(home.scan().troubles().contains(&Trouble::NeedsFullDiskAccess), !is_root);
    home.sh("chmod 700 .Trash");
}

#[test]
fn an_old_record_that_is_one_byte_short_is_read() {
    let whole = recycled(1, r"C:\a.txt");
    let wanted = super::recycle_bin::parse(&whole);
    assert_eq!((whole.len(), wanted.as_ref().unwrap().0.as_str()), (544, r"C:\a.txt"));
    assert_eq!(super::recycle_bin::parse(&[&whole[..15], &whole[16..]].concat()), wanted);
    assert_eq!(super::recycle_bin::parse(&whole[..543]), wanted);
}

#[test]
fn the_trash_of_icloud_is_read() {
    let home = TestHome::new();
    for trash in super::ICLOUD {
        home.write(format!("{trash}/chapter.md"), trash);
    }
    let mut texts: Vec<_> = home.scan().versions.iter().map(Version::text).collect();
    texts.sort();
    assert_eq!(texts, super::ICLOUD);
}

#[test]
fn a_volume_that_never_answers_is_left_behind() {
    let hang = |_: &Path| loop {
        std::thread::park();
    };
    let dead = vec![PathBuf::from("dead")];
    assert_eq!(volumes::probe(dead.clone(), Duration::from_millis(10), hang), (vec![], dead));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn damaged_records_never_panic(
        info in mangled(INFO.into()),
        old in mangled(recycled(1, r"C:\a.txt")),
        new in mangled(recycled(2, r"C:\Users\Ana\Documents\a.txt")),
        finder in mangled(DS_STORE.into()),
    ) {
        [info, old, new, finder].iter().for_each(|bytes| fuzz(bytes));
    }
}
