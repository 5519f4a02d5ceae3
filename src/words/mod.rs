//! Everything that is said to the user, in the user's language.
//!
//! The sentences are in `assets/messages`. The modules here choose among them for things that both
//! the command line and the screen talk about.

mod catalogue;
mod help;
mod losses;
mod no_copy;
mod quantities;
mod reasons;
mod repositories;
mod restore;
mod steps;
mod stores;
mod versions;
mod writers;

use std::path::{Path, PathBuf};

use fluent_bundle::FluentArgs;
use unicode_width::UnicodeWidthStr;

pub use catalogue::Language;
pub use help::HelpCatalogue;
pub use no_copy::Section;

use crate::host::{Host, Zone};
use crate::text;

/// Looks up a message: `say!(words, "lost-count", files = 3, folder = words.path(folder))`.
macro_rules! say {
    ($words:expr, $key:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $words.message($key, &[$((stringify!($name), $value.into())),*])
    };
}
pub(crate) use say;

pub struct Words {
    catalogue: catalogue::Catalogue,
    home: PathBuf,
    zone: Zone,
}

impl Words {
    pub fn new(language: Language, host: &Host) -> Self {
        Self {
            catalogue: catalogue::Catalogue::new(language),
            home: host.home.clone(),
            zone: host.zone.clone(),
        }
    }

    pub fn language(&self) -> Language {
        self.catalogue.language
    }

    /// Use [`say!`]. Arguments may be anybody's text, so they are made printable here.
    pub fn message(&self, key: &str, arguments: &[(&str, fluent_bundle::FluentValue)]) -> String {
        let safe = arguments.iter().map(|(name, value)| match value {
            fluent_bundle::FluentValue::String(value) => (*name, text::printable(value).into()),
            number => (*name, number.clone()),
        });
        self.catalogue.format(key, &safe.collect::<FluentArgs>())
    }

    /// A path with the home shortened to `~`.
    pub fn path(&self, path: &Path) -> String {
        match path.strip_prefix(&self.home) {
            Ok(below) if below.as_os_str().is_empty() => "~".into(),
            Ok(below) => self.full_path(&Path::new("~").join(below)),
            Err(_) => self.full_path(path),
        }
    }

    /// A path in full, for wherever the user must be sure which file is meant.
    pub fn full_path(&self, path: &Path) -> String {
        text::printable(&dunce::simplified(path).to_string_lossy()).into_owned()
    }
}

/// Fills a text up to a width in columns, which `format!` would count in characters.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
