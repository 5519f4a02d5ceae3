//! Calls are run by real bash and git between their hooks, and the steps are read back.

use super::*;
use crate::disk;
use crate::history::{History, Step, Work};
use crate::restore::Plan;
use crate::timeline::Watch;

const PROJECT: &str = r#"
    mkdir p; cd p; git init -q $INIT; printf '.env\ndata/\ndist/\n' > .gitignore
    mkdir src data; for f in a b src/c src/d; do echo "committed $f" > $f; done
    find . -type f -not -path './.git/*' -exec touch -d '1 hour ago' {} +
    git add .; git commit -qm one
    echo changed > b; echo new > new; echo secret > .env; echo rows > data/rows"#;

fn project(git_options: &str) -> TestHome {
    let home = TestHome::new();
    home.sh(&format!("INIT='{git_options}'; {PROJECT}"));
    home
}

impl Session<'_> {
    /// Runs a script whose text tells the guard nothing, as a call that fails.
    fn script(&self, text: &str) {
        self.home.write(".tmp/script", text);
        assert_eq!(self.in_project("PreToolUse", "bash ../.tmp/script"), None);
        self.home.sh("cd p; bash ../.tmp/script");
        self.in_project("PostToolUseFailure", "bash ../.tmp/script");
    }

    fn in_project(&self, event: &str, command: &str) -> Option<String> {
        let (cwd, input) = (self.home.path("p"), json!({"command": command}));
        let request =
            json!({"hook_event_name": event, "tool_name": "Bash", "tool_input": input, "cwd": cwd});
        self.send(request, Installation::Settings)
    }
}

fn watch(step: &Step) -> Option<&Watch> {
    step.event()?.watch.as_deref()
}

/// The steps of watched calls, oldest first, each file as `name: before > after`.
fn calls(home: &TestHome) -> Vec<String> {
    let (timeline, host) = (home.scan(), home.host());
    let steps = History::new(&timeline, &host).steps();
    let name =
        |path: &std::path::Path| path.strip_prefix(home.root()).unwrap().display().to_string();
    let told = |step: &Step| {
        let files = step.files.iter().map(|file| {
            let [before, after] = file.ends().map(|end| match end {
                Some(bytes) => String::from_utf8(bytes.content.load().unwrap()).unwrap(),
                None => "-".into(),
            });
            match &file.moved_from {
                Some(from) => format!("{} moved to {}", name(from), name(&file.path)),
                None => format!("{}: {} > {}", name(&file.path), before.trim(), after.trim()),
            }
        });
        let mut files: Vec<_> = files.collect();
        files.sort();
        files.join(", ") + if watch(step).unwrap().is_shared { " (shared)" } else { "" }
    };
    steps.0.iter().rev().filter(|step| watch(step).is_some()).map(|step| told(step)).collect()
}

#[test]
fn whatever_a_script_does_is_its_step_with_both_ends() {
    for (script, step) in [
        ("echo x > a", "p/a: committed a > x"),
        ("echo x > .env; echo y > data/rows", "p/.env: secret > x, p/data/rows: rows > y"),
        (
            "rm -r src new",
            "p/new: new > -, p/src/c: committed src/c > -, p/src/d: committed src/d > -",
        ),
        ("mkdir -p x/y; echo z > x/y/z", "p/x/y/z: - > z"),
        ("mv src lib", "p/src/c moved to p/lib/c, p/src/d moved to p/lib/d"),
        ("git mv a src", "p/a moved to p/src/a"),
        ("chmod +x a", "p/a: committed a > committed a"),
        ("git stash -q", "p/b: changed > committed b"),
        ("ln -sf b new", "p/new: new > b"),
        ("rm new; mkdir new; echo x > new/x", "p/new/x: - > x, p/new: new > -"),
        ("cp -p new ../was; echo wen > new; touch -r ../was new", "p/new: new > wen"),
        ("mkdir -p dist node_modules/x; echo 1 | tee dist/a node_modules/x/a a.pyc", ""),
        ("touch a b", ""),
    ] {
        let home = project("");
        home.agent("a").script(script);
        assert_eq!(calls(&home).concat(), step, "{script}");
    }
}

