//! Leaves what git and VS Code leave, on any system and with neither installed.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Once;
use std::time::SystemTime;

use git2::{ConfigLevel, IndexAddOption, Repository, Signature, Time};
use jiff::{SignedDuration, Timestamp};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use crate::TestHome;

pub const EDITOR_SETTINGS: &str = if cfg!(windows) { "AppData/Roaming" } else { ".config" };

pub fn minutes_ago(minutes: i64) -> Timestamp {
    Timestamp::now() - SignedDuration::from_mins(minutes)
}

impl TestHome {
    /// `git init; git add -A`
    pub fn git_add(&self, folder: &str) -> Repository {
        ignore_git_settings();
        let repository = Repository::init(self.path(folder)).unwrap();
        repository.config().unwrap().set_bool("core.precomposeUnicode", false).unwrap();
        let mut index = repository.index().unwrap();
        index.add_all(["*"], IndexAddOption::FORCE, None).unwrap();
        index.write().unwrap();
        repository
    }

    /// Makes a new repository's first commit, as if all of it had happened at `time`.
    pub fn git_commit(&self, folder: &str, time: Timestamp) {
        date_files(&self.path(folder), time);
        let repository = self.git_add(folder);
        let tree = repository.index().unwrap().write_tree().unwrap();
        let tree = repository.find_tree(tree).unwrap();
        let dev =
            Signature::new("dev", "dev@example.com", &Time::new(time.as_second(), 0)).unwrap();
        repository.commit(Some("HEAD"), &dev, &dev, "first", &tree, &[]).unwrap();
        date_files(repository.path(), time);
    }

    /// Saves a file for the first time in VS Code, which keeps a copy in its history.
    pub fn save_in_editor(&self, file: &str, text: &str, time: Timestamp) {
        let folder = history_folder(&file_uri(&self.path(file)));
        let folder = self.path(format!("{EDITOR_SETTINGS}/Code/User/History/{folder}"));
        let file = self.write(file, text);
        let entry = json!({ "id": "copy", "timestamp": time.as_millisecond() });
        let entries = json!({ "version": 1, "resource": file_uri(&file), "entries": [entry] });
        self.write(folder.join("copy"), text);
        self.write(folder.join("entries.json"), entries.to_string());
        [folder, file].iter().for_each(|place| date_files(place, time));
    }

    /// `rm -r`
    pub fn remove(&self, name: &str) {
        let path = self.path(name);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    /// `mkdir -p` and `mv`
    pub fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }
}

/// As VS Code spells it, which on Windows is `file:///c%3A/Users/…`.
pub fn file_uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    let path = path.to_str().unwrap();
    let path = match path.split_once(':').filter(|_| cfg!(windows)) {
        Some((drive, rest)) => format!("/{}:{}", drive.to_lowercase(), rest.replace('\\', "/")),
        None => path.into(),
    };
    format!("file://{}", utf8_percent_encode(&path, ESCAPED))
}

/// The name of the folder in which VS Code keeps a file's history: a hash of its URI.
pub fn history_folder(uri: &str) -> String {
    let mix = |hash: i32, unit: u16| hash.wrapping_mul(31).wrapping_add(unit.into());
    let hash = uri.encode_utf16().fold(149_417, mix);
    format!("{}{:x}", if hash < 0 { "-" } else { "" }, hash.unsigned_abs())
}

pub fn date_files(place: &Path, time: Timestamp) {
    let mut options = File::options();
    cfg_select! {
        windows => {
            // This much is granted even for a read-only file, as git's objects are.
            let access = windows_sys::Win32::Storage::FileSystem::FILE_WRITE_ATTRIBUTES;
            std::os::windows::fs::OpenOptionsExt::access_mode(&mut options, access);
        }
        _ => {
            options.read(true);
        }
    }
    let time = SystemTime::try_from(time).unwrap();
    let entries = walkdir::WalkDir::new(place).into_iter().map(|it| it.unwrap().into_path());
    for file in entries.filter(|path| path.is_file()) {
        options.open(file).unwrap().set_modified(time).unwrap();
    }
}

/// Those of whoever runs the tests could change line ends.
#[allow(unsafe_code, reason = "git2 offers this setting only as an unsafe function")]
fn ignore_git_settings() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for level in [ConfigLevel::System, ConfigLevel::XDG, ConfigLevel::Global] {
            // SAFETY: every use of git2 in these tests waits for this to end.
            unsafe { git2::opts::set_search_path(level, "") }.unwrap();
        }
    });
}
