//! The shell's expansions: quotes, variables, braces, `~`, splitting into fields, and patterns.

use tree_sitter::Node;

use super::reader::Reader;
use crate::shell::tree::{MAX_WORD, children, text_of};
use crate::shell::word::Word;

/// The most words that the braces of one word may make.
const MAX_ALTERNATIVES: usize = 10_000;
const MAX_BRACES: usize = 64;

/// One character of a word, with how much meaning it may still take on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Atom {
    /// Written without quotes.
    Bare(char),
    /// From a variable without quotes: it can be part of a pattern, but not of braces.
    Loose(char),
    Quoted(char),
    /// From a pattern that a `for` loop goes through.
    Pattern(char),
    /// Makes a word even if nothing else does.
    Quotes,
    Break,
    Scratch,
    Unknown,
}

impl Reader<'_> {
    /// The words that these nodes expand to. The grammar cuts some words into several nodes.
    pub(super) fn words(&mut self, nodes: &[Node], source: &str) -> Vec<Word> {
        let touch = |left: &Node, right: &Node| {
            matches!(source.get(left.end_byte()..right.start_byte()), Some("" | "\\\n"))
        };
        let mut words = Vec::new();
        for parts in nodes.chunk_by(touch) {
            let written: String = parts.iter().map(|part| text_of(*part, source)).collect();
            let mut atoms = Vec::new();
            parts.iter().for_each(|part| self.flatten(*part, source, false, &mut atoms));
            let Some(alternatives) = expand_braces(atoms) else {
                words.push(Word::Unknown(written));
                continue;
            };
            for atoms in alternatives {
                let atoms = self.expand_tilde(atoms);
                let fields = atoms.split(|atom| *atom == Atom::Break).filter(|f| !f.is_empty());
                words.extend(fields.map(|field| word(field, &written, self.shell.has_globstar)));
            }
        }
        words
    }

    /// The value of an assignment, which is neither split nor matched.
    pub(super) fn value(&mut self, node: Node, source: &str) -> Word {
        let mut atoms = Vec::new();
        self.flatten(node, source, true, &mut atoms);
        let inert = self.expand_tilde(atoms).into_iter().map(|atom| match atom {
            Atom::Bare(c) => Atom::Quoted(c),
            Atom::Break => Atom::Quoted(' '),
            other => other,
        });
        word(&inert.collect::<Vec<_>>(), text_of(node, source), self.shell.has_globstar)
    }

    fn flatten(&mut self, node: Node, source: &str, quoted: bool, atoms: &mut Vec<Atom>) {
        let text = text_of(node, source);
        let inside = |opening: usize| text.get(opening..text.len().saturating_sub(1)).unwrap_or("");
        match node.kind() {
            _ if node.has_error() || atoms.len() + text.len() > MAX_WORD => {
                self.visit(node, source);
                atoms.push(Atom::Unknown);
            }
            "concatenation" | "command_name" | "translated_string" => {
                for part in children(node) {
                    self.flatten(part, source, quoted, atoms);
                }
            }
            "raw_string" => {
                atoms.push(Atom::Quotes);
                atoms.extend(inside(1).chars().map(Atom::Quoted));
            }
            "ansi_c_string" => push_escaped(inside(2), atoms),
            "string" => self.flatten_string(node, source, atoms),
            "simple_expansion" | "expansion" => {
                let value = self.parameter(text.trim_start());
                self.visit(node, source);
                push_value(value, quoted, atoms);
            }
            "command_substitution" => {
                let value = self.substitute(node, source);
                push_value(value.map(|word| vec![word]), quoted, atoms);
            }
            "process_substitution" | "arithmetic_expansion" | "array" => {
                self.visit(node, source);
                atoms.push(Atom::Unknown);
            }
            _ => push_bare(text, atoms),
        }
    }

    fn flatten_string(&mut self, node: Node, source: &str, atoms: &mut Vec<Atom>) {
        atoms.push(Atom::Quotes);
        let mut at = node.start_byte() + 1;
        for part in children(node).filter(|part| part.kind() != "string_content") {
            // The grammar counts white space before an expansion as part of it.
            let start = part.end_byte() - text_of(part, source).trim_start().len();
            push_double_quoted(source.get(at..start).unwrap_or(""), atoms);
            self.flatten(part, source, true, atoms);
            at = part.end_byte();
        }
        push_double_quoted(source.get(at..node.end_byte() - 1).unwrap_or(""), atoms);
    }

    /// The value of `$name`, or of `${name}` with one of the common operators.
    fn parameter(&self, written: &str) -> Option<Vec<Word>> {
        let body = written.strip_prefix('$')?;
        let body = body.strip_prefix('{').and_then(|body| body.strip_suffix('}')).unwrap_or(body);
        if matches!(body, "@" | "*") {
            return self.variable("@");
        }
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let (name, operator) = body.split_at(body.find(|c| !is_name(c)).unwrap_or(body.len()));
        let mut values = self.variable(name)?;
        if matches!(operator, "[@]" | "[*]") {
            return Some(values);
        }
        values.truncate(1);
        let is_plain =
            |text: &&str| !text.contains(['*', '?', '[', '$', '\\', '"', '\'', '%', '#']);
        let text = values.first().and_then(Word::literal);
        let changed = match operator.trim_start_matches(':').split_at_checked(1) {
            None => return Some(values),
            Some(("-" | "=" | "?", _)) => return (text != Some("")).then_some(values),
            Some(("%", suffix)) => text?.strip_suffix(Some(suffix).filter(is_plain)?).or(text),
            Some(("#", prefix)) => text?.strip_prefix(Some(prefix).filter(is_plain)?).or(text),
            Some(_) => None,
        };
        Some(vec![Word::Literal(changed?.into())])
    }

    fn expand_tilde(&self, atoms: Vec<Atom>) -> Vec<Atom> {
        let home = match atoms[..] {
            [Atom::Bare('~')] | [Atom::Bare('~'), Atom::Bare('/'), ..] => self.variable("HOME"),
            [Atom::Bare('~'), Atom::Bare(c), ..] if c.is_alphabetic() || "+-".contains(c) => None,
            _ => return atoms,
        };
        let mut expanded = Vec::new();
        push_value(home, true, &mut expanded);
        expanded.extend(&atoms[1..]);
        expanded
    }
}

