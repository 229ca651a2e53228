//! What a cipher gives up, computed from its description or found by experiment.

mod experiments;
pub(crate) mod field;
mod linear;
mod model;
mod report;
mod square;

pub use experiments::Avalanche;
pub use linear::MatrixCost;
pub(crate) use report::report;

use anyhow::{Result, ensure};
use blockciphers::{AnyCipher, Backend, CipherInfo, Ecb};
use model::{Model, random_bytes};
use serde::{Deserialize, Serialize};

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
    let Some(model) = Model::new(cipher, rounds.unwrap_or(cipher.rounds())) else {
        let encrypt = library(cipher, &key)?;
        let avalanche = experiments::avalanche(&mut random, len, |block| vec![encrypt(block)]);
        return Ok(Analysis { cipher: name, rounds: cipher.rounds(), avalanche, structure: None });
    };
    let keys = model.schedule(&key);
    let [sbox_probability, sbox_correlation] = *linear::SBOX_BOUNDS;
    let structure = Structure {
        mix: MatrixCost::of(&model.matrix, cipher.columns()),
        inverse_mix: MatrixCost::of(&model.inverse, cipher.columns()),
        active_sboxes: linear::active_sboxes(&model),
        sbox_probability,
        sbox_correlation,
        diffusion: linear::diffusion(&model),
        balanced_bytes: experiments::balanced_bytes(&mut random, &model),
        attack: attack(cipher, model.rounds.min(square::MAX_ROUNDS))?,
    };
    let avalanche =
        experiments::avalanche(&mut random, len, |block| model.trace(&keys, block).split_off(1));
    Ok(Analysis { cipher: name, rounds: model.rounds, avalanche, structure: Some(structure) })
}

/// Uses a fresh key each time, and the library itself as the victim when the cipher is whole.
fn attack(cipher: &'static CipherInfo, rounds: usize) -> Result<Attack> {
    let mut random = fastrand::Rng::new();
    let model = Model::new(cipher, rounds).expect("only the Rijndael family is attacked");
    let key = random_bytes(&mut random, cipher.key_len());
    let (whole, keys) = (library(cipher, &key)?, model.schedule(&key));
    let mut chosen_plaintexts = 0;
    let found = square::recover_key(&mut random, &model, |plaintext| {
        chosen_plaintexts += 1;
        if rounds == cipher.rounds() { whole(plaintext) } else { model.encrypt(&keys, plaintext) }
    });
    Ok(Attack { rounds, chosen_plaintexts, recovered_key: found == Some(key) })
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
    use crate::case::cipher;

    fn structure(name: &str) -> Structure {
        analyze(cipher(name), Some(4)).unwrap().structure.unwrap()
    }

    #[test]
    fn the_model_is_the_librarys_cipher() {
        for cipher in CipherInfo::all().iter().filter(|cipher| cipher.name() != "seed") {
            let model = Model::new(cipher, cipher.rounds()).unwrap();
            let bytes = random_bytes(&mut fastrand::Rng::with_seed(1), 192);
            let (key, block) = (&bytes[..cipher.key_len()], &bytes[128..][..cipher.block_len()]);
            assert_eq!(
                model.encrypt(&model.schedule(key), block),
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
