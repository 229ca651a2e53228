//! A small program for each row of the migration table in `docs/ciphers.md`, before and after porting.

use crate::{counting, unhex};
use aes::cipher::block_padding::Pkcs7;
use aes::cipher::{
    BlockCipherEncrypt, BlockModeEncrypt, KeyInit, KeyIvInit, StreamCipher, StreamCipherSeek,
};
use blockciphers::aead::{Aead, Generate, Key, Nonce};
use blockciphers::*;
use cmac::Mac;

const KEY: [u8; 16] = [1; 16];
const IV: [u8; 16] = [2; 16];
const MESSAGE: [u8; 40] = [3; 40];

#[test]
fn a_bare_block_with_their_key_and_block_types() {
    let (key, mut theirs) = (cipher::Key::<aes::Aes128>::generate(), aes::Block::from(IV));
    let (mut block, mut by_trait) = (theirs, theirs);
    aes::Aes128::new(&key).encrypt_block(&mut theirs);

    let cipher = Aes128::new(key.as_ref());
    cipher.encrypt_block(block.as_mut());
    BlockCipherEncrypt::encrypt_block(&<Aes128 as KeyInit>::new(&key), &mut by_trait);
    assert_eq!([block, by_trait], [theirs; 2]);
}

/// The answer is RFC 4269's.
#[test]
fn seed() {
    let mut block = counting();
    Seed::new(&[0; 16]).encrypt_block(&mut block);
    assert_eq!(block[..], unhex("5ebac6e0054e166819aff1cc6d346cdb"));
}

#[test]
fn ctr() {
    let [mut theirs, mut ours] = [MESSAGE; 2];
    let mut stream = ctr::Ctr128BE::<aes::Aes128>::new(&KEY.into(), &IV.into());
    stream.seek(21_u64);
    stream.apply_keystream(&mut theirs);

    let mut stream = Ctr::new(Aes128::new(&KEY), &IV);
    stream.seek(21);
    stream.apply_keystream(&mut ours);
    assert_eq!(ours, theirs);
    let theirs_on_ours = ctr::Ctr128BE::<Aes128>::new(&KEY.into(), &IV.into());
    let printed = format!("{theirs_on_ours:?} {:?}", theirs_on_ours.get_core());
    assert!(printed.contains("Ctr128BE<Aes128>"), "{printed}");
}

#[test]
fn cbc() {
    let [mut theirs, mut ours] = [[3; 48]; 2];
    cbc::Encryptor::<aes::Aes128>::new(&KEY.into(), &IV.into())
        .encrypt_padded::<Pkcs7>(&mut theirs, 40)
        .unwrap();
    Cbc::new(Aes128::new(&KEY), &IV).encrypt_padded(&mut ours, 40, Padding::Pkcs7).unwrap();
    assert_eq!(ours, theirs);
    assert_eq!(
        Cbc::new(Aes128::new(&KEY), &IV).decrypt_padded(&mut ours, Padding::Pkcs7).unwrap(),
        MESSAGE
    );
}

#[test]
fn xts_and_adiantum() {
    let ([mut theirs, mut ours], key) = ([MESSAGE; 2], counting::<32>());
    let half = |key| aes::Aes128::new_from_slice(key).unwrap();
    xts_mode::Xts128::new(half(&key[..16]), half(&key[16..]))
        .encrypt_sector(&mut theirs, xts_mode::get_tweak_default(9));
    Xts::<Aes128>::from_key(&key).unwrap().encrypt_sector(9, &mut ours).unwrap();
    assert_eq!(ours, theirs);

    // That crate's hash is wrong on big-endian CPUs.
    if cfg!(target_endian = "little") {
        adiantum::Cipher::<chacha20::XChaCha12, aes::Aes256>::new(&key.into())
            .encrypt(&mut theirs, &IV);
        Adiantum::new(&key).encrypt(&IV, &mut ours).unwrap();
        assert_eq!(ours, theirs);
    }
}

#[test]
fn the_modes_with_tags_through_aead() {
    fn check<Theirs: Aead + KeyInit, Ours: Aead + KeyInit>() {
        let (key, nonce) = (Key::<Ours>::generate(), Nonce::<Ours>::generate());
        let sealed = Ours::new(&key).encrypt(&nonce, &MESSAGE[..]).unwrap();
        let theirs = Theirs::new_from_slice(&key).unwrap();
        assert_eq!(theirs.decrypt(nonce[..].try_into().unwrap(), &sealed[..]).unwrap(), MESSAGE);
    }
    check::<aes_gcm::Aes256Gcm, Gcm<Aes256Enc>>();
    check::<aes_gcm_siv::Aes256GcmSiv, GcmSiv<Aes256Enc>>();
    check::<ccm::Ccm<aes::Aes128, ccm::consts::U16, ccm::consts::U12>, Ccm<Aes128Enc>>();
}

#[test]
fn siv() {
    let (key, aad) = (counting::<64>().into(), &b"header"[..]);
    let payload = aead::Payload { msg: &MESSAGE, aad };
    let theirs = aes_siv::Aes256SivAead::new(&key).encrypt(&IV.into(), payload).unwrap();
    let ours = aes_siv::siv::CmacSiv::<Aes256>::new(&key).encrypt([aad, &IV], &MESSAGE).unwrap();
    assert_eq!(ours, theirs);
}

#[test]
fn key_wrap_and_cmac() {
    let [mut theirs, mut ours] = [[3; 48]; 2];
    aes_kw::KwAes128::new(&KEY.into()).wrap_key(&MESSAGE, &mut theirs).unwrap();
    assert_eq!(KeyWrap::new(Aes128::new(&KEY)).wrap(&mut ours, 40).unwrap(), theirs);

    let theirs = cmac::Cmac::<aes::Aes128>::new(&KEY.into()).chain_update(MESSAGE).finalize();
    assert_eq!(Cmac::new(Aes128::new(&KEY)).update(&MESSAGE).finish()[..], theirs.into_bytes()[..]);
}

#[test]
fn the_modes_say_that_they_are_wiped() {
    fn is_wiped<T: zeroize::ZeroizeOnDrop>() -> bool {
        std::mem::needs_drop::<T>()
    }
    assert!(is_wiped::<Cbc<Aes128>>() && is_wiped::<Cfb<Aes128>>() && is_wiped::<Cfb8<Aes128>>());
    assert!(is_wiped::<Ctr<Aes128>>() && is_wiped::<Ctr32<Aes128>>() && is_wiped::<Ofb<Aes128>>());
    assert!(is_wiped::<Gcm<Aes128>>() && is_wiped::<GcmSiv<Aes128>>() && is_wiped::<Ccm<Seed>>());
    assert!(is_wiped::<Ecb<Aes128>>() && is_wiped::<Xts<Aes128>>() && is_wiped::<Hctr2<Aes128>>());
    assert!(is_wiped::<Cmac<Aes128>>() && is_wiped::<KeyWrap<Aes128>>() && is_wiped::<Adiantum>());
}
