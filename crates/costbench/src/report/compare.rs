//! Records from several devices or builds, side by side.

use crate::case::{OURS, Op};
use crate::document::{Document, Table, figure, marked, size};
use crate::papers;
use crate::record::{Claim, Measurement, Record, Task};
use crate::stats::Estimate;
use crate::tables::{measurements::job, verdicts};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};

#[derive(Serialize)]
pub struct Comparison {
    schema: u64,
    records: Vec<Source>,
    cases: Vec<Row>,
    claims: Vec<Claim>,
    /// What the records differ in, if they have no case in common.
    #[serde(skip)]
    pub hint: String,
}

#[derive(Serialize)]
struct Source {
    file: String,
    machine: crate::machine::Machine,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Row {
    implementation: String,
    cipher: String,
    requested_backend: String,
    mode: String,
    op: Op,
    bytes: u64,
    /// One for each record.
    median_ns: Vec<Option<f64>>,
    #[serde(skip)]
    label: String,
    /// For each record, its time on each of its devices over the baseline's.
    #[serde(skip)]
    slowdowns: Vec<Vec<(Option<String>, Estimate)>>,
}

type Key<'a> = (&'a str, &'a str, Task<'a>);

fn key(m: &Measurement) -> Key<'_> {
    (&m.implementation, &m.requested_backend, m.task())
}

fn by_key(record: &Record) -> HashMap<Key<'_>, Vec<&Measurement>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    record.measurements.iter().for_each(|m| groups.entry(key(m)).or_default().push(m));
    groups
}

/// A log may have a case many times. Then each run is one sample.
fn time(runs: &[&Measurement]) -> Option<Estimate> {
    match runs {
        [only] => Some(only.time().scaled(only.median_ns / only.time().value)),
        _ => Estimate::of(runs.iter().map(|m| m.median_ns)),
    }
}

fn slowdowns(runs: &[&Measurement], baseline: Estimate) -> Vec<(Option<String>, Estimate)> {
    let mut devices: BTreeMap<_, Vec<_>> = BTreeMap::new();
    runs.iter().for_each(|&m| devices.entry(&m.device).or_default().push(m));
    devices
        .into_iter()
        .filter_map(|(device, runs)| Some((device.clone(), time(&runs)?.over(baseline))))
        .collect()
}

fn hint(records: &[(String, Record)]) -> String {
    type Part = fn(&Measurement) -> String;
    let parts: [(&str, Part); 4] = [
        ("--backend", |m| m.requested_backend.clone()),
        ("--cipher", |m| m.cipher.clone()),
        ("job", job),
        ("--size", |m| m.bytes.to_string()),
    ];
    let differences = parts.iter().filter_map(|(name, part)| {
        let values = |(_, record): &(_, Record)| {
            record.measurements.iter().map(part).collect::<BTreeSet<_>>()
        };
        let (first, second) = (values(records.first()?), values(records.get(1)?));
        let (a, b) = (first.first()?, second.first()?);
        first.is_disjoint(&second).then(|| format!(" They differ in {name}, such as {a} and {b}."))
    });
    differences.collect()
}

