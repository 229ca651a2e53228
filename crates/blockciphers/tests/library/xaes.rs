//! XAES-256-GCM, against RustCrypto's.

use crate::{counting, encrypt, info, noise, on_every_backend};
use blockciphers::aead::{Aead, KeyInit, Payload};
use blockciphers::{Error, Mode, Padding, Xaes256Gcm};

#[test]
fn every_backend_agrees_with_the_other_crate() {
    // Both values of the bit that CMAC's subkey turns on are among these keys.
    for (seed, len) in (0..).zip([0, 1, 16, 17, 100, 240, 495, 496, 497, 513, 3000]) {
        let (key, nonce, aad, message) =
            (noise(seed, 32), counting::<24>(), noise(1, len % 37), noise(2, len));
        let payload = || Payload { msg: &message, aad: &aad };
        let theirs = xaes_256_gcm::Xaes256Gcm::new_from_slice(&key).unwrap();
        let expected = theirs.encrypt(&nonce.into(), payload()).unwrap();
        let ours = Xaes256Gcm::new_from_slice(&key).unwrap();
        assert_eq!(ours.encrypt(&nonce.into(), payload()).unwrap(), expected);
        assert_eq!(ours.open_combined(&aad, &[&nonce, &expected[..]].concat()).unwrap(), message);
        for keyed in on_every_backend(info("aes-256"), Mode::XaesGcm, Padding::None, &key) {
            assert_eq!(encrypt(&keyed, &nonce, &aad, &message), expected, "{}", keyed.backend());
            let (mut stream, mut streamed) = (keyed.encryptor(&nonce).unwrap(), vec![0; len + 200]);
            stream.associate(&aad).unwrap();
            assert_eq!(stream.finish_with(&message, &mut streamed).unwrap(), expected);
        }
    }
}

#[test]
fn every_byte_of_a_sealed_message_counts() {
    let cipher = Xaes256Gcm::new(&counting());
    let sealed = cipher.seal_combined(b"", b"text").unwrap();
    assert_eq!(sealed.len(), 24 + 4 + 16);
    assert_eq!(cipher.clone().open_combined(b"", &sealed).unwrap(), b"text");
    for index in 0..sealed.len() {
        let mut changed = sealed.clone();
        changed[index] ^= 1;
        assert_eq!(cipher.open_combined(b"", &changed), Err(Error::Authentication));
    }
}