#[test]
fn what_git_holds_is_copied_only_once_it_changes_in_any_kind_of_repository() {
    for (options, set_up, before) in [
        ("", "", "committed a"),
        ("--object-format=sha256", "", "committed a"),
        ("--ref-format=reftable", "", "committed a"),
        ("", "git update-index --split-index; git gc -q", "committed a"),
        (
            "",
            "echo x > a; git commit -qm x a; git update-index --assume-unchanged a; echo y > a",
            "y",
        ),
        (
            "",
            r"printf '1\n2' > a; git commit -qm x a; git config core.autocrlf true; rm a; git checkout a",
            "1\r\n2",
        ),
        (
            "",
            "git config filter.up.clean 'tr a-z A-Z'; echo 'a filter=up' > .gitattributes; echo low > a; git add .",
            "low",
        ),
    ] {
        let home = project(options);
        home.sh(&format!("cd p; {set_up}"));
        home.agent("a").script("echo z > a");
        assert_eq!(calls(&home), [format!("p/a: {before} > z")], "{options} {set_up}");
        let untouched = crate::content::Digest::of(b"committed src/c\n");
        assert!(!Vault::of(&home.host()).object(untouched).exists(), "{options} {set_up}");
    }
}

#[test]
fn a_file_is_copied_once_its_repository_is_gone() {
    let home = project("");
    home.agent("a").script("rm -rf .git");
    home.agent("a").script("rm a");
    assert_eq!(calls(&home), ["p/a: committed a > -"]);
}

#[test]
fn what_differs_between_calls_is_not_theirs() {
    let home = project("");
    let agent = home.agent("a");
    agent.script("echo 1 > a");
    agent.edit("p/a", "2");
    agent.in_project("PreToolUse", "./refused");
    home.sh("cd p; echo typed > a; rm new");
    agent.script("true");
    agent.script("echo 3 > a");
    assert_eq!(calls(&home), ["p/a: committed a > 1", "p/a: 1 > 2", "p/a: typed > 3"]);
    home.sh("cd p; git mv src/c c");
    home.agent("a").days_later(1).script("true");
    assert_eq!(home.scan().moves.len(), 1, "git and the guard saw the same one");
    assert_eq!(kept(&home, "p/new"), ["new\n"]);
}

#[test]
fn calls_that_overlap_share_the_changes_to_files_that_none_of_them_names() {
    let home = project("");
    let (a, b) = (home.agent("a"), home.agent("b"));
    a.in_project("PreToolUse", "./slow");
    b.edit("p/b", "edited");
    b.script("echo x > new");
    home.write("p/a", "slow");
    a.in_project("PostToolUse", "./slow");
    assert_eq!(
        calls(&home),
        [
            "p/b: changed > edited",
            "p/new: new > x (shared)",
            "p/a: committed a > slow, p/new: new > x (shared)"
        ]
    );

    let (timeline, host) = (home.scan(), home.host());
    let steps = History::new(&timeline, &host).steps();
    let undone = |sessions: &[&str]| {
        let steps = sessions.iter().flat_map(|it| steps.work(it, &timeline).steps).collect();
        let plan = Plan::undoing(&Work { steps, commands: Vec::new() }, &timeline, &host);
        let rows = plan.rows().iter().map(|it| (disk::name(&it.path).to_owned(), it.included));
        Vec::from_iter(rows.map(|(name, included)| if included { name } else { name + "?" }))
    };
    assert_eq!(undone(&["a"]), ["a", "new?"]);
    assert_eq!(undone(&["b"]), ["b", "new?"]);
    assert_eq!(undone(&["a", "b"]), ["a", "b", "new"]);
}

