//! Everything that the screen shows.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use ratatui::layout::Size;
use tui_input::Input;

use super::dialog::Dialog;
use super::list::{Anchor, Item, List, LostPassage};
use super::picture::Picture;
use super::preview::{Preview, Subject};
use super::step_diff::StepDiff;
use super::theme::Theme;
use crate::history::{Loss, Step};
use crate::host::Host;
use crate::search::{Found, Query};
use crate::timeline::{Filter, Version};
use crate::words::{Section, Words};
use crate::writers::Survey;

pub struct State {
    pub host: Arc<Host>,
    pub words: Arc<Words>,
    pub filter: Filter,
    pub theme: Theme,
    pub size: Size,
    pub now: Timestamp,

    pub picture: Arc<Picture>,
    /// Whether the stores are being read, for the first time or again.
    pub is_scanning: bool,
    pub survey: Survey,
    /// The file that the survey is about. Without one, it is about the current folder.
    pub watched: Option<PathBuf>,

    pub view: View,
    pub focus: Focus,
    pub search: Search,
    pub list: List,
    /// The row that the user chose in each view. Until they do, the likeliest one is selected.
    pub chosen: [Option<Anchor>; View::ALL.len()],
    /// The rows that show what is folded under them.
    pub opened: HashSet<Anchor>,
    /// The losses that the user wants out of sight for this run.
    pub dismissed: HashSet<Anchor>,
    /// The file whose past the Timeline shows in place of everything else.
    pub story: Option<Story>,
    /// The lines added and removed in the files of the steps that have been looked at.
    pub line_counts: HashMap<(String, usize), (usize, usize)>,
    pub ticked: Vec<Version>,
    /// The version that diffs start from, in place of the file on disk.
    pub pinned: Option<Version>,

    pub detail: Detail,
    /// What the detail is to show, and the number of the request for it.
    pub wanted: (Option<Wanted>, u64),
    pub awaits_detail: bool,
    pub awaits_paint: bool,
    pub shows_document: bool,
    /// How far the dialog, or a detail that is not a diff, has been scrolled.
    pub scroll: usize,

    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    pub has_written: bool,
    /// Shown when there is nothing more pressing to say.
    pub tip: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Lost,
    Timeline,
    Writers,
    Stores,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    List,
    Detail,
}

pub struct Search {
    pub input: Input,
    pub query: Query,
    /// Counts the searches that were asked for. Answers to earlier ones are dropped.
    pub number: u64,
    pub results: Option<Results>,
    /// The view that typing led away from.
    pub came_from: Option<View>,
}

pub struct Story {
    pub path: PathBuf,
    pub passages: Vec<Arc<LostPassage>>,
    /// The view and the row to go back to.
    pub came_from: (View, Option<Anchor>),
}

pub struct Results {
    pub number: u64,
    pub picture: Arc<Picture>,
    pub found: Vec<Found>,
    /// Whether near matches have been looked for too.
    pub complete: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Wanted {
    Diff(Box<Subject>),
    /// The page for a file that has no copy, or for a list with nothing in it.
    NoCopy(Option<PathBuf>),
    Step(WantedStep),
}

/// What a step did, to all its files or to the one at this place.
#[derive(Clone, Debug)]
pub struct WantedStep(pub Arc<Step>, pub Option<usize>);

impl PartialEq for WantedStep {
    fn eq(&self, other: &Self) -> bool {
        let key = |Self(step, file): &Self| (step.id.clone(), step.files.len(), *file);
        key(self) == key(other)
    }
}

pub enum Detail {
    Nothing,
    Diff(Box<Preview>),
    NoCopy(Vec<Section>),
    Step(StepDiff),
    Failed(String),
}

/// Shown until the next key.
pub enum Notice {
    Done(String),
    Problem(String),
}

impl View {
    pub const ALL: [Self; 4] = [Self::Lost, Self::Timeline, Self::Writers, Self::Stores];

    pub fn is_searched(self) -> bool {
        matches!(self, Self::Lost | Self::Timeline)
    }
}

impl Search {
    pub fn is_on(&self) -> bool {
        !self.query.is_empty()
    }
}

impl State {
    pub fn new(host: Arc<Host>, words: Arc<Words>, filter: Filter, size: Size) -> Self {
        let query = Query::new("", &host);
        Self {
            now: host.now(),
            host,
            words,
            filter,
            theme: Theme::default(),
            size,
            picture: Arc::default(),
            is_scanning: true,
            survey: Survey::default(),
            watched: None,
            view: View::Lost,
            focus: Focus::List,
            search: Search {
                input: Input::default(),
                query,
                number: 0,
                results: None,
                came_from: None,
            },
            list: List::default(),
            chosen: Default::default(),
            opened: HashSet::new(),
            dismissed: HashSet::new(),
            story: None,
            line_counts: HashMap::new(),
            ticked: Vec::new(),
            pinned: None,
            detail: Detail::Nothing,
            wanted: (None, 0),
            awaits_detail: false,
            awaits_paint: false,
            shows_document: false,
            scroll: 0,
            dialog: None,
            notice: None,
            has_written: false,
            tip: None,
        }
    }

    /// Whether the list is final: every store read, and the search answered in full.
    pub fn is_settled(&self) -> bool {
        let is_answered =
            |results: &Results| results.number == self.search.number && results.complete;
        !self.is_scanning
            && (!self.search.is_on() || self.search.results.as_ref().is_some_and(is_answered))
    }

    /// The diff, unless it is still that of the row that was selected before.
    pub fn preview(&self) -> Option<&Preview> {
        match &self.detail {
            Detail::Diff(preview) if !self.awaits_detail => Some(preview),
            _ => None,
        }
    }

    pub fn shows_diff(&self) -> bool {
        matches!(self.detail, Detail::Diff(_))
            && self
                .dialog
                .as_ref()
                .is_none_or(|dialog| matches!(dialog, Dialog::Review(review) if review.shows_diff))
    }

    /// How many ticked changes, or else ticked files, Enter would restore.
    pub fn tick_count(&self) -> usize {
        let changes = self.preview().map_or(0, |preview| preview.ticked.len());
        if changes > 0 { changes } else { self.ticked.len() }
    }

    pub fn can_go_back(&self) -> bool {
        self.focus == Focus::Detail
            || self.pinned.is_some()
            || self.story.is_some()
            || !self.search.input.value().is_empty()
            || !self.ticked.is_empty()
    }

    pub fn is_open(&self, row: &Anchor) -> bool {
        self.opened.contains(row)
    }

    /// Whether the selected row has others folded under it.
    pub fn can_open_row(&self) -> bool {
        self.list.item().is_some_and(Item::can_open)
            && self.list.anchor().is_some_and(|it| !self.is_open(&it))
    }

    pub fn is_dismissed(&self, loss: &Loss) -> bool {
        !self.dismissed.is_empty()
            && Anchor::of_loss(loss).is_some_and(|it| self.dismissed.contains(&it))
    }

    /// A path as short as it can be: from the current folder if it is in there.
    pub fn short_path(&self, path: &Path) -> String {
        match path.strip_prefix(&self.host.cwd) {
            Ok(below) if !below.as_os_str().is_empty() => self.words.full_path(below),
            _ => self.words.path(path),
        }
    }
}
