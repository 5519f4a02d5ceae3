//! Opening a copy in another program, from a private file that goes when the app ends.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::content::LoadError;
use crate::host::Host;
use crate::shell;
use crate::timeline::Version;

/// What the system's viewer shows, and would never run.
const SHOWN: &str =
    "txt md pdf docx xlsx pptx odt ods odp hwp hwpx png jpg jpeg gif webp heic mp3 mp4 mov wav";

#[derive(Default)]
pub struct Viewer(Vec<TempDir>);

#[derive(Debug, thiserror::Error)]
pub enum ViewError {
    #[error("the system might run it")]
    MayRun,
    #[error(transparent)]
    Copy(#[from] LoadError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub struct Opening {
    pub command: Command,
    /// An editor may take the terminal, and has to be waited for.
    pub needs_terminal: bool,
}

impl Viewer {
    /// `temporary` is the folder for temporary files.
    pub fn prepare_in(
        &mut self,
        temporary: &Path,
        copy: &Version,
        host: &Host,
    ) -> Result<Opening, ViewError> {
        let is_text = copy.content.lines().is_some();
        let editor = ["VISUAL", "EDITOR"].iter().find_map(|name| words(host.var(name)?.to_str()?));
        let name = copy.likely_paths().find_map(Path::file_name);
        let mut name =
            PathBuf::from(name.map_or_else(|| copy.id.to_string().into(), OsString::from));
        let is_shown = name
            .extension()
            .is_some_and(|own| SHOWN.split(' ').any(|it| own.eq_ignore_ascii_case(it)));
        let editor = editor.filter(|_| is_text);
        match (&editor, is_shown, is_text) {
            (None, false, true) => name.as_mut_os_string().push(".txt"),
            (None, false, false) => return Err(ViewError::MayRun),
            _ => {}
        }

        let mut folder = tempfile::Builder::new();
        #[cfg(unix)]
        folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = folder.prefix("unlose-view-").tempdir_in(temporary)?;
        let file = folder.path().join(name);
        self.0.push(folder);
        copy.content.write_to(File::create_new(&file)?)?;
        set_read_only(&file, true)?;

        let needs_terminal = editor.is_some();
        let words = editor.unwrap_or_else(|| vec![system_viewer().into()]);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).arg(file);
        if !needs_terminal {
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        }
        Ok(Opening { command, needs_terminal })
    }
}

impl Drop for Viewer {
    /// Windows removes no file that is read-only.
    fn drop(&mut self) {
        for file in self.0.iter().flat_map(|folder| crate::disk::children(folder.path())) {
            let _ = set_read_only(&file, false);
        }
    }
}

fn set_read_only(file: &Path, is_read_only: bool) -> io::Result<()> {
    let mut permissions = fs::metadata(file)?.permissions();
    permissions.set_readonly(is_read_only);
    fs::set_permissions(file, permissions)
}

/// An editor's program and its options. A path with spaces need not be quoted.
fn words(editor: &str) -> Option<Vec<String>> {
    if Path::new(editor).is_file() {
        return Some(vec![editor.into()]);
    }
    let script = shell::read(editor, Default::default());
    let words = script.commands.first()?.words.iter().map(|word| word.spelling().to_owned());
    Some(words.collect()).filter(|words: &Vec<_>| !words.is_empty())
}

fn system_viewer() -> &'static str {
    match std::env::consts::OS {
        "windows" => "explorer",
        "macos" => "open",
        _ => "xdg-open",
    }
}
