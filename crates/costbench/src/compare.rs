//! Records from several devices or builds, side by side.

use crate::case::{OURS, Op};
use crate::document::{Document, Table, duration, figure, marked, size};
use crate::papers;
use crate::record::{Claim, Measurement, Record};
use serde::Serialize;

#[derive(Serialize)]
pub struct Comparison {
    schema: u64,
    records: Vec<Source>,
    cases: Vec<Row>,
    claims: Vec<Claim>,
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
}

impl Row {
    fn label(&self) -> String {
        let runner = if self.implementation == OURS {
            &self.requested_backend
        } else {
            &self.implementation
        };
        let size = if self.op == Op::KeySetup { String::new() } else { size(self.bytes) + " " };
        format!(
            "{} {} {} {size}on {runner}",
            marked(&self.cipher, &self.cipher),
            self.mode,
            self.op
        )
    }

    fn is(&self, m: &Measurement) -> bool {
        (self.cipher.as_str(), self.mode.as_str(), self.op, self.bytes) == m.task()
            && (&self.implementation, &self.requested_backend)
                == (&m.implementation, &m.requested_backend)
    }
}

impl Comparison {
    /// The first record is the baseline. Only its cases that another record shares are compared.
    pub fn new(records: &[(String, Record)]) -> Self {
        let mut cases: Vec<Row> = Vec::new();
        for m in records.iter().take(1).flat_map(|(_, record)| &record.measurements) {
            let Measurement { implementation, cipher, requested_backend, mode, op, bytes, .. } =
                m.clone();
            let mut row = Row {
                implementation,
                cipher,
                requested_backend,
                mode,
                op,
                bytes,
                median_ns: Vec::new(),
            };
            let time = |record: &Record| {
                record.measurements.iter().find(|m| row.is(m)).map(|m| m.median_ns)
            };
            row.median_ns = records.iter().map(|(_, record)| time(record)).collect();
            if row.median_ns[1..].iter().any(Option::is_some)
                && !cases.iter().any(|earlier| earlier.is(m))
            {
                cases.push(row);
            }
        }
        let source = |(file, record): &(String, Record)| Source {
            file: file.clone(),
            machine: record.machine.clone(),
            warnings: record.warnings.clone(),
        };
        let claims =
            papers::judge_together(&records.iter().map(|(_, record)| record).collect::<Vec<_>>());
        Self {
            schema: crate::record::SCHEMA,
            records: records.iter().map(source).collect(),
            cases,
            claims,
        }
    }

    /// Whether any case of our library is in both the baseline and another record.
    pub fn covers_our_library(&self) -> bool {
        self.cases.iter().any(|row| row.implementation == OURS)
    }

    /// The cases of our library that take over `percent` longer than in the baseline.
    pub fn regressions(&self, percent: f64) -> Vec<String> {
        let mut found = Vec::new();
        for row in self.cases.iter().filter(|row| row.implementation == OURS) {
            for (time, source) in row.median_ns.iter().zip(&self.records) {
                let excess = time
                    .zip(row.median_ns[0])
                    .map_or(0.0, |(time, base)| 100.0 * (time / base - 1.0));
                if excess > percent {
                    found.push(format!(
                        "{} is {excess:.1}% slower in {}",
                        row.label(),
                        source.file
                    ));
                }
            }
        }
        found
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
        let title = "MB/s, or time for key set-up, with the speed relative to the first record";
        let mut table =
            Table::new(title, "Case", (1..=self.records.len()).map(|number| format!("#{number}")));
        for row in &self.cases {
            let cell = |(index, time): (usize, &Option<f64>)| {
                let (Some(time), Some(base)) = (*time, row.median_ns[0]) else { return "-".into() };
                let speed = if row.op == Op::KeySetup {
                    duration(time)
                } else {
                    figure(row.bytes as f64 * 1e3 / time)
                };
                if index == 0 { speed } else { format!("{speed} ({:.2}×)", base / time) }
            };
            table.row(row.label(), row.median_ns.iter().enumerate().map(cell));
        }
        if table.rows.is_empty() {
            document.text("The records have no case in common.");
        }
        document.table(table);
        document.table(crate::report::verdicts(self.claims.iter()));
        document
    }
}
