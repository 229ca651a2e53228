//! Records from several devices or builds, side by side.

use super::{charts, describe, introduce, measurements::job, verdicts};
use crate::document::{Document, Table, figure, marked, size};
use crate::papers::{self, Results};
use crate::record::case::{OURS, Op};
use crate::record::load::Source;
use crate::record::stats::Estimate;
use crate::record::{Claim, Measurement, Record, Task, short_names};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// Without `--all-tables`, so many of the largest differences are shown.
const MOST_DIFFERENCES: usize = 60;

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

fn hint(records: &[Source]) -> String {
    type Part = fn(&Measurement) -> String;
    let parts: [(&str, Part); 4] = [
        ("--backend", |m| m.requested_backend.clone()),
        ("--cipher", |m| m.cipher.clone()),
        ("job", job),
        ("--size", |m| m.bytes.to_string()),
    ];
    let differences = parts.iter().filter_map(|(name, part)| {
        let values = |Source { record, .. }: &Source| {
            record.measurements.iter().map(part).collect::<BTreeSet<_>>()
        };
        let (first, second) = (values(records.first()?), values(records.get(1)?));
        let (a, b) = (first.first()?, second.first()?);
        first.is_disjoint(&second).then(|| format!(" They differ in {name}, such as {a} and {b}."))
    });
    differences.collect()
}

fn named(records: &[Source]) -> Vec<(&str, &Record)> {
    records.iter().map(|source| (source.file.as_str(), &source.record)).collect()
}

impl Comparison {
    /// The first record is the baseline. Only its cases that another record shares are compared.
    pub fn new(records: Vec<Source>) -> Self {
        let groups: Vec<_> = records.iter().map(|source| by_key(&source.record)).collect();
        let firsts = records.iter().take(1).flat_map(|source| &source.record.measurements);
        let row = |m: &Measurement| {
            let runs: Vec<_> = groups
                .iter()
                .map(|groups| groups.get(&key(m)).map_or(&[][..], Vec::as_slice))
                .collect();
            let is_shared =
                std::ptr::eq(runs[0][0], m) && runs[1..].iter().any(|runs| !runs.is_empty());
            let baseline = is_shared.then(|| time(runs[0]))??;
            let runner = match (m.implementation.as_str(), m.requested_backend.as_str()) {
                (OURS, "auto") => "best code".into(),
                (OURS, backend) | (backend, "auto") => backend.into(),
                (implementation, backend) => format!("{implementation} on {backend}"),
            };
            let size =
                if m.op == Op::KeySetup { String::new() } else { format!(" {}", size(m.bytes)) };
            let Measurement { implementation, cipher, requested_backend, mode, op, bytes, .. } =
                m.clone();
            Some(Row {
                label: format!("{} {}{size}, {runner}", marked(&cipher, &cipher), job(m)),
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
        let cases = firsts.filter_map(row).collect();
        let judge = |paper| {
            let devices = Results::of_each_device(&named(&records), paper);
            if devices.is_empty() { Vec::new() } else { paper.claims_across(&devices) }
        };
        let claims = papers::ALL.iter().flat_map(judge).collect();
        Self { schema: crate::record::SCHEMA, cases, claims, hint: hint(&records), records }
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
            source.record.warnings.iter().map(|text| format!("{}: {text}", source.file))
        })
    }

    /// The papers' tables, the claims that need two machines, and then what differs.
    pub fn document(&self, all_tables: bool) -> Document {
        let mut document = Document::new("costbench comparison");
        let records = named(&self.records);
        let names = short_names(
            &records.iter().map(|&(file, record)| (&record.machine, file)).collect::<Vec<_>>(),
        );
        let mut devices = Table::new("Devices", "Name", ["File", "Device"]);
        for (name, &(file, record)) in names.iter().zip(&records) {
            let description = [describe(&record.machine, record.date.as_deref())]
                .into_iter()
                .chain(record.warnings.clone());
            devices.row(name, [file.into(), description.collect::<Vec<_>>().join(" ")]);
        }
        document.table(devices);
        let on_devices =
            papers::ALL.iter().map(|paper| (paper, Results::of_each_device(&records, paper)));
        let reproduced: Vec<_> = on_devices.filter(|(_, devices)| !devices.is_empty()).collect();
        if !reproduced.is_empty() {
            document.text(super::TWO_KINDS_OF_CODE);
        }
        reproduced.iter().for_each(|(paper, devices)| introduce(paper, devices, &mut document));
        if !self.claims.is_empty() {
            document.heading("Claims that need two machines");
            for (paper, _) in &reproduced {
                let claims: Vec<_> =
                    self.claims.iter().filter(|claim| claim.paper == paper.name).collect();
                document.table(verdicts::table(paper.title, &claims, paper.is_about_technique));
            }
            let unmeasured = verdicts::unmeasured(&self.claims.iter().collect::<Vec<_>>());
            if !unmeasured.is_empty() {
                document.text(unmeasured);
            }
        }
        document.heading("Measurements that differ");
        let on_each = names.iter().zip(&records).flat_map(|(name, (_, record))| {
            record.measurements.iter().map(move |m| (m.device.as_deref().or(Some(name)), m))
        });
        charts::add(
            on_each.filter(|(_, m)| papers::ALL.iter().all(|paper| paper.name != m.paper())),
            &mut document,
        );
        self.differences(&names, all_tables, &mut document);
        document
    }

    fn differences(&self, names: &[String], all_tables: bool, document: &mut Document) {
        let Some(baseline) = names.first().filter(|_| !self.cases.is_empty()) else {
            return document.text(format!("The records have no case in common.{}", self.hint));
        };
        let mut all = Vec::new();
        for row in &self.cases {
            for (name, slowdowns) in names.iter().zip(&row.slowdowns).skip(1) {
                all.extend(
                    slowdowns
                        .iter()
                        .map(|(device, ratio)| (row, device.as_ref().unwrap_or(name), *ratio)),
                );
            }
        }
        let shared = all.len();
        all.retain(|(.., ratio)| {
            !(ratio.between_runs().low..=ratio.between_runs().high).contains(&1.0)
        });
        all.sort_by(|a, b| b.2.value.ln().abs().total_cmp(&a.2.value.ln().abs()));
        let shown = if all_tables { all.len() } else { all.len().min(MOST_DIFFERENCES) };
        let has_several = all.iter().any(|(_, device, _)| Some(*device) != names.get(1));
        let other = if has_several { "each device" } else { &names[1] };
        let columns = ["Device", "MB/s", "Speed-up", "± %"];
        let mut table =
            Table::new(format!("Speed of {other} over that of {baseline}"), "Case", columns);
        for &(row, device, ratio) in &all[..shown] {
            let time =
                row.median_ns[0].filter(|_| row.op != Op::KeySetup).map(|time| time * ratio.value);
            let cells = [
                if has_several { device.clone() } else { String::new() },
                figure(time.map(|time| row.bytes as f64 * 1e3 / time)),
                figure(1.0 / ratio.value),
                format!("{:.1}", 100.0 * ratio.spread()),
            ];
            table.row(&row.label, cells);
        }
        let rest = if shown < all.len() {
            format!(" The {shown} largest follow, and --all-tables gives all.")
        } else {
            String::new()
        };
        document.text(format!(
            "Of {shared} measurements in common, {} differ by more than their noise.{rest}",
            all.len()
        ));
        document.table(table);
    }
}
