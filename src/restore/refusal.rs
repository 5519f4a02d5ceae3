use std::path::PathBuf;

use crate::writers::Blocker;

/// Why the gate stays shut.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("the plan was not confirmed")]
    NotConfirmed,
    #[error("the token is not that of this plan")]
    StaleToken,
    #[error("something may still write there")]
    Blocked(Vec<Blocker>),
    #[error("{} changed after it was previewed", .0.display())]
    TargetChanged(PathBuf),
    #[error("another restore is running")]
    AnotherRestore,
    #[error("an interrupted restore has to be finished or rolled back first")]
    Unfinished,
    #[error("another run has finished or undone this restore")]
    AlreadySettled,
    #[error("{} is still open in some program", .0.display())]
    LeftoverInUse(PathBuf),
}
