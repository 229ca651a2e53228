//! A paper's claim, and the verdict on it.

use serde::{Deserialize, Serialize};
use std::fmt;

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

/// Whether a claim is so. They are ordered from best to worst for a claim that covers many cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// Every interval passes the test.
    #[serde(rename = "holds")]
    Holds,
    /// An interval covers the threshold.
    #[serde(rename = "too close to call")]
    TooClose,
    /// This device or this run cannot tell.
    #[serde(rename = "not measurable here")]
    NotMeasurable,
    /// A whole interval fails the test.
    #[serde(rename = "does not hold")]
    DoesNotHold,
    /// The claim is about a technique that does not run here, or about a lead that is not there.
    #[serde(rename = "not applicable")]
    NotApplicable,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::TooClose => "too close to call",
            Self::NotMeasurable => "not measurable here",
            Self::DoesNotHold => "does not hold",
            Self::NotApplicable => "not applicable",
        })
    }
}
