//! Bad input gets a typed error and loses nothing; keys keep their secrets.

use crate::{counting, encrypt, info, noise, on_every_backend};
use blockciphers::*;

#[test]
fn lengths_give_the_expected_and_the_actual() {
    let cipher = Aes128::new(&[0; 16]);
    assert_eq!(
        Aes256::try_new(&[0; 31]).unwrap_err(),
        Error::KeyLength { expected: 32, actual: 31 }
    );
    let iv = Error::IvLength { minimum: 16, maximum: 16, actual: 12 };
    assert_eq!(Cbc::<_>::try_new(&cipher, &[0; 12]).unwrap_err(), iv);
    assert_eq!(Cfb::<_>::try_new(&cipher, &[0; 12]).unwrap_err(), iv);
    assert_eq!(Ofb::try_new(&cipher, &[0; 12]).unwrap_err(), iv);
    assert_eq!(Ctr::try_new(&cipher, &[0; 12]).unwrap_err(), iv);
    assert_eq!(iv.to_string(), "the IV must be 16 bytes long, not 12");
    for (len, needed) in [(16, 32), (40, 48), (usize::MAX, usize::MAX)] {
        let error =
            Ecb::new(&cipher).encrypt_padded(&mut [0; 16], len, Padding::Pkcs7).unwrap_err();
        assert_eq!(error, Error::BufferTooSmall { needed, actual: 16 });
    }
}

#[test]
fn xts_refuses_equal_keys_and_odd_sectors() {
    assert_eq!(Xts::<Aes128>::from_key(&[7; 32]).unwrap_err(), Error::EqualKeys);
    let table = Aes128::with_backend(&[7; 16], Backend::Table).unwrap();
    assert_eq!(Xts::new(table, Aes128::new(&[7; 16])).unwrap_err(), Error::EqualKeys);
    let differing_last: [u8; 64] = std::array::from_fn(|i| u8::from(i == 63));
    assert!(Xts::<Aes256>::from_key(&differing_last).is_ok());
    let xts = Xts::<Aes128>::from_key(&counting::<32>()).unwrap();
    assert_eq!(
        xts.encrypt_sector(0, &mut [0; 15]),
        Err(Error::TooShort { minimum: 16, actual: 15 })
    );
    assert_eq!(xts.decrypt_sectors(0, 0, &mut []), Err(Error::TooShort { minimum: 16, actual: 0 }));
    let partial = Error::PartialSector { sector_len: 32, actual: 48 };
    assert_eq!(xts.encrypt_sectors(0, 32, &mut [0; 48]), Err(partial));
    assert_eq!(xts.encrypt_sectors(0, 16 << 20, &mut []), Ok(()));
    assert!(matches!(xts.encrypt_sectors(0, (16 << 20) + 1, &mut []), Err(Error::TooLong { .. })));
    assert!(Adiantum::new(&[0; 32]).encrypt(&[], &mut [0; 15]).is_err());
}

#[test]
fn gcm_enforces_its_lengths() {
    let gcm = |tag_len| Gcm::new(Aes128Enc::new(&[0; 16])).with_tag_len(tag_len);
    let accepted: Vec<_> = (0..40).filter(|&len| gcm(len).is_ok()).collect();
    assert_eq!(accepted, [4, 8, 12, 13, 14, 15, 16]);
    let full = gcm(16).unwrap();
    let tag = full.seal(&[0; 12], &[], &mut []).unwrap();
    assert_eq!(
        full.seal_with_any_nonce(&[], &[], &mut []).unwrap_err().to_string(),
        "the IV must be at least 1 byte long, not 0"
    );
    assert_eq!(
        full.open(&[0; 12], &[], &mut [], &tag[..12]),
        Err(Error::TagLength { allowed: &[16], actual: 12 })
    );
    for len in accepted {
        let (gcm, mut tag) = (gcm(len).unwrap(), tag[..len].to_vec());
        assert_eq!(*gcm.seal(&[0; 12], &[], &mut []).unwrap(), tag);
        assert_eq!(gcm.open(&[0; 12], &[], &mut [], &tag), Ok(()));
        tag[len - 1] ^= 0x80;
        assert_eq!(gcm.open(&[0; 12], &[], &mut [], &tag), Err(Error::Authentication));
    }
    assert!(gcm(4).unwrap().seal(&[0; 12], &[0; 24], &mut [0; 1000]).is_ok());
    let too_long = gcm(4).unwrap().seal(&[0; 12], &[0; 25], &mut [0; 1000]).unwrap_err();
    assert_eq!(too_long, Error::TooLong { maximum: 1024, actual: 1025 });
}

