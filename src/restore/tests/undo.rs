//! A restore loses nothing, and can be undone.

use super::*;
use crate::content::Digest;
use crate::vault::{Occasion, Vault, Why};

#[test]
fn one_undo_reverses_a_batch_and_the_next_goes_further_back() {
    let home = TestHome::new();
    home.write("w/a", "first");
    home.restore(&[("w/a", "second")]);
    home.restore(&[("w/a", "third"), ("w/new/deep/b", "made")]);
    home.undo();
    assert_eq!(home.tree("w"), ["a=second"]);
    home.undo();
    assert_eq!(home.tree("w"), ["a=first"]);
    assert!(Plan::undo(&home.host()).unwrap().is_none());
    assert!(home.has_kept("w/new/deep/b", "made") && home.has_kept("w/a", "third"));
}

#[test]
fn undo_spares_what_was_written_since() {
    let home = TestHome::new();
    home.write("w/replaced", "old");
    home.restore(&[("w/replaced", "new"), ("w/sub/edited", "new"), ("w/sub/same", "new")]);
    home.write("w/replaced", "new, and more");
    home.write("w/sub/edited", "new, and more");
    assert_eq!(Plan::undo(&home.host()).unwrap().unwrap().left_alone.len(), 2);
    home.undo();
    assert_eq!(home.tree("w"), ["replaced=new, and more", "sub/", "sub/edited=new, and more"]);
}

#[test]
fn a_removed_file_is_kept_and_comes_back_even_if_its_folder_went_too() {
    let home = TestHome::new();
    home.write("w/sub/made", "by a step");
    home.restore(&[("w/sub/made", REMOVED)]);
    assert_eq!(home.tree("w"), ["sub/"]);
    assert!(home.has_kept("w/sub/made", "by a step"));
    std::fs::remove_dir(home.path("w/sub")).unwrap();
    home.undo();
    assert_eq!(home.tree("w"), ["sub/", "sub/made=by a step"]);
}

#[test]
fn undoing_a_removal_spares_a_new_file_of_that_name() {
    let home = TestHome::new();
    home.write("a", "by a step");
    home.restore(&[("a", REMOVED)]);
    home.write("a", "by the user");
    let undo = Plan::undo(&home.host()).unwrap().unwrap();
    assert!(undo.is_idle() && matches!(undo.left_alone[..], [(_, Obstacle::ChangedSince)]));
}

#[test]
fn a_file_that_is_edited_as_it_is_removed_stays() {
    let home = TestHome::new();
    home.write("w/a", "by a step");
    let edit = at(WriteStep::Swap, || drop(home.write("w/a", "typed meanwhile")));
    let outcome =
        carry_out_with(&home.host(), &home.plan(&[("w/a", REMOVED)]), Renames::Atomic, &edit);
    assert!(matches!(refusal(outcome), Refusal::TargetChanged(_)));
    assert_eq!(home.tree("w"), ["a=typed meanwhile"]);
}

#[test]
fn an_entry_names_its_format() {
    let home = TestHome::new();
    home.restore(&[("a", "made")]);
    let entry = home.read(Vault::of(&home.host()).journal().unwrap()[0].file());
    assert_eq!(entry.parse::<serde_json::Value>().unwrap()["format"], 2);
}

#[test]
fn undo_goes_past_a_restore_whose_files_have_all_been_edited() {
    let home = TestHome::new();
    home.restore(&[("w/a", "first")]);
    home.restore(&[("w/b", "second")]);
    home.write("w/b", "edited");
    let undo = Plan::undo(&home.host()).unwrap().unwrap();
    assert!(matches!(&undo.left_alone[..], [(b, Obstacle::ChangedSince)] if b.ends_with("b")));
    home.carry_out(&undo).unwrap();
    assert_eq!(home.tree("w"), ["b=edited"]);

    assert!(Plan::undo(&home.host()).unwrap().unwrap().is_idle());
    home.write("w/b", "second");
    home.undo();
    assert!(home.tree("w").is_empty());
}

#[test]
fn a_restore_prunes_old_copies_but_not_the_last_of_a_file_that_is_still_lost() {
    let home = TestHome::new();
    let in_days = |days: i64| {
        let then = home.host().now() + jiff::SignedDuration::from_hours(24 * days);
        Host { clock: crate::host::Clock::starting_at(then), ..home.host() }
    };
    let restore = |host: &Host, name| {
        carry_out_with(host, &plan(host, &[(name, "x")]), Renames::Atomic, &|_| Ok(())).unwrap()
    };
    let vault = Vault::of(&home.host());
    let writer = vault.batch_writer(Occasion::new(Why::Edit, home.host().now())).unwrap();
    for name in ["lost", "intact"] {
        writer.keep_file(&home.write(name, name)).unwrap();
    }
    drop(writer);
    std::fs::remove_file(home.path("lost")).unwrap();

    restore(&in_days(8), "a");
    assert!(home.has_kept("lost", "lost") && !home.has_kept("intact", "intact"));
    restore(&in_days(31), "b");
    assert!(!home.has_kept("lost", "lost"));
}

