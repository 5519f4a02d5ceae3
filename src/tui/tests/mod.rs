//! The app on the demo's accident, with its real workers and a screen in memory.

mod behaviour;
mod languages;
mod screens;

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use jiff::{SignedDuration, Timestamp};
use ratatui::backend::TestBackend;
use ratatui::layout::Size;
use unicode_width::UnicodeWidthStr;

use super::dialog::Dialog;
use super::message::{Effect, Message};
use super::state::State;
use super::workers::Workers;
use super::{update, views};
use crate::demo;
use crate::host::{Clock, Host};
use crate::testing::TestHome;
use crate::timeline::Filter;
use crate::words::{Language, Words};

const SMALL: Size = Size::new(80, 24);
const LARGE: Size = Size::new(140, 40);
const PATIENCE: Duration = Duration::from_secs(120);

struct App {
    state: State,
    workers: Workers,
    messages: Receiver<Message>,
    clipboard: Option<String>,
    has_quit: bool,
    home: TestHome,
}

impl App {
    fn on_demo(size: Size) -> Self {
        Self::on_demo_in(Language::English, size)
    }

    fn on_demo_in(language: Language, size: Size) -> Self {
        let (home, now) = (TestHome::new(), "2026-03-12T14:11:00Z".parse::<Timestamp>().unwrap());
        demo::stage(home.root(), now).unwrap();
        let host =
            Host { cwd: home.path(demo::PROJECT), clock: Clock::starting_at(now), ..home.host() };
        let words = Arc::new(Words::new(language, &host));
        let mut state = State::new(host.into(), words, Filter::default(), size);
        let (sender, messages) = mpsc::channel();
        let workers = Workers::start(&state, true, sender);
        update::start(&mut state, "").into_iter().for_each(|effect| workers.carry_out(effect));
        let mut app = Self { state, workers, messages, clipboard: None, has_quit: false, home };
        app.settle();
        app
    }

    fn receive(&mut self, message: Message) {
        for effect in update::update(&mut self.state, message) {
            match effect {
                Effect::Quit => self.has_quit = true,
                Effect::Clipboard(text) => self.clipboard = Some(text),
                effect => self.workers.carry_out(effect),
            }
        }
    }

    /// Takes the workers' answers until nothing more is awaited.
    fn settle(&mut self) {
        let is_busy = |state: &State| match &state.dialog {
            Some(Dialog::Planning(_) | Dialog::Working(_)) => true,
            Some(Dialog::Review(review)) if review.survey.is_none() => true,
            _ => !state.is_settled() || state.awaits_detail,
        };
        while is_busy(&self.state) {
            let message = self.messages.recv_timeout(PATIENCE).unwrap();
            self.receive(message);
        }
    }

    /// A key that comes at once, with no time to read what is on the screen.
    fn hurry(&mut self, code: KeyCode, modifiers: KeyModifiers) {
        self.receive(Message::Input(Event::Key(KeyEvent::new(code, modifiers))));
        self.settle();
    }

    fn press_with(&mut self, code: KeyCode, modifiers: KeyModifiers) -> &mut Self {
        self.receive(Message::Clock(self.state.now + SignedDuration::from_millis(500)));
        self.hurry(code, modifiers);
        self
    }

    fn press(&mut self, code: KeyCode) -> &mut Self {
        self.press_with(code, KeyModifiers::NONE)
    }

    fn control(&mut self, letter: char) -> &mut Self {
        self.press_with(KeyCode::Char(letter), KeyModifiers::CONTROL)
    }

    fn paste(&mut self, text: &str) -> &mut Self {
        self.receive(Message::Input(Event::Paste(text.into())));
        self.settle();
        self
    }

    /// Moves down to the row, other than a cause's, that has this text.
    fn select(&mut self, text: &str) -> &mut Self {
        let is_selected = |row: &str| {
            row.split('│').any(|it| it.starts_with('▶') && it.contains(text) && !it.contains('✖'))
        };
        for _ in 0..self.state.list.items.len() {
            if self.screen().lines().any(is_selected) {
                return self;
            }
            self.press(KeyCode::Down);
        }
        panic!("no {text} on:\n{}", self.screen())
    }

    /// In the Timeline, goes to the newest step of a prompt.
    fn open_step(&mut self, prompt: &str) -> &mut Self {
        self.press(KeyCode::Right)
            .press(KeyCode::Down)
            .select(prompt)
            .press(KeyCode::Right)
            .press(KeyCode::Down)
    }

    fn number(&self) -> String {
        let Some(Dialog::Review(review)) = &self.state.dialog else {
            panic!("no plan on:\n{}", self.screen())
        };
        review.plan.number().unwrap().to_string()
    }

    fn confirm(&mut self) -> &mut Self {
        for digit in self.number().chars() {
            self.press(KeyCode::Char(digit));
        }
        self.press(KeyCode::Enter)
    }

    fn screen(&self) -> String {
        let Size { width, height } = self.state.size;
        let mut terminal = ratatui::Terminal::new(TestBackend::new(width, height)).unwrap();
        let frame = terminal.draw(|frame| views::draw(frame, &self.state)).unwrap();
        let rows = frame.buffer.content.chunks(width.into()).map(|cells| {
            let mut row = String::new();
            for (column, cell) in cells.iter().enumerate() {
                // A wide letter covers the cell after it.
                row.extend((row.width() == column).then(|| cell.symbol()));
            }
            format!("{}\n", row.trim_end())
        });
        rows.collect()
    }

    fn read(&self, file: &str) -> String {
        self.home.read(format!("{}/{file}", demo::PROJECT))
    }
}
