//! From the XML of a document to its lines: one for each paragraph, or each row of a sheet.

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use super::no_text::NoText;

const MAX_DEPTH: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Word, PowerPoint and Hangul, whose paragraphs are cut into runs of one style.
    Runs,
    Excel,
    OpenText,
    OpenSheet,
}

/// What an element means for the text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Line,
    /// Its characters are text.
    Text,
    /// Its characters are the number of a shared string.
    StringNumber,
    /// A cell whose value is a [`Self::StringNumber`].
    StringCell,
    Cell,
    /// The text of a cell, or one paragraph of it.
    CellText,
    Character(char),
    /// Settings, deleted text, or text that stands elsewhere as well.
    Hidden,
    Other,
}

impl Dialect {
    fn role(self, element: &BytesStart, parent: Option<Role>) -> Role {
        use Dialect::{Excel, OpenSheet, OpenText, Runs};
        match (self, element.local_name().into_inner()) {
            _ if parent == Some(Role::Hidden) => Role::Hidden,
            (Runs | OpenText, "p" | "h") | (Excel, "si" | "row") | (OpenSheet, "table-row") => {
                Role::Line
            }
            (Runs, "pPr" | "Fallback" | "moveFrom") | (Excel, "rPh") => Role::Hidden,
            (Runs | Excel, "t") => Role::Text,
            (OpenSheet, "p") => Role::CellText,
            (Excel, "c") if is_shared_string(element) => Role::StringCell,
            (Excel, "c") => Role::Cell,
            (Excel, "v") if parent == Some(Role::StringCell) => Role::StringNumber,
            (Excel, "v") => Role::Text,
            (OpenText | OpenSheet, "tracked-changes" | "note-citation") => Role::Hidden,
            (_, "tab") => Role::Character('\t'),
            (_, "br" | "cr" | "line-break" | "lineBreak") => Role::Character('\n'),
            (_, "s" | "nbSpace" | "fwSpace") => Role::Character(' '),
            (_, "noBreakHyphen") => Role::Character('-'),
            // Styles, links and fields, which lie among a paragraph's own characters.
            (OpenText | OpenSheet, _) if element.name().0.starts_with("text:") => Role::Text,
            _ => Role::Other,
        }
    }
}

fn is_shared_string(cell: &BytesStart) -> bool {
    cell.try_get_attribute("t").ok().flatten().is_some_and(|kind| &*kind.value == "s")
}

/// `strings` are a workbook's shared ones. Each use of one is taken from `room`, which is in bytes.
pub fn lines(
    xml: &str,
    dialect: Dialect,
    strings: &[String],
    room: &mut u64,
) -> Result<Vec<String>, NoText> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut page = Page::default();
    loop {
        let innermost = page.roles.last().copied();
        let is_text = matches!(innermost, Some(Role::Text | Role::CellText))
            || (innermost == Some(Role::Line) && dialect == Dialect::OpenText);
        match reader.read_event().map_err(|_| NoText::Damaged)? {
            Event::Start(_) if page.roles.len() == MAX_DEPTH => return Err(NoText::Damaged),
            Event::Start(element) => page.open(dialect.role(&element, innermost)),
            Event::End(_) => page.close(),
            Event::Text(number) if innermost == Some(Role::StringNumber) => {
                let string = number.trim().parse().ok().and_then(|at: usize| strings.get(at));
                let string = string.ok_or(NoText::Damaged)?;
                *room = room.checked_sub(string.len() as u64).ok_or(NoText::TooLarge)?;
                page.write(string);
            }
            Event::Text(text) if is_text => page.write(&text.replace(['\r', '\n'], " ")),
            Event::CData(text) if is_text => page.write(&text),
            Event::GeneralRef(name) if is_text => match name.resolve_char_ref() {
                Ok(Some(character)) => page.write(character.encode_utf8(&mut [0; 4])),
                _ => page.write(resolve_xml_entity(&name).unwrap_or_default()),
            },
            Event::Eof if page.roles.is_empty() => return Ok(page.lines),
            Event::Eof => return Err(NoText::Damaged),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Page {
    lines: Vec<String>,
    /// Of the elements that are open, the outermost first.
    roles: Vec<Role>,
    /// Places in `lines`. A footnote or a text box gets lines of its own after the sentence that
    /// it stands in, which then goes on.
    open_lines: Vec<usize>,
}

impl Page {
    fn open(&mut self, role: Role) {
        match role {
            Role::Line => {
                self.open_lines.push(self.lines.len());
                self.lines.push(String::new());
            }
            Role::Character(character) => self.write(character.encode_utf8(&mut [0; 4])),
            _ => {}
        }
        self.roles.push(role);
    }

    fn close(&mut self) {
        match self.roles.pop() {
            Some(Role::Line) => drop(self.open_lines.pop()),
            Some(Role::Cell | Role::StringCell | Role::CellText) => self.write("\t"),
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(&line) = self.open_lines.last() {
            self.lines[line].push_str(text);
        }
    }
}
