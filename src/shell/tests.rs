use proptest::prelude::*;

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

#[test]
fn scripts_that_unfold_without_end_are_cut_short() {
    let deep = format!("{}a{}", "$(".repeat(5_000), ")".repeat(5_000));
    let long = format!("{}a >b", "a && ".repeat(5_000));
    let loops = "for a in {1..999}; do for b in {1..999}; do :; done; done";
    for text in ["f() { f; }; f", loops, &deep, &long] {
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
