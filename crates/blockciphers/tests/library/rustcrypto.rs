//! Against RustCrypto's implementations, and through its traits.

use crate::{encrypt, info, noise, on_every_backend, seeded};
use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, KeyInit, KeyIvInit,
    StreamCipher,
    array::Array,
    consts::{U12, U16, U20},
};
use aes_gcm::{AesGcm, aead::Aead};
use blockciphers::{
    Aes128, Aes128Enc, Aes256Enc, Gcm, Mode, Padding, Rijndael256K256, Seed, research,
};
use cmac::{Cmac, Mac};
use proptest::prelude::*;

#[track_caller]
fn expect(name: &str, mode: Mode, key: &[u8], iv: &[u8], message: &[u8], expected: &[u8]) {
    for keyed in on_every_backend(info(name), mode, Padding::None, key) {
        assert_eq!(encrypt(&keyed, iv, &[], message), expected, "{mode} on {}", keyed.backend());
    }
}

/// ECB, CBC and CTR from RustCrypto's modes on the cipher `C`, against ours on the cipher `name`.
fn check_modes<C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt>(
    name: &str,
    seed: u64,
    blocks: usize,
) {
    let cipher = info(name);
    let (key, iv) = (noise(seed, cipher.key_len()), noise(!seed, cipher.block_len()));
    let message = noise(seed / 2, blocks * cipher.block_len());
    let mut data = message.clone();
    C::new_from_slice(&key).unwrap().encrypt_blocks(Array::slice_as_chunks_mut(&mut data).0);
    expect(name, Mode::Ecb, &key, &[], &message, &data);

    let mut encryptor = cbc::Encryptor::<C>::new_from_slices(&key, &iv).unwrap();
    let (input, output) =
        (Array::slice_as_chunks(&message).0, Array::slice_as_chunks_mut(&mut data).0);
    encryptor.encrypt_blocks_b2b(input, output).unwrap();
    expect(name, Mode::Cbc, &key, &iv, &message, &data);
    let mut decryptor = cbc::Decryptor::<C>::new_from_slices(&key, &iv).unwrap();
    decryptor.decrypt_blocks(Array::slice_as_chunks_mut(&mut data).0);
    assert_eq!(data, message);
}

