//! Charts of measurements that belong to no paper.

use super::measurements::job;
use crate::document::{Chart, Document, marked, size};
use crate::record::Measurement;
use crate::record::case::Op;
use std::collections::BTreeMap;

/// More would bury the tables, which have every figure.
const MOST_CHARTS: usize = 36;
/// So many names fit under a chart.
const NAMES_ACROSS: usize = 3;
const MOST_SIZES: usize = 64;
/// There are so many colours.
const MOST_SERIES: usize = 10;

/// A chart's points by series, and then by their place and label on its axis.
type Points = BTreeMap<String, BTreeMap<(u64, String), f64>>;

/// Draws speed against size if sizes differ, and else against the cipher or the job. Each implementation on each
/// device is a series.
pub fn add<'a>(
    all: impl Iterator<Item = (Option<&'a str>, &'a Measurement)> + Clone,
    document: &mut Document,
) {
    let timed = all.filter(|(_, m)| m.op != Op::KeySetup);
    let Some((_, first)) = timed.clone().next() else { return };
    let by_size = timed.clone().any(|(_, m)| m.bytes != first.bytes);
    let by_cipher = timed.clone().any(|(_, m)| m.cipher != first.cipher);
    let mut groups: BTreeMap<String, Points> = BTreeMap::new();
    for (device, m) in timed {
        let cipher = marked(&m.cipher, &m.cipher);
        let (title, label) = match (by_size, by_cipher) {
            (true, _) => (format!("{cipher} {}", job(m)), size(m.bytes)),
            (false, true) => (format!("{}, {}", job(m), size(m.bytes)), m.cipher.clone()),
            (false, false) => (format!("{cipher}, {}", size(m.bytes)), job(m)),
        };
        let series =
            device.map_or(m.runner().into(), |device| format!("{} on {device}", m.runner()));
        groups
            .entry(title)
            .or_default()
            .entry(series)
            .or_default()
            .insert((m.bytes, label), m.megabytes_per_second());
    }
    let charts = groups.iter().flat_map(|(title, points)| draw(title, points, by_size));
    for (index, chart) in charts.enumerate() {
        if index == MOST_CHARTS {
            return document.chart_note(format!("Only the first {MOST_CHARTS} charts are drawn."));
        }
        document.chart(chart);
    }
}

fn draw(title: &str, points: &Points, by_size: bool) -> Vec<Chart> {
    let mut places: Vec<_> = points.values().flat_map(BTreeMap::keys).collect();
    places.sort();
    places.dedup();
    let (series, mut charts) = (points.iter().collect::<Vec<_>>(), Vec::new());
    let parts = places.chunks(if by_size { MOST_SIZES } else { NAMES_ACROSS });
    for (places, series) in parts
        .flat_map(|places| series.chunks(MOST_SERIES).map(move |series| (places, series)))
        .take(MOST_CHARTS + 1)
    {
        let x_label = if by_size { "Message size" } else { "" };
        let mut chart = Chart::new(title, x_label, "MB/s", places.iter().map(|(_, label)| label));
        chart.has_lines = by_size;
        for &(name, speeds) in series {
            chart.series(name, places.iter().map(|place| speeds.get(place).copied()));
        }
        charts.push(chart);
    }
    charts
}
