//! Syntax trees, and the limits within which they are made and walked.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Tree};

const MAX_TEXT: usize = 8 << 20;
pub(super) const MAX_DEPTH: usize = 150;
/// Bounds the unfolding of loops and functions: a step is a statement or a word.
pub(super) const MAX_STEPS: usize = 200_000;
/// The most characters in one word, which a variable that doubles itself soon reaches.
pub(super) const MAX_WORD: usize = 256 * 1024;
/// The parser reports every hundred operations. Only garbage takes this many reports.
const MAX_PARSER_REPORTS: usize = 20_000;

pub(super) fn children(node: Node) -> impl Iterator<Item = Node> {
    let named: Vec<_> = node.named_children(&mut node.walk()).collect();
    named.into_iter().filter(|child| child.kind() != "comment")
}

pub(super) fn text_of<'a>(node: Node, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or("")
}

pub(super) fn parse(text: &str, language: &Language) -> Option<Tree> {
    thread_local!(static PARSER: RefCell<Parser> = RefCell::default());
    if text.len() > MAX_TEXT {
        return None;
    }
    let mut reports = 0;
    let mut give_up = |_: &ParseState| {
        reports += 1;
        if reports > MAX_PARSER_REPORTS {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(language).ok()?;
        let options = ParseOptions::new().progress_callback(&mut give_up);
        let mut rest = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
        parser.parse_with_options(&mut rest, None, Some(options))
    })
}
