//! The modes of other people's formats. The results come from OpenSSL, Python's `cryptography` and
//! `pycryptodome`, and BouncyCastle.

use crate::foreign_data::{IV, METER};
use crate::{check, counting, encrypt, info, noise, on_every_backend, unhex};
use blockciphers::*;

const NONCE: [u8; 12] = [16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27];

#[test]
fn modes_without_a_tag() {
    let (key, long) = (counting::<16>(), counting::<32>());
    let aes = |mode, iv: &[u8], message: &[u8], expected| {
        check("aes-128", (mode, Padding::None), &key, iv, message, expected)
    };
    aes(
        Mode::Kw,
        &[],
        &long,
        "0e7808f506f2c3e7aa6edad793ac4495b093eb482e5c7ca9c170c9faa07dc0cbbb87512e19fd4092",
    );
    aes(
        Mode::Kwp,
        &[],
        METER,
        "da0f5b77d1b4e2d180b74d83bc3acf9a1c0e1c456918d61fbfdddb98c61b45ccbdbb3a0e656861b3eb966b0bfe185efb",
    );
    aes(
        Mode::CbcCts,
        &IV,
        METER,
        "71e6d75422941598959e1ab8293b464a739c54a7954de4e2c0d7e2710635da4a35fd4f4d1b",
    );
    aes(
        Mode::CbcCts,
        &IV,
        &METER[..32],
        "35fd4f4d1bc60c3ee418d5479ace32e871e6d75422941598959e1ab8293b464a",
    );
    aes(Mode::CbcCts, &IV, &METER[..16], "71e6d75422941598959e1ab8293b464a");
    aes(
        Mode::Cfb8,
        &IV,
        METER,
        "4d669e9184121b8291338f942f8b1c1e71b959bd9b17baff05aa500daef4037427def7227d",
    );
    aes(
        Mode::CtrLe,
        &1_u128.to_le_bytes(),
        METER,
        "8e19a706af5cb790aecd2e4c0581f8a2cabdcd2e85b0cbc5b75739a712e24916bc98cc40cc",
    );
    let counter = unhex("000102030405060708090a0bffffffff");
    aes(
        Mode::Ctr32,
        &counter,
        METER,
        "080a1059c7e1e8cb584765c4f72d3054c75052a2d2eb92699f1e4ff0db969599737bcef56e",
    );
    let expected = "0f780066524f28dfccf0c61e673c291770348ce37704102a9eb9886a5d6600d23636f425ed";
    check("rijndael256-k256", (Mode::Cfb8, Padding::None), &long, &long, METER, expected);
}

/// These results come from OpenSSL and libmcrypt.
#[test]
fn cs1_and_ofb8_by_name_and_by_type() {
    let (key, long) = (counting::<16>(), counting::<32>());
    let cs1 = "71e6d75422941598959e1ab8293b464a35fd4f4d1b739c54a7954de4e2c0d7e2710635da4a";
    let ofb8 = "4de07b5b51db0675e20173fd5e8caaecc96a9dc2c6e7e3df0bd15d607c436033a93c28493d";
    let whole = "71e6d75422941598959e1ab8293b464a35fd4f4d1bc60c3ee418d5479ace32e8";
    for (mode, len, expected) in [
        (Mode::CbcCs1, 37, cs1),
        (Mode::CbcCs1, 32, whole),
        (Mode::CbcCs1, 16, &whole[..32]),
        (Mode::Ofb8, 37, ofb8),
    ] {
        check("aes-128", (mode, Padding::None), &key, &IV, &METER[..len], expected);
    }
    let wide = "0fdf7d9ea4da01ded47be2b4f47aa8ed9434cdcdb0e1900886e9080368694291ce275503a3";
    check("rijndael256-k256", (Mode::Ofb8, Padding::None), &long, &long, METER, wide);

    let (cipher, mut data, mut back) = (Aes128::new(&key), [0; 37], [0; 37]);
    Cbc::new(&cipher, &IV).encrypt_cs1_into(METER, &mut data).unwrap();
    Cbc::new(&cipher, &IV).decrypt_cs1_into(&data, &mut back).unwrap();
    assert_eq!((&data[..], &back[..]), (&unhex(cs1)[..], METER));
    Cbc::new(&cipher, &IV).decrypt_cs1(&mut data).unwrap();
    Cbc::new(&cipher, &IV).encrypt_cs1(&mut back).unwrap();
    assert_eq!((&back[..], &data[..]), (&unhex(cs1)[..], METER));
    let mut stream = Ofb8::new(&cipher, &IV);
    stream.apply_keystream(&mut data[..5]);
    stream.apply_keystream_into(&METER[5..], &mut data[5..]).unwrap();
    assert_eq!(data[..], unhex(ofb8));
}

