//! Giving up on work that cannot be interrupted, such as a call of libgit2's.

use std::sync::mpsc;
use std::time::Instant;

/// Gives nothing if the work is not done in time. Its thread then ends with the hook's process.
pub fn until<T: Send + 'static>(
    deadline: Instant,
    work: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, outcome) = mpsc::channel();
    std::thread::Builder::new().spawn(move || drop(sender.send(work()))).ok()?;
    outcome.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
}
