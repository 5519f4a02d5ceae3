use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::{App, LARGE, Message, SMALL};
use crate::tui::dialog::Dialog;
use crate::tui::state::View;

const NOTATION: &str = include_str!("../../../assets/demo/notation.md");
const DAMAGE: &str = include_str!("../../../assets/demo/notation-by-claude.md");

#[test]
fn enter_alone_cancels_and_so_does_nothing_that_was_typed_ahead() {
    let mut app = App::on_demo(SMALL);
    app.select("notation.md").press(KeyCode::Enter);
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
    assert!(!app.press(KeyCode::Esc).press(KeyCode::Esc).screen().contains("overwrote notation"));
    app.control('z').confirm();
    assert_eq!(app.read("notation.md"), DAMAGE);
    assert!(app.press(KeyCode::Esc).screen().contains("lines gone"));
}

#[test]
fn a_file_that_changes_under_an_open_plan_is_planned_again() {
    let mut app = App::on_demo(LARGE);
    app.select("notation.md").press(KeyCode::Enter);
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
    assert!(app.screen().contains("Restore 8 files"), "{}", app.screen());
}

#[test]
fn one_change_can_be_copied_or_restored_while_later_work_stays() {
    let line = "Where the literature disagrees, I follow my supervisor.\n";
    let mut app = App::on_demo(SMALL);
    app.select("notation.md").press(KeyCode::Right).control('y');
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
    assert!(!screen.contains('✖') && !screen.contains("Stop writing"), "{screen}");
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
    app.select("notation.md").control('s').control('u').paste("README.md").press(KeyCode::Enter);
    assert!(app.screen().contains("never overwrites"));
    app.control('u').paste("'mine.md'").press(KeyCode::Enter);
    assert_eq!((app.read("mine.md"), app.read("notation.md")), (NOTATION.into(), DAMAGE.into()));
}

#[test]
fn the_selection_stays_on_its_row_when_more_is_found() {
    let mut app = App::on_demo(LARGE);
    app.press(KeyCode::Tab).press(KeyCode::End).press(KeyCode::Enter).press(KeyCode::Down);
    let (chosen, place) = (app.state.list.anchor(), app.state.list.selected);
    app.home.write(".claude/file-backups/newer.txt.20260312-141000", "newer\n");
    app.control('r');
    assert_eq!(app.state.list.anchor(), chosen);
    assert!(app.state.list.selected > place);
}

#[test]
fn two_versions_can_be_compared() {
    let mut app = App::on_demo(LARGE);
    app.select("notation.md").control('l').control('b').press(KeyCode::Down);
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
    let screen = click(10, 7).replace(std::path::MAIN_SEPARATOR, "/");
    assert!(screen.contains("~/thesis/drafts/02-background.md ·"));
    assert!(click(31, 2).contains("--source claude-transcript"));
}

const PLAN: &str = include_str!("../../../assets/demo/plan.md");
const LATER_LINES: &str =
    "- Rehearse with the reading group.\n- Print three copies of the thesis.\n";

#[test]
fn enter_on_a_file_that_was_worked_on_keeps_the_later_lines() {
    let mut app = App::on_demo(LARGE);
    assert!(app.select("plan.md").screen().contains("Your 2 later lines stay."));
    app.press(KeyCode::Enter).confirm();
    assert_eq!(app.read("plan.md"), format!("{PLAN}{LATER_LINES}"));
}

#[test]
fn a_conflict_leads_straight_to_picking_single_changes() {
    let mut app = App::on_demo(LARGE);
    app.home.write("thesis/plan.md", app.read("plan.md").replace("Thesis plan", "My own title"));
    app.control('r').select("plan.md").press(KeyCode::Enter);
    assert!(app.screen().contains("Tick the changes that you want"), "{}", app.screen());
    app.control('n').control('t').press(KeyCode::Enter).confirm();
    assert_eq!(
        app.read("plan.md"),
        PLAN.replace("Plan for the spring", "My own title") + LATER_LINES
    );
}

#[test]
fn a_dismissed_loss_is_out_of_sight_and_out_of_the_folder_s_restore() {
    let mut app = App::on_demo(LARGE);
    assert!(!app.select("notation.md").control('d').screen().contains("overwrote notation"));
    app.control('f').press(KeyCode::Enter).confirm();
    assert_eq!(app.read("notation.md"), DAMAGE);
    assert!(app.read("plan.md").contains("## Experiments"));
}

#[test]
fn one_key_undoes_a_step_from_the_middle_and_the_undo_can_be_undone() {
    let mut app = App::on_demo(LARGE);
    let worked_on = app.read("plan.md");
    app.press(KeyCode::Tab).open_step("better title").press(KeyCode::Enter).confirm();
    assert_eq!(app.read("plan.md"), format!("{PLAN}{LATER_LINES}"));
    app.control('z').confirm();
    assert_eq!(app.read("plan.md"), worked_on);
}

#[test]
fn a_file_s_story_brings_one_passage_back() {
    let mut app = App::on_demo(LARGE);
    app.select("plan.md").control('l');
    while app.state.story.as_ref().unwrap().passages.is_empty() {
        let message = app.messages.recv_timeout(super::PATIENCE).unwrap();
        app.receive(message);
    }
    assert!(app.press(KeyCode::Home).screen().contains("plan.md was saved in VS Code"));
    app.select("## Experiments").press(KeyCode::Enter).confirm();
    assert_eq!(
        app.read("plan.md"),
        PLAN.replace("Plan for the spring", "Thesis plan") + LATER_LINES
    );
}

#[test]
fn a_copy_is_opened_from_a_read_only_file_that_goes_with_the_app() {
    let app = App::on_demo(LARGE);
    let mut host = app.home.host();
    host.vars.insert("EDITOR".into(), "my-editor --wait".into());
    let mut viewer = crate::tui::viewer::Viewer::default();
    let opening = viewer
        .prepare_in(&app.home.path(".tmp"), app.state.list.version().unwrap(), &host)
        .unwrap();
    let [option, file] = Vec::from_iter(opening.command.get_args())[..] else { panic!() };
    assert_eq!((opening.command.get_program(), option), ("my-editor".as_ref(), "--wait".as_ref()));
    assert!(std::fs::read_to_string(file).unwrap().starts_with("# 1. Introduction"));
    assert!(std::fs::metadata(file).unwrap().permissions().readonly());
    drop(viewer);
    assert!(!std::path::Path::new(file).exists());
}
