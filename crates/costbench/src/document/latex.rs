//! A LaTeX document, whose `booktabs` tables can be lifted out one by one.

use super::printable;
use crate::document::{Block, Document, Table};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,longtable}
\setlength{\LTcapwidth}{\textwidth}
\begin{document}
";

/// About how many characters of `\small` fit on a line.
const LINE: usize = 100;

pub fn render(document: &Document) -> String {
    let blocks = document.blocks.iter().filter_map(|block| match block {
        Block::Heading(text) => Some(format!(r"\subsection*{{{}}}", escape(text))),
        Block::Text(text) => Some(escape(text)),
        Block::Table(table) => Some(grid(&table.shown())),
        Block::Chart(_) | Block::Pictures(_) => None,
    });
    let (title, body) = (escape(&document.title), blocks.collect::<Vec<_>>().join("\n\n"));
    format!("{PREAMBLE}\\section*{{{title}}}\n\n{body}\n\n\\end{{document}}\n")
}

fn grid(table: &Table) -> String {
    let widths: Vec<_> = (0..table.header.len())
        .map(|column| {
            table.rows.iter().chain([&table.header]).filter_map(move |row| row.get(column))
        })
        .map(|cells| cells.map(|cell| cell.chars().count()).max().unwrap_or(0))
        .collect();
    // The widest column of text wraps if the table would not fit.
    let excess = (widths.iter().sum::<usize>() + 3 * widths.len()).saturating_sub(LINE);
    let widest = (0..widths.len())
        .filter(|&column| !table.is_numeric(column))
        .max_by_key(|&column| widths[column]);
    let columns = (0..widths.len()).map(|column| match table.is_numeric(column) {
        true => "r".into(),
        false if excess > 0 && Some(column) == widest => {
            let share = widths[column].saturating_sub(excess).max(15) as f64 / LINE as f64;
            format!(r">{{\raggedright\arraybackslash}}p{{{share:.2}\linewidth}}")
        }
        false => "l".to_owned(),
    });
    let line = |row: &Vec<String>| {
        row.iter().map(|cell| escape(cell)).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    format!(
        "{{\\small\\begin{{longtable}}{{{}}}\n\\caption{{{}}} \\\\\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{longtable}}}}",
        columns.collect::<String>(),
        escape(&table.title),
        line(&table.header),
        table.rows.iter().map(line).collect::<String>(),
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
        '₂' => "$_2$".into(),
        ' '..='}' | '¡'..='ÿ' => c.into(),
        _ => format!("<U+{:04X}>", u32::from(c)),
    };
    printable(text).chars().map(escape).collect::<String>().replace("--", "-{}-")
}
