//! Key lengths and round counts that no catalogue cipher has, over every shape.

use crate::{agreement::at_lengths, info, variants::VARIANTS};
use blockciphers::{CipherInfo, Mode};

const SHAPES: [&str; 7] = [
    "aes-128",
    "rijndael192-k128",
    "rijndael256-k128",
    "aes512-k128",
    "bmc-aes-128",
    "bmc192-k128",
    "bmc256-k128",
];

fn variant(shape: &CipherInfo, key_columns: usize, rounds: usize) -> Option<&'static CipherInfo> {
    Some(Box::leak(Box::new(shape.variant(key_columns * shape.rows(), rounds)?)))
}

#[test]
fn every_shape_with_every_key_length_and_many_round_counts() {
    let mut checked = 0;
    for shape in SHAPES.map(info).into_iter().chain(&VARIANTS) {
        for columns in (1..=13).chain([16, 20, 31, 32]) {
            let most = 1216 / shape.block_len() - 1;
            for rounds in [1, 2, 3, 9, 10, 11, 14, most.min(75) - columns % 2] {
                let Some(cipher) = variant(shape, columns, rounds) else { continue };
                at_lengths(cipher, Mode::Ecb, [3 * cipher.block_len()].into_iter());
                checked += 1;
            }
        }
    }
    assert!(checked > 1200, "{checked}");
}

/// These two shapes have kernels that need something of the round count.
#[test]
fn every_round_count_in_every_mode() {
    for shape in ["aes-128", "bmc-aes-128"].map(info) {
        for rounds in (1..=17).chain(36..=41).chain([74, 75]) {
            for cipher in [4, 5].map(|columns| variant(shape, columns, rounds).unwrap()) {
                let modes = Mode::ALL.iter().filter(|mode| mode.check_cipher(cipher).is_ok());
                for &mode in modes.filter(|&&mode| shape.name() == "aes-128" || mode == Mode::Ecb) {
                    let len = match mode {
                        Mode::Gcm => 1333,
                        Mode::Cfb8 | Mode::Ofb8 | Mode::Kw | Mode::Kwp => 24,
                        _ => 309,
                    };
                    at_lengths(cipher, mode, [len].into_iter());
                }
            }
        }
    }
}

#[test]
fn a_variant_that_could_not_build_is_refused() {
    let aes = info("aes-128");
    for (key_len, rounds) in [(0, 10), (17, 10), (16, 0), (36, 1), (16, 76), (16, usize::MAX)] {
        assert_eq!(aes.variant(key_len, rounds), None, "{key_len} bytes, {rounds} rounds");
    }
    assert_eq!(info("seed").variant(16, 16), None);
}