/// These results come from crypto-js.
#[test]
fn stream_modes_may_be_padded() {
    for (mode, expected) in [
        (
            Mode::Cfb,
            "4dcc8df7c66c6bd8302ddcae09cffd4ada2a928d1378fc2287f9c090e947744afea3a5b382aea7a5b2d621ff10f8560d",
        ),
        (
            Mode::Ctr,
            "4dcc8df7c66c6bd8302ddcae09cffd4a76918a905535372c4ed3e5cc790f3b6f8bffade8adc862b1dac8be547b877f9e",
        ),
    ] {
        check("aes-128", (mode, Padding::Pkcs7), &counting::<16>(), &IV, METER, expected);
        let keyed =
            AnyMode::new(info("aes-128"), mode, Padding::Pkcs7, &counting::<16>(), Backend::Auto)
                .unwrap();
        let mut damaged = unhex(expected);
        damaged[47] ^= 1;
        let before = damaged.clone();
        assert_eq!(keyed.decrypt(&IV, &[], &mut damaged), Err(Error::BadPadding));
        assert_eq!(damaged, before);
        assert!(keyed.encryptor(&IV).unwrap().seek(1).is_err());
    }
}

#[test]
fn padding_to_more_than_a_block_comes_off_again() {
    for (&padding, block_len) in
        Padding::ALL.iter().flat_map(|padding| [(padding, 32), (padding, 255)])
    {
        for len in [0, 1, block_len - 1, block_len]
            .into_iter()
            .filter(|len| padding != Padding::None || len % block_len == 0)
        {
            let mut buffer = [7; 510];
            let padded = padding.pad(&mut buffer, len, block_len).unwrap();
            assert_eq!(
                padding.unpad(padded, block_len),
                Ok(&[7; 255][..len]),
                "{padding} of {len}"
            );
        }
    }
    assert_eq!(Padding::Pkcs7.unpad(&[33; 64], 32), Err(Error::BadPadding));
}

#[test]
fn modes_with_a_tag() {
    for (name, mode, tag_len, expected) in [
        (
            "aes-128",
            Mode::Gcm,
            12,
            "a94b77ca7d6f86df23ef7d87a2468f1e0b8b5ab2169f3cd7a5aa5d3157332b9de2f9746bc24107ece8dfb494aaedea4900",
        ),
        (
            "aes-128",
            Mode::Ccm,
            8,
            "4ed0cdc530d41d823e9e5fb21105bfa64a80fc82152c5d43d689d370e31357b46d33f93ea03365fe5ef698228e",
        ),
        (
            "seed",
            Mode::Ccm,
            16,
            "bbfeec10496aeb3241e8d3b9a959509c92dffaa5a8f93f85dd682505d1855b27e41d1ae5acd9693121463b4420051ebaeed5a67b30",
        ),
        (
            "aes-128",
            Mode::GcmSiv,
            16,
            "1d3111b78dae9f1edbb8c332a50fb486a441b83cf260e529b3a4b33a6bea308c6fd2f8f5a1d8254df724604dcc2ab5c817c6d06f68",
        ),
    ] {
        for mut keyed in on_every_backend(info(name), mode, Padding::None, &counting::<16>()) {
            keyed.set_tag_len(tag_len).unwrap();
            let mut sealed = encrypt(&keyed, &NONCE, b"hdr", METER);
            assert_eq!(hex::encode(&sealed), expected, "{keyed:?}");
            assert_eq!(keyed.decrypt(&NONCE, b"hdr", &mut sealed).unwrap(), METER);
        }
    }
}

/// From Python's `cryptography`: the length of long associated data has another form, and AES-256
/// derives a longer key.
#[test]
fn long_associated_data_and_long_keys() {
    for (name, mode, len, expected) in [
        ("aes-256", Mode::Ccm, 0xfeff, "19d9dde4321baa377cec386ffdd772efd7fe"),
        ("aes-256", Mode::Ccm, 0xff00, "19d93c176607c8dc83beeec17bfa4f14b1b9"),
        ("aes-256", Mode::GcmSiv, 200, "3b633e6d750b7b87a6dcaa56f1a9e0f94929"),
    ] {
        let keyed = AnyMode::new(info(name), mode, Padding::None, &counting::<32>(), Backend::Auto)
            .unwrap();
        assert_eq!(hex::encode(encrypt(&keyed, &NONCE, &vec![b'a'; len], b"hi")), expected);
    }
}

