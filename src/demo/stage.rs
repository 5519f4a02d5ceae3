//! The demo's home and its clock, with git, VS Code and a backup hook at work in it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use git2::{Repository, RepositoryInitOptions, Signature};
use jiff::{SignedDuration, Timestamp};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

/// The folder, below the home, in which the accident happens.
pub const PROJECT: &str = "thesis";

#[derive(Debug, thiserror::Error)]
pub enum StageError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("{}", .0.message())]
    Git(#[from] git2::Error),
}

/// One of the student's files, at some stage of its life.
#[derive(Clone, Copy)]
pub struct Text {
    /// The path in the project.
    pub name: &'static str,
    pub text: &'static str,
}

impl Text {
    /// The file as it was before this section was written.
    pub fn before(self, heading: &str) -> Self {
        let end = self.text.find(&format!("\n{heading}")).unwrap_or(self.text.len());
        Self { text: &self.text[..end], ..self }
    }
}

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

pub struct Stage {
    pub home: PathBuf,
    pub project: PathBuf,
    /// The moment that the story has reached.
    pub time: Timestamp,
    now: Timestamp,
    repository: Repository,
    editor_history: BTreeMap<&'static str, Vec<Value>>,
}

impl Stage {
    pub fn new(home: &Path, now: Timestamp) -> Result<Self, StageError> {
        let project = home.join(PROJECT);
        let mut options = RepositoryInitOptions::new();
        let repository =
            Repository::init_opts(&project, options.external_template(false).initial_head("main"))?;
        repository.config()?.set_bool("core.autocrlf", false)?;
        let editor_history = BTreeMap::new();
        Ok(Self { home: home.into(), project, time: now, now, repository, editor_history })
    }

    pub fn minutes_ago(&mut self, minutes: i64) -> &mut Self {
        self.time = self.now - SignedDuration::from_mins(minutes);
        self
    }

    pub fn path(&self, file: Text) -> PathBuf {
        self.project.join(file.name).components().collect()
    }

    /// Writes a file anywhere, dated by the story.
    pub fn put(&self, path: &Path, text: &str) -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = File::create(path)?;
        file.write_all(text.as_bytes())?;
        self.date(&file)
    }

    fn date(&self, file: &File) -> io::Result<()> {
        file.set_modified(SystemTime::try_from(self.time).map_err(io::Error::other)?)
    }

    pub fn save(&self, file: Text) -> io::Result<()> {
        self.put(&self.path(file), file.text)
    }

    pub fn commit(&self, message: &str, files: &[Text]) -> Result<(), StageError> {
        let git = &self.repository;
        let mut index = git.index()?;
        for &file in files {
            self.save(file)?;
            index.add_path(Path::new(file.name))?;
        }
        index.write()?;
        self.date(&File::options().write(true).open(git.path().join("index"))?)?;
        let time = git2::Time::new(self.time.as_second(), 0);
        let author = Signature::new("student", "student@example.com", &time)?;
        let tree = git.find_tree(index.write_tree()?)?;
        let parent = git.head().and_then(|head| head.peel_to_commit()).ok();
        git.commit(Some("HEAD"), &author, &author, message, &tree, &Vec::from_iter(&parent))?;
        Ok(())
    }

    /// Saves a file as VS Code does, with a copy in its Local History.
    pub fn save_in_editor(&mut self, file: Text) -> io::Result<()> {
        self.save(file)?;
        let path = self.path(file).to_string_lossy().replace('\\', "/");
        let resource = format!(
            "file:///{}",
            utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_URI)
        );
        let folder = self.home.join(".config/Code/User/History").join(history_folder(&resource));

        let entries = self.editor_history.entry(file.name).or_default();
        let id = format!("Rn5{}.md", entries.len());
        entries.push(json!({ "id": id, "timestamp": self.time.as_millisecond() }));
        let listing = json!({ "version": 1, "resource": resource, "entries": entries });
        self.put(&folder.join(id), file.text)?;
        self.put(&folder.join("entries.json"), &listing.to_string())
    }

    /// Keeps a copy as the widespread `file-edit-backup.sh` hook does before an edit.
    pub fn back_up(&self, path: &Path, text: &str) -> io::Result<()> {
        let flat = path.to_string_lossy().replace(['/', '\\', ':'], "_");
        let stamp = self.time.strftime("%Y%m%d-%H%M%S");
        let name = format!("{}.{stamp}", flat.strip_prefix('_').unwrap_or(&flat));
        self.put(&self.home.join(".claude/file-backups").join(name), text)
    }
}

fn history_folder(resource: &str) -> String {
    let step = |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(i32::from(unit));
    let hash = resource.encode_utf16().fold(149_417, step);
    format!("{}{:x}", if hash < 0 { "-" } else { "" }, hash.unsigned_abs())
}
