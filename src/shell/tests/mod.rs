mod windows;

use std::path::{Path, PathBuf};

use proptest::prelude::*;

use super::command::Heredoc;
use super::word::Folder;
use super::*;

fn script(text: &str) -> Script {
    let (cwd, home) = (Some(Path::new("/home/dev/p")), Some(Path::new("/home/dev")));
    read(text, Surroundings { cwd, home, ..Surroundings::default() })
}

fn last(text: &str) -> Command {
    script(text).commands.pop().unwrap()
}

fn arguments(text: &str) -> Vec<String> {
    let show = |word: &Word| match word {
        Word::Literal(text) => text.clone(),
        other => format!("{other:?}"),
    };
    last(text).arguments().iter().map(show).collect()
}

fn reach(text: &str) -> Vec<PathBuf> {
    script(text).harms().iter().flat_map(Harm::reach).collect()
}

#[test]
fn words_are_expanded_as_bash_expands_them() {
    assert_eq!(arguments(r#"x 'a b' "c\"d" e\ f $'g\n' """#), ["a b", "c\"d", "e f", "g\n", ""]);
    assert_eq!(
        arguments("x a{b,c{1,2}} {08..10} {} {a}"),
        ["ab", "ac1", "ac2", "08", "09", "10", "{}", "{a}"]
    );
    assert_eq!(arguments("x ~ ~/a '~' a~"), ["/home/dev", "/home/dev/a", "~", "a~"]);
    assert_eq!(arguments(r#"A='b c'; x $A "$A $A" ${A%c}d"#), ["b", "c", "b c b c", "b", "d"]);
    assert_eq!(arguments("x a\\\nb \\\n c 2>/dev/null d"), ["ab", "c", "d"]);
    assert_eq!(
        arguments(r#"x *.md '*'.md "[a]"?"#),
        [r#"Glob("*.md")"#, "*.md", r#"Glob("[[]a]?")"#]
    );
    assert_eq!(arguments("x $B/a $(ls)"), [r#"Unknown("$B/a")"#, r#"Unknown("$(ls)")"#]);
}

#[test]
fn what_a_branch_sets_is_unknown_after_it() {
    assert_eq!(arguments("A=a; if x; then A=b; fi; rm $A"), [r#"Unknown("$A")"#]);
    assert_eq!(last("x || cd a; rm b").cwd, Folder::Unknown);
}

#[test]
fn the_working_folder_is_followed() {
    assert_eq!(
        reach("cd a && (cd b; rm c); rm ../d"),
        ["/home/dev/p/a/b/c", "/home/dev/p/d"].map(PathBuf::from)
    );
    assert_eq!(reach("sudo -u me bash -c 'cd; rm \"$1\"' _ a"), [PathBuf::from("/home/dev/a")]);
    assert_eq!(reach("cd a && echo > b"), [PathBuf::from("/home/dev/p/a/b")]);
    assert!(script("T=$(mktemp -d); cd $T; rm -rf a \"$T\"").harms().is_empty());
}

#[test]
fn a_heredoc_keeps_every_byte_and_is_not_a_command() {
    let command = last("cd a && cat <<'EOF' > b\n\n  rm $x\nEOF");
    assert_eq!(command.heredoc, Some(Heredoc { body: "\n  rm $x\n".into(), is_literal: true }));
    assert_eq!(command.path(&command.redirects[0].file).unwrap(), Path::new("/home/dev/p/a/b"));
    assert_eq!((command.runs, command.piped), (Runs::OnSuccess, false));

    assert!(!last("cat > b <<EOF\n$x\nEOF").heredoc.unwrap().is_literal);
    assert_eq!(last("cat <<-EOF\n\ta\n\tEOF").heredoc.unwrap().body, "a\n");
    assert_eq!(
        reach("cat <<EOF >a; rm b\nrm c\nEOF"),
        ["/home/dev/p/a", "/home/dev/p/b"].map(PathBuf::from)
    );
}

#[test]
fn output_that_nobody_sees_is_marked() {
    let piped: Vec<_> =
        script("a | b; c $(d); { e; } > f").commands.iter().map(|c| c.piped).collect();
    assert_eq!(piped, [true, false, true, false, false, true]);
}

#[test]
fn a_running_process_is_read_from_its_arguments() {
    let command = Command::from_argv(["sudo", "/bin/rm", "-rf", "*"], Some(Path::new("/p")));
    assert_eq!(command.harms()[0].reach(), [PathBuf::from("/p/*")]);
}

#[test]
fn everyday_commands_skip_the_parser() {
    for text in ["make test 2>&1", "git status", "npm install >/dev/null", "ls -la | grep form"] {
        assert!(!may_harm(text), "{text}");
    }
    for text in ["/bin/rm a", "x>a", "git -C a reset --hard", "find -delete", "a;mv b c"] {
        assert!(may_harm(text), "{text}");
    }
}

/// The names of the harms' variants.
fn kinds(text: &str) -> String {
    let name = |harm: &Harm| format!("{harm:?}").split(['(', ' ']).next().unwrap().to_owned();
    script(text).harms().iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn git_commands_are_told_apart_by_what_they_do() {
    for (text, expected) in [
        ("git checkout --theirs a", "Discards"),
        ("git rebase --abort", "Discards"),
        ("git checkout main", "Discards Switches"),
        ("git checkout -f main", "Discards Switches"),
        ("git checkout -b new", ""),
        ("git switch -c new main", "Switches"),
        ("git cherry-pick -n abc", "Switches"),
        ("git pull --rebase --autostash", "Stashes Switches AppliesStash"),
        ("git stash", "Stashes"),
        ("git stash push -u -m drop a", "Stashes"),
        ("git stash pop", "AppliesStash"),
        ("git stash clear", "DropsStash"),
        ("git stash list", ""),
        ("git rm -r a", "RemovesTracked"),
        ("git rm -f a", "Discards RemovesTracked"),
        ("git rm --cached a", ""),
        ("git filter-repo --path a", "RewritesHistory Discards Switches"),
        ("git reflog expire --expire=now --all", "RewritesHistory"),
        ("git gc --prune=now", "RewritesHistory"),
        ("git gc; git reflog -n 5; git clean -fdn", ""),
        ("echo a >> b; echo c | tee -a d 2>> /dev/null", "Appends Appends"),
    ] {
        assert_eq!(kinds(text), expected, "{text}");
        assert!(expected.is_empty() || (may_harm(text) && may_write(text)), "{text}");
    }
}

#[test]
fn an_unknown_program_is_known_by_its_folder() {
    let [Harm::CannotTell { folder }] = &script("cd a && ./tidy").harms()[..] else { panic!() };
    assert_eq!(folder.base().unwrap(), Path::new("/home/dev/p/a"));
}

#[test]
fn effects_outside_files_are_named_in_short() {
    let text = "git -C a push -f; python3 -m pip install x; gh pr create; curl -s x; curl -d a x
        npm test; git push; npm publish --dry-run; sudo psql -c 'drop table a'; rsync -a . web:/srv";
    let expected = ["git push", "pip install", "gh pr create", "curl", "psql", "rsync"];
    assert_eq!(script(text).outside_effects(), expected);
}

#[test]
fn a_command_is_cleared_at_a_glance_only_if_it_writes_nothing() {
    for text in ["ls -la", "cd a && git status 2>&1 | head", "grep -E 'a|b>' c", "find . -type f"] {
        assert!(!may_write(text), "{text}");
    }
    for text in
        ["ls > a", "ls; ./x", "cat \"$(./x)\"", "find . -delete", "ls # it's\nrm 'a", "make"]
    {
        assert!(may_write(text), "{text}");
    }
}

#[test]
fn what_follows_a_long_loop_is_still_read() {
    let text = "for a in {1..999}; do for b in {1..999}; do :; done; done; git clean -fdx";
    assert_eq!(kinds(text), "Discards");
    assert!(script("f() { f; f; }; f; cat <<E\nE\nfind . -delete").may_hide_removal);
}

#[test]
fn the_text_that_replaces_a_file_is_known_where_the_script_spells_it_out() {
    let texts = |text| Vec::from_iter(script(text).texts_written().into_iter().map(|it| it.1));
    assert_eq!(
        texts("cat > a <<E\nx\nE\necho y >> a; : > b; echo z | tee c"),
        ["x\ny\n", "", "z\n"]
    );
    assert_eq!(texts("sort a > a"), [""]);
    assert_eq!(
        texts("make > a; echo $(ls) > b; { ls; } > c; echo > d; ls >> d; echo >> e"),
        [""; 0]
    );
}

#[test]
fn scripts_that_unfold_without_end_are_cut_short() {
    let deep = format!("{}a{}", "$(".repeat(5_000), ")".repeat(5_000));
    let long = format!("{}a >b", "a && ".repeat(5_000));
    for text in ["f() { f; }; f", &deep, &long] {
        assert!(script(text).has_gaps, "{text:.40}");
    }
    assert!(last(&format!("A=aa; {} x $A", "A=$A$A;".repeat(60))).words[1].literal().is_none());
    assert!(last(&format!("x {}", "{a,b}".repeat(60))).words[1].literal().is_none());
}

const REAL: &str = "cd ~/p && for f in a{1..3} *.é; do rm -rf \"${f%.x}\" $'a\\n'; done > l 2>&1\n\
    cat <<-'E' | tee a\n\tb\n\tE\nfind . \\( -name '*.o' -o ! -type d \\) -exec rm {} + | xargs -I% mv % b\n\
    git -C a checkout x -- y; sed -i.bak -e s/a/b/ f; bash -c 'f() { cp -t \"$@\"; }; f a b'";

proptest! {
    #![proptest_config(crate::testing::seeded())]
    #[test]
    fn damaged_scripts_never_panic(cut in 0..REAL.len(), at in 0..REAL.len(), byte: u8) {
        let mut bytes = REAL.as_bytes().to_vec();
        bytes[at] = byte;
        fuzz(&bytes);
        fuzz(&bytes[..cut]);
        fuzz(&bytes[cut..]);
    }
}