/// The result of the algorithm as its paper gives it, written apart in Python.
#[test]
fn hctr2() {
    let expected = "9fc5011199d341754d3bfb961544a81fcf9a39952d85c8c0a9a7f1ad910f3f007e4136e30d";
    check("aes-256", (Mode::Hctr2, Padding::None), &counting::<32>(), b"hdr", METER, expected);
}

#[test]
fn cmac_in_any_pieces_and_again() {
    for (name, expected) in [
        ("aes-128", "504bed91b388b16390d40836c3071318"),
        ("seed", "e6ddf38e63a48fee22e518328d63bc28"),
    ] {
        for backend in info(name).backends() {
            let mut cmac =
                Cmac::try_new(AnyCipher::new(info(name), &counting::<16>(), backend).unwrap())
                    .unwrap();
            for (front, back) in (0..=METER.len()).map(|split| METER.split_at(split)) {
                assert_eq!(hex::encode(cmac.update(front).update(back).finish()), expected);
            }
            let mut tag: [u8; 8] = unhex(&expected[..16]).try_into().unwrap();
            assert_eq!(cmac.update(METER).verify(&tag), Ok(()));
            tag[7] ^= 1;
            assert_eq!(cmac.update(METER).verify(&tag), Err(Error::Authentication));
        }
    }
    for message in [0, 16, 32, 1024, 1500].map(|len| noise(1, len)) {
        use cmac::{KeyInit, Mac};
        let theirs =
            cmac::Cmac::<aes::Aes128>::new(&[1; 16].into()).chain_update(&message).finalize();
        assert_eq!(
            Cmac::new(Aes128Enc::new(&[1; 16])).update(&message).finish(),
            *theirs.into_bytes()
        );
    }
}

#[test]
fn tampering_leaves_no_plaintext() {
    for (mode, len) in [
        (Mode::Gcm, 600),
        (Mode::Ccm, 600),
        (Mode::GcmSiv, 600),
        (Mode::Kw, 40),
        (Mode::Kwp, 37),
        (Mode::Kwp, 5),
    ] {
        let keyed =
            AnyMode::new(info("aes-128"), mode, Padding::None, &[1; 16], Backend::Auto).unwrap();
        let iv = &NONCE[..mode.iv_len(info("aes-128"))];
        let sealed = encrypt(&keyed, iv, &[], &noise(2, len));
        for position in (0..sealed.len()).rev().step_by(7) {
            let (mut damaged, mut output) =
                (sealed.clone(), vec![0xa5; sealed.len() - if iv.is_empty() { 8 } else { 16 }]);
            damaged[position] ^= 0x10;
            let before = damaged.clone();
            assert_eq!(
                keyed.decrypt_into(iv, &[], &damaged, &mut output),
                Err(Error::Authentication)
            );
            assert_eq!(keyed.decrypt(iv, &[], &mut damaged), Err(Error::Authentication));
            assert!(damaged == before && output.iter().all(|&byte| byte == 0), "{mode}");
        }
    }
}

/// One block of KWP is plain ECB, so any check value and filler can be forged with the key.
#[test]
fn padded_key_wrap_checks_its_length_and_filler() {
    let cipher = Aes128::new(&[1; 16]);
    for (block, expected) in [
        ("a65959a6000000030102030000000000", Some(3)),
        ("a65959a6000000080102030000000000", Some(8)),
        ("a65959a6000000030102030100000000", None),
        ("a65959a6000000030102030000000001", None),
        ("a65959a6000000000000000000000000", None),
        ("a65959a6000000090102030000000000", None),
        ("a65959a7000000030102030000000000", None),
    ] {
        let mut block: [u8; 16] = unhex(block).try_into().unwrap();
        cipher.encrypt_block(&mut block);
        assert_eq!(
            KeyWrap::new(&cipher).padded().unwrap(&mut block).ok().map(|key| key.len()),
            expected
        );
    }
}

