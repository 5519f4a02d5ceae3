// The commands are read with a Unix working folder.
#![cfg(unix)]

use jiff::SignedDuration;
use proptest::prelude::*;

use super::*;
use crate::agents::parsers::*;
use crate::agents::{
    CommandOutput, FileDiff, Kept, NumberedLines, Parser, Patch, Run, Shown, apply_patch,
};
use crate::scan::Scan;
use crate::testing::{TestHome, mangled};
use crate::timeline::{Among, Fidelity, HadRead, Store, StoreKind, Timeline};

const OK: Option<Outcome> = Some(Outcome::Succeeded);
const FAILED: Option<Outcome> = Some(Outcome::Failed);
const EDIT: &str = "*** Update File: a\n@@\n-two\n+2\n";

fn run(command: &str, outcome: Option<Outcome>, output: &str, kept: Kept) -> Vec<CallAction> {
    Run::new(command, outcome, CommandOutput::new(output, kept, &["…cut…"])).within(None).into()
}

fn ran(command: &str, output: &str) -> Vec<CallAction> {
    run(command, OK, output, Kept::Verbatim)
}

/// A session in the home, whose calls are a second apart.
fn replayed(home: &TestHome, calls: impl IntoIterator<Item = Vec<CallAction>>) -> Timeline {
    let (scan, shared) = (Scan::new(home.host(), Default::default()), Shared::default());
    let store = scan.collector.report(Store::new("test", "", StoreKind::Conversation, home.root()));
    Replay::play(AGENTS[0], store, &shared, |log| {
        log.session = Some("session".into());
        log.entered(home.root().to_str().unwrap());
        for (number, actions) in (1..).zip(calls) {
            let time = Timestamp::now() + SignedDuration::from_secs(number);
            log.called(&number.to_string(), (time, time), actions);
        }
    });
    shared.finish(&scan.collector);
    scan.into_timeline()
}

/// The whole states of the file `a`, oldest first.
fn states(home: &TestHome, calls: impl IntoIterator<Item = Vec<CallAction>>) -> Vec<String> {
    let (timeline, path) = (replayed(home, calls), home.path("a"));
    let whole = timeline.versions_of(&path).filter(|it| it.fidelity != Fidelity::Partial);
    Vec::from_iter(whole.map(|it| it.text())).into_iter().rev().collect()
}

#[test]
fn output_is_put_down_to_a_file_only_if_it_is_that_files_text() {
    let (whole, part) = (Some(Fidelity::Text), Some(Fidelity::Partial));
    let cases = [
        ("cd sub && cat ../a", "one", whole),
        ("cat -n a", "     1\tone", whole),
        ("nl -ba a | sed -n '1,80p'", "     1\tone", whole),
        ("head -20 a", "one", whole),
        ("cat a; echo done", "onedone", whole),
        ("echo '- b'; cat b; printf '\\n- a\\n'; cat a", "- b\ntwo\n\n- a\none", whole),
        ("cat a && rm a", "one", whole),
        ("cat a | head -1", "one", part),
        ("sed -n 3,3p a", "one", part),
        ("nl -ba a | sed -n '7,7p'", "     7\tone", part),
        ("grep -n on a b", "a:3:one\nb:1:only", part),
        ("cat a | tr a-z A-Z", "ONE", None),
        ("cat a; echo one", "one\none", None),
        ("cat a; date", "one\nFriday", None),
        ("cat a b", "one\ntwo", None),
        ("grep -no on a", "1:on", None),
        ("cat a | head", "cat: a: No such file or directory", None),
    ];
    for (command, output, fidelity) in cases {
        let home = TestHome::new();
        let timeline = replayed(&home, [run(command, OK, output, Kept::Trimmed)]);
        let found = Vec::from_iter(
            timeline.versions_of(&home.path("a")).map(|it| (it.text(), it.fidelity)),
        );
        assert_eq!(found, Vec::from_iter(fidelity.map(|it| ("one\n".to_owned(), it))), "{command}");
    }
}

#[test]
fn the_text_of_several_files_is_kept_with_guesses_for_a_name() {
    let home = TestHome::new();
    let version = &replayed(&home, [ran("cat a b", "one\ntwo")]).versions[0];
    assert_eq!((&version.path, version.text()), (&None, "one\ntwo".into()));
    assert_eq!(version.guessed_paths, [home.path("a"), home.path("b")]);
}

