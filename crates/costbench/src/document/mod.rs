//! A report's content, and the formats that it can be written in.

mod chart;
pub mod csv;
mod format;
mod html;
mod latex;
mod markdown;
mod text;

pub use format::Format;

use crate::record::Picture;
use blockciphers::{CipherInfo, Status};

/// All strings are plain text. The renderers escape them.
#[derive(Default)]
pub struct Document {
    pub title: String,
    pub blocks: Vec<Block>,
}

pub enum Block {
    Heading(String),
    Text(String),
    Table(Table),
    /// Only HTML shows these. The figures are in a table too.
    Chart(Chart),
    ChartNote(String),
    /// A table, with its chart beside it in HTML.
    Charted(Table, Chart),
    Pictures(Vec<Picture>),
}

/// A cell holds at most one number, whose unit is in a heading.
#[derive(Clone)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// Bars in a group for each category, or lines across the categories.
#[derive(Default)]
pub struct Chart {
    pub has_lines: bool,
    /// How many of the first series are a paper's own figures, which are drawn in grey.
    pub published: usize,
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub categories: Vec<String>,
    pub series: Vec<(String, Vec<Option<f64>>)>,
}

impl Document {
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text(text.into()));
    }

    /// Leaves out a table with no rows.
    pub fn table(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.blocks.push(Block::Table(table));
        }
    }

    pub fn chart_note(&mut self, text: String) {
        self.blocks.push(Block::ChartNote(text));
    }

    /// Leaves out a chart with nothing to draw.
    pub fn chart(&mut self, chart: Chart) {
        if !chart.series.is_empty() {
            self.blocks.push(Block::Chart(chart));
        }
    }
}

impl Block {
    pub fn table(&self) -> Option<&Table> {
        match self {
            Self::Table(table) | Self::Charted(table, _) => Some(table),
            _ => None,
        }
    }
}

impl Table {
    pub fn new(
        title: impl Into<String>,
        corner: &str,
        columns: impl IntoIterator<Item: ToString>,
    ) -> Self {
        Self { title: title.into(), header: cells(corner, columns), rows: Vec::new() }
    }

    pub fn row(&mut self, label: impl AsRef<str>, values: impl IntoIterator<Item: ToString>) {
        self.rows.push(cells(label.as_ref(), values));
    }

    /// Leaves out a row with no figure in it.
    pub fn figures(
        &mut self,
        label: impl AsRef<str>,
        values: impl IntoIterator<Item: Into<Option<f64>>>,
    ) {
        let cells: Vec<_> = values.into_iter().map(figure).collect();
        if cells.iter().any(|cell| cell != MISSING) {
            self.row(label, cells);
        }
    }

    /// The table as people read it, without the columns that have nothing to show. A column headed `X: detail`
    /// moves into the column `X` before it, in brackets.
    pub fn shown(&self) -> Self {
        let mut table = self.clone();
        table.rows.iter_mut().for_each(|row| row.resize(self.header.len(), String::new()));
        for column in (1..self.header.len()).rev() {
            let is_blank = |cell: &String| cell.is_empty() || cell == MISSING;
            let is_detail =
                self.header[column].starts_with(&format!("{}: ", self.header[column - 1]));
            if is_detail || table.rows.iter().all(|row| is_blank(&row[column])) {
                table.header.remove(column);
                for row in &mut table.rows {
                    let cell = row.remove(column);
                    if !is_blank(&cell) {
                        row[column - 1] += &format!(" ({cell})");
                    }
                }
            }
        }
        table
    }

    /// Whether a column holds figures, which read best aligned to the right.
    pub fn is_numeric(&self, column: usize) -> bool {
        let is_figure = |cell: &String| {
            cell.is_empty() || cell.starts_with(|c: char| c.is_ascii_digit() || "+-±".contains(c))
        };
        column > 0
            && self
                .rows
                .iter()
                .filter_map(|row| row.get(column))
                .all(|cell| is_figure(cell) && cell.len() < 24)
    }
}

impl Chart {
    pub fn new(
        title: &str,
        x_label: &str,
        y_label: &str,
        categories: impl IntoIterator<Item: ToString>,
    ) -> Self {
        let categories = categories.into_iter().map(|category| category.to_string()).collect();
        Self {
            title: title.into(),
            x_label: x_label.into(),
            y_label: y_label.into(),
            categories,
            ..Self::default()
        }
    }

    /// These come before any other series.
    pub fn published(
        &mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item: Into<Option<f64>>>,
    ) {
        self.series(name, values);
        self.published = self.series.len();
    }

    /// Leaves out a series with no figure in it.
    pub fn series(
        &mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item: Into<Option<f64>>>,
    ) {
        let values: Vec<_> = values.into_iter().map(Into::into).collect();
        if values.iter().any(Option::is_some) {
            self.series.push((name.into(), values));
        }
    }
}

fn cells(first: &str, rest: impl IntoIterator<Item: ToString>) -> Vec<String> {
    [first.to_owned()].into_iter().chain(rest.into_iter().map(|cell| cell.to_string())).collect()
}

const MISSING: &str = "-";

/// Three significant digits or more, with thousands separated. A missing figure is a dash.
pub fn figure(value: impl Into<Option<f64>>) -> String {
    let Some(value) = value.into().filter(|value| value.is_finite()) else { return MISSING.into() };
    if value.abs() < 999.5 {
        let decimals = if value == 0.0 { 0.0 } else { 2.0 - value.abs().log10().floor() };
        return format!("{value:.*}", decimals.clamp(0.0, 9.0) as usize);
    }
    let mut digits = format!("{:.0}", value.abs());
    for position in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    if value < 0.0 { format!("-{digits}") } else { digits }
}

pub fn size(bytes: u64) -> String {
    match bytes.trailing_zeros() {
        20..64 => format!("{} MiB", bytes >> 20),
        10..20 => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} B"),
    }
}

pub fn duration(nanoseconds: f64) -> String {
    let units = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")];
    let (scale, unit) =
        units.into_iter().find(|(scale, _)| nanoseconds >= *scale).unwrap_or((1.0, "ns"));
    format!("{} {unit}", figure(nanoseconds / scale))
}

/// `label`, marked if it stands for an insecure cipher.
pub fn marked(label: impl ToString, cipher: &str) -> String {
    let insecure =
        CipherInfo::from_name(cipher).is_some_and(|info| info.status() == Status::Insecure);
    label.to_string() + if insecure { " (insecure)" } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        let figures =
            [0.0044, 1.5, 87.04, 999.7, 28_463.2, -1_234_567.0, 0.0, f64::NAN].map(figure);
        assert_eq!(figures, ["0.00440", "1.50", "87.0", "1,000", "28,463", "-1,234,567", "0", "-"]);
        assert_eq!([0, 1500, 4096, 3 << 20].map(size), ["0 B", "1500 B", "4 KiB", "3 MiB"]);
    }
}
