//! What is known of one file at the point that a replay has reached.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hashbrown::HashSet;
use jiff::{SignedDuration, Timestamp};
use memchr::memchr_iter;

use super::rebuild::{Chain, Link, LooseEdit};
use crate::agents::{Backup, Before, Edit, FileDiff, FileText, NumberedLines, Patch, Scope, Shown};
use crate::content::{Content, Digest, Tolerance};
use crate::disk;
use crate::sources::Reporter;
use crate::text::without_returns;
use crate::timeline::{
    CLOCK_TICK, CallId, CopyKind, Fact, Fidelity, HadRead, Says, Side, Sighting,
};

const BOM: char = '\u{feff}';

/// The main agent of a session, or one of its subagents. Each has its own idea of a file.
type Reader = Option<Arc<str>>;

/// A place in a session: on one side of a call, or within it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct When {
    pub time: Timestamp,
    pub order: u32,
    pub side: Side,
    pub call: Option<CallId>,
}

impl When {
    pub fn new(time: Timestamp, order: u32, call: Option<CallId>) -> Self {
        Self { time, order, side: Side::Before, call }
    }

    pub fn on(&self, side: Side) -> Self {
        Self { side, ..*self }
    }

    pub fn during(&self, part: usize) -> Self {
        self.on(Side::During(part.try_into().unwrap_or(u32::MAX)))
    }

    pub fn fact(&self, path: PathBuf, says: Says) -> Fact {
        Fact { order: self.order, call: self.named_call(), ..Fact::new(path, self.time, says) }
    }

    pub fn sighting(&self, path: &Path, fidelity: Fidelity, kind: CopyKind) -> Sighting {
        let (order, call) = (self.order, self.named_call());
        Sighting { fidelity, kind, order, call, ..Sighting::new(path.to_owned(), self.time) }
    }

    fn named_call(&self) -> Option<(CallId, Side)> {
        Some((self.call?, self.side))
    }
}

pub struct File<'a> {
    store: Reporter<'a>,
    path: PathBuf,
    known: Option<Known>,
    /// Whether it is there, if the session has shown that.
    pub exists: Option<bool>,
    /// Lines of a state that is not known as a whole, and when the last of them were seen.
    /// They wait, as the rest may follow.
    lines: Option<(NumberedLines, When)>,
    /// A copy that was taken for a change. It waits to learn on which side of that it lies.
    backup: Option<Backup>,
    read: LinesRead,
    /// The client's own hashes of the file, which prove a text exact.
    pub hashes: Vec<Digest>,
    /// Edits to states that this session does not know, and the breaks between them.
    chain: Chain,
}

/// The present state, as the base for the next edit.
#[derive(Clone)]
pub struct Known {
    /// With bare newlines, if `crlf` is set.
    text: String,
    /// Whether every line ended in CRLF. Edits keep it so.
    crlf: bool,
    content: Content,
    tolerance: Tolerance,
    since: When,
    seen_by: Option<Reader>,
}

/// What an edit led to.
pub enum Edited {
    Text(FileText),
    Loose(Arc<LooseEdit>),
}

#[derive(Default)]
struct LinesRead {
    is_all: bool,
    numbers: HashSet<usize>,
    /// The longest passage that came without numbers. Such passages may overlap any other.
    unnumbered: usize,
    /// It was printed among other things.
    is_unsure: bool,
}

impl<'a> File<'a> {
    pub fn new(store: Reporter<'a>, path: PathBuf) -> Self {
        let (known, exists, lines, backup, read, hashes, chain) = Default::default();
        Self { store, path, known, exists, lines, backup, read, hashes, chain }
    }

    pub fn backed_up(&mut self, mut backup: Backup) {
        let when = When::new(backup.sighting.time, backup.sighting.order, None);
        self.release_backup(None);
        if self.known.as_ref().is_none_or(|known| known.since.time <= when.time) {
            match backup.text.take() {
                Some(text) => self.learn(text, backup.content.clone(), Tolerance::LineEnds, &when),
                None => self.forget(),
            }
        }
        self.exists = Some(true);
        self.backup = Some(backup);
    }

