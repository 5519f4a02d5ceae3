use std::fs;

use proptest::prelude::*;

use super::*;
use crate::content::{Content, Contents, Digest};
use crate::scan::Scan;
use crate::testing::{TestHome, seeded};
use crate::timeline::{
    Action, CopyKind, Fidelity, Problem, Sighting, Store, StoreKind, Timeline, Trouble,
};

fn writer(home: &TestHome, why: Why) -> BatchWriter {
    Vault::of(&home.host()).batch_writer(Occasion::new(why, home.host().now())).unwrap()
}

fn keep(home: &TestHome, name: &str, bytes: impl AsRef<[u8]>) -> Record {
    writer(home, Why::Edit).keep_file(&home.write(name, bytes)).unwrap()
}

/// A timeline of files in a store that is about to vanish.
fn short_lived(home: &TestHome, files: &[(&str, Vec<u8>)]) -> Timeline {
    let scan = Scan::new(home.host(), Contents::default());
    let store = Store::new("test", "test", StoreKind::Cache, home.path("fleeting"));
    let store = scan.collector.report(Store { short_lived: true, ..store });
    for (name, bytes) in files {
        let file = home.write(format!("fleeting/{name}"), bytes);
        let sighting = Sighting::new(home.path(name), "2026-01-02T03:04:05Z".parse().unwrap());
        let sighting = Sighting { kind: CopyKind::Unsaved, fidelity: Fidelity::Text, ..sighting };
        store.saw(scan.collector.contents.in_file(bytes, &file), sighting);
    }
    scan.into_timeline()
}

#[test]
fn looking_creates_no_vault() {
    let home = TestHome::new();
    rescue(&home.scan(), &home.host(), RescueScope::AllFiles).unwrap();
    assert!(Vault::of(&home.host()).needed_for_undo().unwrap().is_empty());
    assert!(!home.host().data_dir.exists());
}

#[test]
fn a_copy_taken_before_a_command_shows_with_its_cause() {
    let home = TestHome::new();
    let notes = home.write("drafts/notes.md", "mine\n");
    let occasion = Occasion {
        command: Some("rm -rf drafts".into()),
        removes: vec![home.path("drafts")],
        ..Occasion::new(Why::Command, home.host().now())
    };
    Vault::of(&home.host()).batch_writer(occasion).unwrap().keep_file(&notes).unwrap();
    fs::remove_dir_all(home.path("drafts")).unwrap();

    let timeline = home.scan();
    assert_eq!(timeline.texts_of(&notes), ["mine\n"]);
    assert_eq!(timeline.events[0].action, Action::Ran("rm -rf drafts".into()));
    assert!(timeline.events[0].targets().any(|target| target.covers(&notes)));
}

#[test]
fn equal_bytes_are_kept_once_and_large_files_whole() {
    let home = TestHome::new();
    let film = vec![0; 5 << 20];
    assert_eq!(keep(&home, "a.mov", &film).digest, keep(&home, "b.mov", &film).digest);
    let object = Vault::of(&home.host()).object(Digest::of(&film));
    assert_eq!(fs::read_dir(object.parent().unwrap()).unwrap().count(), 1);
    let timeline = home.scan();
    assert_eq!(timeline.versions.len(), 2);
    assert!(timeline.versions[0].content.load().unwrap() == film);
}

#[cfg(target_os = "linux")]
#[test]
fn the_vault_is_private_and_keeps_odd_names_modes_and_links() {
    use std::os::unix::ffi::OsStrExt;

    use crate::timeline::Mode;
    let home = TestHome::new();
    home.sh(r"printf x > $'caf\xe9\n.sh'; chmod 4750 caf*; ln -s nowhere link");
    let odd = home.path(std::ffi::OsStr::from_bytes(b"caf\xe9\n.sh"));
    let writer = writer(&home, Why::Precaution);
    writer.keep_file(&odd).unwrap();
    writer.keep_file(&home.path("link")).unwrap();

    let timeline = home.scan();
    assert_eq!(timeline.versions_of(&odd).next().unwrap().mode(), Some(Mode::File(0o750)));
    assert_eq!(timeline.texts_of(&home.path("link")), ["nowhere"]);
    assert_eq!(home.sh("find .local/share/unlose -type d ! -perm 700"), "");
}

