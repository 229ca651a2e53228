//! Plain text for a terminal.

use crate::console::text::printable;
use crate::document::{Block, Document, Table};
use comfy_table::{CellAlignment, ContentArrangement, TableComponent};

const WIDTH: u16 = 100;

pub fn render(document: &Document) -> String {
    let layout =
        textwrap::Options::new(WIDTH.into()).word_splitter(textwrap::WordSplitter::NoHyphenation);
    let wrapped = |text: &str| textwrap::fill(&printable(text), &layout);
    let underlined = |text: &str, line: &str| {
        format!("{}\n{}", wrapped(text), line.repeat(text.chars().count().min(WIDTH.into())))
    };
    let blocks = document.blocks.iter().filter_map(|block| match block {
        Block::Heading(text) => Some(underlined(text, "=")),
        Block::Text(text) => Some(wrapped(text)),
        Block::Table(table) | Block::Charted(table, _) => {
            Some(format!("{}\n{}", wrapped(&table.title), grid(&table.shown())))
        }
        Block::Pictures(_) => {
            Some(wrapped("The image and its ciphertexts are in the HTML report."))
        }
        Block::Chart(_) | Block::ChartNote(_) => None,
    });
    blocks.collect::<Vec<_>>().join("\n\n") + "\n"
}

fn grid(table: &Table) -> String {
    let cells = |row: &Vec<String>| row.iter().map(|cell| printable(cell)).collect::<Vec<_>>();
    let mut grid = comfy_table::Table::new();
    grid.load_preset(comfy_table::presets::NOTHING)
        .set_style(TableComponent::HeaderLines, '-')
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(WIDTH)
        .set_header(cells(&table.header))
        .add_rows(table.rows.iter().map(cells));
    for (index, column) in grid.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if table.is_numeric(index) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    grid.trim_fmt()
}
