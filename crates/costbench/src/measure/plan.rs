//! Experiments as data, so that a run can say how long it will take before it starts.

use crate::measure::energy::{self, Source};
use crate::measure::{self, Effort, measure_on};
use crate::record::Record;
use crate::record::case::Case;
use anyhow::Result;
use std::path::Path;
use std::time::Duration;

/// Cases that are timed side by side.
pub struct Experiment {
    label: String,
    cases: Vec<Case>,
    effort: Effort,
    /// A case as long as one of these starts from it.
    pub messages: Vec<Vec<u8>>,
    /// The cases whose energy is read too, and for how long each.
    pub energy: (Vec<Case>, Duration),
}

impl Experiment {
    pub fn new(
        label: impl Into<String>,
        cases: impl IntoIterator<Item = Case>,
        samples: usize,
    ) -> Self {
        let (label, cases, effort) =
            (label.into(), cases.into_iter().collect(), Effort::samples(samples));
        Self { label, cases, effort, messages: Vec::new(), energy: (Vec::new(), Duration::ZERO) }
    }

    pub fn with_energy(self, cases: impl IntoIterator<Item = Case>, each: Duration) -> Self {
        Self { energy: (cases.into_iter().collect(), each), ..self }
    }

    pub fn steps(&self) -> u64 {
        self.effort.steps(self.cases.len())
    }

    pub fn duration(&self, sysfs: &Path) -> Duration {
        let (cases, each) = &self.energy;
        let readings =
            if !cases.is_empty() && Source::any(sysfs).is_ok() { cases.len() as u32 } else { 0 };
        measure::duration(&self.cases, self.effort) + *each * readings
    }

    pub fn run(&self, sysfs: &Path, record: &mut Record) -> Result<()> {
        record.measurements.extend(measure_on(
            &self.messages,
            &self.label,
            &self.cases,
            self.effort,
        )?);
        let (cases, each) = &self.energy;
        if cases.is_empty() { Ok(()) } else { energy::add(record, sysfs, cases, *each) }
    }
}