#[test]
fn writers_at_the_same_moment_lose_none_of_each_others_records() {
    let home = TestHome::new();
    let occasion = Occasion::new(Why::Edit, home.host().now());
    std::thread::scope(|scope| {
        for number in 0..16 {
            let (home, occasion) = (&home, occasion.clone());
            scope.spawn(move || {
                let writer = Vault::of(&home.host()).batch_writer(occasion).unwrap();
                writer.keep_file(&home.write(format!("{number}.md"), "same\n")).unwrap();
            });
        }
    });
    assert_eq!(home.scan().versions.len(), 16);
}

#[test]
fn damage_costs_only_the_record_concerned() {
    let home = TestHome::new();
    let vault = Vault::of(&home.host());
    let writer = writer(&home, Why::Precaution);
    for name in ["whole", "rotten", "pruned", "torn"] {
        writer.keep_file(&home.write(name, name)).unwrap();
    }
    fs::write(vault.object(Digest::of(b"rotten")), "").unwrap();
    fs::remove_file(vault.object(Digest::of(b"pruned"))).unwrap();
    let batch = &vault.batch_files().unwrap()[0];
    let bytes = fs::read(batch).unwrap();
    fs::write(batch, [b"[]\n\xff", &bytes[..bytes.len() - 9]].concat()).unwrap();

    let timeline = home.scan();
    assert_eq!(Vec::from_iter(timeline.versions.iter().map(|it| it.text())), ["whole"]);
    let expected = [Trouble::Damaged(3), Trouble::Damaged(1), Trouble::MissingCopies(1)];
    assert_eq!(timeline.troubles(), expected);

    keep(&home, "rotten", "rotten");
    assert_eq!(home.scan().texts_of(&home.path("rotten")), ["rotten"]);
}

#[test]
fn a_newer_format_is_neither_read_nor_written() {
    let home = TestHome::new();
    keep(&home, "notes.md", "mine\n");
    home.write(".local/share/unlose/vault/format", "2\n");
    assert_eq!(home.scan().troubles(), [Trouble::UnknownFormat("2".into())]);
    let writer = Vault::of(&home.host()).batch_writer(Occasion::new(Why::Edit, home.host().now()));
    assert!(matches!(writer, Err(VaultError::UnknownFormat(_))));
}

#[test]
fn moving_the_vault_orphans_nothing() {
    let home = TestHome::new();
    keep(&home, "notes.md", "first\n");
    for (place, text) in [("~/disk-a", "second\n"), ("~/disk-b", "third\n")] {
        home.write(".config/unlose/config.toml", format!("vault.place = '{place}'"));
        keep(&home, "notes.md", text);
    }
    assert!(home.path("disk-b/unlose-vault/format").exists());
    assert_eq!(home.scan().texts_of(&home.path("notes.md")), ["third\n", "second\n", "first\n"]);
}

#[test]
fn pruning_cannot_start_while_something_is_being_kept() {
    let home = TestHome::new();
    let (vault, writer) = (Vault::of(&home.host()), writer(&home, Why::Edit));
    writer.store(&Content::from_bytes("not yet in a record".into())).unwrap();
    assert!(matches!(vault.lock_for_pruning(), Err(VaultError::Busy)));
    drop(writer);
    vault.lock_for_pruning().unwrap();
}

#[test]
fn rescued_copies_outlive_their_store_as_what_they_were() {
    let home = TestHome::new();
    let timeline = short_lived(&home, &[("notes.md", "mine\n".into())]);
    assert_eq!(rescue(&timeline, &home.host(), RescueScope::SmallFiles).unwrap().copied.len(), 1);
    assert!(rescue(&timeline, &home.host(), RescueScope::SmallFiles).unwrap().copied.is_empty());
    fs::remove_dir_all(home.path("fleeting")).unwrap();

    let (before, after) = (&timeline.versions[0], &home.scan().versions[0]);
    assert_eq!(before.text(), "mine\n");
    assert_eq!(
        (after.id, after.time(), after.fidelity),
        (before.id, before.time(), Fidelity::Text)
    );
    assert_eq!(after.sightings().next().unwrap().kind, CopyKind::Unsaved);
}

#[test]
fn a_rescue_is_complete_only_if_the_store_was_read_and_its_copies_were_kept() {
    let home = TestHome::new();
    let rescued = |timeline| rescue(timeline, &home.host(), RescueScope::SmallFiles).unwrap();
    let gone = short_lived(&home, &[("gone.md", "mine\n".into())]);
    fs::remove_dir_all(home.path("fleeting")).unwrap();
    assert!(!rescued(&gone).covers("test"));

    let whole = short_lived(&home, &[("notes.md", "mine\n".into())]);
    assert!(rescued(&whole).covers("test"));

    let mut cut_short = short_lived(&home, &[]);
    let problem = Problem { place: home.path("fleeting"), trouble: Trouble::StoppedShort };
    cut_short.visits[0].problems.push(problem);
    assert!(!rescued(&cut_short).covers("test"));
    assert!(rescued(&cut_short).covers("another program"));
}

