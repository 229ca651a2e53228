//! GitHub's Markdown.

use crate::console::text::printable;
use crate::document::{Block, Document, Table};

pub fn render(document: &Document) -> String {
    let blocks = document.blocks.iter().filter_map(|block| match block {
        Block::Heading(text) => Some(format!("## {}", escape(text))),
        Block::Text(text) => Some(escape(text)),
        Block::Table(table) | Block::Charted(table, _) => {
            Some(format!("**{}**\n\n{}", escape(&table.title), grid(&table.shown())))
        }
        Block::Chart(_) | Block::ChartNote(_) | Block::Pictures(_) => None,
    });
    format!("# {}\n\n{}\n", escape(&document.title), blocks.collect::<Vec<_>>().join("\n\n"))
}

fn grid(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let escaped = |row: &Vec<String>| line(row.iter().map(|cell| escape(cell)).collect());
    let rule =
        (0..table.header.len()).map(|i| if table.is_numeric(i) { "---:" } else { "---" }.into());
    let head = [escaped(&table.header), line(rule.collect())];
    head.into_iter().chain(table.rows.iter().map(escaped)).collect::<Vec<_>>().join("\n")
}

fn escape(text: &str) -> String {
    let escape = |c| r"\`*_[]<>|#&~$".contains(c).then_some('\\').into_iter().chain([c]);
    printable(text).chars().flat_map(escape).collect()
}
