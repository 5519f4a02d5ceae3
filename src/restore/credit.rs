//! How much of the difference between two copies was a step's doing.
//!
//! If the copy before a command is not from the call itself, someone may have typed in between.
//! The command is then credited only with what it can explain, and the rest stays.

use super::file_data::FileData;
use super::merge::{Reversal, raw_text, reverse};
use super::request::Caveat;
use crate::content::Content;
use crate::diff::{Merge, RawText, holes, page_length};
use crate::history::{Bytes, Change, FileChange, Holds};
use crate::shell::{Flow, Script, Word};
use crate::timeline::Effect;
use crate::{disk, text};

/// These name a file without passing its text on.
const BLIND_PROGRAMS: &str = "cp mv rm ln tee git touch curl wget Copy-Item Move-Item";
/// How much of a line is quoted, for its writer to know it by.
const QUOTED_BYTES: usize = 60;

/// Changes to a file's contents as far as their steps explain them.
struct Credited {
    change: Change,
    /// Lines that came, and that nothing explains.
    additions: Vec<String>,
    /// Lines that came cannot be told from those that the steps changed.
    is_mingled: bool,
    /// All that was changed or removed is put down to the steps, for want of a better copy.
    is_presumed: bool,
}

/// What a file that holds `now` becomes without these changes, and the changes to its contents.
pub fn undone(changes: &[&FileChange], now: Option<&FileData>) -> (Reversal, Vec<Change>) {
    let in_file: Vec<_> = changes.iter().copied().filter(|it| !it.is_only_a_move()).collect();
    // Two changes that follow each other need no known state between them.
    let runs =
        in_file.chunk_by(|a, b| a.order.1 + 1 == b.order.1 && a.change.after == Holds::Unknown);
    let (whole, credited): (Vec<_>, Vec<_>) = runs
        .map(|run| {
            let (before, after) = (&run[0].change.before, &run[run.len() - 1].change.after);
            let whole = Change { before: before.clone(), after: after.clone() };
            (whole.clone(), Credited::of(run, &whole).unwrap_or_else(|| Credited::all(whole)))
        })
        .unzip();

    let additions: Vec<_> = credited.iter().flat_map(|it| &it.additions).collect();
    let explains_nothing = !additions.is_empty()
        && in_file.len() == changes.len()
        && credited.iter().all(|it| it.change.before.is_same_as(&it.change.after));
    if explains_nothing || credited.iter().any(|it| it.is_mingled) {
        let mut reversal = reverse(&whole, now);
        reversal.caveats.push(Caveat::HoldsOtherWork);
        return (reversal, whole);
    }
    let mut reversal = reverse(&Vec::from_iter(credited.iter().map(|it| it.change.clone())), now);
    if let Some(first) = additions.iter().find(|line| !line.trim().is_empty()).map(|it| it.trim()) {
        let start = first[..first.floor_char_boundary(QUOTED_BYTES)].to_owned();
        reversal.caveats.push(Caveat::AdditionsStay(additions.len(), start));
        reversal.is_merged = true;
    }
    let unseen = in_file.iter().find_map(|it| it.unseen_since);
    reversal.caveats.extend(
        unseen.filter(|_| credited.iter().any(|it| it.is_presumed)).map(Caveat::CopyIsOlder),
    );
    (reversal, whole)
}

impl Credited {
    fn all(change: Change) -> Self {
        Self { change, additions: Vec::new(), is_mingled: false, is_presumed: false }
    }

    /// Nothing, if there is no room for doubt.
    fn of(run: &[&FileChange], whole: &Change) -> Option<Self> {
        let before = whole.before.bytes().filter(|_| whole.after != Holds::Nothing)?;
        let scripts: Vec<_> = run.iter().map(|it| script_that_keeps_text(it)).collect();
        let is_exact = run[0].is_exact && run.len() == 1 && whole.after != Holds::Unknown;
        if is_exact || scripts.iter().all(Option::is_none) {
            return None;
        }
        let old = raw_text(before)?;
        let edited =
            run.iter().zip(&scripts).try_fold(before.content.load().ok()?, |text, (it, script)| {
                script.as_ref()?.edited(disk::name(&it.path), text)
            });
        let edited =
            edited.map(|bytes| before.with(bytes)).filter(|it| it.content != before.content);
        let Some(after) = whole.after.bytes() else {
            return Some(Self::all(Change { after: Holds::Bytes(edited?), ..whole.clone() }));
        };
        let new = raw_text(after)?;
        edited
            .and_then(|it| Self::spelled_out(whole, it, &old, &new))
            .or_else(|| Self::presumed(whole, &old, &new))
    }