#[test]
fn a_vault_on_an_unplugged_disk_is_named_and_nothing_is_written_into_its_mount_point() {
    let home = TestHome::new();
    home.write(".config/unlose/config.toml", "vault.place = '~/usb'");
    keep(&home, "notes.md", "first\n");
    fs::rename(home.path("usb"), home.path("unplugged")).unwrap();
    fs::create_dir(home.path("usb")).unwrap();

    keep(&home, "notes.md", "second\n");
    assert_eq!(home.scan().troubles(), [Trouble::OutOfReach]);
    fs::remove_dir(home.path("usb")).expect("the mount point is still empty");
    fs::rename(home.path("unplugged"), home.path("usb")).unwrap();
    assert_eq!(home.scan().troubles(), []);
    assert_eq!(home.scan().texts_of(&home.path("notes.md")), ["second\n", "first\n"]);
}

#[test]
fn a_bad_journal_entry_keeps_its_own_copies_and_no_others() {
    let home = TestHome::new();
    let vault = Vault::of(&home.host());
    let [needed, old] = ["needed", "old"].map(|name| keep(&home, name, name).digest);
    let replaced = writer(&home, Why::Replaced).keep_file(&home.write("a", "a")).unwrap().digest;
    let next_year = home.host().now() + jiff::SignedDuration::from_hours(365 * 24);
    let left_by_pruning = || {
        vault.prune(&Default::default(), next_year).unwrap();
        [needed, replaced, old].map(|digest| vault.object(digest).exists())
    };
    let torn = format!(r#"{{"changes":[{{"before":{{"digest":"{needed}"}},"after":"{replaced}"#);
    let entry = home.write(vault.root().join("journal/00000001.done"), torn);
    assert_eq!(left_by_pruning(), [true, true, false]);

    fs::remove_file(&entry).unwrap();
    fs::create_dir(&entry).unwrap();
    assert_eq!(left_by_pruning(), [false, true, false]);
}

#[test]
fn a_large_item_is_rescued_only_on_request() {
    let home = TestHome::new();
    let timeline = short_lived(&home, &[("film.mov", vec![0; 9 << 20])]);
    assert_eq!(rescue(&timeline, &home.host(), RescueScope::SmallFiles).unwrap().skipped.len(), 1);
    assert!(!home.host().data_dir.exists());
    assert_eq!(rescue(&timeline, &home.host(), RescueScope::AllFiles).unwrap().copied.len(), 1);
}

#[test]
fn a_file_that_several_processes_create_is_written_by_the_first_alone() {
    let home = TestHome::new();
    for text in ["first", "second"] {
        durable::write_once(&home.path("vault/format"), text.as_bytes()).unwrap();
    }
    assert_eq!(home.read("vault/format"), "first");
    assert_eq!(fs::read_dir(home.path("vault")).unwrap().count(), 1);
}

#[test]
fn a_rescued_copy_is_spelled_as_in_format_1() {
    let line = format!(
        r#"{{"copy":{{"path":"/a","digest":"{}","size":0,"mode":{{"file":384}},"time":"2026-01-02T03:04:05Z","fidelity":"partial","provenance":{{"standing":"ondisk","blur":"spacing","excerpt":{{"lines":[{{"start":2,"end":3}}],"total_lines":9}},"occasion":null,"label":null,"guessed_paths":[]}}}}}}"#,
        Digest::of(b"")
    );
    let record = Batch::parse(line.as_bytes()).records.remove(0);
    assert_eq!(serde_json::to_string(&batch::Line::Copy(record)).unwrap(), line);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_batch_that_is_cut_or_altered_loses_only_that_line(place: prop::sample::Index, byte: u8) {
        let time = jiff::Timestamp::UNIX_EPOCH;
        let line = batch::Line::Copy(Record::new(Some("/a".into()), Digest::of(b""), 0, time));
        let line = serde_json::to_vec(&line).unwrap();
        let mut altered = line.clone();
        altered[place.index(line.len())] = byte;
        for spoiled in [&altered, &line[..place.index(line.len())]] {
            fuzz(spoiled);
            prop_assert!(!Batch::parse(&[spoiled, b"\n", &line].concat()).records.is_empty());
        }
    }
}
