//! Our AES modes against RustCrypto's.
#![no_main]

use aes::cipher::{BlockModeEncrypt, KeyInit, KeyIvInit, StreamCipher, block_padding::Pkcs7};
use aes_gcm::aead::{Aead, Payload};
use blockciphers::{Aes128, Aes256, Cbc, Ctr, Gcm, Padding, Xts};

type Input<'a> = ([u8; 32], [u8; 16], [u8; 12], &'a [u8], &'a [u8]);

libfuzzer_sys::fuzz_target!(|input: Input| {
    let (key, iv, nonce, aad, msg) = input;
    let (cipher, copies) = (Aes256::new(&key), || (msg.to_vec(), msg.to_vec()));

    let (mut ours, mut theirs) = copies();
    Ctr::new(&cipher, &iv).apply_keystream(&mut ours);
    ctr::Ctr128BE::<aes::Aes256>::new(&key.into(), &iv.into()).apply_keystream(&mut theirs);
    assert_eq!(ours, theirs);

    let theirs = cbc::Encryptor::<aes::Aes256>::new(&key.into(), &iv.into())
        .encrypt_padded_vec::<Pkcs7>(msg);
    let mut ours = [msg, &[0; 16]].concat();
    assert_eq!(
        Cbc::new(&cipher, &iv).encrypt_padded(&mut ours, msg.len(), Padding::Pkcs7).unwrap(),
        theirs
    );

    let theirs =
        aes_gcm::Aes256Gcm::new(&key.into()).encrypt(&nonce.into(), Payload { msg, aad }).unwrap();
    let mut ours = msg.to_vec();
    let tag = Gcm::new(&cipher).seal(&nonce, aad, &mut ours).unwrap();
    assert_eq!([&ours[..], &tag].concat(), theirs);

    let (mut ours, mut theirs) = copies();
    if Xts::<Aes128>::from_key(&key)
        .and_then(|xts| xts.encrypt_sector(u128::from_le_bytes(iv), &mut ours))
        .is_ok()
    {
        let half = |key| aes::Aes128::new_from_slice(key).unwrap();
        xts_mode::Xts128::new(half(&key[..16]), half(&key[16..]))
            .encrypt_sector(&mut theirs, iv.into());
        assert_eq!(ours, theirs);
    }
});
