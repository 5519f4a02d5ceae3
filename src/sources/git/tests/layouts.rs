//! The many shapes of a repository.

use std::time::Duration;

use super::project::Project;
use crate::content::Contents;
use crate::scan::Scan;
use crate::testing::{Sample, scan};
use crate::timeline::CopyKind::{Committed, Head, Staged, Stashed};
use crate::timeline::{Action, GitMove, Says, Trouble};

#[test]
fn a_split_index_gives_its_added_replaced_and_deleted_entries() {
    let project = Project::after(
        "for n in {100..299}; do echo $n > $n; done; git add .; git commit -qm All
        git config splitIndex.maxPercentChange 100; git update-index --split-index
        echo replaced > 250; echo added > new; git add .; git rm -q 101; rm 250 new",
    );
    assert_eq!(project.standings("app/250", "replaced\n"), [Staged]);
    assert_eq!(project.standings("app/new", "added\n"), [Staged]);
    assert_eq!(project.lost(), ["app/250", "app/new"]);
}

#[test]
fn files_outside_a_sparse_checkout_are_not_lost() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let project = Project::after(&format!(
            "save in/a inside; save out/deep/b outside; git sparse-checkout set {index} in; rm in/a"
        ));
        assert_eq!(project.standings("app/out/deep/b", "outside\n"), [Committed]);
        assert!(matches!(project.facts("app/out/deep/b")[..], [(Says::Retired, _)]));
        assert_eq!(project.lost(), ["app/in/a"]);
    }
}

#[test]
fn a_submodule_is_lost_only_if_it_was_not_put_away() {
    let project = Project::after(
        "for name in deinit removed wiped; do
            git init -q ~/.$name; (cd ~/.$name; save file \"$name\"); git submodule -q add ~/.$name lib/$name
        done
        git commit -qm Add; git submodule -q deinit lib/deinit; git rm -q lib/removed; rm -r lib/wiped",
    );
    assert_eq!(project.standings("app/lib/deinit/file", "deinit\n"), [Committed]);
    assert_eq!(project.lost(), ["app/lib/wiped/file"]);
}

#[test]
fn a_linked_work_tree_is_lost_only_if_git_did_not_remove_it() {
    let project = Project::after(
        "save base base; git worktree add -q --detach ../removed; git worktree add -q ../wiped
        (cd ../removed; save done finished); (cd ../wiped; save draft first; save draft second)
        git worktree remove ../removed; rm -r ../wiped; echo edited > base",
    );
    assert_eq!(project.texts("app/done"), ["finished\n"]);
    assert_eq!(project.standings("wiped/draft", "first\n"), [Committed]);
    assert_eq!(project.lost(), ["wiped/base", "wiped/draft"]);
}

#[test]
fn a_repository_that_is_reached_in_several_ways_is_read_once() {
    let project = Project::after("save a a; git worktree add -q ../linked; ln -s app ../alias");
    let mut host = project.home.host();
    host.cwd = project.home.path("app/.git/refs");
    let stores = scan(host).visits.into_iter().filter(|visit| visit.store.source == "git");
    assert_eq!(stores.count(), 1);
}

#[test]
fn a_bare_repository_invents_no_paths() {
    let project =
        Project::after("save src/a text; git clone -q --bare . ../app.git; rm -rf ../app");
    let [version] = &project.timeline.versions[..] else { panic!() };
    assert_eq!((&version.path, version.label.as_deref()), (&None, Some("src/a")));
}

#[test]
fn a_clone_that_was_never_checked_out_has_lost_nothing() {
    let project = Project::after("save a text; git clone -q --no-checkout . ../clone");
    assert_eq!(project.standings("clone/a", "text\n"), [Committed]);
}

#[test]
fn borrowed_objects_are_found_after_the_home_has_moved() {
    let project = Project::after(
        "save a packed; git gc -q; save b loose; git clone -q --shared . ../clone
        echo /old/home/app/.git/objects > ../clone/.git/objects/info/alternates",
    );
    let mut host = project.home.host();
    host.map.add("/old/home", project.home.root().into());
    let project = Project { timeline: scan(host), ..project };
    assert_eq!(project.standings("clone/a", "packed\n"), [Committed, Head]);
    assert_eq!(project.standings("clone/b", "loose\n"), [Committed, Head]);
}

#[test]
fn reftable_gives_the_same_standings_and_events_as_plain_files() {
    let sample = Sample::open("git-next");
    let timeline = sample.scan();
    let stories = ["reftable", "sha256", "both"].map(|name| {
        let folder = sample.home.path(name);
        let file = folder.join("src/core.py");
        let versions = timeline.versions_of(&file);
        let standings: Vec<_> = versions.flat_map(|it| it.sightings()).map(|it| it.kind).collect();
        let events = timeline.events.iter().filter(|event| event.reach[0].target.covers(&folder));
        let moves = events.filter_map(|event| match event.action {
            Action::Git(kind, _) => Some(kind),
            _ => None,
        });
        (standings, moves.collect::<Vec<_>>())
    });
    assert!(stories[0].0.contains(&Stashed) && stories[0].1.contains(&GitMove::Reset));
    assert_eq!([&stories[0], &stories[2]], [&stories[1]; 2]);
    assert_eq!(timeline.troubles(), []);
}

#[test]
fn with_no_time_for_the_deep_pass_a_deleted_file_is_still_found() {
    let project = Project::after("save a text; echo staged > b; git add b; rm a b");
    let scan = Scan::new(project.home.host(), Contents::default());
    scan.run(Some(Duration::ZERO));
    let project = Project { timeline: scan.into_timeline(), ..project };
    assert_eq!(project.lost(), ["app/a", "app/b"]);
    assert_eq!(project.timeline.troubles(), [Trouble::StoppedShort]);
}

#[test]
fn bytes_can_be_loaded_after_git_has_repacked_them() {
    let project = Project::after("save a text; save b loose");
    project.home.sh("cd app; git gc -q");
    assert_eq!([project.texts("app/a"), project.texts("app/b")], [["text\n"], ["loose\n"]]);
}

#[test]
fn every_version_in_a_pack_of_long_delta_chains_is_read() {
    let project = Project::after(
        r#"for n in $(seq 400); do
            text=$(seq $n)
            printf 'commit refs/heads/main\ncommitter A <a@b> %s +0000\ndata 0\n' $((1700000000 + n))
            printf 'M 644 inline a\ndata %s\n%s\n' ${#text} "$text"
        done | git fast-import --quiet"#,
    );
    let counts: Vec<_> = project.texts("app/a").iter().map(|it| it.lines().count()).collect();
    assert_eq!(counts, Vec::from_iter((1..=400).rev()));
    assert_eq!(project.timeline.troubles(), []);
}

#[test]
fn a_small_version_that_builds_on_a_large_one_is_read() {
    let project = Project::after(
        "seq 800000 > a; git add a; at 1; git commit -qm long
        seq 500000 > a; at 2; git commit -qam short; git gc -q",
    );
    let counts: Vec<_> = project.texts("app/a").iter().map(|it| it.lines().count()).collect();
    assert_eq!(counts, [500_000, 800_000]);
}