    pub fn shown(&mut self, shown: Shown, reader: &Reader, when: &When) {
        self.exists = Some(true);
        match shown {
            Shown::Lines(lines) => {
                self.read.numbers.extend(lines.numbers());
                self.read.is_all |= lines.total().is_some_and(|it| self.read.numbers.len() >= it);
                return self.held_lines(lines, when);
            }
            Shown::Somewhere(text) => {
                self.read.unnumbered = self.read.unnumbered.max(text.lines().count());
                return self.held_somewhere(&text, when);
            }
            Shown::Whole(text) => self.held(text, when, CopyKind::OnDisk),
            Shown::Trimmed(text) => self.held(self.untrimmed(&text), when, CopyKind::OnDisk),
            Shown::Bytes(content, fidelity) => {
                self.forget();
                self.report(content, when.sighting(&self.path, fidelity, CopyKind::OnDisk));
            }
        }
        self.read.is_all = true;
        self.seen_by(reader);
    }

    /// The client noticed a change. What we know stands only if it is news to that reader too.
    pub fn noticed(
        &mut self,
        lines: NumberedLines,
        utf16_length: Option<usize>,
        by: &Reader,
        when: &When,
    ) {
        let is_that_change = self.known.as_ref().is_some_and(|known| {
            let length = || known.text.trim_start_matches(BOM).encode_utf16().count();
            known.seen_by.as_ref() != Some(by)
                && utf16_length.is_none_or(|it| it.abs_diff(length()) <= 1)
        });
        if !is_that_change {
            self.changed_unseen();
        }
        self.held_lines(lines, when);
        self.seen_by(by);
    }

    pub fn write(&mut self, before: Before, text: FileText, patch: &Patch, [from, to]: [&When; 2]) {
        let before = match before {
            Before::File if self.text().is_some_and(|it| patch.leads(it, &text.text)) => {
                self.state().map_or(Before::File, Before::Text)
            }
            Before::File if !patch.is_empty() => {
                let old = patch.turn(&without_returns(&text.text), Side::After);
                old.map_or(Before::File, |it| {
                    Before::Text(FileText::rebuilt(it, Tolerance::WhiteSpace))
                })
            }
            before => before,
        };
        self.about_to_change(before, Some(&text), [from, to]);
        self.read.is_all = true;
        self.held(text, to, CopyKind::OnDisk);
    }

    pub fn delete(&mut self, before: Before, when: &When) {
        self.about_to_change(before, None, [when, when]);
        self.changed_unseen();
        self.exists = Some(false);
    }

    /// Reports what the file held before an edit. What came of it is for the file at `destination`.
    pub fn edit(
        &mut self,
        before: Before,
        edit: Edit,
        destination: &Path,
        sides: [&When; 2],
    ) -> Edited {
        let replay = |text: &str, tolerance| match &edit.result {
            Some(result) => Some(FileText::decoded(result)),
            None => edit.turn(text, Side::Before, tolerance),
        };
        let (before, after) = match before {
            Before::Text(old) => {
                let bare =
                    if is_crlf(&old.text) { &*without_returns(&old.text) } else { &old.text };
                let after = replay(bare, old.tolerance);
                (Before::Text(old), after)
            }
            _ if edit.result.is_some() || matches!(before, Before::Nothing) => {
                (before, replay("", Tolerance::LineEnds))
            }
            _ => {
                self.complete_lines(&edit.patch);
                let after = self.known.as_ref().and_then(|it| replay(&it.text, it.tolerance));
                (after.as_ref().and_then(|_| self.state()).map_or(before, Before::Text), after)
            }
        };
        let has_before = matches!(before, Before::Text(_) | Before::Nothing);
        let loose = || LooseEdit { has_before, ..self.loose(edit, destination, sides) };
        let mut edited = after.map_or_else(|| Edited::Loose(loose().into()), Edited::Text);
        let after = if let Edited::Text(text) = &edited { Some(text) } else { None };
        self.about_to_change(before, after, sides);
        if destination != self.path {
            match edited {
                Edited::Text(text) if self.has_crlf() => edited = Edited::Text(with_crlf(text)),
                Edited::Loose(ref edit) => self.link(edit.clone()),
                Edited::Text(_) => {}
            }
            self.changed_unseen();
            self.exists = Some(false);
        }
        edited
    }

    pub fn edited(&mut self, edited: Edited, when: &When) {
        match edited {
            Edited::Text(text) => self.held(text, when, CopyKind::OnDisk),
            Edited::Loose(edit) => self.link(edit),
        }
    }

