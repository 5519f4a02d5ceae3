use crate::TestHome;

fn output(home: &TestHome, args: &[&str]) -> String {
    let output = home.unlose(args).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_demo_shows_its_own_losses_and_leaves_nothing_behind() {
    let home = TestHome::new();
    let losses = output(&home, &["demo"]);
    assert!(losses.contains("rm -rf drafts/") && losses.contains("notation.md"), "{losses}");
    assert_eq!(home.root().read_dir().unwrap().count(), 1);
    assert_eq!(home.path(".tmp").read_dir().unwrap().count(), 0);
}

#[test]
fn completions_and_the_manual_page_know_commands_and_their_options() {
    let home = TestHome::new();
    for args in [&["man"][..], &["completions", "bash"], &["completions", "powershell"]] {
        let text = output(&home, args);
        assert!(text.contains("writers") && text.contains("fuzzy"), "{args:?}");
    }
}
