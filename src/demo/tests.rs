use super::*;
use crate::testing::TestHome;

fn staged() -> TestHome {
    let home = TestHome::new();
    stage(home.root(), "2026-03-12T14:11:00Z".parse().unwrap()).unwrap();
    home
}

#[test]
fn git_itself_sees_the_damage() {
    assert_eq!(
        staged().sh("cd thesis; git fsck --strict; git status --short"),
        " D drafts/01-introduction.md\n D drafts/02-background.md\n D drafts/resumen.md\n M notation.md\n"
    );
}
