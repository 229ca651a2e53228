//! Messages in pieces, and many messages at once, against one call for each.

use crate::foreign_data::METER;
use crate::{counting, encrypt, fitted, info, noise, on_every_backend, seeded};
use blockciphers::*;
use proptest::prelude::*;
use proptest::sample::select;

const CIPHERS: [&str; 4] = ["aes-128", "seed", "rijndael192-k128", "aes512-k128"];
const WHOLE: [Mode; 8] = [
    Mode::Xts,
    Mode::Adiantum,
    Mode::Adiantum20,
    Mode::Ccm,
    Mode::GcmSiv,
    Mode::Kw,
    Mode::Kwp,
    Mode::Hctr2,
];

/// Cuts off pieces of these lengths, and then the rest.
fn cut<'a>(mut data: &'a [u8], lengths: &[usize]) -> Vec<&'a [u8]> {
    let mut pieces: Vec<_> =
        lengths.iter().map(|&len| data.split_off(..len.min(data.len())).unwrap()).collect();
    pieces.push(data);
    pieces
}

fn pump(
    mut stream: AnyStream,
    associated_data: &[u8],
    data: &[u8],
    lengths: &[usize],
) -> Result<Vec<u8>, Error> {
    cut(associated_data, lengths).into_iter().try_for_each(|piece| stream.associate(piece))?;
    let mut result = Vec::new();
    for piece in cut(data, lengths) {
        let mut output = vec![0; stream.update_len(piece.len())];
        assert!(output.len() < piece.len() + 64);
        if let Some((_, short)) = output.split_first_mut() {
            assert!(matches!(stream.update(piece, short), Err(Error::BufferTooSmall { .. })));
        }
        if (piece.len() + result.len() / 16).is_multiple_of(2) {
            assert_eq!(stream.update(piece, &mut output)?.len(), output.len());
            result.extend(output);
        } else {
            let mut buffer = piece.to_vec();
            buffer.resize(piece.len().max(output.len()), 0);
            result.extend(&*stream.update_in_place(&mut buffer, piece.len())?);
        }
    }
    // Too small an output can be tried again.
    match stream.finish(&mut []) {
        Err(Error::BufferTooSmall { .. }) => {
            result.extend(&*stream.finish(&mut [0; AnyStream::MAX_FINISH_LEN])?)
        }
        other => drop(other?),
    }
    assert!(stream.update(&[], &mut []).is_err() && stream.finish(&mut []).is_err());
    Ok(result)
}

