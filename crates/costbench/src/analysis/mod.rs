//! What a cipher gives up, computed from its description or found by experiment.

mod experiments;
pub mod field;
mod linear;
mod square;
mod study;

pub use experiments::Avalanche;
pub use linear::MatrixCost;

use anyhow::{Context, Result, ensure};
use blockciphers::{AnyCipher, Backend, CipherInfo, Ecb};
use serde::{Deserialize, Serialize};
use study::{Study, random_bytes};

/// The results for one cipher.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The cipher's name.
    pub cipher: String,
    /// The rounds that were studied.
    pub rounds: usize,
    /// What flipping one bit does.
    pub avalanche: Avalanche,
    /// The parts that apply to the Rijndael family only.
    pub structure: Option<Structure>,
    /// What ECB encryption with these rounds took on `auto`, if it was measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ns_per_byte: Option<f64>,
}

/// The results that need ShiftRows and MixColumns.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Structure {
    /// MixColumns.
    pub mix: MatrixCost,
    /// Its inverse.
    pub inverse_mix: MatrixCost,
    /// A lower bound on any trail's active S-boxes over 1, 2, … rounds.
    pub active_sboxes: Vec<usize>,
    /// The binary logarithm of the most probability that one active S-box leaves a trail.
    pub sbox_probability: f64,
    /// The same for its correlation.
    pub sbox_correlation: f64,
    /// The state bytes that one input byte reaches after 1, 2, … rounds, until it reaches all.
    pub diffusion: Vec<usize>,
    /// With one active byte, the bytes still balanced after each round's S-boxes, until none is.
    pub balanced_bytes: Vec<usize>,
    /// The Square attack.
    pub attack: Attack,
}

impl Structure {
    /// The binary logarithms of the most probability and correlation that a trail with `active` S-boxes
    /// can have.
    pub(crate) fn trail_bounds(&self, active: usize) -> [f64; 2] {
        [self.sbox_probability, self.sbox_correlation].map(|each| (each * active as f64).round())
    }
}

/// An attack on a random key.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attack {
    /// The rounds attacked: those studied, or four if there are more.
    pub rounds: usize,
    /// The plaintexts that it had encrypted.
    pub chosen_plaintexts: usize,
    /// Whether it found the whole key.
    pub recovered_key: bool,
    /// What stopped it otherwise. That is a limit of this attack, and no sign of strength.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obstacle: Option<String>,
}

/// Analyses a cipher, or a version of it with 1 to 64 `rounds`. SEED can only be studied whole.
pub fn analyze(cipher: &'static CipherInfo, rounds: Option<usize>) -> Result<Analysis> {
    ensure!(
        rounds.is_none_or(|rounds| (1..=64).contains(&rounds)),
        "the rounds must be from 1 to 64"
    );
    let mut random = fastrand::Rng::with_seed(3);
    let key = random_bytes(&mut random, cipher.key_len());
    let (name, len) = (cipher.name().to_owned(), cipher.block_len());
    let Some(study) = Study::new(cipher, rounds.unwrap_or(cipher.rounds())) else {
        let encrypt = library(cipher, &key)?;
        let avalanche = experiments::avalanche(&mut random, len, |block| vec![encrypt(block)]);
        return Ok(Analysis {
            cipher: name,
            rounds: cipher.rounds(),
            avalanche,
            structure: None,
            ns_per_byte: None,
        });
    };
    let keys = study.schedule(&key);
    let [sbox_probability, sbox_correlation] = *linear::SBOX_BOUNDS;
    let structure = Structure {
        mix: MatrixCost::of(&study.matrix, cipher.columns()),
        inverse_mix: MatrixCost::of(
            &study.matrix.inverse().context("the matrix is singular")?,
            cipher.columns(),
        ),
        active_sboxes: linear::active_sboxes(&study),
        sbox_probability,
        sbox_correlation,
        diffusion: linear::diffusion(&study),
        balanced_bytes: experiments::balanced_bytes(&mut random, &study),
        attack: attack(cipher, study.rounds.min(square::MAX_ROUNDS))?,
    };
    let avalanche =
        experiments::avalanche(&mut random, len, |block| study.trace(&keys, block).split_off(1));
    Ok(Analysis {
        cipher: name,
        rounds: study.rounds,
        avalanche,
        structure: Some(structure),
        ns_per_byte: None,
    })
}