#[test]
fn an_undo_cannot_be_carried_out_twice() {
    let home = TestHome::new();
    home.restore(&[("a", "made")]);
    let undo = Plan::undo(&home.host()).unwrap().unwrap();
    home.carry_out(&undo).unwrap();
    home.restore(&[("a", "made")]);
    assert!(matches!(refusal(home.carry_out(&undo)), Refusal::AlreadySettled));
    assert_eq!(home.read("a"), "made");
}

#[test]
fn rows_that_are_left_out_are_not_written() {
    let home = TestHome::new();
    let mut plan = home.plan(&[("w/a", "1"), ("w/b", "2")]);
    let token = plan.token();
    plan.set_included(0, false);
    assert!(plan.confirm(Consent::Token(&token)).is_err());
    home.carry_out(&plan).unwrap();
    assert_eq!(home.tree("w"), ["b=2"]);
}

#[test]
fn a_partial_copy_does_not_become_exact_by_being_restored_and_undone() {
    let home = TestHome::new();
    let wanted = FileRequest::composed(
        Content::from_bytes("part".into()),
        Fidelity::Partial,
        &home.path("a"),
    );
    home.carry_out(&Plan::new(
        Selection { files: vec![wanted], ..Selection::default() },
        &Timeline::default(),
        &home.host(),
    ))
    .unwrap();
    home.undo();
    assert_eq!(home.scan().versions[0].fidelity, Fidelity::Partial);
}

#[test]
fn undo_works_after_the_vault_was_moved_and_pruning_knows_what_it_needs() {
    let home = TestHome::new();
    home.write("a", "old");
    home.restore(&[("a", "new")]);
    let vault = Vault::of(&home.host());
    assert!(vault.needed_for_undo().unwrap().contains(&Digest::of(b"old")));
    home.write(".config/unlose/config.toml", "vault.place = '~/disk'");
    home.undo();
    assert_eq!(home.read("a"), "old");
    assert!(vault.needed_for_undo().unwrap().is_empty());
}

#[test]
fn a_reader_that_failed_in_a_folder_does_not_bar_restoring_there() {
    let home = TestHome::new();
    let scan = crate::scan::Scan::new(home.host(), Default::default());
    scan.collector.contain("test", home.root(), || panic!("a fault"));
    let bounds = bounds::Bounds::new(None, &scan.into_timeline(), &home.host());
    assert!(bounds.admit(&home.path("a")).is_ok());
}

#[test]
fn a_damaged_journal_entry_locks_nobody_out() {
    let home = TestHome::new();
    home.restore(&[("a", "first")]);
    home.write(".local/share/unlose/vault/journal/00000002.writing", "{\"time\":");
    home.restore(&[("b", "second")]);
    assert_eq!(home.read("b"), "second");
}

/// Every later release must open these fixtures as they are.
#[cfg(target_os = "linux")]
fn with_vault(fixture: &str) -> TestHome {
    let home = TestHome::new();
    let (project, root) = (env!("CARGO_MANIFEST_DIR"), home.root().display());
    home.sh(&format!(
        "mkdir -p .local/share/unlose; cd .local/share/unlose; cp -r '{project}/testdata/{fixture}' vault
         find vault -type f -not -path '*/objects/*' -exec perl -pi -e 's|/home/dev|{root}|g' {{}} +"
    ));
    home
}

#[cfg(target_os = "linux")]
#[test]
fn a_restore_in_a_journal_of_format_2_is_undone_with_its_move_and_its_private_folder() {
    let home = with_vault("journal-2");
    home.write("w/plan.md", "plan\n");
    assert_eq!(home.undo().tally.moved, 1);
    assert_eq!(home.sh("cd w; grep -r . | sort"), "moved.md:plan\nnew/draft.md:draft\n");
    assert_eq!(home.sh("stat -c %a w/new"), "700\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_vault_of_format_1_opens_and_its_interrupted_restore_can_be_rolled_back() {
    let home = with_vault("vault-1");
    home.write("w/notes.md", "restored\n");

    let timeline = home.scan();
    assert_eq!(timeline.troubles(), []);
    assert_eq!(timeline.texts_of(&home.path("w/notes.md")), ["damage\n", "restored\n"]);
    assert_eq!(timeline.texts_of(&home.path("w/typed.md")), ["damage\n"]);
    assert_eq!(timeline.facts_of(&home.path("w/film.mov")).count(), 1);
    assert_eq!(timeline.events.iter().filter(|it| it.actor == "Claude").count(), 1);

    assert_eq!(interrupted(&home.host()).unwrap().files.len(), 2);
    home.undo();
    assert_eq!(home.tree("w"), ["notes.md=damage\n"]);
}
