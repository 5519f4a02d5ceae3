//! Jupyter notebooks of format 4, as their cells. The headings are those of the "percent" format.

use memchr::memmem;
use serde::Deserialize;

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Lines,
    #[serde(default)]
    outputs: Vec<Output>,
}

#[derive(Deserialize)]
struct Output {
    text: Option<Lines>,
    data: Option<Data>,
    evalue: Option<String>,
}

#[derive(Deserialize)]
struct Data {
    #[serde(rename = "text/plain")]
    plain: Option<Lines>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Apart(Vec<String>),
}

/// A notebook that does not parse has no cells, and is read as the text that it is.
pub fn cells(bytes: &[u8]) -> Option<String> {
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    memmem::rfind(json.strip_prefix(b"{")?, br#""nbformat""#)?;
    let notebook: Notebook = serde_json::from_slice(json).ok()?;
    let mut blocks = Vec::new();
    for cell in notebook.cells {
        blocks.push(block(&cell.cell_type, cell.source));
        let outputs = cell.outputs.into_iter().filter_map(Output::lines);
        blocks.extend(outputs.map(|lines| block("output", lines)));
    }
    Some(blocks.join("\n"))
}

impl Output {
    fn lines(self) -> Option<Lines> {
        self.text.or(self.evalue.map(Lines::Joined)).or_else(|| self.data?.plain)
    }
}

fn block(kind: &str, lines: Lines) -> String {
    let text = match lines {
        Lines::Joined(text) => text,
        Lines::Apart(lines) => lines.concat(),
    };
    format!("# %% [{kind}]\n{}\n", text.trim_end_matches('\n'))
}
