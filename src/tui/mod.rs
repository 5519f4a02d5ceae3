//! The full-screen app.
//!
//! `update` turns messages into a new state and effects, `views` draws the state, and `workers`
//! carry out the effects and answer with messages. Only the workers touch the disk, so no key
//! ever waits for it.

mod dialog;
mod fit;
mod keys;
mod list;
mod message;
mod picture;
mod preview;
mod rows;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod update;
mod views;
mod workers;

use std::io;
use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{Event, MouseEventKind};

use self::message::{Effect, Message};
use self::state::State;
use self::terminal::Terminal;
use self::theme::Theme;
use self::workers::Workers;
use crate::host::Host;
use crate::timeline::Filter;
use crate::words::Words;

const TICK: Duration = Duration::from_millis(100);

/// Runs the app until the user leaves it. Returns what it wrote, in sentences to leave on the terminal.
pub fn run(
    host: Host,
    words: Words,
    filter: Filter,
    deep: bool,
    search: &str,
) -> io::Result<Vec<String>> {
    let mut terminal = Terminal::borrow()?;
    let mut state = State::new(host.into(), Arc::new(words), filter, terminal.screen.size()?);
    terminal.screen.draw(|frame| views::draw(frame, &state))?;

    let (sender, messages) = mpsc::channel();
    let workers = Workers::start(&state, deep, sender.clone());
    let mut effects = update::start(&mut state, search);
    effects.drain(..).for_each(|effect| workers.carry_out(effect));
    state.theme = Theme::detect(&state.host);
    std::thread::spawn(move || read_keys(&sender));

    while !terminal.must_close.load(Ordering::Relaxed) {
        let first = messages.recv_timeout(TICK).ok();
        let arrived = first.into_iter().chain(messages.try_iter());
        for message in std::iter::once(Message::Clock(state.host.now())).chain(arrived) {
            effects.extend(update::update(&mut state, message));
        }
        for effect in effects.drain(..) {
            match effect {
                Effect::Quit => terminal.must_close.store(true, Ordering::Relaxed),
                Effect::Clipboard(text) => {
                    crossterm::execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?
                }
                effect => workers.carry_out(effect),
            }
        }
        terminal.screen.draw(|frame| views::draw(frame, &state))?;
    }
    Ok(workers.finish())
}

fn read_keys(sender: &mpsc::Sender<Message>) {
    loop {
        let message = match crossterm::event::read() {
            Ok(Event::Mouse(mouse)) if mouse.kind == MouseEventKind::Moved => continue,
            Ok(event) => Message::Input(event),
            Err(_) => Message::TerminalGone,
        };
        let is_last = matches!(message, Message::TerminalGone);
        if sender.send(message).is_err() || is_last {
            return;
        }
    }
}
