//! Linux inside Windows, where a user's files and stores lie on both sides.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::disk;

const SETTINGS: &str = "/etc/wsl.conf";
const KERNEL_RELEASE: &str = "/proc/sys/kernel/osrelease";
const SMALL_FILE: u64 = 1 << 20;
const USUAL_MOUNT_ROOT: &str = "/mnt";
/// Folders in `Users` that belong to no person.
const NOBODY: &[&str] = &["All Users", "Default", "Default User", "Public"];

#[derive(Debug)]
pub(crate) struct Wsl {
    /// The folder that has a folder for each drive.
    mount_root: PathBuf,
    /// Unknown under `sudo` and `ssh`, which do not pass it on.
    distro: Option<String>,
    /// In upper case. Drives are slow, so they are left alone until a path leads there.
    letters: OnceLock<Vec<char>>,
}

impl Wsl {
    pub(crate) fn new(mount_root: PathBuf, distro: Option<String>) -> Self {
        Self { mount_root, distro, letters: OnceLock::new() }
    }

    pub(super) fn detect(distro: Option<&OsStr>) -> Option<Self> {
        let distro = distro.map(|name| name.to_string_lossy().into_owned());
        let has_its_kernel =
            || read_text(KERNEL_RELEASE).is_some_and(|it| it.to_lowercase().contains("microsoft"));
        (cfg!(target_os = "linux") && (distro.is_some() || has_its_kernel())).then(|| {
            let moved = read_text(SETTINGS).and_then(|settings| mount_root(&settings));
            Self::new(moved.unwrap_or_else(|| USUAL_MOUNT_ROOT.into()), distro)
        })
    }

    pub(crate) fn distro(&self) -> Option<&str> {
        self.distro.as_deref()
    }

    /// Whether a distro of this name is the one that we run in. Most people have only one.
    pub(super) fn is_distro(&self, name: &str) -> bool {
        self.distro().is_none_or(|own| own.eq_ignore_ascii_case(name))
    }

    pub(super) fn drives(&self) -> impl Iterator<Item = PathBuf> {
        self.letters().iter().map(|&letter| self.mount_point(letter))
    }

    pub(super) fn drive(&self, letter: char) -> Option<PathBuf> {
        self.letters().contains(&letter).then(|| self.mount_point(letter))
    }

    /// The drive that a path is on, and the path from there.
    pub(super) fn split_drive<'a>(&self, path: &'a Path) -> Option<(char, &'a Path)> {
        let mut parts = path.strip_prefix(&self.mount_root).ok()?.components();
        let &[letter @ b'a'..=b'z'] = parts.next()?.as_os_str().as_encoded_bytes() else {
            return None;
        };
        let letter = char::from(letter.to_ascii_uppercase());
        self.letters().contains(&letter).then_some((letter, parts.as_path()))
    }

    /// The user's home folder on Windows, whose name need not be that of the Linux user.
    /// Where nothing points at it, all that can be entered: Windows locks other people's.
    pub(super) fn profiles(&self, named: Option<PathBuf>, search_path: &OsStr) -> Vec<PathBuf> {
        // WSL appends the PATH of Windows, which leads into the profile.
        let on_path = std::env::split_paths(search_path).filter_map(|folder| {
            Some(folder.ancestors().find(|it| it.ends_with("AppData"))?.parent()?.into())
        });
        let is_profile = |folder: &PathBuf| {
            self.split_drive(folder).is_some() && fs::read_dir(folder.join("AppData")).is_ok()
        };
        if let Some(own) = named.into_iter().chain(on_path).find(is_profile) {
            return vec![own];
        }
        let folders = self.drives().flat_map(|drive| disk::children(&drive.join("Users")));
        let of_people = folders.filter(|folder| !NOBODY.iter().any(|name| folder.ends_with(name)));
        of_people.filter(is_profile).collect()
    }

    fn letters(&self) -> &[char] {
        // An unplugged drive leaves an empty folder behind.
        let is_mounted = |&letter: &char| {
            fs::read_dir(self.mount_point(letter)).is_ok_and(|mut it| it.next().is_some())
        };
        self.letters.get_or_init(|| ('A'..='Z').filter(is_mounted).collect())
    }

    fn mount_point(&self, letter: char) -> PathBuf {
        self.mount_root.join(letter.to_ascii_lowercase().to_string())
    }
}

fn read_text(file: &str) -> Option<String> {
    disk::read_text(Path::new(file), SMALL_FILE)
}

/// The `root` setting of the `[automount]` section.
fn mount_root(settings: &str) -> Option<PathBuf> {
    let lines = settings.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
    let section = lines.skip_while(|line| !line.eq_ignore_ascii_case("[automount]")).skip(1);
    let (_, root) = section
        .take_while(|line| !line.starts_with('['))
        .filter_map(|line| line.split_once('='))
        .find(|(key, _)| key.trim().eq_ignore_ascii_case("root"))?;
    let root = Path::new(root.trim().trim_matches(['"', '\'']));
    root.has_root().then(|| disk::normalise(root))
}

#[cfg(test)]
mod tests {
    use super::*;
    #[cfg(unix)]
    use crate::{
        host::{Host, PathMap},
        testing::TestHome,
    };

    #[test]
    fn the_mount_root_is_read_as_people_write_it() {
        let settings = "[boot]\r\nroot=/no\r\n[Automount] # drives\r\n#root=/old\r\n Root = \"/win/\" # here\r\n";
        assert_eq!(mount_root(settings).unwrap(), Path::new("/win"));
        assert_eq!(mount_root("[automount]\nroot = /\n").unwrap(), Path::new("/"));
        assert_eq!(mount_root("[automount]\nenabled=true\n[user]\nroot=/no\n"), None);
    }

    #[cfg(unix)]
    #[test]
    fn the_profile_is_the_one_that_the_environment_points_at_or_else_any_persons() {
        let home = TestHome::new();
        home.sh("mkdir -p mnt/c/Users/{Ana,Default,Luis}/AppData/Local mnt/d");
        let mut host = home.host();
        host.map = PathMap::inside(Wsl::new(home.path("mnt"), None));
        let profiles = |host: &Host| {
            let mut profiles = host.windows_profiles();
            profiles.sort();
            profiles
        };
        let [ana, luis] = ["Ana", "Luis"].map(|name| home.path("mnt/c/Users").join(name));
        assert_eq!(host.map.windows_drives(), [home.path("mnt/c")]);
        assert_eq!(profiles(&host), [ana.as_path(), &luis]);

        let path = format!("/usr/bin:{}/AppData/Local/Microsoft/WindowsApps", luis.display());
        host.vars.insert("PATH".into(), path.into());
        assert_eq!(profiles(&host), [luis]);

        host.vars.insert("USERPROFILE".into(), r"C:\Users\Ana".into());
        assert_eq!(profiles(&host), [ana]);
    }
}
