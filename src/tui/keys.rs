//! The one table of keys, which feeds dispatch, the footer and the help screen.
//!
//! A plain letter is never a key here: typing always searches.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tui_input::InputRequest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Restore,
    Save,
    Move(Motion),
    IntoDiff,
    OutOfDiff,
    NextChange,
    PreviousChange,
    Tick,
    RestoreFolder,
    Undo,
    UndoStep,
    View,
    History,
    Document,
    Compare,
    Copy,
    Refresh,
    KeepLarge,
    Dismiss,
    NextView,
    PreviousView,
    Help,
    Back,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Up,
    Down,
    PageUp,
    PageDown,
    First,
    Last,
}

impl Motion {
    /// How many lines it moves, down being positive.
    pub fn distance(self, page: u16) -> isize {
        let page = page.saturating_sub(1).max(1) as isize;
        match self {
            Self::Up => -1,
            Self::Down => 1,
            Self::PageUp => -page,
            Self::PageDown => page,
            Self::First => isize::MIN,
            Self::Last => isize::MAX,
        }
    }
}

pub struct Binding {
    pub command: Command,
    code: KeyCode,
    control: bool,
    /// The message that explains it on the help screen. Without one, it shares the line before.
    pub help: Option<&'static str>,
}

const fn key(code: KeyCode, command: Command, help: Option<&'static str>) -> Binding {
    Binding { command, code, control: false, help }
}

const fn control(letter: char, command: Command, help: Option<&'static str>) -> Binding {
    Binding { command, code: KeyCode::Char(letter), control: true, help }
}

pub const BINDINGS: &[Binding] = &[
    key(KeyCode::Up, Command::Move(Motion::Up), Some("help-move")),
    key(KeyCode::Down, Command::Move(Motion::Down), None),
    key(KeyCode::PageUp, Command::Move(Motion::PageUp), None),
    key(KeyCode::PageDown, Command::Move(Motion::PageDown), None),
    key(KeyCode::Home, Command::Move(Motion::First), Some("help-ends")),
    key(KeyCode::End, Command::Move(Motion::Last), None),
    key(KeyCode::Enter, Command::Restore, Some("help-restore")),
    control('s', Command::Save, Some("help-save")),
    control('f', Command::RestoreFolder, Some("help-folder")),
    control('t', Command::Tick, Some("help-tick")),
    control('x', Command::UndoStep, Some("help-undo-step")),
    control('z', Command::Undo, Some("help-undo")),
    key(KeyCode::Right, Command::IntoDiff, Some("help-focus")),
    key(KeyCode::Left, Command::OutOfDiff, None),
    control('n', Command::NextChange, Some("help-changes")),
    control('p', Command::PreviousChange, None),
    control('o', Command::Document, Some("help-document")),
    control('l', Command::History, Some("help-history")),
    control('b', Command::Compare, Some("help-compare")),
    control('e', Command::View, Some("help-view")),
    control('y', Command::Copy, Some("help-copy")),
    control('r', Command::Refresh, Some("help-refresh")),
    control('k', Command::KeepLarge, Some("help-keep-large")),
    control('d', Command::Dismiss, Some("help-dismiss")),
    key(KeyCode::Tab, Command::NextView, Some("help-views")),
    key(KeyCode::BackTab, Command::PreviousView, None),
    key(KeyCode::F(1), Command::Help, Some("help-help")),
    // Editors' built-in terminals keep F1 for themselves.
    control('g', Command::Help, None),
    key(KeyCode::Esc, Command::Back, Some("help-back")),
    control('c', Command::Quit, None),
];

impl Binding {
    pub fn label(&self) -> String {
        match self.code {
            KeyCode::Char(letter) => format!("Ctrl+{}", letter.to_ascii_uppercase()),
            KeyCode::Up => "↑".into(),
            KeyCode::Down => "↓".into(),
            KeyCode::Left => "←".into(),
            KeyCode::Right => "→".into(),
            KeyCode::PageUp => "PgUp".into(),
            KeyCode::PageDown => "PgDn".into(),
            KeyCode::BackTab => "Shift+Tab".into(),
            KeyCode::Enter => "Enter".into(),
            code => code.to_string(),
        }
    }
}

impl Command {
    pub fn of(key: KeyEvent) -> Option<Self> {
        let binding =
            BINDINGS.iter().find(|it| it.code == key.code && it.control == is_control(key))?;
        Some(binding.command)
    }

    pub fn label(self) -> String {
        BINDINGS
            .iter()
            .find(|binding| binding.command == self)
            .map(Binding::label)
            .unwrap_or_default()
    }
}

/// What a key does to a line of text that is being typed.
pub fn edit(key: KeyEvent) -> Option<InputRequest> {
    Some(match (key.code, is_control(key)) {
        (KeyCode::Char(letter), false) => InputRequest::InsertChar(letter),
        (KeyCode::Backspace, false) | (KeyCode::Char('h'), true) => InputRequest::DeletePrevChar,
        (KeyCode::Backspace | KeyCode::Char('w'), true) => InputRequest::DeletePrevWord,
        (KeyCode::Delete, _) => InputRequest::DeleteNextChar,
        (KeyCode::Char('u'), true) => InputRequest::DeleteLine,
        (KeyCode::Char('a'), true) | (KeyCode::Home, _) => InputRequest::GoToStart,
        (KeyCode::Char('e'), true) | (KeyCode::End, _) => InputRequest::GoToEnd,
        (KeyCode::Left, false) => InputRequest::GoToPrevChar,
        (KeyCode::Right, false) => InputRequest::GoToNextChar,
        (KeyCode::Left, true) => InputRequest::GoToPrevWord,
        (KeyCode::Right, true) => InputRequest::GoToNextWord,
        _ => return None,
    })
}

/// Windows reports AltGr, which types `@` and `#` on many keyboards, as Control with Alt.
fn is_control(key: KeyEvent) -> bool {
    key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT)
}