fn push_value(value: Option<Vec<Word>>, quoted: bool, atoms: &mut Vec<Atom>) {
    let Some(words) = value else { return atoms.push(Atom::Unknown) };
    for (index, word) in words.iter().enumerate() {
        atoms.extend((index > 0).then_some(Atom::Break));
        match word {
            _ if atoms.len() > MAX_WORD => return atoms.push(Atom::Unknown),
            Word::Literal(text) if quoted => atoms.extend(text.chars().map(Atom::Quoted)),
            Word::Literal(text) => atoms.extend(
                text.chars()
                    .map(|c| if " \t\n".contains(c) { Atom::Break } else { Atom::Loose(c) }),
            ),
            Word::Glob(pattern) => atoms.extend(pattern.chars().map(Atom::Pattern)),
            Word::Scratch => atoms.push(Atom::Scratch),
            Word::Unknown(_) => atoms.push(Atom::Unknown),
        }
    }
}

fn push_bare(text: &str, atoms: &mut Vec<Atom>) {
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => atoms.extend(chars.next().filter(|c| *c != '\n').map(Atom::Quoted)),
            ' ' | '\t' | '\n' => atoms.push(Atom::Break),
            _ => atoms.push(Atom::Bare(c)),
        }
    }
}

fn push_double_quoted(text: &str, atoms: &mut Vec<Atom>) {
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match chars.next_if(|next| c == '\\' && "$`\"\\\n".contains(*next)) {
            Some('\n') => {}
            escaped => atoms.push(Atom::Quoted(escaped.unwrap_or(c))),
        }
    }
}

/// The inside of `$'…'`.
fn push_escaped(text: &str, atoms: &mut Vec<Atom>) {
    atoms.push(Atom::Quotes);
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        atoms.push(match (c == '\\').then(|| chars.next()).flatten() {
            None => Atom::Quoted(c),
            Some('n') => Atom::Quoted('\n'),
            Some('t') => Atom::Quoted('\t'),
            Some('r') => Atom::Quoted('\r'),
            Some(c @ ('\\' | '\'' | '"')) => Atom::Quoted(c),
            Some(_) => Atom::Unknown,
        });
    }
}

