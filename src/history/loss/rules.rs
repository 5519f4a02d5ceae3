//! Accident or intent? One table decides, from nothing but the [`Signals`].

use super::limits::LONG_BEFORE;
use super::record::Certainty;
use super::signals::{By, GitKeeps, NameKind, Signals};
use super::taken::Shape::{self, Cut, Emptied, Gutted, Removed, Replaced, Reverted};
use crate::history::limits::ONE_SITTING;

/// The evidence that settles how a loss ranks. Each has its sentence in `losses.ftl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Removed,
    /// Work that no commit holds was thrown back.
    Discarded,
    /// Only a commit that no branch leads to any more has it.
    LeftBehind,
    Emptied,
    Gutted,
    PartGone,
    Placeholder,
    /// An agent wrote it anew, and had not read all of it.
    Unread,
    Overwritten,

    BuildOutput,
    Scratch,
    Backup,
    /// The prompt said to delete it.
    AskedFor,
    Moved,
    Stashed,
    /// The change was committed, or made by git, which keeps the old text.
    InGit,
    InLastCommit,
    /// A commit was amended or rebased, and other lines took the place of these.
    Amended,
    Edited,
    Saved,
    Rewritten,
    FewLines,
    /// A command removed it, if it was there.
    Unproven,
    SeenLongBefore,
    WorkWentOn,
    MostlyBack,
}

impl Reason {
    pub fn certainty(self) -> Certainty {
        match self {
            Self::Removed
            | Self::Discarded
            | Self::LeftBehind
            | Self::Emptied
            | Self::Gutted
            | Self::PartGone
            | Self::Placeholder
            | Self::Unread
            | Self::Overwritten => Certainty::Sure,
            _ => Certainty::Possible,
        }
    }

    pub fn is_sure(self) -> bool {
        self.certainty() == Certainty::Sure
    }
}

struct Rule {
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for readers and for the test"))]
    name: &'static str,
    reason: Reason,
    applies: fn(&Signals) -> bool,
}

const fn rule(name: &'static str, reason: Reason, applies: fn(&Signals) -> bool) -> Rule {
    Rule { name, reason, applies }
}

