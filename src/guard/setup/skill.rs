//! The skill that tells the agent what to do, and not to do, after an accident.

use std::path::PathBuf;
use std::{fs, io};

use super::program::Launch;
use super::settings::Settings;
use crate::{disk, shell};

const TEXT: &str = include_str!("../../../assets/plugin/skills/unlose/SKILL.md");
/// A file without this is the user's own.
const MARK: &str = "<!-- Part of unlose";
const SIZE_LIMIT: u64 = 1 << 20;

/// The skill's file, which need not exist.
pub struct Skill(pub PathBuf);

impl Skill {
    pub fn beside(settings: &Settings) -> Self {
        Self(settings.0.with_file_name("skills").join("unlose").join("SKILL.md"))
    }

    /// Says whether anything changed. The agent is given the same path to us as the hooks.
    pub fn install(&self, launch: &Launch) -> io::Result<bool> {
        let text = TEXT.replace("`unlose", &format!("`{}", shell::quoted(&launch.program)));
        if self.read()?.is_some_and(|old| old == text || !old.contains(MARK)) {
            return Ok(false);
        }
        self.0.parent().map(fs::create_dir_all).transpose()?;
        fs::write(&self.0, text).map(|()| true)
    }

    /// Says whether anything changed.
    pub fn uninstall(&self) -> io::Result<bool> {
        if !self.read()?.is_some_and(|text| text.contains(MARK)) {
            return Ok(false);
        }
        fs::remove_file(&self.0)?;
        // Only empty folders go.
        self.0.ancestors().skip(1).take(2).for_each(|folder| drop(fs::remove_dir(folder)));
        Ok(true)
    }

    fn read(&self) -> io::Result<Option<String>> {
        match disk::read(&self.0, SIZE_LIMIT) {
            Err(error) if disk::is_absent(&error) => Ok(None),
            bytes => Ok(Some(String::from_utf8_lossy(&bytes?).into_owned())),
        }
    }
}
