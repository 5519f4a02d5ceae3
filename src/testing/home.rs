//! A temporary home folder. The tests of the binary share this file, so it knows nothing of the library.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct TestHome {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl TestHome {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("unlose").tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap().join("dev");
        fs::create_dir_all(root.join(".tmp")).unwrap();
        Self { root, _folder: folder }
    }

    /// A home holding one of the samples in `testdata`. Its stores record it as `/home/dev`.
    pub fn with_sample(name: &str) -> Self {
        let home = Self::new();
        let archive = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("testdata/{name}.tar.gz"));
        let archive = flate2::read::GzDecoder::new(fs::File::open(archive).unwrap());
        tar::Archive::new(archive).unpack(home.root.parent().unwrap()).unwrap();
        home
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative).components().collect()
    }

    pub fn write(&self, relative: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// A program that starts in this home and sees nothing of the real one.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear().envs(self.environment());
        command
    }

    pub fn environment(&self) -> Vec<(&'static str, std::ffi::OsString)> {
        let fixed = [
            ("UNLOSE_CONFINED", "1"),
            ("LANG", "C.UTF-8"),
            ("TZ", "UTC"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("GIT_AUTHOR_NAME", "dev"),
            ("GIT_AUTHOR_EMAIL", "dev@example.com"),
            ("GIT_COMMITTER_NAME", "dev"),
            ("GIT_COMMITTER_EMAIL", "dev@example.com"),
        ];
        let inherited = ["PATH", "SYSTEMROOT"]
            .into_iter()
            .filter_map(|name| Some((name, std::env::var_os(name)?)));
        let homes = ["HOME", "USERPROFILE"].map(|name| (name, self.root.clone().into()));
        let temporary = ["TMPDIR", "TMP", "TEMP"].map(|name| (name, self.path(".tmp").into()));
        fixed
            .into_iter()
            .map(|(name, value)| (name, value.into()))
            .chain(inherited)
            .chain(homes)
            .chain(temporary)
            .collect()
    }

    /// Plays a story in `~/project`, with the functions and the quick clock of `day.sh`.
    #[cfg(unix)]
    pub fn play(&self, story: &str) {
        self.sh(&format!("{}\n{story}", include_str!("day.sh")));
    }

    /// Runs a bash script that must succeed, and returns what it printed.
    pub fn sh(&self, script: &str) -> String {
        let output = self.command("bash").args(["-euc", script]).output();
        // `.ci/wine-runner` looks for these words.
        let output = output.expect("this test needs bash");
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }
}

/// A child process that ends when this is dropped.
#[cfg(unix)]
pub struct Running(std::process::Child);

#[cfg(unix)]
impl TestHome {
    /// Runs a bash script, and leaves its shell waiting with whatever it has opened.
    pub fn start(&self, script: &str) -> Running {
        self.start_as("bash", script)
    }

    /// Like [`Self::start`], with the shell passing for another program.
    pub fn start_as(&self, program: &str, script: &str) -> Running {
        use std::io::{BufRead, BufReader};
        use std::process::Stdio;

        let mut command = self.command("bash");
        let script = format!("{script}\necho; read -r _");
        command.args(["-c", r#"exec -a "$0" bash -euc "$1""#, program, &script]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ready = BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new());
        assert_ne!(ready.unwrap(), 0, "{script}");
        Running(child)
    }
}

#[cfg(unix)]
impl Running {
    pub fn pid(&self) -> u32 {
        self.0.id()
    }
}

#[cfg(unix)]
impl Drop for Running {
    /// Waiting closes the child's input, which also ends any children of its own that read it.
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
