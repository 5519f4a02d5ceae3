#![cfg(unix)]

use crossterm::event::KeyCode;
use insta::assert_snapshot;
use ratatui::layout::Size;

use super::{App, LARGE, SMALL};

#[test]
fn the_first_screen_shows_what_was_lost() {
    assert_snapshot!("lost_80x24", App::on_demo(SMALL).screen());
    assert_snapshot!("lost_140x40", App::on_demo(LARGE).select("plan.md").screen());
}

#[test]
fn korean_text_is_found_and_keeps_the_columns_straight() {
    assert_snapshot!("korean_80x24", App::on_demo(SMALL).paste("텐서").screen());
    assert_snapshot!("korean_140x40", App::on_demo(LARGE).paste("텐서").screen());
}

#[test]
fn the_timeline_is_a_tree_of_sessions_prompts_and_steps() {
    let mut app = App::on_demo(LARGE);
    app.press(KeyCode::Tab).open_step("better title").press(KeyCode::Right);
    assert_snapshot!("timeline_140x40", app.screen());
}

#[test]
fn help_lists_the_keys() {
    assert_snapshot!("help_80x24", App::on_demo(SMALL).press(KeyCode::F(1)).screen());
}

#[test]
fn a_search_that_finds_nothing_says_where_it_looked_and_what_to_try() {
    let screen = App::on_demo(LARGE).paste("zzzz qqqq").screen();
    for part in [
        "No version matches",
        "Where unlose looked",
        "VS Code history: ",
        "If the file is still open",
    ] {
        assert!(screen.contains(part), "{part}\n{screen}");
    }
}

#[test]
fn every_screen_can_be_drawn_at_any_size() {
    let mut app = App::on_demo(SMALL);
    let keys = [
        KeyCode::Right,
        KeyCode::Esc,
        KeyCode::Up,
        KeyCode::Enter,
        KeyCode::Right,
        KeyCode::Esc,
        KeyCode::Esc,
    ];
    for key in keys.into_iter().chain([KeyCode::Tab; 3]).chain([KeyCode::F(1)]) {
        app.press(key);
        for (width, height) in
            [(0, 0), (1, 1), (39, 11), (40, 12), (41, 60), (110, 12), (300, 13), (80, 24)]
        {
            app.receive(super::Message::Input(crossterm::event::Event::Resize(width, height)));
            let screen = if width > 0 { app.screen() } else { continue };
            assert_eq!(
                screen.lines().count(),
                usize::from(height),
                "{:?}",
                Size::new(width, height)
            );
        }
    }
}
