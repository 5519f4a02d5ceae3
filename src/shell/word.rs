//! Words as a program receives them, and the places that they name.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use crate::disk;

const MAX_PATTERN: usize = 8 << 10;
const MAX_BRACES: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    Literal(String),
    /// A pattern in `globset`'s syntax, to be matched against the disk.
    Glob(String),
    /// A path that `mktemp` has just made, or one inside it.
    Scratch,
    /// It depends on something that has to be run. This is how it was written.
    Unknown(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// Absolute, but otherwise as written: after a symlink, `..` and a final `/` have a meaning.
    Path(PathBuf),
    /// What matches `pattern` below `folder`.
    Glob { folder: PathBuf, pattern: String },
    /// New, so nothing that exists is there.
    Scratch,
    /// This is how it was written.
    Unknown(String),
}

/// The working folder of a command.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Folder {
    Known(PathBuf),
    /// Inside one that `mktemp` has just made.
    Scratch,
    #[default]
    Unknown,
}

impl Word {
    pub fn literal(&self) -> Option<&str> {
        match self {
            Self::Literal(text) => Some(text),
            _ => None,
        }
    }

    /// Whether `rsync` takes it for `host:path`. One letter before the colon is a drive.
    pub(super) fn is_remote(&self) -> bool {
        let first = self.spelling().split('/').next().unwrap_or_default();
        first.find(':').is_some_and(|at| at > 1)
    }

    /// The word for showing, or for a program that matches patterns itself.
    pub fn spelling(&self) -> &str {
        match self {
            Self::Literal(text) | Self::Glob(text) | Self::Unknown(text) => text,
            Self::Scratch => "$(mktemp)",
        }
    }
}

impl Place {
    /// The deepest path that holds all of the place.
    pub fn base(&self) -> Option<PathBuf> {
        match self {
            Self::Path(path) | Self::Glob { folder: path, .. } => Some(disk::normalise(path)),
            Self::Scratch | Self::Unknown(_) => None,
        }
    }
}

impl Folder {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Known(path) => Some(path),
            Self::Scratch | Self::Unknown => None,
        }
    }

    /// The folder itself.
    pub fn as_place(&self) -> Place {
        self.place(&Word::Literal(".".into()))
    }

    /// What a word names when seen from this folder.
    pub fn place(&self, word: &Word) -> Place {
        let is_windows = self.is_windows(word);
        let (plain, pattern) = match word {
            Word::Scratch => return Place::Scratch,
            Word::Unknown(text) => return Place::Unknown(text.clone()),
            // No file has the empty name, though joining it would name the folder.
            Word::Literal(text) if text.is_empty() => return Place::Scratch,
            Word::Literal(text) => (text.clone(), None),
            Word::Glob(text) => {
                let mut text = if is_windows { windows_pattern(text) } else { text.clone() };
                let wild = text.find(['*', '?', '[']).unwrap_or(text.len());
                let pattern = text.split_off(text[..wild].rfind('/').map_or(0, |at| at + 1));
                (text, Some(pattern))
            }
        };
        let plain = if is_windows { windows_spelling(&plain) } else { plain };
        let is_whole = is_windows && is_windows_path(&plain);
        let plain = PathBuf::from(plain);
        let path = match self {
            _ if is_whole || plain.has_root() => plain,
            Self::Known(folder) => folder.join(plain),
            Self::Scratch if !plain.starts_with("..") => return Place::Scratch,
            Self::Scratch | Self::Unknown => return Place::Unknown(word.spelling().into()),
        };
        match pattern {
            Some(pattern) => Place::Glob { folder: path, pattern },
            None => Place::Path(path),
        }
    }

    /// Whether the command ran on Windows, wherever its log is being read.
    fn is_windows(&self, word: &Word) -> bool {
        let known = self.path().and_then(Path::to_str);
        cfg!(windows) || is_windows_path(known.unwrap_or(word.spelling()))
    }

    /// Where `cd` with this word leads.
    pub(super) fn enter(&self, word: &Word) -> Self {
        match self.place(word) {
            _ if word.literal() == Some("") => self.clone(),
            Place::Path(path) => Self::Known(disk::normalise(&path)),
            Place::Scratch => Self::Scratch,
            Place::Glob { .. } | Place::Unknown(_) => Self::Unknown,
        }
    }
}

impl From<Option<&Path>> for Folder {
    fn from(path: Option<&Path>) -> Self {
        match path.map(|path| (path, path.to_str())) {
            Some((_, Some(text))) if is_windows_path(text) => {
                Self::Known(disk::normalise(windows_spelling(text).as_ref()))
            }
            Some((path, _)) => Self::Known(path.to_owned()),
            None => Self::Unknown,
        }
    }
}

/// A matcher for a pattern from a command, unless the pattern is faulty or absurd. `globset` panics
/// on one that is too much for its regular expressions.
pub fn matcher(pattern: &GlobBuilder) -> Option<GlobMatcher> {
    let glob = pattern.build().ok()?;
    let text = glob.glob();
    (text.len() <= MAX_PATTERN && text.matches('{').count() <= MAX_BRACES)
        .then(|| glob.compile_matcher())
}

/// The text as one word of a command, in quotes if it needs them.
pub fn quoted(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:,+".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.into();
    }
    format!("'{}'", text.replace('\'', r"'\''")).into()
}

/// Whether it starts with a drive or a server.
pub(super) fn is_windows_path(text: &str) -> bool {
    match text.as_bytes() {
        [drive, b':'] | [drive, b':', b'/' | b'\\', ..] => drive.is_ascii_alphabetic(),
        _ => text.starts_with(r"\\"),
    }
}

/// `c:\a`, `C:/a` and Git Bash's `/c/a` as `C:/a`, which any system can take apart.
fn windows_spelling(text: &str) -> String {
    let text = text.strip_prefix(r"\\?\").filter(|rest| is_windows_path(rest)).unwrap_or(text);
    if let Some(rest) = text.strip_prefix(r"\\") {
        // A server and its share are one name.
        return format!(r"\\{}", rest.replace('\\', "/").replacen('/', r"\", 1));
    }
    let text = text.replace('\\', "/");
    match text.as_bytes() {
        [b'/', drive] | [b'/', drive, b'/', ..] | [drive, b':', b'/', ..]
            if drive.is_ascii_alphabetic() =>
        {
            let rest = text.get(3..).unwrap_or_default();
            format!("{}:/{rest}", char::from(drive.to_ascii_uppercase()))
        }
        _ => text,
    }
}

/// In a pattern, a backslash stands in brackets. On Windows it parts folders all the same.
fn windows_pattern(pattern: &str) -> String {
    windows_spelling(&pattern.replace(r"[\]", r"\"))
}
