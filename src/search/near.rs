//! Lines as people misremember them: a typo, words swapped or left out, a half-typed syllable,
//! other particles and other spacing.
//!
//! Korean, Japanese and Chinese have no words that spaces can be trusted to mark. There, a character
//! counts as found if the line has it beside the same neighbour, spaces aside.

use std::borrow::Cow;

use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use unicode_normalization::UnicodeNormalization;

use super::fold::fold;

/// The share of the query, in thousandths, that a line must have.
const ENOUGH: u32 = 580;
/// What a word with a typo is worth, in thousandths of the right one.
const WITH_TYPO: u32 = 800;
/// What a character is worth that the line has only among other neighbours, as a particle often is.
const OUT_OF_PLACE: u32 = 400;
/// With fewer letters than this, nearly everything is near.
const MIN_LETTERS: u32 = 4;
/// A syllable or an ideograph says about as much as this many letters.
const LETTERS_A_CHARACTER: usize = 2;
/// Closeness is measured in runs of this many letters.
const RUN: usize = 4;
/// How many words of a line may have been forgotten among those that are remembered.
const FORGOTTEN: usize = 2;
const MAX_WORDS: usize = 24;
/// The most cells that fuzzy-matcher may spend on one line.
const ELEMENT_LIMIT: usize = 1 << 14;

pub struct Near {
    words: Vec<Word>,
    letters: u32,
    has_hangul: bool,
    has_characters: bool,
    run_together: String,
    skim: SkimMatcherV2,
}

struct Word {
    /// As [`keystrokes`].
    text: String,
    letters: usize,
    typos: usize,
    signature: u64,
    /// How much of the query it is, in letters.
    weight: u32,
    /// Empty for a word of an alphabet.
    characters: Vec<Character>,
}

/// A syllable or an ideograph of the query.
struct Character {
    alone: char,
    /// It with the one before it, and with the one after it.
    pairs: Vec<String>,
}

impl Near {
    pub fn new(folded: &str) -> Self {
        let run_together = run_together(folded);
        let (all, mut place): (Vec<_>, _) = (run_together.chars().collect(), 0);
        let mut character = |alone| {
            place += 1;
            let around = &all[usize::max(place, 2) - 2..all.len().min(place + 1)];
            Character { alone, pairs: around.windows(2).map(String::from_iter).collect() }
        };
        let words = words(folded).take(MAX_WORDS);
        let words: Vec<_> =
            words.map(|word| Word::new(word, word.chars().map(&mut character).collect())).collect();
        Self {
            letters: words.iter().map(|word| word.weight).sum(),
            words,
            has_hangul: folded.chars().any(is_hangul),
            has_characters: folded.chars().any(is_character),
            run_together,
            skim: SkimMatcherV2::default().element_limit(ELEMENT_LIMIT),
        }
    }

    /// How much of the query a folded line has, if it is near at all. Higher is nearer.
    pub fn score(&self, line: &str) -> Option<u32> {
        if self.letters < MIN_LETTERS {
            return None;
        }
        let typed = keystrokes(line, self.has_hangul);
        let joined = self.characters_of(line);
        let mut spare = self.letters * (1000 - ENOUGH);
        for word in &self.words {
            spare = spare.checked_sub(word.weight * (1000 - word.worth(&typed, &joined)))?;
        }
        Some(1 + spare / self.letters)
    }

    /// What to add to a line's score for having the words side by side, as a long line that has
    /// them by chance does not. This is slow, and meant for the best lines only.
    pub fn closeness(&self, line: &str) -> u32 {
        let (joined, letters): (_, Vec<_>) =
            (run_together(line), self.run_together.chars().collect());
        let runs =
            letters.windows(if self.has_characters { RUN / LETTERS_A_CHARACTER } else { RUN });
        let found = runs.clone().filter(|run| joined.contains(&String::from_iter(*run))).count();
        let in_runs = (found * 1000).checked_div(runs.len()).unwrap_or(0) as u32;
        (in_runs + self.in_best_stretch(line)) / 3
    }

    /// The most of the query, in thousandths, that a stretch of the line about as long as it has.
    fn in_best_stretch(&self, line: &str) -> u32 {
        if self.has_characters {
            let line: Vec<_> = run_together(line).chars().collect();
            let length = self.run_together.chars().count() + FORGOTTEN * LETTERS_A_CHARACTER;
            let marks =
                line.iter().map(|&letter| bits(self.run_together.chars(), |it| it == letter));
            let most = best_stretch(marks.collect(), length, u64::count_ones);
            return most * 1000 / self.run_together.chars().take(64).count() as u32;
        }
        let marks = words(line).map(|other| bits(&self.words, |word| word.is(other)));
        let weight = |found: u64| {
            let words = self.words.iter().enumerate().filter(|(at, _)| found >> at & 1 == 1);
            words.map(|(_, word)| word.weight).sum()
        };
        best_stretch(marks.collect(), self.words.len() + FORGOTTEN, weight) * 1000 / self.letters
    }