    /// The commands say what they made of the copy. That holds if the file then had all of it.
    fn spelled_out(whole: &Change, edited: Bytes, old: &RawText, new: &RawText) -> Option<Self> {
        let [result, old] = [raw_text(&edited)?, old.clone()].map(|it| it.saved_like(new));
        let merged = Merge {
            good: &result.lines(),
            base: &old.lines(),
            today: &new.lines(),
            accident: None,
        }
        .all();
        let with_edits = new.with_body(&old, merged.splices, &result)?;
        if merged.has_conflict || with_edits != whole.after.bytes()?.content.load().ok()? {
            return None;
        }
        let change = Change { after: Holds::Bytes(edited), ..whole.clone() };
        Some(Self { additions: shown(&result.lacking(new)), ..Self::all(change) })
    }

    /// A script changed and removed lines. The passages that came are put into the copy before it.
    fn presumed(whole: &Change, old: &RawText, new: &RawText) -> Option<Self> {
        let new = new.clone().saved_like(old);
        let (old_lines, new_lines, came) = (old.lines(), new.lines(), old.lacking(&new));
        let (mut credited, mut splices) =
            (Self { is_presumed: true, ..Self::all(whole.clone()) }, Vec::new());
        let came: hashbrown::HashSet<_> = came.iter().map(|line| line.trim_ascii()).collect();
        for hole in holes(&old_lines, &new_lines) {
            let (added, replaced) =
                (&new_lines[hole.lines.clone()], &old_lines[hole.instead.clone()]);
            if !added
                .iter()
                .any(|line| !line.trim_ascii().is_empty() && came.contains(line.trim_ascii()))
            {
                continue;
            }
            if page_length(replaced) == 0 || hole.place == hole.instead {
                credited.additions.extend(shown(added));
                splices.push(hole.splice(&new_lines));
            } else {
                credited.is_mingled |= page_length(added) > page_length(replaced);
            }
        }
        if !splices.is_empty() {
            let bytes = old.with_body(old, splices, &new)?;
            credited.change.before = Holds::Bytes(whole.before.bytes()?.with(bytes));
        }
        Some(credited)
    }
}

impl Bytes {
    fn with(&self, bytes: Vec<u8>) -> Self {
        Self { content: Content::from_bytes(bytes), id: None, ..self.clone() }
    }
}

/// The command that made a change, unless it wrote the file with no regard to what it held.
fn script_that_keeps_text(change: &FileChange) -> Option<Script> {
    let (event, effect) = change.cause.as_ref()?;
    let (command, script) = (event.command()?, event.script()?);
    let is_it =
        |word: &Word| word.spelling().rsplit(['/', '\\']).next() == Some(disk::name(&change.path));
    // As in `sort list > new && mv new list`.
    let is_read_first = script.commands.iter().find_map(|command| {
        match command.redirects.iter().find(|it| is_it(&it.file)) {
            Some(redirect) => Some(redirect.flow == Flow::Read),
            None => command.arguments().iter().any(is_it).then(|| {
                command
                    .program()
                    .is_none_or(|it| BLIND_PROGRAMS.split(' ').all(|blind| blind != it))
            }),
        }
    });
    let keeps_text = match effect {
        Effect::Edits | Effect::Unknown => true,
        Effect::Replaces => is_read_first.unwrap_or(script.has_gaps || command.contains('$')),
        _ => false,
    };
    keeps_text.then_some(script)
}

fn shown(lines: &[&[u8]]) -> Vec<String> {
    lines.iter().map(|line| text::decode(line).unwrap_or_default().into()).collect()
}