fn lengths() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::vec(prop_oneof![0..20_usize, 0..140_usize, 0..1400_usize], 0..8)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_split_equals_one_call(
        cipher in select(CIPHERS.map(info).to_vec()),
        mode in prop_oneof![Just(Mode::Gcm), select(Mode::ALL)],
        padding in select(Padding::ALL),
        len in prop_oneof![0..140_usize, 0..1500_usize],
        lengths in lengths(),
    ) {
        prop_assume!(mode.check_cipher(cipher).is_ok() && !WHOLE.contains(&mode));
        let padding = if mode.allows_padding() { padding } else { Padding::None };
        let len = if matches!(mode, Mode::Cfb8 | Mode::Ofb8) { len % 140 } else if padding == Padding::None { fitted(mode, cipher, len) } else { len };
        let (iv, associated_data) = (noise(1, mode.iv_len(cipher)), noise(2, if mode.has_tag() { len % 70 } else { 0 }));
        let (message, key) = (noise(3, len).iter().map(|byte| byte | 1).collect::<Vec<_>>(), noise(4, 16));
        for keyed in &on_every_backend(cipher, mode, padding, &key)[1..] {
            let expected = encrypt(keyed, &iv, &associated_data, &message);
            prop_assert_eq!(&pump(keyed.encryptor(&iv)?, &associated_data, &message, &lengths)?, &expected);
            prop_assert_eq!(&pump(keyed.unverified_decryptor(&iv)?, &associated_data, &expected, &lengths)?, &message);
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_batch_equals_each_message_alone(
        cipher in select(CIPHERS.map(info).to_vec()),
        counts in prop_oneof![9 => prop::collection::vec(0..7_usize, 0..80), 1 => prop::collection::vec(127..133_usize, 7..40)],
    ) {
        let ivs: Vec<_> = (0..counts.len()).map(|index| noise(index as u64, cipher.block_len())).collect();
        for keyed in &on_every_backend(cipher, Mode::Cbc, Padding::None, &[1; 16])[1..] {
            let mut messages: Vec<_> = counts.iter().map(|count| noise(99, count * cipher.block_len())).collect();
            let expected: Vec<_> = ivs.iter().zip(&messages).map(|(iv, data)| encrypt(keyed, iv, &[], data)).collect();
            let mut batch: Vec<_> = ivs.iter().zip(&mut messages).map(|(iv, data)| (&iv[..], &mut data[..])).collect();
            keyed.encrypt_batch(&mut batch)?;
            prop_assert_eq!(messages, expected);
        }
    }
}

#[test]
fn a_refused_batch_is_untouched() {
    let (cipher, [mut good, mut bad]) = (Seed::new(&[1; 16]), [[7; 32]; 2]);
    let error =
        Cbc::encrypt_batch(&cipher, &mut [(&[0; 16], &mut good), (&[0; 16], &mut bad[..31])]);
    assert_eq!(error, Err(Error::PartialBlock { block_len: 16, actual: 31 }));
    assert!(
        Cbc::encrypt_batch(&cipher, &mut [(&[0; 16], &mut good), (&[0; 15], &mut bad)]).is_err()
    );
    assert_eq!([good, bad], [[7; 32]; 2]);
}

#[test]
fn gcm_in_pieces_checks_its_tag_and_its_order() {
    let (gcm, nonce, mut data) =
        (Gcm::new(Aes128Enc::new(&counting())), counting::<12>().map(|byte| byte + 16), [0; 37]);
    let mut sealer = gcm.sealer(&nonce).unwrap();
    sealer.encrypt_into(&METER[..20], &mut data).unwrap();
    assert!(sealer.associate(b"late").is_err());
    sealer.encrypt_into(&METER[20..], &mut data[20..]).unwrap();
    let tag = sealer.finish();
    let expected = "a94b77ca7d6f86df23ef7d87a2468f1e0b8b5ab2169f3cd7a5aa5d3157332b9de2f9746bc2acfb6477666eb215bd8e9d7b47e7d658";
    assert_eq!(hex::encode([&data[..], &tag].concat()), expected);
    let open = |mut data: [u8; 37], tag: &[u8]| {
        let decrypt =
            |opener: &mut UnverifiedGcmOpener| opener.decrypt_unverified(&mut data).map(|()| tag);
        gcm.open_in_pieces(&nonce, decrypt).map(|()| data)
    };
    assert_eq!(open(data, &tag).unwrap(), METER);
    assert_eq!(open(data, &tag[..12]), Err(Error::TagLength { allowed: &[16], actual: 12 }));
    data[36] ^= 1;
    assert_eq!(open(data, &tag), Err(Error::Authentication));
}

#[test]
fn a_stream_refuses_what_it_cannot_do() {
    let aes = info("aes-256");
    let keyed = |mode: Mode, padding| {
        AnyMode::new(aes, mode, padding, &noise(1, mode.key_len(aes)), Backend::Auto).unwrap()
    };
    for mode in WHOLE {
        let error = keyed(mode, Padding::None).encryptor(&vec![0; mode.iv_len(aes)]).unwrap_err();
        assert_eq!(error.to_string(), format!("{mode} does not take a message in pieces"));
    }
    let (gcm, cbc) = (keyed(Mode::Gcm, Padding::None), keyed(Mode::Cbc, Padding::Pkcs7));
    assert!(gcm.decryptor(&[0; 12]).is_err() && gcm.encryptor(&[0; 12]).unwrap().seek(1).is_err());
    let opened = |data: &[u8]| pump(gcm.unverified_decryptor(&[0; 12]).unwrap(), &[], data, &[3]);
    assert_eq!(opened(&[0; 40]), Err(Error::Authentication));
    assert_eq!(opened(&[0; 15]), Err(Error::TooShort { minimum: 16, actual: 15 }));
    let decrypted =
        |aad: &[u8], data: &[u8]| pump(cbc.decryptor(&[0; 16]).unwrap(), aad, data, &[3]);
    assert_eq!(decrypted(&[], &[0; 50]), Err(Error::PartialBlock { block_len: 16, actual: 50 }));
    assert_eq!(decrypted(&[], &[0; 48]), Err(Error::BadPadding));
    assert!(matches!(decrypted(b"unprotected", &[0; 48]), Err(Error::Unsupported { .. })));
}

#[test]
fn associated_data_is_refused_even_while_the_first_bytes_are_held_back() -> Result<(), Error> {
    let gcm = AnyMode::new(info("aes-128"), Mode::Gcm, Padding::None, &[1; 16], Backend::Auto)?;
    let mut stream = gcm.unverified_decryptor(&[2; 12])?;
    assert!(stream.update(&[3; 5], &mut [])?.is_empty());
    assert!(matches!(stream.associate(b"late"), Err(Error::Unsupported { .. })));
    Ok(())
}
