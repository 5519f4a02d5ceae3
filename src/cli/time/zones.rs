//! The short names of time zones, as `date` and mail headers print them.

use jiff::ZonedDateTime;
use jiff::tz::{Offset, TimeZone};

/// Minutes east of Greenwich. Where a name has several meanings, this is that of GNU `date`.
const NAMES: &[(i32, &[&str])] = &[
    (-720, &["sst"]),
    (-600, &["hst", "hast"]),
    (-540, &["akst", "hadt"]),
    (-480, &["pst", "akdt"]),
    (-420, &["mst", "pdt"]),
    (-360, &["cst", "mdt"]),
    (-300, &["est", "cdt"]),
    (-240, &["ast", "clt", "edt"]),
    (-210, &["nst"]),
    (-180, &["adt", "art", "brt", "clst"]),
    (-150, &["ndt"]),
    (-120, &["brst"]),
    (0, &["utc", "ut", "gmt", "wet", "z"]),
    (60, &["bst", "cet", "met", "mez", "wat", "west"]),
    (120, &["cat", "cest", "eet", "mest", "mesz", "sast"]),
    (180, &["eat", "eest", "msk"]),
    (240, &["msd"]),
    (330, &["ist"]),
    (480, &["sgt"]),
    (540, &["jst", "kst"]),
    (600, &["gst"]),
    (720, &["nzst"]),
    (780, &["nzdt"]),
];

/// The name of the user's own zone means that zone, whatever it means elsewhere.
pub fn named(name: &str, now: &ZonedDateTime) -> Option<TimeZone> {
    let own = now.strftime("%Z").to_string().eq_ignore_ascii_case(name).then(|| now.offset());
    let listed = || NAMES.iter().find(|(_, names)| names.contains(&name));
    own.map(TimeZone::fixed).or_else(|| east_by(listed()?.0))
}

pub fn east_by(minutes: i32) -> Option<TimeZone> {
    Offset::from_seconds(minutes * 60).ok().map(TimeZone::fixed)
}
