//! From a path as a store recorded it to the place where that file lives now.
//!
//! A file that this machine cannot reach, such as `C:\notes.txt` met on plain Linux, keeps a
//! path that is not absolute here. It is listed and searched like any other, and nothing can take
//! it for a place on this disk: see [`PathMap::is_elsewhere`].

mod case;
mod mounts;
#[cfg(test)]
mod tests;
mod uri;
mod windows;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use case::fold_case;
pub(crate) use uri::Uri;

use self::case::Listings;
use self::mounts::Mounts;
use self::windows::{Volume, WindowsPath};
use super::Wsl;
use crate::disk;

#[derive(Clone, Debug, Default)]
pub(crate) struct PathMap {
    /// The deepest origin first.
    moves: Vec<(PathBuf, PathBuf)>,
    system: System,
    /// A folder on a Unix disk that ignores letter case, as Macs do.
    caseless: Option<PathBuf>,
    listings: Arc<Listings>,
    mounts: Arc<Mounts>,
}

#[derive(Clone, Debug)]
enum System {
    Unix,
    Wsl(Arc<Wsl>),
    Windows,
}

impl Default for System {
    fn default() -> Self {
        if cfg!(windows) { Self::Windows } else { Self::Unix }
    }
}

impl PathMap {
    /// The map of a Linux that runs inside Windows.
    pub(crate) fn inside(wsl: Wsl) -> Self {
        Self { system: System::Wsl(Arc::new(wsl)), ..Self::default() }
    }

    /// The map of any other system, for the user of this home.
    pub(super) fn around(home: &Path) -> Self {
        Self { caseless: case::is_ignored_at(home).then(|| home.to_owned()), ..Self::default() }
    }

    /// Notes that recorded paths under `from` now live under `to`. Both may be spelled for Windows.
    pub(crate) fn add(&mut self, from: &str, to: PathBuf) {
        let from = self.translate(from).unwrap_or_else(|| disk::normalise(Path::new(from)));
        let to = to.to_str().and_then(|to| self.translate(to)).unwrap_or(to);
        self.moves.push((from, to.components().collect()));
        self.moves.sort_by_key(|(from, _)| std::cmp::Reverse(from.components().count()));
    }

    /// Notes that a store saw a local folder at the path `inside`. Clones of the map learn it too.
    pub(crate) fn mount(&self, inside: &str, local: PathBuf) {
        self.mounts.add(inside.into(), local);
    }

    /// Where an absolute recorded path lives now. A relative one has no place.
    pub(crate) fn local(&self, recorded: impl AsRef<Path>) -> Option<PathBuf> {
        let recorded = recorded.as_ref();
        let translated = recorded.to_str().and_then(|text| self.translate(text));
        let is_whole = translated.is_some() || recorded.has_root();
        let path = translated.unwrap_or_else(|| disk::normalise(recorded));
        self.moved(&path).or_else(|| self.mounts.local(&path)).or(is_whole.then_some(path))
    }

    /// The path of a file on another machine or in a container: `machine:/path`, unless it is mapped.
    pub(crate) fn remote(&self, machine: &str, recorded: &str) -> PathBuf {
        let there = disk::normalise(&Path::new("/").join(recorded));
        let machine = machine.replace(['/', '\\'], "_");
        // A single letter would read as a drive.
        let path = PathBuf::from(format!("{machine:_<2}:{}", there.display()));
        self.moved(&path).or_else(|| self.moved(&there)).unwrap_or(path)
    }

    /// Every way in which a store may have recorded this local path.
    pub(crate) fn recorded(&self, local: &Path) -> Vec<PathBuf> {
        let before_moves = self.moves.iter().filter_map(|(from, to)| self.rebase(local, to, from));
        let mut forms = Vec::new();
        for path in std::iter::once(local.to_owned()).chain(before_moves) {
            let from_windows = self.as_windows_sees(&path).map(|path| path.spellings());
            // A path of Unix has been given backslashes here, and its store has none.
            let is_from_unix = cfg!(windows) && path.has_root() && !path.is_absolute();
            let from_unix = path.to_str().filter(|_| is_from_unix).map(|it| it.replace('\\', "/"));
            forms.push(from_unix.map_or(path, PathBuf::from));
            forms.extend(from_windows.into_iter().flatten().map(PathBuf::from));
        }
        forms
    }

    /// The local place of a path that is spelled for another system, such as a pasted `C:\…`.
    pub(crate) fn foreign(&self, typed: &str) -> Option<PathBuf> {
        let path = self.translate(typed.trim().trim_matches(['"', '\'', '\u{202a}']))?;
        // What the user types is where things are now, unless there is no such place.
        Some(self.moved(&path).filter(|_| self.is_elsewhere(&path)).unwrap_or(path))
    }

    /// Whether the file belongs to a system that cannot be reached from here.
    /// Nothing can be said of its present state, and nothing may be written to its path.
    pub(crate) fn is_elsewhere(&self, path: &Path) -> bool {
        !path.is_absolute()
    }

    pub(crate) fn wsl(&self) -> Option<&Wsl> {
        match &self.system {
            System::Wsl(wsl) => Some(wsl),
            System::Unix | System::Windows => None,
        }
    }

