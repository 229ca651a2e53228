//! Published vectors, and our own for the research ciphers.

use crate::{check, counting, info, on_every_backend, unhex};
use blockciphers::{CipherInfo, Mode, Padding, research};
use std::collections::BTreeSet;

const ECB: (Mode, Padding) = (Mode::Ecb, Padding::None);

/// The key and plaintext of Brian Gladman's Rijndael vectors, which take prefixes of these.
pub const GLADMAN_KEY: &str = "2b7e151628aed2a6abf7158809cf4f3c762e7160f38b4da56a784d9045190cfe";
pub const GLADMAN_PLAINTEXT: &str =
    "3243f6a8885a308d313198a2e03707344a4093822299f31d0082efa98ec4e6c8";

#[test]
fn fips_197_appendix_c() {
    let plaintext = unhex("00112233445566778899aabbccddeeff");
    check("aes-128", ECB, &counting::<16>(), &[], &plaintext, "69c4e0d86a7b0430d8cdb78070b4c55a");
    check("aes-192", ECB, &counting::<24>(), &[], &plaintext, "dda97ca4864cdfe06eaf70a0ec0d7191");
    check("aes-256", ECB, &counting::<32>(), &[], &plaintext, "8ea2b7ca516745bfeafc49904b496089");
}

#[test]
fn sp_800_38a_feedback_modes() {
    let key = unhex("2b7e151628aed2a6abf7158809cf4f3c");
    let plaintext = unhex("6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51");
    for (mode, expected) in [
        (Mode::Cbc, "7649abac8119b246cee98e9b12e9197d5086cb9b507219ee95db113a917678b2"),
        (Mode::Cfb, "3b3fd92eb72dad20333449f8e83cfb4ac8a64537a0b3a93fcde3cdad9f1ce58b"),
        (Mode::Ofb, "3b3fd92eb72dad20333449f8e83cfb4a7789508d16918f03f53c52dac54ed825"),
    ] {
        check("aes-128", (mode, Padding::None), &key, &counting::<16>(), &plaintext, expected);
    }
}

#[test]
fn rfc_4269() {
    check("seed", ECB, &[0; 16], &[], &counting::<16>(), "5ebac6e0054e166819aff1cc6d346cdb");
    check("seed", ECB, &counting::<16>(), &[], &[0; 16], "c11f22f20140505084483597e4370f43");
}

#[test]
fn gladman_wide_rijndael() {
    let (key, plaintext) = (unhex(GLADMAN_KEY), unhex(GLADMAN_PLAINTEXT));
    for (name, expected) in [
        ("rijndael192-k128", "b24d275489e82bb8f7375e0d5fcdb1f481757c538b65148a"),
        ("rijndael192-k192", "725ae43b5f3161de806a7c93e0bca93c967ec1ae1b71e1cf"),
        ("rijndael192-k256", "0ebacf199e3315c2e34b24fcc7c46ef4388aa475d66c194c"),
        ("rijndael256-k128", "7d15479076b69a46ffb3b3beae97ad8313f622f67fedb487de9f06b9ed9c8f19"),
        ("rijndael256-k192", "5d7101727bb25781bf6715b0e6955282b9610e23a43c2eb062699f0ebf5887b2"),
        ("rijndael256-k256", "a49406115dfb30a40418aafa4869b7c6a886ff31602a7dd19c889dc64f7e4e7a"),
    ] {
        let cipher = info(name);
        check(name, ECB, &key[..cipher.key_len()], &[], &plaintext[..cipher.block_len()], expected);
    }
}

#[test]
fn research_ciphers() {
    let (mut name, mut key, mut plaintext) = ("", Vec::new(), Vec::new());
    let mut covered = BTreeSet::new();
    for line in include_str!("../data/research.rsp").lines() {
        match line.split_once(" = ") {
            Some(("KEY", value)) => key = unhex(value),
            Some(("PLAINTEXT", value)) => plaintext = unhex(value),
            Some(("CIPHERTEXT", value)) => check(name, ECB, &key, &[], &plaintext, value),
            Some(("CHAIN100", value)) => {
                for keyed in on_every_backend(info(name), Mode::Ecb, Padding::None, &key) {
                    let block = (0..100)
                        .fold(plaintext.clone(), |x, _| crate::encrypt(&keyed, &[], &[], &x));
                    assert_eq!(block, unhex(value), "{name} on {}", keyed.backend());
                }
                covered.insert(name);
            }
            _ if line.starts_with('[') => name = line.trim_matches(['[', ']']),
            _ => {}
        }
    }
    assert_eq!((covered.len(), CipherInfo::all().len()), (16, 26));
}

/// Both ends of the ciphertext depend on all of the message. The value is our own, from a
/// little-endian machine, where `rustcrypto.rs` checks the same code against another crate.
#[test]
fn adiantum_over_two_hash_chunks() {
    for keyed in on_every_backend(info("aes-256"), Mode::Adiantum, Padding::None, &counting::<32>())
    {
        let sector = crate::encrypt(&keyed, &counting::<32>(), &[], &counting::<1100>());
        assert_eq!(sector[..16], unhex("522c29dde0d0aee73f02023060e4f15c"));
        assert_eq!(sector[1084..], unhex("5a036a7bb65f3b9718ca5590f02294c6"));
    }
}

#[test]
fn scytale_places_password_bytes_and_counts_those_it_drops() {
    let key = research::scytale(&[b'.'; 64], b"LoveCat").unwrap();
    let expected = "......L......o......v......e......C......a......t...............";
    assert_eq!(key.as_bytes(), expected.as_bytes());
    for (token_len, password_len, ignored) in
        [(64, 0, 0), (64, 8, 0), (64, 9, 2), (128, 11, 0), (128, 12, 2), (64, 65, 65)]
    {
        let key = research::scytale(&vec![0; token_len], &vec![1; password_len]).unwrap();
        assert_eq!(key.ignored_password_bytes(), ignored);
        assert_eq!(
            key.as_bytes().iter().filter(|&&byte| byte == 1).count(),
            password_len - ignored
        );
    }
    assert!(research::scytale(&[0; 32], b"x").is_err());
}

/// RFC 8439, appendix A.3, vectors 5, 7, 8 and 9: sums on either side of the modulus.
#[test]
fn poly1305_reduces_fully() {
    let max = u128::MAX;
    let cases: [(u128, &[u128], u128); 4] = [
        (2, &[max], 3),
        (1, &[max, max - 15, 0x11], 5),
        (1, &[max, max / 255 * 0xfe - 3, max / 255], 0),
        (2, &[max - 2], max - 5),
    ];
    for (key, blocks, expected) in cases {
        let mut hash = blockciphers::__internals::Poly1305::new(&key.to_le_bytes());
        blocks.iter().for_each(|block| hash.update(&block.to_le_bytes()));
        assert_eq!(hash.finish(), expected);
    }
}
