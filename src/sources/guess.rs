//! Names for copies whose store does not prove where they came from.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::timeline::{Clue, KnownPaths, Lead, Name};

/// The store kept the last part of the path. Any known file of that name is a guess.
pub fn by_file_name(name: &OsStr) -> Name {
    Name::Clue(Arc::new(FileName(name.to_string_lossy().into_owned())))
}

/// The store gives a whole path, and it cannot be checked.
pub fn unproven(path: PathBuf) -> Name {
    Name::Clue(Arc::new(Unproven(path)))
}

#[derive(Debug)]
struct FileName(String);

impl Clue for FileName {
    fn label(&self) -> Option<String> {
        Some(self.0.clone())
    }

    fn follow(&self, known: &KnownPaths) -> Lead {
        Lead::Guesses(known.find("bare-file-name", |path| file_name(path.as_ref()), &self.0))
    }

    fn allows(&self, path: &Path) -> bool {
        file_name(path) == self.0
    }
}

#[derive(Debug)]
struct Unproven(PathBuf);

impl Clue for Unproven {
    fn label(&self) -> Option<String> {
        Some(file_name(&self.0))
    }

    fn follow(&self, _: &KnownPaths) -> Lead {
        Lead::Guesses(vec![self.0.clone()])
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
