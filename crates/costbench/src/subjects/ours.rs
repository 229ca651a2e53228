//! `blockciphers`, called as a user would call it.

use super::{Calls, Inputs, calls, key_setups};
use crate::case::Op;
use anyhow::Result;
use blockciphers::describe::{AesShape, Rijndael, SeedAlgorithm};
use blockciphers::*;
use std::hint::black_box;

pub fn adapter(inputs: &Inputs) -> Result<(String, Calls)> {
    let Inputs { case, key, .. } = inputs;
    let backend = AnyMode::new(case.cipher, case.mode, Padding::None, key, case.backend)?.backend();
    let calls = match case.cipher.name() {
        _ if case.mode == Mode::Adiantum => adiantum(inputs)?,
        "aes-128" => typed::<Rijndael<AesShape, 16, 10>, 16>(inputs)?,
        "aes-192" => typed::<Rijndael<AesShape, 24, 12>, 24>(inputs)?,
        "aes-256" => typed::<Rijndael<AesShape, 32, 14>, 32>(inputs)?,
        "seed" => typed::<SeedAlgorithm, 16>(inputs)?,
        _ => {
            let (cipher, backend) = (case.cipher, case.backend);
            let expand =
                move |key: &[u8]| AnyCipher::new(cipher, key, backend).expect("checked above");
            with_cipher(inputs, expand, expand)?
        }
    };
    Ok((backend.to_string(), calls))
}

fn typed<A: Algorithm<Key = [u8; N]>, const N: usize>(inputs: &Inputs) -> Result<Calls> {
    fn expand<A: Algorithm<Key = [u8; N]>, const N: usize, const DIRECTIONS: usize>(
        backend: Backend,
    ) -> impl Fn(&[u8]) -> Cipher<A, DIRECTIONS> + Copy {
        move |key| {
            Cipher::with_backend(key.try_into().expect("checked above"), backend)
                .expect("checked above")
        }
    }
    fn fastest<A: Algorithm<Key = [u8; N]>, const N: usize, const DIRECTIONS: usize>(
        key: &[u8],
    ) -> Cipher<A, DIRECTIONS> {
        Cipher::new(key.try_into().expect("checked above"))
    }
    match inputs.case.backend {
        Backend::Auto => with_cipher(inputs, fastest::<A, N, 2>, fastest::<A, N, 1>),
        backend => with_cipher(inputs, expand::<A, N, 2>(backend), expand::<A, N, 1>(backend)),
    }
}

fn with_cipher<C: Decrypt + 'static, E: Encrypt + 'static>(
    Inputs { case, key, iv }: &Inputs,
    both_ways: impl Fn(&[u8]) -> C + 'static,
    one_way: impl Fn(&[u8]) -> E + 'static,
) -> Result<Calls> {
    let key_len = case.cipher.key_len();
    let (cipher, iv, encrypting) = (both_ways(&key[..key_len]), iv.clone(), case.op == Op::Encrypt);
    if case.op == Op::KeySetup {
        return Ok(match case.mode {
            Mode::Ecb | Mode::Cbc => key_setups(key, both_ways),
            Mode::Gcm => key_setups(key, move |key| Gcm::try_new(one_way(key))),
            Mode::Xts => key_setups(key, move |key| {
                Xts::try_new(both_ways(&key[..key_len]), both_ways(&key[key_len..]))
            }),
            _ => key_setups(key, one_way),
        });
    }
    Ok(match (case.mode, encrypting) {
        (Mode::Ecb, true) => calls(move |data, _| Ecb::new(&cipher).encrypt(data).is_ok()),
        (Mode::Ecb, false) => calls(move |data, _| Ecb::new(&cipher).decrypt(data).is_ok()),
        (Mode::Cbc, true) => calls(move |data, _| {
            Cbc::try_new(&cipher, &iv).and_then(|mut cbc| cbc.encrypt(data)).is_ok()
        }),
        (Mode::Cbc, false) => calls(move |data, _| {
            Cbc::try_new(&cipher, &iv).and_then(|mut cbc| cbc.decrypt(data)).is_ok()
        }),
        (Mode::Cfb, true) => calls(move |data, _| {
            Cfb::try_new(&cipher, &iv).map(|mut cfb| cfb.encrypt(data)).is_ok()
        }),
        (Mode::Cfb, false) => calls(move |data, _| {
            Cfb::try_new(&cipher, &iv).map(|mut cfb| cfb.decrypt(data)).is_ok()
        }),
        (Mode::Ofb, _) => calls(move |data, _| {
            Ofb::try_new(&cipher, &iv).map(|mut ofb| ofb.apply_keystream(data)).is_ok()
        }),
        (Mode::Ctr, _) => calls(move |data, _| {
            Ctr::try_new(&cipher, &iv).map(|mut ctr| ctr.apply_keystream(data)).is_ok()
        }),
        (Mode::Xts, _) => {
            let xts = Xts::try_new(cipher, both_ways(&key[key_len..]))?;
            let sector = u128::from_le_bytes(iv[..].try_into()?);
            if encrypting {
                calls(move |data, _| xts.encrypt_sector(black_box(sector), data).is_ok())
            } else {
                calls(move |data, _| xts.decrypt_sector(black_box(sector), data).is_ok())
            }
        }
        (Mode::Gcm, _) => {
            let gcm = Gcm::try_new(cipher)?;
            if encrypting {
                calls(move |data, tag| {
                    gcm.seal(&iv, &[], data).map(|sealed| tag.copy_from_slice(&sealed)).is_ok()
                })
            } else {
                calls(move |data, tag| gcm.open(&iv, &[], data, tag).is_ok())
            }
        }
        (mode, _) => anyhow::bail!("{mode} cannot be measured"),
    })
}

fn adiantum(Inputs { case, key, iv }: &Inputs) -> Result<Calls> {
    let (key, tweak, backend) = (<[u8; 32]>::try_from(&key[..])?, iv.clone(), case.backend);
    let adiantum = Adiantum::with_backend(&key, backend)?;
    Ok(match case.op {
        Op::Encrypt => calls(move |data, _| adiantum.encrypt(&tweak, data).is_ok()),
        Op::Decrypt => calls(move |data, _| adiantum.decrypt(&tweak, data).is_ok()),
        Op::KeySetup => key_setups(&[], move |_| Adiantum::with_backend(black_box(&key), backend)),
    })
}
