use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::{App, LARGE, Message, SMALL};
use crate::tui::dialog::Dialog;
use crate::tui::state::View;

const NOTATION: &str = include_str!("../../../assets/demo/notation.md");
const DAMAGE: &str = include_str!("../../../assets/demo/notation-by-claude.md");

#[test]
fn enter_alone_cancels_and_so_does_nothing_that_was_typed_ahead() {
    let mut app = App::on_demo(SMALL);
    app.press(KeyCode::End).press(KeyCode::Enter);
    for key in app.number().chars().map(KeyCode::Char).chain([KeyCode::Enter]) {
        app.hurry(key, KeyModifiers::NONE);
    }
    assert!(matches!(&app.state.dialog, Some(Dialog::Review(review)) if review.typed.is_empty()));
    app.press(KeyCode::Enter);
    assert!(app.state.dialog.is_none());
    assert_eq!(app.read("notation.md"), DAMAGE);
}

#[test]
fn a_restored_file_is_no_longer_lost_and_undo_brings_the_damage_back() {
    let mut app = App::on_demo(LARGE);
    app.paste("contarction tensor").press(KeyCode::Enter).confirm();
    assert_eq!(app.read("notation.md"), NOTATION);
    assert!(!app.press(KeyCode::Esc).press(KeyCode::Esc).screen().contains("overwrote"));
    app.control('z').confirm();
    assert_eq!(app.read("notation.md"), DAMAGE);
    assert!(app.press(KeyCode::Esc).screen().contains("50 → 8 lines"));
}

#[test]
fn a_file_that_changes_under_an_open_plan_is_planned_again() {
    let mut app = App::on_demo(LARGE);
    app.press(KeyCode::End).press(KeyCode::Enter);
    app.home.write("thesis/notation.md", "typed meanwhile\n");
    assert!(app.confirm().screen().contains("changed after you previewed it"));
    assert_eq!(app.read("notation.md"), "typed meanwhile\n");
}

#[test]
fn an_event_comes_back_in_one_action_less_the_rows_left_out() {
    let mut app = App::on_demo(LARGE);
    app.press(KeyCode::Up).press(KeyCode::Enter);
    assert!(app.screen().contains("whiteboard-proof.md"));
    assert!(app.press(KeyCode::Right).screen().contains("# 1. Introduction"));
    app.press(KeyCode::Esc).press(KeyCode::Char(' ')).confirm();
    let drafts = std::fs::read_dir(app.home.path("thesis/drafts")).unwrap();
    let mut names: Vec<_> = drafts.map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(
        names,
        ["02-background.md", "03-results.md", "abstract-ko.md", "contract.py", "resumen.md"]
    );
}

#[test]
fn ticked_files_and_folders_are_restored_together() {
    let mut app = App::on_demo(LARGE);
    app.control('t').control('t').press(KeyCode::Enter);
    assert!(app.screen().contains("Restore 2 files"));
    app.press(KeyCode::Esc).control('f').press(KeyCode::Down).press(KeyCode::Enter);
    assert!(app.screen().contains("Restore 7 files"), "{}", app.screen());
}

#[test]
fn one_change_can_be_copied_or_restored_while_later_work_stays() {
    let line = "Where the literature disagrees, I follow my supervisor.\n";
    let mut app = App::on_demo(SMALL);
    app.press(KeyCode::End).press(KeyCode::Right).control('y');
    assert_eq!(app.clipboard.as_deref(), Some(line));
    assert!(app.control('t').press(KeyCode::Enter).screen().contains("with the ticked changes"));
    assert!(app.confirm().press(KeyCode::Esc).screen().contains("Tab next view"));
    assert_eq!(app.read("notation.md"), DAMAGE.replace("thesis.\n", &format!("thesis.\n{line}")));
}

#[test]
fn the_searched_line_is_still_in_view_after_a_restore() {
    let mut app = App::on_demo(SMALL);
    let line = NOTATION.lines().rfind(|line| (20..60).contains(&line.len())).unwrap();
    app.paste(line).press(KeyCode::Enter).confirm().press(KeyCode::Esc);
    // In the search box, the list and the diff.
    assert_eq!(app.screen().matches(line).count(), 3, "{}", app.screen());
}

