//! Ciphers described outside the crate.

use crate::known_answers::{GLADMAN_KEY, GLADMAN_PLAINTEXT};
use crate::{agreement, encrypt, on_every_backend, unhex};
use blockciphers::describe::{Matrix, Rijndael, Shape};
use blockciphers::{Backend, Cipher, CipherInfo, Error, Mode, Padding, Status};

macro_rules! variant {
    ($name:ident: $rows:literal x $columns:literal, $shifts:expr, $matrix:expr, $key:literal, $rounds:literal) => {{
        enum $name {}
        impl Shape for $name {
            type Block = [u8; $rows * $columns];
            const ROWS: usize = $rows;
            const COLUMNS: usize = $columns;
            const SHIFTS: &[usize] = &$shifts;
            const MATRIX: Matrix = $matrix;
        }
        Cipher::<Rijndael<$name, $key, $rounds>>::info(stringify!($name), Status::Research)
    }};
}

const AES: Matrix = Matrix::rotating_right(&[2, 3, 1, 1]);

pub static VARIANTS: [CipherInfo; 5] = [
    variant!(Rijndael160: 4 x 5, [0, 1, 2, 3], AES, 20, 11),
    variant!(Rijndael224: 4 x 7, [0, 1, 2, 4], AES, 28, 13),
    variant!(Tiny: 2 x 2, [0, 1], Matrix::from_rows(&[[0, 0x80], [7, 1]]), 6, 3),
    variant!(Tall: 5 x 3, [2, 0, 1, 2, 1], Matrix::rotating_left(&[1, 2, 0, 0, 0]), 10, 4),
    variant!(Odd: 3 x 6, [5, 0, 3], Matrix::rotating_right(&[2, 1, 1]), 9, 1),
];

#[test]
fn rijndael_160_and_224_match_gladman() {
    let (key, plaintext) = (unhex(GLADMAN_KEY), unhex(GLADMAN_PLAINTEXT));
    let expected = [
        "0553eb691670dd8a5a5b5addf1aa7450f7a0e587",
        "ef529598ecbce297811b49bbed2c33bbe1241d6e1a833dbe119569e8",
    ];
    for (cipher, expected) in VARIANTS.iter().zip(expected) {
        for keyed in on_every_backend(cipher, Mode::Ecb, Padding::None, &key[..cipher.key_len()]) {
            assert_eq!(
                encrypt(&keyed, &[], &[], &plaintext[..cipher.block_len()]),
                unhex(expected)
            );
        }
    }
}

#[test]
fn backends_agree_on_any_shape() {
    for cipher in &VARIANTS {
        for mode in [Mode::Ecb, Mode::Cbc, Mode::Cfb, Mode::Ctr] {
            agreement::at_lengths(
                cipher,
                mode,
                (0..35).chain([70, 300]).map(|n| n * cipher.block_len()),
            );
        }
    }
}

const WITH_AES: [Backend; 5] =
    [Backend::AesNi, Backend::Vaes, Backend::Gfni, Backend::Vaes512, Backend::Armv8];

#[test]
fn another_shape_runs_on_vectors_without_aes_instructions() {
    let cipher = &VARIANTS[0];
    let expected = Backend::available().filter(|backend| !WITH_AES.contains(backend));
    assert!(cipher.backends().eq(expected.clone()));
    let keyed =
        |backend| blockciphers::AnyCipher::new(cipher, &[0; 20], backend).map(|c| c.backend());
    assert_eq!(keyed(Backend::Auto).ok(), expected.last());
    assert_eq!(keyed(Backend::AesNi), Err(Error::BackendUnavailable(Backend::AesNi)));
}

#[test]
fn a_description_counts_and_its_name_does_not() {
    static MINE: CipherInfo = variant!(Mine: 4 x 4, [0, 1, 2, 3], AES, 32, 14);
    static NEARLY: CipherInfo = variant!(Nearly: 4 x 4, [0, 1, 3, 2], AES, 32, 14);
    static MISNAMED: CipherInfo = blockciphers::Aes128::info("aes-256", Status::Standard);
    assert!(MINE.backends().eq(Backend::available()));
    assert!(!NEARLY.backends().any(|backend| WITH_AES.contains(&backend)));
    for mode in [Mode::Adiantum, Mode::GcmSiv, Mode::Hctr2] {
        agreement::at_lengths(&MINE, mode, [200].into_iter());
        assert!(mode.check_cipher(&NEARLY).is_err());
    }
    agreement::at_lengths(&NEARLY, Mode::Gcm, [700].into_iter());
    let keyed = blockciphers::AnyMode::new(
        &MISNAMED,
        Mode::Adiantum,
        Padding::None,
        &[0; 16],
        Backend::Auto,
    );
    assert!(matches!(keyed, Err(Error::Unsupported { .. })));
    assert!(MISNAMED != *crate::info("aes-256") && MISNAMED == MISNAMED);
}
