//! Our hooks in Claude Code's settings.

mod splice;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use serde::Serialize;
use serde_json::Value;

pub use splice::{with_hooks, without_hooks};

use crate::host::Host;
use crate::shell::{self, Surroundings};
use crate::{disk, text};

pub(super) const TIMEOUT_SECONDS: u64 = 60;
const SIZE_LIMIT: u64 = 16 << 20;

/// Each event that we hook, with its tools. The plugin's `hooks.json` says the same.
const EVENTS: [(&str, &str); 3] = [
    ("PreToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash"),
    ("PostToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash|Read"),
    ("PostToolUseFailure", "Bash"),
];

/// One of Claude Code's settings files, which need not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings(pub PathBuf);

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("line {line}, column {column}: {reason}")]
    NotJson { line: usize, column: usize, reason: String },
    /// The value of this name, or the whole file, is not of the type that Claude Code expects.
    #[error("{0} has an unexpected type")]
    WrongShape(String),
    #[error("neither UTF-8 nor UTF-16")]
    WrongEncoding,
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Hook {
    pub event: String,
    pub matcher: Option<String>,
    /// Or the prompt or address, for the kinds of hook that have no command.
    pub command: String,
    #[serde(rename = "ours")]
    pub is_ours: bool,
}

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
        let settings = splice::value(&self.read()?.0)?;
        let mut hooks = Vec::new();
        for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
            for group in groups.as_array().into_iter().flatten() {
                hooks.extend(group["hooks"].as_array().into_iter().flatten().map(|hook| {
                    let told =
                        ["command", "url", "prompt"].iter().find_map(|key| hook[key].as_str());
                    let command = told.unwrap_or_default().to_owned();
                    let matcher =
                        group["matcher"].as_str().filter(|it| !it.is_empty()).map(Into::into);
                    Hook { event: event.clone(), matcher, is_ours: is_ours(&command), command }
                }));
            }
        }
        Ok(hooks)
    }

    /// The plugins that are switched on here. Their hooks are their own affair.
    pub fn plugins(&self) -> Vec<String> {
        let settings = self.read().and_then(|(text, _)| splice::value(&text)).unwrap_or_default();
        let plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
        plugins.filter(|(_, on)| **on == Value::Bool(true)).map(|(name, _)| name.clone()).collect()
    }

    pub fn disables_hooks(&self) -> bool {
        let settings = self.read().and_then(|(text, _)| splice::value(&text));
        settings.is_ok_and(|settings| settings["disableAllHooks"] == true)
    }

    pub fn install(&self, command: &str) -> Result<Change, SettingsError> {
        self.edit(|text| with_hooks(text, command))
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
        let text = text::decode(&bytes).filter(|text| encode(text, mark) == bytes);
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

impl Hook {
    pub(super) fn follows_edits(&self) -> bool {
        self.matcher
            .as_deref()
            .is_none_or(|tools| ["Edit", "Write", "*"].iter().any(|it| tools.contains(it)))
    }

    /// The file that the command runs, if there is one.
    pub fn program(&self, host: &Host) -> Option<PathBuf> {
        let surroundings = Surroundings { home: Some(&host.home), ..Surroundings::default() };
        let script = shell::read(&self.command, surroundings);
        let program = Path::new(script.commands.first()?.words.first()?.literal()?);
        if program.has_root() {
            Some(program.to_owned()).filter(|it| it.is_file())
        } else {
            on_path(host).next()
        }
    }
}

pub(super) fn claude_folder(host: &Host) -> PathBuf {
    host.folder_var("CLAUDE_CONFIG_DIR").unwrap_or_else(|| host.home.join(".claude"))
}

/// The command that runs `program` as a hook.
///
/// It goes by the name on `PATH` where there is one, as that outlives an upgrade. Settings that a
/// team shares get that name alone; the user's own get all of it, as Claude Code's `PATH` may differ.
pub fn hook_command(program: &Path, host: &Host, is_shared: bool) -> String {
    let is_us =
        |found: &PathBuf| dunce::canonicalize(found).ok() == dunce::canonicalize(program).ok();
    let path = match on_path(host).find(is_us) {
        Some(_) if is_shared => return "unlose hook".into(),
        found => found.unwrap_or_else(|| program.to_owned()),
    };
    let path = dunce::simplified(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("{} hook", shell::quoted(&path))
}

fn on_path(host: &Host) -> impl Iterator<Item = PathBuf> {
    let folders = std::env::split_paths(host.var("PATH").unwrap_or_default());
    let name = format!("unlose{}", std::env::consts::EXE_SUFFIX);
    folders
        .map(move |folder| folder.join(&name))
        .filter(|file| file.is_absolute() && file.is_file())
}

fn is_ours(command: &str) -> bool {
    let surroundings = Surroundings { home: Some(Path::new("/")), ..Surroundings::default() };
    let runs_hook = |command: &shell::Command| {
        command.program().is_some_and(|name| name.starts_with("unlose"))
            && command.arguments().first().is_some_and(|word| word.spelling() == "hook")
    };
    command.contains("unlose")
        && matches!(&shell::read(command, surroundings).commands[..], [only] if runs_hook(only))
}

fn encode(text: &str, mark: Option<&'static Encoding>) -> Vec<u8> {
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
