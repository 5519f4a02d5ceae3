//! Which copy each file of a folder takes, and saving them elsewhere.

use jiff::{SignedDuration, Timestamp};

use super::*;
use crate::content::Contents;
use crate::restore::save::{save_folder, save_version};
use crate::scan::Scan;
use crate::sources::Reporter;
use crate::timeline::Moment;
use crate::timeline::{self, Among, CopyKind, Event, Says, Sighting, Store, StoreKind};

/// A morning in the past, by the minute.
fn minute(minute: i64) -> Timestamp {
    "2020-01-01T09:00:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_mins(minute)
}

struct Story<'a>(&'a TestHome, Reporter<'a>);

impl Story<'_> {
    fn saw(&self, time: i64, name: &str, text: &str, kind: CopyKind, fidelity: Fidelity) {
        let sighting =
            Sighting { kind, fidelity, ..Sighting::new(self.0.path(name), minute(time)) };
        self.1.saw(Content::from_bytes(text.into()), sighting);
    }

    fn wrote(&self, time: i64, name: &str, text: &str) {
        self.saw(time, name, text, CopyKind::OnDisk, Fidelity::Exact);
    }

    fn traced(&self, time: i64, name: &str, fact: Says) {
        self.1.knows(self.0.path(name), minute(time), fact);
    }

    fn ran(&self, time: i64, command: &str, removes: &str) {
        let among = if command.starts_with("git") { Among::Untracked } else { Among::All };
        self.1.event(Event {
            session: Some("session".into()),
            reach: vec![timeline::Effect::Removes.on(self.0.path(removes)).among(among)],
            ..Event::new(minute(time), "Claude", timeline::Action::Ran(command.into()))
        });
    }
}

fn told(home: &TestHome, story: impl Fn(&Story)) -> Timeline {
    let scan = Scan::new(home.host(), Contents::default());
    story(&Story(
        home,
        scan.collector.report(Store::new("test", "test", StoreKind::History, home.path("store"))),
    ));
    scan.into_timeline()
}

fn plan_at(home: &TestHome, timeline: &Timeline, at: Timestamp) -> Plan {
    Plan::new(
        Selection::of_folder_at(&home.path("w"), Moment::end_of(at), false, timeline, &home.host()),
        timeline,
        &home.host(),
    )
}

#[test]
fn a_folder_comes_back_as_it_was_at_that_time() {
    let home = TestHome::new();
    home.write("w/created since", "today's work");
    let timeline = told(&home, |story| {
        for name in ["edited", "removed", "retired", "moved", "spared by git"] {
            story.wrote(1, &format!("w/{name}"), "early");
        }
        story.wrote(5, "w/edited", "wanted");
        story.wrote(15, "w/edited", "too late");
        story.ran(3, "rm removed", "w/removed");
        story.ran(4, "git clean -f", "w");
        story.traced(3, "w/retired", Says::Retired);
        story.traced(3, "w/moved", Says::MovedTo(home.path("elsewhere")));
        story.traced(2, "w/never copied", Says::Existed);
        story.traced(12, "w/made and lost since", Says::Absent);
        story.wrote(12, "w/made and lost since", "late");
        story.wrote(13, "w/created since", "a draft");
        story.wrote(1, "w2/next door", "not asked for");
        story.saw(20, "w/sub/only guarded", "kept", CopyKind::BeforeChange, Fidelity::Exact);
        story.saw(6, "w/edited", "never saved", CopyKind::Unsaved, Fidelity::Exact);
        story.ran(20, "rm -rf w", "w");
    });
    let plan = plan_at(&home, &timeline, minute(10));
    assert_eq!(plan.no_copy, [home.path("w/never copied")]);
    home.carry_out(&plan).unwrap();
    let expected = [
        "created since=today's work",
        "edited=wanted",
        "spared by git=early",
        "sub/",
        "sub/only guarded=kept",
    ];
    assert_eq!(home.tree("w"), expected);
}

