//! The one settings file. Without it, everything has a default.

use std::io;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::host::Host;
use crate::{disk, text};

const FORMAT: u32 = 1;
const SIZE_LIMIT: u64 = 1 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Config {
    pub vault: VaultConfig,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct VaultConfig {
    /// The folder to keep the vault in, when it is not our data folder.
    pub place: Option<PathBuf>,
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
        let text = text::decode(&bytes).ok_or(io::Error::from(io::ErrorKind::InvalidData))?;
        if let Some(format) = toml::from_str::<Versioned>(&text)?.format.filter(|&it| it > FORMAT) {
            return Err(ConfigError::NewerFormat(format));
        }
        let mut config: Self = toml::from_str(&text)?;
        config.vault.place = config.vault.place.map(|place| absolute(&place, host));
        Ok(config)
    }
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
    fn a_newer_format_is_named_as_the_cause() {
        let home = TestHome::new();
        home.write(FILE, "format = 2\nvault = 'elsewhere'\n");
        assert!(matches!(Config::load(&home.host()), Err(ConfigError::NewerFormat(2))));
    }
}
