//! Syntax colour and word-level emphasis, worked out only for the lines that someone is looking at.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};
use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};
use unicode_segmentation::UnicodeSegmentation;

use super::align::Hunk;
use super::compare::{Diff, Line};
use crate::text;

/// Longer lines are generated or prose, and the grammars can take seconds over them.
const MAX_COLOURED_LINE: usize = 400;
const MAX_EMPHASISED_LINE: usize = 4000;
const WORD_TIME: Duration = Duration::from_millis(10);
/// How far above a wanted line the grammar starts, to know about open comments and strings.
const RUN_UP: usize = 120;
/// Lines less alike than this are different lines, not one line edited.
const ALIKE: f32 = 0.5;

/// What a piece of source text is. The screen chooses the colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Comment,
    Literal,
    Keyword,
    Name,
    Heading,
}

const TONES: [(&str, Tone); 9] = [
    ("comment", Tone::Comment),
    ("markup.heading", Tone::Heading),
    ("markup.raw", Tone::Literal),
    ("string", Tone::Literal),
    ("constant", Tone::Literal),
    ("keyword", Tone::Keyword),
    ("storage", Tone::Keyword),
    ("entity.name", Tone::Name),
    ("support.function", Tone::Name),
];

/// How to draw one line. The ranges are of bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Paint {
    pub tones: Vec<(Range<usize>, Tone)>,
    /// The words that the line's counterpart on the other side lacks.
    pub changed: Vec<Range<usize>>,
}

pub struct Painter {
    syntaxes: SyntaxSet,
    tones: Vec<(Scope, Tone)>,
}

impl Painter {
    /// Loads the grammars, which takes long enough to belong on a worker.
    pub fn load() -> Self {
        let tones = TONES.iter().filter_map(|&(scope, tone)| Some((Scope::new(scope).ok()?, tone)));
        Self { syntaxes: two_face::syntax::extra_no_newlines(), tones: tones.collect() }
    }

    /// Paints these lines. Within each side they must be in order.
    pub fn paint(&self, diff: &Diff, file: Option<&Path>, lines: &[Line]) -> HashMap<Line, Paint> {
        let mut paints: HashMap<_, _> = lines
            .iter()
            .map(|&line| (line, Paint { changed: changed_words(diff, line), ..Paint::default() }))
            .collect();
        let syntax = self.syntax_for(file, diff.new.line(0)).filter(|_| !diff.is_extracted());
        let Some(syntax) = syntax else { return paints };
        for side in [Line::Old, Line::New] {
            let mut reader = (ParseState::new(syntax), ScopeStack::new());
            let mut next = 0;
            for &line in lines {
                let (Line::Old(number) | Line::New(number)) = line;
                if line != side(number) {
                    continue;
                }
                if number > next + RUN_UP {
                    (reader, next) =
                        ((ParseState::new(syntax), ScopeStack::new()), number - RUN_UP);
                }
                let tones =
                    (next..=number).map(|number| self.tones(&mut reader, diff.text(side(number))));
                paints.entry(line).or_default().tones = tones.fold(Vec::new(), |_, last| last);
                next = number + 1;
            }
        }
        paints
    }

    fn syntax_for(&self, file: Option<&Path>, first_line: &str) -> Option<&SyntaxReference> {
        let names =
            file.into_iter().flat_map(|file| [file.file_name(), file.extension()]).flatten();
        let by_name =
            names.filter_map(|name| self.syntaxes.find_syntax_by_extension(name.to_str()?)).next();
        let first_line = &first_line[..first_line.floor_char_boundary(MAX_COLOURED_LINE)];
        by_name.or_else(|| self.syntaxes.find_syntax_by_first_line(first_line))
    }

    fn tones(
        &self,
        (state, scopes): &mut (ParseState, ScopeStack),
        line: &str,
    ) -> Vec<(Range<usize>, Tone)> {
        let line = if line.len() > MAX_COLOURED_LINE { "" } else { line };
        let steps = state.parse_line(line, &self.syntaxes).unwrap_or_default();
        let toned = ScopeRangeIterator::new(&steps, line).filter_map(|(range, step)| {
            scopes.apply(step).ok()?;
            let applies = |(wanted, _): &&(Scope, Tone)| {
                scopes.as_slice().iter().any(|&it| wanted.is_prefix_of(it))
            };
            Some((range, self.tones.iter().find(applies)?.1))
        });
        toned.filter(|(range, _)| !range.is_empty()).collect()
    }
}

fn changed_words(diff: &Diff, line: Line) -> Vec<Range<usize>> {
    let Some((old, new)) = edited_pair(diff, line) else { return Vec::new() };
    if old.len().max(new.len()) > MAX_EMPHASISED_LINE {
        return Vec::new();
    }
    let words = [old, new].map(|line| Vec::from_iter(line.split_word_bounds()));
    let steps =
        text::diff(Algorithm::Myers, &words[0], &words[1], Some(Instant::now() + WORD_TIME));
    let kept = steps.iter().filter(|step| step.tag() == DiffTag::Equal);
    let kept = kept.flat_map(|step| &words[0][step.old_range()]).map(|word| word.trim().len());
    let letters = |line: &str| line.split_whitespace().map(str::len).sum::<usize>();
    if (2 * kept.sum::<usize>()) as f32 <= ALIKE * (letters(old) + letters(new)) as f32 {
        return Vec::new();
    }
    let own_words = steps.iter().flat_map(|step| {
        let own = match line {
            Line::Old(_) => &words[0][step.old_range()],
            Line::New(_) => &words[1][step.new_range()],
        };
        own.iter().map(|word| (word.len(), step.tag() != DiffTag::Equal))
    });
    let ranges = own_words.scan(0, |end, (length, is_changed)| {
        *end += length;
        Some(is_changed.then_some(*end - length..*end))
    });
    ranges.flatten().collect()
}

/// The line and the one at the same place in the other half of its hunk: old, then new.
fn edited_pair(diff: &Diff, line: Line) -> Option<(&str, &str)> {
    let (Line::Old(number) | Line::New(number)) = line;
    let own = |hunk: &Hunk| {
        if line == Line::Old(number) { hunk.old.clone() } else { hunk.new.clone() }
    };
    let hunk = diff.hunks.get(diff.hunks.partition_point(|hunk| own(hunk).end <= number))?;
    let offset = number.checked_sub(own(hunk).start)?;
    Some((
        diff.old.line(hunk.old.clone().nth(offset)?),
        diff.new.line(hunk.new.clone().nth(offset)?),
    ))
}
