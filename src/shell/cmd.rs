//! The command line of Windows' `cmd /c`, given as the Unix commands that do the same.
//!
//! Blocks in brackets and `for` loops are not followed, and leave a gap.

use super::command::{Command, Flow, Redirect, Runs, Script, Surroundings};
use super::options::is_among;
use super::windows::{self, Location, below, command, path, renamed, wildcards};
use super::word::Word;

const ONLY_LOOK: &str = "echo echo. dir type where set ver cls rem md mkdir find findstr exit";

#[derive(PartialEq)]
enum Token {
    Word(String),
    Redirect(Flow),
    End,
}

pub(super) fn read(text: &str, surroundings: Surroundings) -> Script {
    let (mut script, mut location) =
        (Script::starting_in(surroundings), Location::new(surroundings));
    for tokens in tokens(text).split(|token| *token == Token::End) {
        let (mut words, mut redirects, mut flow) = (Vec::new(), Vec::new(), None);
        for token in tokens {
            match (token, flow.take()) {
                (Token::Word(text), None) => words.push(expand(text, surroundings)),
                (Token::Word(text), Some(flow)) if !text.eq_ignore_ascii_case("nul") => {
                    let file = path(&expand(text, surroundings));
                    redirects.push(Redirect { descriptor: 1, flow, file });
                }
                (Token::Redirect(next), _) => flow = Some(*next),
                _ => {}
            }
        }
        let first = words.first().map(|word| word.spelling().to_lowercase()).unwrap_or_default();
        script.has_gaps |= first == "for" || words.iter().any(|it| it.spelling().starts_with('('));
        let mut commands = Vec::from_iter(translate(&words));
        if !redirects.is_empty() {
            commands.push(Command { redirects, ..command("Write-Output", []) });
        }
        let run = |command| location.run(Command { runs: Runs::Perhaps, ..command });
        script.commands.extend(commands.into_iter().map(run));
    }
    script
}

fn translate(words: &[Word]) -> Option<Command> {
    let is = |word: &Word, text: &str| word.spelling().eq_ignore_ascii_case(text);
    let words = match words {
        [first, second, _, rest @ ..] if is(first, "if") && is(second, "exist") => rest,
        _ => words,
    };
    let (name, rest) = words.split_first()?;
    let is_switch = |word: &&Word| {
        let mut parts = word.spelling().split('/');
        parts.next() == Some("") && parts.all(|it| it.len() <= 2 || it.get(1..2) == Some(":"))
    };
    let (switches, operands): (Vec<_>, Vec<_>) = rest.iter().partition(is_switch);
    let is_deep = switches.iter().any(|it| it.spelling().to_lowercase().contains("/s"));
    let patterns = || operands.iter().flat_map(|word| wildcards(word));
    Some(match &*name.spelling().trim_start_matches('@').to_lowercase() {
        "del" | "erase" => command("rm --", operands.iter().flat_map(|it| deleted(it, is_deep))),
        "rd" | "rmdir" if is_deep => command("rm -r --", operands.into_iter().map(path)),
        "rd" | "rmdir" => return None,
        "move" => command("mv --", patterns()),
        "copy" | "xcopy" => command("cp --", patterns()),
        "ren" | "rename" => renamed(path(operands.first()?), operands.get(1)?),
        "cd" | "chdir" => command("cd", operands.into_iter().map(path)),
        name if is_among(name, ONLY_LOOK) => return None,
        _ => windows::program(name, rest.iter().cloned()),
    })
}

/// Given a folder, `del` takes the files in it. With `/s` it looks for the name at any depth.
fn deleted(operand: &Word, is_deep: bool) -> Vec<Word> {
    let operand = path(operand);
    let Some(text) = operand.literal() else { return vec![operand] };
    let (folder, name) = text.rsplit_once('/').unwrap_or((".", text));
    let mut files = match is_deep {
        true => below(&Word::Literal(folder.into()), &Word::Literal(name.into()), true),
        false => wildcards(&operand),
    };
    if !name.trim_start_matches('.').contains(['.', '*', '?']) {
        files.extend(below(&operand, &Word::Literal("*".into()), is_deep));
    }
    files
}

fn expand(written: &str, surroundings: Surroundings) -> Word {
    let parts = written.split('%').enumerate().map(|(at, part)| match at % 2 {
        0 => Some(part),
        _ => windows::variable(part, surroundings),
    });
    parts.collect::<Option<String>>().map_or_else(|| Word::Unknown(written.into()), Word::Literal)
}

fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut chars = text.chars().chain(['\n']).peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted && c != '\n' => word.push(c),
            '^' => word.extend(chars.next()),
            '>' | '&' | '|' | '\n' | '\r' | ' ' | '\t' => {
                let ended = std::mem::take(&mut word);
                let is_descriptor = c == '>' && is_among(&ended, "1 2");
                tokens.extend((!ended.is_empty() && !is_descriptor).then_some(Token::Word(ended)));
                match c {
                    '>' if chars.next_if_eq(&'&').is_some() => drop(chars.next()),
                    '>' if chars.next_if_eq(&'>').is_some() => {
                        tokens.push(Token::Redirect(Flow::Append));
                    }
                    '>' => tokens.push(Token::Redirect(Flow::Truncate)),
                    '&' | '|' | '\n' => tokens.push(Token::End),
                    _ => {}
                }
            }
            _ => word.push(c),
        }
    }
    tokens
}
