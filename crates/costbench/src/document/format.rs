//! A document in each output format.

use super::{Document, csv, html, latex, markdown, text};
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
    /// A document of `booktabs` tables, with captions and labels
    Latex,
}

impl Document {
    /// `json` is the data that the document shows.
    pub fn render(&self, json: &impl serde::Serialize, format: Format) -> Result<String> {
        Ok(match format {
            Format::Text => text::render(self),
            Format::Markdown => markdown::render(self),
            Format::Csv => csv::tables(self)?,
            Format::Json => serde_json::to_string_pretty(json)? + "\n",
            Format::Html => html::render(self)?,
            Format::Latex => latex::render(self),
        })
    }
}
