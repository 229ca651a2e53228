//! One page that needs no other file and no script.

use super::chart;
use crate::console::text::printable;
use crate::document::{Block, Document, Table};
use anyhow::Result;

pub fn render(document: &Document) -> Result<String> {
    let mut body = String::new();
    for block in &document.blocks {
        body += &match block {
            Block::Heading(text) => format!("<h2>{}</h2>", escape(text)),
            Block::Text(text) | Block::ChartNote(text) => format!("<p>{}</p>", escape(text)),
            Block::Table(table) => grid(&table.shown()),
            Block::Chart(chart) => chart_figure(chart)?,
            Block::Charted(table, chart) => {
                format!("<div class=beside><div>{}</div>{}</div>", grid(&table.shown()), chart_figure(chart)?)
            }
            Block::Pictures(pictures) => (pictures.iter())
                .map(|picture| {
                    let (png, caption) = (escape(&picture.png), escape(&picture.caption));
                    format!(
                        "<figure class=picture><img src=\"data:image/png;base64,{png}\" alt=\"{caption}\">\
                         <figcaption>{caption}</figcaption></figure>"
                    )
                })
                .collect(),
        };
        body.push('\n');
    }
    let (title, style) = (escape(&document.title), include_str!("report.css"));
    Ok(format!(
        "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
         <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>\n{body}</html>\n"
    ))
}

fn chart_figure(chart: &crate::document::Chart) -> Result<String> {
    let keys = chart.series.iter().zip(chart::colours(chart)).map(|((name, _), colour)| {
        let (red, green, blue) = (colour.0, colour.1, colour.2);
        format!(
            "<span><i style=\"background:rgb({red},{green},{blue})\"></i>{}</span>",
            escape(name)
        )
    });
    let (title, legend) = (escape(&chart.title), keys.collect::<String>());
    let svg = chart::draw(chart)?;
    Ok(format!(
        "<figure class=chart><figcaption>{title}</figcaption>{svg}<div class=legend>{legend}</div></figure>"
    ))
}

fn grid(table: &Table) -> String {
    let numeric: Vec<_> = (0..table.header.len()).map(|column| table.is_numeric(column)).collect();
    let line = |row: &[String], tag: &str| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let class = match cell {
                _ if cell.starts_with("holds") => " class=holds",
                _ if cell.starts_with("does not hold") => " class=fails",
                _ if numeric.get(column) == Some(&true) => " class=figure",
                _ => "",
            };
            format!("<{tag}{class}>{}</{tag}>", escape(cell))
        });
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let (title, header) = (escape(&table.title), line(&table.header, "th"));
    let rows: String = table.rows.iter().map(|row| line(row, "td")).collect();
    format!("<h3>{title}</h3><div class=scroll><table>{header}{rows}</table></div>")
}

fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
