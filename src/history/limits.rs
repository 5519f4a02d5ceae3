//! How closely the times of different programs can be matched. Ranking has its own `limits`.

use jiff::{SignedDuration, Timestamp};

pub use crate::timeline::{CLOCK_TICK, SLACK};

/// How long after typing `/rewind` someone may still be in its menu.
pub const REWIND_MENU: SignedDuration = SignedDuration::from_mins(3);
/// Steps this close together are one piece of work, such as moving text from file to file.
pub const ONE_SITTING: SignedDuration = SignedDuration::from_mins(30);

/// Whether `time` is `moment` or later, allowing for clocks that disagree a little.
pub fn not_before(time: Timestamp, moment: Timestamp) -> bool {
    moment.duration_since(time) <= SLACK
}

/// `time` moved by `distance`, or the end of time in that direction.
pub fn shifted(time: Timestamp, distance: SignedDuration) -> Timestamp {
    let end = if distance.is_negative() { Timestamp::MIN } else { Timestamp::MAX };
    time.checked_add(distance).unwrap_or(end)
}
