//! What only running the cipher shows.

use super::study::{Study, integral_set, random_bytes, xor};
use crate::analysis::field::SBOXES;
use fastrand::Rng;
use serde::{Deserialize, Serialize};

/// What flipping one plaintext bit does.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Avalanche {
    /// The mean fraction of bits that differ after each round. SEED has only the last.
    pub flipped: Vec<f64>,
    /// χ² per degree of freedom, for each output bit flipping half the time for each input bit.
    pub chi_squared: f64,
    /// Whether that is within five standard deviations of 1: the strict avalanche criterion.
    pub strict: bool,
}

const FLIPS: usize = 1 << 14;

/// `trace` gives the states after each round that can be observed.
pub fn avalanche(
    random: &mut Rng,
    block_len: usize,
    trace: impl Fn(&[u8]) -> Vec<Vec<u8>>,
) -> Avalanche {
    let bits = 8 * block_len;
    let samples = FLIPS / bits;
    let (mut flips, mut totals) = (vec![0_u32; bits * bits], Vec::new());
    for _ in 0..samples {
        let mut plaintext = random_bytes(random, block_len);
        let original = trace(&plaintext);
        totals.resize(original.len(), 0);
        for (bit, counts) in flips.chunks_mut(bits).enumerate() {
            plaintext[bit / 8] ^= 1 << (bit % 8);
            let differences: Vec<_> =
                trace(&plaintext).iter().zip(&original).map(|(a, b)| xor(a, b)).collect();
            plaintext[bit / 8] ^= 1 << (bit % 8);
            for (total, difference) in totals.iter_mut().zip(&differences) {
                *total += difference.iter().map(|byte| byte.count_ones()).sum::<u32>();
            }
            for (counts, byte) in counts.chunks_mut(8).zip(&differences[differences.len() - 1]) {
                counts
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(count, bit)| *count += u32::from(byte >> bit & 1));
            }
        }
    }
    let (samples, cells) = (samples as f64, flips.len() as f64);
    let chi_squared = flips
        .iter()
        .map(|&count| (2.0 * f64::from(count) - samples).powi(2) / samples)
        .sum::<f64>()
        / cells;
    Avalanche {
        flipped: totals.iter().map(|&total| f64::from(total) / samples / cells).collect(),
        chi_squared,
        strict: (chi_squared - 1.0).abs() < 5.0 * (2.0 / cells).sqrt(),
    }
}

/// With the first plaintext byte taking all values, how many state bytes sum to zero after each
/// round's S-boxes, until none does. A chance zero survives six random keys once in 2⁴⁸ times.
pub fn balanced_bytes(random: &mut Rng, study: &Study) -> Vec<usize> {
    let mut balanced = vec![vec![true; study.block_len]; study.rounds];
    for _ in 0..6 {
        let keys = study.schedule(&random_bytes(random, study.key_len));
        let mut sums = vec![vec![0; study.block_len]; study.rounds];
        for plaintext in integral_set(random, study.block_len, &[0]) {
            for (sums, state) in sums.iter_mut().zip(study.trace(&keys, &plaintext)) {
                sums.iter_mut()
                    .zip(state)
                    .for_each(|(sum, byte)| *sum ^= SBOXES.forward[usize::from(byte)]);
            }
        }
        balanced
            .iter_mut()
            .flatten()
            .zip(sums.concat())
            .for_each(|(balanced, sum)| *balanced &= sum == 0);
    }
    let mut counts: Vec<_> =
        balanced.iter().map(|round| round.iter().filter(|&&byte| byte).count()).collect();
    counts.truncate(
        counts.iter().position(|&count| count == 0).map_or(usize::MAX, |first| first + 1),
    );
    counts
}