    /// The folders at which WSL shows the drives of Windows. Other systems have none.
    pub(crate) fn windows_drives(&self) -> Vec<PathBuf> {
        self.wsl().into_iter().flat_map(Wsl::drives).collect()
    }

    /// Whether this is WSL and the path is on a drive of Windows, whose programs we cannot see.
    pub(crate) fn is_windows_side(&self, path: &Path) -> bool {
        self.wsl().is_some_and(|wsl| wsl.split_drive(path).is_some())
    }

    /// Whether paths that differ from this one only in letter case name the same file.
    pub(crate) fn ignores_case(&self, path: &Path) -> bool {
        let is_on_windows = || {
            let parsed = path.to_str().and_then(WindowsPath::parse);
            parsed.is_some_and(|path| !matches!(path.volume, Volume::Distro(_)))
        };
        self.caseless.as_ref().is_some_and(|folder| case::strip_prefix(path, folder).is_some())
            || self.is_windows_side(path)
            || is_on_windows()
    }

    /// The path with the letter case that the disk has, as far as the path exists.
    pub(crate) fn true_case(&self, path: &Path) -> PathBuf {
        if !self.ignores_case(path) {
            return path.to_owned();
        }
        let mut spelled = PathBuf::new();
        for part in path.components() {
            let on_disk = self.name_on_disk(&spelled, part.as_ref());
            spelled.push(on_disk.as_deref().unwrap_or(part.as_ref()));
        }
        spelled
    }

    /// How a folder spells a name, if it has it in any case.
    pub(crate) fn name_on_disk(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        (!self.is_elsewhere(folder)).then(|| self.listings.find(folder, name))?
    }

    pub(crate) fn targets(&self) -> impl Iterator<Item = &Path> {
        self.moves.iter().map(|(_, to)| to.as_path())
    }

    fn moved(&self, path: &Path) -> Option<PathBuf> {
        self.moves.iter().find_map(|(from, to)| self.rebase(path, from, to))
    }

    fn rebase(&self, path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
        let rest = match path.strip_prefix(from) {
            Ok(rest) => rest,
            Err(_) if self.ignores_case(from) => case::strip_prefix(path, from)?,
            Err(_) => return None,
        };
        let mut moved = PathBuf::with_capacity(to.as_os_str().len() + rest.as_os_str().len() + 1);
        moved.push(to);
        moved.extend(rest.components());
        Some(moved)
    }

    /// This system's path for text that is not simply a Unix path.
    fn translate(&self, text: &str) -> Option<PathBuf> {
        if let Some(uri) = Uri::parse(text) {
            let path = uri.to_path()?;
            let plain = || path.starts_with('/').then(|| disk::normalise(Path::new(&path)));
            return self.translate_path(&path).or_else(plain);
        }
        self.translate_path(text)
    }

    fn translate_path(&self, text: &str) -> Option<PathBuf> {
        let path = match &self.system {
            System::Unix => WindowsPath::parse(text),
            System::Wsl(wsl) => WindowsPath::parse(text).or_else(|| {
                WindowsPath::from_git_bash(text).filter(|path| wsl.is_git_bash_only(&path.volume))
            }),
            System::Windows => WindowsPath::parse(&text.replace('/', "\\"))
                .or_else(|| WindowsPath::from_git_bash(text))
                .or_else(|| WindowsPath::from_mounted_drive(text)),
        }?;
        Some(match &self.system {
            System::Unix => path.elsewhere(),
            System::Wsl(wsl) => {
                wsl.folder_of(&path.volume).map_or_else(|| path.elsewhere(), |it| path.below(it))
            }
            System::Windows => path.on_windows(),
        })
    }

    fn as_windows_sees(&self, path: &Path) -> Option<WindowsPath> {
        match self.wsl() {
            Some(wsl) if path.is_absolute() => {
                let in_distro = || Some((Volume::Distro(wsl.distro()?.to_owned()), path));
                let on_drive = wsl.split_drive(path).map(|(it, rest)| (Volume::Drive(it), rest));
                let (volume, rest) = on_drive.or_else(in_distro)?;
                Some(WindowsPath::new(volume, rest.to_str()?))
            }
            _ => WindowsPath::parse(path.to_str()?),
        }
    }
}

impl Wsl {
    fn folder_of(&self, volume: &Volume) -> Option<PathBuf> {
        match volume {
            Volume::Drive(letter) => self.drive(*letter),
            Volume::Distro(name) => self.is_distro(name).then(|| PathBuf::from("/")),
            Volume::Share(..) => None,
        }
    }

    /// Whether `/c` can only mean a drive, because Linux has no folder of that name.
    fn is_git_bash_only(&self, volume: &Volume) -> bool {
        matches!(volume, Volume::Drive(letter) if self.drive(*letter).is_some()
            && !Path::new(&format!("/{}", letter.to_ascii_lowercase())).exists())
    }
}

/// Reads the bytes as a path that some store recorded, as each system would.
#[cfg(any(test, fuzzing))]
pub fn fuzz(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for system in [System::Unix, System::Windows] {
        let map = PathMap { system, ..PathMap::default() };
        drop((
            map.foreign(&text),
            map.recorded(&map.remote("box", &text)),
            Uri::parse(&text).map(|it| it.to_path()),
        ));
    }
}
