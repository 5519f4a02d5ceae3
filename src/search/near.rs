//! Lines as people misremember them: a typo, words swapped or left out, a half-typed syllable.

use std::borrow::Cow;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use unicode_normalization::UnicodeNormalization;

use super::Query;
use super::fold::fold;

/// The share of the query, in thousandths, that a line must have.
const ENOUGH: u32 = 640;
/// What a word with a typo is worth, in thousandths of the right one.
const WITH_TYPO: u32 = 800;
/// With fewer letters than this, nearly everything is near.
const MIN_LETTERS: u32 = 4;
const MAX_WORDS: usize = 24;
/// The most cells that fuzzy-matcher may spend on one line.
const ELEMENT_LIMIT: usize = 1 << 14;

pub struct Near {
    words: Vec<Word>,
    letters: u32,
    has_hangul: bool,
    run_together: String,
    skim: SkimMatcherV2,
}

struct Word {
    text: String,
    letters: usize,
    typos: usize,
    signature: u64,
}

impl Near {
    pub fn new(query: &Query) -> Self {
        let has_hangul = query.folded.chars().any(is_hangul);
        let text = keystrokes(&query.folded, has_hangul);
        let words: Vec<_> = words(&text).take(MAX_WORDS).map(Word::new).collect();
        Self {
            letters: words.iter().map(|word| word.letters as u32).sum(),
            words,
            has_hangul,
            run_together: query.folded.replace(' ', ""),
            skim: SkimMatcherV2::default().element_limit(ELEMENT_LIMIT),
        }
    }

    /// How near a folded line is, if it is near at all. Higher is nearer.
    pub fn score(&self, line: &str) -> Option<u32> {
        if self.letters < MIN_LETTERS {
            return None;
        }
        let typed = keystrokes(line, self.has_hangul);
        let mut spare = self.letters * (1000 - ENOUGH);
        for word in &self.words {
            let worth = match word.find_in(&typed) {
                Some(found) if found == word.text => 1000,
                Some(_) => WITH_TYPO,
                None => 0,
            };
            spare = spare.checked_sub(word.letters as u32 * (1000 - worth))?;
        }
        Some(1 + spare / self.letters)
    }

    /// Among equally near lines, this is higher where the words are in order and close together.
    pub fn orderliness(&self, line: &str) -> i64 {
        self.skim.fuzzy_match(line, &self.run_together).unwrap_or(0)
    }

    /// How near a folded path is. A file name may also be abbreviated, as in a file finder.
    pub fn score_path(&self, path: &str) -> Option<u32> {
        let name = path.rsplit('/').next()?;
        let tight =
            self.letters >= MIN_LETTERS && self.orderliness(name) >= i64::from(self.letters) * 14;
        self.score(path).or(tight.then_some(1))
    }

    /// The query's words as a line spells them, folded.
    pub fn words_in(&self, line: &str) -> Vec<String> {
        let line = fold(line);
        let is_wanted = |token: &&str| {
            let typed = keystrokes(token, self.has_hangul);
            self.words.iter().any(|word| {
                word.find_in(&typed).is_some() && (word.letters > 2 || word.text == typed)
            })
        };
        words(&line).filter(is_wanted).map(Into::into).collect()
    }
}

impl Word {
    fn new(text: &str) -> Self {
        let letters = text.chars().count();
        let typos = match letters {
            0..4 => 0,
            4..9 => 1,
            _ => 2,
        };
        Self { text: text.into(), letters, typos, signature: signature(text) }
    }

    /// The word as the line spells it.
    fn find_in<'a>(&'a self, line: &'a str) -> Option<&'a str> {
        if line.contains(&self.text) {
            return Some(&self.text);
        }
        words(line).take_while(|_| self.typos > 0).find(|other| {
            other.len() + self.typos * 3 >= self.text.len()
                && (self.signature & !signature(other)).count_ones() as usize <= self.typos
                && (self.is_close_to(other) || self.is_close_to_start_of(other))
        })
    }

    fn is_close_to(&self, other: &str) -> bool {
        other.chars().count().abs_diff(self.letters) <= self.typos
            && strsim::osa_distance(&self.text, other) <= self.typos
    }

    /// The word may be unfinished, or the line's may carry an ending.
    fn is_close_to_start_of(&self, other: &str) -> bool {
        self.letters > 5
            && other
                .char_indices()
                .nth(self.letters)
                .is_some_and(|(end, _)| self.is_close_to(&other[..end]))
    }
}

/// A bit for each letter, to rule out most words before measuring their distance.
fn signature(word: &str) -> u64 {
    word.chars().fold(0, |bits, letter| bits | 1 << (u32::from(letter) % 64))
}

/// Runs of letters and digits. Scripts that put no spaces between words give one a character.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let stands_alone = |c| matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let runs = text.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty());
    runs.flat_map(move |run| run.split_inclusive(stands_alone))
}

fn is_hangul(c: char) -> bool {
    matches!(c, '\u{1100}'..='\u{11ff}' | '가'..='힣')
}

/// Hangul as the keys that type it. On the way to 하나 an input method shows 한, which is its start.
fn keystrokes(text: &str, wanted: bool) -> Cow<'_, str> {
    const FINALS: [&str; 27] = [
        "ᄀ", "ᄁ", "ᄀᄉ", "ᄂ", "ᄂᄌ", "ᄂᄒ", "ᄃ", "ᄅ", "ᄅᄀ", "ᄅᄆ", "ᄅᄇ", "ᄅᄉ",
        "ᄅᄐ", "ᄅᄑ", "ᄅᄒ", "ᄆ", "ᄇ", "ᄇᄉ", "ᄉ", "ᄊ", "ᄋ", "ᄌ", "ᄎ", "ᄏ", "ᄐ", "ᄑ",
        "ᄒ",
    ];
    if !wanted || text.is_ascii() {
        return text.into();
    }
    let mut keys = String::new();
    for letter in text.nfd() {
        match letter {
            '\u{11a8}'..='\u{11c2}' => keys.push_str(FINALS[letter as usize - 0x11a8]),
            '\u{116a}' => keys.push_str("\u{1169}\u{1161}"),
            '\u{116b}' => keys.push_str("\u{1169}\u{1162}"),
            '\u{116c}' => keys.push_str("\u{1169}\u{1175}"),
            '\u{116f}' => keys.push_str("\u{116e}\u{1165}"),
            '\u{1170}' => keys.push_str("\u{116e}\u{1166}"),
            '\u{1171}' => keys.push_str("\u{116e}\u{1175}"),
            '\u{1174}' => keys.push_str("\u{1173}\u{1175}"),
            _ => keys.push(letter),
        }
    }
    keys.into()
}