#[test]
fn a_file_that_was_not_written_since_is_not_traded_for_an_older_copy() {
    let home = TestHome::new();
    let file =
        std::fs::File::options().write(true).open(home.write("w/a", "newer, and in no store"));
    file.unwrap().set_modified(minute(5).try_into().unwrap()).unwrap();
    let timeline = told(&home, |story| story.wrote(1, "w/a", "older"));
    assert!(plan_at(&home, &timeline, minute(10)).is_idle());
    assert!(!plan_at(&home, &timeline, minute(3)).is_idle());
}

#[test]
fn recency_is_never_traded_for_fidelity_in_silence() {
    let home = TestHome::new();
    let timeline = told(&home, |story| {
        story.wrote(1, "w/a", "exact but old");
        story.saw(2, "w/a", "rebuilt and later", CopyKind::OnDisk, Fidelity::Rebuilt);
        story.saw(3, "w/a", "a fragment", CopyKind::OnDisk, Fidelity::Partial);
        story.saw(3, "w/b", "only a fragment", CopyKind::OnDisk, Fidelity::Partial);
        story.wrote(20, "w/c", "first seen later");
        story.ran(30, "rm -rf w", "w");
    });
    let losses = timeline.sure_losses(&home.host());
    let lost = Plan::new(
        Selection::of_folder(&home.path("w"), &losses, &timeline),
        &timeline,
        &home.host(),
    );
    let earlier = plan_at(&home, &timeline, minute(10));
    for plan in [&lost, &earlier] {
        let [a, b, _] = plan.rows() else { panic!("{plan:?}") };
        assert_eq!((a.fidelity, a.included), (Fidelity::Rebuilt, true));
        assert!(matches!(
            a.caveats[..],
            [Caveat::EarlierIsMoreExact(..), Caveat::LaterIsPartial(..)]
        ));
        assert_eq!((&b.caveats[..], b.included), (&[Caveat::Partial][..], false));
    }
    assert!(lost.rows()[2].included && !earlier.rows()[2].included);
}

