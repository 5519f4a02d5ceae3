//! Redirects and heredocs, put back on the command that bash would give them to.

use tree_sitter::Node;

use super::reader::{Position, Reader};
use crate::shell::command::{Command, Flow, Heredoc, Redirect};
use crate::shell::tree::{children, text_of};
use crate::shell::word::Word;

impl Reader<'_> {
    pub(super) fn redirected(&mut self, node: Node, outer: &[Node], source: &str) {
        let body = node.child_by_field_name("body");
        let mut redirects: Vec<_> = children(node).filter(|part| Some(*part) != body).collect();
        let heredoc = redirects.iter().copied().find(|part| part.kind() == "heredoc_redirect");
        if let Some(heredoc) = heredoc.filter(Node::has_error)
            && let Some(line) = line_without_heredoc(node, heredoc, source)
        {
            return self.read(&line);
        }
        redirects.extend(outer);
        // The grammar puts the rest of the line inside the heredoc.
        let pipe = heredoc.and_then(|heredoc| children(heredoc).find(|n| n.kind() == "pipeline"));
        let position = Position { piped: self.position.piped || pipe.is_some(), ..self.position };
        self.within(position, |reader| match body {
            Some(body) => reader.with_redirects(body, &redirects, source),
            None => reader.run(Vec::new(), &redirects, source),
        });
        if let Some(pipe) = pipe {
            self.within(Position { fed: true, ..self.position }, |reader| {
                reader.visit(pipe, source)
            });
        }
        let part = |field| heredoc?.child_by_field_name(field);
        if let (Some(operator), Some(right)) = (part("operator"), part("right")) {
            self.after(operator.kind() == "||", |reader| reader.visit(right, source));
        }
    }

    pub(super) fn with_redirects(&mut self, node: Node, redirects: &[Node], source: &str) {
        match node.kind() {
            _ if redirects.is_empty() => self.visit(node, source),
            "command" => self.command(node, redirects, source),
            "list" => self.list(node, redirects, source),
            "pipeline" => self.pipeline(node, redirects, source),
            "redirected_statement" => self.redirected(node, redirects, source),
            _ => {
                self.run(Vec::new(), redirects, source);
                let position = Position { piped: true, ..self.position };
                self.within(position, |reader| reader.visit(node, source));
            }
        }
    }

    pub(super) fn attach(&mut self, redirect: Node, command: &mut Command, source: &str) {
        let field = |name| -> Vec<_> {
            redirect.children_by_field_name(name, &mut redirect.walk()).collect()
        };
        match redirect.kind() {
            "file_redirect" => {
                // Arguments that follow a redirect are counted as further destinations.
                let mut words = self.words(&field("destination"), source).into_iter();
                command
                    .redirects
                    .extend(words.next().and_then(|file| to_file(redirect, file, source)));
                command.words.extend(words);
            }
            "heredoc_redirect" => {
                command.words.extend(self.words(&field("argument"), source));
                field("redirect").into_iter().for_each(|inner| self.attach(inner, command, source));
                command.heredoc = heredoc(redirect, source);
                let body = children(redirect).filter(|part| part.kind() == "heredoc_body");
                body.for_each(|body| self.visit(body, source));
            }
            _ => {
                let text = children(redirect).last().map(|word| self.value(word, source));
                command.heredoc = text.map(|text| Heredoc {
                    body: format!("{}\n", text.spelling()),
                    is_literal: text.literal().is_some(),
                });
            }
        }
    }
}

fn to_file(redirect: Node, file: Word, source: &str) -> Option<Redirect> {
    let operator = redirect.children(&mut redirect.walk()).find(|part| !part.is_named())?;
    let is_descriptor = |text: &str| text == "-" || text.parse::<u32>().is_ok();
    let (usual, flow) = match operator.kind() {
        "<" => (0, Flow::Read),
        ">&" if file.literal().is_some_and(is_descriptor) => return None,
        ">" | ">|" | "&>" | ">&" => (1, Flow::Truncate),
        ">>" | "&>>" => (1, Flow::Append),
        _ => return None,
    };
    let written = redirect.child_by_field_name("descriptor");
    let descriptor = written.and_then(|number| text_of(number, source).parse().ok());
    Some(Redirect { descriptor: descriptor.unwrap_or(usual), flow, file })
}

/// The body is cut from the source, because the grammar trims the white space at its start.
fn heredoc(redirect: Node, source: &str) -> Option<Heredoc> {
    let part = |kind| children(redirect).find(|part| part.kind() == kind);
    let (marker, end) = (text_of(part("heredoc_start")?, source), part("heredoc_end")?);
    let is_head = |part: &Node| !matches!(part.kind(), "heredoc_body" | "heredoc_end");
    let head_end = children(redirect).filter(is_head).last()?.end_byte();
    let rest = source.get(head_end..)?.split_once('\n')?.1;
    let strips_tabs = redirect.children(&mut redirect.walk()).any(|part| part.kind() == "<<-");
    let word = marker.replace(['\'', '"', '\\'], "");

    let (mut body, mut at) = (String::new(), source.len() - rest.len());
    for line in rest.split_inclusive('\n') {
        at += line.len();
        let line = if strips_tabs { line.trim_start_matches('\t') } else { line };
        if line.strip_suffix('\n').unwrap_or(line) == word {
            let is_literal = word != marker || !body.contains(['$', '`', '\\']);
            return Some(Heredoc { body, is_literal: is_literal && at >= end.end_byte() });
        }
        body.push_str(line);
    }
    Some(Heredoc { body, is_literal: false })
}

/// The grammar cannot read `cat <<EOF >a; rm b`, but it can read that line without the `<<EOF`.
fn line_without_heredoc(statement: Node, heredoc: Node, source: &str) -> Option<String> {
    let marker = children(heredoc).find(|part| part.kind() == "heredoc_start")?;
    let before = source.get(statement.start_byte()..heredoc.start_byte())?;
    let after = source.get(marker.end_byte()..)?.lines().next()?;
    Some(format!("{before} {after}"))
}
