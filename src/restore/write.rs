//! Making a new file, for a restore to stage or for `save` to leave.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{FileData, system};
use crate::content::LoadError;
use crate::timeline::Mode;

/// Creates `file`, with the owner and attributes of the one that it `replaces`.
pub(super) fn create(
    file: &Path,
    data: &FileData,
    replaces: Option<&Path>,
) -> Result<(), LoadError> {
    let bits = match data.mode {
        Some(Mode::Symlink) => return Ok(system::create_link(&data.content.load()?, file)?),
        Some(Mode::File(bits)) => Some(bits),
        None => None,
    };
    let open = system::create_new(file, bits)?;
    data.content.write_to(&open)?;
    system::dress(&open, bits, replaces);
    Ok(())
}

/// The folders that these files need and that do not exist, outermost first.
pub(super) fn missing_folders<'a>(files: impl Iterator<Item = &'a Path>) -> Vec<PathBuf> {
    let parents: BTreeSet<_> = files.filter_map(Path::parent).collect();
    let missing = parents.into_iter().flat_map(|parent| {
        parent.ancestors().take_while(|folder| folder.symlink_metadata().is_err())
    });
    missing.collect::<BTreeSet<_>>().into_iter().map(Path::to_owned).collect()
}