    /// The client's account of a command. `base` is what we knew when that began.
    pub fn diffed(&mut self, diff: FileDiff, base: Option<FileText>, when: &When) {
        let (patch, end) = (&diff.patch, when.on(Side::After));
        // Some clients do not mark a missing final newline.
        let shown =
            |text| FileText { tolerance: Tolerance::WhiteSpace, ..FileText::without_returns(text) };
        let is_all = diff.is_created || diff.is_deleted || patch.spans_the_file();
        let spelled = is_all.then(|| patch.excerpt(Side::Before).0);
        let length = spelled.as_ref().map(|text| text.lines().count());
        let bases = [base, self.state(), spelled.map(shown)].into_iter().flatten();
        let mut bases = bases
            .filter(|it| !patch.is_empty() && length.is_none_or(|n| n == it.text.lines().count()));
        let sides = bases.find_map(|old| {
            Some((FileText { text: patch.turn(&old.text, Side::Before)?, ..old.clone() }, old))
        });
        let (after, before) = sides.unzip();
        let before = before.map_or(Before::File, Before::Text);
        let before = if diff.is_created { Before::Nothing } else { before };
        self.about_to_change(before, None, [when, &end]);
        match after.filter(|_| !diff.is_deleted) {
            Some(after) => self.held(after, &end, CopyKind::OnDisk),
            None if diff.is_deleted || patch.is_empty() => self.changed_unseen(),
            None => self.link(self.loose(diff.patch.into(), &self.path, [when, &end]).into()),
        }
        self.exists = Some(!diff.is_deleted);
    }

    /// A command spelled out this text and put it in the file, or at its end.
    pub fn spelled(&mut self, text: String, appends: bool, sides @ [_, end]: [&When; 2]) {
        // Nothing confirms what the text was added to, so that must be from the same script.
        let is_fresh =
            |it: &Known| it.since.call.is_some() && it.since.order == end.order && !it.crlf;
        let has_base = self.exists == Some(true) && self.known.as_ref().is_some_and(is_fresh);
        let state = match self.state().filter(|_| has_base) {
            _ if !appends => FileText::decoded(text),
            Some(base) => FileText { text: base.text + &text, ..base },
            None => {
                let edit = Edit::default().replacing("", text, Scope::End);
                return self.link(self.loose(edit, &self.path, sides).into());
            }
        };
        self.changed_unseen();
        self.read.is_all |= !appends;
        self.held(state, end, CopyKind::OnDisk);
    }

    /// What we know of the file, for a command to take to another name.
    pub fn known(&self) -> Option<Known> {
        self.known.clone()
    }

    /// It may hold this now. That is no evidence, and serves only as the base for an edit that fits.
    pub fn may_hold(&mut self, known: Known, when: &When) {
        self.known = Some(Known { since: When { call: None, ..*when }, ..known });
    }

    /// The reader now knows as much as we do.
    pub fn seen_by(&mut self, reader: &Reader) {
        if let Some(known) = &mut self.known {
            known.seen_by = Some(reader.clone());
        }
    }

    pub fn may_have_been_read(&mut self) {
        self.read.is_unsure = true;
    }

    pub fn had_read(&self, logs_every_read: bool) -> HadRead {
        match self.read.numbers.len().max(self.read.unnumbered) {
            _ if self.read.is_all => HadRead::All,
            _ if self.read.is_unsure => HadRead::Unknown,
            0 if !logs_every_read => HadRead::Unknown,
            lines => HadRead::Lines(lines),
        }
    }

    /// Whether it was there when a call began. Where the session has not seen it, the file's
    /// own age can tell: some logs call an overwrite an addition.
    pub fn was_there(&self, began: Timestamp, ended: Timestamp) -> Option<bool> {
        self.exists.filter(|exists| *exists).or_else(|| {
            let made = disk::created(&self.path.symlink_metadata().ok()?)?;
            match began.duration_since(made) {
                age if age > SignedDuration::from_secs(1) => Some(true),
                age => (age < CLOCK_TICK && made <= ended).then_some(false),
            }
        })
    }

    /// The file may have changed in a way that was not recorded, so nothing is replayed across now.
    pub fn changed_unseen(&mut self) {
        self.forget();
        if let Some((when, Link::Edit(_))) = self.chain.last() {
            self.chain.push((*when, Link::Broken));
        }
    }

    pub fn forget_older_than(&mut self, time: Timestamp) {
        if self.known.as_ref().is_none_or(|known| known.since.time < time) {
            self.forget();
        }
    }

