//! The order in which things happened, where clocks cannot tell.

use std::num::NonZeroU64;

use jiff::{SignedDuration, Timestamp};
use xxhash_rust::xxh3::xxh3_64;

/// How far two programs' times for one moment may differ. Git counts in whole seconds.
pub const SLACK: SignedDuration = SignedDuration::from_secs(2);
/// How far a file's time may lag behind the clock.
pub const CLOCK_TICK: SignedDuration = SignedDuration::from_millis(20);

/// An agent's own id for one use of a tool: the same in its log, in a fork of that, and in a hook.
///
/// It is only ever compared with those of calls at about the same time, so its hash will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CallId(NonZeroU64);

/// Where something lies in a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Before,
    /// Just after this part of it: a simple command of a script, or a file of a patch.
    During(u32),
    After,
}

/// A place in the order of all that happened. Many calls can be logged at one time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub time: Timestamp,
    order: u32,
    side: Side,
    stage: Stage,
}

/// Within one part of a call, a file is replaced before another takes its name, and then seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Changed,
    Moved,
    Seen,
}

impl From<&str> for CallId {
    fn from(id: &str) -> Self {
        Self(NonZeroU64::new(xxh3_64(id.as_bytes())).unwrap_or(NonZeroU64::MIN))
    }
}

impl CallId {
    pub(super) fn number(self) -> u64 {
        self.0.get()
    }
}

impl Moment {
    pub const FIRST: Self = Self::start_of(Timestamp::MIN);
    pub const LAST: Self = Self::end_of(Timestamp::MAX);

    /// Before all that was logged at this time.
    pub const fn start_of(time: Timestamp) -> Self {
        Self { time, order: 0, side: Side::Before, stage: Stage::Changed }
    }

    /// After all that was logged at this time.
    pub const fn end_of(time: Timestamp) -> Self {
        Self { time, order: u32::MAX, side: Side::After, stage: Stage::Seen }
    }

    /// What has no place in a log lies before or after all that has.
    pub(super) fn new(time: Timestamp, order: Option<u32>, side: Side) -> Self {
        let order = order.unwrap_or(if side == Side::Before { 0 } else { u32::MAX });
        Self { time, order, side, stage: Stage::Seen }
    }

    pub fn side(self) -> Side {
        self.side
    }

    /// When a file was seen on another side of the same call.
    pub fn on(self, side: Side) -> Self {
        Self { side, stage: Stage::Seen, ..self }
    }

    /// When this part of the same call acted.
    pub fn in_part(self, part: u32) -> Self {
        Self { side: Side::During(part), stage: Stage::Changed, ..self }
    }

    pub(super) fn of_move(self) -> Self {
        Self { stage: Stage::Moved, ..self }
    }

    /// The same place in the order, at another time.
    pub fn at(self, time: Timestamp) -> Self {
        Self { time, ..self }
    }
}