/// The first rule that applies wins, and nothing overrules it.
const RULES: &[Rule] = &[
    // Files that nobody meant to keep. A name alone proves nothing about one that someone typed.
    rule("in a temporary folder", Reason::Scratch, |s| s.is_in_temporary_folder),
    rule("named like build output", Reason::BuildOutput, |s| {
        s.name == Some(NameKind::BuildOutput) && (!s.was_typed || s.is_removed_by_name)
    }),
    rule("the agent's own, named like scratch", Reason::Scratch, |s| {
        s.name == Some(NameKind::Scratch)
            && s.is_agents_own
            && (!s.was_typed || s.is_removed_by_name)
    }),
    rule("never seen, named like scratch", Reason::Scratch, |s| {
        s.name == Some(NameKind::Scratch) && s.is_removed_by_name && !s.has_copy && !s.was_typed
    }),
    rule("the agent's own, used up", Reason::Scratch, |s| s.is_agents_own && s.was_used_up),
    rule("only programs' output went", Reason::Scratch, |s| s.only_output_went),
    rule("made again", Reason::BuildOutput, |s| s.is_remade && s.shape == Replaced),
    rule("a backup", Reason::Backup, |s| s.name == Some(NameKind::Backup) && s.shape == Removed),
    // Content that is safe somewhere.
    rule("stashed", Reason::Stashed, |s| s.git == GitKeeps::Stash),
    rule("settled in git", Reason::InGit, |s| s.git == GitKeeps::History),
    rule("amended", Reason::Amended, |s| s.git == GitKeeps::Successor),
    rule("removed by name, as committed", Reason::InLastCommit, |s| {
        s.git == GitKeeps::LastCommit && s.is_removed_by_name && !s.went_with_others
    }),
    rule("moved", Reason::Moved, |s| s.moved_to.is_some()),
    rule("mostly back", Reason::MostlyBack, |s| s.is_mostly_back),
    // Changes that somebody chose, or has lived with.
    rule("removed by name, as asked", Reason::AskedFor, |s| {
        s.is_removed_by_name && s.was_asked_for
    }),
    rule("edited by name", Reason::Edited, |s| s.by == By::Edit),
    rule("saved", Reason::Saved, |s| s.by == By::Save && !(s.shape == Emptied && s.is_last_change)),
    rule("written anew since", Reason::Rewritten, |s| s.was_rewritten_since),
    rule("work went on", Reason::WorkWentOn, |s| s.work_went_on),
    // All of a file, or of the work in it.
    rule("may never have been there", Reason::Unproven, |s| s.is_unproven),
    rule("left behind by git", Reason::LeftBehind, |s| s.git == GitKeeps::Unreachable),
    rule("gone at some time", Reason::SeenLongBefore, |s| {
        let is_stale = s.is_only_listed || (s.unseen_for > LONG_BEFORE && !s.folder_just_changed);
        s.shape == Removed && s.by == By::Unseen && is_stale && !s.is_tracked && !s.went_with_others
    }),
    rule("removed", Reason::Removed, |s| s.shape == Removed),
    rule("emptied", Reason::Emptied, |s| s.shape == Emptied),
    rule("thrown back", Reason::Discarded, |s| s.shape == Reverted),
    // Part of a file.
    rule("a few lines", Reason::FewLines, |s| s.shape == Shape::Touched),
    rule("a tiny file", Reason::FewLines, |s| {
        s.is_tiny && (matches!(s.by, By::Unseen | By::OlderFile) || s.git == GitKeeps::LastCommit)
    }),
    rule("not read to its end", Reason::Unread, |s| s.lines_read.is_some()),
    // What nothing saw may be the user's own work, in an editor that keeps no history.
    rule("unseen, and only cut down", Reason::Gutted, |s| {
        s.by == By::Unseen && s.shape == Gutted && s.adds_nothing
    }),
    rule("unseen for long", Reason::SeenLongBefore, |s| {
        s.by == By::Unseen && s.unseen_for > LONG_BEFORE
    }),
    rule("a placeholder", Reason::Placeholder, |s| s.has_placeholder),
    rule("unseen, with time to rewrite", Reason::Rewritten, |s| {
        s.by == By::Unseen && s.shape == Replaced && s.unseen_for > ONE_SITTING
    }),
    rule("unseen, with no lines to compare", Reason::Saved, |s| {
        s.by == By::Unseen && s.shape == Replaced && s.is_binary && !s.has_suspect
    }),
    rule("unseen cut", Reason::Saved, |s| s.by == By::Unseen && s.shape == Cut && !s.has_suspect),
    // A tiny file outside git may hold a key. In git it is a version or a setting.
    rule("typed anew", Reason::Rewritten, |s| {
        s.by == By::Typing && s.shape == Replaced && (!s.is_tiny || s.is_tracked)
    }),
    rule("typed anew, and longer", Reason::Rewritten, |s| {
        s.by == By::Typing && s.shape == Cut && s.is_longer
    }),
    rule("gutted", Reason::Gutted, |s| s.shape == Gutted),
    rule("cut", Reason::PartGone, |s| s.shape == Cut),
    rule("replaced", Reason::Overwritten, |s| s.shape == Replaced),
];

impl Signals {
    /// What no rule covers lost a large part and gained as much.
    pub fn reason(&self) -> Reason {
        self.rule().map_or(Reason::Rewritten, |rule| rule.reason)
    }

    pub fn is_sure(&self) -> bool {
        self.reason().is_sure()
    }

    fn rule(&self) -> Option<&'static Rule> {
        RULES.iter().find(|rule| (rule.applies)(self))
    }
}

#[cfg(test)]
mod tests {
    use jiff::SignedDuration;

    use super::*;

