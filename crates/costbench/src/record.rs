//! What a run saves. Every report is rendered from a record.

use crate::analysis::Analysis;
use crate::case::{Case, OURS, Op};
use crate::energy::Drain;
use crate::machine::Machine;
use crate::stats::Estimate;
use crate::verdict::Verdict;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The version of the format. Adding a field that has a default does not change it.
pub const SCHEMA: u64 = 1;

/// How each line of a log starts.
const LINE_START: &str = "{\"schema\":";

/// The results of one run on one device.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The version of the format.
    pub schema: u64,
    /// Where it ran.
    pub machine: Machine,
    /// What was timed.
    pub measurements: Vec<Measurement>,
    /// The verdicts on the papers' claims.
    #[serde(default)]
    pub claims: Vec<Claim>,
    /// What a reader should know before trusting the figures.
    #[serde(default)]
    pub warnings: Vec<String>,
    /// The papers that were reproduced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub papers: Vec<String>,
    /// What the ciphers give up.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub analyses: Vec<Analysis>,
    /// The energy source, or why there is none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub energy: Option<String>,
    /// Battery tests.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) drains: Vec<Drain>,
    /// The encrypted image.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) pictures: Vec<Picture>,
}

/// The cost of one case.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measurement {
    /// `blockciphers`, a peer, or a paper's own version.
    pub implementation: String,
    /// The cipher's name.
    pub cipher: String,
    /// The backend that ran, or a peer's version.
    pub backend: String,
    /// The mode's name.
    pub mode: String,
    /// The operation.
    pub op: Op,
    /// The bytes in one call.
    pub bytes: u64,
    /// The median time of one call.
    pub median_ns: f64,
    /// The backend that was asked for.
    #[serde(default = "auto")]
    pub requested_backend: String,
    /// Measurements of one experiment were interleaved, so their samples pair up.
    #[serde(default)]
    pub experiment: String,
    /// The time of one call in each sample, in order.
    #[serde(default)]
    pub samples_ns: Vec<f64>,
    /// The median CPU time of one call, over all threads.
    pub cpu_ns: Option<f64>,
    /// The process's peak resident memory while this case ran.
    pub peak_memory_bytes: Option<u64>,
    /// The whole device's or package's power while this case ran.
    pub watts: Option<f64>,
    /// The same energy for each 10⁹ bytes.
    pub joules_per_gb: Option<f64>,
    /// The energy source's readings, as it gave them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub energy_readings: Vec<String>,
}

fn auto() -> String {
    "auto".into()
}

/// One verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Claim {
    /// The paper's name.
    pub paper: String,
    /// What it says.
    pub claim: String,
    /// The paper's kind of implementation, or `auto`.
    pub backend: String,
    /// Whether it is so.
    pub verdict: Verdict,
    /// What would make it hold.
    #[serde(default)]
    pub test: String,
    /// What was found.
    #[serde(default)]
    pub evidence: String,
}

/// An image.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Picture {
    /// What it shows.
    pub caption: String,
    /// The PNG file, in Base64.
    pub png: String,
}

impl Measurement {
    /// `None` if there are no samples.
    pub(crate) fn new(
        case: &Case,
        backend: &str,
        samples_ns: Vec<f64>,
        cpu_ns: &[f64],
    ) -> Option<Self> {
        Some(Self {
            implementation: case.implementation.into(),
            cipher: case.cipher.name().into(),
            backend: backend.into(),
            mode: case.mode.name().into(),
            op: case.op,
            bytes: case.bytes as u64,
            median_ns: Estimate::of(samples_ns.iter().copied())?.value,
            requested_backend: case.backend.name().into(),
            experiment: String::new(),
            samples_ns,
            cpu_ns: Estimate::of(cpu_ns.iter().copied()).map(|cpu| cpu.value),
            peak_memory_bytes: None,
            watts: None,
            joules_per_gb: None,
            energy_readings: Vec::new(),
        })
    }

    /// Throughput, in 10⁶ bytes a second.
    pub fn megabytes_per_second(&self) -> f64 {
        self.bytes as f64 * 1e3 / self.median_ns
    }

    pub(crate) fn time(&self) -> Estimate {
        Estimate::of(self.samples_ns.iter().copied()).unwrap_or(Estimate::exact(self.median_ns))
    }

    /// How many times faster this is than `other`: byte for byte, or call for call in key set-up.
    pub(crate) fn speed_over(&self, other: &Self) -> Estimate {
        let paired = Estimate::paired_ratio(&other.samples_ns, &self.samples_ns);
        let times = paired
            .filter(|_| self.experiment == other.experiment)
            .unwrap_or(other.time().over(self.time()));
        times.scaled(self.bytes.max(1) as f64 / other.bytes.max(1) as f64)
    }

