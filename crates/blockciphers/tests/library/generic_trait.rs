//! The generic trait, the state, and the names.

use crate::{counting, encrypt, info, noise, on_every_backend, unhex};
use blockciphers::describe::{AesShape, AnyState, State, Step, round_keys};
use blockciphers::*;

const STEPS: [Step; 3] = [Step::SubBytes, Step::ShiftRows, Step::MixColumns];

fn through_the_trait<C: BlockCipher>(name: &str) {
    let info = info(name);
    let dimensions = [info.rows(), info.columns(), info.rounds(), info.block_len(), info.key_len()];
    assert_eq!([C::ROWS, C::COLUMNS, C::ROUNDS, C::BLOCK_LEN, C::KEY_LEN], dimensions);
    let (mut key, mut block) =
        (<C::Key as describe::ByteArray>::ZERO, <C::Block as describe::ByteArray>::ZERO);
    key.as_mut().copy_from_slice(&noise(1, C::KEY_LEN));
    block.as_mut().copy_from_slice(&noise(2, C::BLOCK_LEN));
    let (cipher, mut data, mut states) = (C::new(&key), noise(3, 5 * C::BLOCK_LEN), Vec::new());
    let keyed = &on_every_backend(info, Mode::Cbc, Padding::None, key.as_ref())[0];
    let expected = encrypt(keyed, block.as_ref(), &[], &data);
    Cbc::new(&cipher, &block).encrypt(&mut data).unwrap();
    assert_eq!(data, expected);

    C::trace(&key, block, |round, state| states.push((round, state.as_ref().to_vec())));
    cipher.encrypt_block(&mut block);
    assert!(states.iter().map(|(round, _)| *round).eq(0..=C::ROUNDS));
    assert_eq!(states[C::ROUNDS].1, block.as_ref());
    cipher.decrypt_block(&mut block);
    assert_eq!(block.as_ref(), noise(2, C::BLOCK_LEN));
}

#[test]
fn one_bound_serves_all_four_ciphers() {
    through_the_trait::<Aes256>("aes-256");
    through_the_trait::<research::Aes512K512>("aes512-k512");
    through_the_trait::<research::BmcAes128>("bmc-aes-128");
    through_the_trait::<Seed>("seed");
}

/// The first round of FIPS 197, appendix B.
#[test]
fn the_steps_are_those_of_the_standard() {
    let (key, mut keys) = (unhex("2b7e151628aed2a6abf7158809cf4f3c"), [[0; 16]; 2]);
    round_keys::<AesShape>(&key, &mut keys).unwrap();
    assert_eq!(hex::encode(keys[1]), "a0fafe1788542cb123a339392a6c7605");
    let mut state =
        State::<AesShape>::new(unhex("3243f6a8885a308d313198a2e0370734").try_into().unwrap());
    state.add_round_key(&keys[0]);
    let (start, mut any) = (state.clone(), AnyState::new(info("aes-128"), state.block()).unwrap());
    let expected = [
        "d42711aee0bf98f1b8b45de51e415230",
        "d4bf5d30e0b452aeb84111f11e2798e5",
        "046681e5e0cb199a48f8d37a2806264c",
    ];
    for (step, expected) in STEPS.into_iter().zip(expected) {
        state.apply(step);
        any.apply(step);
        assert_eq!([state.block(), any.block()].map(hex::encode), [expected; 2]);
    }
    for step in STEPS.into_iter().rev() {
        state.undo(step);
        any.undo(step);
    }
    assert_eq!((&state, any.to_string()), (&start, start.to_string()));
    assert!(
        round_keys::<AesShape>(&key[..15], &mut keys).is_err() && any.add_round_key(&[0]).is_err()
    );
    assert!(
        AnyState::new(info("seed"), &key).is_none()
            && AnyState::new(info("aes-128"), &[]).is_none()
    );
}

#[test]
fn names_parse_and_tags_become_arrays() {
    assert_eq!(("AES-128".parse(), "gcm-siv".parse()), (Ok(info("aes-128")), Ok(Mode::GcmSiv)));
    assert_eq!(("iso10126".parse(), "Auto".parse()), (Ok(Padding::Iso10126), Ok(Backend::Auto)));
    assert_eq!("gmc".parse::<Mode>().unwrap_err().to_string(), "there is no such mode");
    let gcm = Gcm::new(Aes128Enc::new(&counting()));
    let tag = gcm.seal(&[0; 12], &[], &mut []).unwrap();
    assert_eq!(<[u8; 16]>::try_from(tag).unwrap(), *tag);
    let short = gcm.with_tag_len(12).unwrap().seal(&[0; 12], &[], &mut []).unwrap();
    assert_eq!(<[u8; 16]>::try_from(short), Err(Error::TagLength { allowed: &[16], actual: 12 }));
}

#[test]
fn a_short_output_is_refused_and_untouched() {
    let (cipher, input, mut output) = (Aes256::new(&counting()), [1; 32], [7; 31]);
    let (iv, o) = (&[2; 16], &mut output);
    let xts = Xts::<Aes128>::from_key(&counting::<32>()).unwrap();
    let results = [
        Ecb::new(&cipher).encrypt_into(&input, o),
        Ecb::new(&cipher).encrypt_padded_into(&input[..20], o, Padding::Pkcs7).map(drop),
        Cbc::new(&cipher, iv).decrypt_into(&input, o),
        Cbc::new(&cipher, iv).encrypt_cts_into(&input, o),
        Cfb::new(&cipher, iv).encrypt_into(&input, o),
        Cfb8::new(&cipher, iv).decrypt_into(&input, o),
        Ofb::new(&cipher, iv).apply_keystream_into(&input, o),
        Ctr::new(&cipher, iv).apply_keystream_into(&input, o),
        xts.encrypt_sectors_into(0, 16, &input, o),
        Gcm::new(&cipher).seal_into(&[2; 12], &[], &input, o).map(drop),
        Ccm::new(&cipher).open_into(&[2; 12], &[], &input, o, iv),
        KeyWrap::new(&cipher).wrap_into(&input[..24], o).map(drop),
        Hctr2::try_new(&cipher).unwrap().encrypt_into(&[], &input, o),
        Adiantum::new(&counting()).decrypt_into(&[], &input, o),
    ];
    assert_eq!(results, [Err(Error::BufferTooSmall { needed: 32, actual: 31 }); 14]);
    assert_eq!(output, [7; 31]);
}