#[test]
fn spelled_text_counts_only_if_it_reached_the_file_as_it_stands() {
    let cases: [(_, _, &[&str]); _] = [
        ("mkdir -p d && cat > a <<'E'\n$x\nE\necho done", "done", &["$x\n"]),
        ("cat > a <<E\n1\nE\ntee -a a <<E\n2\nE", "2", &["1\n", "1\n2\n"]),
        ("cat > a <<E\n$HOME\nE", "", &[]),
        ("false && cat > a <<E\nx\nE\ntrue", "", &[]),
        ("cat > a <<E\nx\nE\necho done", "bash: line 1: a: Permission denied\ndone", &[]),
        ("echo 1 > a; rm a; echo 2 >> a", "", &["1\n"]),
        ("cat >> a <<E\nx\nE", "", &[]),
        ("apply_patch <<'P'\n*** Begin Patch\n*** Add File: a\n+x\n*** End Patch\nP", "", &["x\n"]),
        (
            "cd d && apply_patch '*** Begin Patch\n*** Add File: ../a\n+x'; make",
            "Success. Updated",
            &["x\n"],
        ),
        ("apply_patch '*** Begin Patch\n*** Add File: a\n+x'; true", "Invalid patch", &[]),
    ];
    for (command, output, expected) in cases {
        assert_eq!(states(&TestHome::new(), [ran(command, output)]), expected, "{command}");
    }
}

#[test]
fn an_edit_gets_both_sides_from_whatever_shows_the_file() {
    let (old, new, edit) = ("one\ntwo\n", "one\n2\n", || apply_patch(EDIT));
    let cases = [
        vec![ran("cat a", old), edit()],
        vec![ran("sed -n 1,1p a", "one\n"), ran("sed -n 2,9p a", "two\n"), edit()],
        vec![edit(), ran("make test", ""), ran("cat a", new)],
        vec![edit(), CallAction::Delete { path: "a".into(), before: Before::text(new) }.into()],
        vec![edit(), ran("cat a && sed -i s/o/0/ a", new)],
        vec![ran("cat b", old), ran("mv b a", ""), edit()],
    ];
    for (number, calls) in cases.into_iter().enumerate() {
        assert_eq!(states(&TestHome::new(), calls), [old, new], "case {number}");
    }
    let home = TestHome::new();
    home.write("a", "one\r\n2\n");
    assert_eq!(states(&home, [edit()]), ["one\r\ntwo\n", "one\r\n2\n"]);
    assert_eq!(states(&home, [ran("echo 2 >> a", "")]), ["one\r\n", "one\r\n2\n"]);
    home.write("a", "one\r\n2\r\n");
    assert_eq!(states(&home, [edit()]), ["one\r\ntwo\r\n", "one\r\n2\r\n"]);
    assert_eq!(states(&home, [ran("echo 2 >> a", "")]), [""; 0]);
    // The disk is no base across a command that wrote the file, or against what was read of it.
    assert_eq!(states(&home, [edit(), ran("sed -i s/1/one/ a", "")]), [""; 0]);
    assert_eq!(states(&home, [ran("sed -n 1,1p a", "1\n"), edit()]), [""; 0]);
}

#[test]
fn a_patch_of_several_files_is_one_event_and_each_copy_names_its_side() {
    let home = TestHome::new();
    let patch = apply_patch(&format!("*** Add File: b\n+new\n{EDIT}"));
    let timeline = replayed(&home, [ran("cat a", "two\n"), patch]);
    assert_eq!((timeline.events.len(), timeline.events[0].reach.len()), (2, 2));
    let sides = |text: &str| {
        let version = timeline.versions.iter().find(|it| it.text() == text).unwrap();
        let calls = version.sightings().map(|it| it.call.unwrap());
        Vec::from_iter(calls)
    };
    assert_eq!(sides("two\n"), [("1".into(), Side::Before), ("2".into(), Side::Before)]);
    assert_eq!(
        [sides("2\n"), sides("new\n")],
        [[("2".into(), Side::After)], [("2".into(), Side::After)]]
    );
}

#[test]
fn an_added_file_was_absent_only_if_it_was_made_during_the_call() {
    let home = TestHome::new();
    let began = Timestamp::now();
    let made = disk::created(&home.write("a", "new\n").metadata().unwrap());
    let scan = Scan::new(home.host(), Default::default());
    let store = scan.collector.report(Store::new("test", "", StoreKind::Conversation, home.root()));
    let (file, minute) = (File::new(store, home.path("a")), SignedDuration::from_mins(1));
    let cases = [(began, Some(false)), (began + minute, Some(true)), (began - minute * 2, None)];
    for (began, was_there) in cases {
        assert_eq!(file.was_there(began, began + minute), made.and(was_there));
    }
}

