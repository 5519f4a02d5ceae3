use super::*;
use crate::vault::repository::Extent;

/// `~/p` has three commits, of which `~/remote.git` has the first. That one holds a large file
/// which the second removes.
const PROJECT: &str = "
    git init -q --bare remote.git; git init -qb main p; cd p
    head -c 900000 /dev/urandom > big; git add .; git commit -qm one
    git rm -q big; mkdir data; seq 50 > data/a; git add .; git commit -qm two
    git remote add origin ../remote.git; git push -q origin main
    echo 3 > b; git add .; git commit -qm three; echo 4 > b; git commit -qam four";

/// Unpacks the newest copy of the history as `~/again/.git`, which git must find sound.
fn unpacked(home: &TestHome) -> Extent {
    let kept = Vault::of(&home.host()).repositories().pop().unwrap();
    std::fs::create_dir_all(home.path("again/.git")).unwrap();
    kept.unpack(&home.path("again/.git")).unwrap();
    home.sh("cd again; git fsck --strict; git checkout -q .; test -z \"$(git status -s)\"");
    kept.summary.extent
}

#[test]
fn deleting_a_history_asks_and_keeps_all_of_it() {
    let home = TestHome::new();
    home.sh(PROJECT);
    insta::assert_snapshot!(home.agent("a").run("rm -rf p/.git").unwrap(), @r"
    unlose: This would delete the git history of ~/p. 2 of its commits are on no remote.
    The history now has a copy. Run `unlose restore ~/p` to get it back.
    ");
    assert_eq!(unpacked(&home), Extent::Whole);
    assert_eq!(home.sh("git -C again log --format=%s"), "four\nthree\ntwo\none\n");
}

#[test]
fn of_a_history_that_is_over_the_budget_the_unpushed_commits_are_kept() {
    let home = TestHome::new();
    home.sh(PROJECT);
    home.write(CONFIG, "guard.copy_mb = 1");
    let asked = home.agent("a").run("rm -rf p").unwrap();
    assert!(asked.contains("Only its newest 3 commits"), "{asked}");
    assert_eq!(unpacked(&home), Extent::Newest(3));
    assert_eq!(home.sh("git -C again log --format=%s"), "four\nthree\ntwo\n");
}

#[test]
fn rewriting_or_pruning_a_history_asks_even_on_a_clean_tree() {
    let home = TestHome::new();
    home.sh(PROJECT);
    let asks = |command: &str| home.agent("a").proposes(&format!("cd p; {command}")).is_some();
    for command in [
        "git reflog expire --all",
        "git gc --prune=now",
        "rm -r .git/objects",
        "git filter-branch x",
    ] {
        assert!(asks(command), "{command}");
    }
    assert_eq!(
        Vault::of(&home.host()).usage().unwrap().files,
        3,
        "a filter may take any file with it"
    );
    home.write("p/.git/index.lock", "");
    assert!(!asks("git gc; git reflog; rm -f .git/index.lock"));
}

#[test]
fn a_clone_that_the_session_made_goes_without_a_question() {
    let home = TestHome::new();
    home.sh(PROJECT);
    home.agent("a").run("git clone -q p look");
    assert_eq!(home.agent("a").proposes("rm -rf look"), None);
    assert!(home.agent("a").proposes("rm -rf look/.git").is_some());
}
