use super::*;
use crate::testing::TestHome;
use crate::timeline::{Sighting, Store, StoreKind, Trouble};

/// Panics on a thread of the pool, in each of the ways that a reader gets to run.
struct Faulty;

impl Source for Faulty {
    fn read_home(&self, collector: &Collector, home: &Home) {
        let store = collector.report(Store::new("faulty", "", StoreKind::History, &home.path));
        store.later(|_| panic!("in its own job"));
        collector.later(|_| panic!("in a shared job"));
        [1, 2].par_iter().for_each(|_| {
            assert!(Scan::contains_panics_here());
            panic!("in the home");
        });
    }

    fn read_folder(&self, collector: &Collector, folder: &Folder) {
        assert!(folder.path != collector.host.home, "in a folder");
    }
}

struct Sound;

impl Source for Sound {
    fn read_home(&self, collector: &Collector, home: &Home) {
        let file = home.path.join("notes.md");
        collector.report(Store::new("sound", "", StoreKind::History, &file)).later(|store| {
            let now = store.collector.host.now();
            store.saw(store.collector.contents.derived(b"mine"), Sighting::new(file, now));
        });
    }
}

#[test]
fn a_reader_that_panics_is_named_and_the_others_are_read() {
    let home = TestHome::new();
    let scan = Scan { sources: &[&Faulty, &Sound], ..Scan::new(home.host(), Contents::default()) };
    scan.run(None);
    let timeline = scan.into_timeline();
    assert_eq!(timeline.texts_of(&home.path("notes.md")), ["mine"]);

    let mut failures = Vec::new();
    for visit in &timeline.visits {
        for problem in &visit.problems {
            let Trouble::ReaderFailed(message) = &problem.trouble else { panic!("{problem:?}") };
            failures.push(format!("{} {} {message}", visit.store.source, visit.store.program));
        }
    }
    failures.sort();
    let expected = [
        "failed-reader Faulty in a folder",
        "failed-reader Faulty in the home",
        "failed-reader unlose in a shared job",
        "faulty  in its own job",
    ];
    assert_eq!(failures, expected);
    assert!(!Scan::contains_panics_here());
}
