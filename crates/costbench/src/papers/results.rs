//! Looking up one paper's measurements in a record.

use super::{Kind, Paper};
use crate::analysis::Analysis;
use crate::record::case::Case;
use crate::record::stats::Estimate;
use crate::record::{Claim, Machine, Measurement, Record, short_names};

/// One paper's part of a record, on one device. Anything may be missing, after Ctrl-C or on another device.
pub struct Results<'a> {
    /// What a table calls the device.
    pub name: String,
    pub(super) machine: &'a Machine,
    pub(super) record: &'a Record,
    /// What marks this device's results in the record.
    device: Option<String>,
    pub(super) measurements: Vec<&'a Measurement>,
}

impl<'a> Results<'a> {
    /// Those of the record's own machine.
    pub fn new(record: &'a Record, paper: &Paper) -> Self {
        Self::on(record, &record.machine, None, paper)
    }

    fn on(record: &'a Record, machine: &'a Machine, device: Option<String>, paper: &Paper) -> Self {
        let is_own = |m: &&Measurement| m.paper() == paper.name && m.device == device;
        let measurements = record.measurements.iter().filter(is_own).collect();
        Self { name: "Measured".into(), machine, record, device, measurements }
    }

    /// One for each device that has reproduced the paper. Each record comes with its file's name.
    pub fn of_each_device(records: &[(&str, &'a Record)], paper: &Paper) -> Vec<Self> {
        let having = records
            .iter()
            .filter(|(_, record)| record.papers.iter().any(|name| name == paper.name));
        let on_devices = having.flat_map(|&(file, record)| {
            record
                .devices()
                .map(move |(machine, device)| (file, Self::on(record, machine, device, paper)))
        });
        let (files, mut all): (Vec<_>, Vec<_>) = on_devices
            .filter(|(_, results)| {
                !results.measurements.is_empty() || !results.claims(paper).is_empty()
            })
            .unzip();
        if all.len() > 1 {
            let machines: Vec<_> = all.iter().map(|results| results.machine).zip(files).collect();
            all.iter_mut()
                .zip(short_names(&machines))
                .for_each(|(results, name)| results.name = name);
        }
        all
    }

    /// The verdicts that were saved for this device.
    pub fn claims(&self, paper: &Paper) -> Vec<&'a Claim> {
        self.record
            .claims
            .iter()
            .filter(|claim| claim.paper == paper.name && claim.device == self.device)
            .collect()
    }

    /// For a row of a table.
    pub(super) fn label(&self, kind: Kind) -> String {
        format!("{}, {}", self.name, kind.words())
    }

    pub(super) fn get(&self, case: Case) -> Option<&'a Measurement> {
        self.measurements.iter().copied().rfind(|m| m.is(&case))
    }

    /// How many times faster `case` is than `baseline`.
    pub(super) fn speed_up(&self, case: Case, baseline: Case) -> Option<Estimate> {
        Some(self.get(case)?.speed_over(self.get(baseline)?))
    }

    /// The quotient of a figure that has no interval.
    pub(super) fn quotient(
        &self,
        case: Case,
        baseline: Case,
        figure: impl Fn(&Measurement) -> Option<f64>,
    ) -> Option<Estimate> {
        Some(Estimate::exact(figure(self.get(case)?)? / figure(self.get(baseline)?)?))
    }

    /// As [`quotient`](Self::quotient), for energy, which is read once from a coarse meter.
    pub(super) fn energy_ratio(
        &self,
        case: Case,
        baseline: Case,
        figure: impl Fn(&Measurement) -> Option<f64>,
    ) -> Option<Estimate> {
        Some(self.quotient(case, baseline, figure)?.widened(1.02))
    }

    pub(super) fn megabytes_per_second(&self, case: Case) -> Option<f64> {
        self.get(case).map(Measurement::megabytes_per_second)
    }

    pub(super) fn analysis(&self, cipher: &str) -> Option<&'a Analysis> {
        self.record.analyses.iter().find(|analysis| analysis.cipher == cipher)
    }
}
