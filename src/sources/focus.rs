//! What one question needs of the stores, so that the readers can set the rest aside.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashMap;
use parking_lot::Mutex;

use crate::{disk, document, text};

/// Whether UTF-8 text, or JSON that holds such text, may have a word. Only a no must be right.
pub type WordTest = Arc<dyn Fn(&[u8]) -> bool + Send + Sync>;

pub type PathTest = Box<dyn Fn(&Path) -> bool + Send + Sync>;

pub struct Focus {
    files: PathTest,
    /// Beginnings of the names of sources. Their stores are read whole, and their files are wanted.
    pub sources: Vec<String>,
    /// For a question about what was done to the files: whether a folder holds some of them.
    pub lies_above: Option<PathTest>,
    pub besides: Besides,
    /// Where each folder really is, if that is somewhere else.
    linked: Mutex<HashMap<PathBuf, Option<PathBuf>>>,
}

/// What is read besides the copies of the wanted files, the logs that name them, and nameless copies.
pub enum Besides {
    AllButLargeFiles,
    WhateverHolds(WordTest),
    /// A command can name a file in ways that only reading its log would show.
    LogsThatHold(WordTest),
}

impl Focus {
    pub fn new(files: impl Fn(&Path) -> bool + Send + Sync + 'static, besides: Besides) -> Self {
        let (sources, lies_above, linked) = Default::default();
        Self { files: Box::new(files), sources, lies_above, besides, linked }
    }

    pub fn wants_source(&self, source: &str) -> bool {
        self.sources.iter().any(|wanted| source.starts_with(wanted))
    }

    /// Whether what is done at a place bears on the question.
    pub fn is_affected_by(&self, place: &Path) -> bool {
        self.wants(place) || self.lies_above.as_ref().is_some_and(|lies_above| lies_above(place))
    }

    /// Whether a file is wanted, by this path or by the one that its folder's links lead to.
    pub fn wants(&self, file: &Path) -> bool {
        (self.files)(file) || self.through_links(file).is_some_and(|real| (self.files)(&real))
    }

    /// Whether a copy is of no use, to judge by its path alone.
    pub fn rules_out_by_name(&self, file: &Path) -> bool {
        matches!(self.besides, Besides::LogsThatHold(_)) && !self.wants(file)
    }

    /// The word that makes any copy wanted.
    pub fn word(&self) -> Option<&WordTest> {
        match &self.besides {
            Besides::WhateverHolds(word) => Some(word),
            _ => None,
        }
    }

    /// The word that makes a log wanted. Without one, they all are.
    pub fn word_in_logs(&self) -> Option<&WordTest> {
        match &self.besides {
            Besides::WhateverHolds(word) | Besides::LogsThatHold(word) => Some(word),
            Besides::AllButLargeFiles => None,
        }
    }

    /// Whether a copy lacks [`Self::word`], in every way that it can be read.
    pub fn rules_out_by_text(&self, bytes: &[u8]) -> bool {
        self.word().is_some_and(|word| {
            let holds = |_, text: &str| word(text.as_bytes()).then_some(());
            document::find_in_views(bytes, text::decode(bytes).as_deref(), holds).is_none()
        })
    }

    fn through_links(&self, file: &Path) -> Option<PathBuf> {
        let (folder, name) = file.parent().zip(file.file_name())?;
        let mut linked = self.linked.lock();
        let real = || Some(disk::real(folder)).filter(|real| real != folder);
        Some(linked.entry_ref(folder).or_insert_with(real).as_ref()?.join(name))
    }
}
