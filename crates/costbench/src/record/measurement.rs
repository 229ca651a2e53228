//! The cost of one case.

use super::case::{Case, OURS, Op};
use super::stats::Estimate;
use serde::{Deserialize, Serialize};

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
    /// The time of one call in each sample, in order, less any wait for the core.
    #[serde(default)]
    pub samples_ns: Vec<f64>,
    /// The median CPU time of one call, over all threads.
    pub cpu_ns: Option<f64>,
    /// CPU time over wall time, in all samples together. Below 1, the case waited for its core.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_share: Option<f64>,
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
    /// The bytes of associated data with each message, if there were any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aad_bytes: Option<u64>,
    /// Where it ran, if that is not the record's machine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
}

fn auto() -> String {
    "auto".into()
}

/// What peers have in common: the cipher, mode, operation, bytes, batch, whether buffers are apart, and associated data.
pub type Task<'a> = (&'a str, &'a str, Op, u64, Option<u64>, bool, Option<u64>);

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
            cipher: case.cipher_name().into(),
            backend: backend.into(),
            mode: case.mode_name().into(),
            op: case.op,
            bytes: (case.bytes * case.batch) as u64,
            median_ns: Estimate::of(samples_ns.iter().copied())?.value,
            requested_backend: case.backend.name().into(),
            experiment: String::new(),
            samples_ns,
            cpu_ns,
            cpu_share: None,
            peak_memory_bytes: None,
            watts: None,
            joules_per_gb: None,
            energy_readings: Vec::new(),
            working_memory_bytes: None,
            batch: (case.batch > 1).then_some(case.batch as u64),
            separate_buffers: case.separate_buffers,
            aad_bytes: (case.aad_bytes > 0).then_some(case.aad_bytes as u64),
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
            == (case.implementation, case.cipher_name(), case.backend.name())
            && (self.mode.as_str(), self.op, self.bytes)
                == (case.mode_name(), case.op, (case.bytes * case.batch) as u64)
    }

    pub(crate) fn task(&self) -> Task<'_> {
        (
            &self.cipher,
            &self.mode,
            self.op,
            self.bytes,
            self.batch,
            self.separate_buffers,
            self.aad_bytes,
        )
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speed_is_compared_byte_for_byte() {
        let taking = |bytes, ns| {
            let case = Case::new(
                crate::record::case::cipher("seed"),
                blockciphers::Mode::Ctr,
                Op::Encrypt,
                bytes,
            );
            Measurement::new(&case, "table", vec![ns; 3], None).unwrap()
        };
        assert_eq!(taking(300, 5.0).speed_over(&taking(100, 10.0)), Estimate::exact(6.0));
    }
}