    /// How near a folded path is. A file name may also be abbreviated, as in a file finder.
    pub fn score_path(&self, path: &str) -> Option<u32> {
        let name = path.rsplit('/').next()?;
        let is_abbreviated = || {
            let tightness = self.skim.fuzzy_match(name, &self.run_together).unwrap_or(0);
            self.letters >= MIN_LETTERS && tightness >= i64::from(self.letters) * 14
        };
        let by_words = self.score(path).map(|score| score + self.closeness(path));
        by_words.or_else(|| is_abbreviated().then_some(1))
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
        // Where there are no spaces, the word that holds a match is the whole sentence.
        let spaced = words(&line).filter(|word| !word.starts_with(is_unspaced)).filter(is_wanted);
        let pairs = self.words.iter().flat_map(|word| &word.characters).flat_map(|it| &it.pairs);
        let pairs = pairs.map(String::as_str).filter(|pair| line.contains(pair));
        spaced.chain(pairs).map(Into::into).collect()
    }

    /// The line to look for characters in. Most searches and most lines have none.
    fn characters_of(&self, line: &str) -> String {
        if self.has_characters && !line.is_ascii() { run_together(line) } else { String::new() }
    }
}

impl Word {
    fn new(word: &str, mut characters: Vec<Character>) -> Self {
        characters.retain(|character| is_character(character.alone));
        let text = keystrokes(word, word.starts_with(is_hangul)).into_owned();
        let letters = text.chars().count();
        let typos = match letters {
            0..4 => 0,
            4..9 => 1,
            _ => 2,
        };
        let weight =
            if characters.is_empty() { letters } else { characters.len() * LETTERS_A_CHARACTER };
        Self {
            signature: signature(&text),
            text,
            letters,
            typos,
            weight: weight as u32,
            characters,
        }
    }

    /// How much of the word a line has, in thousandths. It is given as typed, and run together.
    fn worth(&self, typed: &str, joined: &str) -> u32 {
        let as_word = match self.find_in(typed) {
            Some(found) if found == self.text => return 1000,
            Some(_) => WITH_TYPO,
            None if joined.contains(&self.text) => return 1000,
            None => 0,
        };
        let characters: u32 = self.characters.iter().map(|it| it.worth(joined)).sum();
        as_word.max(characters.checked_div(self.characters.len() as u32).unwrap_or(0))
    }

    /// Whether this is that word of a line, and not just some letters inside it.
    fn is(&self, other: &str) -> bool {
        other == self.text || (self.typos > 0 && self.find_in(other).is_some())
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

impl Character {
    fn worth(&self, joined: &str) -> u32 {
        match joined.contains(self.alone) {
            false => 0,
            true if self.pairs.iter().any(|pair| joined.contains(pair)) => 1000,
            true => OUT_OF_PLACE,
        }
    }
}

/// A bit for each of the first 64 items that fits.
fn bits<T>(items: impl IntoIterator<Item = T>, fits: impl Fn(T) -> bool) -> u64 {
    items
        .into_iter()
        .zip(0..u64::BITS)
        .fold(0, |bits, (item, at)| bits | u64::from(fits(item)) << at)
}

/// The most that `length` marks in a row are worth together.
fn best_stretch(marks: Vec<u64>, length: usize, worth: impl Fn(u64) -> u32) -> u32 {
    let starts = (0..marks.len()).filter(|&start| marks[start] != 0);
    let together = |start| marks[start..].iter().take(length).fold(0, |all, mark| all | mark);
    starts.map(together).map(worth).max().unwrap_or(0)
}

/// A bit for each letter, to rule out most words before measuring their distance.
fn signature(word: &str) -> u64 {
    word.chars().fold(0, |bits, letter| bits | 1 << (u32::from(letter) % 64))
}

/// Runs of letters and digits. One also ends where an alphabet meets characters, as in `API를`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let of_characters = is_character(rest.chars().next()?);
        let end = rest.find(|c: char| !c.is_alphanumeric() || is_character(c) != of_characters);
        let word;
        (word, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(word)
    })
}

fn run_together(text: &str) -> String {
    text.chars().filter(|&c| is_character(c) || c.is_alphanumeric()).collect()
}

fn is_character(c: char) -> bool {
    is_hangul(c) || is_unspaced(c)
}

/// Kana and ideographs.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30fa}' | 'ー' | '\u{3400}'..='\u{9fff}')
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
