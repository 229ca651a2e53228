//! A document in each output format.

mod chart;
mod csv;
mod html;
mod latex;
mod markdown;
mod text;

use crate::document::Document;
use crate::record::Record;
use crate::text::printable;
use anyhow::Result;

/// How to write a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Format {
    /// Tables that fit 100 columns
    Text,
    /// The same tables for GitHub
    Markdown,
    /// A row for each measurement and claim, or else for each cell of the tables
    Csv,
    /// The record, which `report` and `compare` read
    Json,
    /// One self-contained page, with charts
    Html,
    /// A document of `booktabs` tables with captions
    Latex,
}

/// Renders a record's report, with every table.
pub fn render(record: &Record, format: Format) -> Result<String> {
    render_record(record, format, format != Format::Csv)
}

/// A page has room for every table, and CSV without them has the measurements themselves.
pub(crate) fn render_record(record: &Record, format: Format, all_tables: bool) -> Result<String> {
    if format == Format::Csv && !all_tables && !record.measurements.is_empty() {
        return csv::record(record);
    }
    render_document(
        &crate::report::document(record, all_tables || format == Format::Html),
        record,
        format,
    )
}

pub(crate) fn render_document(
    document: &Document,
    json: &impl serde::Serialize,
    format: Format,
) -> Result<String> {
    Ok(match format {
        Format::Text => text::render(document),
        Format::Markdown => markdown::render(document),
        Format::Csv => csv::tables(document)?,
        Format::Json => serde_json::to_string_pretty(json)? + "\n",
        Format::Html => html::render(document)?,
        Format::Latex => latex::render(document),
    })
}