    /// Reports whatever is still waiting, and returns the edits that lack a base.
    pub fn finish(mut self) -> Option<(PathBuf, Chain)> {
        self.release_backup(None);
        self.release_lines();
        let has_edits = self.chain.iter().any(|(_, link)| link.is_edit());
        has_edits.then_some((self.path, self.chain))
    }

    /// The known text, as evidence that is no better than a replay.
    pub fn state(&self) -> Option<FileText> {
        self.known.as_ref().map(|known| FileText::rebuilt(known.text.clone(), known.tolerance))
    }

    /// Reports a copy that was taken for a change. If that is this call, the copy names it.
    pub fn release_backup(&mut self, call: Option<&When>) {
        let Some(Backup { store, content, mut sighting, .. }) = self.backup.take() else { return };
        let is_for_it = |when: &&When| when.order == sighting.order;
        if let Some(when) =
            call.filter(is_for_it).filter(|_| sighting.kind == CopyKind::BeforeChange)
        {
            sighting.call = when.named_call();
            if when.side == Side::After {
                (sighting.time, sighting.kind) = (when.time, CopyKind::OnDisk);
            }
        }
        Reporter::new(self.store.collector, store).saw(content, sighting);
    }

    fn text(&self) -> Option<&str> {
        self.known.as_ref().map(|known| known.text.as_str())
    }

    fn has_crlf(&self) -> bool {
        self.known.as_ref().is_some_and(|known| known.crlf)
    }

    fn about_to_change(
        &mut self,
        before: Before,
        after: Option<&FileText>,
        [from, to]: [&When; 2],
    ) {
        // Old clients took their first copy when the change had already been made.
        let is_copy = |state: &FileText| {
            let known = self.known.as_ref();
            known.is_some_and(|it| it.is_logged_as(&without_returns(&state.text)))
        };
        let is_of_before = || matches!(&before, Before::Text(old) if is_copy(old));
        let is_late = self.backup.is_some() && after.is_some_and(is_copy) && !is_of_before();
        self.release_backup(Some(if is_late { to } else { from }));
        match before {
            Before::Unknown => {}
            Before::Nothing => self.store.fact(from.fact(self.path.clone(), Says::Absent)),
            Before::File => self.store.fact(from.fact(self.path.clone(), Says::Existed)),
            Before::Part(text) => self.held_somewhere(&text, from),
            Before::Text(text) => self.held(text, from, CopyKind::BeforeChange),
        }
        self.release_lines();
    }

    fn loose(&self, edit: Edit, destination: &Path, [start, end]: [&When; 2]) -> LooseEdit {
        let sides = [(self.path.clone(), *start), (destination.into(), *end)];
        let pages = self.lines.as_ref().map(|(lines, _)| lines.clone()).unwrap_or_default();
        LooseEdit { store: self.store.id(), sides, edit, pages, has_before: false }
    }

    fn link(&mut self, edit: Arc<LooseEdit>) {
        self.forget();
        self.exists = Some(true);
        self.chain.push((edit.moment(), Link::Edit(edit)));
    }

    fn forget(&mut self) {
        self.release_lines();
        self.chain.extend(self.known.take().map(|known| (known.since, Link::Broken)));
    }

    fn held(&mut self, state: FileText, when: &When, kind: CopyKind) {
        let (fidelity, tolerance) = (state.fidelity, state.tolerance);
        let is_same = |known: &&mut Known| match state.has_line_ends {
            true => known.content.size() == state.text.len() as u64 && known.text == state.text,
            false => known.is_logged_as(&state.text),
        };
        let content = if let Some(known) = self.known.as_mut().filter(is_same) {
            known.since = *when;
            known.content.clone()
        } else {
            let FileText { text, .. } = if self.has_crlf() { with_crlf(state) } else { state };
            let content = self.keep(&text);
            self.learn(text, content.clone(), tolerance, when);
            content
        };
        self.exists = Some(true);
        self.report(content, Sighting { tolerance, ..when.sighting(&self.path, fidelity, kind) });
    }

