//! Paths as Windows spells them, read and written on any system.

use std::path::PathBuf;

use typed_path::{Utf8WindowsComponent, Utf8WindowsPath, Utf8WindowsPrefix};

/// The names under which Windows shows the disks of WSL.
const WSL_SERVERS: [&str; 2] = ["wsl.localhost", "wsl$"];

pub struct WindowsPath {
    pub volume: Volume,
    /// Without `.` and `..`.
    names: Vec<String>,
}

pub enum Volume {
    /// An upper-case letter.
    Drive(char),
    Distro(String),
    /// A server, and a folder that it shares.
    Share(String, String),
}

impl WindowsPath {
    pub fn new(volume: Volume, rest: &str) -> Self {
        let mut names = Vec::new();
        for name in rest.split(['/', '\\']) {
            match name {
                "" | "." => {}
                ".." => drop(names.pop()),
                _ => names.push(name.to_owned()),
            }
        }
        Self { volume, names }
    }

    /// Reads `C:\a`, `C:/a`, `\\server\share\a`, `\\wsl$\Ubuntu\a` and their `\\?\` forms.
    pub fn parse(text: &str) -> Option<Self> {
        // This is asked of every recorded path, and most are plainly Unix's.
        if text.starts_with('/') && !text.starts_with("//wsl") {
            return None;
        }
        let Utf8WindowsComponent::Prefix(prefix) =
            Utf8WindowsPath::new(text).components().next()?
        else {
            return None;
        };
        let rest = text.get(prefix.as_str().len()..)?;
        let volume = match prefix.kind() {
            // `C:a` is relative to a current folder that nobody recorded.
            Utf8WindowsPrefix::Disk(letter) | Utf8WindowsPrefix::VerbatimDisk(letter) => {
                let is_whole = rest.is_empty() || rest.starts_with(['/', '\\']);
                is_whole.then_some(Volume::Drive(letter.to_ascii_uppercase()))?
            }
            Utf8WindowsPrefix::UNC(server, share)
            | Utf8WindowsPrefix::VerbatimUNC(server, share) => Volume::shared(server, share)?,
            Utf8WindowsPrefix::Verbatim(_) | Utf8WindowsPrefix::DeviceNS(_) => return None,
        };
        Some(Self::new(volume, rest))
    }

    /// Reads `/c/a`.
    pub fn from_git_bash(text: &str) -> Option<Self> {
        let (letter, rest) = text.strip_prefix('/')?.split_at_checked(1)?;
        let letter = letter.chars().next().filter(char::is_ascii_alphabetic)?;
        (rest.is_empty() || rest.starts_with('/'))
            .then(|| Self::new(Volume::Drive(letter.to_ascii_uppercase()), rest))
    }

    /// Reads `/mnt/c/a`.
    pub fn from_mounted_drive(text: &str) -> Option<Self> {
        Self::from_git_bash(text.strip_prefix("/mnt").or(text.strip_prefix("/cygdrive"))?)
    }

    /// The path on Unix, where `folder` shows its volume.
    pub fn below(&self, mut folder: PathBuf) -> PathBuf {
        folder.extend(&self.names);
        folder
    }

    /// The path on a Unix that cannot reach it: relative, yet with a folder and a file name.
    pub fn elsewhere(&self) -> PathBuf {
        self.join(&self.volume.prefix(), "/").into()
    }

    pub fn on_windows(&self) -> PathBuf {
        let in_distro = matches!(self.volume, Volume::Distro(_));
        match Self::from_mounted_drive(&self.join("", "/")).filter(|_| in_distro) {
            Some(on_drive) => on_drive.on_windows(),
            None => self.join(&self.volume.prefix(), "\\").into(),
        }
    }

    /// The ways in which programs write this path.
    pub fn spellings(&self) -> Vec<String> {
        match &self.volume {
            Volume::Drive(letter) => {
                let small = letter.to_ascii_lowercase();
                vec![
                    self.join(&format!("{letter}:"), "\\"),
                    self.join(&format!("{small}:"), "\\"),
                    self.join(&format!("{letter}:"), "/"),
                    self.join(&format!("/{small}"), "/"),
                ]
            }
            Volume::Distro(name) => {
                WSL_SERVERS.map(|server| self.join(&format!(r"\\{server}\{name}"), "\\")).into()
            }
            Volume::Share(..) => vec![self.join(&self.volume.prefix(), "\\")],
        }
    }

    fn join(&self, prefix: &str, separator: &str) -> String {
        format!("{prefix}{separator}{}", self.names.join(separator))
    }
}

impl Volume {
    fn shared(server: &str, share: &str) -> Option<Self> {
        let is_wsl = WSL_SERVERS.iter().any(|wsl| server.eq_ignore_ascii_case(wsl));
        match share {
            "" => None,
            _ if is_wsl => Some(Self::Distro(share.to_lowercase())),
            _ => Some(Self::Share(server.to_lowercase(), share.to_owned())),
        }
    }

    fn prefix(&self) -> String {
        match self {
            Self::Drive(letter) => format!("{letter}:"),
            Self::Distro(name) => format!(r"\\{}\{name}", WSL_SERVERS[0]),
            Self::Share(server, share) => format!(r"\\{server}\{share}"),
        }
    }
}
