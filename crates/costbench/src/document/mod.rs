//! A report's content, before it has a format.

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
    Pictures(Vec<Picture>),
}

/// A cell holds at most one number, whose unit is in a heading.
#[derive(Clone)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// Whether rows come in pairs that share their first two cells. People see each of those once.
    pub folds_second_column: bool,
}

/// Bars, in a group for each category.
pub struct Chart {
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

    pub fn chart(&mut self, chart: Chart) {
        self.blocks.push(Block::Chart(chart));
    }
}

impl Table {
    pub fn new(
        title: impl Into<String>,
        corner: &str,
        columns: impl IntoIterator<Item: ToString>,
    ) -> Self {
        Self {
            title: title.into(),
            header: cells(corner, columns),
            rows: Vec::new(),
            folds_second_column: false,
        }
    }

    pub fn row(&mut self, label: impl AsRef<str>, values: impl IntoIterator<Item: ToString>) {
        self.rows.push(cells(label.as_ref(), values));
    }

    pub fn figures(
        &mut self,
        label: impl AsRef<str>,
        values: impl IntoIterator<Item: Into<Option<f64>>>,
    ) {
        self.row(label, values.into_iter().map(figure));
    }

    /// The table as people read it. Where it folds, a pair's second cell stands under its first.
    pub fn shown(&self) -> Self {
        let mut table = self.clone();
        if self.folds_second_column {
            let heading = table.header.remove(1).to_lowercase();
            table.header[0] += &format!(", and its {heading}");
            for (index, row) in table.rows.iter_mut().enumerate() {
                let second = row.remove(1);
                if index % 2 == 1 {
                    row[0] = format!("({second})");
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
            series: Vec::new(),
        }
    }

    pub fn series(
        &mut self,
        name: impl Into<String>,
        values: impl IntoIterator<Item: Into<Option<f64>>>,
    ) {
        self.series.push((name.into(), values.into_iter().map(Into::into).collect()));
    }
}

fn cells(first: &str, rest: impl IntoIterator<Item: ToString>) -> Vec<String> {
    [first.to_owned()].into_iter().chain(rest.into_iter().map(|cell| cell.to_string())).collect()
}

/// Three significant digits or more, with thousands separated. A missing figure is a dash.
pub fn figure(value: impl Into<Option<f64>>) -> String {
    let Some(value) = value.into().filter(|value| value.is_finite()) else { return "-".into() };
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