#[test]
fn a_diff_that_the_client_recorded_gives_both_sides() {
    let with_diff = |command, hunks, is_deleted| {
        let patch = Patch::from_unified(hunks).unwrap();
        let diffs = vec![FileDiff { path: "PATH".into(), patch, is_created: false, is_deleted }];
        Run { diffs, ..Run::new(command, OK, CommandOutput::default()) }
    };
    let middle = "@@ -2,2 +2,2 @@\n-two\n+2\n three\n";
    let cases: [(_, _, &[&str]); _] = [
        (
            with_diff("sed -i s/two/2/ *", middle, false),
            true,
            &["one\ntwo\nthree\n", "one\n2\nthree\n"],
        ),
        (
            with_diff("python fix.py", middle, false),
            true,
            &["one\ntwo\nthree\n", "one\n2\nthree\n"],
        ),
        (with_diff("python tidy.py", "@@ -1 +0,0 @@\n-mine\n", true), false, &["mine\n"]),
    ];
    for (mut run, is_on_disk, expected) in cases {
        let home = TestHome::new();
        run.diffs[0].path = home.path("a").to_str().unwrap().into();
        if is_on_disk {
            home.write("a", expected[1]);
        }
        assert_eq!(states(&home, [run.within(None).into()]), expected);
    }
}

#[test]
fn a_script_whose_diff_was_recorded_changed_no_other_tracked_file() {
    let home = TestHome::new();
    let path = home.path("a").to_str().unwrap().into();
    let diffs =
        vec![FileDiff { path, patch: Patch::default(), is_created: false, is_deleted: false }];
    let run = Run { diffs, ..Run::new("python fix.py", OK, CommandOutput::default()) };
    let reach = &replayed(&home, [run.within(None).into()]).events[0].reach;
    let reach = Vec::from_iter(reach.iter().map(|it| (it.effect, it.among)));
    assert_eq!(reach, [(Effect::Unknown, Among::Untracked), (Effect::Edits, Among::All)]);
}

#[test]
fn a_command_is_believed_only_as_far_as_it_is_known_to_have_got() {
    let (sure, unsure) = (Some(Among::All), Some(Among::Some));
    let cases = [
        ("rm a", OK, "", sure),
        ("rm a && pytest", FAILED, "1 failed", sure),
        ("cd . && rm a; pytest", FAILED, "", sure),
        ("make && rm a", FAILED, "make: *** No rule", unsure),
        ("make && rm a; echo done", OK, "done", unsure),
        ("set -e; make; rm a; ls", FAILED, "", unsure),
        ("sleep 99 && rm a", None, "", unsure),
        ("rm a; echo done", OK, "rm: cannot remove 'a': Permission denied\ndone", unsure),
        ("mv a b && pytest", FAILED, "1 failed", sure),
        ("mv a b", FAILED, "mv: cannot stat 'a': No such file or directory", None),
        ("mv a x d/", FAILED, "mv: cannot stat 'x': No such file or directory", sure),
        ("mv a d/b; ls", OK, "mv: cannot move 'a' to 'd/b': No such file or directory", None),
        ("git mv a b", FAILED, "fatal: not under version control, source=a, destination=b", None),
        ("make && mv a b", FAILED, "", unsure),
    ];
    for (command, outcome, output, among) in cases {
        let home = TestHome::new();
        let timeline = replayed(&home, [run(command, outcome, output, Kept::Verbatim)]);
        let on_it = timeline.events[0].reach.iter().find(|it| it.target.base() == home.path("a"));
        assert_eq!(
            (on_it.map(|it| it.among), timeline.events[0].outcome),
            (among, outcome),
            "{command}"
        );
    }
}

#[test]
fn a_command_that_changes_nothing_is_an_event_that_reaches_nothing() {
    let timeline =
        replayed(&TestHome::new(), [ran("git log", ""), run("ls x", FAILED, "", Kept::Verbatim)]);
    let events = Vec::from_iter(timeline.events.iter().map(|it| (it.outcome, it.reach.len())));
    assert_eq!(events, [(FAILED, 0), (OK, 0)]);
}

