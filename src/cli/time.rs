//! Times as people type them. All of them lie in the past unless a date says otherwise.

use jiff::civil::{Date, DateTime, Time};
use jiff::{Span, Timestamp, ToSpan, ZonedDateTime};

/// Which moment a whole day stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DayMeans {
    ItsStart,
    ItsEnd,
}

pub fn parse(typed: &str, now: &ZonedDateTime, day_means: DayMeans) -> Option<Timestamp> {
    let typed = typed.trim().to_lowercase();
    let place = |datetime: DateTime| now.time_zone().to_timestamp(datetime).ok();
    if let Ok(instant) = typed.parse::<Timestamp>() {
        return Some(instant);
    }
    if let Ok(span) = typed.parse::<Span>() {
        return now.checked_sub(span.abs()).ok().map(|then| then.timestamp());
    }
    if let Some(time) = time_of_day(&typed) {
        let day = if time <= now.time() { now.date() } else { now.date().yesterday().ok()? };
        return place(day.to_datetime(time));
    }
    let (day, time) = typed.split_once(' ').unwrap_or((&typed, ""));
    let whole_day = if day_means == DayMeans::ItsEnd { Time::MAX } else { Time::MIN };
    let time =
        if time.is_empty() { Some(whole_day) } else { time_of_day(time.trim_start_matches("at ")) };
    if let Some((day, time)) = date(day, now.date()).zip(time) {
        return place(day.to_datetime(time));
    }
    if let Ok(datetime) = typed.parse::<DateTime>() {
        return place(datetime);
    }
    spelled_out(&typed, now)
}

fn time_of_day(typed: &str) -> Option<Time> {
    let typed = typed.replace(' ', "");
    ["%H:%M", "%H:%M:%S", "%I:%M%p", "%I%p"]
        .into_iter()
        .find_map(|form| Time::strptime(form, &typed).ok())
}

fn date(typed: &str, today: Date) -> Option<Date> {
    match typed {
        "today" | "hoy" | "오늘" => Some(today),
        "yesterday" | "ayer" | "어제" => today.yesterday().ok(),
        _ => {
            let dashed = typed.trim_end_matches('.').replace(['/', '.'], "-");
            Date::strptime("%Y-%m-%d", dashed).ok().filter(|date| date.year() >= 1000)
        }
    }
}

/// Weekdays and month names. The parser looks forward, so what it finds is brought back.
fn spelled_out(typed: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    // Without a word, this is a bare number or a date such as 01/02/2026 that reads two ways.
    let has_word = typed.split(|c: char| !c.is_alphabetic()).any(|word| word.len() >= 3);
    let found = parse_datetime::parse_datetime_at_date(now.clone(), typed)
        .ok()
        .filter(|_| has_word)?
        .into_zoned()?;
    let names_a_weekday = typed.contains("day") || typed.len() == 3;
    let back = if names_a_weekday { 1.week() } else { 1.year() };
    let past = if found > *now { found.checked_sub(back).ok()? } else { found };
    (past <= *now).then(|| past.timestamp())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn local(typed: &str, day_means: DayMeans) -> Option<String> {
        let zone = jiff::tz::TimeZone::fixed(jiff::tz::offset(9));
        let now = jiff::civil::date(2026, 12, 25)
            .at(14, 30, 0, 0)
            .to_zoned_datetime(zone.clone())
            .unwrap();
        Some(zone.to_datetime(parse(typed, &now, day_means)?).strftime("%m-%d %H:%M").to_string())
    }

    #[test]
    fn times_read_as_people_type_them() {
        for (typed, meant) in [
            ("10m", "12-25 14:20"),
            ("2 hours ago", "12-25 12:30"),
            ("3 days", "12-22 14:30"),
            ("9:05", "12-25 09:05"),
            ("23:00", "12-24 23:00"),
            ("2 PM", "12-25 14:00"),
            ("Yesterday 14:00", "12-24 14:00"),
            ("어제", "12-24 00:00"),
            ("monday", "12-21 00:00"),
            ("Dec 20 2026 08:00", "12-20 08:00"),
            ("2026/12/3", "12-03 00:00"),
            ("2026-12-24 10:11:12", "12-24 10:11"),
            ("2026-12-24T10:11", "12-24 10:11"),
            ("2026-12-24T10:11:00Z", "12-24 19:11"),
        ] {
            assert_eq!(local(typed, DayMeans::ItsStart).as_deref(), Some(meant), "{typed}");
        }
        assert_eq!(local("2026-12-24", DayMeans::ItsEnd).unwrap(), "12-24 23:59");
    }

    #[test]
    fn a_time_that_reads_two_ways_or_none_is_refused() {
        for typed in ["01/02/2026", "01/02/03", "10", "", "teatime"] {
            assert_eq!(local(typed, DayMeans::ItsStart), None, "{typed}");
        }
    }
}
