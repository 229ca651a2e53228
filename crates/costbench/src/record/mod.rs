//! What a run saves. Every report is rendered from a record.

use crate::analysis::Analysis;
use crate::case::{Case, OURS, Op};
use crate::machine::Machine;
use crate::stats::Estimate;
use crate::verdict::Verdict;
use serde::{Deserialize, Serialize};

/// The version of the format. Adding a field that has a default does not change it.
pub const SCHEMA: u64 = 1;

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
    /// The round keys, tables and stack that a call needs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub working_memory_bytes: Option<u64>,
    /// The messages that share a call's bytes, if there are several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<u64>,
    /// Whether the input and the output were two buffers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub separate_buffers: bool,
    /// Where it ran, if that is not the record's machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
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
    /// The ratio that decided, and the two ends of its interval.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ratio: Option<[f64; 3]>,
    /// Where it was judged, if that is not the record's machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
}

/// The papers' battery test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drain {
    pub cipher: String,
    pub backend: String,
    pub mode: String,
    pub requested_percent: f64,
    /// Less than requested if time ran out.
    pub dropped_percent: f64,
    pub seconds: f64,
    pub bytes: u64,
    pub joules_per_gb: Option<f64>,
    pub readings: [String; 2],
}

/// What peers have in common: the cipher, mode, operation, bytes, batch, and whether buffers are apart.
pub type Task<'a> = (&'a str, &'a str, Op, u64, Option<u64>, bool);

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
        cpu_ns: Option<f64>,
    ) -> Option<Self> {
        Some(Self {
            implementation: case.implementation.into(),
            cipher: case.cipher.name().into(),
            backend: backend.into(),
            mode: case.mode_name().into(),
            op: case.op,
            bytes: (case.bytes * case.batch) as u64,
            median_ns: Estimate::of(samples_ns.iter().copied())?.value,
            requested_backend: case.backend.name().into(),
            experiment: String::new(),
            samples_ns,
            cpu_ns,
            peak_memory_bytes: None,
            watts: None,
            joules_per_gb: None,
            energy_readings: Vec::new(),
            working_memory_bytes: None,
            batch: (case.batch > 1).then_some(case.batch as u64),
            separate_buffers: case.separate_buffers,
            device: None,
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
                == (case.mode_name(), case.op, (case.bytes * case.batch) as u64)
    }

    pub(crate) fn task(&self) -> Task<'_> {
        (&self.cipher, &self.mode, self.op, self.bytes, self.batch, self.separate_buffers)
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

    /// Adds what only the end of a run can tell: heat, noise and interruption.
    pub fn finish(&mut self) {
        self.machine.at_end = crate::machine::Conditions::now();
        let spread = Estimate::of(self.measurements.iter().map(|m| m.time().spread()));
        if let Some(spread) = spread.filter(|spread| spread.value > 0.05) {
            let percent = spread.value * 100.0;
            self.warnings
                .push(format!("The run was noisy: a typical time is uncertain by {percent:.0}%."));
        }
        let waited =
            Estimate::of(self.measurements.iter().filter_map(|m| Some(m.cpu_ns? / m.median_ns)));
        if waited.is_some_and(|share| share.value < 0.9) {
            self.warnings
                .push("The machine was busy, so these times include waiting for a core.".into());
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
            Measurement::new(&case, "table", vec![ns; 3], None).unwrap()
        };
        assert_eq!(taking(300, 5.0).speed_over(&taking(100, 10.0)), Estimate::exact(6.0));
    }
}
