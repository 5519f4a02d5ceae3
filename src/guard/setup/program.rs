//! Which file the hooks run, and how the settings name it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::content::Digest;
use crate::host::Host;
use crate::shell;
use crate::vault::durable;

/// Folders that `npx`, `pnpm dlx`, `bunx`, `uvx` and `pipx run` unpack into, and later clear out.
const CACHES: &[&str] = &["_npx", "dlx", "bunx", "archive-v0", ".cache", "Caches", "Cache"];

/// The program that runs as our hook.
#[derive(Clone, Debug)]
pub struct Launch {
    pub program: String,
    pub arguments: &'static [&'static str],
    /// Whether the settings give it to a shell, or as a program and its arguments.
    pub uses_shell: bool,
}

impl Launch {
    pub fn by_name() -> Self {
        Self { program: "unlose".into(), arguments: &["hook"], uses_shell: true }
    }

    /// It goes by the name on `PATH` where there is one, as that outlives an upgrade. Settings that
    /// a team shares get that name alone; the user's own get all of it, as Claude Code's `PATH` may
    /// differ.
    pub fn of(program: &Path, host: &Host, is_shared: bool) -> Self {
        let is_us =
            |found: &PathBuf| dunce::canonicalize(found).ok() == dunce::canonicalize(program).ok();
        let path = match on_path(host).find(is_us) {
            Some(_) if is_shared => return Self::by_name(),
            found => found.unwrap_or_else(|| program.to_owned()),
        };
        let program =
            dunce::simplified(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        // On Windows the shell may be bash or PowerShell, and no quoting suits both. Clients before
        // 2.1.139 cannot do without a shell, so it stays wherever it works.
        let uses_shell = !cfg!(windows) || shell::quoted(&program) == program;
        Self { program, uses_shell, ..Self::by_name() }
    }

    pub(super) fn line<'a>(program: &'a str, arguments: impl Iterator<Item = &'a str>) -> String {
        [program].into_iter().chain(arguments).map(shell::quoted).collect::<Vec<_>>().join(" ")
    }
}

/// A copy of the program in our data folder, if it runs from a cache that will be cleared.
pub fn lasting_copy(program: &Path, host: &Host) -> io::Result<Option<PathBuf>> {
    let is_cache = |name: &str| CACHES.contains(&name) || name.starts_with("bunx-");
    if !program.iter().filter_map(|name| name.to_str()).any(is_cache) {
        return Ok(None);
    }
    let folder = host.data_dir.join("bin");
    let copy = folder.join(file_name());
    if Digest::of_file(&copy).ok() != Some(Digest::of_file(program)?) {
        durable::create_private_folder(&folder)?;
        let draft = tempfile::NamedTempFile::new_in(&folder)?.into_temp_path();
        fs::copy(program, &draft)?;
        draft.persist(&copy)?;
    }
    Ok(Some(copy))
}

pub(super) fn on_path(host: &Host) -> impl Iterator<Item = PathBuf> {
    let folders = std::env::split_paths(host.var("PATH").unwrap_or_default());
    folders.map(|it| it.join(file_name())).filter(|file| file.is_absolute() && file.is_file())
}

fn file_name() -> String {
    format!("unlose{}", std::env::consts::EXE_SUFFIX)
}