    /// The whole file, from an output that lacks the white space at its ends.
    fn untrimmed(&self, text: &str) -> FileText {
        let bare = without_returns(text);
        if let Some(known) = self.text().filter(|known| known.trim() == bare.trim()) {
            return FileText::without_returns(known.to_owned());
        }
        let line_end = if bare.len() < text.len() { "\r\n" } else { "\n" };
        let text = [text.trim_end_matches(['\r', '\n']), line_end].concat();
        FileText { tolerance: Tolerance::WhiteSpace, ..FileText::without_returns(text) }
    }

    fn held_lines(&mut self, lines: NumberedLines, when: &When) {
        if lines.is_empty() || self.text().is_some_and(|text| lines.fit(text)) {
            return;
        }
        let earlier = self.lines.take_if(|(earlier, _)| earlier.agree_with(&lines));
        let mut all = earlier.map(|(earlier, _)| earlier).unwrap_or_default();
        self.forget();
        all.add(lines);
        match all.whole() {
            Some(text) => {
                self.held(FileText::rebuilt(text, Tolerance::LineEnds), when, CopyKind::OnDisk)
            }
            None => self.lines = Some((all, *when)),
        }
    }

    /// A patch's own lines may be just those that were missing from the pages read.
    fn complete_lines(&mut self, patch: &Patch) {
        if let Some((_, when)) = self.lines.as_ref().filter(|(it, _)| it.total().is_some()) {
            self.held_lines(NumberedLines::of_patch(patch, Side::Before), &when.clone());
        }
    }

    fn held_somewhere(&self, text: &str, when: &When) {
        let is_old_news = |known: &str| text.lines().all(|line| known.contains(line.trim()));
        if !text.trim().is_empty() && !self.text().is_some_and(is_old_news) {
            let content = self.store.collector.contents.derived(text.as_bytes());
            self.report(content, when.sighting(&self.path, Fidelity::Partial, CopyKind::OnDisk));
        }
    }

    fn keep(&self, text: &str) -> Content {
        let contents = &self.store.collector.contents;
        // The known text is the known bytes, unless carriage returns were taken out of it.
        match self.known.as_ref().filter(|it| it.content.size() == it.text.len() as u64) {
            Some(base) => {
                contents.derived_from(text.as_bytes(), &base.content, base.text.as_bytes())
            }
            None => contents.derived(text.as_bytes()),
        }
    }

    fn learn(&mut self, text: String, content: Content, tolerance: Tolerance, when: &When) {
        let (text, crlf) = without_crlf(text);
        self.lines.take_if(|(lines, _)| lines.fit(&text));
        self.release_lines();
        let same = self.known.take().filter(|known| known.text == text);
        let seen_by = same.and_then(|known| known.seen_by);
        self.known = Some(Known { text, crlf, content, tolerance, since: *when, seen_by });
    }

    fn release_lines(&mut self) {
        if let Some((lines, when)) = self.lines.take() {
            report_lines(
                self.store,
                lines,
                when.sighting(&self.path, Fidelity::Partial, CopyKind::OnDisk),
            );
        }
    }

    fn report(&self, content: Content, mut sighting: Sighting) {
        if self.hashes.contains(&content.digest()) {
            sighting.fidelity = Fidelity::Exact;
        }
        self.store.saw(content, sighting);
    }
}

impl Known {
    fn is_logged_as(&self, text: &str) -> bool {
        self.text == text || self.text.strip_prefix(BOM) == Some(text)
    }
}

pub fn report_lines(store: Reporter, lines: NumberedLines, sighting: Sighting) {
    let (text, excerpt) = lines.into_excerpt();
    if !text.trim().is_empty() {
        let content = store.collector.contents.derived(text.as_bytes());
        store.saw(content, Sighting { excerpt: Some(Arc::new(excerpt)), ..sighting });
    }
}

/// Gives a text whose every line ends in CRLF bare newlines, and says whether it did.
pub fn without_crlf(text: String) -> (String, bool) {
    if is_crlf(&text) { (without_returns(&text).into(), true) } else { (text, false) }
}

fn is_crlf(text: &str) -> bool {
    let mut ends = memchr_iter(b'\n', text.as_bytes()).map(|at| text[..at].ends_with('\r'));
    ends.next() == Some(true) && ends.all(|it| it)
}

/// The text as it is in a file whose lines end in CRLF, unless it has line ends of its own.
pub fn with_crlf(state: FileText) -> FileText {
    if state.has_line_ends {
        return state;
    }
    let text = without_returns(&state.text).replace('\n', "\r\n");
    FileText { text, has_line_ends: true, ..state }
}
