//! The URIs by which editors name files.

use percent_encoding::percent_decode_str;
use serde::Deserialize;

/// A URI in its parts, each already decoded. VS Code also stores them in this shape.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub(crate) struct Uri {
    pub scheme: String,
    pub authority: String,
    pub path: String,
}

impl Uri {
    pub fn parse(text: &str) -> Option<Self> {
        let (scheme, rest) = text.split_once(':')?;
        // One letter is a drive.
        if scheme.len() < 2 || !scheme.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-') {
            return None;
        }
        let (authority, path) = match rest.strip_prefix("//") {
            Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
            None => ("", rest),
        };
        let decode = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        Some(Self { scheme: scheme.to_owned(), authority: decode(authority), path: decode(path) })
    }

    /// The path without the slash that a URI puts before a drive.
    pub fn bare_path(&self) -> &str {
        match self.path.as_bytes() {
            [b'/', letter, b':', ..] if letter.is_ascii_alphabetic() => &self.path[1..],
            _ => &self.path,
        }
    }

    /// The URI as a path, if it names a file of the editor's machine, of a share or of WSL.
    pub fn to_path(&self) -> Option<String> {
        let Self { scheme, authority, path } = self;
        match (scheme.as_str(), authority.as_str()) {
            ("file" | "vscode-userdata", "" | "localhost") => Some(self.bare_path().to_owned()),
            ("file", server) => Some(format!(r"\\{server}{path}")),
            ("vscode-remote", _) => {
                Some(format!(r"\\wsl$\{}{path}", authority.strip_prefix("wsl+")?))
            }
            _ => None,
        }
    }
}