#[cfg(unix)]
#[test]
fn other_branches_are_not_the_folders_past() {
    let home = TestHome::new();
    home.sh("
        commit() { git add -A; GIT_COMMITTER_DATE=\"2020-01-01T09:$1:00Z\" git commit -qm x; }
        git init -qb main w; cd w
        printf first > a; printf first > b; printf first > deleted; commit 01
        git checkout -qb idea; printf idea > a; printf idea > b; printf idea > only-there; commit 05
        git checkout -q main; printf second > a; rm deleted; commit 20; rm b");
    home.carry_out(&plan_at(&home, &home.scan(), minute(10))).unwrap();
    assert_eq!(home.sh("cd w; grep '' *"), "a:first\nb:first\ndeleted:first\n");
}

#[test]
fn saving_never_overwrites_and_sends_a_copy_for_its_own_place_to_restore() {
    let home = TestHome::new();
    let timeline = told(&home, |story| story.wrote(1, "w/notes.md", "mine"));
    let save = |to| save_version(&timeline.versions[0], &home.path(to), &timeline, &home.host());
    save("out/deep/copy.md").unwrap();
    save("out").unwrap();
    home.write("out/taken.md", "theirs");
    assert!(matches!(save("out/taken.md"), Err(SaveError::Exists(_))));
    assert!(matches!(save("w/notes.md"), Err(SaveError::OwnPlace)));
    assert!(matches!(save("store/x"), Err(SaveError::Barred(_, Obstacle::InsideStore(_)))));
    assert_eq!(
        home.tree("out"),
        ["deep/", "deep/copy.md=mine", "notes.md=mine", "taken.md=theirs"]
    );
    assert!(!home.host().data_dir.exists());
}

#[test]
fn a_folder_is_saved_whole_or_not_at_all() {
    let home = TestHome::new();
    let timeline = told(&home, |story| {
        story.wrote(1, "w/a", "1");
        story.wrote(1, "w/sub/b", "2");
    });
    let save = |to| {
        let request = Selection::of_folder_at(
            &home.path("w"),
            Moment::end_of(minute(5)),
            false,
            &timeline,
            &home.host(),
        );
        save_folder(request, &home.path(to), &timeline, &home.host(), &|_| Ok(()))
    };
    save("out").unwrap();
    assert_eq!(home.tree("out"), ["a=1", "sub/", "sub/b=2"]);
    home.write("taken/sub/b", "theirs");
    assert!(matches!(save("taken"), Err(SaveError::Exists(_))));
    assert_eq!(home.tree("taken"), ["sub/", "sub/b=theirs"]);
    assert!(matches!(save("w"), Err(SaveError::OwnPlace)));
}

fn plan_of_folder(home: &TestHome, timeline: &Timeline, folder: &str) -> Plan {
    let losses = crate::history::History::new(timeline, &home.host()).losses();
    RestoreRequest::Folder(home.path(folder), losses).plan(timeline, &home.host()).unwrap().unwrap()
}

#[test]
fn all_that_went_with_a_folder_comes_back_whatever_its_name_and_nothing_else_does() {
    let home = TestHome::new();
    home.write("w/stays", "");
    let timeline = told(&home, |story| {
        for name in ["game/main.rs", "game/a.o", "game/dist/b.js", "game/old.tmp", "dist/c.js"] {
            story.saw(1, &format!("w/{name}"), name, CopyKind::BeforeChange, Fidelity::Exact);
        }
        story.ran(2, "rm game/old.tmp", "w/game/old.tmp");
        story.ran(3, "rm -rf game", "w/game");
        story.ran(4, "rm -rf dist", "w/dist");
    });
    let names = |folder| {
        let plan = plan_of_folder(&home, &timeline, folder);
        Vec::from_iter(plan.included().map(|row| crate::disk::name(&row.path).to_owned()))
    };
    assert!(["a.o", "b.js", "main.rs"].iter().all(|it| names("w").contains(&it.to_string())));
    assert_eq!(names("w/game/old.tmp"), ["old.tmp"]);
    assert_eq!(names("w/dist"), ["c.js"]);
}

#[test]
fn a_database_comes_back_with_its_own_log_and_never_beside_another() {
    let home = TestHome::new();
    let timeline = told(&home, |story| {
        story.wrote(1, "w/shop.db", "first\0");
        story.wrote(10, "w/shop.db", "second\0");
        story.wrote(10, "w/shop.db-wal", "rows");
    });
    let restore = |text: &str| {
        let version = timeline.versions.iter().find(|it| it.text() == text).unwrap();
        let request = RestoreRequest::Version(version.clone(), home.path("w/shop.db"));
        home.carry_out(&request.plan(&timeline, &home.host()).unwrap().unwrap()).unwrap();
        home.tree("w")
    };
    assert_eq!(restore("second\0"), ["shop.db-wal=rows", "shop.db=second\0"]);
    assert_eq!(restore("first\0"), ["shop.db=first\0"]);
}

#[cfg(unix)]
#[test]
fn what_has_no_recorded_permissions_is_no_more_open_than_its_store() {
    for (closing, is_private) in
        [("", false), ("chmod 700 store", true), ("chmod 600 store/log", true)]
    {
        let home = TestHome::new();
        home.sh(&format!("mkdir -m 755 store; touch store/log; chmod 644 store/log; {closing}"));
        let timeline = told(&home, |story| story.wrote(1, "w/keys/.env", "secret"));
        home.carry_out(&plan_at(&home, &timeline, minute(5))).unwrap();
        let bits = |name| crate::disk::permissions(&home.path(name).metadata().unwrap()).unwrap();
        home.write("usual/file", "");
        let usual = [bits("usual"), bits("usual/file")];
        assert_eq!(
            [bits("w/keys"), bits("w/keys/.env")],
            if is_private { [0o700, 0o600] } else { usual }
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_from_the_trash_has_the_permissions_that_it_has_there() {
    let home = TestHome::new();
    home.sh(r#"umask 077; mkdir -p w .local/share/Trash/{info,files/site/private}; cd .local/share/Trash
        echo a > files/site/private/a; chmod 751 files/site
        printf '[Trash Info]\nPath=%s/w/site\nDeletionDate=%s\n' ~ $(date +%FT%T) > info/site.trashinfo"#);
    home.carry_out(&plan_of_folder(&home, &home.scan(), "w")).unwrap();
    assert_eq!(home.sh("stat -c %a w/site w/site/private"), "751\n700\n");
}
