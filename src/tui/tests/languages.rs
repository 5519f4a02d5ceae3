//! Every view and dialog in the smallest usual terminal, in each language.
#![cfg(unix)]

use clap::ValueEnum;
use crossterm::event::KeyCode;
use insta::assert_snapshot;
use unicode_width::UnicodeWidthStr;

use super::{App, PATIENCE, SMALL};
use crate::restore::Interrupted;
use crate::tui::dialog::{Choice, Dialog, Place, PlaceFor, Working};
use crate::words::{Language, say};

const TABS: [&str; 4] = ["view-lost", "view-timeline", "view-writers", "view-stores"];

impl App {
    /// Asserts that the frames are whole, and that these messages and hints can be read in full.
    #[track_caller]
    fn fits(&mut self, keys: &[&str], hints: &[&str]) -> &mut Self {
        let screen = self.screen();
        for line in screen.lines().filter(|line| line.starts_with(['╭', '│', '╰'])) {
            let is_closed =
                line.ends_with(['╮', '│', '╯']) && line.width() == usize::from(SMALL.width);
            assert!(is_closed, "{line}\n{screen}");
        }
        let footer = screen.lines().last().unwrap();
        for hint in hints {
            assert!(footer.contains(&say!(self.state.words, hint, count = 2)), "{hint}\n{screen}");
        }
        keys.iter().for_each(|key| self.shows(&say!(self.state.words, key)));
        self
    }

    /// The same for a view, which always has its tabs and its help.
    #[track_caller]
    fn view_fits(&mut self, keys: &[&str], hints: &[&str]) -> &mut Self {
        self.fits(&[keys, &TABS].concat(), &[hints, &["hint-help"]].concat())
    }

    /// The same for a plan that asks for a number.
    #[track_caller]
    fn question_fits(&mut self, keys: &[&str]) -> &mut Self {
        self.shows(&say!(self.state.words, "review-type-number", number = self.number()));
        self.fits(keys, &["hint-see-diff", "hint-cancel"])
    }

    /// The text may run over several lines.
    #[track_caller]
    fn shows(&self, text: &str) {
        let (screen, letters) = (self.screen(), |text: &str| text.replace([' ', '\n', '│'], ""));
        assert!(letters(&screen).contains(&letters(text)), "{text}\n{screen}");
    }

    fn open(&mut self, dialog: Dialog) -> &mut Self {
        self.state.dialog = Some(dialog);
        self
    }
}

fn in_each_language() -> impl Iterator<Item = App> {
    Language::value_variants().iter().map(|&language| App::on_demo_in(language, SMALL))
}

#[test]
fn the_first_screen_is_translated() {
    assert_snapshot!("ko_80x24", App::on_demo_in(Language::Korean, SMALL).screen());
    assert_snapshot!("es_80x24", App::on_demo_in(Language::Spanish, SMALL).screen());
}

#[test]
fn the_views_fit() {
    for mut app in in_each_language() {
        let first = ["status-looking", "search-hint", "damage-missing", "fidelity-exact"];
        app.view_fits(&first, &["hint-restore", "hint-save", "hint-view", "hint-quit"]);
        app.press(KeyCode::Up).view_fits(&[], &["hint-restore-all", "hint-view", "hint-quit"]);
        app.select("notation.md").view_fits(&["fidelity-partial", "no-copy"], &["hint-restore"]);
        app.press(KeyCode::Right).view_fits(&[], &["hint-tick-change", "hint-back"]);
        app.press(KeyCode::Esc).press(KeyCode::Tab).view_fits(&["day-today"], &["hint-view"]);
        app.press(KeyCode::Tab).view_fits(&["empty-writers", "writers-clear"], &["hint-view"]);
        app.press(KeyCode::Tab).view_fits(&[], &["hint-view"]);
        app.press(KeyCode::Tab).paste("zzzz qqqq");
        app.view_fits(&["empty-matches", "page-looked"], &["hint-back"]);
        app.press(KeyCode::F(1)).fits(&["help-intro", "help-restore"], &["hint-close"]);
        app.press(KeyCode::End).fits(&["help-fidelity", "help-views"], &["hint-close"]);
    }
}

#[test]
fn plans_and_their_questions_fit() {
    for mut app in in_each_language() {
        let buttons = ["plan-now-missing", "review-clear", "button-cancel", "button-go"];
        app.press(KeyCode::Enter).fits(&buttons, &["hint-confirm", "hint-cancel"]);
        app.press(KeyCode::Esc).control('t').control('t');
        app.view_fits(&[], &["hint-restore-ticked", "hint-back"]);
        app.press(KeyCode::Esc).press(KeyCode::Home).press(KeyCode::Enter);
        app.question_fits(&["plan-create", "review-clear"]);
        app.press(KeyCode::Right).fits(&[], &["hint-next-file", "hint-back"]);
        app.press(KeyCode::Esc).press(KeyCode::Esc).select("notation.md").press(KeyCode::Enter);
        app.question_fits(&["fidelity-exact-explained"]).confirm();
        app.fits(&["status-undoable", "report-done", "report-undo"], &["hint-undo", "hint-close"]);
        app.control('z').question_fits(&["review-clear"]);
    }
}

#[test]
fn the_other_dialogs_fit() {
    for mut app in in_each_language() {
        let (now, go_on) = (app.state.now, ["hint-see-plan", "hint-cancel"]);
        app.control('s').fits(&["save-title", "save-question"], &["hint-save-here", "hint-cancel"]);
        app.press(KeyCode::Esc).control('f').fits(&["folder-title"], &go_on);

        let purpose = PlaceFor::Restoring(app.state.list.version().unwrap().clone());
        let place = Place { purpose, input: "a.md".into(), suggestions: Vec::new(), problem: None };
        app.open(Dialog::Place(place.into())).fits(&["where-title", "where-question"], &go_on);

        let restore = Interrupted { time: now, files: vec!["a.md".into(), "b.md".into()] };
        app.open(Dialog::Interrupted(restore, Choice::among(3, now))).fits(
            &["interrupted-title", "button-later", "button-finish", "button-roll-back"],
            &["hint-confirm", "hint-cancel"],
        );

        app.open(Dialog::Planning(None)).fits(&["working-planning"], &["hint-cancel"]);
        let title = say!(app.state.words, "working-keeping");
        app.open(Dialog::Working(Working { title, progress: None, came_from: None }));
        app.fits(&["working-keeping", "working-wait"], &["hint-cancel"]);
    }
}

#[test]
fn what_is_said_of_a_working_agent_fits() {
    for mut app in in_each_language() {
        let _agent = app.home.start_as("claude", "cd thesis; bash -c 'echo; read -r _'");
        app.control('r');
        while app.state.survey.blockers.is_empty() {
            let message = app.messages.recv_timeout(PATIENCE).unwrap();
            app.receive(message);
        }
        app.view_fits(&["cure-agent-command"], &["hint-restore", "hint-quit"]);
        app.press(KeyCode::Up).press(KeyCode::Enter);
        app.shows(&say!(app.state.words, "review-type-number", number = app.number()));
        app.fits(&["cure-agent-command"], &["hint-save", "hint-cancel"]);
        app.press(KeyCode::Esc).press(KeyCode::Tab).press(KeyCode::Tab);
        app.view_fits(&["session-running-command"], &["hint-stop"]);
        app.press(KeyCode::Enter);
        app.fits(
            &["stop-advice", "button-cancel", "button-stop"],
            &["hint-confirm", "hint-cancel"],
        );
    }
}