impl Comparison {
    /// The first record is the baseline. Only its cases that another record shares are compared.
    pub fn new(records: &[(String, Record)]) -> Self {
        let groups: Vec<_> = records.iter().map(|(_, record)| by_key(record)).collect();
        let firsts = records.iter().take(1).flat_map(|(_, record)| &record.measurements);
        let row = |m: &Measurement| {
            let runs: Vec<_> = groups
                .iter()
                .map(|groups| groups.get(&key(m)).map_or(&[][..], Vec::as_slice))
                .collect();
            let is_shared =
                std::ptr::eq(runs[0][0], m) && runs[1..].iter().any(|runs| !runs.is_empty());
            let baseline = is_shared.then(|| time(runs[0]))??;
            let runner =
                if m.implementation == OURS { &m.requested_backend } else { &m.implementation };
            let size = if m.op == Op::KeySetup { String::new() } else { size(m.bytes) + " " };
            let Measurement { implementation, cipher, requested_backend, mode, op, bytes, .. } =
                m.clone();
            Some(Row {
                label: format!("{} {} {size}on {runner}", marked(&cipher, &cipher), job(m)),
                median_ns: runs.iter().map(|runs| Some(time(runs)?.value)).collect(),
                slowdowns: runs.iter().map(|runs| slowdowns(runs, baseline)).collect(),
                implementation,
                cipher,
                requested_backend,
                mode,
                op,
                bytes,
            })
        };
        let source = |(file, record): &(String, Record)| Source {
            file: file.clone(),
            machine: record.machine.clone(),
            warnings: record.warnings.clone(),
        };
        Self {
            schema: crate::record::SCHEMA,
            records: records.iter().map(source).collect(),
            cases: firsts.filter_map(row).collect(),
            claims: papers::judge_together(
                &records.iter().map(|(_, record)| record).collect::<Vec<_>>(),
            ),
            hint: hint(records),
        }
    }

    /// Whether any case of our library is in both the baseline and another record.
    pub fn covers_our_library(&self) -> bool {
        self.cases.iter().any(|row| row.implementation == OURS)
    }

    /// The cases of our library that take over `percent` longer than in the baseline: those whose whole
    /// interval does, and those where it may be noise.
    pub fn regressions(&self, percent: f64) -> [Vec<String>; 2] {
        let (mut found, excess) = ([Vec::new(), Vec::new()], |ratio: f64| 100.0 * (ratio - 1.0));
        for row in self.cases.iter().filter(|row| row.implementation == OURS) {
            for (slowdowns, source) in row.slowdowns.iter().zip(&self.records).skip(1) {
                for (device, ratio) in
                    slowdowns.iter().filter(|(_, ratio)| excess(ratio.value) > percent)
                {
                    let [value, low, high] = [ratio.value, ratio.low, ratio.high].map(excess);
                    let device =
                        device.as_ref().map_or(String::new(), |device| format!(" on {device}"));
                    found[usize::from(low <= percent)].push(format!(
                        "{} is {value:.1}% slower in {}{device} (interval {low:.1}% to {high:.1}%)",
                        row.label, source.file
                    ));
                }
            }
        }
        found
    }

    /// What each record says about its own trustworthiness.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.records.iter().flat_map(|source| {
            source.warnings.iter().map(|text| format!("{}: {text}", source.file))
        })
    }

    pub fn document(&self) -> Document {
        let mut document = Document::new("costbench comparison");
        let mut sources = Table::new("Records", "#", ["File", "Device"]);
        for (number, source) in (1..).zip(&self.records) {
            let device = [source.machine.summary()].into_iter().chain(source.warnings.clone());
            sources.row(
                format!("{number}"),
                [source.file.clone(), device.collect::<Vec<_>>().join(" ")],
            );
        }
        document.table(sources);
        let columns = ["Record", "MB/s", "ns a call", "Speed over #1", "Low", "High"];
        let mut table = Table::new("Speed", "Case", columns);
        for row in &self.cases {
            for (number, slowdowns) in (1..).zip(&row.slowdowns) {
                for (device, ratio) in slowdowns {
                    let time = row.median_ns[0].map(|baseline| baseline * ratio.value);
                    let speed = time
                        .filter(|_| row.op != Op::KeySetup)
                        .map(|time| row.bytes as f64 * 1e3 / time);
                    let ratios =
                        [ratio.value, ratio.high, ratio.low].map(|ratio| figure(1.0 / ratio));
                    let record = device
                        .as_ref()
                        .map_or(format!("#{number}"), |device| format!("#{number} on {device}"));
                    table.row(
                        &row.label,
                        [record, figure(speed), figure(time)].into_iter().chain(ratios),
                    );
                }
            }
        }
        if table.rows.is_empty() {
            document.text(format!("The records have no case in common.{}", self.hint));
        }
        document.table(table);
        verdicts::report("Verdicts", self.claims.iter(), &mut document);
        document
    }
}