/// Under the zero key, this nonce hashes to a first counter of 2³² − 32.
#[test]
fn the_gcm_counter_wraps_without_a_carry() {
    let nonce = 0x40cb_be70_0d54_ec60_b3a9_b67a_280f_5ee2_u128.to_be_bytes();
    let theirs = AesGcm::<aes::Aes128, U16>::new(&[0; 16].into());
    for len in [31 * 16 + 5, 40 * 16 + 5, 100 * 16 + 5] {
        let message = noise(1, len);
        let sealed = theirs.encrypt(&nonce.into(), &message[..]).unwrap();
        expect("aes-128", Mode::Gcm, &[0; 16], &nonce, &message, &sealed);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn aes_equals_the_aes_crate(seed: u64, blocks in 0..140_usize) {
        check_modes::<aes::Aes128>("aes-128", seed, blocks);
        check_modes::<aes::Aes192>("aes-192", seed, blocks);
        check_modes::<aes::Aes256>("aes-256", seed, blocks);
    }

    #[test]
    fn their_modes_run_on_our_ciphers(seed: u64, blocks in 0..140_usize) {
        check_modes::<Aes128>("aes-128", seed, blocks);
        check_modes::<Seed>("seed", seed, blocks / 8);
        check_modes::<Rijndael256K256>("rijndael256-k256", seed, blocks / 8);
        check_modes::<research::Aes512K1024>("aes512-k1024", seed, blocks / 32);
    }

    #[test]
    fn ctr_cmac_and_gcm(key: [u8; 16], iv: [u8; 16], len in 0..2500_usize) {
        let message = noise(1, len);
        let (mut theirs, mut mixed) = (message.clone(), message.clone());
        ctr::Ctr128BE::<aes::Aes128>::new(&key.into(), &iv.into()).apply_keystream(&mut theirs);
        ctr::Ctr128BE::<Aes128Enc>::new(&key.into(), &iv.into()).apply_keystream(&mut mixed);
        prop_assert_eq!(&theirs, &mixed);
        expect("aes-128", Mode::Ctr, &key, &iv, &message, &theirs);

        let theirs = Cmac::<aes::Aes128>::new(&key.into()).chain_update(&message).finalize();
        let mixed = Cmac::<Aes128>::new(&key.into()).chain_update(&message).finalize();
        prop_assert!(theirs.into_bytes() == mixed.into_bytes());

        let nonce = noise(2, 20);
        let mixed = AesGcm::<Seed, U12>::new(&key.into());
        let sealed = mixed.encrypt(nonce[..12].try_into()?, &message[..]).unwrap();
        expect("seed", Mode::Gcm, &key, &nonce[..12], &message, &sealed);
        let theirs = AesGcm::<aes::Aes128, U20>::new(&key.into());
        let sealed = theirs.encrypt(nonce[..].try_into()?, &message[..]).unwrap();
        expect("aes-128", Mode::Gcm, &key, &nonce, &message, &sealed);
    }

    #[test]
    fn our_gcm_is_an_aead(key: [u8; 32], nonce: [u8; 12], len in 0..1200_usize) {
        let (msg, aad) = (&noise(1, len)[..], &noise(2, len % 70)[..]);
        let payload = |msg| aes_gcm::aead::Payload { msg, aad };
        let ours = <Gcm<Aes256Enc> as KeyInit>::new(&key.into());
        let sealed = aes_gcm::Aes256Gcm::new(&key.into()).encrypt(&nonce.into(), payload(msg)).unwrap();
        prop_assert_eq!(&ours.encrypt(&nonce.into(), payload(msg)).unwrap(), &sealed);
        prop_assert_eq!(ours.decrypt(&nonce.into(), payload(&sealed)).unwrap(), msg);
        prop_assert!(ours.decrypt(&nonce.into(), payload(&sealed[1..])).is_err());
    }

    #[test]
    fn xts(key: [u8; 32], tweak: [u8; 16], len in 16..2500_usize) {
        let message = noise(1, len);
        let mut data = message.clone();
        let half = |key| aes::Aes128::new_from_slice(key).unwrap();
        let theirs = xts_mode::Xts128::new(half(&key[..16]), half(&key[16..]));
        theirs.encrypt_sector(&mut data, tweak.into());
        expect("aes-128", Mode::Xts, &key, &tweak, &message, &data);
    }

    #[test]
    #[cfg_attr(target_endian = "big", ignore = "the `adiantum` crate's NH assumes little-endian words")]
    fn adiantum(key: [u8; 32], tweak: [u8; 16], len in 16..=4096_usize) {
        let message = noise(1, len);
        let (mut data, tweak) = (message.clone(), &tweak[..len % 17]);
        let theirs = adiantum::Cipher::<chacha20::XChaCha12, aes::Aes256>::new(&key.into());
        theirs.encrypt(&mut data, tweak);
        expect("aes-256", Mode::Adiantum, &key, tweak, &message, &data);
    }
}

#[test]
fn ccm_and_gcm_siv_have_the_aead_traits() {
    use blockciphers::aead::{Aead, KeyInit};
    fn check<A: Aead + KeyInit>(name: &str, mode: Mode) {
        let (key, nonce, message) = (noise(1, info(name).key_len()), noise(2, 12), noise(3, 70));
        let (aead, nonce) =
            (A::new_from_slice(&key).unwrap(), &Array::try_from(&nonce[..]).unwrap());
        let mut sealed = aead.encrypt(nonce, &message[..]).unwrap();
        expect(name, mode, &key, nonce, &message, &sealed);
        assert_eq!(aead.decrypt(nonce, &sealed[..]).unwrap(), message);
        sealed[0] ^= 1;
        assert!(aead.decrypt(nonce, &sealed[..]).is_err());
    }
    check::<blockciphers::Ccm<Seed>>("seed", Mode::Ccm);
    check::<blockciphers::GcmSiv<Aes128Enc>>("aes-128", Mode::GcmSiv);
    check::<blockciphers::GcmSiv<Aes256Enc>>("aes-256", Mode::GcmSiv);
}

#[test]
fn ctr_cmac_and_any_ccm_nonce_have_their_traits() {
    use blockciphers::aead::{
        Aead,
        consts::{U13, U16},
    };
    use blockciphers::cipher::{KeyIvInit, StreamCipher};
    use blockciphers::digest::Mac;
    use blockciphers::{Aes128Enc, Ccm, Cmac, Ctr};
    fn stream<C: KeyIvInit + StreamCipher>() -> Vec<u8> {
        let (mut cipher, mut data) =
            (C::new_from_slices(&[1; 16], &[0xff; 16]).unwrap(), noise(1, 99));
        data.chunks_mut(7).for_each(|piece| cipher.apply_keystream(piece));
        data
    }
    fn mac<M: KeyInit + Mac>() -> Vec<u8> {
        M::new_from_slice(&[1; 16])
            .unwrap()
            .chain_update(noise(1, 40))
            .finalize()
            .into_bytes()
            .to_vec()
    }
    fn seal(cipher: impl Aead<NonceSize = U13>) -> Vec<u8> {
        cipher.encrypt(&[2; 13].into(), &noise(1, 40)[..]).unwrap()
    }
    assert_eq!(stream::<Ctr<Aes128Enc>>(), stream::<ctr::Ctr128BE<aes::Aes128>>());
    assert_eq!(mac::<Cmac<Aes128Enc>>(), mac::<cmac::Cmac<aes::Aes128>>());
    let theirs = ccm::Ccm::<aes::Aes128, U16, U13>::new(&[1; 16].into());
    assert_eq!(seal(Ccm::new(Aes128Enc::new(&[1; 16])).with_nonce_len::<13>()), seal(theirs));
}

#[test]
#[cfg_attr(target_endian = "big", ignore = "the `adiantum` crate's NH assumes little-endian words")]
fn adiantum_with_20_rounds() {
    use adiantum::cipher::KeyInit;
    let (key, tweak) = (noise(1, 32), noise(2, 32));
    let theirs =
        adiantum::Cipher::<chacha20::XChaCha20, aes::Aes256>::new_from_slice(&key).unwrap();
    for len in [16, 31, 512, 4099] {
        let (message, mut expected) = (noise(3, len), noise(3, len));
        theirs.encrypt(&mut expected, &tweak);
        expect("aes-256", Mode::Adiantum20, &key, &tweak, &message, &expected);
    }
}