#[test]
fn someone_who_has_got_everything_back_is_not_told_to_stop_using_the_disk() {
    let mut app = App::on_demo(LARGE);
    for without_a_whole_copy in ["whiteboard-proof.md", "meeting-notes.md"] {
        app.home.write(format!("thesis/drafts/{without_a_whole_copy}"), "typed again\n");
    }
    app.control('r').control('f').press(KeyCode::Down).press(KeyCode::Enter).confirm();
    let screen = app.press(KeyCode::Esc).screen();
    assert!(screen.contains("Nothing looks lost") && !screen.contains("Stop writing"), "{screen}");
}

#[test]
fn a_nameless_copy_is_compared_with_the_one_file_that_it_may_belong_to() {
    let mut app = App::on_demo(LARGE);
    app.home.write("thesis/todo.txt", "stays\n");
    app.home.write("thesis/.backups/todo.txt.20260312_140000.bak", "stays\nwater the ferns\n");
    let screen = app.control('r').paste("water the ferns").screen();
    assert!(screen.contains("todo.txt? (a guess) · on disk now"), "{screen}");
    assert!(screen.contains("1 line comes back, none goes away."), "{screen}");
}

#[test]
fn the_open_diff_takes_in_what_is_learnt_of_its_copy_later() {
    let mut app = App::on_demo(LARGE);
    assert!(app.paste("contarction tensor").screen().contains("on disk now → 14:02"));
    app.home.write("thesis/.claude-backups/notation.md.20260312-141000.bak", NOTATION);
    assert!(app.control('r').screen().contains("on disk now → 14:10"));
}

#[test]
fn a_copy_is_saved_elsewhere_and_never_over_a_file() {
    let mut app = App::on_demo(LARGE);
    app.press(KeyCode::End).control('s').control('u').paste("README.md").press(KeyCode::Enter);
    assert!(app.screen().contains("never overwrites"));
    app.control('u').paste("'mine.md'").press(KeyCode::Enter);
    assert_eq!((app.read("mine.md"), app.read("notation.md")), (NOTATION.into(), DAMAGE.into()));
}

#[test]
fn the_selection_stays_on_its_row_when_more_is_found() {
    let mut app = App::on_demo(LARGE);
    app.press(KeyCode::Tab).press(KeyCode::Down).press(KeyCode::Down);
    let (chosen, place) = (app.state.list.anchor(), app.state.list.selected);
    app.home.write(".claude/file-backups/newer.txt.20260312-141000", "newer\n");
    app.control('r');
    assert_eq!(app.state.list.anchor(), chosen);
    assert!(app.state.list.selected > place);
}

#[test]
fn two_versions_can_be_compared() {
    let mut app = App::on_demo(LARGE);
    app.press(KeyCode::End).control('l').control('b').press(KeyCode::Down);
    assert!(app.screen().contains("14:02 → yesterday 12:36"), "{}", app.screen());
}

#[test]
fn escape_backs_out_one_step_at_a_time() {
    let mut app = App::on_demo(SMALL);
    app.press(KeyCode::Char('q')).press(KeyCode::Right);
    assert_eq!(app.state.view, View::Timeline);
    app.press(KeyCode::Esc).press(KeyCode::Esc);
    assert_eq!((app.state.view, app.has_quit), (View::Lost, false));
    assert!(app.press(KeyCode::Esc).has_quit);
}

#[test]
fn the_mouse_picks_rows_and_views() {
    let mut app = App::on_demo(SMALL);
    let mut click = |column, row| {
        let kind = MouseEventKind::Down(MouseButton::Left);
        app.receive(Message::Input(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        })));
        app.settle();
        app.screen()
    };
    assert!(click(10, 8).contains("~/thesis/drafts/03-results.md ·"));
    assert!(click(31, 2).contains("--source claude-transcript"));
}
