//! Reading the stores, with what is known so far every little while, and again when a log changes.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::Shared;
use crate::content::Contents;
use crate::disk;
use crate::restore;
use crate::scan::Scan;
use crate::timeline::{CLOCK_TICK, StoreKind, Timeline};
use crate::tui::message::{Effect, Message};
use crate::tui::rows::ScanResult;
use crate::tui::text::Ink;
use crate::vault::{self, RescueScope};
use crate::words::say;

/// The first loss to be shown is selected, and should be of the current folder.
const HEAD_START: Duration = Duration::from_millis(100);
const FIRST_PAUSE: Duration = Duration::from_millis(40);
/// Early results, and following an agent, take no more than about one part in this many of the time.
const PAUSE_FACTOR: u32 = 6;
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);
/// Short-lived evidence is copied no later than this, even if old history is still being read.
const RESCUE_AFTER: Duration = Duration::from_secs(2);
/// Dozens of large clones would otherwise fill the memory with old history.
const DEEP_PASS_BUDGET: Duration = Duration::from_secs(30);
/// No agent keeps its logs deeper in its folder than this.
const LOG_DEPTH: usize = 5;

struct Scanner<'s> {
    shared: &'s Shared,
    hidden: HashSet<PathBuf>,
    /// That of the last whole scan.
    timeline: Option<Arc<Timeline>>,
    /// When that scan began.
    began: jiff::Timestamp,
}

pub fn serve(shared: &Shared, requests: &Receiver<Effect>) {
    if let Some(restore) = restore::interrupted(&shared.context.host) {
        shared.answer(Message::Interrupted(restore));
    }
    let mut scanner =
        Scanner { shared, hidden: HashSet::new(), timeline: None, began: Default::default() };
    let mut pause = BETWEEN_LOOKS;
    loop {
        let (request, began) = (requests.recv_timeout(pause), Instant::now());
        match (request, scanner.timeline.clone()) {
            (Ok(Effect::Hide(losses)), Some(timeline)) => {
                scanner.hidden.extend(losses);
                scanner.show(timeline, true);
            }
            (Ok(_), _) => scanner.scan(),
            (Err(RecvTimeoutError::Timeout), _) if scanner.has_a_log_changed() => scanner.scan(),
            (Err(RecvTimeoutError::Timeout), _) => {}
            (Err(RecvTimeoutError::Disconnected), _) => return,
        }
        pause = BETWEEN_LOOKS.max(began.elapsed() * PAUSE_FACTOR);
    }
}

impl Scanner<'_> {
    fn scan(&mut self) {
        let Shared { context, index, deep, .. } = self.shared;
        self.began = jiff::Timestamp::now();
        let mut scan = Scan::new(context.host.clone(), Contents::observed_by([index.observer()]));
        scan.head_start = HEAD_START;
        let (running, finished) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                scan.run((!deep).then_some(DEEP_PASS_BUDGET));
                drop(running);
            });
            self.follow(&scan, &finished);
        });
        let timeline = Arc::new(scan.into_timeline());
        self.show(timeline.clone(), true);
        self.rescue(&timeline);
        self.timeline = Some(timeline);
    }

    /// Only the first scan shows early results: a later one has a whole result to stand in for it.
    fn follow(&self, scan: &Scan, finished: &Receiver<()>) {
        let (started, mut shown, mut pause) = (Instant::now(), 0, FIRST_PAUSE);
        let mut rescue_due = Some(started + RESCUE_AFTER);
        while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let began = Instant::now();
            if rescue_due.take_if(|due| *due <= began).is_some() {
                self.rescue(&scan.draft());
            }
            if self.timeline.is_none() && std::mem::replace(&mut shown, scan.progress()) != shown {
                self.show(scan.draft().into(), false);
                if began > started + 2 * HEAD_START {
                    pause = FIRST_PAUSE.max(began.elapsed() * PAUSE_FACTOR);
                }
            }
        }
    }

    fn show(&self, timeline: Arc<Timeline>, is_complete: bool) {
        let result = ScanResult::new(timeline, &self.hidden, is_complete, &self.shared.context);
        self.shared.answer(Message::Scanned(result.into()));
    }

    fn rescue(&self, timeline: &Timeline) {
        let (host, words) = (&self.shared.context.host, &self.shared.context.words);
        let notice = match vault::rescue(timeline, host, RescueScope::SmallFiles) {
            Ok(rescue) => {
                self.shared.answer(Message::AtRisk(rescue.skipped.len()));
                let count = Some(rescue.copied.len()).filter(|&count| count > 0);
                count.map(|count| Ink::Good.marked(say!(words, "notice-kept", count = count)))
            }
            Err(error) => Some(Ink::Caution.marked(words.vault_error(&error))),
        };
        notice.into_iter().for_each(|notice| self.shared.answer(Message::Notice(notice)));
    }

    fn has_a_log_changed(&self) -> bool {
        let stores = self.timeline.iter().flat_map(|it| &it.visits).map(|visit| &visit.store);
        let places = stores.filter(|store| store.kind == StoreKind::Conversation);
        let entries = places.flat_map(|it| walkdir::WalkDir::new(&it.place).max_depth(LOG_DEPTH));
        let mut written =
            entries.filter_map(|it| Some(disk::modified(&it.ok()?.path().metadata().ok()?)));
        let since = self.began - CLOCK_TICK;
        let now = jiff::Timestamp::now();
        written.any(|time| (since..=now).contains(&time))
    }
}