/// Uses a fresh key each time, and the library itself as the victim when the cipher is whole.
fn attack(cipher: &'static CipherInfo, rounds: usize) -> Result<Attack> {
    let mut random = fastrand::Rng::new();
    let study = Study::new(cipher, rounds).expect("only the Rijndael family is attacked");
    let key = random_bytes(&mut random, cipher.key_len());
    let (whole, keys) = (library(cipher, &key)?, study.schedule(&key));
    let mut chosen_plaintexts = 0;
    let found = square::recover_key(&mut random, &study, |plaintext| {
        chosen_plaintexts += 1;
        if rounds == cipher.rounds() { whole(plaintext) } else { study.encrypt(&keys, plaintext) }
    });
    let wrong =
        |found| (found != key).then_some("the round keys that it found lead to another key");
    let obstacle = found.map_or_else(Some, wrong).map(String::from);
    Ok(Attack { rounds, chosen_plaintexts, recovered_key: obstacle.is_none(), obstacle })
}

fn library(cipher: &'static CipherInfo, key: &[u8]) -> Result<impl Fn(&[u8]) -> Vec<u8> + use<>> {
    let ecb = Ecb::new(AnyCipher::new(cipher, key, Backend::Auto)?);
    Ok(move |block: &[u8]| {
        let mut block = block.to_vec();
        ecb.encrypt(&mut block).expect("a whole block");
        block
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::case::cipher;

    fn structure(name: &str) -> Structure {
        analyze(cipher(name), Some(4)).unwrap().structure.unwrap()
    }

    #[test]
    fn the_steps_add_up_to_the_librarys_cipher() {
        for cipher in CipherInfo::all().iter().filter(|cipher| cipher.name() != "seed") {
            let study = Study::new(cipher, cipher.rounds()).unwrap();
            let bytes = random_bytes(&mut fastrand::Rng::with_seed(1), 192);
            let (key, block) = (&bytes[..cipher.key_len()], &bytes[128..][..cipher.block_len()]);
            assert_eq!(
                study.encrypt(&study.schedule(key), block),
                library(cipher, key).unwrap()(block)
            );
        }
    }

    #[test]
    fn costs_match_the_bmc_paper() {
        let figures = |cost: &MatrixCost| {
            (cost.byte_shifts, cost.byte_xors, cost.xor_count, cost.branch_number)
        };
        let (aes, bmc) = (structure("aes-128"), structure("bmc-aes-128"));
        assert_eq!(
            [&aes.mix, &aes.inverse_mix, &bmc.mix].map(figures),
            [(16, 76, 152, 5), (60, 168, 440, 5), (0, 28, 64, 4)]
        );
        assert_eq!((aes.active_sboxes, bmc.active_sboxes), (vec![1, 5, 9, 25], vec![1, 4, 7, 16]));
        assert_eq!((aes.sbox_probability, aes.sbox_correlation), (-6.0, -3.0));
        assert_eq!((aes.diffusion, bmc.diffusion), (vec![4, 16], vec![3, 9, 15, 16]));
        assert_eq!((aes.balanced_bytes[3], bmc.balanced_bytes[3]), (0, 6));
        assert_eq!(structure("aes512-k128").mix.branch_number, 5);
    }

    #[test]
    fn the_square_attack_recovers_whole_keys() {
        for name in [
            "aes512-k128",
            "aes-128",
            "aes-192",
            "aes-256",
            "aes-k512",
            "bmc-aes-128",
            "bmc-aes-256",
            "rijndael192-k256",
        ] {
            assert!(attack(cipher(name), 4).unwrap().recovered_key, "{name}");
        }
        assert!(attack(cipher("aes-128"), 1).unwrap().recovered_key);
        assert!(
            !attack(cipher("aes-k1024"), 4).unwrap().recovered_key,
            "four rounds use part of its key"
        );
    }

    #[test]
    fn the_avalanche_criterion_can_fail() {
        let strict = |name, rounds| analyze(cipher(name), rounds).unwrap().avalanche.strict;
        assert!(
            strict("aes-128", Some(4)) && strict("seed", None) && !strict("bmc-aes-128", Some(3))
        );
    }
}
