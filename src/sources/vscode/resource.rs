//! From the URI of a file to its place, which depends on whose editor recorded it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::roots::DataRoot;
use crate::host::{PathMap, Uri};

impl DataRoot {
    /// The file that a URI in this root stands for. Some stand for none.
    pub fn locate(&self, uri: &Uri, map: &PathMap) -> Option<PathBuf> {
        match (uri.scheme.as_str(), uri.to_path()) {
            // A new file that has been given its name but never saved.
            ("untitled", _) => map.local(uri.bare_path()),
            ("vscode-remote", _) if self.is_server => map.local(uri.bare_path()),
            (_, Some(path)) => map.local(path),
            ("vscode-remote", None) => Some(
                in_shared_folder(uri, map)
                    .unwrap_or_else(|| map.remote(&machine(&uri.authority), &uri.path)),
            ),
            _ => None,
        }
    }
}

/// A dev container shows the project, or the repository around it, as `/workspaces/<its name>`.
fn in_shared_folder(uri: &Uri, map: &PathMap) -> Option<PathBuf> {
    let project = unpack(uri.authority.strip_prefix("dev-container+")?, "hostPath")?;
    let inside = crate::disk::normalise(Path::new(&uri.path));
    let mut parts = inside.strip_prefix("/workspaces").ok()?.components();
    let name = parts.next()?.as_os_str().to_str()?;
    let mut folders = project.rmatch_indices(['/', '\\']).map(|(at, _)| &project[..at]);
    let is_shared = |folder: &&str| folder.rsplit(['/', '\\']).next() == Some(name);
    let shared = Some(project.as_str()).filter(is_shared).or_else(|| folders.find(is_shared))?;
    Some(map.local(shared)?.join(parts.as_path()))
}

/// What to call the machine behind an authority such as `ssh-remote+build-box`.
fn machine(authority: &str) -> String {
    let (kind, detail) = authority.split_once('+').unwrap_or((authority, ""));
    let name = match kind {
        "ssh-remote" => unpack(detail, "hostName").or_else(|| Some(detail.to_owned())),
        "attached-container" => unpack(detail, "containerName"),
        "dev-container" => Some(kind.to_owned()),
        _ => None,
    };
    name.as_deref().unwrap_or(authority).trim_start_matches('/').to_owned()
}

/// A setting that an authority holds in hexadecimal: a field of some JSON, or just a path.
fn unpack(hexadecimal: &str, field: &str) -> Option<String> {
    let text = String::from_utf8(hex::decode(hexadecimal).ok()?).ok()?;
    match serde_json::from_str::<Value>(&text) {
        Ok(settings) => Some(settings.get(field)?.as_str()?.to_owned()),
        Err(_) => text.contains(['/', '\\']).then_some(text),
    }
}
