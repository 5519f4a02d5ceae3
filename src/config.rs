//! The one settings file. Without it, everything has a default.

use std::io;
use std::path::{Path, PathBuf};

use jiff::SignedDuration;
use serde::Deserialize;

use crate::host::Host;
use crate::{disk, text};

const FORMAT: u32 = 1;
const SIZE_LIMIT: u64 = 1 << 20;
const MEGABYTE: u64 = 1_000_000;
const KEYS: &[&str] = &[
    "format",
    "vault.place",
    "vault.keep_days",
    "vault.cap_mb",
    "guard.collision_minutes",
    "guard.copy_seconds",
    "guard.copy_mb",
    "ask.delete",
    "ask.collision",
    "ask.blind_overwrite",
];

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Config {
    pub vault: VaultConfig,
    pub guard: GuardConfig,
    pub ask: AskConfig,
    /// Settings that mean nothing to this release, which are most likely misspelt.
    #[serde(skip)]
    pub unknown: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct VaultConfig {
    /// The folder to keep the vault in, when it is not our data folder.
    pub place: Option<PathBuf>,
    pub keep_days: u32,
    pub cap_mb: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct GuardConfig {
    /// How long a change by someone else is worth a question.
    pub collision_minutes: u32,
    /// The most time and room that the copies before one tool call may take.
    pub copy_seconds: u32,
    pub copy_mb: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct AskConfig {
    pub delete: AskDelete,
    pub collision: bool,
    pub blind_overwrite: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub enum AskDelete {
    Always,
    WhenUncopied,
    Never,
}

impl Default for VaultConfig {
    fn default() -> Self {
        Self { place: None, keep_days: 7, cap_mb: 2_000 }
    }
}

impl Default for GuardConfig {
    fn default() -> Self {
        Self { collision_minutes: 30, copy_seconds: 10, copy_mb: 1_000 }
    }
}

impl Default for AskConfig {
    fn default() -> Self {
        Self { delete: AskDelete::Always, collision: true, blind_overwrite: true }
    }
}

impl VaultConfig {
    pub fn retention(&self) -> SignedDuration {
        SignedDuration::from_hours(24 * i64::from(self.keep_days))
    }

    pub fn cap(&self) -> u64 {
        u64::from(self.cap_mb) * MEGABYTE
    }
}

impl GuardConfig {
    pub fn copy_bytes(&self) -> u64 {
        u64::from(self.copy_mb) * MEGABYTE
    }
}

impl TryFrom<toml::Value> for AskDelete {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match (value.as_bool(), value.as_str()) {
            (Some(true), _) => Ok(Self::Always),
            (Some(false), _) => Ok(Self::Never),
            (_, Some("no-copy")) => Ok(Self::WhenUncopied),
            _ => Err(r#"expected true, false or "no-copy""#),
        }
    }
}

/// Read by itself first, as a newer format may give the other keys new shapes.
#[derive(Deserialize)]
struct Versioned {
    format: Option<u32>,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Invalid(#[from] toml::de::Error),
    #[error("it is not saved as UTF-8")]
    NotUtf8,
    #[error("format {0} needs a newer unlose")]
    NewerFormat(u32),
}

impl Config {
    pub fn file(host: &Host) -> PathBuf {
        host.config_dir.join("config.toml")
    }

    pub fn load(host: &Host) -> Result<Self, ConfigError> {
        let bytes = match disk::read(&Self::file(host), SIZE_LIMIT) {
            Err(error) if disk::is_absent(&error) => return Ok(Self::default()),
            bytes => bytes?,
        };
        let text = text::decode_unicode(&bytes).ok_or(ConfigError::NotUtf8)?;
        if let Some(format) = toml::from_str::<Versioned>(&text)?.format.filter(|&it| it > FORMAT) {
            return Err(ConfigError::NewerFormat(format));
        }
        let mut config: Self = toml::from_str(&text)?;
        config.vault.place = config.vault.place.map(|place| absolute(&place, host));
        config.unknown = unknown_keys(&toml::from_str(&text)?);
        Ok(config)
    }
}

fn unknown_keys(file: &toml::Table) -> Vec<String> {
    let keys = file.iter().flat_map(|(name, value)| match value.as_table() {
        Some(section) => section.keys().map(|key| format!("{name}.{key}")).collect(),
        None => vec![name.clone()],
    });
    keys.filter(|key| !KEYS.contains(&key.as_str())).collect()
}

/// A relative path starts at the settings file, so it means the same from every folder.
fn absolute(place: &Path, host: &Host) -> PathBuf {
    if place.starts_with("~") {
        return host.absolute(place);
    }
    host.absolute(&host.config_dir.join(place))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TestHome;

    const FILE: &str = ".config/unlose/config.toml";

    #[test]
    fn settings_read_the_same_however_they_were_saved() {
        let home = TestHome::new();
        let text = "\u{feff}format = 1\r\n[vault]\r\nplace = '~/금고'\r\n";
        for bytes in
            [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
        {
            home.write(FILE, bytes);
            assert_eq!(Config::load(&home.host()).unwrap().vault.place, Some(home.path("금고")));
        }
    }

    #[test]
    fn a_place_in_a_legacy_encoding_is_refused_and_not_guessed() {
        let home = TestHome::new();
        home.write(FILE, encoding_rs::EUC_KR.encode("vault.place = '~/금고'").0);
        assert!(matches!(Config::load(&home.host()), Err(ConfigError::NotUtf8)));
    }

    #[test]
    fn a_misspelt_setting_is_named_and_the_rest_still_apply() {
        let home = TestHome::new();
        home.write(FILE, "[ask]\ndelete = 'no-copy'\ncolision = false\n");
        let config = Config::load(&home.host()).unwrap();
        assert_eq!(config.ask.delete, AskDelete::WhenUncopied);
        assert_eq!(config.unknown, ["ask.colision"]);
    }

    #[test]
    fn a_newer_format_is_named_as_the_cause() {
        let home = TestHome::new();
        home.write(FILE, "format = 2\nvault = 'elsewhere'\n");
        assert!(matches!(Config::load(&home.host()), Err(ConfigError::NewerFormat(2))));
    }
}
