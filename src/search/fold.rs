//! Text without what search ignores: case, accents, Unicode form and runs of white space.

use std::ops::Range;
use std::path::Path;

use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold_onto(&mut folded, text);
    folded
}

pub fn fold_path(path: &Path) -> String {
    fold(&path.to_string_lossy()).replace('\\', "/")
}

/// Appends the folded text, with one space between its words and none around them.
pub fn fold_onto(folded: &mut String, text: &str) {
    let start = folded.len();
    for word in text.split_whitespace() {
        let before_space = folded.len();
        if before_space > start {
            folded.push(' ');
        }
        let before_word = folded.len();
        fold_word(folded, word);
        if folded.len() == before_word {
            folded.truncate(before_space);
        }
    }
}

/// The words that folding changes by more than their case. Most texts have none.
pub fn intricate_words(text: &str) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at += Encoding::ascii_valid_up_to(&text.as_bytes()[at..]);
            let letter = text[at..].chars().next()?;
            if !is_plain(letter) && !letter.is_whitespace() {
                let start = text[..at].trim_end_matches(|c: char| !c.is_whitespace()).len();
                at += text[at..].find(char::is_whitespace).unwrap_or(text.len() - at);
                return Some(&text[start..at]);
            }
            at += letter.len_utf8();
        }
    })
}

/// Whole Hangul syllables and ideographs have nothing to fold, and normalising them is slow.
fn is_plain(letter: char) -> bool {
    matches!(letter, '\0'..='\x7f' | '–' | '—' | '가'..='힣' | '一'..='鿿')
}

fn fold_word(folded: &mut String, word: &str) {
    if word.is_ascii() || word.chars().all(is_plain) {
        let start = folded.len();
        folded.push_str(word);
        return folded[start..].make_ascii_lowercase();
    }
    // Composing again keeps a Hangul syllable from matching the start of a longer one.
    let letters = word.nfkd().flat_map(char::to_lowercase).filter(|&c| !is_ignored(c)).nfc();
    for letter in letters {
        match letter {
            'ß' => folded.push_str("ss"),
            'ς' => folded.push('σ'),
            'ı' => folded.push('i'),
            '‘' | '’' => folded.push('\''),
            '“' | '”' => folded.push('"'),
            _ => folded.push(letter),
        }
    }
}

/// Accents, invisible marks, and the space that a free-standing accent decomposes to.
fn is_ignored(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}' | '\u{feff}' | '\u{fe0f}' | ' ')
}

/// Where in a line the already folded `needle` stands.
pub fn locate(line: &str, needle: &str) -> Vec<Range<usize>> {
    let mut folded = String::new();
    let mut origins: Vec<Range<usize>> = Vec::new();
    for (start, grapheme) in line.grapheme_indices(true) {
        if !grapheme.starts_with(char::is_whitespace) {
            fold_word(&mut folded, grapheme);
        } else if !folded.ends_with(' ') {
            folded.push(' ');
        }
        origins.resize(folded.len(), start..start + grapheme.len());
    }
    let found = folded.match_indices(needle).filter(|_| !needle.is_empty());
    found.map(|(at, _)| origins[at].start..origins[at + needle.len() - 1].end).collect()
}
