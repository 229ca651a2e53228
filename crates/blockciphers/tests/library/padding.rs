//! What each padding writes, and that removal is strict.

use crate::{encrypt, info, noise};
use blockciphers::{Aes128, AnyMode, Backend, Ecb, Error, Mode, Padding};

fn unpad(padding: Padding, mut block: [u8; 16]) -> Result<usize, Error> {
    let ecb = Ecb::new(Aes128::new(&[0; 16]));
    ecb.encrypt(&mut block).unwrap();
    let ciphertext = block;
    let result = ecb.decrypt_padded(&mut block, padding).map(|message| message.len());
    assert!(result.is_ok() || block == ciphertext, "a refusal must leave the data whole");
    result
}

#[test]
fn filler_is_as_specified_and_every_byte_is_checked() {
    let ecb = Ecb::new(Aes128::new(&[0; 16]));
    for (padding, filler) in [
        (Padding::Pkcs7, [4, 4, 4, 4]),
        (Padding::Iso7816, [0x80, 0, 0, 0]),
        (Padding::X923, [0, 0, 0, 4]),
        (Padding::Zero, [0; 4]),
    ] {
        let mut block = [b'a'; 16];
        ecb.encrypt_padded(&mut block, 12, padding).unwrap();
        ecb.decrypt(&mut block).unwrap();
        assert_eq!((&block[12..], unpad(padding, block)), (&filler[..], Ok(12)));
        for position in (12..16).filter(|_| padding != Padding::Zero) {
            let mut damaged = block;
            damaged[position] ^= 0x40;
            assert_eq!(unpad(padding, damaged), Err(Error::BadPadding), "{padding:?} {position}");
        }
    }
}

#[test]
fn counts_must_fit_the_block() {
    for padding in [Padding::Pkcs7, Padding::X923, Padding::Iso7816] {
        assert_eq!(unpad(padding, [0; 16]), Err(Error::BadPadding));
        assert_eq!(unpad(padding, [17; 16]), Err(Error::BadPadding));
        assert_eq!(
            Ecb::new(Aes128::new(&[0; 16])).decrypt_padded(&mut [], padding),
            Err(Error::BadPadding)
        );
    }
    assert_eq!(unpad(Padding::Pkcs7, [16; 16]), Ok(0));
    let all_but_first = std::array::from_fn(|i| if i == 0 { 0 } else { 16 });
    assert_eq!(unpad(Padding::Pkcs7, all_but_first), Err(Error::BadPadding));
    assert_eq!(unpad(Padding::Zero, [0; 16]), Ok(0));
}

#[test]
fn every_length_comes_back() {
    for cipher in ["aes-128", "rijndael192-k128", "aes512-k128"].map(info) {
        for padding in [Padding::Pkcs7, Padding::Iso7816, Padding::X923, Padding::Zero] {
            let keyed = AnyMode::new(cipher, Mode::Cbc, padding, &[1; 16], Backend::Auto).unwrap();
            let iv = noise(2, cipher.block_len());
            for len in 0..=2 * cipher.block_len() {
                let message = vec![0x80; len];
                let mut ciphertext = encrypt(&keyed, &iv, &[], &message);
                assert_eq!(keyed.decrypt(&iv, &[], &mut ciphertext).unwrap(), message);
            }
        }
    }
}