#[test]
fn files_that_an_output_names_are_known_to_have_been_there() {
    let long =
        "total 8\n-rw-r--r-- 1 dev dev 5 Jan  1 10:00 a b\ndrwxr-xr-x 2 dev dev 0 Jan  1 10:00 .";
    let status = "On branch main\nChanges not staged for commit:\n\tmodified:   a\n\nUntracked files:\n\tb\n\nabc1234 work\n\tc";
    let cases = [
        ("ls d", "a\nb", "d/a? d/b?"),
        ("ls -R", ".:\na\nd\n\n./d:\nb", "a? d/b?"),
        ("ls -R d", "a\ne\n\nd/e:\nb\nc…cut…\nx", "d/a? d/e/b?"),
        ("pwd; ls d; echo --; ls -p e", "HOME\na\n--\nb\nf/", "d/a? e/b e/f?"),
        ("make && ls -la", &format!("built\n{long}"), "a b"),
        ("ls *.md", "a.md", "a.md?"),
        ("ls; date", "a\nFriday", ""),
        ("ls -R | grep a", "a", ""),
        ("tree d", "d\n├── a\n└── e\n    └── b\n\n1 directory", "d/a? d/e/b?"),
        ("find . -type f | sort | head", "./a\n./d/b\n./.git/HEAD", "a d/b"),
        ("find d; make", "d\nd/a\nd/a:3: error", "d/a?"),
        ("find . -exec cat {} +", "./a", ""),
        ("git status && git log --oneline", status, "a! b"),
        (
            "git -C d status -s; git diff --stat",
            "M a\n?? \"\\303\\251\"\n?? e/\n a | 2 +-",
            "d/a! d/e? d/é",
        ),
        ("git clean -fdx", "Removing .env\nRemoving data/", ".env data?"),
        ("rm a && rm -r d", "", "a d?"),
        ("rm -f a", "", ""),
        ("rm -rfv d", "removed 'd/a'\nremoved directory 'd'", "d/a"),
        ("cc -o a a.c; rm a; echo x > b; rm b", "", ""),
        ("rm a; ls", "rm: cannot remove 'a': No such file or directory", ""),
    ];
    for (command, output, expected) in cases {
        let home = TestHome::new();
        let timeline =
            replayed(&home, [ran(command, &output.replace("HOME", home.root().to_str().unwrap()))]);
        let facts = timeline.paths().flat_map(|path| timeline.facts_of(path));
        let facts = facts.filter(|it| !matches!(it.says, Says::Lists(..))).map(|fact| {
            assert_eq!(
                fact.call.as_ref().map_or(Side::Before, |it| it.1),
                Side::Before,
                "{command}"
            );
            let mark = match fact.says {
                Says::Listed => "?",
                Says::Modified => "!",
                _ => "",
            };
            format!("{}{mark}", fact.path.strip_prefix(home.root()).unwrap().display())
        });
        assert_eq!(Vec::from_iter(facts).join(" "), expected, "{command}");
    }
}

#[test]
fn lines_that_were_read_twice_count_once() {
    let page = |first| {
        CallAction::read("a", Shown::Lines(NumberedLines::starting_at(first, "x\nx", Some(4))))
    };
    for (second, had_read) in [(1, HadRead::Lines(2)), (2, HadRead::Lines(3)), (3, HadRead::All)] {
        let calls = [page(1), page(second), CallAction::write("a", Before::File, "new\n")];
        let timeline = replayed(&TestHome::new(), calls.map(Vec::from));
        assert_eq!(timeline.events[0].action, Action::Overwrote(had_read));
    }
}

/// The short lines of each agent's real logs, which between them have all kinds of record.
fn real_logs() -> Vec<(Parser, Vec<u8>)> {
    let readers: [(Parser, _); _] = [
        (claude, "claude-2.1.358"),
        (codex, "codex"),
        (copilot, "copilot"),
        (gemini, "gemini"),
        (qwen, "qwen"),
    ];
    let logs = readers.map(|(parse, sample)| {
        let home = TestHome::with_sample(sample);
        let files = walkdir::WalkDir::new(home.root()).sort_by_file_name().into_iter().flatten();
        let logs = files.filter(|it| it.path().extension().is_some_and(|it| it == "jsonl"));
        let text: String = logs.map(|it| home.read(it.path())).collect();
        let is_call =
            |line: &&str| line.len() < 1600 && (line.contains("ool") || line.contains("call"));
        (
            parse,
            text.split_inclusive('\n').filter(is_call).take(40).collect::<String>().into_bytes(),
        )
    });
    logs.into()
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_damaged_log_never_panics(
        (parse, bytes) in prop::sample::select(real_logs()).prop_flat_map(|(parse, log)| (Just(parse), mangled(log)))
    ) {
        fuzz(parse, &bytes);
    }
}
