//! Versions as `list`, `search` and `lost` print them.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;

use super::Context;
use crate::content::Digest;
use crate::timeline::{Action, Fidelity, GitMove, Timeline, Version};
use crate::words::{Words, pad};

/// A version in JSON. A loss with no copy has a path and nulls.
#[derive(Default, Serialize)]
pub struct VersionJson<'t> {
    id: Option<&'t str>,
    path: Option<Cow<'t, str>>,
    guessed_paths: Vec<Cow<'t, str>>,
    time: Option<Timestamp>,
    size: Option<u64>,
    sha256: Option<Digest>,
    fidelity: Option<Fidelity>,
    sources: Vec<&'static str>,
}

impl<'t> VersionJson<'t> {
    pub fn new(timeline: &Timeline, version: &'t Version) -> Self {
        let mut sources: Vec<_> =
            version.stores().into_iter().map(|store| timeline.store(store).source).collect();
        sources.sort_unstable();
        sources.dedup();
        Self {
            id: Some(version.id.as_str()),
            path: version.path.as_deref().map(Path::to_string_lossy),
            guessed_paths: version
                .guessed_paths
                .iter()
                .map(|guess| guess.to_string_lossy())
                .collect(),
            time: Some(version.time()),
            size: Some(version.content.size()),
            sha256: Some(version.content.digest()),
            fidelity: Some(version.fidelity),
            sources,
        }
    }

    /// The file may have been renamed since the copy was taken.
    pub fn at(self, path: Option<&'t Path>) -> Self {
        Self { path: path.map(Path::to_string_lossy), ..self }
    }
}

pub fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

pub fn version_line(
    Context { words, .. }: &Context,
    timeline: &Timeline,
    version: &Version,
) -> String {
    let (time, size) = (words.moment(version.time()), words.size(version.content.size()));
    let (name, stores) = (words.version_name(version), words.stores_of(timeline, version));
    format!(
        "{:14}  {time}  {}  {size:>10}  {name}  ({stores})",
        version.id,
        fidelity_column(words, version)
    )
}

pub fn fidelity_column(words: &Words, version: &Version) -> String {
    pad(&words.fidelity(version.fidelity), words.fidelity_width())
}

/// An action's name in JSON, with its shell command or git's own record of what it did.
pub fn action_name(action: &Action) -> (&'static str, Option<&str>) {
    match action {
        Action::Ran(command) => ("command", Some(command)),
        Action::Created => ("create", None),
        Action::Edited => ("edit", None),
        Action::Overwrote(_) => ("overwrite", None),
        Action::Deleted | Action::SawDeletion => ("delete", None),
        Action::Rewound => ("rewind", None),
        Action::Restored => ("restore", None),
        Action::Git(GitMove::Reset, message) => ("reset", Some(message)),
        Action::Git(GitMove::Checkout, message) => ("checkout", Some(message)),
        Action::Git(GitMove::Rebase, message) => ("rebase", Some(message)),
        Action::Git(GitMove::Stash, message) => ("stash", Some(message)),
        Action::Git(GitMove::Merge, message) => ("merge", Some(message)),
    }
}
