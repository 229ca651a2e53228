//! What to use on this device.

use crate::console::progress;
use crate::measure::{Effort, measure};
use crate::record::case::{Case, Op, cipher};
use crate::record::{self, Measurement, Recommendation, Record};
use anyhow::{Context, Result};
use blockciphers::Mode;
use clap::ValueEnum;

/// A candidate gives way to one that is listed after it only if that is so much faster.
const MARGIN: f64 = 1.25;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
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

impl Purpose {
    fn name(self) -> &'static str {
        match self {
            Self::Messages => "messages",
            Self::Sectors => "sectors",
            Self::Files => "files",
        }
    }

    /// Ours, and then the rivals of those that have a tag.
    fn cases(self) -> Vec<Case> {
        let (candidates, bytes) = self.candidates();
        let mut cases: Vec<_> = candidates
            .iter()
            .map(|&(name, mode, _)| Case::new(cipher(name), mode, Op::Encrypt, bytes))
            .collect();
        if self != Self::Sectors {
            cases.extend(cases[0].chacha_rivals());
        }
        cases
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

fn entry(m: &Measurement) -> record::Candidate {
    record::Candidate {
        cipher: m.cipher.clone(),
        mode: m.mode.clone(),
        backend: m.backend.clone(),
        mb_per_s: m.megabytes_per_second(),
    }
}

/// How ChaCha20-Poly1305 does against our choice, from the crate's speed and, if it is installed, OpenSSL's.
fn about_rival(ours: f64, by_crate: f64, by_openssl: Option<f64>) -> String {
    let best = by_crate.max(by_openssl.unwrap_or(0.0));
    let verdict = match best / ours {
        ratio if ratio > MARGIN => format!(
            "But ChaCha20-Poly1305 wins here, at {ratio:.1} times that speed. This library does not offer it: use it \
             from another, unless you need AES."
        ),
        ratio if ratio * MARGIN > 1.0 => "ChaCha20-Poly1305 is about as fast here.".into(),
        ratio => format!("ChaCha20-Poly1305 is slower here, at {ratio:.2} of that speed."),
    };
    match by_openssl {
        Some(openssl) => format!(
            "{verdict} It does {by_crate:.0} MB/s in RustCrypto's crate, and {openssl:.0} in OpenSSL."
        ),
        None => format!(
            "{verdict} It does {by_crate:.0} MB/s in RustCrypto's crate. Assembly such as OpenSSL's, which is not here \
             to measure, can be faster, above all on ARM, where the crate's Poly1305 uses no vectors."
        ),
    }
}

/// Measures the candidates for `purposes`, or for all if it is empty. Each runs on `auto`, which is constant-time.
pub fn recommend(purposes: &[Purpose], record: &mut Record) -> Result<()> {
    let wanted = Purpose::value_variants()
        .iter()
        .filter(|purpose| purposes.is_empty() || purposes.contains(purpose));
    let effort = |bytes| Effort::samples(if bytes > 4096 { 41 } else { 101 });
    let steps =
        wanted.clone().map(|purpose| effort(purpose.candidates().1).steps(purpose.cases().len()));
    progress::plan(steps.sum());
    for purpose in wanted {
        let (candidates, bytes) = purpose.candidates();
        let found = measure("recommend", &purpose.cases(), effort(bytes))?;
        let mut speeds: Vec<_> = found.iter().map(Measurement::megabytes_per_second).collect();
        let rivals = speeds.split_off(candidates.len().min(speeds.len()));
        // An interrupted run has not seen every candidate.
        let Some(first) = choose(&speeds, None).filter(|_| speeds.len() == candidates.len()) else {
            break;
        };
        let second = choose(&speeds, Some(first)).context("there is no runner-up")?;
        let speed = match speeds.iter().all(|&speed| speed <= speeds[first]) {
            true => "It is the fastest of ours here".into(),
            false => format!("None of ours is over {:.0}% faster here", 100.0 * (MARGIN - 1.0)),
        };
        let rival = rivals.first().map_or(String::new(), |&by_crate| {
            format!(" {}", about_rival(speeds[first], by_crate, rivals.get(1).copied()))
        });
        record.recommendations.push(Recommendation {
            purpose: purpose.name().into(),
            bytes: bytes as u64,
            choice: entry(&found[first]),
            runner_up: entry(&found[second]),
            reason: format!("{speed}, and {}.{rival}", candidates[first].2),
            device: None,
        });
        record.measurements.extend(found);
    }
    Ok(())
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
    fn a_rival_that_wins_is_said_to() {
        assert!(about_rival(400.0, 410.0, Some(1200.0)).contains("wins here, at 3.0 times"));
        assert!(about_rival(400.0, 410.0, None).contains("about as fast"));
        assert!(about_rival(4000.0, 400.0, None).contains("slower here, at 0.10"));
    }

    #[test]
    fn every_candidate_is_a_standard() {
        let is_standard =
            |(name, ..): &Candidate| cipher(name).status() == blockciphers::Status::Standard;
        assert!(AUTHENTICATED.iter().chain(&FOR_SECTORS).all(is_standard));
    }
}
