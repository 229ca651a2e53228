//! What to use on this device.

use crate::case::{Case, Op, cipher};
use crate::document::{Document, Table, figure, size};
use crate::measure::{Effort, measure};
use crate::record::{Measurement, Record};
use anyhow::{Context, Result};
use blockciphers::Mode;
use serde::Serialize;

/// A candidate gives way to one that is listed after it only if that is so much faster.
const MARGIN: f64 = 1.25;

#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    /// Records and packets of about 1 KiB, where tampering must be detected
    Messages,
    /// Disk sectors of 4 KiB, with no room for a tag
    Sectors,
    /// Files, in authenticated segments of 64 KiB
    Files,
}

/// A standard cipher, its mode, and what speaks for them besides speed.
type Candidate = (&'static str, Mode, &'static str);

/// Each list starts with what we would choose if all were equally fast.
const AUTHENTICATED: [Candidate; 5] = [
    ("aes-256", Mode::Gcm, "it has the longest key that every library takes"),
    ("aes-128", Mode::Gcm, "every library reads it"),
    ("aes-256", Mode::GcmSiv, "it survives a repeated nonce"),
    ("aes-128", Mode::Ccm, "it needs no multiplier"),
    ("seed", Mode::Gcm, "it is the Korean standard"),
];
const FOR_SECTORS: [Candidate; 4] = [
    ("aes-256", Mode::Xts, "it is the standard for disks"),
    (
        "aes-256",
        Mode::Adiantum,
        "it needs no AES instructions, and a change scrambles the whole sector",
    ),
    ("aes-256", Mode::Hctr2, "a change scrambles the whole sector"),
    ("aes-128", Mode::Xts, "it is the standard for disks"),
];

#[derive(Serialize)]
pub struct Advice {
    schema: u64,
    machine: crate::machine::Machine,
    warnings: Vec<String>,
    recommendations: Vec<Recommendation>,
}

#[derive(Serialize)]
struct Recommendation {
    #[serde(rename = "for")]
    purpose: Purpose,
    bytes: usize,
    choice: Entry,
    runner_up: Entry,
    reason: String,
}

#[derive(Serialize)]
struct Entry {
    cipher: String,
    mode: String,
    backend: String,
    mb_per_s: f64,
}

impl Purpose {
    fn name(self) -> &'static str {
        match self {
            Self::Messages => "Messages",
            Self::Sectors => "Disk sectors",
            Self::Files => "Files",
        }
    }

    fn candidates(self) -> (&'static [Candidate], usize) {
        match self {
            Self::Messages => (&AUTHENTICATED, 1 << 10),
            Self::Sectors => (&FOR_SECTORS, 4 << 10),
            Self::Files => (&AUTHENTICATED, 64 << 10),
        }
    }
}

/// The first that no other beats by the margin.
fn choose(speeds: &[f64], except: Option<usize>) -> Option<usize> {
    let indices = || (0..speeds.len()).filter(|&index| Some(index) != except);
    indices().find(|&index| indices().all(|other| speeds[other] <= MARGIN * speeds[index]))
}

fn entry(m: &Measurement) -> Entry {
    Entry {
        cipher: m.cipher.clone(),
        mode: m.mode.clone(),
        backend: m.backend.clone(),
        mb_per_s: m.megabytes_per_second(),
    }
}

impl Advice {
    /// Every candidate runs on `auto`, which is constant-time.
    pub fn measure(purposes: &[Purpose]) -> Result<Self> {
        let (mut record, mut recommendations) = (Record::new(), Vec::new());
        for &purpose in purposes {
            let (candidates, bytes) = purpose.candidates();
            let cases: Vec<_> = candidates
                .iter()
                .map(|&(name, mode, _)| Case::new(cipher(name), mode, Op::Encrypt, bytes))
                .collect();
            let found =
                measure("recommend", &cases, Effort::samples(if bytes > 4096 { 41 } else { 101 }))?;
            let speeds: Vec<_> = found.iter().map(Measurement::megabytes_per_second).collect();
            let first = choose(&speeds, None)
                .filter(|_| found.len() == cases.len())
                .context("interrupted")?;
            let second = choose(&speeds, Some(first)).context("there is no runner-up")?;
            let speed = match speeds.iter().all(|&speed| speed <= speeds[first]) {
                true => "It is the fastest here".into(),
                false => format!("Nothing is over {:.0}% faster here", 100.0 * (MARGIN - 1.0)),
            };
            let (choice, runner_up) = (entry(&found[first]), entry(&found[second]));
            let reason = format!("{speed}, and {}.", candidates[first].2);
            recommendations.push(Recommendation { purpose, bytes, choice, runner_up, reason });
            record.measurements.extend(found);
        }
        record.finish();
        Ok(Self {
            schema: record.schema,
            machine: record.machine,
            warnings: record.warnings,
            recommendations,
        })
    }

    pub fn document(&self) -> Document {
        let mut document = Document::new("costbench recommendation");
        let mut table = Table::new(
            "What to use on this device",
            "For",
            ["Use", "MB/s", "Runner-up", "Its MB/s"],
        );
        let mut reasons = Vec::new();
        for Recommendation { purpose, bytes, choice, runner_up, reason } in &self.recommendations {
            let label = format!("{} of {}", purpose.name(), size(*bytes as u64))
                .replace("Files of", "Files, in segments of");
            let cells = [choice, runner_up]
                .map(|entry| [format!("{} {}", entry.cipher, entry.mode), figure(entry.mb_per_s)]);
            table.row(label, cells.concat());
            reasons.push(format!("{}: {}. {reason}", purpose.name(), cells[0][0]));
        }
        document.table(table);
        reasons.into_iter().for_each(|reason| document.text(reason));
        document.text(self.machine.summary());
        self.warnings.iter().for_each(|warning| document.text(format!("Warning: {warning}")));
        document
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speed_decides_only_by_a_margin() {
        assert_eq!(
            [choose(&[100.0, 124.0, 90.0], None), choose(&[100.0, 126.0, 130.0], None)],
            [Some(0), Some(1)]
        );
        assert_eq!(choose(&[100.0, 400.0, 120.0], Some(1)), Some(0));
    }

    #[test]
    fn every_candidate_is_a_standard() {
        let is_standard =
            |(name, ..): &Candidate| cipher(name).status() == blockciphers::Status::Standard;
        assert!(AUTHENTICATED.iter().chain(&FOR_SECTORS).all(is_standard));
    }
}