#[test]
fn what_is_typed_while_a_call_waits_for_approval_or_runs_in_the_background_is_not_its_own() {
    let home = project("");
    let send = |agent: &Session, event, input: &Value| {
        let request = json!({"hook_event_name": event, "tool_name": "Bash", "tool_input": input,
            "cwd": home.path("p"), "duration_ms": 1000});
        agent.send(request, Installation::Settings);
    };
    let input = json!({"command": "./serve", "run_in_background": true});
    send(&home.agent("a"), "PreToolUse", &input);
    home.write("p/b", "by the server, or the user");
    send(&home.agent("a"), "PostToolUse", &input);

    let (input, later) = (json!({"command": "./script"}), home.agent("a").days_later(1));
    send(&home.agent("a"), "PreToolUse", &input);
    home.sh("cd p; sleep 0.05; echo typed > a; rm new");
    send(&later, "PostToolUse", &input);
    assert_eq!(calls(&home), ["p/new: new > -"]);
}

#[test]
fn files_that_a_command_names_outside_the_project_are_watched_too() {
    let home = project("");
    home.write("notes/log", "one\n");
    let command = "echo two >> ~/notes/log; mv src ~/notes";
    home.agent("a").in_project("PreToolUse", command);
    home.sh(&format!("cd p; {command}"));
    home.agent("a").in_project("PostToolUse", command);
    let moves = "p/src/c moved to notes/src/c, p/src/d moved to notes/src/d";
    assert_eq!(calls(&home), [format!("notes/log: one > one\ntwo, {moves}")]);
}

#[test]
fn a_script_is_watched_at_the_files_that_it_is_given_but_for_keys() {
    let home = project("");
    home.write("my notes/log", "one");
    [".ssh/id", "host.pem"].iter().for_each(|file| drop(home.write(file, "key")));
    let command = "python3 log.py --to='../my notes/log' ~/.ssh/id ~/host.pem";
    home.agent("a").in_project("PreToolUse", command);
    home.write("my notes/log", "two");
    home.agent("a").in_project("PostToolUse", command);
    assert_eq!(calls(&home), ["my notes/log: one > two"]);
    assert!(!Vault::of(&home.host()).object(crate::content::Digest::of(b"key")).exists());
}

#[test]
fn in_a_large_repository_the_users_newest_file_is_kept_and_a_huge_ignored_folder_is_named() {
    let home = project("");
    home.sh("cd p; mkdir many; cd many; seq 10001 | xargs touch; git add .; cd ../data; seq 5001 | xargs touch");
    home.agent("a").in_project("PreToolUse", "./check");
    home.write("p/many/draft", "just saved");
    home.agent("a").in_project("PreToolUse", "./tidy");
    let vault = Vault::of(&home.host());
    assert!(vault.object(crate::content::Digest::of(b"just saved")).exists());
    assert_eq!(Vec::from_iter(vault.last_looks()[0].unwatched()), [&home.path("p/data")]);
}

#[test]
fn a_file_over_the_budget_is_named_in_its_step_and_in_the_last_look() {
    let home = project("");
    home.write(CONFIG, "guard.copy_mb = 1");
    let film = home.write("p/film", vec![1; 2_000_000]);
    home.agent("a").script("true");
    let looks = Vault::of(&home.host()).last_looks();
    assert_eq!(Vec::from_iter(looks.iter().flat_map(|it| it.uncopied())), [&*film]);
    home.agent("a").script("rm film");
    let watches = home.scan().events.into_iter().filter_map(|event| event.watch.clone());
    assert_eq!(Vec::from_iter(watches.flat_map(|it| it.uncopied)), [film]);
}