/// Every word that the braces stand for, unless there are too many.
fn expand_braces(atoms: Vec<Atom>) -> Option<Vec<Vec<Atom>>> {
    if atoms.iter().filter(|atom| **atom == Atom::Bare('{')).count() > MAX_BRACES {
        return None;
    }
    let (mut waiting, mut done, mut length) = (vec![atoms], Vec::new(), 0);
    while let Some(atoms) = waiting.pop() {
        let mut openings = (0..atoms.len()).filter(|&at| atoms[at] == Atom::Bare('{'));
        let Some((open, (close, choices))) =
            openings.find_map(|at| Some((at, choices(&atoms, at)?)))
        else {
            done.push(atoms);
            continue;
        };
        length += atoms.len() * choices.len();
        if done.len() + waiting.len() + choices.len() > MAX_ALTERNATIVES || length > 8 * MAX_WORD {
            return None;
        }
        let with = |choice: &Vec<Atom>| [&atoms[..open], choice, &atoms[close + 1..]].concat();
        waiting.extend(choices.iter().rev().map(with));
    }
    Some(done)
}

/// Where the brace at `open` closes and what it offers, if it is a list or a sequence.
fn choices(atoms: &[Atom], open: usize) -> Option<(usize, Vec<Vec<Atom>>)> {
    let (mut depth, mut start, mut choices) = (0, open + 1, Vec::new());
    for (at, atom) in atoms.iter().enumerate().skip(start) {
        match atom {
            Atom::Bare('{') => depth += 1,
            Atom::Bare('}') if depth > 0 => depth -= 1,
            Atom::Bare('}') if choices.is_empty() => {
                return Some((at, sequence(&atoms[start..at])?));
            }
            Atom::Bare(c @ (',' | '}')) if depth == 0 => {
                choices.push(atoms[start..at].to_vec());
                start = at + 1;
                if *c == '}' {
                    return Some((at, choices));
                }
            }
            _ => {}
        }
    }
    None
}

/// `1..3`, `01..10` or `a..f`.
fn sequence(atoms: &[Atom]) -> Option<Vec<Vec<Atom>>> {
    let bare = |atom: &Atom| if let Atom::Bare(c) = atom { Some(*c) } else { None };
    let text: String = atoms.iter().map(bare).collect::<Option<_>>()?;
    let (first, last) = text.split_once("..")?;
    if last.contains("..") {
        return Some(vec![vec![Atom::Unknown]]);
    }
    if let (&[a], &[b]) = (first.as_bytes(), last.as_bytes())
        && a.is_ascii_alphabetic()
        && b.is_ascii_alphabetic()
    {
        return Some((a.min(b)..=a.max(b)).map(|c| vec![Atom::Quoted(c.into())]).collect());
    }
    let (a, b) = (first.parse::<i64>().ok()?, last.parse::<i64>().ok()?);
    let is_padded = [first, last].iter().any(|end| end.len() > 1 && end.starts_with('0'));
    let width = if is_padded { first.len().max(last.len()).min(32) } else { 0 };
    let numbers = (a.min(b)..=a.max(b)).take(MAX_ALTERNATIVES + 1);
    Some(numbers.map(|n| format!("{n:0width$}").chars().map(Atom::Quoted).collect()).collect())
}

fn word(field: &[Atom], written: &str, has_globstar: bool) -> Word {
    let mut visible = field.iter().filter(|atom| **atom != Atom::Quotes);
    if visible.next() == Some(&Atom::Scratch) && !written.contains("..") {
        return Word::Scratch;
    }
    let last_bracket =
        field.iter().rposition(|atom| matches!(atom, Atom::Bare(']') | Atom::Loose(']')));
    let (mut text, mut pattern, mut is_glob) = (String::new(), String::new(), false);
    for (at, atom) in field.iter().enumerate() {
        match *atom {
            Atom::Unknown | Atom::Scratch => return Word::Unknown(written.into()),
            Atom::Quotes | Atom::Break => {}
            Atom::Bare('*') | Atom::Loose('*') if !has_globstar && pattern.ends_with('*') => {}
            Atom::Bare('[') | Atom::Loose('[') if last_bracket > Some(at + 1) => {
                is_glob = true;
                pattern.push('[');
            }
            Atom::Bare(c @ ('*' | '?')) | Atom::Loose(c @ ('*' | '?')) | Atom::Pattern(c) => {
                is_glob = true;
                pattern.push(c);
            }
            Atom::Bare(c) | Atom::Loose(c) | Atom::Quoted(c) => {
                text.push(c);
                match c {
                    '*' | '?' | '[' | '{' | '}' | '\\' => pattern.extend(['[', c, ']']),
                    _ => pattern.push(c),
                }
            }
        }
    }
    if is_glob { Word::Glob(pattern) } else { Word::Literal(text) }
}
