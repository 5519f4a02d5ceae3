//! Every threshold by which history is judged.

use jiff::{SignedDuration, Timestamp};

/// How far two programs' times for one moment may differ. Git counts in whole seconds.
pub const SLACK: SignedDuration = SignedDuration::from_secs(2);
/// How far a file's time may lag behind the clock.
pub const CLOCK_TICK: SignedDuration = SignedDuration::from_millis(20);
/// How long after typing `/rewind` someone may still be in its menu.
pub const REWIND_MENU: SignedDuration = SignedDuration::from_mins(3);
/// Losses with no known cause that follow each other this closely are one incident.
pub const ONE_SWEEP: SignedDuration = SignedDuration::from_mins(2);
/// Steps this close together are one piece of work, such as moving text from file to file.
pub const ONE_SITTING: SignedDuration = SignedDuration::from_mins(30);
/// What was last seen longer ago than this may have been rewritten since, unseen.
pub const LONG_BEFORE: SignedDuration = SignedDuration::from_hours(24);
/// After this, a commit is plain history, and so is a change that no step explains.
pub const SETTLED_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Fewer lines than this prove nothing by turning up in another file.
pub const FEW_LINES: usize = 5;
/// Writing a file of fewer bytes than this anew is an ordinary edit.
pub const TINY_FILE: u64 = 80;

/// Whether this many lines are a large part of a file.
pub fn is_large(lines: usize, in_file: usize) -> bool {
    lines >= 30 || (lines >= FEW_LINES && lines * 10 >= in_file)
}

pub fn is_most(part: usize, whole: usize) -> bool {
    part * 3 > whole * 2
}

pub fn is_nearly_all(part: usize, whole: usize) -> bool {
    part * 5 >= whole * 4
}

/// Whether a text of this size can stand for one of the former size.
pub fn is_comparable(size: u64, former: u64) -> bool {
    size * 2 > former
}

/// Whether `time` is `moment` or later, allowing for clocks that disagree a little.
pub fn not_before(time: Timestamp, moment: Timestamp) -> bool {
    moment.duration_since(time) <= SLACK
}

/// `time` moved by `distance`, or the end of time in that direction.
pub fn shifted(time: Timestamp, distance: SignedDuration) -> Timestamp {
    let end = if distance.is_negative() { Timestamp::MIN } else { Timestamp::MAX };
    time.checked_add(distance).unwrap_or(end)
}
