//! What a run saves. Every report is rendered from a record.

pub mod case;
mod claim;
pub mod load;
mod machine;
mod measurement;
pub mod stats;

pub use claim::{Claim, Verdict};
pub use machine::{Conditions, CoreKind, Machine, short_names};
pub use measurement::{Measurement, Task};

use crate::analysis::Analysis;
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
    /// When it began, as RFC 3339 in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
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
    /// What `recommend` chose.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) recommendations: Vec<Recommendation>,
    /// What `list` lists.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) ciphers: Vec<ListedCipher>,
    /// In records that were read together, the machines besides the last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) other_machines: Vec<Machine>,
}

/// What to use for one purpose.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recommendation {
    #[serde(rename = "for")]
    pub purpose: String,
    pub bytes: u64,
    pub choice: Candidate,
    pub runner_up: Candidate,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Candidate {
    pub cipher: String,
    pub mode: String,
    pub backend: String,
    pub mb_per_s: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedCipher {
    pub name: String,
    pub block_bytes: usize,
    pub key_bytes: usize,
    pub rounds: usize,
    pub status: String,
    pub backends: Vec<String>,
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

/// An image.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Picture {
    /// What it shows.
    pub caption: String,
    /// The PNG file, in Base64.
    pub png: String,
}

impl Record {
    /// The machines that its results come from. A log may have several. Each comes with the `device` that its
    /// results carry.
    pub(crate) fn devices(&self) -> impl Iterator<Item = (&Machine, Option<String>)> {
        let others = self.other_machines.iter().map(|machine| (machine, Some(machine.name())));
        others.chain([(&self.machine, None)])
    }
}
