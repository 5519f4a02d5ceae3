//! Sizes, counts and times.

use jiff::Timestamp;

use super::{Words, say};

impl Words {
    /// A count with its thousands set apart.
    pub fn count(&self, count: usize) -> String {
        let digits = count.to_string().into_bytes();
        let groups: Vec<_> = digits.rchunks(3).rev().map(String::from_utf8_lossy).collect();
        groups.join(&say!(self, "thousands-separator"))
    }

    pub fn size(&self, bytes: u64) -> String {
        let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
        match units.into_iter().find(|&(unit, _)| bytes as f64 >= unit) {
            Some((unit, name)) => {
                let amount = format!("{:.1}", bytes as f64 / unit);
                format!("{} {name}", amount.replace('.', &say!(self, "decimal-separator")))
            }
            None => say!(self, "size-bytes", bytes = bytes),
        }
    }

    /// The local time of day.
    pub fn clock(&self, time: Timestamp) -> String {
        self.zone.to_datetime(time).strftime("%H:%M").to_string()
    }

    /// The local date and time, in a form that `--at` reads back.
    pub fn moment(&self, time: Timestamp) -> String {
        self.zone.to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string()
    }

    /// "today", "yesterday" or the date.
    pub fn day(&self, time: Timestamp, now: Timestamp) -> String {
        let (day, today) = (self.zone.to_datetime(time).date(), self.zone.to_datetime(now).date());
        if day == today {
            say!(self, "day-today")
        } else if day.tomorrow().is_ok_and(|next| next == today) {
            say!(self, "day-yesterday")
        } else {
            day.to_string()
        }
    }

    /// The time of day, with the day before it unless that is today.
    pub fn when(&self, time: Timestamp, now: Timestamp) -> String {
        let is_today = self.zone.to_datetime(time).date() == self.zone.to_datetime(now).date();
        if is_today {
            self.clock(time)
        } else {
            format!("{} {}", self.day(time, now), self.clock(time))
        }
    }
}
