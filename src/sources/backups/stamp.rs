//! The times that hooks put into the names of their copies.

use std::path::Path;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use regex::Regex;

const WIDEST_ZONE: i64 = 14 * 3600;
/// Every zone is a whole number of these from UTC.
const ZONE_STEP: i64 = 15 * 60;
/// How many seconds may pass between reading the clock and finishing the copy.
const COPYING: i64 = 10;

/// A stamp that has a date. One with only a time of day is of no use.
#[derive(Clone, Copy, Debug)]
pub enum Stamp {
    /// In whatever zone the hook ran in.
    Local(DateTime),
    Epoch(Timestamp),
}

/// Takes one stamp off the end of a name, with any `.backup` before it and `.bak` after.
pub fn strip(name: &str) -> Option<(&str, Option<Stamp>)> {
    static STAMPED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)^(.+?)(?:\.backup)?\.([0-9]{8}[-_][0-9]{6}|[0-9]{10}|[0-9]{6})(?:\.bak)?$")
            .expect("a valid pattern")
    });
    let (_, [original, digits]) = STAMPED.captures(name)?.extract();
    is_file_name(original).then(|| (original, Stamp::parse(digits)))
}

/// Takes a time of day off the start of a name.
pub fn strip_leading(name: &str) -> Option<&str> {
    let (digits, original) = name.split_once('-')?;
    let is_time = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_digit());
    (is_time && is_file_name(original)).then_some(original)
}

/// The stamp of `20260131/main.py.140500`.
pub fn of_day_folder(copy: &Path) -> Option<Stamp> {
    let day = copy.parent()?.file_name()?.to_str()?;
    Stamp::parse(&format!("{day}-{}", copy.extension()?.to_str()?))
}

fn is_file_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
}

impl Stamp {
    fn parse(digits: &str) -> Option<Self> {
        if digits.len() == 10 {
            return Timestamp::from_second(digits.parse().ok()?).ok().map(Self::Epoch);
        }
        DateTime::strptime("%Y%m%d-%H%M%S", digits.replace('_', "-")).ok().map(Self::Local)
    }

    /// When the copy was made. Its own time is finer and needs no zone, so that counts, unless
    /// the stamp shows that it was reset, as happens when a home is copied to another disk.
    pub fn time(self, modified: Timestamp, zone: &TimeZone) -> Timestamp {
        let read_in = |zone: &TimeZone| match self {
            Self::Local(time) => zone.to_timestamp(time).unwrap_or(modified),
            Self::Epoch(time) => time,
        };
        let late = modified.duration_since(read_in(&TimeZone::UTC)).as_secs();
        let agrees = match self {
            Self::Local(_) => {
                late.abs() <= WIDEST_ZONE + COPYING && (late + 1).rem_euclid(ZONE_STEP) <= COPYING
            }
            Self::Epoch(_) => late.abs() <= COPYING,
        };
        if agrees { modified } else { read_in(zone) }
    }
}