#[test]
fn each_mode_enforces_its_lengths() {
    let cipher = Aes128::new(&[1; 16]);
    let (ccm, wrap) = (Ccm::new(&cipher), KeyWrap::new(&cipher));
    let named =
        |mode| AnyMode::new(info("aes-128"), mode, Padding::None, &[1; 16], Backend::Auto).unwrap();
    let nonces_of = |mode| {
        let takes =
            |&len: &usize| named(mode).encrypt(&[0; 20][..len], &[], &mut [0; 16], 0).is_ok();
        (0..20).filter(takes).collect::<Vec<_>>()
    };
    let nonces = nonces_of(Mode::Ccm);
    let tags: Vec<_> = (0..20).filter(|&len| ccm.clone().with_tag_len(len).is_ok()).collect();
    assert_eq!((nonces, tags), (vec![7, 8, 9, 10, 11, 12, 13], vec![4, 6, 8, 10, 12, 14, 16]));
    let too_long =
        ccm.with_nonce_len::<13>().seal(&[0; 13], &[], &mut vec![0; 1 << 16]).unwrap_err();
    assert_eq!(too_long, Error::TooLong { maximum: 65535, actual: 65536 });
    let keys: Vec<_> = (0..33).filter(|&len| wrap.wrap(&mut [0; 40], len).is_ok()).collect();
    assert_eq!(keys, [16, 24, 32]);
    assert!(
        wrap.clone().padded().wrap(&mut [0; 40], 0).is_err()
            && wrap.wrap(&mut [0; 40], usize::MAX).is_err()
    );
    assert_eq!(nonces_of(Mode::GcmSiv), [12]);
    assert!(
        GcmSiv::try_new(Aes192::new(&[1; 24])).is_err()
            && Hctr2::try_new(Seed::new(&[1; 16])).is_err()
    );
    assert_eq!(
        Cbc::new(&cipher, &IV).encrypt_cts(&mut [0; 15]),
        Err(Error::TooShort { minimum: 16, actual: 15 })
    );
}

#[test]
fn each_way_of_counting_carries_and_seeks() {
    let cipher = Aes128::new(&[1; 16]);
    let start = (0x2b << 64) - 20_u128;
    let keystream = |counter: fn(u128) -> [u8; 16]| {
        let mut blocks: Vec<_> = (start..start + 40).flat_map(counter).collect();
        Ecb::new(&cipher).encrypt(&mut blocks).map(|()| blocks).unwrap()
    };
    let (mut stream, mut data) =
        (Ctr::little_endian(&cipher, &start.to_le_bytes()).unwrap(), [0; 640]);
    stream.apply_keystream(&mut data);
    assert_eq!(data[..], keystream(u128::to_le_bytes));
    stream.seek(333);
    stream.apply_keystream(&mut data[333..]);
    assert_eq!(data[333..], [0; 307]);

    let counter = |n: u128| (0x2a_ffff_ffff << 32 | n & 0xffff_ffff).to_be_bytes();
    let (mut stream, mut data) = (Ctr32::new(&cipher, &counter(start)), [0; 640]);
    stream.apply_keystream(&mut data).unwrap();
    assert_eq!(data[..], keystream(counter));
    stream.seek(333).unwrap();
    stream.apply_keystream(&mut data[333..]).unwrap();
    assert_eq!(data[333..], [0; 307]);
}

#[test]
fn xml_encryption_pads_with_any_bytes() {
    let mut data = unhex(
        "71e6d75422941598959e1ab8293b464a35fd4f4d1bc60c3ee418d5479ace32e8546af2bab874af73d0c36b94790f1369",
    );
    let cbc = || Cbc::new(Aes128::new(&counting()), &IV);
    assert_eq!(cbc().decrypt_padded(&mut data, Padding::X923), Err(Error::BadPadding));
    assert_eq!(cbc().decrypt_padded(&mut data, Padding::Iso10126).unwrap(), METER);
    for count in [0, 17] {
        let mut block = [count; 16];
        Cbc::new(Aes128::new(&counting()), &IV).encrypt(&mut block).unwrap();
        assert_eq!(cbc().decrypt_padded(&mut block, Padding::Iso10126), Err(Error::BadPadding));
    }
}

#[test]
fn luks2_numbers_large_sectors_in_steps() {
    let xts =
        Xts::<Aes128>::from_key(&counting::<32>()).unwrap().with_sector_step(8.try_into().unwrap());
    let mut disk = vec![b'a'; 8192];
    xts.encrypt_sectors(0, 4096, &mut disk).unwrap();
    assert_eq!(hex::encode(&disk[4096..][..16]), "d4b07b61a3a0c225646d0955298bc766");
    xts.decrypt_sectors(0, 4096, &mut disk).unwrap();
    assert_eq!(disk, [b'a'; 8192]);
}

#[test]
fn equal_xts_keys_only_decrypt() {
    let (key, tweak) = ([counting::<16>(); 2].concat(), 5_u128.to_le_bytes());
    let xts =
        AnyMode::for_decryption(info("aes-128"), Mode::Xts, Padding::None, &key, Backend::Auto)
            .unwrap();
    let mut data = unhex("ad5faf49a52745b7aab86d5dc578157ec6d3f006b43b20184e44eb04b685a166");
    assert_eq!(xts.decrypt(&tweak, &[], &mut data).unwrap(), &METER[..32]);
    assert_eq!(xts.encrypt(&tweak, &[], &mut data, 32), Err(Error::EqualKeys));
    assert_eq!(data, METER[..32]);
}
