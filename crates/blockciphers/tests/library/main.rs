//! The library's tests, in one binary so that emulated runs link once.

mod agreement;
mod combined;
mod detection;
mod errors;
mod foreign_data;
mod foreign_modes;
mod gcm_model;
mod generic_trait;
#[cfg(unix)]
mod guard_pages;
mod known_answers;
mod misuse;
mod padding;
mod pieces;
mod porting;
mod rustcrypto;
mod sweep;
mod variants;
mod wiping;
mod xaes;

use blockciphers::{AnyMode, Backend, CipherInfo, Mode, Padding};
use proptest::test_runner::{Config, RngSeed};

fn info(name: &str) -> &'static CipherInfo {
    CipherInfo::from_name(name).unwrap()
}

fn unhex(text: &str) -> Vec<u8> {
    hex::decode(text).unwrap()
}

/// Bytes 0, 1, 2 and so on.
fn counting<const N: usize>() -> [u8; N] {
    std::array::from_fn(|i| i as u8)
}

/// Repeatable bytes with no pattern that a cipher could care about.
fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut state = seed;
    let next = |_| {
        state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        (state >> 56) as u8
    };
    (0..len).map(next).collect()
}

/// The nearest length from `len` up that the mode can encrypt without padding.
fn fitted(mode: Mode, cipher: &CipherInfo, len: usize) -> usize {
    match mode {
        Mode::Ecb | Mode::Cbc => len.next_multiple_of(cipher.block_len()),
        Mode::Xts
        | Mode::Adiantum
        | Mode::Adiantum20
        | Mode::Hctr2
        | Mode::CbcCts
        | Mode::CbcCs1 => len.max(cipher.block_len()),
        Mode::Kw => len.next_multiple_of(8).max(16),
        Mode::Kwp => len.max(1),
        _ => len,
    }
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(197), failure_persistence: None, ..Config::default() }
}

fn encrypt(mode: &AnyMode, iv: &[u8], associated_data: &[u8], message: &[u8]) -> Vec<u8> {
    let mut buffer = message.to_vec();
    buffer.resize(mode.ciphertext_len(message.len()).unwrap(), 0);
    mode.encrypt(iv, associated_data, &mut buffer, message.len()).unwrap().to_vec()
}

fn on_every_backend(
    cipher: &'static CipherInfo,
    mode: Mode,
    padding: Padding,
    key: &[u8],
) -> Vec<AnyMode> {
    let keyed = |backend| AnyMode::new(cipher, mode, padding, key, backend).unwrap();
    let all: Vec<_> = cipher.backends().map(keyed).collect();
    assert!(all.len() >= 3 && all[0].backend() == Backend::Reference);
    all
}

/// Checks both directions on every backend.
#[track_caller]
fn check(
    name: &str,
    (mode, padding): (Mode, Padding),
    key: &[u8],
    iv: &[u8],
    message: &[u8],
    expected: &str,
) {
    for keyed in on_every_backend(info(name), mode, padding, key) {
        let mut ciphertext = encrypt(&keyed, iv, &[], message);
        assert_eq!(hex::encode(&ciphertext), expected, "{name} {mode} on {}", keyed.backend());
        assert_eq!(
            keyed.decrypt(iv, &[], &mut ciphertext).unwrap(),
            message,
            "{name} {mode} on {}",
            keyed.backend()
        );
    }
}
