//! Inputs that tripped users of other libraries. The results come from OpenSSL, Python's
//! `cryptography`, BouncyCastle and crypto-js.

use crate::{check, counting, unhex};
use blockciphers::*;

pub const METER: &[u8] = b"meter 0042 read 17.5 kWh at 06:00 UTC";
pub const IV: [u8; 16] = [15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0];

#[test]
fn the_counter_is_the_whole_block_and_wraps() {
    let (ctr, mut counter) = ((Mode::Ctr, Padding::None), [0xff; 16]);
    let wrapped = "3c441f32ce07822364d7a2990e50bb13c6a13b37878f5b826f4f8162a1c8d879";
    check("aes-128", ctr, &counting::<16>(), &counter, &[0; 32], wrapped);
    counter[0] = 0x2b;
    let carried = "4aa34944507e59aa293b3f702f53c07fe9393b693b73f02c8ce57ce7ba706df2";
    check("aes-128", ctr, &counting::<16>(), &counter, &[0; 32], carried);
}

#[test]
fn xts_steals_in_place() {
    for (len, expected) in [
        (17, "97807af3a09ed6f6c77ef0b38948d708fa"),
        (40, "fa8f22861f14516ec436355d1fbe924ce5d8aad4d89ea6a39a38ba77877237e323e902f8e522aa78"),
    ] {
        let xts = (Mode::Xts, Padding::None);
        check("aes-128", xts, &counting::<32>(), &5_u128.to_le_bytes(), &vec![b'a'; len], expected);
    }
}

#[test]
fn seed_pads_as_openssl_does() {
    for (len, expected) in [
        (0, "650803cba8e44c33f9b63a79aa728cfd"),
        (15, "ece8d06d1ce523a6c51a183037d7959a"),
        (16, "8881840608a55d89a38e92874b4dbc716a6bf77feadec0a92ac1799a42415639"),
    ] {
        check(
            "seed",
            (Mode::Cbc, Padding::Pkcs7),
            &counting::<16>(),
            &IV,
            &vec![b'a'; len],
            expected,
        );
    }
}

#[test]
fn data_from_a_lenient_port_needs_its_real_padding_named() {
    let (cipher, mut data) = (Seed::new(&counting()), unhex("259a6efac687b39b208ddef70fc95091"));
    assert_eq!(
        Cbc::new(&cipher, &IV).decrypt_padded(&mut data, Padding::Pkcs7),
        Err(Error::BadPadding)
    );
    assert_eq!(
        Cbc::new(&cipher, &IV).decrypt_padded(&mut data, Padding::X923).unwrap(),
        b"order=42"
    );
}

#[test]
fn mcrypt_pads_data_and_keys_with_zeros() {
    let zero = (Mode::Cbc, Padding::Zero);
    check("aes-128", zero, &counting::<16>(), &IV, b"hi", "b34055fd0417601cc5b41eb39b1d133a");
    let expected = "4c3043b54227eda45c983ea082b03645f23a4fcccda580188ab400b33f3233e5";
    let key = b"twenty-byte-long-key\0\0\0\0";
    check("rijndael256-k192", zero, key, &counting::<32>(), b"account 7", expected);
    let error = Rijndael256K192::try_new(&key[..20]).unwrap_err();
    assert_eq!(error, Error::KeyLength { expected: 24, actual: 20 });
}

#[test]
fn old_dotnet_data_has_256_bit_blocks() {
    let expected = "d2b58ade191692d99caf62bc3f0788fab922a908257aba0cf437fe1e07a11d30";
    let key = counting::<32>();
    check("rijndael256-k256", (Mode::Cbc, Padding::Pkcs7), &key, &key, b"account 7", expected);
}

#[test]
fn a_partial_block_is_an_error_and_changes_nothing() {
    let (cipher, mut data) = (Aes128::new(&counting()), [7; 15]);
    let (ecb, cbc, uncbc) =
        (Ecb::new(&cipher), || Cbc::new(&cipher, &IV), || Cbc::new(&cipher, &IV));
    let results = [
        ecb.encrypt(&mut data),
        ecb.decrypt(&mut data),
        cbc().encrypt(&mut data),
        uncbc().decrypt(&mut data),
        cbc().encrypt_padded(&mut data, 15, Padding::None).map(drop),
        uncbc().decrypt_padded(&mut data, Padding::Pkcs7).map(drop),
    ];
    assert_eq!(results, [Err(Error::PartialBlock { block_len: 16, actual: 15 }); 6]);
    assert_eq!(data, [7; 15]);
}

#[test]
fn crypto_js_takes_keys_of_any_number_of_words() {
    fn check_key<const LEN: usize, const ROUNDS: usize>(expected: &str) {
        type Aes<const LEN: usize, const ROUNDS: usize> =
            Cipher<describe::Rijndael<describe::AesShape, LEN, ROUNDS>>;
        for backend in Aes::<LEN, ROUNDS>::backends() {
            let (cipher, mut buffer) =
                (Aes::<LEN, ROUNDS>::with_backend(&counting(), backend).unwrap(), [0; 48]);
            let ciphertext = Cbc::new(&cipher, &IV)
                .encrypt_padded_into(METER, &mut buffer, Padding::Pkcs7)
                .unwrap();
            assert_eq!(hex::encode(&ciphertext), expected, "{backend}");
            assert_eq!(
                Cbc::new(&cipher, &IV).decrypt_padded(ciphertext, Padding::Pkcs7).unwrap(),
                METER
            );
        }
    }
    check_key::<20, 11>(
        "42bbb83951638199587ce0d7b1bf3698291957f84e937e41c7a3b12ab14ca427358dd7df5746a98fb375a5c862d1c046",
    );
    check_key::<44, 17>(
        "286cbddbb246e40cdc261c4e21ffb691322165f0339a53a9d89d2a570cd43e23266bb70e564f88f367dda3f3db92a68d",
    );
    check_key::<64, 22>(
        "3b9d2afa206fee679e3bcb4f147a0dd1c845d06bfe962f0710609bdd88ced94d62a0991a99ec7671869e1a802afbca27",
    );
    check_key::<128, 38>(
        "8ac45e384690d561024ea931a46fa82ca5c480ce4623105ce043ce8d842db59e508d0551ae98789318369fa339b8dfc4",
    );
}