#[test]
fn a_failed_gcm_check_leaves_the_ciphertext() {
    for keyed in on_every_backend(info("aes-128"), Mode::Gcm, Padding::None, &[1; 16]) {
        let sealed = encrypt(&keyed, &[2; 12], b"header", &noise(3, 777));
        for position in (0..777).step_by(97).chain(776..793) {
            let mut damaged = sealed.clone();
            damaged[position] ^= 1 << (position % 8);
            let before = damaged.clone();
            assert_eq!(
                keyed.decrypt(&[2; 12], b"header", &mut damaged),
                Err(Error::Authentication)
            );
            assert_eq!(damaged, before);
        }
        assert!(keyed.decrypt(&[2; 12], b"Header", &mut sealed.clone()).is_err());
        assert!(keyed.decrypt(&[3; 12], b"header", &mut sealed.clone()).is_err());
    }
}

#[test]
fn a_mode_refuses_what_it_cannot_use() {
    let new = |name, mode: Mode, padding| {
        AnyMode::new(info(name), mode, padding, &noise(1, mode.key_len(info(name))), Backend::Auto)
    };
    let wide = Error::BlockLength { expected: 16, actual: 32 };
    assert_eq!(new("rijndael256-k128", Mode::Gcm, Padding::None).unwrap_err(), wide);
    assert_eq!(new("rijndael256-k128", Mode::Xts, Padding::None).unwrap_err(), wide);
    assert!(new("bmc-aes-256", Mode::Adiantum, Padding::None).is_err());
    assert!(new("aes-128", Mode::Gcm, Padding::Pkcs7).is_err());
    let ecb = new("aes-128", Mode::Ecb, Padding::None).unwrap();
    assert_eq!(
        ecb.decrypt(&[0; 16], &[], &mut []).unwrap_err().to_string(),
        "ecb does not take an IV"
    );
    assert!(ecb.encrypt(&[], b"unprotected", &mut [], 0).is_err());
}

#[test]
fn keys_are_small_shareable_and_silent() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Aes128, Seed, AnyCipher, AnyMode, Adiantum, Gcm<Aes128Enc>, Ctr<&Aes128>)>();
    assert!(size_of::<Aes128>() <= 512 && size_of::<Aes128Enc>() <= 256);
    let cipher = Aes128::with_backend(&[0xab; 16], Backend::Table).unwrap();
    assert_eq!(format!("{cipher:?}"), "Cipher { backend: Table, .. }");
    let text = format!("{:?}", Ofb::new(&cipher, &[0xab; 16]));
    assert_eq!(text, "Ofb { cipher: Cipher { backend: Table, .. }, .. }");
}

#[test]
fn gcm_refuses_lengths_that_no_test_could_allocate() {
    use __internals::check_gcm_lengths as check_lengths;
    let longest = (1 << 36) - 32;
    assert_eq!(check_lengths(0, longest, 16), Ok(()));
    assert!(matches!(check_lengths(0, longest + 1, 16), Err(Error::TooLong { .. })));
    assert_eq!(check_lengths(1, (1 << 25) - 1, 8), Ok(()));
    assert!(matches!(check_lengths(1, 1 << 25, 8), Err(Error::TooLong { .. })));
    assert!(matches!(check_lengths(1 << 61, 0, 16), Err(Error::TooLong { .. })));
}