#[test]
fn git_commands_that_libgit2_misjudges_ask_and_keep_the_file() {
    let submodule =
        "git init -q ../lib; echo 1 > ../lib/f; git -C ../lib add .; git -C ../lib commit -qm one
        git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm two";
    let recursing = format!("{submodule}; git config submodule.recurse true");
    let once_tracked =
        "git add -f .env; git commit -qm two; git tag old; git rm -q .env; git commit -qm three";
    for (set_up, command, file) in [
        (submodule, "git reset --hard --recurse-submodules", "lib/f"),
        (submodule, "git submodule update --force", "lib/f"),
        (submodule, "git submodule foreach 'git reset --hard'", "lib/f"),
        (submodule, "git submodule foreach --recursive git clean -fd", "lib/new"),
        (submodule, "git submodule deinit -f lib", "lib/new"),
        (&recursing, "git checkout -f", "lib/f"),
        (once_tracked, "git checkout old", ".env"),
        (once_tracked, "git reset --hard old", ".env"),
        ("git update-index --assume-unchanged a", "git reset --hard", "a"),
        ("git update-index --split-index", "cd src; git reset --hard", "a"),
        (
            "echo '*.txt' >> .gitignore; echo '!keep.txt' > src/.gitignore",
            "git clean -f",
            "src/keep.txt",
        ),
        ("echo '!data/rows' >> .gitignore", "git clean -fdX", "data/rows"),
    ] {
        let home = project("");
        home.sh(&format!("cd p; {set_up}; echo work > {file}"));
        let asked = home.agent("a").in_project("PreToolUse", command).unwrap_or_default();
        assert!(asked.contains(&format!("~/p/{file} (copy kept)")), "{command}: {asked}");
    }
    let home = project("--ref-format=reftable");
    home.sh(&format!("cd p; {submodule}; git add .; git commit -qm all; echo work > lib/f"));
    assert_eq!(home.agent("a").in_project("PreToolUse", "git reset --hard"), None);
    home.sh("cd p; echo staged > a; git add a");
    let asked = home.agent("a").in_project("PreToolUse", "cd src; git reset --hard").unwrap();
    assert!(asked.contains("1 file") && asked.contains("~/p/a (copy kept)"), "{asked}");
    home.agent("a").script("git submodule -q deinit -f lib");
    assert!(calls(&home).concat().contains("p/lib/f: work > -"), "{:?}", calls(&home));
}

#[test]
fn a_document_that_a_script_rebuilds_keeps_its_exact_copy() {
    let home = project("");
    let edited = [b"PK\x03\x04\0by hand".as_slice(), &[0xff; 3000]].concat();
    let file = home.write("p/report.docx", &edited);
    home.agent("a").script(r"printf 'PK\3\4\0made again' > report.docx");
    let timeline = home.scan();
    let copy = timeline.versions_of(&file).find(|it| it.content.load().unwrap() == edited).unwrap();
    assert_eq!(copy.fidelity, crate::timeline::Fidelity::Exact);
}

#[test]
fn a_copy_does_not_expire_while_its_project_is_watched_and_does_afterwards() {
    let home = project("");
    home.agent("a").script("true");
    home.agent("a").days_later(8).script("true");
    home.agent("a").days_later(9).script("rm new");
    assert_eq!(kept(&home, "p/new"), ["new\n"]);
    home.agent("a").days_later(17).proposes("ls");
    let vault = Vault::of(&home.host());
    assert_eq!((vault.usage().unwrap().copies, vault.last_looks().len()), (0, 0));
    assert!(vault.look_logs().unwrap().is_empty());
}

#[test]
fn a_command_that_changes_nothing_adds_under_a_kilobyte_however_long_it_is() {
    let home = project("");
    home.agent("a").in_project("PreToolUse", "./first");
    let size = || home.sh("find .local/share/unlose/vault -type f -exec cat {} + | wc -c");
    let (before, command) = (size(), format!("python3 -c '{}'", "pass; ".repeat(1000)));
    for event in ["PreToolUse", "PostToolUse"].repeat(10) {
        home.agent("a").in_project(event, &command);
    }
    let [before, after] = [before, size()].map(|it| it.trim().parse::<usize>().unwrap());
    assert!(after - before < 10 * 900, "{before} to {after}");
}
