//! What the app is told, and what it asks for.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;

use super::dialog::{Order, Report, Watch};
use super::list::LostPassage;
use super::picture::Picture;
use super::state::{Detail, Notice, Results, Wanted};
use crate::diff::{Diff, Line, Paint};
use crate::restore::{Confirmed, Interrupted, Plan, Progress, Refusal};
use crate::search::Query;
use crate::timeline::Version;
use crate::writers::{Session, Survey};

/// A number in an answer is that of the request, so that late answers can be dropped.
pub enum Message {
    Input(crossterm::event::Event),
    TerminalGone,
    Clock(Timestamp),
    Scanned(Arc<Picture>),
    Searched(Results),
    Detailed(u64, Detail),
    Painted(Arc<Diff>, HashMap<Line, Paint>),
    Surveyed(Watch, Survey),
    Passages(PathBuf, Vec<Arc<LostPassage>>),
    Notice(Notice),
    Interrupted(Interrupted),
    Planned(Order, Box<Plan>),
    Progress(Progress),
    /// The gate stayed shut, and nothing was written.
    Refused(Refusal),
    Finished(Report),
    /// A copy could not be saved at the place that was typed.
    NotSaved(String),
}

pub enum Effect {
    Scan,
    Search {
        number: u64,
        query: Query,
        picture: Arc<Picture>,
    },
    Detail {
        number: u64,
        wanted: Wanted,
        picture: Arc<Picture>,
        as_document: bool,
    },
    Paint {
        diff: Arc<Diff>,
        file: Option<PathBuf>,
        lines: Vec<Line>,
    },
    /// Keep looking for writers, until another watch is asked for.
    Watch(Watch),
    Write(Job, Arc<Picture>),
    CancelWrite,
    Passages(PathBuf, Arc<Picture>),
    Clipboard(String),
    /// Open a copy in another program.
    View(Version),
    Quit,
}

/// Work that writes, or prepares to. One is done at a time.
pub enum Job {
    Plan(Order),
    Restore(Box<Confirmed>, Vec<u32>),
    Save(Order, PathBuf),
    Stop(Box<Session>),
    KeepLarge,
}
