//! A LaTeX document, whose `booktabs` tables can be lifted out one by one.

use crate::console::text::printable;
use crate::document::{Block, Document, Table};
use std::collections::HashMap;

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,tabularx}
\begin{document}
";

/// About how many characters of `\small` fit across a page.
const LINE: usize = 90;
/// A float cannot break across pages, so a longer table is cut into several. Some rows take two lines.
const ROWS_ON_A_PAGE: usize = 24;
/// LaTeX has room for only so many floats that wait for a place.
const WAITING_FLOATS: usize = 12;

pub fn render(document: &Document) -> String {
    let (mut blocks, mut labels, mut floats) = (Vec::new(), HashMap::new(), 0);
    for block in &document.blocks {
        match block {
            Block::Heading(text) => blocks.push(format!(r"\subsection*{{{}}}", escape(text))),
            Block::Text(text) => blocks.push(escape(text)),
            _ => {}
        }
        let Some(table) = block.table().map(Table::shown) else { continue };
        let (columns, name) = (columns(&table), slug(&table.title));
        for rows in table.rows.chunks(ROWS_ON_A_PAGE) {
            let uses = labels.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
            let label = if *uses == 1 { name.clone() } else { format!("{name}:{uses}") };
            blocks.push(float(&table, &columns, rows, &label));
            floats += 1;
            if floats % WAITING_FLOATS == 0 {
                blocks.push(r"\clearpage".into());
            }
        }
    }
    let (title, body) = (escape(&document.title), blocks.join("\n\n"));
    format!("{PREAMBLE}\\section*{{{title}}}\n\n{body}\n\n\\end{{document}}\n")
}

/// The title's first words, for `\ref`.
fn slug(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.take(5).collect::<Vec<_>>().join("-").to_lowercase()
}

/// If the table is too wide, its long columns wrap.
fn columns(table: &Table) -> String {
    let width = |column: usize| {
        let cells = table.rows.iter().chain([&table.header]).map(|row| row[column].chars().count());
        cells.max().unwrap_or(0)
    };
    let all = 0..table.header.len();
    let is_too_wide = all.clone().map(|column| width(column) + 3).sum::<usize>() > LINE;
    let kind = |column| match (is_too_wide && width(column) > 14, table.is_numeric(column)) {
        (true, true) => r">{\raggedleft\arraybackslash}X",
        (true, false) => r">{\raggedright\arraybackslash}X",
        (false, true) => "r",
        (false, false) => "l",
    };
    all.map(kind).collect()
}

/// `table*` spans both columns of a two-column article, and is an ordinary table in any other.
fn float(table: &Table, columns: &str, rows: &[Vec<String>], label: &str) -> String {
    let line = |row: &Vec<String>| {
        row.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    let (kind, width) =
        if columns.contains('X') { ("tabularx", r"{\textwidth}") } else { ("tabular", "") };
    format!(
        "\\begin{{table*}}[htp]\n\\centering\\small\n\\caption{{{}}}\n\\label{{tab:{label}}}\n\
         \\begin{{{kind}}}{width}{{{columns}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{{kind}}}\n\\end{{table*}}",
        escape(&table.title),
        line(&table.header),
        rows.iter().map(line).collect::<String>(),
    )
}

/// A character that pdfLaTeX may not know is written as its code point.
fn escape(text: &str) -> String {
    let escape = |c| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        // These would join the command before them, or the next character.
        '[' | ']' | '*' | '`' => format!("{{{c}}}"),
        'χ' => r"$\chi$".into(),
        '“' => "``".into(),
        '”' => "''".into(),
        '₂' => "$_2$".into(),
        ' '..='}' | '¡'..='ÿ' => c.into(),
        _ => format!("<U+{:04X}>", u32::from(c)),
    };
    printable(text).chars().map(escape).collect::<String>().replace("--", "-{}-")
}
