//! Why the system refused something. It says that in English, except on Windows.

use std::io::{self, ErrorKind};

use super::{Words, say};
use crate::disk::InCloud;

impl Words {
    /// The common causes in the user's language, with the system's own words to search for.
    pub fn io_reason(&self, error: &io::Error) -> String {
        let key = match error.kind() {
            _ if InCloud::caused(error) => return say!(self, "trouble-in-cloud"),
            ErrorKind::PermissionDenied => "reason-no-permission",
            ErrorKind::NotFound => "reason-not-found",
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "reason-disk-full",
            ErrorKind::ReadOnlyFilesystem => "reason-read-only-disk",
            _ => return error.to_string(),
        };
        say!(self, key, reason = error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestHome;
    use crate::words::Language;

    #[test]
    fn a_common_cause_is_translated_and_a_rare_one_is_passed_on() {
        let words = Words::new(Language::Spanish, &TestHome::new().host());
        let reason = |kind| words.io_reason(&io::Error::new(kind, "its own words"));
        assert_eq!(reason(ErrorKind::StorageFull), "el disco está lleno (its own words)");
        assert_eq!(reason(ErrorKind::Deadlock), "its own words");
        assert!(words.io_reason(&InCloud.into()).starts_with("solo está en la nube"));
    }
}