    const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);

    /// Each case starts from a file that an agent's command removed, and names the rule that wins.
    macro_rules! cases {
        ($($rule:literal $certainty:ident { $($field:ident $(: $value:expr)?),* })*) => {
            [$(($rule, Certainty::$certainty, Signals {
                $($field: cases!(@ $($value)?),)*
                ..Signals { by: By::Command, has_copy: true, ..Signals::default() }
            })),*]
        };
        (@) => { true };
        (@ $value:expr) => { $value };
    }

    #[test]
    fn each_rule_wins_where_it_should_and_nowhere_else() {
        use GitKeeps::{History, LastCommit, Stash, Successor, Unreachable};
        let (build, scratch) = (Some(NameKind::BuildOutput), Some(NameKind::Scratch));
        let cases = cases! {
            "in a temporary folder" Possible { is_in_temporary_folder, was_typed }
            "named like build output" Possible { name: build }
            "named like build output" Possible { name: build, was_typed, is_removed_by_name }
            "removed" Sure { name: build, was_typed }
            "the agent's own, named like scratch" Possible { name: scratch, is_agents_own }
            "removed" Sure { name: scratch, is_agents_own, was_typed }
            "never seen, named like scratch" Possible { name: scratch, is_removed_by_name, has_copy: false }
            "removed" Sure { name: scratch, is_removed_by_name }
            "the agent's own, used up" Possible { is_agents_own, was_used_up, was_typed }
            "only programs' output went" Possible { only_output_went }
            "made again" Possible { is_remade, shape: Replaced }
            "emptied" Sure { is_remade, shape: Emptied }
            "a backup" Possible { name: Some(NameKind::Backup) }
            "stashed" Possible { git: Stash, shape: Reverted }
            "settled in git" Possible { git: History }
            "amended" Possible { git: Successor, shape: Replaced }
            "removed by name, as committed" Possible { git: LastCommit, is_removed_by_name }
            "removed" Sure { git: LastCommit, is_removed_by_name, went_with_others }
            "removed" Sure { git: LastCommit }
            "moved" Possible { moved_to: Some("rest.md".into()), shape: Cut }
            "mostly back" Possible { is_mostly_back }
            "removed by name, as asked" Possible { is_removed_by_name, was_asked_for }
            "removed" Sure { was_asked_for }
            "edited by name" Possible { by: By::Edit, shape: Gutted }
            "saved" Possible { by: By::Save, shape: Emptied }
            "emptied" Sure { by: By::Save, shape: Emptied, is_last_change }
            "written anew since" Possible { was_rewritten_since }
            "work went on" Possible { by: By::Unseen, work_went_on, git: Unreachable }
            "may never have been there" Possible { is_unproven, has_copy: false }
            "left behind by git" Sure { git: Unreachable, by: By::Unseen, unseen_for: WEEK }
            "gone at some time" Possible { by: By::Unseen, unseen_for: WEEK }
            "gone at some time" Possible { by: By::Unseen, is_only_listed }
            "removed" Sure { by: By::Unseen, unseen_for: WEEK, folder_just_changed }
            "removed" Sure { by: By::Unseen, unseen_for: WEEK, is_tracked }
            "removed" Sure { by: By::Unseen, unseen_for: WEEK, went_with_others }
            "thrown back" Sure { shape: Reverted, is_tiny, by: By::Unseen }
            "a few lines" Possible { shape: Shape::Touched, lines_read: Some((0, 90)) }
            "a tiny file" Possible { shape: Replaced, is_tiny, by: By::Unseen }
            "a tiny file" Possible { shape: Replaced, is_tiny, by: By::Typing, git: LastCommit }
            "replaced" Sure { shape: Replaced, is_tiny, by: By::Typing }
            "not read to its end" Sure { shape: Shape::Reworked, by: By::Typing, lines_read: Some((5, 90)) }
            "unseen, and only cut down" Sure { by: By::Unseen, shape: Gutted, adds_nothing, unseen_for: WEEK }
            "unseen for long" Possible { by: By::Unseen, shape: Gutted, unseen_for: WEEK }
            "a placeholder" Sure { by: By::Typing, shape: Replaced, has_placeholder }
            "unseen, with time to rewrite" Possible { by: By::Unseen, shape: Replaced, unseen_for: LONG_BEFORE }
            "unseen, with no lines to compare" Possible { by: By::Unseen, shape: Replaced, is_binary }
            "unseen cut" Possible { by: By::Unseen, shape: Cut }
            "cut" Sure { by: By::Unseen, shape: Cut, has_suspect }
            "typed anew" Possible { by: By::Typing, shape: Replaced }
            "typed anew" Possible { by: By::Typing, shape: Replaced, is_tiny, is_tracked }
            "typed anew, and longer" Possible { by: By::Typing, shape: Cut, is_longer }
            "cut" Sure { by: By::Typing, shape: Cut }
            "gutted" Sure { by: By::Typing, shape: Gutted }
            "" Possible { shape: Shape::Reworked }
        };
        for (name, certainty, signals) in &cases {
            let found = (signals.rule().map_or("", |it| it.name), signals.reason().certainty());
            assert_eq!(found, (*name, *certainty), "{signals:?}");
        }
        for Rule { name, .. } in RULES {
            assert!(cases.iter().any(|case| case.0 == *name), "{name} never wins");
        }
    }
}
