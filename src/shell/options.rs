//! A program's arguments, told apart the way `getopt` does it.
//!
//! Names are written as one string with spaces between them: `"-r -R --recursive"`.

use super::word::Word;

#[derive(Default)]
pub struct Options {
    flags: Vec<(String, Option<Word>)>,
    pub operands: Vec<Word>,
    /// How many of the operands came before a `--`, if there was one.
    pub before_dashes: Option<usize>,
}

impl Options {
    /// Options may come anywhere. Those named in `valued` take a value.
    pub fn parse(arguments: &[Word], valued: &str) -> Self {
        Self::split(arguments, valued, false)
    }

    /// Options end at the first operand, as for a program that runs another.
    pub fn leading(arguments: &[Word], valued: &str) -> Self {
        Self::split(arguments, valued, true)
    }

    fn split(arguments: &[Word], valued: &str, stops_at_operand: bool) -> Self {
        let mut options = Self::default();
        let mut rest = arguments.iter().cloned();
        while let Some(word) = rest.next() {
            let text = word.spelling();
            let part = |text: &str| match word {
                Word::Unknown(_) => Word::Unknown(text.into()),
                _ => Word::Literal(text.into()),
            };
            if text == "--" {
                options.before_dashes = Some(options.operands.len());
                break;
            } else if let Some((name, value)) =
                text.split_once('=').filter(|_| text.starts_with("--"))
            {
                options.flags.push((name.into(), Some(part(value))));
            } else if text.starts_with("--") {
                let value = is_among(text, valued).then(|| rest.next()).flatten();
                options.flags.push((text.into(), value));
            } else if text.starts_with('-') && text != "-" {
                for (at, letter) in text.char_indices().skip(1) {
                    let name = format!("-{letter}");
                    if is_among(&name, valued) {
                        let attached =
                            Some(&text[at + letter.len_utf8()..]).filter(|v| !v.is_empty());
                        options.flags.push((name, attached.map(part).or_else(|| rest.next())));
                        break;
                    }
                    options.flags.push((name, None));
                }
            } else {
                options.operands.push(word);
                if stops_at_operand {
                    break;
                }
            }
        }
        options.operands.extend(rest);
        options
    }

    pub fn has(&self, names: &str) -> bool {
        self.count(names) > 0
    }

    /// Whether there is no option but these.
    pub fn only(&self, names: &str) -> bool {
        self.count(names) == self.flags.len()
    }

    pub fn count(&self, names: &str) -> usize {
        self.flags.iter().filter(|(name, _)| is_among(name, names)).count()
    }

    pub fn values(&self, names: &str) -> impl Iterator<Item = &Word> {
        let named = self.flags.iter().filter(move |(name, _)| is_among(name, names));
        named.filter_map(|(_, value)| value.as_ref())
    }

    pub fn value(&self, names: &str) -> Option<&Word> {
        self.values(names).last()
    }
}

pub(super) fn is_among(name: &str, names: &str) -> bool {
    names.split_ascii_whitespace().any(|other| other == name)
}
