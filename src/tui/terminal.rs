//! Borrowing the terminal, and giving it back whatever happens.

use std::io::{self, BufWriter, Stdout};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;

use crate::scan::Scan;

pub struct Terminal {
    pub screen: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    /// Set by a signal or a panic outside a scan: the app must end.
    pub must_close: Arc<AtomicBool>,
}

impl Terminal {
    pub fn borrow() -> io::Result<Self> {
        let must_close = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGHUP, must_close.clone())?;
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, must_close.clone())?;
        }
        let (report, flag) = (std::panic::take_hook(), must_close.clone());
        std::panic::set_hook(Box::new(move |panic| {
            if Scan::contains_panics_here() {
                return;
            }
            flag.store(true, std::sync::atomic::Ordering::Relaxed);
            give_back();
            report(panic);
        }));

        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let terminal = Self { screen: ratatui::Terminal::new(backend)?, must_close };
        take()?;
        Ok(terminal)
    }

    /// Lets another program have the terminal until it ends.
    pub fn lend<T>(&mut self, run: impl FnOnce() -> T) -> io::Result<T> {
        give_back();
        let outcome = run();
        take()?;
        // Resizing clears the screen without asking the terminal where its cursor is.
        self.screen.resize(self.screen.size()?.into())?;
        Ok(outcome)
    }
}

fn take() -> io::Result<()> {
    enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture)?;
    // Old Windows consoles lack this, and a paste arrives as keys there.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    Ok(())
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

fn give_back() {
    // Once only, or the second time would move the cursor back over a panic's message.
    if !crossterm::terminal::is_raw_mode_enabled().unwrap_or(true) {
        return;
    }
    // The terminal may be gone. Each step is tried whatever became of the one before.
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
    let _ = disable_raw_mode();
}