    pub(crate) fn is(&self, case: &Case) -> bool {
        (self.implementation.as_str(), self.cipher.as_str(), self.requested_backend.as_str())
            == (case.implementation, case.cipher.name(), case.backend.name())
            && (self.mode.as_str(), self.op, self.bytes)
                == (case.mode.name(), case.op, case.bytes as u64)
    }

    /// The cipher, mode, operation and size, which peers have in common.
    pub(crate) fn task(&self) -> (&str, &str, Op, u64) {
        (&self.cipher, &self.mode, self.op, self.bytes)
    }

    /// The paper that this was measured for, if any. Its experiments are named `paper/part`.
    pub(crate) fn paper(&self) -> &str {
        self.experiment.split('/').next().unwrap_or_default()
    }

    /// Our backend, or the peer's name.
    pub(crate) fn runner(&self) -> &str {
        if self.implementation == OURS { &self.backend } else { &self.implementation }
    }
}

impl Record {
    /// An empty record for this device.
    pub fn new() -> Self {
        let machine = Machine::detect();
        Self { schema: SCHEMA, warnings: machine.warnings(), machine, ..Self::default() }
    }

    /// Reads a record in UTF-8 or UTF-16, or a log that has one record on each line.
    pub fn load(path: &Path) -> Result<Self> {
        let read = || Self::parse(&std::fs::read(path)?);
        read().with_context(|| format!("cannot read the record {}", path.display()))
    }

    /// As [`load`](Self::load), from memory.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = crate::text::decode(bytes)?;
        let (mut records, mut torn, mut rest) = (Vec::new(), Vec::new(), text.trim_start());
        while !rest.is_empty() {
            let mut values = serde_json::Deserializer::from_str(rest).into_iter();
            let end = match values.next().transpose() {
                Ok(value) => {
                    records.push(Self::from_value(value.unwrap_or_default())?);
                    values.byte_offset()
                }
                // A full disk or a crash can cut a log's line short. The other lines are good.
                Err(error) if rest.bytes().zip(LINE_START.bytes()).all(|(a, b)| a == b) => {
                    torn.push(error);
                    rest[1..].find(LINE_START).map_or(rest.len(), |offset| offset + 1)
                }
                Err(error) => return Err(error).context("it is not valid JSON"),
            };
            rest = rest[end..].trim_start();
        }
        let Some(mut merged) = records.pop() else {
            return torn.pop().map_or(Err(anyhow!("it is empty")), |error| {
                Err(error).context("it is not valid JSON")
            });
        };
        merged.measurements.splice(..0, records.into_iter().flat_map(|r| r.measurements));
        if !torn.is_empty() {
            merged
                .warnings
                .push(format!("Damaged lines of the log were left out: {}.", torn.len()));
        }
        Ok(merged)
    }

    fn from_value(value: serde_json::Value) -> Result<Self> {
        match value.get("schema").and_then(serde_json::Value::as_u64) {
            Some(SCHEMA) => {}
            Some(newer) if newer > SCHEMA => bail!("its schema {newer} needs a newer costbench"),
            _ => bail!("it has no \"schema\": {SCHEMA}, so costbench did not write it"),
        }
        let record: Self = serde_json::from_value(value).context("it is damaged")?;
        let is_sound =
            |m: &Measurement| m.samples_ns.iter().chain([&m.median_ns]).all(|&ns| ns > 0.0);
        ensure!(record.measurements.iter().all(is_sound), "it is damaged: a time is not positive");
        Ok(record)
    }

    /// Adds what only the end of a run can tell: heat, noise and interruption.
    pub fn finish(&mut self) {
        self.machine.at_end = crate::machine::Conditions::now();
        let spread = Estimate::of(self.measurements.iter().map(|m| m.time().spread()));
        if let Some(spread) = spread.filter(|spread| spread.value > 0.05) {
            let percent = spread.value * 100.0;
            self.warnings
                .push(format!("The run was noisy: a typical time is uncertain by {percent:.0}%."));
        }
        if crate::interrupt::requested() {
            self.warnings.push("The run was interrupted. This is what it had measured.".into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speed_is_compared_byte_for_byte() {
        let taking = |bytes, ns| {
            let case =
                Case::new(crate::case::cipher("seed"), blockciphers::Mode::Ctr, Op::Encrypt, bytes);
            Measurement::new(&case, "table", vec![ns; 3], &[]).unwrap()
        };
        assert_eq!(taking(300, 5.0).speed_over(&taking(100, 10.0)), Estimate::exact(6.0));
    }
}
