//! The calls that draw keys and nonces.

use aes_gcm::aead::{Aead, KeyInit, Payload};
use blockciphers::{Aes128, Aes256, Ccm, Error, Gcm, GcmSiv, OwnedGcmSealer, Seed};
use std::io;

#[test]
fn keys_and_nonces_are_new_each_time() -> io::Result<()> {
    let (key, other) = (Aes256::generate_key()?, Aes256::generate_key()?);
    assert!(key[..16] != other[..16] && key[16..] != other[16..]);
    let gcm = Gcm::new(Aes256::new(&key));
    let (first, second) = (gcm.seal_combined(b"", b"")?, gcm.seal_combined(b"", b"")?);
    assert!(first[..6] != second[..6] && first[6..12] != second[6..12]);
    Ok(())
}

#[test]
fn the_layout_is_nonce_ciphertext_tag() {
    let sealed = Gcm::new(Aes256::new(&[1; 32])).seal_combined(b"field", b"value").unwrap();
    let (nonce, msg) = sealed.split_first_chunk::<12>().unwrap();
    let theirs = aes_gcm::Aes256Gcm::new(&[1; 32].into());
    assert_eq!(theirs.decrypt(nonce.into(), Payload { msg, aad: b"field" }).unwrap(), b"value");
}

#[test]
fn short_or_damaged_input_is_an_error() {
    macro_rules! check {
        ($($mode:expr, $overhead:expr;)*) => {$({
            let mode = $mode;
            let sealed = mode.seal_combined(b"field", b"value").unwrap();
            assert_eq!((sealed.len(), mode.open_combined(b"field", &sealed)), ($overhead + 5, Ok(b"value".to_vec())));
            assert_eq!(mode.open_combined(b"other", &sealed), Err(Error::Authentication));
            for index in 0..sealed.len() {
                let short = Error::TooShort { minimum: $overhead, actual: index };
                let expected = if index < $overhead { short } else { Error::Authentication };
                assert_eq!(mode.open_combined(b"field", &sealed[..index]), Err(expected));
                let mut damaged = sealed.clone();
                damaged[index] ^= 1;
                assert_eq!(mode.open_combined(b"field", &damaged), Err(Error::Authentication));
            }
        })*};
    }
    check! {
        Gcm::new(Aes128::new(&[1; 16])), 28;
        Gcm::new(Seed::new(&[1; 16])).with_tag_len(12).unwrap(), 24;
        GcmSiv::try_new(Aes256::new(&[1; 32])).unwrap(), 28;
        Ccm::new(Aes128::new(&[1; 16])).with_nonce_len::<13>(), 29;
    }
}

#[test]
fn an_error_becomes_an_io_error() {
    let error = io::Error::from(Error::Authentication);
    assert_eq!(
        (error.kind(), error.downcast().ok()),
        (io::ErrorKind::InvalidData, Some(Error::Authentication))
    );
}

#[test]
fn a_sealer_can_own_its_key() {
    let gcm = || Gcm::new(Aes128::new(&[1; 16])).with_tag_len(12).unwrap();
    let (mut sealer, mut data): (OwnedGcmSealer<Aes128>, _) =
        (gcm().into_sealer(&[2; 12]).unwrap(), [3; 40]);
    sealer.associate(b"header").unwrap();
    data.chunks_mut(7).for_each(|piece| sealer.encrypt(piece).unwrap());
    gcm().open(&[2; 12], b"header", &mut data, &sealer.finish()).unwrap();
    assert_eq!(data, [3; 40]);
}
