//! Claude Code's settings files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde_json::Value;

use super::hooks::Hook;
use super::json::{self, SettingsError, with_hooks, without_hooks};
use super::program::Launch;
use crate::disk;
use crate::host::Host;

const SIZE_LIMIT: u64 = 16 << 20;

/// One of Claude Code's settings files, which need not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings(pub PathBuf);

/// A file's text before and after, which are equal if there was nothing to do.
pub struct Change {
    pub before: String,
    pub after: String,
}

impl Settings {
    pub fn of_user(host: &Host) -> Self {
        Self(claude_folder(host).join("settings.json"))
    }

    pub fn of_project(folder: &Path) -> Self {
        Self(folder.join(".claude").join("settings.json"))
    }

    /// Those that apply in a project.
    pub fn all(host: &Host, project: &Path) -> Vec<Self> {
        let local = Self(project.join(".claude").join("settings.local.json"));
        let mut all = vec![Self::of_user(host), Self::of_project(project), local];
        all.dedup();
        all
    }

    pub fn hooks(&self) -> Result<Vec<Hook>, SettingsError> {
        Ok(Hook::all_in(&json::value(&self.read()?.0)?))
    }

    /// The plugins that are switched on here. Their hooks are their own affair.
    pub fn plugins(&self) -> Vec<String> {
        let settings = self.read().and_then(|(text, _)| json::value(&text)).unwrap_or_default();
        let plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
        plugins.filter(|(_, on)| **on == Value::Bool(true)).map(|(name, _)| name.clone()).collect()
    }

    pub fn disables_hooks(&self) -> bool {
        let settings = self.read().and_then(|(text, _)| json::value(&text));
        settings.is_ok_and(|settings| settings["disableAllHooks"] == true)
    }

    pub fn install(&self, launch: &Launch) -> Result<Change, SettingsError> {
        self.edit(|text| with_hooks(text, launch))
    }

    pub fn uninstall(&self) -> Result<Change, SettingsError> {
        self.edit(without_hooks)
    }

    fn edit(
        &self,
        edit: impl FnOnce(&str) -> Result<String, SettingsError>,
    ) -> Result<Change, SettingsError> {
        let (before, mark) = self.read()?;
        let after = edit(&before)?;
        if after != before {
            self.write(&encode(&after, mark))?;
        }
        Ok(Change { before, after })
    }

    /// The text, and the encoding that its byte order mark announces.
    fn read(&self) -> Result<(String, Option<&'static Encoding>), SettingsError> {
        let bytes = match disk::read(&self.0, SIZE_LIMIT) {
            Err(error) if disk::is_absent(&error) => Vec::new(),
            bytes => bytes?,
        };
        let mark = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let text = Some(UTF_8.decode(&bytes).0).filter(|text| encode(text, mark) == bytes);
        Ok((text.ok_or(SettingsError::WrongEncoding)?.into_owned(), mark))
    }

    /// In one step, and through a symbolic link, as settings often live in a dotfiles repository.
    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let file = disk::real(&self.0);
        let folder = file.parent().ok_or(io::ErrorKind::InvalidInput)?;
        std::fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(bytes)?;
        if let Ok(metadata) = file.metadata() {
            if metadata.permissions().readonly() {
                return Err(io::ErrorKind::PermissionDenied.into());
            }
            draft.as_file().set_permissions(metadata.permissions())?;
        }
        disk::sync(draft.as_file())?;
        Ok(draft.persist(file).map(drop)?)
    }
}

pub fn claude_folder(host: &Host) -> PathBuf {
    host.folder_var("CLAUDE_CONFIG_DIR").unwrap_or_else(|| host.home.join(".claude"))
}

pub(super) fn encode(text: &str, mark: Option<&'static Encoding>) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match mark {
        Some(mark) if mark == UTF_16LE => {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        Some(mark) if mark == UTF_16BE => {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }
        Some(mark) if mark == UTF_8 => marked.into_bytes(),
        _ => text.into(),
    }
}
