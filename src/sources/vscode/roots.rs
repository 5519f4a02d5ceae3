//! Where the editors of the family keep their data.
//!
//! Forks appear and get renamed all the time, so a root is known by its shape and not by its name.

use std::path::PathBuf;

use crate::disk;
use crate::sources::Home;

/// On Linux, macOS and Windows.
const SETTINGS_FOLDERS: [&str; 3] = [".config", "Library/Application Support", "AppData/Roaming"];

/// An editor's data folder, which holds `User`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DataRoot {
    pub path: PathBuf,
    /// The editor as users know it: "VS Code", "Cursor".
    pub program: String,
    /// It is the far end of a remote window, so every file that it names is on this machine.
    pub is_server: bool,
}

/// The data folder of every editor of the family in this home, each once.
pub fn data_roots(home: &Home) -> Vec<DataRoot> {
    let desktops = settings_folders(home).into_iter().flat_map(|folder| disk::children(&folder));
    let desktops = desktops.map(|path| DataRoot::new(disk::name(&path), path.clone(), false));
    let portable = home.var("VSCODE_PORTABLE").map(|folder| folder.join("user-data"));
    let portable = portable.map(|path| DataRoot::new("Code", path, false));

    let servers = disk::children(&home.path).filter_map(|folder| {
        let editor = server_of(disk::name(&folder))?;
        Some(DataRoot::new(&editor, folder.join("data"), true))
    });
    let code_server = home.var_or("XDG_DATA_HOME", ".local/share").join("code-server");

    let mut roots: Vec<_> = desktops.chain(portable).chain(servers).collect();
    roots.push(DataRoot::new("code-server", code_server, true));
    roots.retain(DataRoot::has_the_shape);
    roots.sort();
    roots.dedup_by(|a, b| a.path == b.path);
    roots
}

impl DataRoot {
    fn new(folder_name: &str, path: PathBuf, is_server: bool) -> Self {
        let program = match folder_name {
            "Code" | "Vscode" => "VS Code",
            "Code - Insiders" => "VS Code Insiders",
            "Vscodium" => "VSCodium",
            other => other,
        };
        Self { path, program: program.to_owned(), is_server }
    }

    /// Where VS Code itself would be, to say where we looked when there is no editor.
    pub(super) fn usual(home: &Home) -> Self {
        let settings = SETTINGS_FOLDERS.map(|folder| home.path.join(folder));
        let folder = settings.iter().rfind(|folder| folder.exists()).unwrap_or(&settings[0]);
        Self::new("Code", folder.join("Code"), false)
    }

    fn has_the_shape(&self) -> bool {
        let parts = ["User/History", "User/globalStorage", "User/workspaceStorage", "User/Backups"];
        // One that we may not enter is kept, so that the user hears of it.
        let may_be_there = |part| self.path.join(part).try_exists().unwrap_or(true);
        self.path.join("User").is_dir() && parts.into_iter().any(may_be_there)
    }
}

/// The folders in which desktop programs keep their settings, on any system.
fn settings_folders(home: &Home) -> Vec<PathBuf> {
    let usual = SETTINGS_FOLDERS.map(|folder| home.path.join(folder));
    let moved = ["XDG_CONFIG_HOME", "APPDATA"].into_iter().filter_map(|name| home.var(name));
    let flatpaks = disk::children(&home.path.join(".var/app")).map(|app| app.join("config"));
    let snaps = disk::children(&home.path.join("snap")).map(|app| app.join("current/.config"));
    usual.into_iter().chain(moved).chain(flatpaks).chain(snaps).collect()
}

/// The editor behind a folder such as `.cursor-server` or `.vscode-server-insiders`.
fn server_of(folder_name: &str) -> Option<String> {
    let name = folder_name.strip_prefix('.')?;
    let (editor, _) = name.split_once("-server").or_else(|| name.split_once("-remote"))?;
    let (initial, rest) = editor.split_at_checked(1)?;
    Some(initial.to_uppercase() + rest)
}
